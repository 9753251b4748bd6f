"""The scenes that rules get with symbolic dice. They avoid questions about rolls that cannot change the result."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from ...journal.commands import Command
from ...journal.events import MemoKept
from ...journal.pieces import Modifier, Piece
from ...projections.board import Board
from ..contract.resolving import Past
from ..contract.scene import Scene
from ..contract.scores import Contest, DiceSource, LostTo, Score, answered
from ..contract.system import System

T = TypeVar("T")
_NO_TOTAL = Score(None, "", None)


class SymbolicScene(Scene):
    def contest(
        self,
        score: Score,
        against: Score,
        *,
        wins_ties: bool,
        rule: str,
        modifiers: Sequence[Modifier] = (),
        by: int = 0,
        told: bool = True,
    ) -> Contest:
        """Make a contest without recording it, because its event would ask for both totals."""
        unrecorded = super().contest(_NO_TOTAL, _NO_TOTAL, wins_ties=wins_ties, rule=rule, modifiers=modifiers, by=by)
        return Contest(score, against, unrecorded.by)


class _DeferredMemo(NamedTuple):
    type: type[msgspec.Struct]
    rest: msgspec.Raw
    """The encoded memo, with every change applied except those in `questions`."""
    questions: dict[str, object]


class OddsScene(SymbolicScene):
    """A scene that asks a deferred memo's questions only if the same line recalls the memo.

    That is safe because odds report nothing about memos. Meanwhile the piece holds a placeholder that is not JSON, so a
    rule that reads the memo without `recall` fails instead of getting a wrong answer.
    """

    def __init__(self, board: Board, system: System, command: Command, dice: DiceSource, past: Past) -> None:
        super().__init__(board, system, command, dice, past)
        self._deferred: dict[bytes, _DeferredMemo] = {}

    def defer_memo(self, piece: Piece, memo: type[msgspec.Struct], **changes: object) -> None:
        questions = {name: changes.pop(name) for name in list(changes) if isinstance(changes[name], Contest | LostTo)}
        rest = _encoded(replace(self.recall(piece, memo), **changes))
        placeholder = b"deferred memo %d" % len(self._deferred)
        self._deferred[placeholder] = _DeferredMemo(memo, rest, dict(questions))
        self.emit(MemoKept(piece.id, msgspec.Raw(placeholder), told=False))

    def recall(self, piece: Piece, memo: type[T]) -> T:
        if self._deferred and (deferred := self._deferred.get(bytes(piece.memo))):
            rest = super().recall(replace(piece, memo=deferred.rest), deferred.type)
            piece = replace(piece, memo=_encoded(replace(rest, **answered(deferred.questions))))
        return super().recall(piece, memo)


def _encoded(memo: msgspec.Struct) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(memo))
