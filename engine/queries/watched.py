"""The squares that guards can see, for marking on a map."""

from msgspec import UNSET

from ...journal.maps import Square
from ...journal.pieces import ALLY
from ...projections.board.status import Status
from ..geometry import terrain_of


def watched_squares(status: Status) -> set[Square]:
    """It reads the status alone, so the players' status gives only what they could work out themselves."""
    seen = set[Square]()
    for piece in status.pieces.values():
        awake = not piece.out_of_action and ALLY not in piece.conditions
        if status.map and piece.at and piece.kind == "npc" and awake:
            seen |= terrain_of(status.map).seen_from(piece.at)
    # Where players know of no wall, there may still be one.
    unknown = status.fog.squares("unknown") if status.fog and status.entry is UNSET else ()
    return seen.difference(unknown)
