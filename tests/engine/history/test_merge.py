import shutil
import sqlite3
from contextlib import ExitStack, closing

import pytest
from benchmarks.faults import lines_in
from benchmarks.two_copies import ThreeCopies, TwoCopies
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from footfall.engine import Campaign, FileError, Refusal
from footfall.engine.history.amend.stops import Stopped
from footfall.journal.events import Rolled
from support import FIXTURES

VAULT = ["start Vault rules=tokens", "add pc Vex stealth=4", "add npc G1 perception=2 alertness=3", "track Vex gold=5"]


@pytest.fixture
def opening(tmp_path):
    """Opens a copy of a file, under a new name."""
    with ExitStack() as stack:

        def open_copy(source, name):
            campaign = Campaign.open(shutil.copy(source, tmp_path / f"{name}.footfall"))
            campaign.on_notice = lambda notice: None
            return stack.enter_context(campaign)

        yield open_copy


@pytest.fixture
def ours(table):
    return table.given(*VAULT).campaign


@pytest.fixture
def theirs(ours, opening):
    return opening(ours.path, "laptop")


def since_parting(campaign, branch=None):
    return [step.line for step in campaign.log(branch=branch)][len(VAULT) :]


def story(campaign, branch=None):
    return [(step.line, step.at, step.text) for step in campaign.log(branch=branch)]


def is_sound(campaign):
    report = campaign.audit()
    return report.damage is None and report.rules_agree.ok


def changes_nothing(campaign, other, **options):
    before = campaign.path.read_bytes()
    return campaign.merge(other.path, **options).how == "nothing new" and campaign.path.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize(("copies", "examples"), [(TwoCopies, 25), (ThreeCopies, 12)])
def test_copies_that_go_their_own_ways_come_to_one_board_with_nothing_lost(copies, examples):
    run_state_machine_as_test(copies, settings=settings(max_examples=examples, stateful_step_count=20))

    assert all(copies.merges[how] for how in ("taken as played", "played after ours", "as a what-if", "ours kept"))


# Ours has nothing new


def test_theirs_is_taken_exactly_as_played(ours, theirs):
    theirs.run("add npc Cook\nCook notice Vex\nnote rain")
    unread = theirs.path.read_bytes()

    merge = ours.merge(theirs.path)

    assert (merge.how, merge.lines) == ("taken as played", ["add npc Cook", "Cook notice Vex", "note rain"])
    assert (story(ours), ours.status()) == (story(theirs), theirs.status())
    assert theirs.path.read_bytes() == unread and is_sound(ours)


def test_so_are_its_undo_and_amend_of_shared_lines(ours, theirs):
    theirs.undo()
    theirs.amend("2 stealth=1")

    merge = ours.merge(theirs.path)

    assert story(ours) == story(theirs)
    assert merge.taken_back == ["add pc Vex stealth=4", "track Vex gold=5"]


def test_that_holds_after_earlier_merges_too(ours, theirs):
    ours.do("note a"), theirs.do("note b")
    ours.merge(theirs.path), theirs.merge(ours.path)
    theirs.amend(f"{theirs.status().entry} note c")

    assert ours.merge(theirs.path).how == "taken as played"
    assert since_parting(ours) == ["note a", "note c"]


def test_an_empty_journal_takes_all_of_another(ours, tmp_path):
    with Campaign.create(tmp_path / "empty.footfall") as empty:
        empty.merge(ours.path)

        assert story(empty) == story(ours)
        assert changes_nothing(ours, empty)


# Both have new lines


def test_its_new_lines_follow_ours_with_their_own_dice(ours, theirs):
    ours.do("set Vex gold+=10")
    theirs.run("roll 10d20\nset Vex gold+=1")

    merge = ours.merge(theirs.path)

    assert since_parting(ours) == ["set Vex gold+=10", "roll 10d20", "set Vex gold+=1"]
    rolls = [[e for step in each.log() for e in step.events if isinstance(e, Rolled)] for each in (ours, theirs)]
    assert rolls[0] == rolls[1] != []
    assert [(each.old_entry, each.now) for each in merge.outcomes] == [(6, ["Vex is up to 16 gold (set by the GM)."])]
    assert [(row.what, row.left, row.right) for row in merge.board] == [("gold", "15", "16")]
    assert is_sound(ours)


def test_of_a_later_encounter_only_what_lasts_is_compared(ours, theirs):
    ours.do("note a"), theirs.run("start Roof rules=alert\nadd npc Cook\nset Vex gold+=1")

    rows = ours.merge(theirs.path).board

    assert [(row.what, row.right) for row in rows] == [("encounter", "Roof"), ("phase", "freeplay"), ("gold", "6")]


def test_the_same_words_typed_on_both_are_two_lines(ours, theirs):
    ours.do("set Vex gold+=1"), theirs.do("set Vex gold+=1")

    ours.merge(theirs.path)

    assert ours.status().pieces["Vex"].pools["gold"].value == 7


def test_merging_again_either_way_doubles_nothing(ours, theirs):
    ours.do("note a"), theirs.do("note b")
    ours.merge(theirs.path)
    assert changes_nothing(ours, theirs)

    theirs.do("note c")
    theirs.merge(ours.path), ours.merge(theirs.path)

    assert since_parting(ours) == since_parting(theirs) == ["note b", "note c", "note a"]
    assert changes_nothing(ours, theirs) and changes_nothing(theirs, ours)


def test_one_undo_restores_main_and_the_merge_can_be_made_again(ours, theirs):
    ours.do("note a"), theirs.run("note b\nnote c")
    ours.branch("aside")
    ours.merge(theirs.path)

    (undone,) = ours.undo()

    assert (undone.merge, undone.line, ours.current_branch, since_parting(ours)) == (
        True,
        "laptop.footfall",
        "main",
        ["note a"],
    )
    assert ours.redo()[0].merge and ours.undo()
    assert ours.merge(theirs.path).lines == ["note b", "note c"]


def test_a_dry_run_reports_and_writes_nothing(ours, theirs):
    ours.do("note a"), theirs.do("note b")
    before = ours.path.read_bytes()

    assert ours.merge(theirs.path, dry_run=True).lines == ["note b"]
    assert ours.path.read_bytes() == before


def test_secrets_stay_secret_and_a_reveal_finds_its_own_entry(ours, theirs):
    ours.run("secret note our secret\nsecret note another")
    theirs.run("secret note the duke\nsecret add npc Spy\nreveal 5")

    ours.merge(theirs.path)

    told = " ".join(step.text for step in ours.log(players=True))
    assert [word in told for word in ("the duke", "our secret", "another", "Spy")] == [True, False, False, False]
    assert is_sound(ours)


def test_a_line_that_no_longer_holds_stops_the_merge_and_the_edits_get_past_it(ours, theirs):
    ours.run("note a\nnote b\nset Vex gold-=5")
    theirs.run("set Vex gold-=1\nnote c")
    before = ours.path.read_bytes()

    with pytest.raises(Stopped, match=r"Entry 5 \(set Vex gold-=1\) no longer holds") as caught:
        ours.merge(theirs.path)

    assert ours.path.read_bytes() == before
    assert caught.value.hint.endswith('--also "5 force"') and "--as NAME" in caught.value.hint
    ours.merge(theirs.path, edits=caught.value.edits)
    assert since_parting(ours)[3:] == ["force set Vex gold-=1", "note c"]


def test_an_edit_that_is_given_twice_inserts_its_line_twice(ours, theirs):
    ours.do("note a"), theirs.do("note b")

    ours.merge(theirs.path, edits=["before 5 set Vex gold+=1"] * 2)

    assert since_parting(ours) == ["note a", "set Vex gold+=1", "set Vex gold+=1", "note b"]


@pytest.mark.parametrize("edit", ["drop 5", "5 note d"])
def test_what_a_merge_left_out_or_changed_stays_so(ours, theirs, edit):
    ours.do("note a"), theirs.do("note b")
    ours.merge(theirs.path, edits=edit)
    before = since_parting(ours)
    theirs.do("note c")

    ours.merge(theirs.path)

    assert since_parting(ours) == [*before, "note c"] and "note b" not in before


def test_a_reveal_is_renumbered_in_its_words_and_in_an_edit(ours, theirs):
    ours.do("secret note OURS"), theirs.run("secret note THEIRS\nreveal 5")

    ours.merge(theirs.path, edits="6 force reveal 5")
    ours.amend(f"{ours.status().entry} {list(ours.log())[-1].line}")

    assert [step.text for step in ours.log(players=True)][-1] == "It comes out: THEIRS"
    assert changes_nothing(ours, theirs)


def test_a_name_that_both_copies_gave_is_numbered_and_keeps_its_lines(ours, theirs):
    ours.do("add pc Orn"), theirs.run("add pc Orn stealth=1\ngive Orn Crown")

    with pytest.raises(Stopped, match="is in use") as caught:
        ours.merge(theirs.path)
    ours.merge(theirs.path, edits=caught.value.edits)

    assert [ours.status().pieces[name].items for name in ("Orn", "Orn 2")] == [[], ["Crown"]]


def test_a_door_that_has_another_number_here_can_be_forced(table, opening):
    ours = table.given("start Hall rules=none", "map 9x3", "add pc Vex at=0,0").campaign
    theirs = opening(ours.path, "laptop")
    ours.run("door 8,0 8,1\nplace Vex 5,2"), theirs.run("door 1,0 1,1\nVex open D1")

    with pytest.raises(Stopped, match="not next to D2") as caught:
        ours.merge(theirs.path)
    ours.merge(theirs.path, edits=caught.value.edits)

    assert [door.closed for door in ours.status().map.doors] == [True, False]


# What-ifs


@pytest.mark.parametrize("who", [0, 1])
@pytest.mark.parametrize(
    ("change", "because"),
    [
        (Campaign.undo, "`track Vex gold=5` was taken back"),
        (lambda campaign: campaign.amend("4 gold=9"), "`track Vex gold=9`"),
        (lambda campaign: campaign.amend("before 3 note wait"), "inserted or moved"),
    ],
)
def test_after_a_change_to_a_shared_line_its_lines_come_as_a_what_if(ours, theirs, who, change, because):
    change((ours, theirs)[who])
    ours.do("note a"), theirs.do("note b")
    main = story(ours)

    merge = ours.merge(theirs.path)

    assert (merge.how, ours.current_branch, story(ours)) == ("as a what-if", "main", main) and because in merge.because
    assert story(ours, merge.what_if) == story(theirs)
    assert changes_nothing(ours, theirs) and is_sound(ours)


def test_a_what_if_can_be_asked_for_and_merged_afterwards(ours, theirs):
    ours.do("note a"), theirs.do("note b")

    ours.merge(theirs.path, as_="laptop")

    assert (since_parting(ours), since_parting(ours, "laptop")) == (["note a"], ["note b"])
    assert changes_nothing(ours, theirs, as_="laptop")
    ours.merge(theirs.path)
    assert since_parting(ours) == ["note a", "note b"]


def test_once_the_gm_has_chosen_between_them_merges_are_plain_again(ours, theirs):
    ours.do("note a"), theirs.amend("4 gold=9")
    ours.promote(ours.merge(theirs.path).what_if)
    ours.do("note c"), theirs.do("note d")

    assert ours.merge(theirs.path).how == "played after ours"


def test_its_other_branches_come_too_and_take_nothing_from_ours(ours, theirs):
    for campaign, note in ((ours, "note ours"), (theirs, "note theirs")):
        campaign.branch("greedy"), campaign.do(note)
    theirs.branch("idle", at=2)

    merge = ours.merge(theirs.path)

    assert (merge.branches, ours.current_branch) == ({"greedy": "greedy-2", "idle": "idle"}, "greedy")
    assert (since_parting(ours, "greedy"), since_parting(ours, "greedy-2")) == (["note ours"], ["note theirs"])
    theirs.merge(ours.path)
    assert changes_nothing(ours, theirs) and changes_nothing(theirs, ours)
    assert list(ours.branches()) == list(theirs.branches()) == ["main", "greedy", "greedy-2", "idle"]


def test_a_branch_that_stands_for_one_of_theirs_is_not_moved_to_stand_for_another(ours, theirs):
    ours.do("note a"), theirs.amend("4 gold=9")
    ours.merge(theirs.path)
    theirs.branch("other-copy-2"), theirs.switch("main"), theirs.do("note b")

    ours.merge(theirs.path)

    assert changes_nothing(ours, theirs)


def test_an_older_copy_brings_back_nothing_that_was_undone_or_promoted(ours, opening):
    ours.branch("greedy"), ours.do("note a"), ours.switch("main")
    backup = opening(ours.path, "backup")
    ours.undo(), ours.promote("greedy")

    assert changes_nothing(ours, backup)


# Format 1


@pytest.fixture
def old_copies(opening):
    """Both played on in format 1, and made the pieces 5.0 and 6.0."""
    return [opening(FIXTURES / f"format-1-{name}.footfall", name) for name in ("desktop", "laptop")]


@pytest.mark.parametrize("order", [1, -1])
def test_pieces_that_had_the_same_id_stay_apart_in_memos_and_stats_too(old_copies, order):
    ours, theirs = old_copies[::order]
    unread, apart = theirs.path.read_bytes(), ours.status().pieces | theirs.status().pieces

    ours.merge(theirs.path)

    board = ours.board()
    ids = {piece.name: key for key, piece in board.pieces.items()}
    assert ours.status().pieces.keys() == apart.keys()
    assert (
        board.pieces[ids["Cook"]].sheets["tokens"]["partner"],
        board.pieces[ids["Hound"]].sheets["tokens"]["partner"],
    ) == (ids["Maid"], ids["Keeper"])
    assert ours.status().pieces["Vex"].noticed_by == ["Cook"] and ours.status().pieces["Orn"].noticed_by == ["Hound"]
    assert theirs.path.read_bytes() == unread and ours.audit().damage is None


def test_a_choice_that_was_pending_on_the_other_copy_can_be_answered_here(old_copies):
    ours, theirs = old_copies
    theirs.undo()
    ours.merge(theirs.path, as_="laptop")
    ours.switch("laptop")

    ours.do("Orn accept")

    assert ours.status().pieces["Orn"].noticed_by == ["Hound"]


def test_old_pieces_are_known_again_on_their_way_back(old_copies):
    ours, theirs = old_copies
    ours.merge(theirs.path)
    ours.do("give Hound Bone"), theirs.do("give Hound Collar")

    theirs.merge(ours.path), ours.merge(theirs.path)

    assert sorted(lines_in(ours)) == sorted(lines_in(theirs))
    assert [sorted(each.status().pieces["Hound"].items) for each in old_copies] == [["Bone", "Collar"]] * 2
    assert changes_nothing(ours, theirs) and changes_nothing(theirs, ours)


def test_a_merge_with_nothing_new_does_not_upgrade_the_file(old_copies, opening):
    assert changes_nothing(old_copies[0], opening(old_copies[0].path, "same"))


# Refusals


def test_another_campaign_is_refused(ours, tmp_path):
    with Campaign.create(tmp_path / "other.footfall") as other:
        other.run("\n".join(VAULT))

    with pytest.raises(Refusal, match="is not a copy of"):
        ours.merge(other.path)


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ({"as_": "Main"}, "already a branch"),
        ({"as_": "12"}, "cannot name a branch"),
        ({"edits": "drop 2"}, "Entry 2 is not one of the lines to merge"),
        ({"edits": "drop 5", "as_": "laptop"}, "none is"),
    ],
)
def test_a_slip_in_the_options_changes_nothing(ours, theirs, options, saying):
    ours.do("note a"), theirs.do("note b")
    before = ours.path.read_bytes()

    with pytest.raises(Refusal, match=saying):
        ours.merge(theirs.path, **options)

    assert ours.path.read_bytes() == before


def test_a_damaged_or_missing_copy_is_named(ours, theirs, tmp_path):
    theirs.do("note b"), theirs.close()
    with closing(sqlite3.connect(theirs.path)) as connection:
        connection.executescript("DROP TRIGGER entries_no_update; UPDATE entries SET line = 'x' WHERE number = 5")

    with pytest.raises(FileError, match=r"laptop\.footfall is damaged"):
        ours.merge(theirs.path)
    with pytest.raises(FileError, match="There is no journal"):
        ours.merge(tmp_path / "typo.footfall")
    assert changes_nothing(ours, ours)


def test_a_name_in_a_key_stays_with_their_guard_when_ours_takes_its_number(ours, theirs):
    ours.do("add npc Guard x1")
    theirs.run("add npc Guard x1\nset Vex noticed_by=Guard1")

    ours.merge(theirs.path)

    assert ours.status().pieces["Vex"].noticed_by == ["Guard 2"]
    assert is_sound(ours)
