"""The squares around a piece: what it can touch, and how to get next to it."""

from itertools import islice
from math import dist

from ....journal.maps import Square
from ....journal.pieces import Piece
from ..scene import Scene
from .doors import open_doors_on
from .ground import steps_between, terrain
from .walking import head_for, in_the_way

_STEPS_ROUND_A_CORNER = 2


def is_next_to(scene: Scene, at: Square, other: Square) -> bool:
    """Whether a hand reaches from one square to the other: round a corner, but through no wall, door or window."""
    if steps_between(at, other) > 1:
        return False
    land = terrain(scene)
    way = land.route(at, other) if land.sees(at, other) else None
    return way is not None and len(way) <= _STEPS_ROUND_A_CORNER


def close_in(scene: Scene, npc: Piece, quarry: Square, speed: int) -> None:
    """Head for a square next to the quarry. Where others got there first, go round them and do not queue."""
    if (start := npc.at) is None:
        return
    around = [at for ring in islice(terrain(scene).rings(quarry), 1, 2) for at in ring]
    taken = in_the_way(scene, npc)
    free = [at for at in around if at not in taken]
    goal = min(free, key=lambda at: dist(at, start)) if 0 < len(free) < len(around) else quarry
    if start not in around:
        go_to(scene, npc, goal, speed)


def go_to(scene: Scene, npc: Piece, goal: Square, speed: int) -> None:
    """As `head_for`. If somebody on the goal stops it at a closed door, it opens the door."""
    head_for(scene, npc, goal, speed)
    if npc.at and goal in in_the_way(scene, npc):
        way = terrain(scene).route(npc.at, goal, through_doors=True) or ()
        if len(way) == 1:
            open_doors_on(scene, npc.at, way)
