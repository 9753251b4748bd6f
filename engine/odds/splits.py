"""How a question splits some rolls by its answers. Each split is worked out once, however often a line is played."""

from collections.abc import Callable
from itertools import accumulate

from ..dice import Dice
from .joint_rolls import Boxes, JointRolls, Roll, Rolls

Question = Callable[..., dict[int, Boxes]]
"""One of the `by_` methods of `JointRolls`."""


class Split:
    """The answers that a question can still have, lowest first, with the weight of each and what it leaves possible."""

    def __init__(self, rolls: Rolls, parts: dict[int, Boxes]) -> None:
        weights = {answer: weight for answer, boxes in parts.items() if (weight := sum(boxes.values()))}
        self.answers, self.weights = list(weights), list(weights.values())
        self.parts = [JointRolls(rolls, parts[answer]) for answer in weights]
        self.total_weight = sum(self.weights)
        self.bounds = [weight / self.total_weight for weight in accumulate(self.weights[:-1])]
        """Where, from 0 to 1, each answer but the last ends."""


class SplitCache:
    """Its keys compare by identity, so it also hands out the rolls: the same ones for each play of a line."""

    def __init__(self) -> None:
        self._rolls: dict[tuple[int, Dice | None, int], JointRolls] = {}
        self._splits: dict[tuple[object, ...], Split] = {}
        self.boxes = 0
        """How many it holds, which measures both its work and its memory."""

    def roll(self, position: int, dice: Dice | None, bonus: int) -> JointRolls:
        """A roll that nothing is known of, by its position on the line. With no dice, it is a flat number."""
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
