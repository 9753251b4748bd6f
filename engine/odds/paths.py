"""Weighing a line: playing it down every path of answers or, failing that, many times with real dice."""

from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from math import prod
from random import Random
from typing import NamedTuple

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.events import ChoiceChanged
from ...projections.board import Board
from ..contract.scene import Past, Scene
from ..contract.scores import DiceSource
from ..dice import Dice
from ..play.referee import play, system_of
from ..play.table_dice import TableDice
from ..table import notes
from .forks import Fork, Forks
from .results import Fact, Result, result_of, totals_of
from .unsettled import UnsettledDice

_WORTH_CUTTING = 3
"""Fewer questions than this after a choice are simply followed."""
_SOUNDINGS = {300: 60, 2_000: 600}
"""After so many paths, how many random descents judge whether to go on."""
_FEWEST_SAMPLES = 100
_EVENTS_A_SAMPLE = 10
"""A line that makes more is sampled fewer times."""
_TOO_MANY = "the dice can fall in too many ways to follow each"


class Effort(NamedTuple):
    """Limits on the work. They are counts, so a slow machine gives the same answer as a fast one."""

    paths: int
    boxes: int
    samples: int


FULL = Effort(paths=22_000, boxes=1_000_000, samples=10_000)
MODEST = Effort(paths=1_200, boxes=100_000, samples=1_000)
QUICK = Effort(paths=260, boxes=5_000, samples=200)


class Weighing(NamedTuple):
    results: dict[Result, Fraction]
    refusals: dict[str, Fraction]
    """By cause, for a line that only some rolls make unplayable."""
    after: Board
    """The board at the end of one path, for the names of any new pieces."""
    samples: int = 0
    inexact_because: str = ""


class _OutOfReach(Exception):
    pass


Pick = Callable[[int], int]
"""Which to take of so many answers."""


def _lowest(answers: int) -> int:
    return 0


def _highest(answers: int) -> int:
    return answers - 1


class _Path:
    """One play of the line. It takes the answers that it is given, and picks the rest."""

    def __init__(self, given: list[int], pick: Pick) -> None:
        self.taken, self._pick = list(given), pick
        self.forks: list[Fork] = []
        self.events_at: list[int] = []
        self.rolls_at: list[int] = []
        self.scene: Scene
        self.dice: UnsettledDice
        self.outcome: Result | Refusal

    def choose(self, fork: Fork) -> int:
        depth = len(self.forks)
        self.forks.append(fork)
        self.events_at.append(len(self.scene.events))
        self.rolls_at.append(len(self.dice.made))
        if depth == len(self.taken):
            self.taken.append(self._pick(len(fork.answers)))
        return self.taken[depth]

    def throw(self, dice: Dice) -> int:
        raise _OutOfReach(f"{dice.text} has too many results to weigh")

    def idle_from(self) -> int:
        """The depth from which a choice is waiting, and all that is left is yes-or-no questions about old rolls."""
        offers = [at for at, event in enumerate(self.scene.events) if type(event) is ChoiceChanged and event.choice]
        depth = len(self.forks)
        while offers and depth and self.events_at[depth - 1] > offers[-1]:
            if self.rolls_at[depth - 1] < len(self.dice.made) or len(self.forks[depth - 1].answers) > 2:
                break
            depth -= 1
        return depth


class Scales:
    def __init__(self, board: Board, command: Command, past: Past, effort: Effort) -> None:
        self._board, self._command, self._past, self._effort = board, command, past, effort
        self._system, self._forks, self._paths = system_of(board), Forks(), 0
        self._after = board
        self._refusal: Refusal | None = None

    def weigh(self) -> Weighing:
        """Raises the line's refusal if no roll lets it be played."""
        try:
            chances, samples, because = self._follow_all(), 0, ""
        except _OutOfReach as reason:
            counts, because = self._sample(), str(reason)
            samples = counts.total()
            chances = {outcome: Fraction(count, samples) for outcome, count in counts.items()}
        results = {outcome: chance for outcome, chance in chances.items() if not isinstance(outcome, str)}
        if self._refusal and not results:
            raise self._refusal
        refusals = {outcome: chance for outcome, chance in chances.items() if isinstance(outcome, str)}
        return Weighing(results, refusals, self._after, samples, because)

    def _follow_all(self) -> dict[Result | str, Fraction]:
        chances: defaultdict[Result | str, Fraction] = defaultdict(Fraction)
        waiting: list[list[int]] = [[]]
        followed = 0
        while waiting:
            given, followed = waiting.pop(), followed + 1
            if followed in _SOUNDINGS and self._likely_paths(_SOUNDINGS[followed]) > 3 * self._effort.paths:
                raise _OutOfReach(_TOO_MANY)
            path = self._follow(given)
            depth = self._depth_that_matters(path, len(given))
            weight = whole = 1
            for at, (fork, taken) in enumerate(zip(path.forks[:depth], path.taken, strict=False)):
                weight, whole = weight * fork.weights[taken], whole * fork.whole
                if at >= len(given):
                    waiting += [[*path.taken[:at], other] for other in range(1, len(fork.answers))]
            chances[_countable(path.outcome)] += Fraction(weight, whole)
            if self._paths + len(waiting) > self._effort.paths or self._forks.boxes > self._effort.boxes:
                raise _OutOfReach(_TOO_MANY)
        return chances

    def _likely_paths(self, soundings: int) -> int:
        """Knuth's estimate of a tree's size, from a few random descents. It spares a long and hopeless search."""
        rng = Random(0)
        paths = (self._follow([], lambda answers: int(rng.random() * answers)) for _ in range(soundings))
        return sum(prod(len(fork.answers) for fork in path.forks[: path.idle_from()]) for path in paths) // soundings

    def _depth_that_matters(self, path: _Path, least: int) -> int:
        """Once a choice is offered, a rule may go on asking only to note who was involved, for when it is answered.

        Eight observers would make 256 paths of that. They count as one if no dice are rolled in them, and the
        result is the same with every answer no, with every answer yes, and with only the first yes. (The last
        no can be impossible, when someone must have seen.)
        """
        depth = max(path.idle_from(), least)
        if len(path.forks) - depth >= _WORTH_CUTTING:
            probes = (self._follow([*path.taken[:depth], 1], pick) for pick in (_highest, _lowest))
            if all(probe.outcome == path.outcome and probe.idle_from() <= depth for probe in probes):
                return depth
        return len(path.forks)

    def _follow(self, given: list[int], pick: Pick = _lowest) -> _Path:
        self._paths += 1
        path = _Path(given, pick)
        path.dice = UnsettledDice(self._command, self._forks, path)
        path.scene = self._scene(path.dice)
        path.outcome = self._play(path.scene)
        if not isinstance(path.outcome, Refusal):
            if sum(rolled is not None for _, _, rolled in path.dice.made) < len(self._command.dice):
                path.outcome |= {Fact("remark", None, "A typed roll is not needed, and would not be used.")}
            if is_free_roll(self._command):
                path.outcome |= {Fact("total", None, "", score.total()) for _, score, _ in path.dice.made}
        return path

    def _sample(self) -> Counter[Result | str]:
        rng, counts, events = Random(0), Counter[Result | str](), 0
        for done in range(self._effort.samples):
            if done and not done % _FEWEST_SAMPLES and events > _EVENTS_A_SAMPLE * self._effort.samples:
                break
            scene = self._scene(TableDice(self._command, rng))
            outcome = self._play(scene)
            if not isinstance(outcome, Refusal) and is_free_roll(self._command):
                outcome |= totals_of(scene.events)
            counts[_countable(outcome)] += 1
            events += len(scene.events)
        return counts

    def _scene(self, dice: DiceSource) -> Scene:
        return Scene(self._board.copy(), self._system, self._command, dice, self._past)

    def _play(self, scene: Scene) -> Result | Refusal:
        try:
            play(scene)
        except Refusal as refusal:
            self._refusal = refusal
            return refusal
        self._after = scene.board
        return result_of(scene.events)


def is_free_roll(command: Command) -> bool:
    """No rule asks about a roll outside the rules, so its total is its result."""
    return not command.rules and command.verb == notes.roll.name


def _countable(outcome: Result | Refusal) -> Result | str:
    return outcome.cause if isinstance(outcome, Refusal) else outcome
