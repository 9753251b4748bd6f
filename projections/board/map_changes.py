"""The map after one change. The board's fold is made of these functions."""

from typing import TypeVar

from msgspec.structs import replace

from ...journal.events import MapCut
from ...journal.maps import Door, Map, Room, Segment, WallId, position_of
from ...journal.old_map_events import with_old_cut
from .grid.strips import squares_of, without

T = TypeVar("T", Door, Room)


def with_door(laid: Map, door: Door) -> Map:
    """Adds a door, or replaces the one that has its id."""
    if door.id > laid.last_door:
        return replace(laid, doors=(*laid.doors, door), last_door=door.id)
    return replace(laid, doors=_with(laid.doors, door.id, door))


def with_room(laid: Map, room: Room) -> Map:
    """Adds a room, or replaces the one that has its id. A room with no squares is removed."""
    rooms = _with(laid.rooms, room.id, room if room.squares else None)
    return replace(laid, rooms=rooms, last_room=max(laid.last_room, room.id))


def with_cut(laid: Map, cut: MapCut) -> Map:
    if cut.walls or cut.doors:
        laid = with_old_cut(laid, cut)
    if cut.walls_left:
        laid = _with_walls_cut(laid, cut.walls_left)
    for door, left in cut.doors_left.items():
        laid = with_door(laid, left) if left else replace(laid, doors=_with(laid.doors, door, None))
    return replace(laid, solid=without(laid.solid, squares_of(cut.solid))) if cut.solid else laid


def _with_walls_cut(laid: Map, walls_left: dict[WallId, tuple[Segment, ...]]) -> Map:
    """The first part of a wall keeps its id. Any other part becomes a new wall."""
    walls = list(laid.walls)
    for wall in sorted(walls_left, reverse=True):  # from the last, so that the earlier positions still hold
        position = laid.wall_position(wall)
        walls[position : position + 1] = walls_left[wall][:1]
    walls += [part for wall in sorted(walls_left) for part in walls_left[wall][1:]]
    erased = [wall for wall, left in walls_left.items() if not left]
    all_erased = tuple(sorted([*laid.erased_walls, *erased])) if erased else laid.erased_walls
    return replace(laid, walls=tuple(walls), erased_walls=all_erased)


def _with(things: tuple[T, ...], wanted: int, new: T | None) -> tuple[T, ...]:
    """The doors or rooms, with `new` as the one that has an id. None removes that one."""
    changed, position = list(things), position_of(wanted, things)
    if position == len(things) or things[position].id != wanted:
        changed[position:position] = [new] if new else []
    elif new:
        changed[position] = new
    else:
        del changed[position]
    return tuple(changed)
