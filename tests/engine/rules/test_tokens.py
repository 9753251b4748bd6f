"""Tests of `tokens` for what its worked cases cannot show: what players learn, and what odds report."""

import re
from fractions import Fraction

import pytest

from footfall.journal.maps import Area

HALL = ("start Hall rules=tokens", "map 12x5", "wall 8,0 8,5", "add pc Vex at=0,0")


def routes_shown(table):
    return {name: piece.route for name, piece in table.campaign.status(players=True).pieces.items() if piece.route}


def areas_shown(table):
    return table.campaign.status(players=True).map.areas


@pytest.mark.parametrize(
    "lines", [["Vex observe roll=0"], ["add token Q face=vantage at=2,0 state=face_up", "Vex sneak to=2,0 roll=9"]]
)
def test_players_learn_the_patrols_in_sight(table, lines):
    table.given(*HALL, "add npc Seen", "add npc Walled", "secret add npc Lurker")
    table.given("route Seen 7,0 7,4", "route Walled 9,0 9,4", "route Lurker 6,0 6,4")

    table.given(*lines, "reveal Lurker")

    assert routes_shown(table) == {"Seen": ((7, 0), (7, 4))}
    assert "Seen is seen to patrol by 7,0 and 7,4." in table.told_to_players()


def test_players_learn_of_a_changed_patrol_only_by_observing_again(table):
    table.given(*HALL, "add npc G", "route G 7,0 7,4", "Vex observe roll=0", "route G 5,0 5,4")
    assert routes_shown(table) == {"G": ((7, 0), (7, 4))}

    table.when("Vex observe roll=0")
    assert routes_shown(table) == {"G": ((5, 0), (5, 4))}

    table.when("map 3x3")
    assert routes_shown(table) == {}


def test_observing_shows_only_the_secret_ground_in_sight_and_within_the_hits(table):
    table.given(*HALL, "secret area shadow 2,0 11,1", "secret area cover 0,4")

    table.when("Vex observe roll=3")
    assert areas_shown(table) == (Area("shadow", (2, 0), (3, 1)),)
    assert "Vex finds shadow to hide in." in table.told_to_players()

    table.when("Vex observe roll=11")
    assert areas_shown(table) == (Area("shadow", (2, 0), (7, 1)), Area("cover", (0, 4), (0, 4)))

    table.campaign.undo(2)
    assert areas_shown(table) == ()


def test_the_odds_of_an_escape_follow_from_who_spots(table):
    """With no Hit, both guards spot Vex and leave no square to escape to. With 1 or 2 Hits, only Keen does."""
    table.given("start Hall rules=tokens", "map 20x1", "add pc Vex at=6,0 tokens=0 stealth=1")
    table.given("add npc Dull at=1,0 alertness=0", "add npc Keen at=12,0 alertness=4")

    odds = table.campaign.odds("Vex sneak to=7,0")

    assert odds.exact
    assert odds.states == {"spotted": Fraction(1, 2), "detected": Fraction(1, 2)}


def test_the_players_map_names_the_patrols_that_they_know(table):
    table.given(*HALL, "add npc Seen", "add npc Walled", "route Seen 7,0 7,4", "route Walled 9,0 9,4", "Vex observe")

    drawn = table.footfall("status", "--players")

    assert "Seen patrols 7,0 → 7,4" in drawn
    assert "Walled patrols" not in drawn


def test_the_odds_of_a_guard_token_give_it_the_state_that_play_does(table):
    table.given("start Hall rules=tokens", "add pc Vex", "add token Q1 face=guard")

    reported = table.footfall("odds", "Vex touch Q1")
    table.when("Vex touch Q1")

    table.then("Q1.state=slow")
    assert re.findall(r"^ +Q1 +(\D+?) +100%", reported, re.MULTILINE) == ["slow"]


def test_players_are_not_told_of_a_secret_tokens_shadow(table):
    table.given(*HALL, "secret add token Q face=shadow at=2,0")

    table.when("Vex sneak to=1,0")

    table.then('"Vex.readout=in shadow, die 2 (sneak)"')
    assert "shadow" not in table.told_to_players()


def test_a_long_search_with_hits_to_spare_needs_none_to_finish(table):
    table.given(*HALL, "Vex search need=8 roll=9", "round")

    step = table.when("Vex search need=8 roll=0")

    assert "wins against the remaining need of 0." in step.text
