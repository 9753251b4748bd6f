"""Which NPCs and tokens a front end can fold away. It reads a status alone, so it serves the players' view too."""

from ...journal.errors import Refusal
from ...journal.pieces import HP
from ...projections.board.status import PieceStatus, Status
from ..rules.registry import system_named


def stirred_pieces(status: Status) -> set[str]:
    """Those who are no longer in the state that their kind begins in."""
    try:
        system = system_named(status.encounter.rules) if status.encounter else None
    except Refusal:  # the rules are not installed, so any state may matter
        system = None
    return {
        name
        for name, piece in status.pieces.items()
        if piece.state and not (system and piece.state == system.sheet(piece.kind).first_state)
    }


def idle_pieces(status: Status) -> set[str]:
    """Those to whom nothing has happened, and who have no turn and have noticed nobody."""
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
