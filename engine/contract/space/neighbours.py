"""The squares around a piece: what it can touch, and where there is room to stand."""

from collections.abc import Iterator
from itertools import islice
from math import dist

from ....journal.maps import Square
from ....journal.pieces import Piece
from ..scene import Scene
from .ground import steps_between, terrain
from .walking import head_for, in_the_way, standing, walk

_STEPS_ROUND_A_CORNER = 2


def is_next_to(scene: Scene, at: Square, other: Square) -> bool:
    """Whether a hand reaches from one square to the other: round a corner, but through no wall, door or window."""
    if steps_between(at, other) > 1:
        return False
    land = terrain(scene)
    way = land.route(at, other) if land.sees(at, other) else None
    return way is not None and len(way) <= _STEPS_ROUND_A_CORNER


def free_squares(scene: Scene, piece: Piece, speed: int | None = None) -> Iterator[set[Square]]:
    """Where a piece could stop: its own square, then those one step away, then two, as far as its speed allows."""
    taken = {other.at for other in standing(scene, piece)}
    rings = terrain(scene).rings(piece.at) if piece.at else ()
    for ring in islice(rings, None if speed is None else speed // scene.system.square + 1):
        yield {at for at in ring if at not in taken}


def step_aside(scene: Scene, piece: Piece, towards: Square | None = None) -> None:
    """A piece that finds its square taken goes to the nearest free one."""
    if (start := piece.at) and (ring := next(filter(None, free_squares(scene, piece)), None)):
        goal = min(sorted(ring), key=lambda at: dist(at, towards or start))
        walk(scene, piece, terrain(scene).route(start, goal) or ())


def close_in(scene: Scene, npc: Piece, quarry: Square, speed: int) -> None:
    """Head for a square next to the quarry. Where others got there first, go round them and do not queue."""
    if (start := npc.at) is None:
        return
    around = [at for ring in islice(terrain(scene).rings(quarry), 1, 2) for at in ring]
    taken = in_the_way(scene, npc)
    free = [at for at in around if at not in taken]
    goal = min(free, key=lambda at: dist(at, start)) if 0 < len(free) < len(around) else quarry
    if start not in around:
        head_for(scene, npc, goal, speed)
