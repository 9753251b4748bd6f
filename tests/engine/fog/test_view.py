"""What the worked cases cannot state of fog: the plan, trails, where NPCs were last seen, and the GM's replies."""

import shutil

import pytest
from players_view import for_players

from footfall.engine import Campaign
from footfall.journal import events as ev
from footfall.journal.maps import Area, Door, Map
from footfall.projections.recap import Recap
from support import FIXTURES

HOUSE = ("start House rules=none", "map 9x3", "wall 3,0 3,3", "wall 6,0 6,3", "door 3,1 3,2", "door 6,1 6,2")
WEST_WALL = ((3, 0, 3, 1), (3, 2, 3, 3))


def players(table):
    return table.campaign.status(players=True)


def moves_told(table):
    events = (event for step in table.campaign.log(players=True) for event in step.events)
    return [(e.before, *e.way, e.after) for e in events if isinstance(e, ev.Moved) and e.piece != "Vex"]


def last_told(table):
    return next(table.campaign.log(players=True, last=1)).text


@pytest.mark.parametrize("line", ["begin", "guards", "round", "next", "Vex move to=1,1", "Vex open", "party move"])
def test_play_begins(table, line):
    table.given(*HOUSE, "add pc Vex at=2,1", "Vex init")
    assert (players(table).map, players(table).fog.begun) == (Map(9, 3), False)

    table.when(line)

    assert players(table).fog.begun
    assert set(players(table).map.walls) >= set(WEST_WALL)


@pytest.mark.parametrize("line", ["place Vex 0,0", "open D1", "Cook move to=5,1", "Vex roll 1d6", "note Rain."])
def test_setting_up_does_not_begin_it(table, line):
    table.given(*HOUSE, "add pc Vex at=2,1", "add npc Cook at=4,1", line)

    assert (players(table).map, players(table).fog.begun) == (Map(9, 3), False)


def test_the_reply_to_a_map_names_those_whom_players_were_told_of(table):
    table.given("start House rules=none", "add npc Cook", "add npc Maid", "secret add npc Spy")
    assert table.when("map 4x4").text.endswith("They have already been told of Cook and Maid.")

    table.given("add npc Unmet")

    assert table.when("map 5x5").text.endswith("They have already been told of Cook and Maid.")
    assert (list(players(table).pieces), players(table).last_seen) == ([], {})


def test_squares_are_seen_then_remembered(table):
    table.given(*HOUSE, "add pc Vex at=2,1", "Vex open", "Vex move to=3,1", "Vex close")

    assert players(table).fog.rows == ("...ooo   ",) * 3
    assert table.campaign.status().fog == players(table).fog


def test_the_plan_is_remembered_as_it_was_last_seen(table):
    table.given(*HOUSE, "area shadow 0,0 8,0", "add pc Vex at=2,1", "Vex open", "Vex move to=3,1", "Vex close")
    remembered, told = players(table).map, table.told_to_players()
    assert remembered.areas == (Area("shadow", (0, 0), (5, 0)),)

    table.given("wall 1,2 1,3", "area cover 0,1", "door 1,0 1,1")
    assert (players(table).map, table.told_to_players()) == (remembered, told)

    table.given("Vex open", "Vex move to=0,1")
    assert (1, 2, 1, 3) in players(table).map.walls
    assert Area("cover", (0, 1), (0, 1)) in players(table).map.areas


def test_a_door_is_remembered_as_it_was_last_seen(table):
    table.given(*HOUSE, "add pc Vex at=2,1", "Vex open", "Vex close", "open D2")
    assert Door((6, 1, 6, 2)) in players(table).map.doors
    assert "6,1" not in table.told_to_players()

    table.when("Vex open")

    assert Door((6, 1, 6, 2), closed=False) in players(table).map.doors


def test_what_changes_in_sight_shows_at_once(table):
    table.given(*HOUSE, "add pc Vex at=0,1", "begin", "wall 1,0 1,1", "secret close D1")

    assert players(table).map == Map(9, 3, ((1, 0, 1, 1), (3, 0, 3, 3)))


def test_what_is_seen_at_any_step_of_a_move_is_remembered(table):
    table.given("start Lane rules=none", "map 9x4", "wall 0,1 4,1 4,4", "wall 9,1 5,1 5,4")
    table.given("add pc Vex at=0,0", "add npc Cook at=4,3", "begin")
    assert players(table).fog.at((4, 3)) == "unknown"

    table.when("Vex move to=8,0")

    assert (players(table).fog.at((4, 3)), players(table).last_seen) == ("remembered", {"Cook": (4, 3)})
    assert last_told(table).endswith("Cook comes into view at 4,3. Cook goes out of sight at 4,3.")


def test_of_a_move_only_the_part_that_was_seen_is_told(table):
    table.given("start Moor rules=none fog=1", "map 9x1", "add pc Vex at=4,0", "add npc Cook at=0,0", "begin")

    table.when("Cook move to=8,0")

    assert moves_told(table) == [((3, 0), (4, 0), (5, 0))]
    assert players(table).last_seen == {"Cook": (5, 0)}
    assert last_told(table) == "Cook comes into view at 3,0. Cook moves to 5,0. Cook goes out of sight at 5,0."


def test_the_gm_reads_that_an_npc_comes_into_view_and_then_where_it_stops(table):
    table.given(*HOUSE, "add pc Vex at=0,1", "add npc Cook at=5,0", "begin")

    assert table.when("Cook move to=1,0").text.endswith(last_told(table))
    assert last_told(table).endswith("Cook moves to 1,0.")


def test_the_way_to_a_door_is_not_seen_through_it(table):
    table.given(*HOUSE[:3], "door 3,1 3,2", "add pc Vex at=0,1", "add npc Cook at=7,1", "route Cook 1,1")

    table.when("guards")

    assert moves_told(table) == [((3, 1), (2, 1), (1, 1))]


def test_nothing_that_befalls_an_npc_out_of_sight_reaches_players(table):
    table.given(*HOUSE, "add pc Vex at=2,1", "add npc Cook at=4,1", "Vex open", "Vex close")
    before = players(table), table.told_to_players()

    table.given("rename Cook Chef", "give Chef Knife", "place Chef off", "remove Chef")

    assert (players(table), table.told_to_players()) == before
    assert table.json("status", "--players")["last_seen"] == {"Cook": [4, 1]}


@pytest.mark.parametrize("line", ["remove Duke", "set Duke known_as=Beggar"])
def test_one_who_is_known_by_name_leaves_or_takes_a_disguise_unseen(table, line):
    table.given(*HOUSE, "add pc Vex at=2,1", "add npc Duke at=7,1", "begin", "reveal Duke")
    before = for_players(table.campaign)

    table.when(line)

    assert for_players(table.campaign) == before


def test_a_name_that_was_left_behind_goes_to_whoever_is_seen_with_it(table):
    table.given(*HOUSE, "add pc Vex at=2,1", "add npc Duke at=7,1", "begin", "reveal Duke", "remove Duke")

    table.given("add npc Duke at=0,0", "remove Duke")

    assert list(players(table).pieces) == ["Vex"]


@pytest.mark.parametrize(("line", "then"), [("remove Duke", ""), ("set Duke known_as=Monk", " Monk is heard nearby.")])
def test_one_who_is_only_heard_is_not_known_to_leave_or_take_a_disguise(table, line, then):
    table.given("start House rules=alert", *HOUSE[1:], "add pc Vex at=2,1", "add npc Duke at=4,1", "begin", line)

    assert last_told(table) == f"Duke is no longer heard.{then}"


def test_somebody_from_an_earlier_encounter_does_not_stay_on_the_players_board(table):
    table.given("start Inn rules=none", "add npc Duke", "secret give Duke Key", *HOUSE, "reveal Key of=Duke")

    assert (last_told(table), list(players(table).pieces)) == ("Duke turns out to have “Key”.", [])


def test_the_gm_is_told_what_the_party_did_not_see(table):
    table.given(*HOUSE, "add pc Vex at=2,1", "add npc Cook at=4,1", "begin")

    assert "Cook moves to 5,1. [unseen]" in table.footfall("do", "Cook move to=5,1")
    assert table.campaign.status().pieces["Cook"].unseen
    assert "[unseen]" not in table.footfall("do", "place Cook 0,0")


@pytest.mark.parametrize("fog", ["on", "off"])
def test_an_npc_leaves_no_trail_through_a_secret_door(table, fog):
    table.given(f"start House rules=none fog={fog}", "map 6x3", "wall 3,0 3,3", "secret door 3,1 3,2 open")
    table.given("add pc Vex at=0,0", "add npc Spy at=5,1", "begin", "add pc Orn at=5,0")

    table.when("Spy move to=1,1")

    assert [path for path in moves_told(table) if path[0]] == []
    assert players(table).pieces["Spy"].at == (1, 1)
    assert '"trail"' not in table.campaign.recap(Recap("html"))
    assert '"trail":"M5.5 1.5 1.5 1.5"' in table.campaign.recap(Recap("html", gm=True))


def test_nothing_is_seen_through_a_secret_door_that_stands_open(table):
    table.given("start House rules=none", "map 6x3", "wall 3,0 3,3", "secret door 3,1 3,2 open")
    table.given("add pc Vex at=2,1", "add npc Spy at=5,1", "begin")
    assert (list(players(table).pieces), players(table).map.walls) == (["Vex"], ((3, 0, 3, 3),))

    table.when("reveal door=D1")

    assert (list(players(table).pieces), players(table).map.walls) == (["Vex", "Spy"], WEST_WALL)


def test_a_secret_entry_is_told_though_its_piece_is_out_of_sight(table):
    table.given(*HOUSE, "add pc Vex at=2,1", "add npc Cook at=4,1", "begin", "secret Cook move")

    table.when(f"reveal {table.entry('secret Cook')}")

    assert last_told(table) == "It comes out: Cook moves."


def test_an_encounter_from_before_fog_keeps_its_view(tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / "saltmarsh.footfall", tmp_path)) as campaign:
        laid = next(step.entry for step in campaign.log() if step.line.startswith("map "))
        start = max(step.entry for step in campaign.log() if step.line.startswith("start") and step.entry < laid)
        told = [step.text for step in campaign.log(players=True)]

        campaign.amend(f"{start} {next(campaign.log(since=start)).line}")

        assert [step.text for step in campaign.log(players=True)] == told
        assert not any(status.fog for _, status in campaign.replay())
