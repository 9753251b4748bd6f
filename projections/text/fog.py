"""The events of fog as sentences."""

from ...journal import events as ev
from ...journal.events import Event
from ...journal.fog import BY_NAME, IN_VIEW
from ...journal.text import listed
from ..board.rooms import the_room
from ..formatting import square


def fog_sentence(event: Event) -> str:
    """Empty for any other event."""
    match event:
        case ev.FogFell(others):
            known = f" They have already been told of {listed(others)}." if others else ""
            return f"Players see nothing of it until play begins.{known}"
        case ev.PlayBegan():
            return "Players now see what the party sees."
        case ev.FogLifted():
            return "The whole map comes into view."
        case ev.RoomUncovered(room):
            return f"The party learns the plan of {the_room(room)}."
        case ev.Reported(sentences):
            return f"Players are told: {' '.join(sentences)}"
        case ev.Sighted():
            return _sighting(event)
        case _:
            return ""


def _sighting(event: ev.Sighted) -> str:
    piece, before, after = event.piece, event.before, event.after
    where = f" at {square(event.at)}" if event.at else ""
    if event.at and event.room:
        where = f" in {the_room(event.room)},{where}"
    if after in IN_VIEW:
        return "" if before in (*IN_VIEW, "remembered") else f"{piece} comes into view{where}."
    if before in IN_VIEW:
        return f"{piece} goes out of sight{where}." if after in (*BY_NAME, "lost") else ""
    if before == "remembered":
        return f"{piece} is no longer there."
    if after == "heard":
        return f"{piece} is heard nearby."
    if after == "named":
        return f"{piece} is somewhere out of sight."
    return f"{piece} is no longer heard." if (before, after) == ("heard", "lost") else ""
