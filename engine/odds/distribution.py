"""The chance of each set of effects that a line can have: exact if its paths can be followed, or else sampled."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.pieces import Labels, Piece, PieceId
from ...projections.board import Board
from ..contract.scene import Past, Scene
from ..play.referee import play, system_of
from ..play.table_dice import TableDice
from .effects import Effect, Effects, effects_of, is_free_roll
from .paths import NotExact, exact_chances
from .scenes import OddsScene
from .splits import SplitCache
from .symbolic_dice import Chooser, SymbolicDice

_SAMPLES_A_BATCH = 100
_PROBES = 3
"""Plays that measure how far pieces walk on a line. One alone could stop early, for a choice."""
_UNUSED_ROLL = Effect("remark", None, "A typed roll is not needed, and would not be used.")


class Limits(NamedTuple):
    """On the work. They are counts, so a slow machine gives the same answer as a fast one."""

    paths: int
    boxes: int
    samples: int
    events: int
    """Made by all the samples together."""
    steps: int
    """Walked on a map, by all the paths together and again by all the samples. Each brings questions of sight.

    The other limits allow for one piece's move, so the longest walk of each play is not counted.
    """

    def for_walk_of(self, steps: int) -> "Limits":
        """The limits for a line on which pieces walk so many steps."""
        plays = max(self.steps // max(steps, 1), _SAMPLES_A_BATCH)
        return self._replace(paths=min(self.paths, plays), samples=min(self.samples, plays))


FULL = Limits(paths=22_000, boxes=1_000_000, samples=10_000, events=100_000, steps=72_000)
MODEST = Limits(paths=1_200, boxes=100_000, samples=1_000, events=10_000, steps=20_000)
QUICK = Limits(paths=260, boxes=5_000, samples=200, events=2_000, steps=5_000)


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
    if board.map:
        limits = limits.for_walk_of(plays.steps_walked())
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

    def symbolic(self, splits: SplitCache, chooser: Chooser) -> Effects | str:
        dice = SymbolicDice(self._command, splits, chooser)
        effects = self._play(OddsScene(self._board.copy(), self._system, self._command, dice, self._past))
        if isinstance(effects, str):
            return effects
        if self._command.dice and sum(made.typed is not None for made in dice.made) < len(self._command.dice):
            effects |= {_UNUSED_ROLL}
        if is_free_roll(self._command):
            effects |= {Effect("total", None, "", made.score.total()) for made in dice.made}
        return effects

    def sample(self, limits: Limits) -> Counter[Effects | str]:
        """With the dice of real play, from a fixed seed."""
        rng, counts, events = Random(0), Counter[Effects | str](), 0
        for done in range(limits.samples):
            if done and not done % _SAMPLES_A_BATCH and events > limits.events:
                break
            scene = self._with_real_dice(rng)
            counts[self._play(scene)] += 1
            events += len(scene.events)
        return counts

    def steps_walked(self) -> int:
        """By all pieces but the one that goes furthest, in the longest of a few plays."""
        rng = Random(1)
        scenes = [self._with_real_dice(rng) for _ in range(_PROBES)]
        for scene in scenes:
            with suppress(Refusal):
                play(scene)
        return max(sum(sorted(map(len, scene.ways.values()))[:-1]) for scene in scenes)

    def _with_real_dice(self, rng: Random) -> Scene:
        return Scene(self._board.copy(), self._system, self._command, TableDice(self._command, rng), self._past)

    def _play(self, scene: Scene) -> Effects | str:
        try:
            play(scene)
        except Refusal as refusal:
            self.refusal = refusal
            return refusal.cause
        self.labels = scene.board.labels
        self.new_pieces |= {key: piece for key, piece in scene.board.pieces.items() if key not in self._board.pieces}
        return effects_of(self._command, scene.events)
