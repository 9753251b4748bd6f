"""Saving one run of a simulation as a branch, with real faces that give the same results.

Each line is first attempted with symbolic dice, as in the run. Then random numbers are found that throw each roll to
its total, and the writer plays the line with those numbers. They are matched to rolls by order, so it does not matter
that new pieces get different ids.
"""

from collections import deque
from random import Random

from ...journal.errors import Refusal
from ...journal.journal import Journal
from ...projections.history.replay import board_at
from ..dice import Dice, throw
from ..odds.symbolic_dice import RandomChooser, SymbolicDice, SymbolicScore
from ..play.lookback import Lookback
from ..play.writer import Writer
from .plans import Trial, checked_plans
from .runner import BLOCK, END, Runner, block_generator


def save_run(journal: Journal, head: int, trial: Trial, plan: int, run: int, name: str) -> range:
    """Save a run as the branch `name`, and return the numbers of its entries.

    Plans and runs are counted from 1. Lines that the run skipped or could not play are left out.
    """
    with journal.transaction():
        board, past = board_at(journal, head), Lookback(journal, head)
        rng, faces = block_generator(trial.seed, run - 1), Random(f"faces {trial.seed} {run}")
        tape = _Tape()
        writer = Writer(journal, journal.entries.get(head), board.copy(), tape)
        first = writer.next_number
        plans = checked_plans(trial, board, past, first)
        for what, number, most in (("plan", plan, len(plans)), ("run", run, trial.runs)):
            if not 1 <= number <= most:
                raise Refusal(f"There is no {what} {number:,}.", f"Choose from 1 to {most:,}.")
        current = journal.operations.current().branch
        name = journal.branches.fork(name, head or None).branch
        runner = Runner(plans[plan - 1].lines, trial.policy, past, first)
        for _ in range((run - 1) % BLOCK):  # the earlier runs of its block draw first
            deque(runner.run(board, RandomChooser(rng)), maxlen=0)
        index = 0
        while index != END:
            chooser = _RecordingChooser(rng)
            attempt = runner.attempt(writer.board, index, chooser)
            if attempt.played and attempt.line and attempt.dice:
                # Finding faces must not use the run's own generator, or later lines would get different answers.
                chooser.rng = faces
                tape.numbers = deque(_numbers_for(attempt.dice, chooser))
                writer.play(attempt.line)
            index = attempt.next_index
        writer.flush()
        journal.operations.record("append", name, writer.head.number)
        journal.branches.switch(current)
    return range(first, writer.next_number)


class _Tape(Random):
    """A generator that returns the numbers put in `numbers`, in order."""

    numbers: deque[float]

    def random(self) -> float:
        return self.numbers.popleft()


class _Recording(Random):
    """A generator that draws from another, and records each number."""

    def __init__(self, source: Random) -> None:
        self._source = source
        self.numbers: list[float] = []

    def random(self) -> float:
        self.numbers.append(self._source.random())
        return self.numbers[-1]


class _RecordingChooser(RandomChooser):
    """A chooser that records the random numbers behind each throw."""

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.throws = deque[list[float]]()

    def throw(self, dice: Dice) -> int:
        recording = _Recording(self.rng)
        self.throws.append(recording.numbers)
        return throw(dice, recording).total


def _numbers_for(dice: SymbolicDice, chooser: _RecordingChooser) -> list[float]:
    """The random numbers that reproduce the line's untyped rolls.

    A symbolic roll is thrown until its total comes up.
    """
    numbers: list[float] = []
    for wanted, score, typed in dice.made:
        if isinstance(score, SymbolicScore):
            total = score.total() - wanted.bonus
            while chooser.throw(wanted.dice) != total:  # a total that takes many tries is seldom needed
                chooser.throws.pop()
            numbers += chooser.throws.pop()
        elif not typed:
            numbers += chooser.throws.popleft()
    return numbers
