"""Nobody sees, or walks, between regions that walls seal off, however roughly the walls were exported.

The oracle knows no wall. It knows the outlines that they were drawn from, and asks which of them a square is inside.
"""

import json
from itertools import pairwise, product
from math import cos, dist, sin, tau
from random import Random

import pytest
from msgspec.structs import replace

from footfall.engine.geometry import terrain_of
from footfall.engine.geometry.cuts import for_door, for_walls
from footfall.engine.map_files.loading import load_map
from footfall.journal.maps import Map, with_ids
from footfall.projections.board.map_changes import with_cut, with_door

SIDE = 10
SQUARES = list(product(range(SIDE), repeat=2))
SLIP = 0.03
"""How far the export moves each end of a wall or a portal, along each axis."""


def between(a, b, share):
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def outline(random):
    """The sides of a room of any shape, which may run off the map."""
    x, y, corners = random.uniform(2, SIDE - 2), random.uniform(2, SIDE - 2), random.randint(3, 7)
    turns = [(n + random.uniform(0, 0.6)) * tau / corners for n in range(corners)]
    points = [(x + cos(turn) * (far := random.uniform(2, 6)), y + sin(turn) * far) for turn in turns]
    if random.random() < 0.4:
        points = [(x + dx, y + dy) for dx, dy in ((-2, -2), (2.3, -2), (2.3, 3), (-2, 3))]
    return list(pairwise([*points, points[0]]))


def is_inside(square, sides):
    x, y = square[0] + 0.5, square[1] + 0.5
    return sum((y1 > y) != (y2 > y) and x < x1 + (x2 - x1) * (y - y1) / (y2 - y1) for (x1, y1), (x2, y2) in sides) % 2


def is_in_doubt(square, rooms):
    """A slip could leave a centre this near to an outline on either side of it."""
    nearby = [(square[0] + dx, square[1] + dy) for dx, dy in product((-3 * SLIP, 0, 3 * SLIP), repeat=2)]
    return any(len({is_inside(point, sides) for point in nearby}) > 1 for sides in rooms)


def rough_export(random, rooms, glazed):
    """No two ends quite meet. Some portals fill a gap, some lie on the wall, and some are there twice."""

    def slipped(*ends):
        return [{"x": x + random.uniform(-SLIP, SLIP), "y": y + random.uniform(-SLIP, SLIP)} for x, y in ends]

    walls, portals = [], []
    for sides in rooms:
        for a, b in sides:
            cuts = [between(a, b, share) for share in (0, random.uniform(0.2, 0.4), random.uniform(0.6, 0.8), 1)]
            for part in pairwise(cuts):
                count = random.choice([0, 0, 0, 1, 2]) if dist(*part) > 0.5 else 0
                closed = sides is not glazed or random.random() < 0.5
                portals += [{"bounds": slipped(*part), "closed": closed} for _ in range(count)]
                if not count or random.random() < 0.3:
                    walls.append(slipped(*part))
    return {"resolution": {"map_size": {"x": SIDE, "y": SIDE}}, "line_of_sight": walls, "portals": portals}


def assert_sealed(laid, rooms, glazed=None):
    terrain, squares = terrain_of(laid), [square for square in SQUARES if not is_in_doubt(square, rooms)]
    for a in squares:
        view = terrain.seen_from(a)
        for b in squares:
            apart = [sides for sides in rooms if is_inside(a, sides) != is_inside(b, sides)]
            if apart and a < b:
                assert terrain.route(a, b) is None, (a, b)
            if any(sides is not glazed for sides in apart):
                assert b not in view and not terrain.sees(a, b), (a, b)


def cleared(laid, clearing):
    laid = with_cut(laid, clearing.cut) if clearing.cut else laid
    return replace(laid, walls=laid.walls + clearing.patches)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_a_rough_export_is_sealed_and_stays_so_when_it_is_built_on(tmp_path, seed):
    random, path = Random(seed), tmp_path / "rough.uvtt"
    rooms = [outline(random) for _ in range(random.randint(1, 2))]
    glazed = random.choice([None, rooms[0]])
    path.write_text(json.dumps(rough_export(random, rooms, glazed)))

    laid = with_ids(load_map(path).map)

    assert_sealed(laid, rooms, glazed)

    for a, b in rooms[-1]:
        ends = (*between(a, b, random.uniform(0, 0.4)), *between(a, b, random.uniform(0.6, 1)))
        typed = tuple(round(value, 3) for value in ends)
        if not all(0 <= value <= SIDE for value in typed):
            continue
        if random.random() < 0.5:
            laid = cleared(laid, for_walls(laid, (typed,)))
            laid = replace(laid, walls=(*laid.walls, typed))
        else:
            clearing, door = for_door(laid, typed)
            laid = with_door(cleared(laid, clearing), door)

    assert_sealed(laid, rooms, glazed)


@pytest.mark.parametrize("seed", range(10))
def test_between_walls_that_cross_the_map_squares_see_all_of_their_own_region_and_no_other(seed):
    random = Random(seed)
    places = [random.randrange(1, SIDE * 1000, random.choice([1, 499])) / 1000 for _ in range(6)]
    walls = ((places[0], 0, places[1], SIDE), (places[2], 0, places[3], SIDE), (0, places[4], SIDE, places[5]))
    terrain = terrain_of(Map(SIDE, SIDE, walls))

    def region(square):
        x, y = square[0] + 0.5 + 1e-6, square[1] + 0.5 + 1e-11
        return [(x2 - x1) * (y - y1) > (y2 - y1) * (x - x1) for x1, y1, x2, y2 in walls]

    for a in SQUARES:
        assert terrain.seen_from(a) == {b for b in SQUARES if region(a) == region(b)}
