"""The chance of each set of effects that a line can have: exact if its paths can be followed, or else sampled."""

from collections import Counter
from fractions import Fraction
from math import sqrt
from random import Random
from typing import NamedTuple

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.pieces import Labels, Piece, PieceId
from ...projections.board import Board
from ..contract.scene import Past
from ..play.referee import play, system_of
from .effects import Effect, Effects, effects_of, is_free_roll
from .joint_rolls import SplitCache
from .paths import NotExact, exact_chances
from .scenes import OddsScene
from .symbolic_dice import Chooser, RandomChooser, SampledDice, SymbolicDice

_PROBES = 3
"""Plays that measure the work of a line. One alone could stop early, for a choice."""
_WORK_OF_ANY_PLAY = 6
"""The fixed cost of a play, in the units of `Limits.work`."""
_CROWDED_WORK = 10_000
"""The budget of a line on a map, with several actors or with a state for each pair: about a tenth of a second."""
_CROWDED_PATHS = 520
"""Such a line may always follow this many paths, since sampling it would take nearly as long."""
_FEWEST_SAMPLES = 400
"""Enough for a margin of five percentage points."""
_SAMPLES_A_BATCH = 100
"""Sampling stops only between batches, so that the report gives a round number."""
_Z = 1.959964
"""For 95% confidence."""
_UNUSED_ROLL = Effect("remark", None, "A typed roll is not needed, and would not be used.")


class Limits(NamedTuple):
    """Limits on the work for one answer. They are counts, so a slow machine gives the same answer as a fast one."""

    paths: int
    boxes: int
    samples: int
    work: int
    """Of all the samples together, in events, rolls and steps walked."""
    fewest_samples: int = _FEWEST_SAMPLES
    """This many are taken even if they pass the limit on work."""

    def crowded(self, work_of_a_play: int) -> "Limits":
        """The tighter limits for a line on a map or with several actors, where each play is slow."""
        paths = max(_CROWDED_WORK // work_of_a_play, _CROWDED_PATHS)
        return self._replace(paths=min(self.paths, paths), work=min(self.work, _CROWDED_WORK))


FULL = Limits(paths=22_000, boxes=1_000_000, samples=10_000, work=200_000)
MODEST = Limits(paths=1_200, boxes=100_000, samples=1_000, work=16_000)
QUICK = Limits(paths=260, boxes=5_000, samples=200, work=3_000, fewest_samples=100)


class Distribution(NamedTuple):
    effects: dict[Effects, Fraction]
    refusals: dict[str, Fraction]
    """By cause, for a line that only some rolls make unplayable."""
    labels: Labels
    """Those in force after the line."""
    new_pieces: dict[PieceId, Piece]
    """All that the line may add."""
    samples: int
    """0 if it is exact."""
    inexact_because: str


def distribution_of(board: Board, command: Command, past: Past, limits: Limits) -> Distribution:
    """Raises the line's refusal if no roll lets it be played."""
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
        """Of all plays so far."""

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
    """Wilson's interval, which stays wide enough at a count of none or all."""
    middle, whole = count + _Z**2 / 2, samples + _Z**2
    reach = _Z * sqrt(count * (samples - count) / samples + _Z**2 / 4)
    return max(0.0, round((middle - reach) / whole, 6)), min(1.0, round((middle + reach) / whole, 6))


def margin(samples: int) -> float:
    """The most for any share, which is at one half. With no samples, the share is exact."""
    return round(_Z / (2 * sqrt(samples)), 6) if samples else 0
