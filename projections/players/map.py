"""The map as players may know it. Like the rest of their view, it is built afresh from the fields listed here."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from ...journal import events as ev
from ...journal.fog import Fog
from ...journal.maps import Area, Door, Map, Room, Segment, Square
from ..board import Board
from ..board.grid.joined_walls import seamless
from ..board.grid.lines import to_line
from ..board.grid.masks import has, strips_in, unpacked
from ..board.grid.solid import solid_to_players
from ..board.grid.steps import HEADINGS, stopped_steps
from ..board.grid.strips import rectangles, squares_of
from ..board.rooms import room_at

MARKED: tuple[Literal["shadow", "cover"], ...] = ("shadow", "cover")
SOLID = "solid"

_Layers = tuple[tuple[str, bytes], ...]

_latest: tuple[Map | None, Map] = (None, Map(0, 0))


def public_map(laid: Map, fog: Fog | None) -> Map:
    """The map as players know it.

    While it does not change, the same object is returned, since a map is large and a replay asks for it at every step.
    """
    global _latest
    if fog:
        ground, rooms = tuple(fog.ground.items()), tuple(fog.rooms.items())
        return _as_last_seen(laid.width, laid.height, fog.walls, fog.doors, ground, rooms)
    if (latest := _latest)[0] is not laid:
        _latest = latest = (laid, _without_secrets(laid))
    return latest[1]


def public_walls(laid: Map) -> tuple[Segment, ...]:
    """The walls as players see them. Secret doors are joined to the walls, so that no seam shows where they are."""
    return seamless((*laid.walls, *(door.bounds for door in laid.doors if door.secret and not door.fills)))


def public_door(door: Door) -> Door:
    """A door as players know it. It counts as locked only once a PC has tried it.

    It has no id, since the gaps between ids would tell players of secret and unseen doors.
    """
    locked = door.locked and door.tried
    return Door(door.bounds, door.closed, door.secret, door.window, locked, locked, door.fills)


def public_move(name: str, move: ev.Moved, board: Board) -> ev.Moved:
    """A move as players get it.

    One through a secret door tells only where it ended, or its trail would show the door.
    """
    before, after = public_square(move.before, board), public_square(move.after, board)
    room = public_room(after, board)
    if before and after and board.map and not _passes_secret_door((before, *move.way, after), board.map):
        return ev.Moved(name, before, after, move.way, public_room(before, board), room, told=move.told)
    left = None if after else before
    return ev.Moved(name, left, after, (), public_room(left, board), room, told=move.told)


def public_square(square: Square | None, board: Board) -> Square | None:
    """The square, or None if a secret door fills it. Players take such a square for solid wall."""
    doors = board.map.doors if square and board.map and board.map.solid else ()
    return None if any(door.secret and door.fills == square for door in doors) else square


def public_room(square: Square | None, board: Board) -> str:
    if not (square and board.map and board.fog):
        return room_at(board.map, square)
    rooms = board.fog.rooms.items()
    return next((name for name, squares in rooms if has(unpacked(squares), square, board.map.width)), "")


def _without_secrets(laid: Map) -> Map:
    doors = _in_order(public_door(door) for door in laid.doors if not door.secret)
    areas = tuple(Area(area.kind, area.first, area.last) for area in laid.areas if not area.secret)
    rooms = tuple(Room(room.name, room.squares) for room in laid.rooms)
    return Map(laid.width, laid.height, public_walls(laid), doors, areas, solid_to_players(laid), rooms, laid.picture)


@lru_cache(1)
def _as_last_seen(
    width: int, height: int, walls: tuple[Segment, ...], doors: tuple[Door, ...], ground: _Layers, rooms: _Layers
) -> Map:
    """The map that players remember.

    It has no picture, since the picture's hash depends on pixels that nobody has seen.
    """
    strips = {kind: strips_in(unpacked(squares), width) for kind, squares in ground}
    areas = tuple(Area(kind, *corners) for kind in MARKED for corners in rectangles(squares_of(strips.get(kind, ()))))
    named = tuple(Room(name, strips_in(unpacked(squares), width)) for name, squares in sorted(rooms))
    return Map(width, height, seamless(walls), _in_order(doors), areas, strips.get(SOLID, ()), named)


def _in_order(doors: Iterable[Door]) -> tuple[Door, ...]:
    """Sort doors by position. The GM's order would show where secret and unseen doors come among them."""
    return tuple(sorted(doors, key=lambda door: door.bounds))


def _passes_secret_door(path: tuple[Square, ...], laid: Map) -> bool:
    doors = [door for door in laid.doors if door.secret and not door.closed]
    if not doors:
        return False
    lines = [to_line(door.bounds) for door in doors if not door.fills]
    shut = {frozenset([(x, y), (x + dx, y + dy)]) for dx, dy in HEADINGS for x, y in stopped_steps(lines, (dx, dy))}
    filled = {door.fills for door in doors}
    return any(frozenset(step) in shut or _cuts(*step, filled) for step in pairwise(path))


def _cuts(a: Square, b: Square, filled: set[Square | None]) -> bool:
    """Whether a step enters, leaves or cuts the corner of one of the squares."""
    is_step = max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1
    return is_step and not filled.isdisjoint((a, b, (a[0], b[1]), (b[0], a[1])))
