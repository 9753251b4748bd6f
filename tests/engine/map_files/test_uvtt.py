import json
import os
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from footfall.engine.geometry import limits, terrain_of
from footfall.engine.map_files.loading import load_map
from footfall.journal.errors import Refusal
from footfall.journal.maps import Door, Map

MAPS = Path(__file__).parents[3] / "fixtures" / "maps"


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def export(size=(4, 3), origin=(0, 0), **fields):
    map_size, map_origin = points(size, origin)
    return json.dumps({"resolution": {"map_origin": map_origin, "map_size": map_size}, **fields}).encode()


@pytest.fixture
def load(tmp_path):
    def load(data):
        path = tmp_path / "cellar.dd2vtt"
        path.write_bytes(data)
        return load_map(path).map

    return load


@pytest.mark.parametrize(
    ("name", "expected"),
    [("cell.df2vtt", (4, 3, 6, 1)), ("gatehouse.dd2vtt", (10, 8, 14, 2)), ("yard.uvtt", (6, 4, 1, 0))],
)
def test_each_format_version_loads(name, expected):
    loaded = load_map(MAPS / name).map

    assert (loaded.width, loaded.height, len(loaded.walls), len(loaded.doors)) == expected


def test_the_rooms_of_a_loaded_map_are_joined_only_by_their_doors_and_windows():
    terrain = terrain_of(load_map(MAPS / "gatehouse.dd2vtt").map)
    outside, hall, store = (0, 0), (2, 3), (7, 2)

    assert terrain.route(outside, hall, through_doors=True) is None
    assert terrain.route(outside, hall, through_windows=True)
    assert terrain.route(hall, store) is None
    assert terrain.route(hall, store, through_doors=True)


def test_a_byte_order_mark_and_crlf_change_nothing(load):
    path = MAPS / "gatehouse.dd2vtt"

    assert load(BOM_UTF8 + path.read_text().replace("\n", "\r\n").encode()) == load_map(path).map


def test_the_origin_is_subtracted_and_coordinates_are_rounded(load):
    data = export(origin=(46, -2), line_of_sight=[points((47.123456, -2), (48, -0.499999))])

    assert load(data).walls == ((1.123, 0, 2, 1.5),)


def test_objects_are_walls_too(load):
    assert load(export(objects_line_of_sight=[points((1, 1), (2, 1))])).walls == ((1, 1, 2, 1),)


def test_repeats_and_segments_of_no_length_are_dropped(load):
    outlines = [points((1, 1), (1, 1), (2, 1), (2.0001, 1)), points((1, 1), (2, 1)), points((3, 3)), []]

    assert load(export(line_of_sight=outlines)).walls == ((1, 1, 2, 1),)


def test_walls_are_cut_to_the_map(load):
    across, along_edge = points((-2, 0), (6, 4)), points((4, -5), (4, 9))
    outside, at_corner = points((5, 0), (5, 3)), points((-1, 1), (1, -1))

    loaded = load(export(line_of_sight=[across, along_edge, outside, at_corner]))

    assert loaded.walls == ((0, 1, 4, 3), (4, 0, 4, 3))


def test_a_portal_that_is_not_closed_is_a_window(load):
    portals = [
        {"bounds": points((1, 0), (1, 1)), "closed": False},
        {"bounds": points((2, 0), (2, 1))},
        {"bounds": points((9, 0), (9, 1)), "closed": True},
    ]

    assert load(export(portals=portals)).doors == (Door((1, 0, 1, 1), window=True), Door((2, 0, 2, 1)))


def portal(a, b, closed=True):
    return {"bounds": points(a, b), "closed": closed}


@pytest.mark.parametrize(
    ("portals", "doors"),
    [
        ([portal((2, 1), (2, 2)), portal((2, 2), (2, 1))], [Door((2, 1, 2, 2))]),
        ([portal((2, 0), (2, 1.5), False), portal((2, 1), (2, 2), False)], [Door((2, 0, 2, 2), window=True)]),
        ([portal((2, 1), (2, 2), False), portal((2.02, 1.2), (2.02, 1.8))], [Door((2, 1, 2, 2))]),
        ([portal((2, 0), (2, 1)), portal((2, 2), (2, 3)), portal((2, 0.5), (2, 2.5))], [Door((2, 0, 2, 3))]),
        ([portal((2, 0), (2, 1.01)), portal((2, 0.99), (2, 2))], [Door((2, 0, 2, 1.01)), Door((2, 0.99, 2, 2))]),
        ([portal((2, 1), (2, 2)), portal((1.5, 1.5), (2.5, 1.5))], [Door((2, 1, 2, 2)), Door((1.5, 1.5, 2.5, 1.5))]),
    ],
    ids=["twice", "windows", "a door and a window", "a chain", "a double door", "crossing"],
)
def test_overlapping_portals_are_one(load, portals, doors):
    assert list(load(export(portals=portals)).doors) == doors


@pytest.mark.parametrize("x", [2, 2.04])
def test_a_portal_on_a_wall_replaces_it_there(load, x):
    loaded = load(export(line_of_sight=[points((2, 0), (2, 3))], portals=[portal((x, 1), (x, 2))]))

    assert loaded.walls[:2] == ((2, 0, 2, 1), (2, 2, 2, 3))
    assert terrain_of(loaded).route((0, 1), (3, 1)) is None
    assert terrain_of(loaded).route((0, 1), (3, 1), through_doors=True)


@pytest.mark.parametrize(
    ("outlines", "added"),
    [
        ([((2, 0), (2, 1.45)), ((2, 1.549), (2, 3))], [(2, 1.45, 2, 1.549)]),
        ([((2, 0), (2, 1.45)), ((2, 1.55), (2, 3))], []),
        ([((0, 1), (4, 1)), ((2, 1.05), (2, 3))], [(2, 1.05, 2, 1)]),
        ([((2, 0.03), (2, 3))], [(2, 0.03, 2, 0)]),
        ([tuple((1 + n / 50, 1 + n * n / 500) for n in range(20))], []),
    ],
    ids=["between ends", "too wide", "to a wall's middle", "to the edge", "a fine curve"],
)
def test_a_hairline_gap_is_closed(load, outlines, added):
    drawn = sum(len(outline) - 1 for outline in outlines)

    loaded = load(export(line_of_sight=[points(*outline) for outline in outlines]))

    assert list(loaded.walls[drawn:]) == added


def test_null_lists_and_a_broken_picture_do_not_matter(load):
    assert load(export(line_of_sight=None, portals=None, image="not base64")) == Map(4, 3)


@pytest.mark.parametrize(
    ("size", "squares"), [((4.5, 3.000001), (4, 3)), ((4.9, 3.1), (4, 3)), ((4.97, 2.999), (5, 3))]
)
def test_part_of_a_square_is_cropped_unless_it_is_nearly_whole(load, size, squares):
    assert load(export(size=size)) == Map(*squares)


@pytest.mark.parametrize("length", [4.1, 4.4, 4.5, 4.9, 4.96])
@pytest.mark.parametrize("origin", [(0, 0), (2.3, -0.6)])
@pytest.mark.parametrize("ends_in_a_door", [False, True])
@pytest.mark.parametrize("way", [1, -1], ids=["rows", "columns"])
def test_nothing_goes_round_a_wall_that_ends_in_part_of_a_square(load, length, origin, ends_in_a_door, way):
    start, joint, end = ((origin[0] + x, origin[1] + y) for x, y in ((4, along)[::way] for along in (0, 3, length)))
    walls, doors = ([start, joint], [portal(joint, end)]) if ends_in_a_door else ([start, end], [])

    land = terrain_of(
        load(export(size=(8, length)[::way], origin=origin, line_of_sight=[points(*walls)], portals=doors))
    )

    near_side = {(across, along)[::way] for across in range(4) for along in range(5)}
    near_side = set(filter(land.contains, near_side))
    assert set().union(*map(land.seen_from, near_side)) == near_side
    assert land.route((0, 0), (6, 1)[::way]) is None


REFUSED = {
    "empty": (b"", "is not a Universal VTT map"),
    "picture": (b"\x89PNG\r\n\x1a\n", "is not a Universal VTT map"),
    "list": (b"[1, 2]", "is not a Universal VTT map"),
    "other JSON": (b'{"name": "Vex"}', "has no resolution"),
    "cut short": (export()[:-9], "is damaged"),
    "endless nesting": (b'{"a":' + b"[" * 100_000, "is damaged"),
    "NaN": (export(origin=(float("nan"), 0)), "is damaged"),
    "infinity": (export(size=(7, 3)).replace(b"7", b"1e999"), "is damaged"),
    "absurd": (export(line_of_sight=[points((0, 0), (1e300, 0))]), r"line_of_sight\[0\]\[1\]\.x"),
    "text for a number": (export(size=("wide", 3)), "map_size"),
    "half a door": (export(portals=[{"bounds": points((0, 0))}]), "bounds"),
    "no squares": (export(size=(-4, 3)), "has no squares"),
    "too wide": (export(size=(limits.MAX_SIDE + 1, 3)), "is too large"),
    "a heap of walls": (export(line_of_sight=[points((1, 1), (2, n / 100)) for n in range(201)]), "201 walls at 1,1"),
    "too many points": (b'{"lights": [' + b"{}," * limits.MAX_FILE_POINTS + b"{}]}", "points"),
}


@pytest.mark.parametrize(("data", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_bad_file_is_refused_with_a_hint(load, data, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        load(data)

    assert refusal.value.hint


def test_too_many_doors_are_refused(load):
    portals = [{"bounds": points((n / 1000, 0), (n / 1000, 1))} for n in range(limits.MAX_DOORS + 1)]

    with pytest.raises(Refusal, match="doors, and the limit"):
        load(export(portals=portals))


def test_a_huge_file_is_refused(tmp_path):
    path = tmp_path / "huge.uvtt"
    with path.open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)

    with pytest.raises(Refusal, match="larger than the limit of 256 MB"):
        load_map(path)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.uvtt", "There is no file"),
        (".", "is not a file"),
        ("x" * 300, "There is no file" if os.name == "nt" else "cannot be read"),
    ],
)
def test_a_path_that_leads_to_no_file_is_refused(tmp_path, name, cause):
    with pytest.raises(Refusal, match=cause):
        load_map(tmp_path / name)
