"""The modifiers that can follow a pool such as `4d6`. Each turns the pool's values into new values."""

from typing import Literal

from msgspec import Struct

from ...journal.errors import Refusal
from .die import NumberDie
from .expression import FaceSource
from .limits import MAX_EXTRA_DICE
from .weights import Weights


class Target(Struct, frozen=True):
    """The values that a modifier applies to, such as `>=5`."""

    comparison: Literal["=", "<=", ">="]
    number: int

    def __contains__(self, value: float) -> bool:
        if self.comparison == "=":
            return value == self.number
        return value >= self.number if self.comparison == ">=" else value <= self.number

    def __str__(self) -> str:
        is_bare = self.comparison == "=" and self.number >= 0  # `ro-1` would be a subtraction
        return str(self.number) if is_bare else f"{self.comparison}{self.number}"


class Reroll(Struct, frozen=True):
    text: str
    target: Target
    once: bool

    def apply(self, values: list[int], die: NumberDie, source: FaceSource) -> list[int]:
        settled: list[int] = []
        extra = 0
        while again := sum(value in self.target for value in values):
            settled += [value for value in values if value not in self.target]
            extra += again
            _check_extra(extra)
            values = source.draw(die, again)
            if self.once:
                break
        return settled + values

    def weigh(self, sides: range) -> Weights:
        """The weights of one die after its rerolls."""
        kept = [side for side in sides if side not in self.target]
        if not self.once:
            return dict.fromkeys(kept, 1)
        # Count all pairs of a first and a second throw. A side results when it follows a rerolled side, or when it
        # comes first and is kept, whatever the second throw is.
        rerolled = len(sides) - len(kept)
        return dict.fromkeys(sides, rerolled) | dict.fromkeys(kept, rerolled + len(sides))


class Explode(Struct, frozen=True):
    """Rolls an extra die for each die that shows the target. With `compound`, it is added to that die's value."""

    text: str
    target: Target
    once: bool
    compound: bool

    def apply(self, values: list[int], die: NumberDie, source: FaceSource) -> list[int]:
        # Extra dice come in waves, as they do at a table: all the first dice, then all that those earned.
        live = [place for place, value in enumerate(values) if value in self.target]
        extra = 0
        while live:
            extra += len(live)
            _check_extra(extra)
            wave = list(zip(live, source.draw(die, len(live)), strict=True))
            for place, face in wave:
                if self.compound:
                    values[place] += face
                else:
                    values.append(face)
            live = [] if self.once else [place for place, face in wave if face in self.target]
        return values


class Clamp(Struct, frozen=True):
    text: str
    bound: int
    is_minimum: bool

    def clamp(self, value: int) -> int:
        return max(value, self.bound) if self.is_minimum else min(value, self.bound)

    def apply(self, values: list[int], die: NumberDie, source: FaceSource) -> list[int]:
        return [self.clamp(value) for value in values]


class Keep(Struct, frozen=True):
    """Keeps or drops dice. Either way, the result is a slice of the values sorted from the lowest."""

    text: str
    ranks: slice

    @classmethod
    def named(cls, name: str, count: int) -> "Keep":
        """`name` is kh, kl, dh or dl, and `count` is at least 1."""
        start, stop = {"kh": (-count, None), "kl": (0, count), "dh": (0, -count), "dl": (count, None)}[name]
        return cls(f"{name}{count}", slice(start, stop))

    def apply(self, values: list[int], die: NumberDie, source: FaceSource) -> list[int]:
        return sorted(values)[self.ranks]


class Successes(Struct, frozen=True):
    """Counts the dice that meet the `success` target, less those that meet the `failure` target."""

    text: str
    success: Target
    failure: Target | None

    def worth(self, value: int) -> int:
        return (value in self.success) - (self.failure is not None and value in self.failure)

    def apply(self, values: list[int], die: NumberDie, source: FaceSource) -> list[int]:
        return [self.worth(value) for value in values]


PoolModifier = Reroll | Explode | Clamp | Keep | Successes


def _check_extra(extra: int) -> None:
    if extra > MAX_EXTRA_DICE:
        raise Refusal(
            f"The roll called for more than {MAX_EXTRA_DICE:,} extra dice.",
            "Explode or reroll on fewer faces.",
        )
