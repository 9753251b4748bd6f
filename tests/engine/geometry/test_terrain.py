import pytest
from msgspec.structs import replace

from footfall.engine.geometry import check_limits, limits, parse_square, terrain_of
from footfall.journal.errors import Refusal
from footfall.journal.maps import Area, Door, Map, Room

CELL = Map(2, 1, doors=(Door((1, 0, 1, 1)),))


def test_the_same_map_has_the_same_terrain():
    assert terrain_of(CELL) is terrain_of(CELL)


def test_opening_a_door_changes_the_answers_and_keeps_the_layout():
    closed = terrain_of(CELL)

    opened = terrain_of(replace(CELL, doors=(Door((1, 0, 1, 1), closed=False),)))

    assert opened.layout is closed.layout
    assert (closed.seen_from((0, 0)), closed.route((0, 0), (1, 0))) == ({(0, 0)}, None)
    assert (opened.seen_from((0, 0)), opened.route((0, 0), (1, 0))) == ({(0, 0), (1, 0)}, ((1, 0),))


def test_maps_with_the_same_doors_in_the_way_share_their_answers():
    first, marked = terrain_of(CELL), terrain_of(replace(CELL, areas=(Area("cover", (0, 0), (0, 0)),)))
    opened = terrain_of(replace(CELL, doors=(Door((1, 0, 1, 1), closed=False),)))

    assert marked.seen_from((0, 0)) is first.seen_from((0, 0))
    assert opened.route((0, 0), (1, 0)) is first.route((0, 0), (1, 0), through_doors=True)


@pytest.mark.parametrize("change", [{"width": 3}, {"walls": ((0, 0, 1, 1),)}, {"doors": ()}])
def test_a_changed_plan_has_a_new_layout(change):
    assert terrain_of(CELL).layout is not terrain_of(replace(CELL, **change)).layout


def test_a_diagonal_step_is_one_square():
    assert terrain_of(Map(9, 9)).distance((1, 8), (4, 3)) == 5


def test_the_last_area_lies_on_top():
    shadow, lamp = Area("shadow", (0, 0), (3, 3)), Area("open", (2, 2), (1, 1))
    terrain = terrain_of(Map(5, 5, areas=(shadow, lamp)))

    assert [terrain.area_at((n, n)) for n in range(5)] == [shadow, lamp, lamp, shadow, None]


@pytest.mark.parametrize("question", ["sees", "explain_sight", "route", "route_towards"])
@pytest.mark.parametrize("square", [(2, 0), (0, 1), (-1, 0)])
def test_a_square_off_the_map_is_refused(question, square):
    with pytest.raises(Refusal, match=r"is off the map\. Its squares run from 0,0 to 1,0\."):
        getattr(terrain_of(CELL), question)((0, 0), square)


@pytest.mark.parametrize(("text", "square"), [("12,4", (12, 4)), (" 0, 7 ", (0, 7)), ("−1,-2", (-1, -2))])
def test_a_square_is_read(text, square):
    assert parse_square(text) == square


@pytest.mark.parametrize("text", ["", "12", "1,2,3", "1.5,2", "a,b", "²,1", "1_0,2", "1," + "9" * 99])
def test_what_is_no_square_is_refused(text):
    with pytest.raises(Refusal, match="is not a square"):
        parse_square(text)


def test_a_sketch_may_have_walls_on_its_edge():
    check_limits(Map(4, 3, walls=((0, 0, 4, 0), (4, 0, 4, 3)), areas=(Area("cover", (0, 0), (3, 2)),)))


@pytest.mark.parametrize(
    ("sketch", "cause"),
    [
        (Map(0, 5), "has no squares"),
        (Map(limits.MAX_SIDE + 1, 1), "is too large"),
        (Map(limits.MAX_SIDE, limits.MAX_SIDE), "is too large"),
        (Map(4, 4, walls=((0, 0, 5, 0),)), "wall from 0,0 to 5,0 leaves the map"),
        (Map(4, 4, walls=((0, 0, float("nan"), 0),)), "leaves the map"),
        (Map(4, 4, doors=(Door((1, 1, 1, 1)),)), "door at 1,1 has no length"),
        (Map(4, 4, rooms=(Room("Cell", ((0, 0, 1),)),) * (limits.MAX_ROOMS + 1)), "rooms, and the limit"),
        (Map(4, 4, walls=((0, 0, 1, 0),) * (limits.MAX_WALLS + 1)), "walls, and the limit"),
        (Map(4, 4, doors=CELL.doors * (limits.MAX_DOORS + 1)), "doors, and the limit"),
        (Map(4, 4, areas=(Area("open", (0, 0), (0, 0)),) * (limits.MAX_AREAS + 1)), "areas, and the limit"),
        (Map(500, 1, walls=((0, 0, 500, 0),) * 201), "length of wall"),
    ],
)
def test_a_sketch_past_the_limits_is_refused(sketch, cause):
    with pytest.raises(Refusal, match=cause):
        check_limits(sketch)
