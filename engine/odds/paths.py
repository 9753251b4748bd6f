"""Exact chances: play a line once for each path, which is one sequence of answers from the dice.

    Vex's total? ─┬─ 0 ─ ...
                  ├─ 1 ─ does the guard's roll meet it? ─┬─ no    unseen
                  └─ ...                                 └─ yes   spotted

A rule cannot be paused, so each path plays the line from its start. Every path is followed to its end.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from fractions import Fraction
from math import prod
from random import Random
from typing import NamedTuple, TypeVar

from ..dice import Dice
from .joint_rolls import Split, SplitCache
from .symbolic_dice import Chooser

T = TypeVar("T", bound=Hashable)

_LONG_SEARCH = 2_000
"""A search that may follow more paths than this estimates its size at three points, and a shorter one at two."""
_TOO_MANY = "the dice can fall in too many ways to follow each"


class NotExact(Exception):
    """The paths cannot all be followed. Its text says why."""


class _Estimate(NamedTuple):
    """How to estimate the number of paths: from `tries` random ones.

    The estimate is rough, so the search gives up only if it exceeds `slack` times the limit.
    """

    tries: int
    slack: int


def _estimates_for(most_paths: int) -> dict[int, _Estimate]:
    """The estimates to make during a search, keyed by the number of paths followed so far.

    The first is early and cheap. It catches a line that is far too large, such as six PCs against twelve guards.
    """
    if most_paths > _LONG_SEARCH:
        return {20: _Estimate(3, 10_000), 300: _Estimate(60, 3), _LONG_SEARCH: _Estimate(600, 3)}
    # Sampling takes about as long as a short search, so giving up late would double the wait.
    return {5: _Estimate(3, 100), most_paths // 16: _Estimate(most_paths // 32, 1)}


class _Path:
    """A chooser that starts with the given answers, and then takes the lowest answer or, with `rng`, a random one."""

    def __init__(self, given: list[int], rng: Random | None = None) -> None:
        self.chosen, self._rng = list(given), rng
        self.splits: list[Split] = []

    def choose(self, split: Split) -> int:
        depth = len(self.splits)
        self.splits.append(split)
        if depth == len(self.chosen):
            self.chosen.append(int(self._rng.random() * len(split.answers)) if self._rng else 0)
        return self.chosen[depth]

    def throw(self, dice: Dice) -> int:
        raise NotExact(f"{dice.text} has too many results to weigh")

    def chance(self) -> Fraction:
        weight = prod(split.weights[chosen] for split, chosen in zip(self.splits, self.chosen, strict=True))
        return Fraction(weight, prod(split.total_weight for split in self.splits))


def exact_chances(play: Callable[[SplitCache, Chooser], T], most_paths: int, most_boxes: int) -> dict[T, Fraction]:
    """The chance of each value that `play` can return. Raises `NotExact` beyond either limit."""
    chances: defaultdict[T, Fraction] = defaultdict(Fraction)
    waiting: list[list[int]] = [[]]
    splits, followed = SplitCache(), 0
    estimates = _estimates_for(most_paths)
    while waiting:
        given, followed = waiting.pop(), followed + 1
        if (due := estimates.get(followed)) and _estimate(play, splits, due.tries) > due.slack * most_paths:
            raise NotExact(_TOO_MANY)
        path = _Path(given)
        value = play(splits, path)
        chances[value] += path.chance()
        for depth in range(len(given), len(path.splits)):
            waiting += [[*path.chosen[:depth], other] for other in range(1, len(path.splits[depth].answers))]
        if followed + len(waiting) > most_paths or splits.boxes > most_boxes:
            raise NotExact(_TOO_MANY)
    return chances


def _estimate(play: Callable[[SplitCache, Chooser], object], splits: SplitCache, tries: int) -> int:
    """Estimate the number of paths from a few random ones, by Knuth's method, so a hopeless search can stop early."""
    rng, total = Random(0), 0
    for _ in range(tries):
        path = _Path([], rng)
        play(splits, path)
        total += prod(len(split.answers) for split in path.splits)
    return total // tries
