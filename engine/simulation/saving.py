"""Keeping one run as a what-if: the same answers again, now with faces that give them."""

from collections import deque
from collections.abc import Iterator
from random import Random

from ...journal.errors import Refusal
from ...journal.events import Rolled
from ...journal.journal import Journal
from ...projections.replay import board_at
from ..dice import Dice, Thrown, throw
from ..odds.unsettled import UnsettledDice
from ..play.lookback import Lookback
from ..play.writer import Writer
from .course import OVER, Course
from .luck import BLOCK, Luck, generator, turns
from .plans import Trial, plans_of, rehearse


def save_run(journal: Journal, head: int, trial: Trial, plan: int, run: int, name: str) -> range:
    """Plans and runs are counted from 1. Lines that the run passed over, or could not play, are left out."""
    plans = plans_of(trial)
    for what, number, most in (("plan", plan, len(plans)), ("run", run, trial.runs)):
        if not 1 <= number <= most:
            raise Refusal(f"There is no {what} {number:,}.", f"Choose from 1 to {most:,}.")
    with journal.transaction():
        current = journal.operations.current().branch
        name = journal.branches.fork(name, head or None).branch
        board, rng = board_at(journal, head), generator(trial.seed, run - 1)
        writer = Writer(journal, journal.entries.get(head), board.copy(), rng)
        course = Course(plans[plan - 1].lines, trial.policy, Lookback(journal, head))
        first, at = writer.next_number, 0
        rehearse(course, board, first)
        for _ in range((run - 1) % BLOCK):
            deque(turns(course, board, first, Luck(rng)), maxlen=0)
        faces = Random(f"faces {trial.seed} {run}")
        while at != OVER:
            luck = _Keeper(rng)
            turn = course.turn(writer.board.copy(), at, writer.next_number, luck)
            if turn.played and turn.line and turn.dice:
                luck.rng = faces  # what no rule asked about must not use up the run's own draws
                writer.play(turn.line, list(_rolls(turn.dice, luck)))
            at = turn.next
        writer.flush()
        journal.operations.record("append", name, writer.head.number)
        journal.branches.switch(current)
    return range(first, writer.next_number)


class _Keeper(Luck):
    """Keeps the faces of the dice that could not stay open."""

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.thrown = deque[Thrown]()

    def throw(self, dice: Dice) -> int:
        self.thrown.append(throw(dice, self.rng))
        return self.thrown[-1].total


def _rolls(dice: UnsettledDice, luck: _Keeper) -> Iterator[Rolled]:
    """Settle each open roll, and throw its dice until they show that total. A rare total is as rarely asked for."""
    for wanted, score, typed in dice.made:
        if typed:
            yield typed
            continue
        total = score.total()
        thrown = throw(wanted.dice, luck.rng) if score.value is None else luck.thrown.popleft()
        while thrown.total + wanted.bonus != total:
            thrown = throw(wanted.dice, luck.rng)
        piece = wanted.piece and wanted.piece.id
        yield Rolled(piece, wanted.purpose, wanted.dice.text, total, "generated", thrown.faces)
