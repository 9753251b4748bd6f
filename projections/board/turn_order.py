"""Reading the turn order: who is next, and how long a timed condition has left."""

from ...journal.pieces import AWAY, Piece, Timer, is_out_of_action
from ..formatting import duration
from .board import Board


def takes_turns(piece: Piece, board: Board) -> bool:
    """Whether a piece gets its turn. A PC who is down still does, for whatever the game lets the dying do."""
    return AWAY not in piece.conditions and (piece.kind == "pc" or not is_out_of_action(piece, board.labels))


def still_to_come(board: Board) -> list[Piece]:
    """The pieces whose places in the order come later in this round, whether or not they will take a turn."""
    if board.encounter is None:
        return []
    order, turn, place = board.encounter.order, board.encounter.turn, board.encounter.place
    later = [key for key, seat in order.items() if place is None or seat.rank > place.rank]
    # A piece that lowered its initiative on its own turn gets another only if somebody goes between.
    return [board.pieces[key] for key in (later[1:] if later[:1] == [turn] else later)]


def up_next(board: Board) -> Piece | None:
    everyone = (board.pieces[key] for key in board.encounter.order) if board.encounter else ()
    return next((piece for piece in (*still_to_come(board), *everyone) if takes_turns(piece, board)), None)


def time_left(timer: Timer, board: Board) -> str:
    """How long a condition has left, in a few words to follow its name on the board."""
    if timer.minute is not None:
        return f"for {duration(timer.minute - board.minutes)}"
    if timer.round is not None:
        return f"until round {timer.round}"
    whose = board.piece(timer.other or "").name
    return f"until {whose}'s turn{' ends' if timer.through_turn else ''}"
