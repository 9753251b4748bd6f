"""The line that dropping a piece on a square stands for."""

from collections.abc import Iterator
from typing import NamedTuple

from ...journal.errors import Refusal
from ...journal.maps import Square
from ...journal.pieces import Piece, is_out_of_action
from ...projections.formatting import square
from ..contract import space
from ..language.fields import Mode
from ..table.map import layout
from .commands import Context
from .offers import refusal_of
from .shorthand import named


class _Move(NamedTuple):
    line: str
    keeps_stance: bool


def dropped(session: Context, key: str, at: Square, *, placing: bool = False) -> str:
    """The first of the piece's ways of moving that the rules allow, or else the first of all.

    If some of them keep the piece's stance, only those count: a drop too far for a searching guard is refused, and
    does not end its search.

    A piece is only put there if it has no way of moving, if play has not begun, or when `placing`.
    """
    board = session.view.shorthand.board
    piece = board.pieces.get(key)
    if piece is None:
        raise Refusal("That piece is no longer on the board.", "Pick another.")
    is_setting_up = placing or piece.at is None or (board.fog and not board.fog.begun)
    moves = [] if is_setting_up else [*_moves(session, piece, at)]
    lines = [move.line for move in moves if move.keeps_stance] or [move.line for move in moves]
    allowed = (line for line in lines if not refusal_of(session, line))
    return next(allowed, lines[0]) if lines else f"{layout.place.name} {named(piece)} {square(at)}"


def _moves(session: Context, piece: Piece, at: Square) -> Iterator[_Move]:
    """Each verb that takes `to=`, as it is and then in each of its manners, as in `patrol fast`.

    A move's stance is the one that its verb declares, or else its manner.
    """
    table = session.view.shorthand
    people = (other for other in table.board.pieces.values() if other.kind != "token" and other.id != piece.id)
    standing = (named(other) for other in people if other.at == at and not is_out_of_action(other, table.board.labels))
    goal = f"{space.GOAL.name}={next(standing, square(at))}"
    for verb in table.lexicon.usable_by(piece.kind):
        if space.GOAL in verb.keys and verb.answers == (piece.id in table.board.choices):
            manner = next((field for field in verb.keys if isinstance(field, Mode)), None)
            usual = manner.default if manner else None
            others = [choice for choice in manner.choices if choice != usual] if manner else []
            for how in ("", *others):
                line = " ".join(filter(None, (named(piece), verb.name, how, goal)))
                yield _Move(line, keeps_stance=(verb.stance or how or usual) == piece.state)
