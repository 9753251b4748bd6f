"""Scores and contests. A rule never reads a die's face: it asks a score a question, which odds can answer every way."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Protocol

from msgspec import Struct

from ...journal.events import Rolled
from ...journal.pieces import Modifier, Piece
from ..dice import Dice


class Score(Struct):
    """A roll or a flat number. Under odds and simulation a roll is a subclass, whose total is not fixed yet."""

    piece: Piece | None
    label: str
    value: int | None
    modifiers: tuple[Modifier, ...] = ()
    """The parts that a flat number is made of."""
    dice: Dice | None = None
    bonus: int = 0
    """What is added to the dice."""

    def total(self) -> int:
        if self.value is None:
            raise NotImplementedError
        return self.value

    def meets(self, target: "int | Score", by: int = 0) -> bool:
        """Whether it is at least the target plus `by`."""
        if isinstance(target, int):
            return self.total() >= target + by
        return not target.meets(self.total(), 1 - by)


class Contest(Struct, frozen=True):
    """One score against another. It is true if the first wins.

    The scores are compared only when a rule tests it, so odds need not branch on a result that no rule uses.
    """

    score: Score
    against: Score
    by: int

    def __bool__(self) -> bool:
        return self.score.meets(self.against, self.by)


class LostTo:
    """The opponents who won some contests, followed by the pieces in `also`.

    No contest is settled until `pieces` is called.
    """

    def __init__(self, contests: Iterable[Contest], also: Iterable[Piece] = ()) -> None:
        self._contests, self._also = tuple(contests), tuple(also)

    def pieces(self) -> list[Piece]:
        winners = [contest.against.piece for contest in self._contests if not contest]
        return [*filter(None, winners), *self._also]


def answered(changes: Mapping[str, object]) -> dict[str, object]:
    """Changes to a memo, with each `Contest` as whether it was won, and each `LostTo` as its pieces' ids."""

    def answer(value: object) -> object:
        if isinstance(value, LostTo):
            return tuple([piece.id for piece in value.pieces()])
        return bool(value) if isinstance(value, Contest) else value

    return {name: answer(value) for name, value in changes.items()}


class Throw(Struct):
    """A roll that a rule calls for."""

    piece: Piece | None
    purpose: str
    dice: Dice
    own: int
    """The piece's own skill, which a player has already added to a total that they call out."""
    bonus: int
    """The skill plus all situational modifiers."""
    modifiers: tuple[Modifier, ...]
    unit: str
    slot: str
    """Whose roll it is on the line: a piece's id, or the name of a side roll."""
    against: tuple[str, ...]
    by_gm: bool = False
    """Whether the GM rolls it, though it is about a PC."""
    during: str | None = None
    """Where several act on one line: the actor whose part calls for another's roll."""


class DiceSource(Protocol):
    def roll(self, throw: Throw) -> tuple[Score, Rolled | None]:
        """The score, and the event that records it if dice really fell."""
        ...

    def best(self, scores: Sequence[Score]) -> Score:
        """The highest of several, or the first of equals. For odds, a look at whose it is counts as a question."""
        ...


@lru_cache(maxsize=4096)
def chance(ours: Dice | None, theirs: Dice | None, need: int) -> float | None:
    """The chance that our dice total at least theirs plus `need`, or None if it cannot be worked out."""
    mine, other = (dice.weights() if dice else {0: 1} for dice in (ours, theirs))
    if not mine or not other or len(mine) * len(other) > 100_000:
        return None
    wins = sum(a * b for x, a in mine.items() for y, b in other.items() if x >= y + need)
    return round(wins / (sum(mine.values()) * sum(other.values())), 4)


@lru_cache(maxsize=4096)
def percentile(dice: Dice, total: int) -> int | None:
    """The percentage of these dice's results that the total beats.

    Equal results count half, so fair dice average 50.
    """
    weights = dice.weights()
    if not weights or len(weights) == 1:
        return None
    below = sum(weight for result, weight in weights.items() if result < total)
    return round(100 * (2 * below + weights.get(total, 0)) / (2 * sum(weights.values())))
