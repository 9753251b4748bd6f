"""Reading the plans and settings of a simulation, and checking them before any run."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...journal.errors import Refusal
from ...journal.text import listed
from ...projections.board import Board
from ..contract import System
from ..contract.resolving import Past
from ..contract.scene import AgainstTheRules
from ..language.scripts import Line, Script, lines_of
from ..language.words import clean
from ..odds.symbolic_dice import RandomChooser
from ..play.referee import system_of
from ..rules.registry import BUILT_IN, system_named
from .runner import MOST_RUNS, LineAttempt, Runner, block_generator

MOST_PLANS = 20
LONGEST_PLAN = 2_000
MOST_CORES = 60
"""Windows cannot wait on many more processes than this."""
_DRY_RUNS = 32
"""A line that is refused in this many trial runs is taken to be refused in every run."""


class Trial(NamedTuple):
    """What to simulate, and how."""

    plans: Sequence[str | Script]
    """The plans to compare, each as a script or a script's text."""
    runs: int = 10_000
    seed: int = 0
    policy: Sequence[str] = ()
    """The answers that players prefer, best first. If a choice offers none of them, they take its first answer."""
    cores: int = 1
    """How many processes to use. With more than one, a script needs `if __name__ == "__main__"`."""


class Plan(NamedTuple):
    name: str
    lines: tuple[Line, ...]


def checked_plans(trial: Trial, board: Board, past: Past, first_id: int) -> list[Plan]:
    """Read the trial's plans.

    A setting out of range, a line that can never be played or an unknown answer is refused.
    """
    # A plug-in's answers are accepted only if it is in play, or a plan starts it.
    plans, systems = _read_plans(trial), [system_of(board), *map(system_named, BUILT_IN)]
    for plan in plans:
        attempts = _dry_run(Runner(plan.lines, trial.policy, past, first_id), board)
        systems += [system_of(attempt.board) for attempt in attempts]
    _check_policy(trial.policy, {system.name: system for system in systems}.values())
    return plans


def _read_plans(trial: Trial) -> list[Plan]:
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
    return [_plan(Script(plan) if isinstance(plan, str) else plan, number) for number, plan in enumerate(plans, 1)]


def _dry_run(runner: Runner, board: Board) -> list[LineAttempt]:
    """Play one trial run, and return its attempts. Raises the refusal of a line that fails in all `_DRY_RUNS` runs."""
    chooser = RandomChooser(block_generator(0, 0))
    run = list(runner.run(board, chooser))
    faults = _faults(run)
    for _ in range(_DRY_RUNS - 1):
        if faults:
            again = _faults(list(runner.run(board, chooser)))
            faults = {index: refusal for index, refusal in faults.items() if index in again}
    if faults:
        raise faults[min(faults)]
    return [attempt for _, attempt in run]


def _faults(run: list[tuple[int, LineAttempt]]) -> dict[int, Refusal]:
    """The refusals in a run that show a mistake in the plan, by the line's index.

    A refusal by the rules, or one that an earlier roll may have caused, is no mistake, and the report counts it
    instead. But if no line at all was played, every refusal is a mistake.
    """
    faults: dict[int, Refusal] = {}
    rolled, nothing_played = False, not any(attempt.played for _, attempt in run)
    for index, attempt in run:
        if attempt.line and (refusal := attempt.refusal):
            by_chance = rolled and attempt.command is not None and bool(attempt.command.rules) and not refusal.word
            if nothing_played or not (by_chance or isinstance(refusal, AgainstTheRules)):
                faults[index] = attempt.line.blame(refusal)
        rolled |= bool(attempt.dice and attempt.dice.made)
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


def _check_policy(policy: Sequence[str], systems: Iterable[System]) -> None:
    """Refuse an answer in the policy that none of these systems has."""
    answers = dict.fromkeys(verb.name for system in systems for verb in system.verbs if verb.answers)
    for answer in policy:
        if answer not in answers:
            raise Refusal(f"“{answer}” answers no choice.", f"Choose from {listed(answers, 'or')}.")
