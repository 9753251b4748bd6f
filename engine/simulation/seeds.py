"""A run's random numbers. They follow from the seed and the run's number, and from nothing else."""

from bisect import bisect
from random import Random

from ..dice import Dice, throw
from ..odds.splits import Split

BLOCK = 32
"""Runs share a generator in blocks of this many, since seeding one costs more than a short run."""
MOST_RUNS = 10**9


def generator(seed: int, run: int) -> Random:
    """For the block that holds a run, counted from 0. The block's runs must draw on it in order."""
    return Random(seed * MOST_RUNS + run // BLOCK)


class RandomChooser:
    """Draws each answer by its weight."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def choose(self, split: Split) -> int:
        return bisect(split.bounds, self.rng.random())

    def throw(self, dice: Dice) -> int:
        return throw(dice, self.rng).total
