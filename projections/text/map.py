"""The events of a map as sentences."""

from typing import Literal

from ...journal import events as ev
from ...journal.events import Event
from ...journal.maps import Door, Room, Segment
from ...journal.text import counted, listed
from ..board.rooms import the_room
from ..formatting import square

DoorChange = Literal["put in", "hidden", "found", "opened", "closed", "locked", "unlocked"]
DOOR_PHRASES: dict[DoorChange, str] = {
    "hidden": "is made secret",
    "opened": "opens",
    "closed": "closes",
    "locked": "is locked",
    "unlocked": "is unlocked",
}


def map_sentence(event: Event) -> str:
    """Empty for any other event."""
    match event:
        case ev.MapLaid(laid):
            return f"A map of {laid.width} by {laid.height} squares is laid out."
        case ev.WallsBuilt(walls):
            return f"A wall runs {_along(walls)}."
        case ev.MapCut(along):
            return f"The way is cleared {_along(along)}."
        case ev.DoorChanged():
            return _door_sentence(event)
        case ev.LockFound(piece, door):
            return f"{piece} tries the {door_text(door)}, and finds it locked."
        case ev.RoomNamed(room):
            return _room(room)
        case ev.AreaMarked(area):
            return f"The squares from {square(area.first)} to {square(area.last)} are {area.kind}."
        case ev.Moved():
            return _move(event)
        case ev.RouteSet(piece, route):
            return f"{piece} patrols by {listed(map(square, route))}." if route else f"{piece} has no patrol."
        case ev.RouteShown(piece, route):
            return f"{piece} is seen to {f'patrol by {listed(map(square, route))}' if route else 'have no patrol'}."
        case _:
            return ""


def _along(lines: tuple[Segment, ...]) -> str:
    corners = [lines[0][:2], *(line[2:] for line in lines)]
    return f"at {square(corners[0])}" if len(set(corners)) == 1 else f"from {' to '.join(map(square, corners))}"


def _move(move: ev.Moved) -> str:
    if move.after is None:
        return f"{move.piece} is off the map."
    at = square(move.after)
    if move.before == move.after:
        return f"{move.piece} comes round to {at} again."
    if not move.room_after:
        return f"{move.piece} {'moves to' if move.before else 'is at'} {at}."
    room = the_room(move.room_after)
    if move.before is None:
        return f"{move.piece} is in {room}, at {at}."
    if move.room_before == move.room_after:
        return f"{move.piece} moves to {at} in {room}."
    return f"{move.piece} moves to {room}, at {at}."


def _room(room: Room) -> str:
    name = the_room(room.name)
    size = sum(length for _, _, length in room.squares)
    said = f"{name} has {counted(size, 'square')}." if size else f"{name} is no longer a room."
    return said[0].upper() + said[1:]


def door_text(door: Door) -> str:
    return f"{_kind(door)} {_where(door)}"


def _kind(door: Door) -> str:
    return f"secret {door.kind}" if door.secret else door.kind


def _where(door: Door) -> str:
    if door.fills:
        return f"at {square(door.fills)}"
    if all(end == int(end) for end in door.bounds):
        return _along((door.bounds,))
    x1, y1, x2, y2 = door.bounds
    return f"near {square((int((x1 + x2) / 2), int((y1 + y2) / 2)))}"


def door_change(event: ev.DoorChanged) -> DoorChange:
    """What became of the door. Where several things changed at once, it is the one that matters most."""
    before, after = event.before, event.after
    if before is None or not before.is_same(after):
        return "put in"
    if before.secret != after.secret:
        return "hidden" if after.secret else "found"
    if before.closed != after.closed:
        return "closed" if after.closed else "opened"
    if before.locked != after.locked:
        return "locked" if after.locked else "unlocked"
    return "put in"


def _door_sentence(event: ev.DoorChanged) -> str:
    after, rooms = event.after, event.rooms
    door = door_text(after)
    if rooms:
        door = f"{_kind(after)} {'between' if rooms[1:] else 'of'} {listed(map(the_room, rooms))} ({after.name})"
    match change := door_change(event):
        case "put in" | "hidden":
            return f"There is {'a locked' if after.locked else 'a closed' if after.closed else 'an open'} {door}."
        case "found":
            return f"A secret {door} comes to light{'' if after.closed else ', and stands open'}."
        case _:
            return f"The {door} {DOOR_PHRASES[change]}."
