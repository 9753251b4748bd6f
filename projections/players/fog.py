"""Which pieces players know of under fog, and the players' form of the fog's events."""

import re

from ...journal import events as ev
from ...journal.events import Event
from ...journal.fog import BY_NAME, IN_VIEW, Fog, Knowledge, Sighting
from ...journal.pieces import Piece
from ..board import Board
from .map import public_door, public_move

_NUMBER = re.compile(r"(\d+)")


def by_name(name: str) -> list[str]:
    """A key that sorts Guard 2 before Guard 10.

    Players' lists are sorted by name, since the GM's order would tell them which pieces were there before they were
    seen.
    """
    return [part.zfill(80) if part.isdecimal() else part for part in _NUMBER.split(name)] + [name]


def known_pieces(board: Board, fog: Fog) -> list[Piece]:
    """The pieces on the players' board: the party, then the NPCs and tokens that they know of, as they know them."""
    found: dict[str, Piece] = {}
    for key, sighting in fog.sightings.items():
        if sighting.token:
            found.setdefault(sighting.name, sighting.token)
        elif sighting.how in BY_NAME:
            name = known_name(key, board, fog)
            found[name] = Piece(key, name, "npc")
        elif sighting.how in IN_VIEW and (piece := board.pieces.get(key)):
            found[piece.known_as or piece.name] = piece
    party = {pc.known_as or pc.name: pc for pc in board.pieces.values() if pc.kind == "pc" and not pc.secret}
    return [*party.values(), *(found[name] for name in sorted(found.keys() - party.keys(), key=by_name))]


def public_fog(board: Board, fog: Fog) -> Fog:
    """The fog as players get it. The remembered plan is left out, since players get that as their map."""
    sightings: dict[str, Sighting] = {}
    # If two pieces have had one name, the piece that players still perceive keeps it.
    for key, sighting in sorted(fog.sightings.items(), key=lambda item: item[1].how != "lost"):
        name = known_name(key, board, fog)
        at = None if sighting.how in IN_VIEW else sighting.at
        sightings[name] = Sighting(sighting.how, name, at)
    in_order = {name: sightings[name] for name in sorted(sightings, key=by_name)}
    return Fog(fog.begun, fog.sight, known=fog.known, sightings=in_order)


def known_name(key: str, board: Board, fog: Fog) -> str:
    """The name that players know a piece by. They do not learn of a new name while the piece is out of sight."""
    sighting = fog.sightings.get(key)
    if sighting and (sighting.how not in IN_VIEW + BY_NAME or key not in board.pieces):
        return sighting.name
    piece = board.piece(key)
    return piece.known_as or piece.name


def public_fog_event(event: ev.FogEvent, board: Board) -> Event | None:
    match event:
        case ev.FogLifted():
            return ev.FogLifted()
        case ev.RoomUncovered(room):
            return ev.RoomUncovered(room)
        case ev.Reported(sentences):
            return ev.Disclosed(sentences)
        case ev.SightChanged() | ev.ViewChanged():
            return ev.ViewChanged(told=False)  # the details are left out, since the players' board shows the result
        case ev.DoorSeenChanging(before, after):
            return ev.DoorChanged(public_door(before), public_door(after))
        case ev.Sighted(piece, before, after, at, room) if board.fog and _is_news(before, after):
            return ev.Sighted(known_name(piece, board, board.fog), before, after, at, room, told=event.told)
        case ev.SeenMoving(piece, squares) if board.fog:
            move = ev.Moved(piece, squares[0], squares[-1], squares[1:-1])
            return public_move(known_name(piece, board, board.fog), move, board)
        case _:
            return None


def _is_news(before: Knowledge | None, after: Knowledge | None) -> bool:
    return after is not None and not (before in IN_VIEW and after in IN_VIEW)
