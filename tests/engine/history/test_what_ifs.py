"""Promoting a what-if and taking that back, and throwing one away."""

import shutil

import pytest
from benchmarks.faults import lines_in

from footfall.engine import Campaign, Refusal
from footfall.engine.session import TableSession
from footfall.projections.recap import Recap


@pytest.fixture
def campaign(table):
    """`main` has entries 1 and 4, and the what-if `maybe` has 1 to 3."""
    campaign = table.given("note shared").campaign
    campaign.branch("maybe"), campaign.run("note x\nnote y"), campaign.switch("main"), campaign.do("note real")
    return campaign


@pytest.fixture
def laptop(campaign, tmp_path):
    with Campaign.open(shutil.copy(campaign.path, tmp_path / "laptop.footfall")) as laptop:
        yield laptop


def old_branch(campaign, name):
    """A branch as 0.2.0 would have made it, whatever its name."""
    with (journal := campaign._file).transaction():
        journal.operations.record("branch", name, 1)


def recovered(campaign, lost=b""):
    """The campaign after `recover`, with each row that holds the bytes `lost` damaged first."""
    damaged, new = (campaign.path.with_name(f"{name}.footfall") for name in ("damaged", "new"))
    damaged.write_bytes(campaign.path.read_bytes().replace(lost, lost.upper()))
    Campaign.recover(damaged, new)
    return Campaign.open(new)


# Promotion


def test_one_undo_puts_every_branch_back_and_redo_promotes_again(campaign):
    before = campaign.branches()
    promoted = campaign.make_main("MAYBE")
    after = campaign.branches()

    (undone,) = campaign.undo()

    assert (promoted.name, promoted.set_aside, after) == ("maybe", 1, {"main": 3, "old-main": 4})
    assert (undone.promotion, undone.line, campaign.current_branch) == (True, "maybe", "main")
    assert campaign.branches() == before
    assert campaign.redo()[0].promotion and campaign.branches() == after
    assert [step.line for step in campaign.undo(2)] == ["maybe", "note real"]


def test_a_line_that_an_amend_only_wrote_again_is_not_set_aside(campaign):
    campaign.branch("kinder"), campaign.amend("1 note reworded")

    assert campaign.make_main("kinder").set_aside == 1


def test_undo_leaves_alone_the_branches_that_have_taken_those_names_or_moved_since(campaign):
    campaign.promote("maybe")
    campaign.switch("old-main"), campaign.do("note later"), campaign.branch("maybe"), campaign.switch("main")

    campaign.undo()

    assert campaign.branches() == {"main": 4, "maybe": 5, "maybe-2": 3, "old-main": 5}


def test_a_redo_of_the_what_ifs_own_amend_leaves_the_promotion_to_be_undone(campaign):
    campaign.switch("maybe"), campaign.amend("2 note z"), campaign.undo(), campaign.promote("maybe")

    assert campaign.redo()[0].amend and lines_in(campaign) == ["note shared", "note z", "note y"]
    assert [(step.amend, step.promotion) for step in campaign.undo(2)] == [(True, False), (False, True)]
    assert lines_in(campaign) == ["note shared", "note real"]


def test_the_gms_recap_lists_the_what_ifs_amends_and_no_promotion_or_merge(campaign, laptop):
    campaign.amend("4 note set aside")
    campaign.switch("maybe"), campaign.amend("2 note kept"), campaign.promote("maybe")
    laptop.merge(campaign.path)

    edits = [
        [line.split("”")[0] for line in each.recap(Recap(gm=True, full=True)).split("The edit “")[1:]]
        for each in (campaign, laptop)
    ]

    assert edits == [["2 note kept"], []]


# Discarding


@pytest.mark.parametrize(("on", "then_on"), [("maybe", "main"), ("main", "main"), ("other", "other")])
def test_its_lines_are_left_behind_and_the_printed_command_revives_them(campaign, on, then_on):
    campaign.branch("other"), campaign.switch(on)

    discarded = campaign.discard("maybe")

    assert (discarded.branch, campaign.current_branch, discarded.left_behind) == (then_on, then_on, 2)
    assert [limb.lines for limb in campaign.tree().limbs if not limb.live] == [{2: "note x", 3: "note y"}]
    assert list(campaign.branches()) == ["main", "other"]
    TableSession(campaign).enter(discarded.revive)
    assert (campaign.current_branch, lines_in(campaign)) == ("maybe", ["note shared", "note x", "note y"])


def test_discarding_leaves_the_undo_and_redo_of_main_alone(campaign):
    campaign.undo(), campaign.switch("maybe"), campaign.discard("maybe")

    assert campaign.redo()[0].line == "note real"


def test_an_empty_branch_has_nothing_to_revive(table):
    table.campaign.branch("x")

    assert table.campaign.discard("x").text == "Discarded “x”. You are on main. It had no lines of its own."


@pytest.mark.parametrize("name", ["--delete x", "-d", "-"])
def test_an_old_branch_whose_name_begins_with_a_hyphen_opens_and_can_be_discarded(table, campaign, name):
    old_branch(campaign, name)
    session = TableSession(campaign)
    assert session.enter(f"switch {name}").text == f"On {name}."
    session.enter(f"discard {name}")
    old_branch(campaign, name)

    revive = table.json("discard", name)["revive"]

    assert list(campaign.branches()) == ["main", "maybe"]
    assert session.enter(revive).text.startswith("Forked")


# With another copy


@pytest.mark.parametrize("theirs", ["at the parting", "made there", "made there and on a third copy"])
@pytest.mark.parametrize("played_on", [False, True])
def test_a_merge_does_not_bring_it_back(campaign, laptop, tmp_path, theirs, played_on):
    name = "maybe" if theirs == "at the parting" else "roof"
    with Campaign.open(shutil.copy(laptop.path, tmp_path / "tablet.footfall")) as tablet:
        if name == "roof":
            laptop.branch(name), laptop.do("note roof"), campaign.merge(laptop.path), tablet.merge(laptop.path)
        campaign.discard(name)
        other = tablet if "third" in theirs else laptop
        other.switch(name)
        if played_on:
            other.do("note more")

        merge, again = campaign.merge(other.path), campaign.merge(other.path)

    assert name not in campaign.branches() and merge.branches == again.branches == again.discarded == {}
    assert list(merge.discarded) == [name] * played_on and campaign.audit().damage is None
    for command in merge.discarded.values():
        TableSession(campaign).enter(command)
        assert lines_in(campaign)[-1] == "note more"


def test_another_what_if_of_the_same_name_still_comes(campaign, laptop):
    campaign.discard("maybe")
    laptop.discard("maybe"), laptop.branch("maybe"), laptop.do("note anew")

    assert campaign.merge(laptop.path).branches == {"maybe": "maybe"}


def test_the_other_copys_main_stays_discarded_until_it_has_more(campaign, laptop):
    campaign.do("note a"), laptop.amend("1 note reworded")
    campaign.discard(campaign.merge(laptop.path).what_if)

    again = campaign.merge(laptop.path)
    laptop.do("note b")

    assert (again.how, again.what_if) == ("nothing new", None)
    assert campaign.merge(laptop.path).what_if == "other-copy"


def test_a_merge_discards_nothing_of_ours(campaign, laptop):
    laptop.discard("maybe")

    assert campaign.merge(laptop.path).how == "nothing new" and "maybe" in campaign.branches()


# Export and recovery


@pytest.mark.parametrize("way", ["export", "recover"])
def test_both_outlast_an_export_or_a_recovery(campaign, tmp_path, way):
    campaign.branch("unwanted"), campaign.discard("unwanted"), campaign.promote("maybe")
    campaign.export(export := tmp_path / "all.jsonl")

    with Campaign.import_(export, tmp_path / "new.footfall") if way == "export" else recovered(campaign) as copy:
        assert (copy.head_hash, copy.audit().damage) == (campaign.head_hash, None)
        assert copy.undo()[0].promotion and copy.branches() == {"main": 4, "maybe": 3}


def test_a_promotion_whose_what_if_is_lost_is_undone_a_line_at_a_time(campaign):
    campaign.promote("maybe")

    with recovered(campaign, lost=b"retiremaybe") as copy:
        assert copy.recap(Recap(gm=True, full=True)) and copy.undo()[0].line == "note y"


def test_main_stays_where_it_was_when_the_end_of_a_discard_is_lost(campaign):
    campaign.switch("maybe"), campaign.discard("maybe")

    with recovered(campaign, lost=b"switchmain") as copy:
        assert (copy.current_branch, copy.branches()) == ("main", {"main": 4})


# At the table


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("branch --delete maybe", "`discard NAME`"),
        ("branch -d maybe", "`discard NAME`"),
        ("branch maybe2 —delete", "`discard NAME`"),
        ("branch roof --att 2", "Did you mean --at?"),
        ("branch roof --at", "--at 12"),
        ("branch roof --at two", "--at 12"),
        ("branch roof --at 2x", "--at 12"),
        ("switch -c roof", "switch [NAME]"),
        ("promote maybe --dry-run", "promote [NAME]"),
        ("discard --force", "discard [NAME]"),
        ("diff --json", "diff [A] [B]"),
        ("why --json", "why [N|NAME]"),
        ("find --players note", "find TEXT"),
        ("merge laptop.footfall --as roof --dryrun", "Did you mean --dry-run?"),
        ("merge laptop.footfall --as -x", "merge [FILE]"),
        ("amend 4 note mended --dryrun", "Did you mean --dry-run?"),
        ("amend 4 note mended —dryrun", "Did you mean --dry-run?"),
        ("amend 4 add pc Vex --json", "amend [N]"),
    ],
)
def test_a_mistyped_option_is_never_taken_for_a_name(campaign, line, hint):
    before = campaign.head_hash

    with pytest.raises(Refusal) as caught:
        TableSession(campaign).enter(line)

    assert hint in caught.value.hint and campaign.head_hash == before


@pytest.mark.parametrize("text", ["note use --json here", "note wait —they run", "roll 1d20 -d4", "note a - b -ish"])
def test_a_line_keeps_its_own_dashes(campaign, text):
    TableSession(campaign).enter(f"amend 4 {text}")

    assert lines_in(campaign)[-1] == text


def test_discard_at_the_table_takes_this_what_if_and_completes_the_others(campaign):
    session = TableSession(campaign)
    assert session.completions("discard may").words == ["maybe"]
    session.enter("branch plan - b")

    assert session.enter("discard").text.startswith("Discarded “plan - b”. You are on main.")
    assert session.view.status.branch == "main"
