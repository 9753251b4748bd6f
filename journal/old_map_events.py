"""Reading the map events of formats 1 and 2, which address doors, walls and rooms by their position in a list.

In those formats a door's number was its position plus one, so erasing a door renumbered all the later ones. The GM saw
those numbers and the log holds them, so old events still renumber when they are replayed. The id of an old event's door
is therefore always its index plus one, and can be filled in without the map.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec.structs import force_setattr, replace

from .events import DoorChanged, Event, LockFound, MapCut, MapLaid, Remarked, RoomNamed
from .maps import NO_ID, Door, DoorId, Map, Room, position_of, with_ids

T = TypeVar("T", Door, Room)

_RENUMBERING = re.compile(r"D\d+ is now D\d+(, and the later numbers move down too)?\.")


# Upcasts


def laid_with_ids(event: MapLaid) -> MapLaid:
    laid = event.map
    return event if laid.last_door or laid.last_room else replace(event, map=with_ids(laid))


def change_with_id(event: DoorChanged) -> DoorChanged:
    """The event has just been decoded, so it is changed in place. Copies would slow a replay."""
    if event.index is not None:
        force_setattr(event.after, "id", event.index + 1)
        if event.before:
            force_setattr(event.before, "id", event.index + 1)
    return event


def lock_with_id(event: LockFound) -> LockFound:
    return event if event.index is None else replace(event, door=replace(event.door, id=event.index + 1))


# Events that need the map in order to be read


def with_old_cut(laid: Map, cut: MapCut) -> Map:
    """Applies a cut's `walls` and `doors`. The parts of a wall take its place in the list, and doors are renumbered."""
    walls = list(laid.walls)
    for index in sorted(cut.walls, reverse=True):  # from the last, so that the earlier indexes still hold
        walls[index : index + 1] = cut.walls[index]
    if not cut.doors:
        return replace(laid, walls=tuple(walls))
    untouched = position_of(min(cut.doors) + 1, laid.doors)
    by_index = {door.id - 1: door for door in laid.doors[untouched:]} | cut.doors
    left = {index + 1: door for index, door in sorted(by_index.items()) if door}
    numbered = zip(renumbered(left, cut), left.values(), strict=True)
    doors = (*laid.doors[:untouched], *[replace(door, id=number) for number, door in numbered])
    last_door = max(laid.last_door, doors[-1].id if doors else NO_ID)
    return replace(laid, walls=tuple(walls), doors=doors, last_door=last_door)


def renumbers_doors(event: Event) -> bool:
    return type(event) is MapCut and None in event.doors.values()


def renumbered(doors: Iterable[DoorId], cut: MapCut) -> tuple[DoorId, ...]:
    """The ids that these doors have after an old cut. Any that it removes are left out."""
    gone = sorted(index + 1 for index, left in cut.doors.items() if left is None)
    return tuple([door - bisect_left(gone, door) for door in doors if door not in gone])


def room_with_id(laid: Map, event: RoomNamed) -> Room:
    """The event's room, with the id of the room at its index. An index past the last room adds one."""
    if event.index is None:
        return event.room
    return replace(event.room, id=laid.rooms[event.index].id if event.index < len(laid.rooms) else laid.last_room + 1)


# Comparing old events with what today's rules decide


def is_renumbering_remark(event: Event) -> bool:
    """Whether the event is the remark "D3 is now D2", which no rule makes any longer."""
    return type(event) is Remarked and _RENUMBERING.fullmatch(event.text) is not None


def same_outcome(today: Sequence[Event], stored: Sequence[Event]) -> bool:
    """Whether a line that is decided again gives its stored events. Old events may address the map in their own way."""
    return today == stored or (any(map(_is_old, stored)) and list(_unaddressed(today)) == list(_unaddressed(stored)))


def _is_old(event: Event) -> bool:
    if isinstance(event, MapCut):
        return bool(event.walls or event.doors)
    return isinstance(event, DoorChanged | LockFound | RoomNamed) and event.index is not None


def _unaddressed(events: Sequence[Event]) -> Iterator[object]:
    """The events without their indexes and ids. Remarks are left out, since they give doors' numbers."""
    for event in events:
        match event:
            case DoorChanged(before, after):
                yield replace(event, before=before and _without_id(before), after=_without_id(after), index=None)
            case LockFound(door=door):
                yield replace(event, door=_without_id(door), index=None)
            case RoomNamed(room):
                yield replace(event, room=_without_id(room), index=None)
            case MapCut():
                yield replace(event, walls_left={}, doors_left={}, walls={}, doors={})
                yield sorted((event.walls or event.walls_left).values())
                yield [door and _without_id(door) for door in (event.doors or event.doors_left).values()]
            case Remarked():
                pass
            case _:
                yield event


def _without_id(thing: T) -> T:
    return replace(thing, id=NO_ID)
