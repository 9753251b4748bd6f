"""Sight and routes against slow, exact and plainly right versions of the same rules."""

from fractions import Fraction
from functools import cache
from itertools import pairwise, product

from hypothesis import given, settings
from hypothesis import strategies as st

from footfall.engine.geometry import Clear, distance, terrain_of
from footfall.journal.maps import Door, Map, with_ids
from footfall.projections.board.grid.masks import squares_in

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)

HALF = Fraction(1, 2)
INSETS = (Fraction(1, 100), Fraction(99, 100))
HAIR = Fraction(1, 10**6)


@st.composite
def scenes(draw):
    """A map and two squares. Walls favour grid lines, centres and inset corners, where touching happens."""
    width, height = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    offsets = draw(st.sampled_from([[0], [0, 500], [0, 10, 990], [0, 10, 250, 333, 500, 707, 990]]))

    def places(size):
        return st.sampled_from([size, *((n * 1000 + offset) / 1000 for n in range(size) for offset in offsets)])

    xs, ys = places(width), places(height)
    segments = st.one_of(
        st.tuples(xs, ys, xs, ys),
        st.builds(lambda x, y1, y2: (x, y1, x, y2), xs, ys, ys),
        st.builds(lambda y, x1, x2: (x1, y, x2, y), ys, xs, xs),
    ).filter(lambda segment: segment[:2] != segment[2:])
    walls = draw(st.lists(segments, min_size=1, max_size=5))
    doors = draw(st.lists(st.builds(Door, segments, st.booleans(), st.booleans(), st.booleans()), max_size=2))
    squares = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1))
    return with_ids(Map(width, height, tuple(walls), tuple(doors))), draw(squares), draw(squares)


def squares_of(battle_map):
    return list(product(range(battle_map.width), range(battle_map.height)))


@cache
def exact(segment):
    x1, y1, x2, y2 = (Fraction(str(value)) for value in segment)
    return (x1, y1), (x2, y2)


def meet(p, q, r, s):
    """Solve p + t(q - p) = r + u(s - r). Neither segment may be a point."""
    dx, dy, ex, ey, fx, fy = q[0] - p[0], q[1] - p[1], s[0] - r[0], s[1] - r[1], r[0] - p[0], r[1] - p[1]
    if determinant := dx * ey - dy * ex:
        return 0 <= (fx * ey - fy * ex) / determinant <= 1 and 0 <= (fx * dy - fy * dx) / determinant <= 1
    if fx * dy - fy * dx:
        return False
    along = [((x - p[0]) * dx + (y - p[1]) * dy) / (dx * dx + dy * dy) for x, y in (r, s)]
    return min(along) <= 1 and max(along) >= 0


def corners(square):
    return [(square[0] + dx, square[1] + dy) for dx, dy in product(INSETS, INSETS)]


def is_clear(walls, eye, target):
    return not any(meet(eye, target, *exact(wall)) for wall in walls)


def points(walls, square):
    """Its corners that are not cut off, and its own point if that leaves fewer than two."""
    x, y = own = square[0] + HALF, square[1] + HALF
    if not is_clear(walls, (x - HAIR**2, y), (x + HAIR**2, y)):
        # A wall through the centre: take the first nudge that needs no wall to be crossed from just right of it.
        nudged = ((x + Fraction(dx, 1000), y + Fraction(dy, 1000)) for dx, dy in ((1, 0), (2, 1), (9, 1)))
        own = next((point for point in nudged if is_clear(walls, (x + HAIR, y + HAIR**2), point)), None)
    kept = [corner for corner in corners(square) if own and is_clear(walls, own, corner)]
    return [*kept, own] if own and len(kept) < 2 else kept


def has_lines(walls, eyes, targets):
    needed = 1 if len(targets) < 2 else 2
    return any(sum(is_clear(walls, eye, target) for target in targets) >= needed for eye in eyes)


def oracle_sees(walls, a, b):
    return a == b or has_lines(walls, points(walls, a), points(walls, b))


def opaque(battle_map):
    return [*battle_map.walls, *(door.bounds for door in battle_map.doors if door.closed and not door.window)]


def solid(battle_map, through_doors):
    shut = [door for door in battle_map.doors if door.closed and (door.secret or door.window or not through_doors)]
    return [*battle_map.walls, *(door.bounds for door in shut)]


def stops(wall, a, b):
    """Whether the wall lies between where two pieces stand, or touches a diagonal step from the side."""
    r, s = exact(wall)
    (ax, ay), (bx, by) = ((x + HALF, y + HALF) for x, y in (a, b))
    stands_a, stands_b = (ax + HAIR, ay + HAIR**2), (bx + HAIR, by + HAIR**2)
    if ax == bx or ay == by:
        return meet(stands_a, stands_b, r, s)
    side_a, side_b = ((s[0] - r[0]) * (y - r[1]) > (s[1] - r[1]) * (x - r[0]) for x, y in (stands_a, stands_b))
    return meet(stands_a, stands_b, r, s) or (side_a != side_b and meet((ax, ay), (bx, by), r, s))


def oracle_steps(battle_map, walls, start, blocked):
    """The number of steps to each square that can be reached."""
    free = set(squares_of(battle_map)) - set(blocked)
    steps, queue = {start: 0}, [start]
    for here in queue:
        for there in free - steps.keys():
            if distance(here, there) == 1 and not any(stops(wall, here, there) for wall in walls):
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


@seeded
@given(scenes())
def test_sight_follows_the_corner_rule(scene):
    battle_map, a, _ = scene
    terrain = terrain_of(battle_map)

    expected = {b for b in squares_of(battle_map) if oracle_sees(opaque(battle_map), a, b)}

    assert {b for b in squares_of(battle_map) if terrain.sees(a, b)} == expected
    assert terrain.seen_from(a) == expected


@seeded
@given(scenes(), st.integers(0, 7))
def test_the_view_from_every_square_agrees_with_asking_square_by_square(scene, reach):
    terrain, squares = terrain_of(scene[0]), squares_of(scene[0])

    for a in squares:
        expected = {b for b in squares if distance(a, b) <= reach and terrain.sees(a, b)}
        assert terrain.seen_from(a, reach) == expected


@seeded
@given(scenes(), st.integers(0, 7))
def test_the_view_from_several_squares_is_all_that_each_sees(scene, reach):
    terrain, way = terrain_of(scene[0]), [*scene[1:], *list(squares_of(scene[0]))[::7]]

    expected = {b for a in way for b in terrain.seen_from(a, reach)}

    assert set(squares_in(terrain.seen_from_any(way, reach), scene[0].width)) == expected


@seeded
@given(scenes())
def test_an_explanation_proves_its_answer(scene):
    battle_map, a, b = scene
    walls = opaque(battle_map) if a != b else []
    eyes, targets = points(walls, a), points(walls, b)

    why = terrain_of(battle_map).explain_sight(a, b)

    if isinstance(why, Clear):
        starts, ends = map(set, zip(*map(exact, why.lines), strict=True))
        assert len(starts) == 1 and starts <= set(eyes)
        assert len(ends) == min(len(targets), 2) and ends <= set(targets)
        assert a == b or all(is_clear(walls, *exact(line)) for line in why.lines)
    else:
        named = [*why.walls, *(battle_map.door(number).bounds for number in why.doors)]
        assert set(named) <= set(walls)
        assert (len(why.eyes), len(why.targets)) == (len(eyes), len(targets))
        assert not has_lines(named, eyes, targets)


@seeded
@given(scenes(), st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=4), st.booleans())
def test_routes_are_legal_and_as_short_as_a_naive_search_finds(scene, blocked, through_doors):
    battle_map, start, _ = scene
    terrain, walls = terrain_of(battle_map), solid(battle_map, through_doors)
    steps = oracle_steps(battle_map, walls, start, blocked)

    taken = set()
    for goal in squares_of(battle_map):
        route = terrain.route(start, goal, blocked=blocked, through_doors=through_doors)
        towards = terrain.route_towards(start, goal, blocked=blocked, through_doors=through_doors)
        end = (start, *towards)[-1]
        assert len(towards) == steps[end]
        assert (route, end) == (towards, goal) if goal in steps else route is None
        taken.update(pairwise((start, *towards)))

    for a, b in taken:
        assert distance(a, b) == 1 and b not in blocked
        assert not any(stops(wall, a, b) for wall in walls)
        crossed = tuple(door.id for door in battle_map.doors if stops(door.bounds, a, b))
        assert terrain.doors_crossed(a, b) == terrain.doors_crossed(b, a) == crossed
