"""The spatial indexes of a map, and caches of sight and routes. Maps that differ only in the state of their doors share
them.

Odds play a line thousands of times, and each play makes new maps as guards open doors. So answers are cached by
which doors are in the way, and not by which map asked. Each index is built on first use.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from itertools import chain, product
from typing import NamedTuple

from ...journal.maps import DoorId, Map, Segment, Square
from ...projections.board.grid.lines import UNIT, ExactLine, centre_of, to_line
from ...projections.board.grid.masks import Mask
from ...projections.board.grid.solid import faces, outline
from ...projections.board.grid.steps import HEADINGS, stopped_steps
from ...projections.board.grid.strips import squares_of
from . import door_reach, field_of_view, routes, sight
from .bitsets import bits_of, members
from .routes import Route
from .step_grid import StepGrid
from .wall_index import WallIndex

# The sizes of the caches. Sights, views and routes are kept for each state of the doors.
_PAIRS_OF_WALKS_KEPT = 2**14
_DOOR_STATES_KEPT = 32
_SIGHTS_KEPT = 4096
_VIEWS_KEPT = 64
_ROUTES_KEPT = 512


Walk = tuple[Route, tuple[tuple[DoorId, int], ...]]
"""The squares that a piece crossed, and the doors that it opened, each with the number of squares before it."""


class Sights(NamedTuple):
    """The cached sight functions for one state of the doors."""

    sees: Callable[[Square, Square], bool]
    seen_from: Callable[[Square, int | None], frozenset[Square]]
    seen_from_any: Callable[[tuple[Square, ...], int | None], Mask]


class Routes(NamedTuple):
    """The route finders for one state of the doors.

    Each takes a start, a goal or a set of goals, and the squares to avoid.
    """

    grid: StepGrid
    to: Callable[[Square, Square, frozenset[Square]], Route | None]
    towards: Callable[[Square, Square, frozenset[Square]], Route]
    to_nearest: Callable[[Square, frozenset[Square], frozenset[Square]], Route | None]


class Layout:
    """Where a map's walls and doors are, with caches of the answers that depend only on that and on which are shut.

    A set of doors is passed as a bitset of their positions in `Map.doors`. A single door is named by its id.
    """

    def __init__(self, map: Map) -> None:
        self._map = map
        self._doorways = _doorways(map)
        self._positions = {door.id: position for position, door in enumerate(map.doors)}
        self._door_lines = [[to_line(face) for face in faces(door)] for door in map.doors]
        self.walls_and = lru_cache(_DOOR_STATES_KEPT)(self._walls_and)
        self.doors_crossed = lru_cache(_SIGHTS_KEPT)(self._doors_crossed)
        self.doors_in_reach = lru_cache(_SIGHTS_KEPT)(self._doors_in_reach)
        self.sights = lru_cache(_DOOR_STATES_KEPT)(self._sights)
        self.sights_along = lru_cache(_PAIRS_OF_WALKS_KEPT)(self._sights_along)
        self.routes = lru_cache(_DOOR_STATES_KEPT)(self._routes)

    def fits(self, map: Map) -> bool:
        """Whether another map has the same walls and doorways, and so can share this layout."""
        own = self._map
        same_walls = (map.width, map.height, map.walls, map.solid) == (own.width, own.height, own.walls, own.solid)
        return same_walls and _doorways(map) == self._doorways

    def door_bits(self, doors: Iterable[DoorId]) -> int:
        return bits_of([self._positions[door] for door in doors])

    def lines_of(self, door: DoorId) -> list[ExactLine]:
        """The lines that a door shuts: its own, or the four sides of the square that it fills."""
        return self._door_lines[self._positions[door]]

    @cached_property
    def index(self) -> WallIndex:
        """The spatial index. Its lines are the walls, followed by the lines of all the doors."""
        return WallIndex(self._map.width, self._map.height, [*self._walls, *chain.from_iterable(self._door_lines)])

    @cached_property
    def door_of_line(self) -> dict[int, DoorId]:
        """The door of each line in the index that is not a wall."""
        return {line: self._map.doors[position].id for line, position in self._position_of_line.items()}

    @cached_property
    def _position_of_line(self) -> dict[int, int]:
        positions = (position for position, lines in enumerate(self._door_lines) for _ in lines)
        return dict(enumerate(positions, len(self._walls)))

    def _doors_crossed(self, a: Square, b: Square) -> tuple[DoorId, ...]:
        """The doors on the step between two neighbours."""
        start, end = sorted((a, b), key=lambda at: (at[1], at[0]))
        heading = (end[0] - start[0], end[1] - start[1])
        if heading not in HEADINGS:
            return ()
        lines, doors = self.index.lines, self.door_of_line
        near = (line for line in members(self.index.around(centre_of(start), 2 * UNIT)) if line in doors)
        return tuple(sorted({doors[line] for line in near if start in stopped_steps([lines[line]], heading)}))

    def _doors_in_reach(self, closed_doors: int, square: Square) -> list[DoorId]:
        return door_reach.within_reach(self.index, self.walls_and(closed_doors), square, self.door_of_line)

    def _walls_and(self, doors: int) -> int:
        """A bitset of the index's lines that are walls, or belong to these doors."""
        shut = bits_of(line for line, position in self._position_of_line.items() if doors >> position & 1)
        return shut | (1 << len(self._walls)) - 1

    @cached_property
    def _walls(self) -> list[ExactLine]:
        """The map's walls, followed by the outline of its solid squares."""
        return [to_line(wall) for wall in (*self._map.walls, *outline(self._map.solid))]

    @cached_property
    def _grid(self) -> StepGrid:
        """The steps that could be taken if every door were open."""
        grid = StepGrid.bare(self._map.width, self._map.height).with_walls(self._walls[: len(self._map.walls)])
        return grid.without(grid.region(squares_of(self._map.solid)))

    def _sights(self, opaque_doors: int) -> Sights:
        solid = self.walls_and(opaque_doors)
        return Sights(
            lru_cache(_SIGHTS_KEPT)(partial(sight.sees, self.index, solid)),
            lru_cache(_VIEWS_KEPT)(partial(field_of_view.seen_from, self.index, solid)),
            lru_cache(_VIEWS_KEPT)(partial(field_of_view.seen_from_any, self.index, solid)),
        )

    def _sights_along(self, opaque_doors: int, watcher: Walk, other: Walk) -> tuple[bool, ...]:
        pairs = product(self._with_doors_shut(watcher), self._with_doors_shut(other))
        return tuple([self.sights(opaque_doors | ours | theirs).sees(a, b) for (a, ours), (b, theirs) in pairs])

    def _routes(self, shut_doors: int) -> Routes:
        shut = [self._map.doors[position] for position in members(shut_doors)]
        grid = self._grid.with_walls([to_line(door.bounds) for door in shut if not door.fills])
        grid = grid.without(grid.region(door.fills for door in shut if door.fills))
        return Routes(
            grid,
            lru_cache(_ROUTES_KEPT)(partial(routes.route, grid)),
            lru_cache(_ROUTES_KEPT)(partial(routes.route_towards, grid)),
            lru_cache(_ROUTES_KEPT)(partial(routes.route_to_nearest, grid)),
        )

    def _with_doors_shut(self, walk: Walk) -> list[tuple[Square, int]]:
        """Each square of a walk, with the doors that the piece had not opened yet when it stood there."""
        way, opened = walk
        return [(at, self.door_bits([door for door, until in opened if step < until])) for step, at in enumerate(way)]


def _doorways(map: Map) -> list[tuple[DoorId, Segment, Square | None]]:
    return [(door.id, door.bounds, door.fills) for door in map.doors]
