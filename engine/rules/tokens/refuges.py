"""Where a spotted PC could escape to on a map: a square within a full move, where no spotter is near."""

from collections.abc import Sequence
from math import dist

from ...contract import Contest, Piece, Scene, Square, space
from . import sheets as s
from .senses import is_near_square

Watcher = tuple[Piece, Contest | bool]
"""One who looked, and whether the PC evaded it."""


def nearest_refuge(scene: Scene, pc: Piece, spotters: Sequence[Piece]) -> Square | None:
    """The fewest steps away, and of those the farthest from the spotters."""
    posts = [spotter.at for spotter in spotters if spotter.at]
    for ring in space.free_squares(scene, pc, scene.stat(pc, s.SPEED)):
        if refuges := [at for at in sorted(ring) if not spotter_near(scene, pc, spotters, at)]:
            return max(refuges, key=lambda at: min((dist(at, post) for post in posts), default=0))
    return None


def spotter_near(scene: Scene, pc: Piece, spotters: Sequence[Piece], at: Square) -> Piece | None:
    return next((spotter for spotter in spotters if is_near_square(scene, spotter, pc, at)), None)


def has_refuge(scene: Scene, pc: Piece, watchers: Sequence[Watcher]) -> bool:
    """Each question of who spotted doubles the work of odds, so the squares that the fewest watch come first."""
    if pc.at is None:
        return True
    watched: set[frozenset[int]] = set()
    for ring in space.free_squares(scene, pc, scene.stat(pc, s.SPEED)):
        for at in ring:
            near = frozenset(n for n, (watcher, _) in enumerate(watchers) if is_near_square(scene, watcher, pc, at))
            if not near:
                return True
            watched.add(near)
    return any(all(watchers[n][1] for n in near) for near in sorted(map(sorted, watched), key=lambda n: (len(n), n)))
