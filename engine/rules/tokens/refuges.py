"""Where a spotted PC could escape to on a map: a square within a full move, where no spotter is near."""

from collections.abc import Iterator, Sequence
from math import dist

from ...contract import Contest, Piece, Scene, Square, space
from . import sheets as s
from .senses import near_squares

Watcher = tuple[Piece, Contest | bool]
"""One who looked, and whether the PC evaded it."""


def nearest_refuge(scene: Scene, pc: Piece, spotters: Sequence[Piece]) -> Square | None:
    """The fewest steps away, and of those the farthest from the spotters."""
    posts = [spotter.at for spotter in spotters if spotter.at]
    nearest = next(filter(None, _refuges(scene, pc, spotters)), ())
    return max(sorted(nearest), key=lambda at: min((dist(at, post) for post in posts), default=0), default=None)


def _refuges(scene: Scene, pc: Piece, spotters: Sequence[Piece]) -> Iterator[set[Square]]:
    """Those no steps away, then one step, and so on."""
    for ring in space.free_squares(scene, pc, scene.stat(pc, s.SPEED)):
        yield ring.difference(*(near_squares(scene, spotter, pc, ring) for spotter in spotters))


def spotter_near(scene: Scene, pc: Piece, spotters: Sequence[Piece], at: Square) -> Piece | None:
    return next((spotter for spotter in spotters if near_squares(scene, spotter, pc, {at})), None)


def has_refuge(scene: Scene, pc: Piece, watchers: Sequence[Watcher]) -> bool:
    """Whether the PC evaded all who are near some square. Odds pay for each question, so it asks as few as it can."""
    if pc.at is None or any(_refuges(scene, pc, [watcher for watcher, _ in watchers])):
        return True
    in_reach = set[Square]().union(*space.free_squares(scene, pc, scene.stat(pc, s.SPEED)))
    watched = [near_squares(scene, watcher, pc, in_reach) for watcher, _ in watchers]
    groups = {frozenset([n for n, squares in enumerate(watched) if at in squares]) for at in in_reach}
    smallest = sorted(sorted(group) for group in groups if not any(other < group for other in groups))
    return any(all(watchers[n][1] for n in group) for group in smallest)
