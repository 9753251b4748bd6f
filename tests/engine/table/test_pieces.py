"""A piece's id stays inside the journal, and a copy keeps to the piece that it was made from."""

import pytest

from footfall.engine import Refusal
from footfall.engine.history.merge.piece_ids import in_command

PARTNERS = ("start Job rules=tokens", "add pc Vex", "add npc Gil coordinated", "add npc Hob coordinated partner=Gil")


def test_a_stat_that_names_a_piece_is_told_by_name(table):
    table.given(*PARTNERS)

    assert table.when("set Gil partner=Hob").text == "Gil's partner is now Hob (set by the GM)."

    table.given("rename Hob Hobart", "remove Hobart")
    assert table.campaign.status().pieces["Gil"].stats["partner"] == "Hobart"


@pytest.mark.parametrize(
    "command",
    [
        *("status", "status --json", "log", "log --json", "why Gil", "why Vex --json", "find partner --json"),
        *("diff main other", "diff main other --json", "recap", "recap --gm --all --json", "replay --json"),
    ],
)
def test_no_command_shows_an_id(table, command):
    table.given(*PARTNERS, "set Gil to=Vex sight").campaign.branch("other")
    table.given("set Gil partner=Hob", "Vex sneak past Gil roll=0", "Vex accept")
    ids = set(table.campaign.board().pieces)
    table.given("start Next rules=tokens", "add npc Hob again", "add npc Gil again partner=Hob")

    printed = table.footfall(*command.split())

    assert printed.strip()
    assert [key for key in ids if key in printed] == []


def test_a_copy_keeps_to_its_source_when_an_amend_gives_the_name_to_another(table):
    table.given("start A rules=states", "add npc Sentry perception=1", "start B rules=states")
    table.given(
        "add npc Sentry perception=7", "start C rules=states", "add npc Twin like=Sentry", "add npc Sentry again"
    )

    table.campaign.amend(f"{table.entry('perception=7')} add npc Warden perception=8")

    pieces = table.campaign.status().pieces
    assert {name: piece.stats for name, piece in pieces.items()} == {
        name: {"perception": 8} for name in ("Twin", "Warden")
    }


def test_a_patch_to_a_copy_keeps_its_source(table):
    table.given("start A rules=states", "add npc Sentry perception=1", "start B rules=states")
    table.given("add npc Sentry perception=7", "start C rules=states", "add npc Twin like=Sentry")
    table.campaign.amend(f"{table.entry('perception=7')} add npc Warden perception=7")

    table.campaign.amend(f"{table.entry('Twin')} speed=5")

    assert table.campaign.status().pieces["Twin"].stats == {"perception": 7, "speed": 5}


def test_an_amend_that_drops_the_source_does_not_copy_a_namesake(table):
    table.given("start A rules=states", "add npc Sentry perception=1", "start B rules=states")
    table.given("add npc Sentry perception=7", "add npc Twin like=Sentry")

    with pytest.raises(Refusal, match="The piece that “Sentry” meant was never added"):
        table.footfall("amend", table.entry("perception=7"), "--drop")


def test_a_merge_that_gives_the_source_another_id_takes_the_copy_along():
    assert in_command({"verb": "add", "source": "4.0"}, {"4": "k3Vq9x_a"})["source"] == "k3Vq9x_a.0"


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("set Jailer state=ko", "These rules give it no states. `remove Jailer` takes it out of play."),
        ("set Jailer at", "Write at=X,Y."),
        ("set Jailer known_as", "Write known_as=NAME."),
        ("set Vex noticed_by", "Write noticed_by=NAME,NAME."),
        ("Vex move total", "It needs its key: cover=total."),
        ('Vex move "half"', "Leave out the quotes."),
        ('Vex "hide"', "Leave out the quotes."),
        ('"round"', "Leave out the quotes."),
        ("guards Vex.roll", "Write Vex.roll=N."),
    ],
)
def test_a_hint_does_not_offer_the_word_that_was_refused(table, line, hint):
    table.given("start Job rules=states", "add pc Vex", "add npc Jailer")

    with pytest.raises(Refusal) as refused:
        table.when(line)

    assert refused.value.hint == hint


def test_a_piece_that_is_being_added_has_no_value_yet(table):
    table.given("start Job rules=tokens", "add pc Vex")

    assert table.refuses("add pc Fen tokens=6", "Fen cannot have tokens at 6").hint == "It runs from 0 to 5."
    assert table.refuses("set Vex tokens=6", "Vex cannot have tokens").hint == "It is 5 now, and runs from 0 to 5."
