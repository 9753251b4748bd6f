"""The events of the map and of its fog as clauses."""

from collections.abc import Callable
from typing import Literal

from ...journal import events as ev
from ...journal.events import Event
from ...journal.fog import BY_NAME, IN_VIEW
from ...journal.maps import Door, Room, Segment
from ...journal.text import counted, listed
from ..board.rooms import the_room
from ..formatting import square
from .clause import Clause

DoorChange = Literal["put in", "hidden", "found", "opened", "closed", "locked", "unlocked"]
_DOOR_PHRASES: dict[DoorChange, str] = {
    "hidden": "is made secret",
    "opened": "opens",
    "closed": "closes",
    "locked": "is locked",
    "unlocked": "is unlocked",
}


def map_clause(event: Event) -> Clause | None:
    """The clause for an event of the map, or None for any other event."""
    match event:
        case ev.Moved():
            return _move(event)
        case ev.MapLaid(laid):
            return Clause((), f"A map of {laid.width} by {laid.height} squares is laid out")
        case ev.WallsBuilt(walls):
            return Clause((), f"A wall runs {_along(walls)}")
        case ev.MapCut(along):
            return Clause((), f"The way is cleared {_along(along)}")
        case ev.DoorChanged():
            return _door(event)
        case ev.LockFound(piece, door):
            return Clause((piece,), f"tries the {door_text(door)}", result="finds it locked")
        case ev.RoomNamed(room):
            return _room(room)
        case ev.AreaMarked(area):
            return Clause((), f"The squares from {square(area.first)} to {square(area.last)} are {area.kind}")
        case ev.RouteSet(piece, route):
            return Clause((piece,), f"patrols by {listed(map(square, route))}" if route else "has no patrol")
        case ev.RouteShown(piece, route):
            patrol = f"patrol by {listed(map(square, route))}" if route else "have no patrol"
            return Clause((piece,), f"is seen to {patrol}")
        case _:
            return None


def fog_clause(event: Event) -> Clause | None:
    """The clause for an event of the fog, or None for any other event and for one that has nothing to say."""
    match event:
        case ev.Sighted():
            return _sighting(event)
        case ev.FogFell(others):
            known = f". They have already been told of {listed(others)}" if others else ""
            return Clause((), f"Players see nothing of it until play begins{known}")
        case ev.PlayBegan():
            return Clause((), "Players now see what the party sees")
        case ev.FogLifted():
            return Clause((), "The whole map comes into view")
        case ev.RoomUncovered(room):
            return Clause((), f"The party learns the plan of {the_room(room)}")
        case ev.Reported(sentences):
            return Clause((), f"Players are told: {' '.join(sentences)}", punctuated=True)
        case _:
            return None


# Pieces


def _move(move: ev.Moved) -> Clause:
    who, at, room = (move.piece,), move.after, move.room_after
    if at is None:
        return Clause(who, "is off the map")
    if move.before == at:
        return Clause(who, f"comes round to {square(at)} again")
    if move.before is None:
        return Clause(who, "is", room=room, at=at)
    if room in ("", move.room_before):
        return Clause(who, f"moves to {square(at)}", room=room)
    return Clause(who, f"moves to {the_room(room)}, at {square(at)}")


def reaching_clause(move: ev.Moved, mark: Callable[[str], str] = str) -> Clause:
    """A move as a recap tells it, by its new room and with no square. `mark` is applied to the room's name."""
    return Clause((move.piece,), f"reaches {mark(the_room(move.room_after))}")


def _sighting(event: ev.Sighted) -> Clause | None:
    who, before, after = (event.piece,), event.before, event.after
    if after in IN_VIEW:
        is_news = before not in (*IN_VIEW, "remembered")
        return Clause(who, "comes into view", room=event.room, at=event.at) if is_news else None
    if before in IN_VIEW:
        is_news = after in (*BY_NAME, "lost")
        return Clause(who, "goes out of sight", room=event.room, at=event.at) if is_news else None
    if before == "remembered":
        return Clause(who, "is no longer there")
    if after == "heard":
        return Clause(who, "is heard nearby")
    if after == "named":
        return Clause(who, "is somewhere out of sight")
    return Clause(who, "is no longer heard") if (before, after) == ("heard", "lost") else None


# Walls, rooms and doors


def _along(lines: tuple[Segment, ...]) -> str:
    corners = [lines[0][:2], *(line[2:] for line in lines)]
    return f"at {square(corners[0])}" if len(set(corners)) == 1 else f"from {' to '.join(map(square, corners))}"


def _room(room: Room) -> Clause:
    name = the_room(room.name)
    size = sum(length for _, _, length in room.squares)
    phrase = f"has {counted(size, 'square')}" if size else "is no longer a room"
    return Clause((name[0].upper() + name[1:],), phrase)


def door_text(door: Door) -> str:
    """A door by its kind and place, as in "secret door at 3,4"."""
    return f"{_door_kind(door)} {_door_place(door)}"


def _door_kind(door: Door) -> str:
    return f"secret {door.kind}" if door.secret else door.kind


def _door_place(door: Door) -> str:
    if door.fills:
        return f"at {square(door.fills)}"
    if all(end == int(end) for end in door.bounds):
        return _along((door.bounds,))
    x1, y1, x2, y2 = door.bounds
    return f"near {square((int((x1 + x2) / 2), int((y1 + y2) / 2)))}"


def door_change(event: ev.DoorChanged) -> DoorChange:
    """What happened to the door. If several things changed at once, this is the one that matters most."""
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


def any_door_clause(door: Door, change: DoorChange) -> Clause:
    """A change to a door as a recap tells it, without saying which door it is: "A window opens"."""
    if change == "found":
        return Clause((), f"A secret {door.kind} is found")
    return Clause((), f"A {door.kind} {_DOOR_PHRASES[change]}")


def _door(event: ev.DoorChanged) -> Clause:
    after, rooms = event.after, event.rooms
    door = door_text(after)
    if rooms:
        joins = f"{'between' if rooms[1:] else 'of'} {listed(map(the_room, rooms))}"
        door = f"{_door_kind(after)} {joins} ({after.name})"
    match change := door_change(event):
        case "put in" | "hidden":
            return Clause(
                (), f"There is {'a locked' if after.locked else 'a closed' if after.closed else 'an open'} {door}"
            )
        case "found":
            return Clause((), f"A secret {door} comes to light", result="" if after.closed else "stands open")
        case _:
            return Clause((), f"The {door} {_DOOR_PHRASES[change]}")
