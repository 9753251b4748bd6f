"""The squares that guards can see, for marking on a map."""

from msgspec import UNSET

from ...journal.maps import Square
from ...journal.pieces import ALLY
from ...projections.board.status import Status
from ..geometry import terrain_of


def watched_squares(status: Status) -> set[Square]:
    """The squares that any hostile NPC who is in action can see.

    Only the status is read, so the players' status gives no more than they could work out themselves.
    """
    seen = set[Square]()
    for piece in status.pieces.values():
        awake = not piece.out_of_action and ALLY not in piece.conditions
        if status.map and piece.at and piece.kind == "npc" and awake:
            seen |= terrain_of(status.map).seen_from(piece.at)
    # For players, leave out the unknown squares: a wall that they have not seen may be there.
    unknown = status.fog.squares("unknown") if status.fog and status.entry is UNSET else ()
    return seen.difference(unknown)
