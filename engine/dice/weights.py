"""Exact distributions, as whole-number weights, within a fixed budget of work."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from math import comb
from operator import add
from typing import TypeVar

from .limits import MAX_WEIGHING_STEPS

Weights = Mapping[int, int]
Total = TypeVar("Total")  # a whole number, or a fraction inside `floor(...)`
Ranked = list[tuple[int, int]]  # the worth and the weight of each value of a die, in order of rank

_BITS_PER_STEP = 512  # arithmetic on longer numbers is charged as several steps


class NoExactWeights(Exception):
    """The distribution is infinite, or would take too long to work out."""


class Calculator:
    """Arithmetic on distributions. Each step is charged to the budget before it is done, so giving up is quick."""

    def __init__(self) -> None:
        self.steps_left = MAX_WEIGHING_STEPS

    def repeat(self, die: Weights, count: int) -> Weights:
        """The distribution of the sum of `count` dice that each have these weights."""
        total: Weights = {0: 1}
        for _ in range(count):
            total = self.combine(total, die, add)
        return total

    def keep(self, ranked: Ranked, count: int, kept: range) -> Weights:
        """The distribution of the sum of the kept dice, out of `count`. `kept` holds their ranks, from the lowest."""
        if kept.stop > count - kept.start:  # it is quicker to count from the end nearer the kept dice
            return self._keep_in_order(ranked[::-1], count, range(count - kept.stop, count - kept.start))
        return self._keep_in_order(ranked, count, kept)

    def _keep_in_order(self, ranked: Ranked, count: int, kept: range) -> Weights:
        """Do the work of `keep`, with ranks counted in the order of `ranked`.

        Go through the values in order, choosing how many dice show each. Those dice take the next
        ranks, so which of them are kept is known at once. Past the last kept rank, the rest may show
        any later value.

            4d6kh3, from the top:   6 6 | 5 | anything from 1 to 4
            ranks                   0 1   2   3
        """
        finished: defaultdict[int, int] = defaultdict(int)
        by_placed: dict[int, Weights] = {0: {0: 1}}
        later = sum(weight for _, weight in ranked)
        bits = count * later.bit_length()
        for worth, weight in ranked:
            later -= weight
            following: defaultdict[int, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
            for placed, totals in by_placed.items():
                left, room = count - placed, kept.stop - placed
                self.charge((room + 1) * (len(totals) + 10), bits)
                # The loop subtracts the ways that leave a kept rank unfilled.
                finishing = (weight + later) ** left
                for showing in range(room + 1):
                    if showing < room:
                        ways, into = comb(left, showing) * weight**showing, following[placed + showing]
                        finishing -= ways * later ** (left - showing)
                    else:
                        ways, into = finishing, finished
                    gain = worth * len(range(max(placed, kept.start), placed + showing))
                    for total, so_far in totals.items():
                        into[total + gain] += so_far * ways
            by_placed = dict(following)
        return finished

    def combine(
        self,
        left: Mapping[Total, int],
        right: Mapping[Total, int],
        operate: Callable[[Total, Total], Total],
        cost: int = 1,
    ) -> Mapping[Total, int]:
        bits = max(left.values()).bit_length() + max(right.values()).bit_length()
        self.charge(cost * (len(left) + 1) * (len(right) + 1), bits)
        combined: defaultdict[Total, int] = defaultdict(int)
        for a, a_weight in left.items():
            for b, b_weight in right.items():
                combined[operate(a, b)] += a_weight * b_weight
        self.charge(3 * len(combined))  # a new total costs more than a known one, and must be sorted
        return combined

    def charge(self, steps: int, bits: int = 0) -> None:
        self.steps_left -= steps * (1 + bits // _BITS_PER_STEP) ** 2
        if self.steps_left < 0:
            raise NoExactWeights


def mapped(weights: Mapping[Total, int], change: Callable[[Total], int]) -> Weights:
    changed: defaultdict[int, int] = defaultdict(int)
    for value, weight in weights.items():
        changed[change(value)] += weight
    return changed
