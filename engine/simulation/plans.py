"""Reading and checking what is to be simulated."""

from collections.abc import Sequence
from typing import NamedTuple

from ...journal.errors import Refusal
from ...journal.text import listed
from ...projections.board import Board
from ..contract.scene import AgainstTheRules
from ..language.scripts import Line, Script, lines_of
from ..language.words import clean
from ..rules.registry import working_systems
from .cells import Cell, differing
from .course import Course, Turn
from .luck import BLOCK, MOST_RUNS, Luck, generator, turns

MOST_PLANS = 20
LONGEST_PLAN = 2_000
MOST_CORES = 60
"""Windows can wait on no more processes than about this."""


class Trial(NamedTuple):
    plans: Sequence[str | Script]
    """Each is a script's text."""
    runs: int = 10_000
    seed: int = 0
    policy: Sequence[str] = ()
    """The answers that players prefer, best first. If none of them is offered, they take the first that is."""
    cores: int = 1
    """More than one starts processes, so a Python script needs its `if __name__ == "__main__"`."""


class Plan(NamedTuple):
    name: str
    lines: tuple[Line, ...]


def plans_of(trial: Trial) -> list[Plan]:
    plans = [trial.plans] if isinstance(trial.plans, str | Script) else trial.plans
    for what, value, least, most in (
        ("plans", len(plans), 1, MOST_PLANS),
        ("runs", trial.runs, 1, MOST_RUNS),
        ("cores", trial.cores, 1, MOST_CORES),
    ):
        if not least <= value <= most:
            raise Refusal(f"A simulation cannot have {value:,} {what}.", f"Give from {least} to {most:,}.")
    if trial.seed < 0:
        raise Refusal("A seed cannot be negative.", "Give a whole number from 0 up.")
    if trial.policy:
        _check_policy(trial.policy)
    return [_plan(Script(plan) if isinstance(plan, str) else plan, number) for number, plan in enumerate(plans, 1)]


def rehearse(course: Course, board: Board, first_id: int) -> list[Cell]:
    """Play a few runs, to refuse a line that can never be played and to find which cells vary."""
    luck, cells = Luck(generator(0, 0)), set[Cell]()
    boards: dict[int, Board] = {}
    faults: list[dict[int, Refusal]] = []
    for _ in range(BLOCK):
        run = list(turns(course, board, first_id, luck))
        faults.append(_faults([(at, turn) for at, turn, _ in run]))
        for at, _, after in run:
            cells.update(differing(boards.setdefault(at, after), after))
    for at, refusal in faults[0].items():
        if all(at in others for others in faults):
            raise refusal
    return sorted(cells)


def _faults(run: list[tuple[int, Turn]]) -> dict[int, Refusal]:
    """The refusals that luck had no part in. The rules' own are counted instead, unless they leave nothing to play."""
    faults: dict[int, Refusal] = {}
    rolled, nothing_played = False, not any(turn.played for _, turn in run)
    for at, turn in run:
        if turn.line and turn.refusal:
            by_chance = rolled and turn.command is not None and bool(turn.command.rules) and not turn.refusal.word
            if nothing_played or not (by_chance or isinstance(turn.refusal, AgainstTheRules)):
                faults[at] = turn.line.blame(turn.refusal)
        rolled |= bool(turn.dice and turn.dice.made)
    return faults


def _plan(script: Script, number: int) -> Plan:
    name, lines = str(script.path or f"Plan {number}"), lines_of(script)
    if not 0 < len(lines) <= LONGEST_PLAN:
        raise Refusal(f"{name} has {len(lines):,} lines to play.", f"A plan can have from 1 to {LONGEST_PLAN:,}.")
    return Plan(name, tuple(map(_cleaned, lines)))


def _cleaned(line: Line) -> Line:
    try:
        return line._replace(text=clean(line.text))
    except Refusal as refusal:
        raise line.blame(refusal) from None


def _check_policy(policy: Sequence[str]) -> None:
    """Against all the systems, since a plan may start an encounter under any."""
    answers = dict.fromkeys(verb.name for system in working_systems() for verb in system.verbs if verb.answers)
    for answer in policy:
        if answer not in answers:
            raise Refusal(f"“{answer}” answers no choice.", f"Choose from {listed(answers, 'or')}.")
