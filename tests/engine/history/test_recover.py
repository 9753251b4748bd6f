import shutil
import sqlite3
from contextlib import closing

import pytest
from benchmarks.faults import lines_in, played

from footfall.engine import Campaign, FileError
from footfall.journal.entries import chain_hash
from footfall.journal.schema import FORMAT
from support import FIXTURES

LINES = (
    *("start Vault rules=tokens", "add pc Vex", "add npc Warden", "note first", "Warden observe", "Vex other"),
    *("start Roof rules=alert", "note second", "add npc Dog", "start Yard rules=none", "note third"),
)


@pytest.fixture
def path(table):
    for line in LINES:
        table.when(line)
    return table.campaign.path


def recovered(path, damage):
    """What recovery says, and the lines of the new journal, which is sound and can be played on."""
    (copy := path.with_name("damaged.footfall")).write_bytes(damage(path.read_bytes()))
    recovery = Campaign.recover(copy, path.with_name("new.footfall"))
    with Campaign.open(path.with_name("new.footfall")) as campaign:
        lines = lines_in(campaign)
        campaign.do("note onwards")
        assert campaign.audit().damage is None
    return recovery, lines


def spoiling(line):
    return lambda data: data.replace(line.encode() + b"{", line.upper().encode() + b"{")


def left_by(recovery):
    return [(left.first, left.last, left.why, left.lines) for left in recovery.left]


def test_a_sound_journal_is_copied_to_the_last_hash(tmp_path):
    recovery = Campaign.recover(played(tmp_path / "old.footfall", rounds=40), tmp_path / "new.footfall")

    assert (recovery.left, recovery.operations_lost, recovery.end_in_doubt) == ([], 0, False)
    with Campaign.open(tmp_path / "old.footfall") as old, Campaign.open(tmp_path / "new.footfall") as new:
        assert new.audit() == old.audit()


def test_one_bad_line_costs_one_line(path):
    recovery, lines = recovered(path, spoiling("note first"))

    assert left_by(recovery) == [(4, 4, "not as it was written", [])]
    assert lines == [line for line in LINES if line != "note first"]


def test_lines_about_a_lost_piece_are_left_and_quoted(path):
    recovery, _ = recovered(path, spoiling("add npc Warden"))

    assert left_by(recovery)[1:] == [(5, 5, "it depends on a lost entry", ["Warden observe"])]


def test_the_notes_of_an_encounter_outlive_its_start(path):
    recovery, lines = recovered(path, spoiling("start Roof rules=alert"))

    assert left_by(recovery)[1:] == [(9, 9, "the start of its encounter is lost", ["add npc Dog"])]
    assert lines[-3:] == ["note second", "start Yard rules=none", "note third"]


def test_a_ruined_first_page_costs_nothing(path):
    recovery, lines = recovered(path, lambda data: bytes(4096) + data[4096:])

    assert (recovery.left, lines) == ([], list(LINES))


def test_a_bad_operation_costs_no_line(path, table):
    last = table.campaign.audit().head_hash.encode()

    recovery, lines = recovered(path, lambda data: data.replace(last, b"0" * 64))

    assert (recovery.operations_lost, lines) == (1, list(LINES))


def test_a_damaged_number_invents_no_entries(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("DROP TRIGGER entries_no_update; UPDATE entries SET number = 44 WHERE number = 11")

    recovery, lines = recovered(path, lambda data: data)

    assert (recovery.left, recovery.end_in_doubt, lines) == ([], True, list(LINES[:-1]))


def test_a_file_that_is_cut_short_gives_its_beginning_and_says_what_is_missing(table):
    notes = [f"note {number} {'x' * 500}" for number in range(200)]

    recovery, lines = recovered(table.given(*notes).campaign.path, lambda data: data[: len(data) // 2])

    assert 30 < recovery.kept < 200 and lines == notes[: recovery.kept]
    assert recovery.end_in_doubt


def test_it_finds_nothing_in_someone_elses_database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "theirs.db")) as connection:
        connection.executescript("CREATE TABLE t (x); INSERT INTO t VALUES (1)")

    with pytest.raises(FileError, match="another program's database"):
        Campaign.recover(tmp_path / "theirs.db", tmp_path / "new.footfall")

    assert not (tmp_path / "new.footfall").exists()


def test_the_loss_of_every_operation_is_reported(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA secure_delete=ON; DROP TRIGGER operations_no_delete; DELETE FROM operations")

    recovery, lines = recovered(path, bytes)

    assert (recovery.operations_lost, lines) == (1, list(LINES))


def test_a_damaged_journal_is_not_passed_off_as_a_backup(path):
    (damaged := path.with_name("damaged.footfall")).write_bytes(spoiling("note first")(path.read_bytes()))

    with Campaign.open(damaged) as campaign, pytest.raises(FileError, match="entry 4"):
        campaign.backup(path.with_name("copy.footfall"))

    assert not path.with_name("copy.footfall").exists()


# The format number


@pytest.mark.parametrize("is_old", [True, False])
@pytest.mark.parametrize("flipped", [1, 2, 3, 4, 1 << 8, 1 << 23, 1 << 31])
def test_a_damaged_format_number_costs_nothing(tmp_path, is_old, flipped):
    sound = tmp_path / "sound.footfall"
    data = (shutil.copy(FIXTURES / "format-1.footfall", sound) if is_old else played(sound, rounds=1)).read_bytes()
    number = (int.from_bytes(data[60:64]) ^ flipped).to_bytes(4)
    (damaged := tmp_path / "damaged.footfall").write_bytes(data[:60] + number + data[64:])

    recovery = Campaign.recover(damaged, tmp_path / "new.footfall")

    assert (recovery.left, recovery.end_in_doubt) == ([], False)
    assert recovery.wrong_format == int.from_bytes(number, signed=True)
    with (
        Campaign.open(sound) as old,
        Campaign.open(tmp_path / "new.footfall") as new,
    ):
        assert new.audit().head_hash == old.audit().head_hash


@pytest.mark.parametrize(
    "novelty",
    [
        "CREATE TABLE sounds (hash TEXT, data BLOB)",
        "ALTER TABLE entries ADD COLUMN mood TEXT",
        """UPDATE entries SET events = '[{"type":"sang"}]' WHERE number = 11""",
        "UPDATE entries SET events = json_set(events, '$[0].mood', 'grim') WHERE number = 11",
        """UPDATE entries SET command = json_set(command, '$.changes', json('[{"key":"a","b":1}]')) WHERE rowid=11""",
    ],
)
def test_a_format_that_really_is_newer_is_refused(path, novelty):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript(f"DROP TRIGGER entries_no_update; {novelty}; PRAGMA user_version={FORMAT + 1}")
        before, last = connection.execute("SELECT * FROM entries WHERE number >= 10")
        connection.execute("UPDATE entries SET hash = ? WHERE number = 11", [chain_hash(before[9], last[:9])])

    with pytest.raises(FileError, match=rf"newer format \({FORMAT + 1}\)"):
        Campaign.recover(path, path.with_name("new.footfall"))

    assert not path.with_name("new.footfall").exists()


# The files beside it


@pytest.fixture
def recovering(tmp_path_factory):
    """What recovery says of a journal and its neighbours, none of which may change, and the lines that it saves."""

    def recover(journal, /, **leftovers):
        if isinstance(journal, bytes):
            data, journal = journal, tmp_path_factory.mktemp("damaged") / "a.footfall"
            journal.write_bytes(data)
        for ending, data in leftovers.items():
            journal.with_name(f"{journal.name}-{ending}").write_bytes(data)
        before = {file: file.read_bytes() for file in journal.parent.iterdir()}
        recovery = Campaign.recover(journal, new := tmp_path_factory.mktemp("new") / "new.footfall")
        assert {file: file.read_bytes() for file in journal.parent.iterdir()} == before
        with Campaign.open(new) as campaign:
            return [leftover.fate for leftover in recovery.leftovers], recovery.end_in_doubt, lines_in(campaign)

    return recover


def play(path, *lines):
    with Campaign.open(path) as campaign:
        for line in lines:
            campaign.do(line)
    return path.read_bytes()


def with_log(path, *lines):
    """The bytes of the journal and its log, after lines that were played while another tool had it in WAL mode."""
    with closing(sqlite3.connect(path)) as tool:
        tool.executescript("PRAGMA journal_mode=WAL; SELECT * FROM entries")
        return play(path, *lines), path.with_name(f"{path.name}-wal").read_bytes()


def with_rollback(path):
    """The same for a write that is cut short. It has spoiled every entry."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(
            "PRAGMA cache_size=1; BEGIN; DROP TRIGGER entries_no_update; DROP TRIGGER operations_no_update;"
            "UPDATE operations SET at = 'x'; UPDATE entries SET line = hex(randomblob(90000))"
        )
        return path.read_bytes(), path.with_name(f"{path.name}-journal").read_bytes()


@pytest.mark.parametrize("ending", ["wal", "wal.unused"])
@pytest.mark.parametrize("ruined", [0, 100, 8192])
def test_the_lines_in_a_write_ahead_log_are_kept(path, recovering, ruined, ending):
    data, log = with_log(path, "note a", "note b")

    fates, _, lines = recovering(bytes(ruined) + data[ruined:], **{ending: log})

    assert (fates, lines) == (["read"], [*LINES, "note a", "note b"])


def test_also_while_the_tool_is_running(path, recovering):
    with closing(sqlite3.connect(path)) as tool:
        tool.executescript("PRAGMA journal_mode=WAL; SELECT * FROM entries")
        play(path, "note a")

        assert recovering(path) == (["read"], False, [*LINES, "note a"])


@pytest.mark.parametrize(("place", "kept"), [(0, []), (100, ["note a", "note b"]), (-1, ["note a"])])
def test_a_damaged_log_gives_what_it_can_and_says_so(path, recovering, place, kept):
    data, log = with_log(path, "note a", "note b")
    (log := bytearray(log))[place] ^= 255

    assert recovering(data, wal=log) == (["read in part"], True, [*LINES, *kept])


@pytest.mark.parametrize("in_wal_mode", [False, True])
def test_another_copys_log_is_left_and_named(path, recovering, in_wal_mode):
    _, log = with_log(shutil.copy(path, path.with_name("other.footfall")), "note theirs", "note too")
    data = play(path, "note ours")

    found = recovering(data[:18] + b"\2\2" + data[20:] if in_wal_mode else data, wal=log)

    assert found == (["not its own"], True, [*LINES, "note ours"])


def test_its_own_rollback_file_gives_the_last_commit(path, recovering):
    data, rollback = with_rollback(path)

    assert recovering(data, journal=rollback) == (["rolled back"], False, list(LINES))


@pytest.mark.parametrize("damage", [bytes, spoiling("note first"), lambda data: bytes(100) + data[100:]])
@pytest.mark.parametrize("theirs", [[], ["note theirs"]])
def test_another_copys_rollback_file_costs_no_line(path, recovering, damage, theirs):
    play(other := shutil.copy(path, path.with_name("other.footfall")), *theirs)
    data = play(path, "note a", "note b")

    _, _, lines = recovering(damage(data), journal=with_rollback(other)[1])

    assert lines[-3:] == ["note third", "note a", "note b"]
