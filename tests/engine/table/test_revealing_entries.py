"""`reveal N` tells a secret entry once, and the GM's own views then show it as told."""

import shutil

import pytest

from footfall.engine import Campaign
from footfall.engine.session import TableSession
from footfall.projections.recap import Recap

INN = ("start Inn rules=none", "add pc Vex", "add npc Mira")
NOTE = "secret note Mira poisoned the well."


@pytest.mark.parametrize(
    "line", [NOTE, "secret Vex roll d20", 'secret session "Treason"', 'secret start "Trap" rules=none']
)
def test_a_secret_entry_is_revealed_once(table, line):
    table.given(*INN, line, "reveal 4")

    table.refuses("reveal 4", "already been told")


def test_it_can_be_revealed_again_after_an_undo_or_on_another_branch(table):
    table.given(*INN, NOTE).campaign.branch("maybe")
    table.given("reveal 4").campaign.undo()
    table.given("reveal 4").campaign.switch("main")

    assert "[secret]" in table.footfall("log")
    assert table.when("reveal 4").text == "It comes out: Mira poisoned the well."


def test_it_stays_revealed_under_its_new_number_after_an_amend(table):
    table.given(*INN, NOTE, "reveal 4").campaign.amend("after 2 note Rain.")

    table.refuses(f"reveal {table.entry(NOTE)}", "already been told")


@pytest.mark.parametrize("command", [["log"], ["log", "--last", 2], ["find", "well"], ["why", 4]])
def test_a_revealed_note_is_no_longer_marked_as_hidden(table, command):
    def is_marked():
        return any(mark in table.footfall(*command) for mark in ("well. [secret]", "well. [GM]"))

    table.given(*INN, NOTE, "note Rain.")
    assert is_marked()

    table.campaign.undo()
    table.when("reveal 4")

    assert not is_marked()


def test_a_revealed_note_joins_the_story_on_a_card(table):
    table.given(*INN, NOTE, "reveal 4")

    card = table.campaign.why("Mira").card

    assert ([(mention.text, mention.secret) for mention in card.story], card.secrets) == ([(NOTE[12:], False)], [])


def test_an_open_table_marks_the_note_at_once_and_again_after_an_undo(table):
    session = TableSession(table.given(*INN, NOTE).campaign)

    def marks():
        return [(beat.is_still_secret, beat.revealed) for beat in session.view.story[3].beats]

    session.enter("reveal 4")
    assert marks() == [(False, True)]
    session.enter("undo")
    assert marks() == [(True, False)]


@pytest.mark.parametrize("gm", [False, True])
def test_the_story_tells_a_revealed_note_once(table, gm):
    table.given(*INN, NOTE, "reveal 4")

    assert table.campaign.recap(Recap(gm=gm)).count("poisoned the well") == 1


def test_a_note_that_both_copies_revealed_is_told_once_after_a_merge(table, tmp_path):
    table.given(*INN, NOTE)
    with Campaign.open(shutil.copy(table.campaign.path, tmp_path / "laptop.footfall")) as laptop:
        laptop.run("reveal 4\nnote Rain.")
    table.given("reveal 4")

    merge = table.campaign.merge(tmp_path / "laptop.footfall")

    assert [outcome.why for outcome in merge.outcomes] == ["already told"]
    assert table.told_to_players().endswith("Mira enters the scene. It comes out: Mira poisoned the well. Rain.")
