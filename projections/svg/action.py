"""Where on the map a step happened."""

from ...journal import events as ev
from ...journal.maps import Square
from ..board import Board

_NEAR = 7
"""Within this many squares of a PC, what others do is a part of the same scene."""


def ways_in(events: list[ev.Event]) -> list[tuple[Square, ...]]:
    """The squares of each move among the events, from its start to its end."""
    moves = (event for event in events if isinstance(event, ev.Moved))
    return [(move.before, *move.way, move.after) for move in moves if move.before and move.after]


def action_in(events: list[ev.Event], board: Board) -> list[Square]:
    """The squares to keep in view for some events, in which pieces are given by name.

    They are the squares of all who took part, but if any is near a PC then those far from the party are left out.
    """
    pieces = {piece.name: piece for piece in board.pieces.values() if piece.at}
    actors = [pieces[name] for event in events if event.told for name in ev.pieces_in(event) if name in pieces]
    squares = [at for piece in actors if (at := piece.at)] + [square for way in ways_in(events) for square in way]
    for event in events:
        if isinstance(event, ev.DoorChanged):
            squares.append((int(event.after.bounds[0]), int(event.after.bounds[1])))
    pcs = [piece for piece in actors if piece.kind == "pc"] or board.present("pc")
    party = {pc.at for pc in pcs if pc.at}
    near = [(at, pc) for at in set(squares) for pc in party if max(abs(at[0] - pc[0]), abs(at[1] - pc[1])) <= _NEAR]
    return [square for pair in near for square in pair] or squares
