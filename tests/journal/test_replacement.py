"""The file changes under an open campaign, or a crash leaves something beside it. No line is lost."""

import os
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest
from benchmarks.faults import lines_in
from benchmarks.replacements import replacements

from footfall.engine import Campaign, FileError
from footfall.engine.play.writer import Writer
from footfall.engine.session import TableSession
from footfall.journal import replaced_file, tail
from footfall.journal.copies import journals_in

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody move or delete an open file")
SHARED = ["start Vault rules=tokens", "add pc Vex"]


def in_place(source, target):
    target.write_bytes(source.read_bytes())


def in_place_with_its_times(source, target):
    before = target.stat()
    in_place(source, target)
    os.utime(target, ns=(before.st_atime_ns, before.st_mtime_ns))


def by_rename(source, target):
    shutil.copy(source, target.with_suffix(".part")).replace(target)


WAYS = [in_place, in_place_with_its_times, pytest.param(by_rename, marks=posix_only)]


@pytest.fixture
def campaign(table):
    campaign = table.given(*SHARED).campaign
    campaign.notices = []
    campaign.on_notice = campaign.notices.append
    return campaign


@pytest.fixture
def laptop(campaign, tmp_path_factory):
    """Plays lines on a copy in another folder, and returns its path."""
    campaign.backup(path := tmp_path_factory.mktemp("laptop") / "copy.footfall")

    def play(*lines):
        with Campaign.open(path) as other:
            for line in lines:
                other.do(line)
        return path

    return play


def run_the_merge_in(notice, campaign):
    program, command, other, option, journal = shlex.split(notice.splitlines()[-1].replace("\\", "/"))
    assert (program, command, option, campaign.path.samefile(journal)) == ("footfall", "merge", "-j", True)
    campaign.merge(other)


@pytest.mark.parametrize("replace", WAYS)
@pytest.mark.parametrize(
    "theirs", [[], ["add npc Cook"], ["add npc Cook", "note b"], ["add npc Cook", "note b", "round"]]
)
def test_another_version_is_taken_up_and_our_lines_come_back_by_the_printed_merge(campaign, laptop, replace, theirs):
    other = laptop(*theirs)
    campaign.do("add npc Dog"), campaign.do("Dog observe")
    version = campaign.version

    replace(other, campaign.path)

    assert ("Cook" in campaign.status().pieces, "Dog" in campaign.status().pieces) == (bool(theirs), False)
    assert campaign.version > version
    campaign.do("note next")
    (notice,) = campaign.notices
    run_the_merge_in(notice, campaign)
    assert lines_in(campaign) == [*SHARED, *theirs, "note next", "add npc Dog", "Dog observe"]
    assert campaign.audit().damage is None and journals_in(campaign.path.parent) == [campaign.path]


USES = {
    "do": lambda campaign: campaign.do("Cook observe").entry == 4,
    "undo": lambda campaign: campaign.undo()[0].line == "add npc Cook",
    "amend": lambda campaign: campaign.amend("3 perception=5").outcomes[0].line.startswith("add npc Cook"),
    "log": lambda campaign: lines_in(campaign)[-1] == "add npc Cook",
    "board": lambda campaign: [piece.name for piece in campaign.board().pieces.values()] == ["Vex", "Cook"],
    "find": lambda campaign: campaign.find("Cook"),
    "why": lambda campaign: campaign.why("Cook"),
    "odds": lambda campaign: campaign.odds("Cook observe"),
    "tree": lambda campaign: "Cook" in repr(campaign.tree()),
    "replay": lambda campaign: "Cook" in list(campaign.replay())[-1][1].pieces,
    "close": lambda campaign: campaign.close() is None,
}


@pytest.mark.parametrize("use", USES)
def test_whatever_comes_next_notices(campaign, laptop, use):
    other = laptop("add npc Cook")
    campaign.do("add npc Dog")

    in_place_with_its_times(other, campaign.path)

    assert USES[use](campaign)
    with Campaign.open(campaign.path.with_name("test.unmerged.footfall")) as kept:
        assert lines_in(kept) == [*SHARED, "add npc Dog"] and kept.audit().damage is None


@pytest.mark.parametrize("replace", WAYS)
def test_a_version_that_has_our_lines_needs_nothing_kept(campaign, laptop, replace):
    replace(laptop("note b"), campaign.path)

    campaign.do("note c")

    assert lines_in(campaign) == [*SHARED, "note b", "note c"]
    assert list(campaign.path.parent.iterdir()) == [campaign.path]


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses it")
def test_on_windows_a_rename_over_the_open_file_fails_and_play_goes_on(campaign, laptop):
    with pytest.raises(PermissionError):
        by_rename(laptop("note b"), campaign.path)

    campaign.do("note a")

    assert (lines_in(campaign), campaign.notices) == ([*SHARED, "note a"], [])


def test_a_program_that_has_seen_no_change_says_so_and_keeps_nothing(campaign, laptop):
    other = laptop("note b")
    campaign.do("note a")
    with Campaign.open(campaign.path) as watcher:
        watcher.on_notice = (notices := []).append
        unread = watcher.log()

        in_place(other, campaign.path)

        assert lines_in(watcher)[-1] == "note b" and "was replaced" in notices[0]
        with pytest.raises(FileError, match="replaced while it was being read"):
            list(unread)
    assert list(campaign.path.parent.iterdir()) == [campaign.path]


def play_in_another_program(path, *lines):
    for line in lines:
        with Campaign.open(path) as command:
            command.do(line)


@pytest.mark.parametrize("replace", WAYS)
@pytest.mark.parametrize("has_written", [False, True])
def test_lines_that_it_only_read_are_kept_as_its_own_are(campaign, laptop, replace, has_written):
    campaign.close()
    with Campaign.open(campaign.path) as watcher:
        watcher.on_notice = campaign.notices.append
        if has_written:
            watcher.do("note ours")
        other = shutil.copy(watcher.path, laptop())
        laptop("note theirs")
        for line in ("note a", "note b"):
            play_in_another_program(watcher.path, line)
            watcher.status()

        replace(other, watcher.path)

        assert lines_in(watcher)[-1] == "note theirs"
        run_the_merge_in(campaign.notices[0], watcher)
        assert lines_in(watcher)[-3:] == ["note theirs", "note a", "note b"] and watcher.audit().damage is None


def test_open_tables_keep_what_they_showed_from_the_start_and_in_one_file(campaign, laptop):
    other = laptop("note theirs")
    campaign.do("note a"), campaign.close()
    with Campaign.open(campaign.path) as first, Campaign.open(campaign.path) as second:
        tables = [TableSession(first), TableSession(second)]

        in_place(other, campaign.path)

        assert [table.poll() for table in tables] == [True, True] and tables[0].notices == tables[1].notices
        assert tables[1].enter("merge").lines == ["note a"]


def test_a_version_that_it_took_up_is_kept_from_the_next_overwrite(campaign, laptop, tmp_path_factory):
    campaign.backup(oldest := tmp_path_factory.mktemp("old") / "old.footfall")
    other = laptop("note theirs")
    campaign.do("note ours")

    for version in (other, oldest):
        in_place(version, campaign.path)
        campaign.status()

    for notice in campaign.notices[:]:
        run_the_merge_in(notice, campaign)
    assert lines_in(campaign) == [*SHARED, "note ours", "note theirs"]


def test_rows_that_were_read_from_a_half_copied_file_do_not_spoil_what_is_kept(campaign, laptop, tmp_path_factory):
    campaign.backup(oldest := tmp_path_factory.mktemp("old") / "old.footfall")
    newer = laptop("note theirs").read_bytes()

    for version in (newer.replace(b"note theirs", b"note broken"), newer, oldest.read_bytes()):
        campaign.path.write_bytes(version)
        assert campaign.version

    run_the_merge_in(campaign.notices[-1], campaign)
    assert lines_in(campaign) == [*SHARED, "note theirs"]


def test_a_watcher_that_cannot_write_beside_the_journal_says_so_and_goes_on(campaign, laptop, monkeypatch):
    monkeypatch.setattr(replaced_file, "unused_copy_name", lambda journal, _: journal.parent / "no folder" / "kept")
    other = laptop("note theirs")
    campaign.do("note a"), campaign.close()
    with Campaign.open(campaign.path) as watcher:
        table = TableSession(watcher)

        in_place(other, campaign.path)

        assert table.poll() and table.view.story[-1].line == "note theirs" and "could not be kept" in table.notices[0]


@pytest.mark.parametrize("replace", WAYS)
def test_lines_from_before_it_was_opened_and_from_other_programs_are_kept_too(campaign, laptop, replace, monkeypatch):
    monkeypatch.setattr(tail, "EARLIER_ROWS", 2)
    other = laptop("note b")
    campaign.do("note earlier"), campaign.close()
    with Campaign.open(campaign.path) as ours, Campaign.open(campaign.path) as beside:
        ours.on_notice = beside.on_notice = campaign.notices.append
        ours.do("note a"), beside.do("note beside"), beside.close(), ours.do("note c"), ours.undo()

        replace(other, campaign.path)

        ours.status()
        run_the_merge_in(campaign.notices[0], ours)
        assert lines_in(ours) == [*SHARED, "note b", "note earlier", "note a", "note beside"]


@pytest.mark.parametrize("short_memory", [False, True])
@pytest.mark.parametrize("lose", [pytest.param(os.unlink, marks=posix_only), lambda path: os.truncate(path, 9000)])
def test_while_the_file_is_gone_or_half_copied_lines_are_refused(campaign, laptop, lose, short_memory, monkeypatch):
    monkeypatch.setattr(tail, "EARLIER_ROWS", 1 if short_memory else 1_000)
    other = laptop("note b")
    with Campaign.open(campaign.path) as ours:
        ours.on_notice = campaign.notices.append
        ours.do("note a")

        lose(ours.path)

        for _ in range(2):
            with pytest.raises(FileError, match=r"safe in .*unmerged"):
                ours.do("note refused")
        assert len(campaign.notices) == 1 and any(
            "note a" in path.read_text("latin-1") for path in ours.path.parent.glob("*.unmerged.*")
        )
        in_place(other, ours.path)
        assert lines_in(ours) == [*SHARED, "note b"]
        run_the_merge_in(campaign.notices[-1], ours)
        assert lines_in(ours) == [*SHARED, "note b", "note a"]


@pytest.mark.parametrize(
    "name",
    [
        "test (Laptop's conflicted copy 2026-03-01)",
        "test (conflicted copy 2026-03-01 201500)",
        "test (Copie en conflit de Portable 2026-03-01)",
        "test.sync-conflict-20260301-201500-ABCDEFG",
        "test-DESKTOP-4F2K9QX",
        "test (1)",
        "test 2",
        "test 13",
    ],
)
def test_a_conflicted_copy_is_offered_until_it_is_merged(campaign, laptop, name):
    shutil.copy(laptop("note b"), campaign.path.with_name(f"{name}.footfall"))

    (notice,) = offers(campaign.path)

    assert "conflicted copy" in notice and journals_in(campaign.path.parent) == [campaign.path]
    run_the_merge_in(notice, campaign)
    assert lines_in(campaign)[-1] == "note b" and offers(campaign.path) == []


def test_another_campaign_with_a_like_name_still_counts(campaign):
    for name in ("test 2", "test-old", "test (spring)", "tests (1)"):
        Campaign.create(campaign.path.with_name(f"{name}.footfall")).close()

    assert len(journals_in(campaign.path.parent)) == 5


@pytest.mark.parametrize("content", ["another campaign", "no journal"])
def test_a_numbered_file_is_no_conflicted_copy_unless_it_shares_the_first_entry(campaign, content):
    second = campaign.path.with_name("test 2.footfall")
    if content == "no journal":
        second.write_text("notes")
    else:
        with Campaign.create(second) as other:
            other.run("\n".join(SHARED))

    assert (journals_in(second.parent), offers(campaign.path)) == ([second, campaign.path], [])


def test_no_acknowledged_line_is_lost_or_doubled_however_often_the_file_is_replaced(tmp_path):
    assert replacements(tmp_path, 20, seed=1)["merges"] > 5


@pytest.mark.parametrize("replace", WAYS)
def test_a_write_that_the_file_is_replaced_under_is_refused_and_harms_nothing(campaign, laptop, replace, monkeypatch):
    other = laptop("note theirs")
    campaign.do("note ours")
    flush = Writer.flush
    monkeypatch.setattr(Writer, "flush", lambda writer: (flush(writer), replace(other, campaign.path)))
    if replace is in_place_with_its_times:
        laptop(f"note {'long ' * 1900}")  # only its size can give it away

    with pytest.raises(FileError, match="replaced while this was being written"):
        campaign.run("note lost\n" * 600)

    assert campaign.path.read_bytes() == other.read_bytes()
    monkeypatch.undo()
    campaign.status()
    run_the_merge_in(campaign.notices[0], campaign)
    assert lines_in(campaign)[-1] == "note ours" and "note lost" not in lines_in(campaign)


def test_no_line_is_written_into_a_file_that_holds_pages_of_two_versions(campaign, laptop):
    theirs = laptop(*[f"note {number} {'x' * 5000}" for number in range(4)]).read_bytes()
    campaign.run("\n".join(f"note {number} {'y' * 5000}" for number in range(4)))

    with campaign.path.open("r+b", buffering=0) as file:
        file.write(theirs[: 3 * 8192])
        with pytest.raises(FileError, match="damaged"):
            campaign.do("note mid")
        file.write(theirs[3 * 8192 :])
        file.truncate()

    assert campaign.audit().damage is None and len(lines_in(campaign)) == len(SHARED) + 4


def test_a_fragment_that_was_kept_at_quitting_is_offered_later_and_merges_whole(campaign, laptop, monkeypatch):
    monkeypatch.setattr(tail, "EARLIER_ROWS", 1)
    other = laptop("note theirs")
    with Campaign.open(campaign.path) as ours:
        rolled = ours.do("roll 9d20").text
        ours.do("note undone"), ours.undo(), ours.branch("aside"), ours.do("remove Vex")
        campaign.path.write_bytes(b"")
    in_place(other, campaign.path)

    with Campaign.open(campaign.path) as later:
        later.on_notice = (notices := []).append
        later.status()
        run_the_merge_in(notices[0], later)

        assert lines_in(later) == [*SHARED, "note theirs", "roll 9d20"] and list(later.log())[-1].text == rolled
        assert list(later.branches()) == ["main", "aside"]


def test_another_campaign_in_its_place_is_not_offered_a_merge(campaign, tmp_path_factory):
    with Campaign.create(tmp_path_factory.mktemp("other") / "other.footfall") as other:
        other.do("note elsewhere")

    in_place(other.path, campaign.path)

    assert lines_in(campaign) == ["note elsewhere"]
    assert ["another campaign" in notice and "footfall merge" not in notice for notice in campaign.notices] == [True]


def offers(path):
    with Campaign.open(path) as fresh:
        fresh.on_notice = (notices := []).append
        fresh.status(), fresh.status()
    return notices


def test_a_conflicted_copy_is_offered_only_while_it_has_something_new(campaign, laptop):
    copy = shutil.copy(laptop("note b"), campaign.path.with_name("test (1).footfall"))
    campaign.merge(copy), campaign.undo()
    assert len(offers(campaign.path)) == 1

    with Campaign.open(copy) as other:
        other.undo()
    assert offers(campaign.path) == []


@posix_only
def test_a_conflicted_copy_is_found_through_a_link(campaign, laptop, tmp_path_factory):
    shutil.copy(laptop("note b"), campaign.path.with_name("test (1).footfall"))
    (link := tmp_path_factory.mktemp("desk") / "link.footfall").symlink_to(campaign.path)

    assert "test (1)" in offers(link)[0]


# After a crash


@pytest.fixture
def crash(campaign, tmp_path_factory):
    """The bytes of the journal and of its rollback file, in the middle of a write."""
    copy = shutil.copy(campaign.path, tmp_path_factory.mktemp("crash") / "crashing.db")
    with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
        connection.executescript(
            "PRAGMA cache_size=1; BEGIN; DROP TRIGGER entries_no_update;"
            "UPDATE entries SET line = hex(randomblob(90000))"
        )
        return copy.read_bytes(), copy.with_name("crashing.db-journal").read_bytes()


@pytest.mark.parametrize("is_open", [False, True])
def test_a_rollback_file_is_never_played_into_a_sound_copy(campaign, laptop, crash, is_open):
    sound = laptop("note b", "add npc Cook").read_bytes()
    if not is_open:
        campaign.close()
    campaign.path.write_bytes(sound)
    campaign.path.with_name("test.footfall-journal").write_bytes(crash[1])

    with campaign if is_open else Campaign.open(campaign.path) as opened:
        opened.on_notice = campaign.notices.append
        assert lines_in(opened) == [*SHARED, "note b", "add npc Cook"]

    assert campaign.path.read_bytes() == sound and "A crash left" in campaign.notices[0]


def test_it_is_still_played_into_its_own_half_written_file(campaign, crash):
    campaign.close()
    before = campaign.path.read_bytes()
    campaign.path.write_bytes(crash[0])
    campaign.path.with_name("test.footfall-journal").write_bytes(crash[1])

    with Campaign.open(campaign.path) as opened:
        assert lines_in(opened) == SHARED

    assert (campaign.path.read_bytes(), list(campaign.path.parent.iterdir())) == (before, [campaign.path])


def test_an_index_that_a_crash_left_behind_the_record_is_mended(campaign, crash):
    campaign.close()
    with closing(sqlite3.connect(campaign.path)) as connection:
        connection.executescript("DELETE FROM marks WHERE entry = 2")
    campaign.path.with_name("test.footfall-journal").write_bytes(crash[1])

    with Campaign.open(campaign.path) as opened:
        assert [step.entry for step in opened.find("Vex")] == [2]


def test_another_files_write_ahead_log_is_never_played_into_a_sound_copy(campaign, laptop, tmp_path_factory):
    sound = laptop("note b").read_bytes()
    campaign.close()
    with closing(sqlite3.connect(copy := shutil.copy(campaign.path, tmp_path_factory.mktemp("tool")))) as connection:
        connection.executescript("PRAGMA journal_mode=WAL; DELETE FROM marks")
        shutil.copy(f"{copy}-wal", f"{campaign.path}-wal")
    campaign.path.write_bytes(sound)

    with Campaign.open(campaign.path) as opened:
        assert lines_in(opened)[-1] == "note b"

    assert campaign.path.read_bytes() == sound
