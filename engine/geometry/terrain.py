"""A map with its indexes for sight and routes. Each is built on first use, since most commands need few of them."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, lru_cache, partial

from ...journal.errors import Refusal
from ...journal.maps import Area, Map, Square
from ...projections.grid.lines import ExactLine, to_line
from ...projections.grid.steps import HEADINGS, stopped_steps
from . import field_of_view, routes, sight
from .bitsets import bits_of
from .routes import Route
from .sight import Blocked, Clear
from .squares import distance
from .step_grid import StepGrid
from .wall_index import WallIndex

_TERRAINS_KEPT = 8
_VIEWS_KEPT = 128


class Layout:
    """The indexes of a terrain that are slow to build, which stay the same when doors open or areas are marked."""

    def __init__(self, map: Map) -> None:
        self._map = map
        self.doors = [to_line(door.bounds) for door in map.doors]

    def fits(self, map: Map) -> bool:
        own = self._map
        return (map.width, map.height, map.walls) == (own.width, own.height, own.walls) and (
            [door.bounds for door in map.doors] == [door.bounds for door in own.doors]
        )

    @cached_property
    def _walls(self) -> list[ExactLine]:
        return [to_line(wall) for wall in self._map.walls]

    @cached_property
    def index(self) -> WallIndex:
        """The walls, followed by all the doors."""
        return WallIndex(self._map.width, self._map.height, self._walls + self.doors)

    @cached_property
    def grid(self) -> StepGrid:
        """The steps that could be taken if every door were open."""
        return StepGrid.bare(self._map.width, self._map.height).with_walls(self._walls)

    @cached_property
    def doorways(self) -> dict[frozenset[Square], tuple[int, ...]]:
        """The doors on each step that has any."""
        doorways: dict[frozenset[Square], tuple[int, ...]] = {}
        for number, door in enumerate(self.doors):
            for dx, dy in HEADINGS:
                for x, y in stopped_steps([door], (dx, dy)):
                    step = frozenset([(x, y), (x + dx, y + dy)])
                    doorways[step] = (*doorways.get(step, ()), number)
        return doorways


class Terrain:
    """Sight, distance and routes on one map. Questions of sight and routes refuse squares off the map."""

    distance = staticmethod(distance)

    def __init__(self, map: Map, layout: Layout) -> None:
        self.map = map
        self.layout = layout
        closed = bits_of(number for number, door in enumerate(map.doors) if door.closed)
        self._solid = closed << len(map.walls) | (1 << len(map.walls)) - 1
        self._grids: dict[bool, StepGrid] = {}

    def contains(self, square: Square) -> bool:
        return 0 <= square[0] < self.map.width and 0 <= square[1] < self.map.height

    def require(self, *squares: Square) -> None:
        """Refuse any square that is off the map."""
        for square in squares:
            if not self.contains(square):
                typed = f"{square[0]},{square[1]}"
                raise Refusal(
                    f"Square {typed} is off the map.",
                    f"Its squares run from 0,0 to {self.map.width - 1},{self.map.height - 1}.",
                    word=typed,
                )

    def area_at(self, square: Square) -> Area | None:
        """The last area that was marked over a square."""
        x, y = square
        for area in reversed(self.map.areas):
            (x1, y1), (x2, y2) = area.first, area.last
            if min(x1, x2) <= x <= max(x1, x2) and min(y1, y2) <= y <= max(y1, y2):
                return area
        return None

    def sees(self, a: Square, b: Square) -> bool:
        """Whether two clear lines join one corner of A to two corners of B. It need not be mutual."""
        self.require(a, b)
        return sight.sees(self.layout.index, self._solid, a, b)

    def explain_sight(self, a: Square, b: Square) -> Clear | Blocked:
        """Why A sees B, or why not. This is for the GM: it names secret doors too."""
        self.require(a, b)
        return sight.explain(self.layout.index, self._solid, a, b, first_door=len(self.map.walls))

    def seen_from(self, a: Square, reach: int | None = None) -> frozenset[Square]:
        """Every square that A sees, itself included, up to a distance of `reach`."""
        self.require(a)
        return frozenset() if reach is not None and reach < 0 else self._view(a, reach)

    def route(
        self, start: Square, goal: Square, *, blocked: Collection[Square] = (), through_doors: bool = False
    ) -> Route | None:
        """A shortest walk that enters no `blocked` square, or None if there is none.

        `through_doors` takes closed doors for open, unless they are secret.
        """
        self.require(start, goal)
        grid = self._grid(through_doors)
        return routes.route(grid, start, goal, grid.region(set(blocked) - {start}))

    def route_towards(
        self, start: Square, goal: Square, *, blocked: Collection[Square] = (), through_doors: bool = False
    ) -> Route:
        """The route to the goal, or else to the nearest square to it that can be reached."""
        self.require(start, goal)
        grid = self._grid(through_doors)
        avoid = grid.region(set(blocked) - {start})
        return (
            routes.route(grid, start, goal, avoid)
            or routes.route(grid, start, routes.nearest_reachable(grid, start, goal, avoid), avoid)
            or ()
        )

    def rings(self, start: Square) -> Iterator[list[Square]]:
        """The start, then the squares one step from it, then two, for as far as a walk can go."""
        self.require(start)
        grid = self._grid(through_doors=False)
        return (list(grid.squares(wave)) for wave in grid.waves(grid.region([start])))

    def doors_crossed(self, a: Square, b: Square) -> tuple[int, ...]:
        """The places in `map.doors` of the doors, open or closed, on the step between two neighbours."""
        return self.layout.doorways.get(frozenset([a, b]), ())

    @cached_property
    def _view(self) -> Callable[[Square, int | None], frozenset[Square]]:
        """A screen asks again at every redraw, when most guards have not moved."""
        return lru_cache(_VIEWS_KEPT)(partial(field_of_view.seen_from, self.layout.index, self._solid))

    def _grid(self, through_doors: bool) -> StepGrid:
        if through_doors not in self._grids:
            shut = [
                line
                for line, door in zip(self.layout.doors, self.map.doors, strict=True)
                if door.closed and (door.secret or not through_doors)
            ]
            self._grids[through_doors] = self.layout.grid.with_walls(shut)
        return self._grids[through_doors]


_recent: deque[Terrain] = deque(maxlen=_TERRAINS_KEPT)


def terrain_of(map: Map) -> Terrain:
    """The terrain of a map, from a cache. A map with the same walls and doors as a recent one shares its layout."""
    # Hashing a map would visit every wall, so look for the very same object first.
    recent = tuple(_recent)  # A copy, since a screen may ask from another thread.
    for terrain in recent:
        if terrain.map is map:
            return terrain
    layout = next((terrain.layout for terrain in recent if terrain.layout.fits(map)), None)
    terrain = Terrain(map, layout or Layout(map))
    _recent.appendleft(terrain)
    return terrain
