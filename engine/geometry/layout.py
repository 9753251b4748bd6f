"""What maps with the same walls and doors share, whichever doors are open: their indexes, and answers so far.

Odds play a line thousands of times, and each play makes new maps as guards open doors. So answers are cached by
which doors are in the way, and not by which map asked. Each index is built on first use.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import NamedTuple

from ...journal.maps import Map, Square
from ...projections.grid.lines import ExactLine, to_line
from ...projections.grid.solid import faces, outline
from ...projections.grid.steps import HEADINGS, stopped_steps
from . import field_of_view, routes, sight
from .bitsets import bits_of, members
from .routes import Route
from .step_grid import StepGrid
from .wall_index import WallIndex

_DOOR_STATES_KEPT = 32
"""The rest are for each of these."""
_SIGHTS_KEPT = 4096
_VIEWS_KEPT = 64
_ROUTES_KEPT = 512


class Sights(NamedTuple):
    sees: Callable[[Square, Square], bool]
    seen_from: Callable[[Square, int | None], frozenset[Square]]


class Routes(NamedTuple):
    """Each takes a start, a goal or a choice of goals, and the squares to keep off."""

    grid: StepGrid
    to: Callable[[Square, Square, frozenset[Square]], Route | None]
    towards: Callable[[Square, Square, frozenset[Square]], Route]
    to_nearest: Callable[[Square, frozenset[Square], frozenset[Square]], Route | None]


class Layout:
    """A set of doors is a bitset of their places in `Map.doors`."""

    def __init__(self, map: Map) -> None:
        self._map = map
        self._places = [(door.bounds, door.fills) for door in map.doors]
        self.doors = [[to_line(face) for face in faces(door)] for door in map.doors]
        """The lines that each shuts: one, or the four sides of the square that it fills."""
        self.walls_and = lru_cache(_DOOR_STATES_KEPT)(self._walls_and)
        self.sights = lru_cache(_DOOR_STATES_KEPT)(self._sights)
        self.routes = lru_cache(_DOOR_STATES_KEPT)(self._routes)

    def fits(self, map: Map) -> bool:
        own = self._map
        same_walls = (map.width, map.height, map.walls, map.solid) == (own.width, own.height, own.walls, own.solid)
        return same_walls and [(door.bounds, door.fills) for door in map.doors] == self._places

    @cached_property
    def index(self) -> WallIndex:
        """The walls, followed by the lines of all the doors."""
        return WallIndex(self._map.width, self._map.height, [*self._walls, *chain.from_iterable(self.doors)])

    @cached_property
    def door_of_line(self) -> dict[int, int]:
        """For each line of the index that is no wall, the place of its door."""
        return dict(enumerate((door for door, lines in enumerate(self.doors) for _ in lines), len(self._walls)))

    @cached_property
    def doorways(self) -> dict[frozenset[Square], tuple[int, ...]]:
        """The doors on each step that has any."""
        doorways: dict[frozenset[Square], tuple[int, ...]] = {}
        for number, lines in enumerate(self.doors):
            for dx, dy in HEADINGS:
                for x, y in set(stopped_steps(lines, (dx, dy))):
                    step = frozenset([(x, y), (x + dx, y + dy)])
                    doorways[step] = (*doorways.get(step, ()), number)
        return doorways

    def _walls_and(self, doors: int) -> int:
        """The set of the index's lines that are walls, or belong to these doors."""
        shut = bits_of(line for line, door in self.door_of_line.items() if doors >> door & 1)
        return shut | (1 << len(self._walls)) - 1

    @cached_property
    def _walls(self) -> list[ExactLine]:
        """With the outline of the solid squares."""
        return [to_line(wall) for wall in (*self._map.walls, *outline(self._map.solid))]

    @cached_property
    def _grid(self) -> StepGrid:
        """The steps that could be taken if every door were open."""
        return StepGrid.bare(self._map.width, self._map.height).with_walls(self._walls)

    def _sights(self, opaque_doors: int) -> Sights:
        solid = self.walls_and(opaque_doors)
        return Sights(
            lru_cache(_SIGHTS_KEPT)(partial(sight.sees, self.index, solid)),
            lru_cache(_VIEWS_KEPT)(partial(field_of_view.seen_from, self.index, solid)),
        )

    def _routes(self, shut_doors: int) -> Routes:
        grid = self._grid.with_walls([line for number in members(shut_doors) for line in self.doors[number]])
        return Routes(
            grid,
            lru_cache(_ROUTES_KEPT)(partial(routes.route, grid)),
            lru_cache(_ROUTES_KEPT)(partial(routes.route_towards, grid)),
            lru_cache(_ROUTES_KEPT)(partial(routes.route_to_nearest, grid)),
        )
