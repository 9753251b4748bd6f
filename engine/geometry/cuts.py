"""Working out what a new wall or door replaces, and what `erase` removes.

A typed line runs between corners, but on a map that was drawn as text the walls and doors are whole squares, called
blocks here. A line along the side of a block means that block. If there is one on each side, the line means the one
below it or to its right, since that is the square which its corners name.
"""

from collections.abc import Iterator
from math import dist, floor
from typing import NamedTuple

from msgspec.structs import replace

from ...journal.errors import Refusal
from ...journal.events import MapCut
from ...journal.maps import Door, DoorId, Map, Segment, Square
from ...projections.board.grid.lines import HAIRLINE, UNIT, ExactLine, centre_of, nearest_point, to_line, to_segment
from ...projections.board.grid.steps import stopped_steps
from ...projections.board.grid.strips import holds, strips_of
from .edit_index import doors_of, walls_of
from .gaps import bridges
from .openings import clipped, covers, length_of, line_across, settled, split_along, without

_ERASER = 0.6
"""How far to each side `erase` reaches, in squares, for a wall that is off the grid and is drawn on its line."""


class Clearing(NamedTuple):
    """What must be changed to make way for a new wall or door."""

    cut: MapCut | None
    patches: tuple[Segment, ...] = ()
    """Short walls that seal what the cut would leave open."""


class NewDoor(NamedTuple):
    clearing: Clearing
    door: Door
    """The new door, closed. If it wholly covers any doors it has the id of the first, which the cut leaves standing."""


def for_walls(map: Map, walls: tuple[Segment, ...]) -> Clearing:
    """The clearing for new walls, in which doors lose the parts that lie along them. It does not add the walls."""
    cutter = _Cutter(map)
    patches = [patch for wall in walls for patch in cutter.cut_doors(to_line(wall))]
    return Clearing(cutter.cut(walls, told=False), _segments(patches))


def for_door(map: Map, typed: Segment) -> NewDoor:
    """A new door along a typed line, with the clearing that makes way for it."""
    cutter = _Cutter(map)
    if blocks := cutter.blocks_along(typed):
        return _for_doorway(map, cutter, typed, blocks)
    if typed[:2] == typed[2:]:
        x, y = floor(typed[0]), floor(typed[1])
        if map.solid and x in range(map.width) and y in range(map.height):
            return NewDoor(Clearing(None), _door_on(map, (x, y)))
        raise Refusal("It needs a corner at each end.", "For example: `door 5,2 5,3`.")
    near = sorted(_lines_near(map, to_line(typed)))
    line = settled(to_line(typed), near)
    lost = cutter.cut_doors(line)
    cutter.cut_walls(line)
    patches = [part for patch in lost for part in without(patch, line)]
    if not all(covers(line, split.along) for other in near if (split := split_along(other, line))):
        patches += cutter.bridges(line, patches)
    replaced = min((door for door, left in cutter.doors.items() if left is None), default=None)
    if replaced is not None:
        del cutter.doors[replaced]
    clearing = Clearing(cutter.cut((typed,), told=False), _segments(patches))
    return NewDoor(clearing, Door(to_segment(line), id=replaced or cutter.new_door_id()))


def erased(map: Map, lines: tuple[Segment, ...]) -> MapCut | None:
    """The cut that erases all that lies along the lines, or None if nothing does.

    A line of no length means its square.
    """
    cutter = _Cutter(map)
    for segment in lines:
        for square in cutter.blocks_along(segment):
            cutter.clear(square)
        if segment[:2] != segment[2:]:
            cutter.cut_doors(to_line(segment))
            cutter.cut_walls(to_line(segment))
            cutter.open_steps(segment)
    return cutter.cut(lines, told=True)


def stands_free(map: Map, door: Door) -> bool:
    """Whether no wall or door meets either end of a door. One that runs across the whole map needs no wall."""
    ends = door.bounds[:2], door.bounds[2:]
    if all(x in (0, map.width) or y in (0, map.height) for x, y in ends) and _crosses(map, door.bounds):
        return False
    if door.fills:
        x, y = door.fills
        return not any(_is_block(map, at) for at in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)))
    own = to_line(door.bounds)
    others = _lines_near(map, own) - {own}
    meets_line = any(dist(end, nearest_point(end, line)) < HAIRLINE for end in (own[:2], own[2:]) for line in others)
    around = ((floor(x) - dx, floor(y) - dy) for x, y in ends for dx in (0, 1) for dy in (0, 1))
    return not (meets_line or any(_is_block(map, at) for at in around))


def _crosses(map: Map, segment: Segment) -> bool:
    x, y = (segment[0] + segment[2]) / 2, (segment[1] + segment[3]) / 2
    return 0 < x < map.width and 0 < y < map.height


def _for_doorway(map: Map, cutter: "_Cutter", typed: Segment, blocks: list[Square]) -> NewDoor:
    """A door that is put into a drawing's wall fills a square, as those drawn there do."""
    square, *more = blocks
    if more or dist(typed[:2], typed[2:]) > 1:
        x, y = square
        raise Refusal("In a drawn wall, a door or a window fills one square.", f"Give that square alone: `{x},{y}`.")
    if old := door_filling(map, square):
        return NewDoor(Clearing(None), Door(old.bounds, fills=square, id=old.id))
    cutter.clear(square)
    return NewDoor(Clearing(cutter.cut((typed,), told=False)), _door_on(map, square))


def _door_on(map: Map, square: Square) -> Door:
    return Door(line_across(square, lambda at: _is_block(map, at)), fills=square, id=map.last_door + 1)


class _Cutter:
    """Collects the changes for one `MapCut`. Each line cuts what the earlier lines have left."""

    def __init__(self, map: Map) -> None:
        self._map = map
        self._walls: dict[Segment, list[ExactLine]] = {}
        self._cleared: set[Square] = set()
        self._last_door = map.last_door
        self.doors: dict[DoorId, Door | None] = {}
        """What is left of each door that has been cut."""

    def cut(self, along: tuple[Segment, ...], *, told: bool) -> MapCut | None:
        """The event for all that has been cut, or None if nothing has."""
        if not (self._walls or self.doors or self._cleared):
            return None
        walls = {
            self._map.wall_id(position): _segments(left)
            for wall, left in self._walls.items()
            for position in walls_of(self._map).positions(wall)
        }
        by_id = dict(sorted(walls.items())), dict(sorted(self.doors.items()))
        return MapCut(along, *by_id, strips_of(self._cleared), visibility="public" if told else "gm", told=told)

    def new_door_id(self) -> DoorId:
        self._last_door += 1
        return self._last_door

    def cut_walls(self, line: ExactLine) -> None:
        for wall, parts in self._walls_near(line).items():
            if (left := [kept for part in parts for kept in without(part, line)]) != parts:
                self._walls[wall] = left

    def cut_doors(self, line: ExactLine) -> list[ExactLine]:
        """Cuts a line out of the doors.

        Returns the lost parts that the line does not cover exactly, which would be cracks.
        """
        cracks: list[ExactLine] = []
        for door in [door for door in self._doors_near(line) if _lies_along(door, line)]:
            split = None if door.fills else split_along(to_line(door.bounds), line)
            along, rest = split or (line, [])
            first, *second = [replace(door, bounds=to_segment(p)) for p in rest if length_of(p) >= HAIRLINE] or [None]
            self.doors[door.id] = first
            for part in filter(None, second):  # The door was cut in two, so its second part is a new door.
                new = replace(part, id=self.new_door_id())
                self.doors[new.id] = new
            lost = [along, *(part for part in rest if length_of(part) < HAIRLINE)]
            cracks += [part for part in lost if not covers(line, part)]
        return cracks

    def open_steps(self, segment: Segment) -> None:
        """Removes any off-grid wall or door that still stops a step across a grid line, since the terminal draws it on
        that line.
        """
        left, top, right, bottom = (*map(min, (segment[::2], segment[1::2])), *map(max, (segment[::2], segment[1::2])))
        if left != right and top != bottom:
            return
        line, (dx, dy) = to_line(segment), (1, 0) if left == right else (0, 1)
        steps = set(stopped_steps([line], (dx, dy)))
        band = left - dx * _ERASER, top - dy * _ERASER, right + dx * _ERASER, bottom + dy * _ERASER

        def stops(other: ExactLine) -> bool:
            return not steps.isdisjoint(stopped_steps([other], (dx, dy)))

        for wall, parts in self._walls_near(line).items():
            if any(map(stops, parts)):
                self._walls[wall] = [kept for p in parts for kept in (_outside(p, band) if stops(p) else [p])]
        for door in doors_of(self._map).near(line):
            if not door.fills and stops(to_line(door.bounds)):
                self.doors.setdefault(door.id, None)

    def bridges(self, door: ExactLine, patches: list[ExactLine]) -> list[ExactLine]:
        """The walls that close hairline gaps around a new door."""
        walls = [part for parts in self._walls_near(door).values() for part in parts]
        lines = [*sorted(walls), *patches, *(to_line(other.bounds) for other in self._doors_near(door)), door]
        ends = [end for line in lines for end in (line[:2], line[2:]) if dist(end, nearest_point(end, door)) < UNIT / 2]
        return bridges(self._map.width, self._map.height, lines, ends)

    def blocks_along(self, segment: Segment) -> list[Square]:
        """The blocks that a line means: solid squares, and squares that doors fill."""
        if not (self._map.solid or any(door.fills for door in doors_of(self._map).near(to_line(segment)))):
            return []
        blocks = (next((at for at in beside if _is_block(self._map, at)), None) for beside in _squares_beside(segment))
        return list(filter(None, blocks))

    def clear(self, square: Square) -> None:
        if door := door_filling(self._map, square):
            self.doors[door.id] = None
        else:
            self._cleared.add(square)

    def _walls_near(self, line: ExactLine) -> dict[Segment, list[ExactLine]]:
        return {wall: self._walls.get(wall, [to_line(wall)]) for wall in walls_of(self._map).near(line)}

    def _doors_near(self, line: ExactLine) -> list[Door]:
        """What is left of the doors near a line, and of those that have been cut already, in the order of their ids."""
        doors = {door.id: door for door in doors_of(self._map).near(line)} | self.doors
        return [door for _, door in sorted(doors.items()) if door]


def _segments(lines: list[ExactLine]) -> tuple[Segment, ...]:
    return tuple(map(to_segment, lines))


def _lines_near(map: Map, line: ExactLine) -> set[ExactLine]:
    doors = (door.bounds for door in doors_of(map).near(line) if not door.fills)
    return {to_line(segment) for segment in (*walls_of(map).near(line), *doors)}


def _lies_along(door: Door, line: ExactLine) -> bool:
    """Whether a door lies along a line.

    One that fills a square lies along that square's front and back, but not its jambs.
    """
    x1, y1, x2, y2 = to_line(door.bounds)
    dx, dy = (UNIT // 2, 0) if x1 == x2 else (0, UNIT // 2)
    shifts = ((dx, dy), (-dx, -dy)) if door.fills else ((0, 0),)
    return any(split_along((x1 + x, y1 + y, x2 + x, y2 + y), line) for x, y in shifts)


def _outside(wall: ExactLine, rectangle: Segment) -> list[ExactLine]:
    """The parts of a wall that lie outside a rectangle."""
    inside = clipped(to_segment(wall), rectangle)
    if inside is None:
        return [wall]
    first, last = to_line(inside)[:2], to_line(inside)[2:]
    return [a + b for a, b in ((wall[:2], first), (last, wall[2:])) if a != b]


def _squares_beside(segment: Segment) -> Iterator[tuple[Square, ...]]:
    """For each square's length of a line, the square that it crosses or the two squares that it divides."""
    x1, y1, x2, y2 = segment
    parts = round(max(abs(x2 - x1), abs(y2 - y1)))
    if not parts:
        yield ((floor(x1), floor(y1)),)
    for part in range(parts):
        x, y = (floor(a + (b - a) * (part + 0.5) / parts) for a, b in ((x1, x2), (y1, y2)))
        yield (x, y), (x - (x1 == x2), y - (y1 == y2))


def door_filling(map: Map, square: Square) -> Door | None:
    return next(
        (door for door in doors_of(map).near(centre_of(square) + centre_of(square), 0) if door.fills == square), None
    )


def _is_block(map: Map, square: Square) -> bool:
    return holds(map.solid, square) or door_filling(map, square) is not None
