"""Doors, walls and rooms keep their ids: in play, through amends and merges, and in journals that had none."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from random import Random
from runpy import run_path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from footfall.engine import Campaign, Refusal
from footfall.journal.events import DoorChanged, MapCut
from footfall.journal.maps import Map
from footfall.projections.board.folds import FOLDS
from footfall.projections.board.map_changes import with_cut
from support import FIXTURES, Table

OLD_MAPS = run_path(str(FIXTURES / "format-2-maps.py"))
AS_RELEASED = json.loads((FIXTURES / "format-2-maps.json").read_text(encoding="utf-8"))
MILL = ("start Mill rules=none", "map 12x4", "wall 3,0 3,4", "wall 6,0 6,4", "room Hall 0,0", "room Loft 4,0")


def doors(campaign):
    return {door.name: door.bounds for door in campaign.board().map.doors}


def locked(campaign):
    return [door.bounds for door in campaign.board().map.doors if door.locked]


def walls_by_id(laid):
    return {laid.wall_id(position): wall for position, wall in enumerate(laid.walls)}


def things_by_id(laid):
    return {
        **{("wall", key): wall for key, wall in walls_by_id(laid).items()},
        **{("door", door.id): door.bounds[0] for door in laid.doors},
        **{("room", room.id): room.name for room in laid.rooms},
    }


# In play


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 3)), max_size=12))
def test_a_wall_is_found_by_its_id_whatever_was_cut(cuts):
    model = {key: (key, 0, key, 1) for key in range(1, 14)}
    laid, last = Map(99, 99, tuple(model.values())), len(model)
    for pick, count in cuts:
        wall = list(model)[pick % len(model)]
        parts = tuple((wall, last, part, 1) for part in range(count))

        laid = with_cut(laid, MapCut((), {wall: parts}))

        del model[wall]
        model |= zip([wall, *range(last + 1, last + count)], parts, strict=False)
        last += len(parts[1:])
        assert walls_by_id(laid) == model == {key: laid.walls[laid.wall_position(key)] for key in model}
        for missing in {0, wall, last + 1} - model.keys():
            with pytest.raises(KeyError):
                laid.wall_position(missing)


@pytest.mark.parametrize("seed", range(4))
def test_no_edit_moves_an_id_to_another_thing_or_gives_one_twice(table, seed):
    table.given("start Barn rules=none", "map 8x6", "add pc Vex at=0,0", "wall 2,0 2,6", "wall 4,0 4,6")
    random, retired, before = Random(seed), set(), things_by_id(table.campaign.board().map)
    for _ in range(80):
        with suppress(Refusal):
            table.when(OLD_MAPS["edit"](random))

        after = things_by_id(table.campaign.board().map)
        retired |= before.keys() - after.keys()
        assert retired.isdisjoint(after)
        for kind, key in before.keys() & after.keys():
            was, now = before[kind, key], after[kind, key]
            assert (now[0] == was[0] and was[1] <= now[1] < now[3] <= was[3]) if kind == "wall" else now == was
        before = after

    assert {kind for kind, _ in retired} >= {"door", "wall"}
    assert table.campaign.audit().rules_agree.ok


def test_a_door_has_its_own_number_wherever_it_is_shown(table):
    table.given(*MILL, "door 6,3 6,4", "door 3,1 3,2", "secret door 6,1 6,2", "erase D1")

    status = table.footfall("status")

    assert [door["id"] for door in table.json("status")["map"]["doors"]] == [2, 3]
    assert "D2 closed" in status and "D3 secret" in status and "D1" not in status
    assert [secret["line"] for secret in table.json("secrets")] == ["reveal door=D3"]
    assert "the closed door D2" in table.campaign.sight("2,1", "3,1").why
    assert "(D2) opens" in table.when("open D2").text


@pytest.mark.parametrize("fog", ["on", "off"])
def test_players_get_the_same_whatever_ids_were_used_up_before(tmp_path, fog):
    def players_get(name, *earlier):
        table = Table(tmp_path / f"{name}.footfall")
        with table.campaign:
            table.given(f"start Mill rules=none fog={fog}", "map 12x4", "wall 9,0 9,4", *earlier, *MILL[2:])
            table.given("door 3,1 3,2 locked", "add pc Vex at=2,1", "begin", "Vex open", "Vex unlock", "Vex open")
            return table.json("status", "--players"), table.json("log", "--players")

    plain = players_get("plain")
    busy = players_get("busy", "secret door 9,1 9,2", "door 1,0 1,1", "erase D2", "room Pit 11,0", "erase Pit")

    assert plain == busy
    assert plain[0]["map"]["doors"] and '"id"' not in json.dumps(plain[0]["map"])


# Amend and merge


def test_an_amend_reports_new_numbers_once_and_no_line_for_them(table):
    table.given(*MILL, "door 3,1 3,2", "lock D1", "add pc Vex at=0,3", "Vex move to=D1", "door 6,1 6,2", "erase D2")

    report = table.campaign.amend(f"before {table.entry('door 3,1')} door 6,3 6,4")

    assert [change.why for change in report.outcomes] == ["inserted"]
    assert [(row.left, row.right) for row in report.board if row.what == "door numbers"] == [("D1", "D2")]
    assert doors(table.campaign) == {"D1": (6, 3, 6, 4), "D2": (3, 1, 3, 2)}
    assert locked(table.campaign) == [(3, 1, 3, 2)]
    assert table.campaign.audit().rules_agree.ok


@pytest.mark.parametrize(
    ("line", "edited"),
    [("note The key fits D1", "note The key fits D2"), ("add npc D4", "add npc D5"), ("end at D1", "end at D2")],
)
def test_the_gms_own_words_are_a_change_even_where_they_look_like_a_doors_number(table, line, edited):
    table.given(*MILL, "door 3,1 3,2", line)

    (change,) = table.campaign.amend(f"{table.entry(line)} {edited}").outcomes

    assert line[-2:] in change.was[0] and edited[-2:] in change.now[0]


@pytest.mark.parametrize(
    ("edits", "bounds"),
    [
        (["{door} door 6,1 6,2"], (6, 1, 6, 2)),
        (["after {door} wall 3,0 3,1"], (3, 1, 3, 2)),
        (["{door} door 6,1 6,2", "before {door} door 3,0 3,2"], (6, 1, 6, 2)),
    ],
)
def test_later_lines_follow_a_door_that_an_amend_moves_or_shortens(table, edits, bounds):
    table.given(*MILL, "door 3,0 3,2", "lock D1", "add pc Vex at=D1")

    table.campaign.amend([edit.format(door=table.entry("door 3,0")) for edit in edits])

    assert locked(table.campaign) == [bounds]
    assert table.campaign.status().pieces["Vex"].at[0] in (bounds[0] - 1, bounds[0])
    assert table.campaign.audit().rules_agree.ok


def test_two_copies_that_each_add_a_door_come_to_one_map(table, tmp_path):
    ours = table.given(*MILL, "door 3,0 3,2").campaign
    ours.backup(tmp_path / "laptop.footfall")
    with Campaign.open(tmp_path / "laptop.footfall") as laptop:
        laptop.run("door 6,1 6,2\nlock D2\nlock D1\nroom Yard 9,0\nerase 6,3 6,4")
        ours.run("door 3,3 3,4\nwall 3,0 3,1\nroom Shed 0,0 1,1")

        report = ours.merge(laptop.path)
        laptop.merge(ours.path)

        assert laptop.board().map == ours.board().map
    assert doors(ours) == {"D1": (3, 1, 3, 2), "D2": (3, 3, 3, 4), "D3": (6, 1, 6, 2)}
    assert locked(ours) == [(3, 1, 3, 2), (6, 1, 6, 2)]
    assert [room.id for room in ours.board().map.rooms] == [1, 2, 3, 4]
    assert report.outcomes == []


# Journals of format 2


@pytest.fixture
def old(tmp_path):
    with Campaign.open(shutil.copy(FIXTURES / "format-2-maps.footfall", tmp_path / "old.footfall")) as campaign:
        yield campaign


def assert_as_released(campaign):
    steps = {step.entry: step for step in campaign.log()}
    for expected in AS_RELEASED["lines"]:
        laid = campaign.board(at=expected[0]).map
        step = steps[expected[0]]
        _, text, *plan = msgspec.json.decode(msgspec.json.encode(OLD_MAPS["shown"](laid, step)))
        assert plan == expected[2:]
        # 0.2.0 said that a door "closes" when it was typed again as it stood.
        assert text == expected[1] or any(type(e) is DoorChanged and e.before == e.after for e in step.events)
        assert [door.id for door in laid.doors] == list(range(1, len(expected[3]) + 1))
    assert [step.text for step in campaign.log(players=True)] == AS_RELEASED["players"]


def geometry(laid):
    return sorted(laid.walls), [msgspec.structs.replace(door, id=0) for door in laid.doors], laid.rooms


def test_old_events_give_the_maps_numbers_and_words_that_they_gave(old):
    assert any("is now D" in text for _, text, *_ in AS_RELEASED["lines"])
    assert_as_released(old)


def test_what_the_fog_knows_of_a_door_follows_it_through_an_old_cut(table):
    board = table.given(*MILL, "add pc Vex at=2,1", "begin", "door 6,1 6,2", "secret door 3,1 3,2").campaign.board()
    assert board.fog.seen_as_wall == (2,)

    FOLDS[MapCut](board, MapCut((), doors={0: None}))

    assert (board.fog.seen_as_wall, board.map.door(1).secret) == ((1,), True)


def test_old_map_events_pass_the_audit(old):
    report = old.audit()

    assert (report.damage, report.disagreements) == (None, [])


def test_old_map_events_survive_export_and_recovery(old, tmp_path):
    old.export(tmp_path / "old.jsonl")
    Campaign.import_(tmp_path / "old.jsonl", tmp_path / "imported.footfall").close()
    Campaign.recover(old.path, tmp_path / "recovered.footfall")

    for name in ("imported", "recovered"):
        with Campaign.open(tmp_path / f"{name}.footfall") as campaign:
            assert_as_released(campaign)


def test_play_goes_on_from_old_events_with_their_numbers(old):
    before, most = doors(old), max(len(line[3]) for line in AS_RELEASED["lines"][-OLD_MAPS["LINES"] :])

    old.run("erase D1\ndoor 7,0 7,1")

    del before["D1"]
    assert doors(old) == {**before, f"D{most + 1}": (7, 0, 7, 1)}


def test_an_amend_that_leaves_the_map_alone_keeps_old_lines_as_played(old):
    laid = old.board().map

    report = old.amend("before 2 add pc Orn")

    assert ([change.why for change in report.outcomes], old.board().map) == (["inserted"], laid)
    assert old.audit().damage is None


def test_an_amend_of_the_map_keeps_old_lines_on_their_doors(old):
    ends = [line[0] for line in AS_RELEASED["lines"][OLD_MAPS["LINES"] - 1 :: OLD_MAPS["LINES"]]]
    for last in ends:
        old.branch(f"up to {last}", at=last)
        laid = old.board().map

        report = old.amend(f"before {last - OLD_MAPS['LINES'] + 1} door 0,6 1,6")

        walls, (added, *others), rooms = geometry(old.board().map)
        assert (walls, others, rooms, added.bounds) == (*geometry(laid), (0, 6, 1, 6))
        assert [change for change in report.outcomes if change.why != "inserted"] == []
        old.switch("main")


def test_the_old_lines_of_another_copy_merge_after_a_new_door(old):
    laid, parting = old.board().map, AS_RELEASED["lines"][-OLD_MAPS["LINES"]][0] - 1
    path = shutil.copy(old.path, old.path.with_name("ours.footfall"))
    with closing(sqlite3.connect(path)) as file, file:  # Make it a copy that was taken at the parting.
        for name, column in (("entries", "number"), ("operations", "head")):
            file.execute(f"DROP TRIGGER {name}_no_delete")
            file.execute(f"DELETE FROM {name} WHERE {column} > ?", [parting])
        file.execute("DELETE FROM caches")
    with Campaign.open(path) as ours:
        ours.do("door 0,6 1,6")

        report = ours.merge(old.path)

        walls, (_, *others), rooms = geometry(ours.board().map)
        assert (report.how, report.outcomes, (walls, others, rooms)) == ("played after ours", [], geometry(laid))
