"""`Terrain`, which answers questions about sight, routes and doors on one map."""

from collections import deque
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import product
from typing import TypedDict, Unpack

from ...journal.maps import Area, DoorId, Map, Square
from ...projections.board.grid.masks import Mask
from ...projections.board.grid.strips import holds
from . import door_reach, sight
from .layout import Layout, Routes, Sights, Walk
from .routes import Route
from .sight import Blocked, Clear
from .squares import distance, off_the_map

_TERRAINS_KEPT = 8


class PassableDoors(TypedDict, total=False):
    """Which closed doors a route may pass through."""

    through_doors: bool
    through_windows: bool
    through_locks: bool
    """Unless this is set, locked doors and windows stay shut."""
    through_secrets: bool
    """Unless this is set, secret doors stay shut."""
    besides: Collection[DoorId]
    """These doors stay shut whatever else is set."""


class Terrain:
    """Sight, distance and routes on one map. Questions of sight and routes refuse squares off the map."""

    distance = staticmethod(distance)

    def __init__(self, map: Map, layout: Layout) -> None:
        self.map = map
        self.layout = layout
        # Bitsets of positions in `map.doors`.
        self._closed = self._windows = self._secret = self._locked = 0
        for number, door in enumerate(map.doors):
            if door.closed:
                self._closed |= 1 << number
            if door.window:
                self._windows |= 1 << number
            if door.secret:
                self._secret |= 1 << number
            if door.locked:
                self._locked |= 1 << number
        self._opaque = self._closed & ~self._windows

    def contains(self, square: Square) -> bool:
        return 0 <= square[0] < self.map.width and 0 <= square[1] < self.map.height

    def require(self, *squares: Square) -> None:
        """Refuse any square that is off the map."""
        width, height = self.map.width, self.map.height
        for x, y in squares:
            if not (0 <= x < width and 0 <= y < height):
                raise off_the_map(self.map, (x, y))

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

    def sights_along(self, watcher: Walk, other: Walk) -> tuple[bool, ...]:
        """Whether the watcher sees the other, for every pair of a square of its walk and a square of the other's."""
        self.require(watcher[0][0], other[0][0])
        return self.layout.sights_along(self._opaque, watcher, other)

    def explain_sight(self, a: Square, b: Square) -> Clear | Blocked:
        """Why A sees B, or why not. This is for the GM: it names secret doors too."""
        self.require(a, b)
        layout, windows = self.layout, {door.id for door in self.map.doors if door.window}
        return sight.explain(layout.index, layout.walls_and(self._opaque), a, b, layout.door_of_line, windows)

    def seen_from(self, a: Square, reach: int | None = None) -> frozenset[Square]:
        """Every square that A sees, itself included, up to a distance of `reach`."""
        self.require(a)
        return frozenset() if reach is not None and reach < 0 else self._sights.seen_from(a, reach)

    def seen_from_any(self, squares: Collection[Square], reach: int | None = None) -> Mask:
        """Every square that any of the squares sees."""
        self.require(*squares)
        return self._sights.seen_from_any(tuple(squares), reach)

    def route(
        self, start: Square, goal: Square, *, blocked: Collection[Square] = (), **passing: Unpack[PassableDoors]
    ) -> Route | None:
        """A shortest walk that enters no `blocked` square, or None if there is none."""
        self.require(start, goal)
        return self._routes(**passing).to(start, goal, frozenset(blocked))

    def route_towards(
        self, start: Square, goal: Square, *, blocked: Collection[Square] = (), **passing: Unpack[PassableDoors]
    ) -> Route:
        """The route to the goal, or else to the nearest square to it that can be reached."""
        self.require(start, goal)
        return self._routes(**passing).towards(start, goal, frozenset(blocked))

    def route_to_nearest(
        self,
        start: Square,
        goals: Collection[Square],
        *,
        blocked: Collection[Square] = (),
        **passing: Unpack[PassableDoors],
    ) -> Route | None:
        """The route to whichever goal is the fewest steps away, or None if none can be reached."""
        self.require(start)
        return self._routes(**passing).to_nearest(start, frozenset(goals), frozenset(blocked))

    def rings(self, start: Square) -> Iterator[list[Square]]:
        """The start, then the squares one step from it, then two, for as far as a walk can go."""
        self.require(start)
        grid = self._routes().grid
        return (list(grid.squares(wave)) for wave in grid.waves(grid.region([start])))

    def doors_crossed(self, a: Square, b: Square) -> tuple[DoorId, ...]:
        """The doors, open or closed, on the step between two neighbours."""
        return self.layout.doors_crossed(a, b)

    def doors_in_reach(self, square: Square) -> list[DoorId]:
        """The doors within arm's length, with no wall, closed door or window between."""
        self.require(square)
        return list(self.layout.doors_in_reach(self._closed, square))

    def nearest_doors(self, square: Square) -> list[DoorId]:
        """The nearest of the doors in reach, which can be several.

        A door that fills the square is always the nearest.
        """
        away = {
            door: min(door_reach.distance_to(square, line) for line in self.layout.lines_of(door))
            for door in self.doors_in_reach(square)
        }
        filling = [door for door in away if self.map.door(door).fills == square]
        return filling or [door for door in away if away[door] == min(away.values())]

    def squares_at_door(self, door: DoorId) -> frozenset[Square]:
        """The squares from which a door can be opened, on either side."""
        x1, y1, x2, y2 = self.map.door(door).bounds
        columns = range(max(int(min(x1, x2)) - 1, 0), min(int(max(x1, x2)) + 2, self.map.width))
        rows = range(max(int(min(y1, y2)) - 1, 0), min(int(max(y1, y2)) + 2, self.map.height))
        around = (at for at in product(columns, rows) if at != self.map.door(door).fills)
        return frozenset(at for at in around if not holds(self.map.solid, at) and door in self.doors_in_reach(at))

    @cached_property
    def _sights(self) -> Sights:
        return self.layout.sights(self._opaque)

    def _routes(self, **passing: Unpack[PassableDoors]) -> Routes:
        opened = ~self._windows if passing.get("through_doors") else 0
        opened |= self._windows if passing.get("through_windows") else 0
        barred = self.layout.door_bits(passing.get("besides", ()))
        barred |= 0 if passing.get("through_secrets") else self._secret
        barred |= 0 if passing.get("through_locks") else self._locked
        return self.layout.routes(self._closed & (barred | ~opened))


_recent: deque[Terrain] = deque(maxlen=_TERRAINS_KEPT)


def terrain_of(map: Map) -> Terrain:
    """The terrain of a map, from a cache. A map with the same walls and doors as a recent one shares its layout."""
    # Hashing a map would visit every wall, so look for the very same object first.
    if _recent and (newest := _recent[0]).map is map:
        return newest
    recent = tuple(_recent)  # A copy, since a screen may ask from another thread.
    for terrain in recent:
        if terrain.map is map:
            return terrain
    layout = next((terrain.layout for terrain in recent if terrain.layout.fits(map)), None)
    terrain = Terrain(map, layout or Layout(map))
    _recent.appendleft(terrain)
    return terrain
