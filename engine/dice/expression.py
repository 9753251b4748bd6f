"""`Dice`, the base class of every dice expression, and `FaceSource`, which supplies the faces for a roll."""

from abc import ABC, abstractmethod
from functools import cached_property
from types import MappingProxyType
from typing import Protocol

from ...journal.errors import Refusal
from .die import Die, FaceT
from .weights import Calculator, NoExactWeights, Weights


class FaceSource(Protocol):
    def draw(self, die: Die[FaceT], count: int) -> list[FaceT]:
        """The faces of `count` more dice, in a list that the caller may change."""
        ...


class Dice(ABC):
    """A dice expression, which can be rolled for a total. Instances are cached and shared, so they never change."""

    def __init__(self, text: str, size: int) -> None:
        self.text = text
        self.size = size  # how many dice are picked up, before any reroll or explosion

    def __repr__(self) -> str:
        return f"<Dice {self.text}>"

    @abstractmethod
    def roll(self, source: FaceSource) -> int:
        """Draw faces from the source, going through the expression from left to right, and return the total."""

    @abstractmethod
    def weigh(self, calculator: Calculator) -> Weights:
        """Work out the weight of each total, in any order. Raises `NoExactWeights` if that cannot be done."""

    def weights(self) -> Weights | None:
        """The exact relative weight of each possible total, lowest total first.

        It is None if the dice explode, if some roll would be refused (as by dividing by 0), or if it takes too long.
        """
        return self._weights

    @cached_property
    def _weights(self) -> Weights | None:
        try:
            weights = self.weigh(Calculator())
        except (NoExactWeights, Refusal):
            return None
        return MappingProxyType(dict(sorted(weights.items())))
