"""Undo, redo and branches."""

import pytest
from benchmarks.faults import lines_in
from benchmarks.model import History
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from footfall.engine import Refusal


def test_history_does_what_the_naive_model_does():
    run_state_machine_as_test(History, settings=settings(max_examples=15, stateful_step_count=30))


def test_undo_takes_back_lines_and_whole_amends_in_turn_and_redo_retraces_it(table):
    campaign = table.given("note a", "note b").campaign
    campaign.amend(["1 note A", "drop 2"])
    campaign.do("note c")

    assert [(step.line, step.amend) for step in campaign.undo(3)] == [
        ("note c", False),
        ("1 note A; drop 2", True),
        ("note b", False),
    ]
    assert [step.amend for step in campaign.redo(3)] == [False, True, False]
    assert lines_in(campaign) == ["note A", "note c"]


def test_each_branch_keeps_its_own_redo_across_a_switch_and_a_promote(table):
    campaign = table.given("note a", "note b").campaign
    campaign.undo()
    campaign.branch("x")
    campaign.do("note c")
    campaign.undo()
    kept = campaign.promote("x")

    assert campaign.redo()[0].line == "note c"
    campaign.switch(kept)
    assert campaign.redo()[0].line == "note b"


@pytest.mark.parametrize("name", ["", "  ", "12", "MAIN", "a\nb", "\udcff", "x" * 61, "-d", "--delete x", " —delete"])
def test_a_name_that_cannot_be_a_branchs(table, name):
    with pytest.raises(Refusal, match="already a branch" if name == "MAIN" else "cannot name a branch"):
        table.campaign.branch(name)

    assert table.campaign.branches() == {"main": 0}


def test_a_branch_is_found_in_any_case_and_form(table):
    table.campaign.branch("Zoe\u0308")
    table.campaign.switch("main")

    assert table.campaign.switch("ZOË") == "Zoë"


def test_a_line_that_was_left_behind_is_in_the_tree_and_can_be_revived(table):
    campaign = table.given("note a", "note b").campaign
    campaign.undo()
    campaign.do("note c")

    assert [(limb.lines, limb.parent, limb.live) for limb in campaign.tree().limbs] == [
        ({1: "note a"}, 0, True),
        ({2: "note b"}, 1, False),
        ({3: "note c"}, 1, True),
    ]
    campaign.branch("again", at=2)
    assert lines_in(campaign) == ["note a", "note b"]


def test_diff_follows_a_piece_through_a_change_of_name(table):
    campaign = table.given("start Vault rules=tokens", "add pc Vex").campaign
    campaign.branch("x")
    table.given("rename Vex Vix", "set Vix tokens=2")

    found = campaign.diff("main", "x")

    assert (found.fork, found.right.lines) == (2, {3: "rename Vex Vix", 4: "set Vix tokens=2"})
    assert [(row.subject, row.what, row.left, row.right) for row in found.rows if row.differs] == [
        ("Vix", "tokens", "5/5", "2/5"),
        ("Vix", "name", "Vex", "Vix"),
    ]
