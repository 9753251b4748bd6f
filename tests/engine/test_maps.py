import shutil

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from footfall.engine import Campaign, Refusal
from footfall.engine.geometry import terrain_of
from footfall.engine.geometry.cuts import for_door
from footfall.engine.history.amend.edits import Edit
from footfall.engine.language.scripts import Script
from footfall.journal.maps import Door, Map
from footfall.projections.board.grid.joined_walls import seamless
from footfall.projections.board.map_changes import with_cut
from footfall.projections.svg.layers import plan_layers
from support import FIXTURES, Table

ROOM = ("start Vault rules=tokens", "map 12x6", "add pc Vex at=0,1", "add npc G1 at=11,5")

LOAD_CROFT = f"map load {FIXTURES / 'maps/croft.dd2vtt'}"


def players_get(table):
    status = msgspec.json.encode(table.campaign.status(players=True))
    return status, table.footfall("status", "--players"), table.footfall("log", "--players", "--json")


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_path_may_hold_spaces(table, tmp_path, quote):
    path = shutil.copy(FIXTURES / "maps/gatehouse.dd2vtt", tmp_path / "Gate house - Base.dd2vtt")

    table.given("start Gate rules=none", f"map load {quote}{path}{quote}")

    laid = table.campaign.status().map
    assert (laid.width, laid.height, len(laid.doors)) == (10, 8, 2)


def test_a_map_beside_its_script_outlives_its_file(table, tmp_path):
    path = shutil.copy(FIXTURES / "maps/gatehouse.dd2vtt", tmp_path / "gate.dd2vtt")
    script = "start Gate rules=tokens\nadd pc Vex\nmap load gate.dd2vtt\nplace Vex 3,7\nopen D1\nVex sneak to=3,5"
    table.campaign.run(Script(script, tmp_path / "prep.txt"))
    path.unlink()

    table.campaign.amend([Edit(table.entry("add pc"), "replace", "add pc Vex stealth=5")])
    table.campaign.branch("other")
    table.when("Vex sneak to=3,3")

    table.then("Vex.at=3,3")
    assert table.campaign.audit().rules_agree.ok


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Vex dash to=12,0", "off the map"),
        ("Vex dash to=here", "not a square"),
        ("Vex sneak to=3,5", "4 steps away, and this move allows 3"),
        ("Vex dash to=5,1", "shut by the locked door D1"),
        ("Vex dash to=9,1", "Walls leave Vex no way"),
        ("place Vex 0,6", "off the map"),
        ("wall 0,0 13,0", "leaves the map"),
        ("door 1,1 2,1 3,1", "two ends"),
        ("window 1,1 2,1 3,1", "A window has two ends"),
        ("window 1,1 1,1", "The window at 1,1 has no length"),
        ("window 1,1 1,9", "leaves the map"),
        ("area shadow 0,0 1,1 2,2", "rectangle"),
        ("route G1 0,0", "Walls leave G1 no way"),
        ("open D2", "no door"),
        ("open", "Which door"),
        ("map 501x2", "too large"),
        ("secret wall 0,0 1,1", "always see"),
    ],
)
def test_a_refusal_gives_its_reason(table, line, reason):
    table.given(*ROOM, "wall 4,0 4,6", "door 4,1 4,2 locked", "wall 8,0 8,6")

    table.refuses(line, reason)


@pytest.mark.parametrize(
    ("rules", "distance"), [("tokens", 4), ("alert", 4), ("states", 20), ("opposed", 4), ("dnd", 20), ("pf2e", 20)]
)
def test_sight_gives_the_distance_in_the_unit_of_the_rules(table, rules, distance):
    table.given(f"start Hall rules={rules}", "map 9x9", "add pc Vex at=0,0")

    found = table.campaign.sight("Vex", "4,3")

    assert (found.sees, found.distance) == (True, distance)


def test_sight_names_what_is_in_the_way(table):
    table.given(*ROOM, "wall 4,0 4,6", "door 4,1 4,2")
    assert "the closed door D1" in table.campaign.sight("Vex", "7,1").why

    table.when("open D1")

    assert table.campaign.sight("Vex", "7,1").sees


@pytest.mark.parametrize(
    ("a", "b", "why"),
    [
        ("1,0", "1,0", "A square always sees itself."),
        ("7,1", "11,1", "Sight passes through the window D1."),
        ("3,0", "1,1", "the lines to the top right and middle of 1,1 are clear"),
        ("0,3", "1,1", "cuts through 1,1, so only its top right and middle count. No point of 0,3 has clear lines"),
    ],
)
def test_sight_says_which_points_count_and_which_window_it_passes(table, a, b, why):
    table.given(*ROOM, "wall 0,0 6,6", "wall 9,0 9,6", "window 9,1 9,2")

    assert why in table.campaign.sight(a, b).why


def test_the_reply_to_a_load_counts_what_it_found(table):
    table.given("start Croft rules=none fog=off")

    assert table.when(LOAD_CROFT).text.endswith(
        "It has 4 walls, 1 door and 1 window. Closing hairline gaps made 1 of the walls. "
        "Left out, since they lay outside the picture: 2 walls and 1 door or window."
    )
    assert table.campaign.audit().rules_agree.ok
    assert "walls" not in table.told_to_players()


@pytest.mark.parametrize(
    ("line", "doors", "told"),
    [
        ("wall 4,0 4,3", [(4, 4, 4, 5)], "It replaces the door D1 where it runs. A wall runs"),
        ("wall 4,0 4,1", [(4, 1, 4, 3), (4, 4, 4, 5)], "It replaces the door D1 where it runs."),
        ("wall 4,1 4,2", [(4, 0, 4, 1), (4, 4, 4, 5), (4, 2, 4, 3)], "It replaces the door D1 where it runs."),
        ("wall 3,1 5,1", [(4, 0, 4, 3), (4, 4, 4, 5)], "A wall runs from 3,1 to 5,1."),
        ("window 4,3 4,0", [(4, 3, 4, 0), (4, 4, 4, 5)], "closed window from 4,3 to 4,0. That window is D1."),
        ("door 4,0 4,6", [(4, 0, 4, 6)], "There is a closed door from 4,0 to 4,6. That door is D1."),
        ("door 4,2 4,4", [(4, 0, 4, 2), (4, 4, 4, 5), (4, 2, 4, 4)], "That door is D3."),
    ],
)
def test_what_is_built_later_replaces_the_doors_along_it(table, line, doors, told):
    table.given(*ROOM, "wall 4,0 4,6", "door 4,0 4,3", "window 4,4 4,5")

    assert told in table.when(line).text

    assert [door.bounds for door in table.campaign.status().map.doors] == doors
    assert terrain_of(table.campaign.status().map).route((0, 1), (5, 1)) is None


def test_a_door_is_let_into_a_wall_that_is_a_little_off_the_grid(table):
    table.given("start Croft rules=none", LOAD_CROFT, "add pc Vex at=3,1", "door 4,1 4,2")
    assert terrain_of(table.campaign.status().map).route((3, 1), (4, 1)) is None

    table.given("Vex open", "Vex move to=4,1")

    table.then("Vex.at=4,1")


def test_an_entry_reveals_its_secret_door_after_another_is_walled_up(table):
    table.given(*ROOM, "door 4,0 4,1", "secret window 4,4 4,5", "wall 4,0 4,2")

    table.when(f"reveal {table.entry('secret window')}")

    assert table.campaign.status(players=True).map.doors == (Door((4, 4, 4, 5), window=True),)
    assert table.told_to_players().endswith("A secret window from 4,4 to 4,5 comes to light.")


def test_a_window_is_told_and_compared_as_one(table):
    table.given(*ROOM, "window 1,1 1,2", "reveal map")
    table.campaign.branch("opened")

    assert table.when("Vex open").text == "Vex opens a window. The window from 1,1 to 1,2 opens."

    assert "open windows" in table.footfall("diff", "main", "opened")
    assert plan_layers(table.campaign.status().map)["open-windows"] == "M1 1 1 2"


def test_sight_refuses_a_piece_that_is_not_on_the_map(table):
    table.given(*ROOM, "place G1 off")

    with pytest.raises(Refusal, match="G1 is not on the map"):
        table.campaign.sight("G1", "1,1")


@pytest.mark.parametrize(
    ("plain", "secret"),
    [
        (["wall 4,0 4,6"], ["wall 4,0 4,6", "secret door 4,2 4,3"]),
        (["wall 4,0 4,6"], ["wall 4,6 4,3", "wall 4,0 4,2", "secret door 4,3 4,2", "open D1"]),
        (["wall 2,0 8,6"], ["wall 2,0 8,6", "secret door 4,2 5,3"]),
        (["wall 4,0 4,6"], ["wall 4,0 4,6", "secret window 4,2 4,3"]),
        (["wall 4,0 4,6"], ["secret door 4,2 4,3", "wall 4,0 4,6"]),
        ([LOAD_CROFT], [LOAD_CROFT, "secret door 4,1 4,2"]),
        ([], ["secret area shadow 0,0 5,5"]),
        ([], ["route G1 11,5 11,0"]),
        ([], ["secret add npc Spy perception=0 alertness=0 state=ko at=1,1"]),
        ([], ["secret add token Q9 face=treasure at=2,0"]),
        (["add token Q1 face=key at=9,0"], ["add token Q1 face=trap at=9,0"]),
    ],
)
def test_secrets_change_no_byte_that_players_get(tmp_path, plain, secret):
    first, second = Table(tmp_path / "plain.footfall"), Table(tmp_path / "secret.footfall")

    first.given(*ROOM, *plain, "place Vex 0,1", "Vex sneak to=2,1")
    second.given(*ROOM, *secret, "place Vex 0,1", "Vex sneak to=2,1")

    assert players_get(first) == players_get(second)


@pytest.mark.parametrize("lines", [["Vex open"], ["reveal door=D1"], ["open D1", "Vex sneak to=1,1"]])
def test_a_secret_door_comes_to_light(table, lines):
    table.given(*ROOM, "wall 1,0 1,6", "secret door 1,1 1,2")
    assert table.campaign.status(players=True).map.doors == ()

    table.given(*lines)

    assert [door.bounds for door in table.campaign.status(players=True).map.doors] == [(1, 1, 1, 2)]


def test_a_patrol_does_not_use_a_closed_secret_door(table):
    table.given(*ROOM, "wall 10,0 10,6", "door 10,5 10,6", "route G1 5,5", "secret close D1", "guards")

    table.then("G1.at=10,5")


def test_a_secret_door_in_a_slanted_wall_leaves_no_seam():
    walls = ((0.0, 0.0, 1.0, 0.333), (2.0, 0.667, 1.0, 0.333), (2.0, 0.667, 3.0, 1.0), (3.0, 1.0, 3.0, 4.0))

    assert seamless(walls) == ((0, 0, 3, 1), (3, 1, 3, 4))


corners = st.tuples(st.integers(0, 5), st.integers(0, 5))
sketched = st.tuples(corners, corners).filter(lambda ends: ends[0] != ends[1]).map(lambda ends: (*ends[0], *ends[1]))


@given(st.lists(sketched, max_size=6), sketched)
def test_a_door_and_the_walls_that_it_cuts_are_the_walls_with_that_door_built_in(walls, door):
    laid = Map(5, 5, tuple(walls))

    (cut, patches), made = for_door(laid, door)

    assert seamless((*(with_cut(laid, cut) if cut else laid).walls, *patches, made.bounds)) == seamless((door, *walls))


def test_the_demo_types_every_roll_and_uses_each(tmp_path):
    with Campaign.demo(tmp_path / "demo.footfall", "map") as campaign:
        events = [beat.event for step in campaign.log() for beat in step.beats]
        status = campaign.status()

    assert {event.source for event in events if hasattr(event, "source")} == {"typed"}
    assert not [event for event in events if "not needed" in getattr(event, "text", "")]
    assert status.pieces["Vex"].items == ["The lens"]


@pytest.mark.parametrize("rules", ["alert", "opposed"])
def test_a_secret_area_is_not_named_as_the_cause_of_a_roll(table, rules):
    def causes(players):
        events = (beat.event for step in table.campaign.log(players=players) for beat in step.beats)
        return [modifier.cause for event in events for modifier in getattr(event, "modifiers", ())]

    table.given(f"start Hall rules={rules}", "map 9x3", "secret area shadow 0,0 8,2", "add pc Vex at=0,1")

    table.given("add npc G1 at=8,1", "Vex sneak to=1,1")

    assert len(causes(players=False)) == 1
    assert causes(players=True) == []
