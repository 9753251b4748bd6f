from hypothesis import given
from hypothesis import strategies as st

from footfall.engine.geometry import terrain_of
from footfall.engine.geometry.edit_index import walls_of
from footfall.engine.geometry.rooms import walkable_from
from footfall.journal.maps import Door, Map
from footfall.projections.board.grid.lines import to_line, touches
from footfall.projections.board.grid.strips import holds, squares_of, squares_within, strips_of, without

SIDE = 30

squares = st.tuples(st.integers(0, SIDE - 1), st.integers(0, SIDE - 1))
segments = st.tuples(squares, squares).filter(lambda ends: ends[0] != ends[1]).map(lambda ends: (*ends[0], *ends[1]))
few_squares = st.sets(st.tuples(st.integers(0, 6), st.integers(0, 3)))


@given(st.lists(segments, min_size=1, max_size=6).flatmap(lambda w: st.lists(st.lists(st.sampled_from(w)))), segments)
def test_an_index_that_follows_any_changes_finds_what_a_search_does(versions, probe):
    for walls in versions:
        edited = walls_of(Map(SIDE, SIDE, tuple(walls)))
        near = edited.near(to_line(probe), 0)

        assert {wall for wall in walls if touches(to_line(wall), to_line(probe))} <= near <= set(walls)
        for wall in walls:
            assert edited.positions(wall) == [index for index, other in enumerate(walls) if other == wall]


@given(st.lists(segments, max_size=8), st.lists(segments, max_size=3), squares)
def test_a_room_is_what_can_be_walked_to_with_every_door_shut(walls, doors, start):
    laid = Map(SIDE, SIDE, tuple(walls), tuple(Door(bounds, closed=False) for bounds in doors))
    shut = terrain_of(Map(SIDE, SIDE, (*walls, *doors)))

    assert sorted(walkable_from(laid, start)) == sorted(at for ring in shut.rings(start) for at in ring)


@given(few_squares, few_squares)
def test_strips_are_the_set_of_their_squares(some, others):
    strips = strips_of(some)

    assert set(squares_of(strips)) == some
    assert {at for at in others if holds(strips, at)} == some & others
    assert without(strips, others) == strips_of(some - others)
    assert set(squares_within(strips, (2, 1), (4, 2))) == {(x, y) for x, y in some if 2 <= x <= 4 and 1 <= y <= 2}
