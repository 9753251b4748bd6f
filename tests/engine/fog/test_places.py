"""Fog on a drawing: solid squares, doors that fill a square, locks and rooms."""

import pytest
from players_view import for_players

from footfall.journal.maps import Door
from footfall.projections.board.grid.strips import squares_of
from support import Table

DRAWING = """\
###########
#k..#h..#v#
#...+...{}.#
#...#...###
###L#######
y..........

k Kitchen
h Great Hall
v Vault
y Yard
"""


def laid_out(table, folder, east="S"):
    (folder / "house.txt").write_text(DRAWING.format(east), encoding="utf-8")
    return table.given("start House rules=none", f'map load "{folder / "house.txt"}"', "add pc Vex at=3,2")


@pytest.fixture
def house(table, tmp_path):
    return laid_out(table, tmp_path)


def plan(table):
    return table.campaign.status(players=True).map


def rooms(table):
    return [room.name for room in plan(table).rooms]


def test_solid_squares_and_doors_next_to_a_seen_square_are_remembered(house):
    house.when("begin")

    status = house.campaign.status(players=True)
    assert [row.rstrip() for row in status.fog.rows] == [".....", ".ooo.", ".ooo.", ".ooo.", ".....", ""]
    assert len(list(squares_of(status.map.solid))) == 14
    assert ([door.fills for door in status.map.doors], rooms(house)) == ([(3, 4), (4, 2)], ["Kitchen"])


def test_a_secret_door_is_a_solid_square_from_both_sides(house, tmp_path):
    (tmp_path / "other").mkdir()
    walled = laid_out(Table(tmp_path / "other" / "test.footfall"), tmp_path / "other", east="#")

    for table in (house, walled):
        table.given("Vex move to=7,2", "add pc Orn at=9,2")

    assert for_players(house.campaign) == for_players(walled.campaign)
    walled.campaign.close()


def test_with_fog_off_nobody_is_seen_to_stand_in_it_or_pass_it(house):
    house.given("reveal map", "add npc Spy at=9,2", "open D2", "Spy move to=8,2")
    assert house.campaign.status(players=True).pieces["Spy"].at is None

    house.when("Spy move to=6,2")

    assert "8,2" not in house.told_to_players()
    assert house.told_to_players().endswith("Spy is in the Great Hall, at 6,2.")


def test_it_comes_to_light(house):
    house.given("Vex move to=7,2", "Vex open D2")

    assert (8, 2) not in squares_of(plan(house).solid)
    assert rooms(house) == ["Great Hall", "Kitchen", "Vault"]
    assert "comes to light" in house.told_to_players()


def test_a_door_that_a_pc_opens_on_the_way_is_told(house):
    house.given("place Vex 1,1", "Vex move to=6,2")

    assert house.told_to_players().endswith("The door at 4,2 opens. Vex moves to the Great Hall, at 6,2.")


def locked(table):
    return [door.fills for door in plan(table).doors if door.locked]


def test_a_lock_is_learnt_by_trying_it_and_not_seen_to_turn(house):
    house.given("Vex move to=3,3")
    assert locked(house) == []

    house.when("Vex open D3")
    assert locked(house) == [(3, 4)]

    house.given("unlock D3", "Vex move to=6,2", "Vex move to=3,3")
    assert locked(house) == [(3, 4)]

    house.given("lock D3", "Vex unlock D3")
    assert locked(house) == []


def test_with_fog_off_a_lock_is_still_learnt_by_trying_it(house):
    house.given("reveal map", "Vex move to=3,3")
    assert locked(house) == []

    house.when("Vex open D3")

    assert locked(house) == [(3, 4)]


@pytest.mark.parametrize("typed", ["Great Hall", '"Great Hall"', "great hall", "the Great Hall"])
def test_reveal_uncovers_a_rooms_plan_and_nobody_in_it(house, typed):
    house.given('add npc "Great Hall Porter" at=6,2', f"reveal {typed}")

    status = house.campaign.status(players=True)
    assert (list(status.pieces), rooms(house), status.fog.begun) == (["Vex"], ["Great Hall"], False)
    assert status.fog.at((6, 2)) == "remembered"
    assert (8, 2) in squares_of(status.map.solid)
    assert status.map.doors == (Door(status.map.doors[0].bounds, fills=(4, 2)),)


def test_a_room_is_not_named_until_a_square_of_it_is_seen(house):
    house.given("place Vex Vault", "add npc Cook at=Yard")
    assert "Vault" not in house.told_to_players()

    house.given("begin", "room Larder 1,1")

    assert rooms(house) == ["Vault"]


def test_a_wall_that_is_erased_out_of_sight_is_remembered(table):
    table.given("start Shed rules=none", "map 6x3", "wall 2,0 2,3", "wall 4,0 4,3", "add pc Vex at=3,1", "begin")
    table.given("place Vex 5,1", "erase 2,0 2,1")
    assert plan(table).walls == ((2, 0, 2, 3), (4, 0, 4, 3))

    table.when("place Vex 3,1")

    assert plan(table).walls == ((2, 1, 2, 3), (4, 0, 4, 3))
