"""Dice that do not fall. A roll stays open, and each question about it is a fork for a guide to take."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

from msgspec.structs import replace

from ...journal.commands import Command, roll_slot
from ...journal.events import Rolled
from ..contract.scores import Score, Throw
from ..dice import Dice
from ..play.table_dice import TableDice
from .forks import Fork, Forks, Question
from .tangles import Roll, Side, Tangle

MOST_TOTALS = 1_000
"""Dice with more are thrown, as are those that cannot be weighed."""
_MOST_BOXES = 2_000
_OF_THE_WINNER = ("piece", "label", "modifiers", "dice", "bonus")
_NEVER_DRAWN = Random(0)


class Guide(Protocol):
    def choose(self, fork: Fork) -> int:
        """The place of the answer to take, where there are several."""
        ...

    def throw(self, dice: Dice) -> int:
        """A total for dice that cannot stay open."""
        ...


class UnsettledDice:
    """The source for one play of one line. Rolls typed on the line stay as they were typed."""

    def __init__(self, command: Command, forks: Forks, guide: Guide) -> None:
        self._command, self._forks, self._guide = command, forks, guide
        self._known: dict[Roll, Tangle] = {}
        self._contested: set[Side] = set()
        self.made: list[tuple[Throw, Score, Rolled | None]] = []
        """Every roll, in order. Only a typed one has an event."""

    def roll(self, throw: Throw) -> tuple[Score, Rolled | None]:
        score, rolled = self._typed(throw) or (self._untyped(throw), None)
        self.made.append((throw, score, rolled))
        return score, rolled

    def best(self, scores: Sequence[Score]) -> Score:
        if all(score.value is not None for score in scores):
            return max(scores, key=Score.total)
        members = [one for score in scores for one in (score.members if isinstance(score, _Best) else [score])]
        side = [m.side[0] if isinstance(m, _Open) else self._open(None, m.total()) for m in members]
        best = _Best(None, "", None, source=self, side=tuple(side), members=members)
        for name in _OF_THE_WINNER:
            delattr(best, name)
        return best

    def ask(self, rolls: Side, question: Question, *terms: Side | int) -> int:
        known = self._known
        tangles = (known[rolls[0]],) if len(rolls) == 1 else tuple(dict.fromkeys([known[roll] for roll in rolls]))
        fork = self._forks.fork(tangles, question, terms)
        if not fork.bounds:
            return fork.answers[0]
        taken = self._guide.choose(fork)
        tangle = fork.tangles[taken]
        for roll in tangle.rolls:
            known[roll] = tangle
        return fork.answers[taken]

    def contest(self, ours: "_Open", theirs: "_Open", by: int) -> bool:
        """It sums over the side that was in a contest before, since that is the one which the others share."""
        if ours.side not in self._contested and (theirs.side in self._contested or len(ours.side) > len(theirs.side)):
            return not self.contest(theirs, ours, 1 - by)
        self._contested.update((ours.side, theirs.side))
        if len(self._known[ours.side[0]].boxes) * len(self._known[theirs.side[0]].boxes) > _MOST_BOXES:
            return not theirs.meets(ours.total(), 1 - by)
        return bool(self.ask(ours.side + theirs.side, Tangle.by_contest, ours.side, theirs.side, by))

    def _typed(self, throw: Throw) -> tuple[Score, Rolled] | None:
        if not self._command.dice:
            return None
        occurrence = 1 + sum(earlier.slot == throw.slot for earlier, _, _ in self.made)
        given = self._command.dice.get(roll_slot(throw.slot, occurrence))
        if given is None:
            return None
        return TableDice(replace(self._command, dice={throw.slot: given}), _NEVER_DRAWN).roll(throw)

    def _untyped(self, throw: Throw) -> Score:
        piece, purpose, dice, bonus = throw.piece, throw.purpose, throw.dice, throw.bonus
        if 0 < len(dice.weights() or ()) <= MOST_TOTALS:
            return _Open(piece, purpose, None, (), dice, bonus, source=self, side=(self._open(dice, bonus),))
        return Score(piece, purpose, self._guide.throw(dice) + bonus, (), dice, bonus)

    def _open(self, dice: Dice | None, bonus: int) -> Roll:
        tangle = self._forks.roll(len(self._known), dice, bonus)
        self._known[tangle.rolls[0]] = tangle
        return tangle.rolls[0]


class _Open(Score, kw_only=True):
    source: UnsettledDice
    side: Side

    def total(self) -> int:
        return self.source.ask(self.side, Tangle.by_total, self.side)

    def meets(self, target: int | Score, by: int = 0) -> bool:
        if isinstance(target, _Open):
            return self.source.contest(self, target, by)
        number = target if isinstance(target, int) else target.total()
        return bool(self.source.ask(self.side, Tangle.by_meeting, self.side, number + by))


class _Best(_Open, kw_only=True):
    """Who rolled it is one more question, which is put only if a rule looks."""

    members: list[Score]

    def __getattr__(self, name: str) -> object:
        if name not in _OF_THE_WINNER:
            raise AttributeError(name)
        return getattr(self.members[self.source.ask(self.side, Tangle.by_winner, self.side)], name)
