"""`Dice`, the base class of every dice expression, and `Source`, which supplies the faces that it totals."""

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
    """Anything that can be rolled for a total. Instances are shared, and never change."""

    def __init__(self, text: str, size: int) -> None:
        self.text = text
        self.size = size  # how many dice are picked up, before any reroll or explosion

    def __repr__(self) -> str:
        return f"<Dice {self.text}>"

    @abstractmethod
    def roll(self, source: FaceSource) -> int:
        """The total, with faces drawn from left to right."""

    @abstractmethod
    def weigh(self, calculator: Calculator) -> Weights:
        """The weight of each total, in any order. Raises `NoExactWeights` where `weights` gives None."""

    def weights(self) -> Weights | None:
        """The exact relative weight of each possible total, lowest total first.

        None if the dice explode, if some faces would be refused, or if it would take too long.
        """
        return self._weights

    @cached_property
    def _weights(self) -> Weights | None:
        try:
            weights = self.weigh(Calculator())
        except (NoExactWeights, Refusal):
            return None
        return MappingProxyType(dict(sorted(weights.items())))
