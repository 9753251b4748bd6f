"""Which parts of walls face a square, and which doors are screened from one."""

from itertools import pairwise, product

from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from footfall.engine.geometry import terrain_of
from footfall.engine.geometry.screening import is_screened
from footfall.journal.maps import Door, Map
from footfall.projections.board.grid.lines import to_segment
from footfall.projections.board.grid.masks import grown, mask_of, squares_in
from footfall.projections.board.grid.visible_walls import Facing, parts_of

SIDE = 6
places = st.integers(0, SIDE * 4).map(lambda quarters: quarters / 4)
segments = st.tuples(places, places, places, places).filter(lambda wall: wall[:2] != wall[2:])
squares = st.tuples(st.integers(0, SIDE - 1), st.integers(0, SIDE - 1))


def facing(square, *walls):
    return sorted(map(to_segment, Facing(((*square, 1),), walls).parts(walls)))


def test_a_square_has_the_sides_that_it_shares_and_none_that_only_touch_it():
    assert facing((1, 1), (2, 0, 2, 4), (2, 1, 4, 1)) == [(2, 1, 2, 2)]


def test_a_wall_off_the_grid_faces_the_square_before_it_and_hides_the_next():
    assert facing((1, 1), (2.1, 0, 2.1, 4), (2.4, 0, 2.4, 4), (2.1, 1.5, 4, 1.5)) == [(2.1, 1, 2.1, 2)]


def test_a_wall_through_the_centres_faces_both_sides():
    assert facing((1, 1), (2.5, 0, 2.5, 4)) == facing((2, 1), (2.5, 0, 2.5, 4)) == [(2.5, 1, 2.5, 2)]


@given(segments)
def test_a_wall_is_cut_alike_from_either_end_into_parts_that_cut_no_further(wall):
    parts = parts_of(wall)

    assert parts == parts_of((*wall[2:], *wall[:2]))
    assert [parts_of(to_segment(part)) for part in parts] == [(part,) for part in parts]
    assert all({a[:2], a[2:]} & {b[:2], b[2:]} for a, b in pairwise(parts))


@given(st.lists(segments, max_size=5), segments)
def test_a_screened_door_changes_nothing_that_is_seen(walls, bounds):
    shut = Map(SIDE, SIDE, tuple(walls), (Door(bounds),))
    closed, opened = terrain_of(shut), terrain_of(replace(shut, doors=(Door(bounds, closed=False),)))

    screened = [at for at in product(range(SIDE), repeat=2) if is_screened(closed, at, shut.doors[0])]

    assert [at for at in screened if closed.seen_from(at) != opened.seen_from(at)] == []


@given(st.sets(squares))
def test_a_set_of_squares_grows_by_its_neighbours_and_not_round_an_edge(some):
    near = {at for at in product(range(SIDE), repeat=2) for x, y in some if max(abs(at[0] - x), abs(at[1] - y)) <= 1}

    assert set(squares_in(grown(mask_of(some, SIDE), SIDE, SIDE), SIDE)) == near
