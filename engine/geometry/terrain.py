"""The questions that can be asked of a map."""

from collections import deque
from collections.abc import Collection, Iterator
from functools import cached_property

from ...journal.errors import Refusal
from ...journal.maps import Area, Map, Square
from ...projections.grid.lines import UNIT
from . import door_reach, sight
from .layout import Layout, Routes, Sights
from .routes import Route
from .sight import Blocked, Clear
from .squares import distance

_TERRAINS_KEPT = 8


class Terrain:
    """Sight, distance and routes on one map. Questions of sight and routes refuse squares off the map."""

    distance = staticmethod(distance)

    def __init__(self, map: Map, layout: Layout) -> None:
        self.map = map
        self.layout = layout
        # Bitsets of places in `map.doors`.
        self._closed = self._windows = self._secret = 0
        for number, door in enumerate(map.doors):
            if door.closed:
                self._closed |= 1 << number
            if door.window:
                self._windows |= 1 << number
            if door.secret:
                self._secret |= 1 << number
        self._opaque = self._closed & ~self._windows

    def contains(self, square: Square) -> bool:
        return 0 <= square[0] < self.map.width and 0 <= square[1] < self.map.height

    def require(self, *squares: Square) -> None:
        """Refuse any square that is off the map."""
        width, height = self.map.width, self.map.height
        for x, y in squares:
            if not (0 <= x < width and 0 <= y < height):
                typed = f"{x},{y}"
                raise Refusal(
                    f"Square {typed} is off the map.",
                    f"Its squares run from 0,0 to {width - 1},{height - 1}.",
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
        """Whether A sees B, by the corner rule. It need not be mutual."""
        self.require(a, b)
        return self._sights.sees(a, b)

    def explain_sight(self, a: Square, b: Square) -> Clear | Blocked:
        """Why A sees B, or why not. This is for the GM: it names secret doors too."""
        self.require(a, b)
        windows = [number for number, door in enumerate(self.map.doors) if door.window]
        return sight.explain(self.layout.index, self.layout.walls_and(self._opaque), a, b, len(self.map.walls), windows)

    def seen_from(self, a: Square, reach: int | None = None) -> frozenset[Square]:
        """Every square that A sees, itself included, up to a distance of `reach`."""
        self.require(a)
        return frozenset() if reach is not None and reach < 0 else self._sights.seen_from(a, reach)

    def route(
        self,
        start: Square,
        goal: Square,
        *,
        blocked: Collection[Square] = (),
        through_doors: bool = False,
        through_windows: bool = False,
    ) -> Route | None:
        """A shortest walk that enters no `blocked` square, or None if there is none.

        `through_doors` takes closed doors for open, and `through_windows` closed windows, unless they are secret.
        """
        self.require(start, goal)
        return self._routes(through_doors, through_windows).to(start, goal, frozenset(blocked))

    def route_towards(
        self, start: Square, goal: Square, *, blocked: Collection[Square] = (), through_doors: bool = False
    ) -> Route:
        """The route to the goal, or else to the nearest square to it that can be reached."""
        self.require(start, goal)
        return self._routes(through_doors, False).towards(start, goal, frozenset(blocked))

    def rings(self, start: Square) -> Iterator[list[Square]]:
        """The start, then the squares one step from it, then two, for as far as a walk can go."""
        self.require(start)
        grid = self._routes(through_doors=False, through_windows=False).grid
        return (list(grid.squares(wave)) for wave in grid.waves(grid.region([start])))

    def doors_crossed(self, a: Square, b: Square) -> tuple[int, ...]:
        """The places in `map.doors` of the doors, open or closed, on the step between two neighbours."""
        return self.layout.doorways.get(frozenset([a, b]), ())

    def doors_in_reach(self, square: Square) -> list[int]:
        """The places in `map.doors` of those within arm's length, with no wall, closed door or window between."""
        self.require(square)
        shut, first = self.layout.walls_and(self._closed), len(self.map.walls)
        return [number - first for number in door_reach.within_reach(self.layout.index, shut, square, first)]

    def distance_to_door(self, square: Square, door: int) -> float:
        """In squares, from the centre to the door's nearest part."""
        return door_reach.distance_to(square, self.layout.doors[door]) / UNIT

    @cached_property
    def _sights(self) -> Sights:
        return self.layout.sights(self._opaque)

    def _routes(self, through_doors: bool, through_windows: bool) -> Routes:
        opened = (~self._windows if through_doors else 0) | (self._windows if through_windows else 0)
        return self.layout.routes(self._closed & (self._secret | ~opened))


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
