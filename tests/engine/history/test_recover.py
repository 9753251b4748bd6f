import sqlite3
from contextlib import closing

import pytest
from benchmarks.faults import lines_in, played

from footfall.engine import Campaign, FileError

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
