"""Rooms, goals, locks and erasing, where the worked cases cannot show it: in replies, and beside other features."""

import json
from random import Random

import msgspec
import pytest

from footfall.engine import Campaign, Script
from footfall.engine.contract import space
from footfall.engine.geometry import terrain_of
from footfall.engine.play.referee import looking_at
from footfall.projections.board.grid.steps import sides_of
from footfall.projections.board.rooms import the_room
from support import FIXTURES, Table

CHAPEL = FIXTURES / "maps/chapel.txt"
CLOISTER = ("map 40x3", "wall 30,0 30,3", "door 30,1 30,2", "room Study 35,0", "add pc Vex at=0,1")
SLOW = {"alert": ["set Vex Monk speed=4"], "opposed": ["set Vex Monk pace=4"]}


@pytest.mark.parametrize(
    ("rules", "line", "steps"),
    [
        ("tokens", "Vex sneak", 3),
        ("tokens", "Vex dash", 6),
        ("tokens", "Monk patrol fast", 6),
        ("alert", "Vex sneak", 4),
        ("alert", "Monk move", 4),
        ("states", "Vex move half", 3),
        ("states", "Monk move", 6),
        ("opposed", "Vex sneak", 4),
        ("opposed", "Monk move", 4),
    ],
)
@pytest.mark.parametrize(
    ("goal", "named", "column"), [("Study", "the Study", 30), ("D1", "D1", 29), ("Bell", "Bell", 38)]
)
def test_every_moving_verb_goes_as_far_as_it_may_and_says_what_is_left(table, rules, line, steps, goal, named, column):
    mover = line.split()[0]
    table.given(f"start Cloister rules={rules}", *CLOISTER, "add npc Bell at=39,1", "add npc Monk")
    table.given("place Vex off", f"place {mover} 0,1", *SLOW.get(rules, ()))

    reply = table.when(f"{line} to={goal}").text

    x, _ = table.campaign.status().pieces[mover].at
    assert f"{mover} is {column - x} steps short of {named}." in reply
    assert x == steps
    table.campaign.undo()
    table.refuses(f"{line} to={x + 1},1", f"this move allows {x}")


def test_a_move_that_would_end_on_somebody_stops_behind_them(table):
    table.given(
        "start Cloister rules=tokens", "map 20x1", "room Study 18,0 19,0", "add pc Vex at=0,0", "add pc Orn at=3,0"
    )

    assert "Vex is 16 steps short of the Study." in table.when("Vex sneak to=Study").text
    table.then("Vex.at=2,0")


def test_an_escape_can_name_a_room(table):
    table.given("start Chapel rules=tokens", f"map load {CHAPEL}", "add pc Vex at=6,1", "add npc Verger at=11,1")
    table.given("Vex sneak past Verger to=5,1 roll=0", "Vex escape to=Vestry")

    table.then("pending=no Vex.room=Vestry")


@pytest.mark.parametrize(
    ("lines", "free"),
    [
        (["door 4,2 4,3"], True),
        (["window 4,0 4,1"], True),
        (["door 2,0 3,0"], True),
        (["door 4,0 4,6"], False),
        (["wall 4,0 4,2", "door 4,2 4,3"], False),
        (["wall 4,0 4,6", "door 4,2 4,3"], False),
        (["wall 5,0 5,6", "door 4,2 4,3"], True),
        ([f"map load {CHAPEL}", "door 9,5 9,6"], False),
    ],
)
def test_a_door_that_stands_free_of_any_wall_gets_a_remark(table, lines, free):
    table.given("start Barn rules=none", "map 8x6", *lines[:-1])

    assert ("stands free of any wall" in table.when(lines[-1]).text) == free


def test_the_reply_to_a_drawing_names_its_rooms_and_its_free_doors(table, tmp_path):
    (tmp_path / "barn.txt").write_text("#+#...\nb...+.\n......\n\nb Barn")
    table.given("start Barn rules=none")

    reply = table.when(f"map load {tmp_path / 'barn.txt'}").text

    assert "It has 2 squares of wall, 2 doors, 0 windows and 1 room: Barn. D2 stands free of any wall." in reply


def test_erasing_says_what_became_of_the_doors(table):
    table.given("start Barn rules=none", "map 8x6", "wall 4,0 4,6", "door 4,0 4,1", "door 4,2 4,3", "window 4,4 4,5")

    reply = table.when("erase 4,0 4,2").text

    assert reply.endswith("It removes the door D1.")
    assert sorted(table.campaign.status().map.walls) == [(4, 3, 4, 4), (4, 5, 4, 6)]


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_drawn_on_a_side_can_be_erased_there(table, tmp_path, seed):
    random, path = Random(seed), tmp_path / "cave.uvtt"
    wall = [{"x": round(random.uniform(3, 7), 2), "y": y} for y in (0, 2.7, 5.2, 8)]
    path.write_text(json.dumps({"resolution": {"map_size": {"x": 10, "y": 8}}, "line_of_sight": [wall]}))
    table.given("start Cave rules=none", f"map load {path}")
    drawn = [side for each in table.campaign.status().map.walls for side in sides_of(each)]
    x, y = random.choice([(u // 2, v // 2) for u, v in drawn if v % 2])

    table.when(f"erase {x},{y} {x},{y + 1}")

    assert terrain_of(table.campaign.status().map).route((x - 1, y), (x, y)) == ((x, y),)


@pytest.mark.parametrize("fog", ["on", "off"])
@pytest.mark.parametrize("at", ["11,2", "13,2"])
def test_players_cannot_tell_a_secret_door_from_wall_or_a_locked_one_from_any_other(tmp_path, fog, at):
    def players_get(drawing, name):
        (folder := tmp_path / name).mkdir()
        (folder / "map.txt").write_text(drawing)
        table = Table(folder / "game.footfall")
        table.given(f"start Chapel rules=none fog={fog}", f"map load {folder / 'map.txt'}", f"add pc Vex at={at}")
        table.given(f"Vex move to={at[:2]},1")
        with table.campaign as campaign:
            status = msgspec.json.encode(campaign.status(players=True))
            return status, table.footfall("status", "--players"), table.footfall("log", "--players", "--json")

    drawing = CHAPEL.read_text()
    assert players_get(drawing, "a") == players_get(drawing.replace("S", "#").replace("#L", "#+"), "b")


def test_find_knows_rooms_and_players_only_those_that_they_have_seen(table):
    table.given("start Chapel rules=none", f"map load {CHAPEL}", "add pc Vex at=Vestry", "add npc Ghost at=Reliquary")
    table.given("Vex move to=Nave", "note Rain.")

    assert [step.entry for step in table.campaign.find("nave")] == [2, 5]
    assert [step.entry for step in table.campaign.find("reliq")] == [2, 4]
    assert len(table.campaign.find("long nave", players=True)) == 1
    assert table.campaign.find("reliquary", players=True) == []


def test_odds_follow_a_named_goal(table):
    table.given("start Chapel rules=tokens", f"map load {CHAPEL}", "add pc Vex at=3,2", "add npc Verger at=7,2")

    by_name, by_square = (table.json("odds", f"Vex sneak to={to}") for to in ("Nave", "5,2"))

    assert by_name | {"line": ""} == by_square | {"line": ""}


def test_a_merge_plays_a_named_goal_where_it_now_is(table, tmp_path):
    table.given("start Chapel rules=none", f"map load {CHAPEL}", "add pc Vex at=Vestry", "add npc Verger at=6,1")
    table.campaign.backup(tmp_path / "laptop.footfall")
    with Campaign.open(tmp_path / "laptop.footfall") as laptop:
        laptop.do("Vex move to=Verger")
    table.given("rename Verger Sexton", "place Sexton 11,2")

    table.campaign.merge(tmp_path / "laptop.footfall")

    table.then("Vex.at=10,2")


@pytest.mark.parametrize(
    ("name", "said"),
    [("Kitchen", "the Kitchen"), ("The Pit", "The Pit"), ("Cell 3", "Cell 3"), ("Mara’s Room", "Mara’s Room")],
)
def test_a_room_takes_an_article_only_if_it_needs_one(name, said):
    assert the_room(name) == said


def test_a_rehearsal_lists_every_refusal_keeps_each_map_and_writes_nothing(table, tmp_path):
    lines = ["start Barn rules=none", "map 4x4", "wall 0,0 9,0", "include lost.txt", "wall 2,0 2,4", "dor 2,1 2,2"]
    script = Script("\n".join([*lines, "start Chapel rules=none", f"map load {CHAPEL}"]), tmp_path / "prep.txt")
    before = table.campaign.path.read_bytes()

    run, refusals, maps = table.campaign.rehearse(script)

    assert [refusal.place.rpartition(" ")[2] for refusal in refusals] == ["3", "4", "6"]
    assert [(status.encounter.name, len(status.map.walls)) for status in maps] == [("Barn", 1), ("Chapel", 0)]
    assert len(run.steps) == 5
    assert table.campaign.path.read_bytes() == before


def test_a_long_script_of_walls_can_be_looked_back_on_at_any_line(table):
    table.given(
        "start Maze rules=none", "map 30x30", *(f"wall {n % 30},{n // 30} {n % 30 + 1},{n // 30}" for n in range(320))
    )

    assert [len(table.campaign.board(at=entry).map.walls) for entry in (101, 150, 301, 322)] == [99, 148, 299, 320]
    assert table.campaign.audit().replays.ok


def test_a_refusal_names_the_token_that_holds_a_door(table):
    table.given("start Cloister rules=tokens", *CLOISTER, "add token Padlock face=lock at=30,1")

    assert "Padlock holds D1." in table.refuses("Vex sneak to=Study", "the locked door D1").hint


def test_an_unseen_npc_whom_a_pc_heads_for_is_known_by_name_alone(table):
    table.given("start Cloister rules=tokens", *CLOISTER, "add npc Monk at=Study", "Vex sneak to=Monk")

    assert table.campaign.status(players=True).pieces["Monk"].at is None


def test_a_diff_shows_locks_rooms_and_solid_squares(table):
    table.given("start Chapel rules=none", f"map load {CHAPEL}").campaign.branch("breach")
    table.given("unlock D4", "erase 4,1", "erase Graveyard")

    changed = {row.what for row in table.campaign.diff("main", "breach").rows if row.differs}

    assert changed == {"locked", "rooms", "solid squares"}


CORRIDOR = ("map 10x3", "wall 6,0 6,3", "door 6,1 6,2", "add pc Vex at=2,1", "add npc Monk at=9,1")


@pytest.mark.parametrize(("before", "is_seen"), [("note The door is shut.", False), ("open D1", True)])
def test_a_door_hides_the_steps_that_a_pc_took_before_opening_it(table, before, is_seen):
    table.given("start Corridor rules=states", *CORRIDOR, "area shadow 2,1", "area shadow 5,0 7,2", before)
    table.given("set Vex speed=60")

    assert ("Monk has noticed Vex" in table.when("Vex move to=6,1").text) == is_seen


@pytest.mark.parametrize(("before", "in_sight"), [("note The door is shut.", [6, 5]), ("open D1", [9, 8, 7, 6, 5])])
def test_a_guard_sees_past_a_door_only_once_it_has_opened_it(table, before, in_sight):
    table.given("start Corridor rules=none", *CORRIDOR, before)
    scene = looking_at(table.campaign.board(), past=None)
    vex, monk = scene.board.pieces.values()

    space.go_along(scene, monk, ((8, 1), (7, 1), (6, 1), (5, 1)))

    assert [2 + glimpse.distance for glimpse in space.glimpses(scene, monk, vex) if glimpse.sight] == in_sight


def test_the_gm_is_told_which_rooms_a_door_joins_and_players_only_where_it_is(table):
    table.given("start Chapel rules=none", f"map load {CHAPEL}", "add pc Vex at=3,2")

    assert "The door between the Vestry and the Long Nave (D1) opens." in table.when("Vex open").text
    assert "The door at 4,2 opens." in table.told_to_players()
    assert "D1" not in table.told_to_players()
    table.given("erase Vestry")
    assert table.when("close D1").text.startswith("The door of the Long Nave (D1) closes.")


def test_a_door_that_a_token_holds_is_locked_in_the_gms_status_alone(table):
    table.given("start Corridor rules=tokens fog=off", *CORRIDOR, "add token Padlock face=lock at=5,1")

    assert [table.campaign.status(players=players).map.doors[0].locked for players in (False, True)] == [True, False]
    table.given("unlock D1")
    assert not table.campaign.status().map.doors[0].locked


def test_a_bare_to_is_still_short_for_a_piece_unless_a_place_follows(table):
    table.given(
        "start Chapel rules=opposed", f"map load {CHAPEL}", "add pc Vex at=2,2", "add npc Tobin", "add npc Monk"
    )

    assert "past Tobin and Monk" in table.when("Vex sneak to monk").text
    table.campaign.undo()
    assert "past Tobin" not in table.when("Vex sneak to the long nave").text
    table.then("Vex.at=5,2")


def test_a_secret_door_is_blamed_only_where_it_is_in_the_way(table):
    table.given("start Chapel rules=none", f"map load {CHAPEL}", "add pc Vex at=2,2")

    assert "`open D2`" in table.refuses("Vex move to=Reliquary", "no way").hint
    table.given("wall 14,1 14,4")
    assert "secret" not in table.refuses("Vex move to=15,1", "no way").hint


def test_a_patrol_that_ends_where_it_began_is_not_told_as_going_anywhere(table):
    table.given("start Corridor rules=states", *CORRIDOR, "route Monk 6,1 9,1")

    assert "Monk comes round to 9,1 again." in table.when("guards").text
