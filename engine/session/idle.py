"""Finding the NPCs and tokens that a front end can fold away. This reads only a status, so it works for players too."""

from ...journal.errors import Refusal
from ...journal.pieces import HP
from ...projections.board.status import PieceStatus, Status
from ..rules.registry import system_named


def stirred_pieces(status: Status) -> set[str]:
    """Return the names of the pieces that are no longer in the state that their kind begins in."""
    try:
        system = system_named(status.encounter.rules) if status.encounter else None
    except Refusal:  # the rule system is not installed, so any state may matter
        system = None
    return {
        name
        for name, piece in status.pieces.items()
        if piece.state and not (system and piece.state == system.sheet(piece.kind).first_state)
    }


def idle_pieces(status: Status) -> set[str]:
    """Return the NPCs and tokens to which nothing has happened, which have no turn, and which have noticed nobody."""
    busy = stirred_pieces(status).union(
        status.encounter.order if status.encounter else (), *(piece.noticed_by for piece in status.pieces.values())
    )
    return {
        name
        for name, piece in status.pieces.items()
        if not (piece.kind == "pc" or name in busy or piece.conditions or piece.noticed_by or is_wounded(piece))
    }


def is_wounded(piece: PieceStatus) -> bool:
    hp = piece.pools.get(HP)
    return hp.value != hp.max if hp else piece.wounds not in (None, "unhurt")
