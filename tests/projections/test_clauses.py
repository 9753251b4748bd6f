"""Each event makes one clause, and every teller works from its parts and from what the rule recorded."""

import pytest
from msgspec.structs import replace

from footfall.journal import events as ev
from footfall.journal.commands import Command
from footfall.journal.old_phrases import with_meanings
from footfall.journal.pieces import Labels
from footfall.journal.upcasts import upcast
from footfall.projections.recap import Recap
from footfall.projections.text.clause import Clause
from footfall.projections.text.sentences import clause_of

A_LOCKED_DOOR = ("start Keep rules=tokens", "map 8x4", "wall 4,0 4,4", "door 4,1 4,2", "lock D1", "add pc Vex at=3,1")


@pytest.mark.parametrize(
    ("event", "clause", "sentence"),
    [
        (
            ev.Acted("Vex", "sneak", "sneaks", ("Cook", "Rusk"), "past"),
            Clause(("Vex",), "sneaks", "past", ("Cook", "Rusk")),
            "Vex sneaks past Cook and Rusk.",
        ),
        (ev.Acted("Vex", "sneak", "sneaks", (), "past"), Clause(("Vex",), "sneaks", "past"), "Vex sneaks."),
        (
            ev.MeterMoved("old_bell", 1, 2, "a shout", filled=True),
            Clause(("Old bell",), "rises to 2", result="is full", cause="a shout"),
            "Old bell rises to 2, and is full (a shout).",
        ),
        (
            ev.Sighted("Cook", None, "seen", (3, 0), "Hall"),
            Clause(("Cook",), "comes into view", room="Hall", at=(3, 0)),
            "Cook comes into view in the Hall, at 3,0.",
        ),
        (ev.StateChanged("Cook", "", "alarmed"), Clause(("Cook",), "is alarmed", state="alarmed"), "Cook is alarmed."),
        (ev.Resolved(None, "It holds", success=False), Clause((), "It holds", success=False), "It holds."),
        (ev.Noted("Run!"), Clause((), "Run!", punctuated=True), "Run!"),
        (ev.EncounterEnded("We won!"), Clause((), "The encounter ends: We won!"), "The encounter ends: We won!"),
    ],
)
def test_an_event_makes_a_clause_and_the_clause_a_sentence(event, clause, sentence):
    assert clause_of(event, Labels("none")) == clause
    assert clause.sentence() == sentence


def test_a_name_that_opens_a_sentence_is_not_taken_for_its_subject(table):
    table.given("start Keep rules=none", 'add npc "Old Tom"', "Old roll 7", 'rename "Old Tom" Old', "Old roll 3")

    assert "Old Tom is now known as Old. Old rolls 3" in table.campaign.recap(Recap(full=True))


@pytest.mark.parametrize(("roll", "told"), [(0, "picked at a lock, but it held."), (9, "picked a lock.")])
def test_the_story_says_that_a_lock_was_picked_only_if_it_was(table, roll, told):
    table.given(*A_LOCKED_DOOR, f"Vex unlock D1 roll={roll}")

    assert told in table.campaign.recap()


def test_a_success_is_not_joined_on_with_but(table):
    table.given("start Keep rules=dnd", "add pc Vex", *["Vex hide cover=total roll=20"] * 2, "feature")

    assert "hid and stayed hidden" in table.campaign.recap()


def test_players_get_what_a_token_turned_out_to_be(table):
    table.given("start Keep rules=tokens", "add pc Vex", "add token Q1 face=key", "Vex touch Q1")

    events = [event for step in table.campaign.log(players=True) for event in step.events]
    assert [event.found_to_be for event in events if isinstance(event, ev.Resolved)] == ["a key"]


@pytest.mark.parametrize(
    ("phrase", "fields"),
    [
        ("turns out to be a trap", {"found_to_be": "a trap"}),
        ("The lock holds", {"success": False}),
        ("The lock gives", {"success": True}),
        ("goes unnoticed", {}),
    ],
)
def test_an_older_outcome_gains_its_meaning_unless_a_plug_in_made_it(phrase, fields):
    old = ev.Resolved(None, phrase)

    assert with_meanings([old], lambda: Command(1, "touch", "tokens")) == [replace(old, **fields)]
    assert with_meanings([old], lambda: Command(1, "touch", "candles")) == [old]


@pytest.mark.parametrize("rules", ["tokens", "alert", "states", "opposed", "dnd", "pf2e", "none"])
def test_an_older_encounter_gains_the_words_that_its_rules_declare(table, rules):
    table.given(f"start Keep rules={rules}")
    events = (event for step in table.campaign.log() for event in step.events)
    start = next(event for event in events if isinstance(event, ev.EncounterStarted))

    older = replace(start, labels=replace(start.labels, vague=(), arrives_as=""))

    assert upcast([older]) == [start]
