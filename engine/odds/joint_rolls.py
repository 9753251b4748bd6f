"""The joint distribution of some rolls, given the answers so far, and how the next question splits it.

It is kept as a sum of boxes. A box gives each roll a span of totals, and within it the rolls are independent.

    "A is below 4"                  one box          A 1-3
    "A meets B"                     a box for each   A 1, B 1   +   A 2, B 1-2   +   ...
    "the best of A and B meets 4"   a difference     A 1-6, B 1-6   -   A 1-3, B 1-3

So eight observers against one roll cost a box for each of its totals, however many dice there are.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from ..dice import Dice

Box = tuple[tuple[int, int], ...]
"""A span of totals for each roll, as start and stop indexes into `Roll.totals`."""
Boxes = dict[Box, int]
"""Boxes with their weights. A box that is subtracted has a negative weight."""


class Roll:
    """The possible totals of one roll and their cumulative weights, before any question has narrowed them."""

    def __init__(self, weights: Mapping[int, int], bonus: int) -> None:
        self.totals = [total + bonus for total in weights]
        self.weight_before = [0, *accumulate(weights.values())]


Rolls = tuple[Roll, ...]
"""Several rolls. As one `side` of a question they stand for the highest of them. Usually there is just one."""


class JointRolls:
    """The joint distribution of rolls that earlier questions have made dependent on each other. It is immutable."""

    def __init__(self, rolls: Rolls, boxes: Boxes) -> None:
        self.rolls, self.boxes = rolls, boxes

    @classmethod
    def of(cls, roll: Roll) -> "JointRolls":
        return cls((roll,), {((0, len(roll.totals)),): roll.weight_before[-1]})

    @classmethod
    def joining(cls, joints: Sequence["JointRolls"]) -> "JointRolls":
        rolls, boxes = joints[0].rolls, joints[0].boxes
        for other in joints[1:]:
            rolls += other.rolls
            boxes = {a + b: ours * theirs for a, ours in boxes.items() for b, theirs in other.boxes.items()}
        return cls(rolls, boxes)

    def by_meeting(self, side: Rolls, target: int) -> dict[int, Boxes]:
        """Split by whether `side` meets the target. Key 1 holds the part where it does, and key 0 the rest."""
        short: Boxes = {}
        enough: Boxes = {}
        places = self._places(side)
        for box, weight in self.boxes.items():
            _add(short, *self._split(box, weight, places, target, enough))
        return {0: short, 1: enough}

    def by_contest(self, side: Rolls, other: Rolls, by: int) -> dict[int, Boxes]:
        """Split by whether `side` is at least `other` plus `by`. Key 1 holds the part where it is, and key 0 the rest.

        This makes a box for each total of `side`.
        """
        won: Boxes = {}
        lost: Boxes = {}
        places, others = self._places(side), self._places(other)
        for total, box, weight in self._totals(places):
            _add(won, *self._split(box, weight, others, total - by + 1, lost))
        return {0: lost, 1: won}

    def by_total(self, side: Rolls) -> dict[int, Boxes]:
        """Split the possible outcomes by the highest total among the rolls of `side`."""
        parts: dict[int, Boxes] = {}
        for total, box, weight in self._totals(self._places(side)):
            _add(parts.setdefault(total, {}), box, weight)
        return dict(sorted(parts.items()))

    def by_winner(self, side: Rolls) -> dict[int, Boxes]:
        """Split by which roll of `side` is highest, keyed by its index. A tie goes to the first, as in real play."""
        places = self._places(side)
        parts: dict[int, Boxes] = {winner: {} for winner in range(len(side))}
        for box, weight in self.boxes.items():
            for total in self._possible(box, places):
                rest, left = self._below(box, weight, places, total + 1)
                for winner, place in enumerate(places):
                    if left:
                        rest, left = self._split(rest, left, [place], total, parts[winner])
        return parts

    def _places(self, side: Rolls) -> list[int]:
        return [self.rolls.index(roll) for roll in side]

    def _possible(self, box: Box, places: list[int]) -> list[int]:
        return sorted({total for place in places for total in self.rolls[place].totals[slice(*box[place])]})

    def _split(self, box: Box, weight: int, places: list[int], target: int, enough: Boxes) -> tuple[Box, int]:
        """Add to `enough` the part of a box that meets a target, and return the part that falls short."""
        lower, part = self._below(box, weight, places, target)
        if part != weight and part and len(places) == 1:
            (place,) = places
            _add(enough, (*box[:place], (lower[place][1], box[place][1]), *box[place + 1 :]), weight - part)
        elif part != weight:
            _add(enough, box, weight)
            _add(enough, lower, -part)
        return lower, part

    def _below(self, box: Box, weight: int, places: Iterable[int], limit: int) -> tuple[Box, int]:
        """The part of a box in which all these rolls are below a limit."""
        spans = list(box)
        for place in places:
            roll, (start, stop) = self.rolls[place], spans[place]
            cut = bisect_left(roll.totals, limit, start, stop)
            if cut == start:
                return box, 0
            if cut < stop:
                before = roll.weight_before
                weight = weight // (before[stop] - before[start]) * (before[cut] - before[start])
                spans[place] = (start, cut)
        return tuple(spans), weight

    def _totals(self, places: list[int]) -> Iterator[tuple[int, Box, int]]:
        """Cut each box into slices in which the highest of these rolls has one total. Yields (total, box, weight)."""
        for box, weight in self.boxes.items():
            if len(places) == 1:
                (place,) = places
                roll, (start, stop) = self.rolls[place], box[place]
                if stop - start == 1:
                    yield roll.totals[start], box, weight
                    continue
                before = roll.weight_before
                unit = weight // (before[stop] - before[start])
                for at in range(start, stop):
                    one = (*box[:place], (at, at + 1), *box[place + 1 :])
                    yield roll.totals[at], one, unit * (before[at + 1] - before[at])
                continue
            lower, part = box, 0
            for total in self._possible(box, places):
                yield total, lower, -part
                lower, part = self._below(box, weight, places, total + 1)
                yield total, lower, part


def _add(boxes: Boxes, box: Box, weight: int) -> None:
    if weight:
        if left := boxes.get(box, 0) + weight:
            boxes[box] = left
        else:
            del boxes[box]


Question = Callable[..., dict[int, Boxes]]
"""A question about rolls, which is one of the `by_` methods of `JointRolls`."""


class Split:
    """The possible answers to a question, lowest first, each with its weight and the distribution that it leaves."""

    def __init__(self, rolls: Rolls, parts: dict[int, Boxes]) -> None:
        weights = {answer: weight for answer, boxes in parts.items() if (weight := sum(boxes.values()))}
        self.answers, self.weights = list(weights), list(weights.values())
        self.parts = [JointRolls(rolls, parts[answer]) for answer in weights]
        self.total_weight = sum(self.weights)
        self.bounds = [weight / self.total_weight for weight in accumulate(self.weights[:-1])]
        """The cumulative chance of each answer but the last, for drawing an answer with a number from 0 to 1."""


class SplitCache:
    """Keeps each `Split`, so that it is worked out once however often a line is played.

    Its keys compare rolls by identity, so it also creates the rolls, and gives the same ones to each play of a line.
    """

    def __init__(self) -> None:
        self._rolls: dict[tuple[int, Dice | None, int], JointRolls] = {}
        self._splits: dict[tuple[object, ...], Split] = {}
        self.boxes = 0
        """How many boxes the cache holds, which measures both the work done and the memory used."""

    def roll(self, position: int, dice: Dice | None, bonus: int) -> JointRolls:
        """The line's roll at this position, before any question about it. With no dice, it is a flat number."""
        key = (position, dice, bonus)
        if key not in self._rolls:
            self._rolls[key] = JointRolls.of(Roll((dice and dice.weights()) or {0: 1}, bonus))
        return self._rolls[key]

    def split(self, joints: tuple[JointRolls, ...], question: Question, terms: tuple[Rolls | int, ...]) -> Split:
        key = (joints, question, terms)
        split = self._splits.get(key)
        if split is None:
            joined = JointRolls.joining(joints)
            parts = question(joined, *terms)
            split = self._splits[key] = Split(joined.rolls, parts)
            self.boxes += sum(map(len, parts.values()))
        return split
