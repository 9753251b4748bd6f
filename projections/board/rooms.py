"""Which room a square is in, and how a sentence names a room."""

import re

from ...journal import events as ev
from ...journal.events import Event
from ...journal.maps import Door, Map, Square
from .grid.steps import squares_beside
from .grid.strips import holds

_NEEDS_NO_ARTICLE = re.compile(r"^(the|an?) |^\S+['’]s? |\d$|(^| )[a-z]$", re.IGNORECASE)


def room_at(laid: Map | None, square: Square | None) -> str:
    """The name of the room that a square is in, or an empty string."""
    if laid is None or square is None:
        return ""
    row = square[1]
    near = (room for room in laid.rooms if room.squares[0][1] <= row <= room.squares[-1][1])
    return next((room.name for room in near if holds(room.squares, square)), "")


def rooms_joined(laid: Map, door: Door) -> tuple[str, ...]:
    """The names of the rooms beside a door, in reading order."""
    beside = sorted(squares_beside(door), key=lambda at: at[::-1]) if laid.rooms else ()
    return tuple(dict.fromkeys(filter(None, (room_at(laid, at) for at in beside))))


def room_names(laid: Map | None) -> list[str]:
    """The names of a map's rooms, in the order in which they were first named."""
    return [room.name for room in laid.rooms] if laid else []


def rooms_in(event: Event) -> list[str]:
    """The rooms that an event is about, for `find`."""
    match event:
        case ev.MapLaid(laid):
            return room_names(laid)
        case ev.RoomNamed(room=room):
            return [room.name]
        case ev.Moved(room_after=name) | ev.Sighted(room=name) | ev.RoomUncovered(room=name) if name and event.told:
            return [name]
        case _:
            return []


def the_room(name: str) -> str:
    """A room's name with any article that it needs: “the Kitchen”, but “Cell 3”, “B”, “Mara's Room” and “The Pit”."""
    return name if _NEEDS_NO_ARTICLE.search(name) else f"the {name}"
