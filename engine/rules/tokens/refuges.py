"""Where a spotted PC could escape to on a map: a square within a full move, where no spotter is near."""

from collections.abc import Sequence
from functools import lru_cache
from math import dist

from ...contract import Contest, Piece, Scene, Square, space
from . import sheets as s
from .senses import near_squares

Watcher = tuple[Piece, Contest | bool]
"""One who looked, and whether the PC evaded it."""


def nearest_refuge(scene: Scene, pc: Piece, spotters: Sequence[Piece]) -> Square | None:
    """The fewest steps away, and of those the farthest from the spotters."""
    posts = [spotter.at for spotter in spotters if spotter.at]
    for ring in space.free_squares(scene, pc, scene.stat(pc, s.SPEED)):
        if refuges := ring.difference(*(near_squares(scene, spotter, pc, ring) for spotter in spotters)):
            return max(sorted(refuges), key=lambda at: min((dist(at, post) for post in posts), default=0))
    return None


def spotter_near(scene: Scene, pc: Piece, spotters: Sequence[Piece], at: Square) -> Piece | None:
    return next((spotter for spotter in spotters if near_squares(scene, spotter, pc, {at})), None)


def has_refuge(scene: Scene, pc: Piece, watchers: Sequence[Watcher]) -> bool:
    """Whether the PC evaded all who are near some square. Odds pay for each question, so it asks as few as it can."""
    if pc.at is None:
        return True
    in_reach = frozenset[Square]().union(*space.free_squares(scene, pc, scene.stat(pc, s.SPEED)))
    watched = tuple([near_squares(scene, watcher, pc, in_reach) for watcher, _ in watchers])
    return any(all(watchers[n][1] for n in group) for group in _groups_to_evade(in_reach, watched))


@lru_cache(maxsize=64)
def _groups_to_evade(squares: frozenset[Square], watched: tuple[frozenset[Square], ...]) -> list[list[int]]:
    """The watchers of each square, by index, but for any group that holds another. Odds ask this on every path."""
    groups = {frozenset([n for n, near in enumerate(watched) if at in near]) for at in squares}
    return sorted(sorted(group) for group in groups if not any(other < group for other in groups))
