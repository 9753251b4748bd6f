"""The chance of each set of effects that a line can have. It is exact where possible, and otherwise sampled."""

from collections import Counter
from fractions import Fraction
from math import sqrt
from random import Random
from typing import NamedTuple

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.pieces import Labels, Piece, PieceId
from ...projections.board import Board
from ..contract.resolving import Past
from ..play.referee import play, system_of
from .effects import Effect, Effects, effects_of, is_free_roll
from .joint_rolls import SplitCache
from .paths import NotExact, exact_chances
from .scenes import OddsScene
from .symbolic_dice import Chooser, RandomChooser, SampledDice, SymbolicDice

_PROBES = 3
"""How many trial plays measure the work of a line. A single play could be cut short by a choice."""
_WORK_OF_ANY_PLAY = 6
"""The fixed cost of a play, in the units of `Limits.work`."""
_CROWDED_WORK = 10_000
"""The limit on work for a line that is slow to play. It takes about a tenth of a second."""
_CROWDED_PATHS = 520
"""A slow line may always follow this many paths, because sampling it would take nearly as long."""
_FEWEST_SAMPLES = 400
"""This many samples give a margin of error of five percentage points."""
_SAMPLES_A_BATCH = 100
"""Sampling stops only between batches, so that the report gives a round number."""
_Z = 1.959964
"""The z-score for 95% confidence."""
_UNUSED_ROLL = Effect("remark", None, "A typed roll is not needed, and would not be used.")


class Limits(NamedTuple):
    """Limits on the work for one answer. They are counts, so a slow machine gives the same answer as a fast one."""

    paths: int
    boxes: int
    samples: int
    work: int
    """The work of all the samples together, counted in events, rolls and steps walked."""
    fewest_samples: int = _FEWEST_SAMPLES
    """This many samples are taken even if they exceed `work`."""

    def crowded(self, work_of_a_play: int) -> "Limits":
        """Tighter limits for a line that is slow to play: one with a map, several actors or a state for each NPC."""
        paths = max(_CROWDED_WORK // work_of_a_play, _CROWDED_PATHS)
        return self._replace(paths=min(self.paths, paths), work=min(self.work, _CROWDED_WORK))


FULL = Limits(paths=22_000, boxes=1_000_000, samples=10_000, work=200_000)
MODEST = Limits(paths=1_200, boxes=100_000, samples=1_000, work=16_000)
QUICK = Limits(paths=260, boxes=5_000, samples=200, work=3_000, fewest_samples=100)


class Distribution(NamedTuple):
    effects: dict[Effects, Fraction]
    refusals: dict[str, Fraction]
    """The chance of each cause of refusal, for a line that only some rolls make unplayable."""
    labels: Labels
    """The labels in force after the line."""
    new_pieces: dict[PieceId, Piece]
    """Every piece that the line adds on any path."""
    samples: int
    """How many plays were sampled, or 0 if the chances are exact."""
    inexact_because: str


def distribution_of(board: Board, command: Command, past: Past, limits: Limits) -> Distribution:
    """Work out a command's distribution. If every roll leads to a refusal, that refusal is raised."""
    plays = _Plays(board, command, past)
    if board.map or len(command.actors) > 1 or board.labels.towards:
        limits = limits.crowded(plays.work_of_one())
    try:
        chances, samples, because = exact_chances(plays.symbolic, limits.paths, limits.boxes), 0, ""
    except NotExact as reason:
        counts, because = plays.sample(limits), str(reason)
        samples = counts.total()
        chances = {value: Fraction(count, samples) for value, count in counts.items()}
    effects = {value: chance for value, chance in chances.items() if not isinstance(value, str)}
    if plays.refusal and not effects:
        raise plays.refusal
    refusals = {value: chance for value, chance in chances.items() if isinstance(value, str)}
    return Distribution(effects, refusals, plays.labels, plays.new_pieces, samples, because)


class _Plays:
    """Plays one command again and again on copies of a board. A play gives its effects, or its refusal's cause."""

    def __init__(self, board: Board, command: Command, past: Past) -> None:
        self._board, self._system, self._command, self._past = board, system_of(board), command, past
        self.labels = board.labels
        self.new_pieces: dict[PieceId, Piece] = {}
        self.refusal: Refusal | None = None
        self._work = 0
        """The work of all plays so far, in the units of `Limits.work`."""

    def symbolic(self, splits: SplitCache, chooser: Chooser) -> Effects | str:
        return self._play(SymbolicDice(self._command, splits, chooser))

    def sample(self, limits: Limits) -> Counter[Effects | str]:
        """Count the results of random plays. The seed is fixed, so the same question gets the same answer."""
        chooser, counts, most = RandomChooser(Random(0)), Counter[Effects | str](), self._work + limits.work
        for done in range(limits.samples):
            if done >= limits.fewest_samples and not done % _SAMPLES_A_BATCH and self._work > most:
                break
            counts[self._play(SampledDice(self._command, chooser))] += 1
        return counts

    def work_of_one(self) -> int:
        probes, chooser = _Plays(self._board, self._command, self._past), RandomChooser(Random(1))
        for _ in range(_PROBES):
            probes._play(SampledDice(self._command, chooser))
        return probes._work // _PROBES

    def _play(self, dice: SymbolicDice) -> Effects | str:
        command = self._command
        scene = OddsScene(self._board.copy(), self._system, command, dice, self._past)
        try:
            play(scene)
        except Refusal as refusal:
            self.refusal = refusal
            return refusal.cause
        finally:
            self._work += _WORK_OF_ANY_PLAY + len(scene.events) + len(dice.made) + sum(map(len, scene.ways.values()))
        self.labels = scene.board.labels
        self.new_pieces |= {key: piece for key, piece in scene.board.pieces.items() if key not in self._board.pieces}
        effects = effects_of(command, scene.events)
        if command.dice and sum(made.typed is not None for made in dice.made) < len(command.dice):
            effects |= {_UNUSED_ROLL}
        if is_free_roll(command):
            effects |= {Effect("total", None, "", made.score.total()) for made in dice.made}
        return effects


def interval(count: int, samples: int) -> tuple[float, float]:
    """The 95% confidence interval of a sampled share. It is Wilson's, which stays valid at shares of 0 and 1."""
    middle, whole = count + _Z**2 / 2, samples + _Z**2
    reach = _Z * sqrt(count * (samples - count) / samples + _Z**2 / 4)
    return max(0.0, round((middle - reach) / whole, 6)), min(1.0, round((middle + reach) / whole, 6))


def margin(samples: int) -> float:
    """The widest 95% margin of error for this many samples, or 0 for no samples, which means exact odds."""
    return round(_Z / (2 * sqrt(samples)), 6) if samples else 0
