"""Symbolic dice: a roll gets no faces. It stands for all its totals, and each question about it narrows them."""

# A symbolic score computes the values that a plain score stores, so its properties override the base's fields.
# pyright: reportIncompatibleVariableOverride=false

from bisect import bisect
from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from ...journal.commands import Command, roll_slot
from ...journal.events import Rolled
from ...journal.pieces import Modifier, Piece
from ..contract.scores import Score, Throw
from ..dice import Dice
from ..dice import throw as throw_dice
from ..play.table_dice import TableDice
from .joint_rolls import JointRolls, Question, Roll, Rolls, Split, SplitCache

MOST_TOTALS = 1_000
"""Dice with more totals than this are thrown instead of being symbolic, as are dice that cannot be weighed."""
_MOST_BOXES = 2_000
"""If a contest would start from more boxes than this, one side's total is settled first."""
_NEVER_DRAWN = Random(0)


class Chooser(Protocol):
    """Picks the answer to each question about the dice. Odds take every answer in turn, and a simulation draws one."""

    def choose(self, split: Split) -> int:
        """The index of the answer to take, where there are several."""
        ...

    def throw(self, dice: Dice) -> int:
        """A total for dice that cannot be symbolic."""
        ...


class RandomChooser:
    """Draws each answer by its weight."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def choose(self, split: Split) -> int:
        return bisect(split.bounds, self.rng.random())

    def throw(self, dice: Dice) -> int:
        return throw_dice(dice, self.rng).total


class MadeRoll(NamedTuple):
    throw: Throw
    score: Score
    typed: Rolled | None
    """The roll's event, if its result was typed on the line."""


class SymbolicDice:
    """The dice source for one play of one line. Rolls typed on the line stay as they were typed."""

    def __init__(self, command: Command, splits: SplitCache, chooser: Chooser) -> None:
        self._command, self._splits, self._chooser = command, splits, chooser
        self._joint_of: dict[Roll, JointRolls] = {}
        self._contested: set[Rolls] = set()
        self.made: list[MadeRoll] = []

    def roll(self, throw: Throw) -> tuple[Score, Rolled | None]:
        score, typed = self._typed(throw) or (self._untyped(throw), None)
        self.made.append(MadeRoll(throw, score, typed))
        return score, typed

    def best(self, scores: Sequence[Score]) -> Score:
        if not any(isinstance(score, SymbolicScore) for score in scores):
            return replace(max(scores, key=Score.total))
        members = [one for score in scores for one in (score.members if isinstance(score, _BestScore) else [score])]
        rolls = [m.rolls[0] if isinstance(m, SymbolicScore) else self._new_roll(None, m.total()) for m in members]
        return _BestScore(None, "", None, source=self, rolls=tuple(rolls), members=members)

    def ask(self, rolls: Rolls, question: Question, *terms: Rolls | int) -> int:
        """Get an answer from the chooser, and narrow the rolls to what it leaves possible."""
        joint_of = self._joint_of
        joints = (joint_of[rolls[0]],) if len(rolls) == 1 else tuple(dict.fromkeys([joint_of[r] for r in rolls]))
        split = self._splits.split(joints, question, terms)
        if len(split.answers) == 1:
            return split.answers[0]
        chosen = self._chooser.choose(split)
        joint = split.parts[chosen]
        for roll in joint.rolls:
            joint_of[roll] = joint
        return split.answers[chosen]

    def contest(self, ours: "SymbolicScore", theirs: "SymbolicScore", by: int) -> bool:
        """Whether `ours` is at least `theirs` plus `by`.

        The work makes a box for each total of the first side. The sides are swapped if only `theirs` has been in a
        contest, since a roll that is compared with many others is then cut into totals only once.
        """
        contested = self._contested
        if ours.rolls not in contested and (theirs.rolls in contested or len(ours.rolls) > len(theirs.rolls)):
            return not self.contest(theirs, ours, 1 - by)
        contested.update((ours.rolls, theirs.rolls))
        if len(self._joint_of[ours.rolls[0]].boxes) * len(self._joint_of[theirs.rolls[0]].boxes) > _MOST_BOXES:
            return not theirs.meets(ours.total(), 1 - by)
        return bool(self.ask(ours.rolls + theirs.rolls, JointRolls.by_contest, ours.rolls, theirs.rolls, by))

    def _typed(self, throw: Throw) -> tuple[Score, Rolled] | None:
        if not self._command.dice:
            return None
        occurrence = 1 + sum(earlier.throw.slot == throw.slot for earlier in self.made)
        given = self._command.dice.get(roll_slot(throw.slot, occurrence))
        if given is None:
            return None
        return TableDice(replace(self._command, dice={throw.slot: given}), _NEVER_DRAWN).roll(throw)

    def _untyped(self, throw: Throw) -> Score:
        piece, purpose, dice, bonus = throw.piece, throw.purpose, throw.dice, throw.bonus
        if 0 < len(dice.weights() or ()) <= MOST_TOTALS:
            rolls = (self._new_roll(dice, bonus),)
            return SymbolicScore(piece, purpose, None, (), dice, bonus, source=self, rolls=rolls)
        return self._thrown(throw)

    def _thrown(self, throw: Throw) -> Score:
        total = self._chooser.throw(throw.dice) + throw.bonus
        return Score(throw.piece, throw.purpose, total, (), throw.dice, throw.bonus)

    def _new_roll(self, dice: Dice | None, bonus: int) -> Roll:
        joint = self._splits.roll(len(self._joint_of), dice, bonus)
        (roll,) = joint.rolls
        self._joint_of[roll] = joint
        return roll


class SampledDice(SymbolicDice):
    """A dice source that throws each roll for real. It is quicker than the dice of play, because it makes no event."""

    def __init__(self, command: Command, chooser: Chooser) -> None:
        super().__init__(command, SplitCache(), chooser)

    def _untyped(self, throw: Throw) -> Score:
        return self._thrown(throw)


class SymbolicScore(Score, kw_only=True):
    """A score whose total is still open. Each read is a question to the dice, so a rule sees what it would in play."""

    source: SymbolicDice
    rolls: Rolls

    @property
    def value(self) -> int:
        return self.source.ask(self.rolls, JointRolls.by_total, self.rolls)

    def meets(self, target: int | Score, by: int = 0) -> bool:
        if isinstance(target, SymbolicScore):
            return self.source.contest(self, target, by)
        number = target if isinstance(target, int) else target.total()
        return bool(self.source.ask(self.rolls, JointRolls.by_meeting, self.rolls, number + by))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Score) and all(getattr(self, f) == getattr(other, f) for f in Score.__struct_fields__)

    def __ne__(self, other: object) -> bool:
        return not self == other


class _BestScore(SymbolicScore, kw_only=True):
    """The highest of several scores. Which one that is takes a question, so it is asked only if a rule needs it."""

    members: list[Score]

    @property
    def winner(self) -> Score:
        return self.members[self.source.ask(self.rolls, JointRolls.by_winner, self.rolls)]

    @property
    def piece(self) -> Piece | None:
        return self.winner.piece

    @property
    def label(self) -> str:
        return self.winner.label

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return self.winner.modifiers

    @property
    def dice(self) -> Dice | None:
        return self.winner.dice

    @property
    def bonus(self) -> int:
        return self.winner.bonus
