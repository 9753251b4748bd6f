"""The squares around a piece: what it can touch, and how to get next to it."""

from itertools import islice
from math import dist

from ....journal.maps import Square
from ....journal.pieces import Piece
from ..scene import Scene
from .ground import steps_between, terrain
from .npc_moves import head_for
from .occupancy import in_the_way

_STEPS_ROUND_A_CORNER = 2


def is_next_to(scene: Scene, at: Square, other: Square) -> bool:
    """Whether a piece on one square can touch the other square.

    It can reach round a corner, but not through a wall or a closed door or window.
    """
    if steps_between(at, other) > 1:
        return False
    land = terrain(scene)
    way = land.route(at, other) if land.sees(at, other) else None
    return way is not None and len(way) <= _STEPS_ROUND_A_CORNER


def close_in(scene: Scene, npc: Piece, quarry: Square, speed: int) -> None:
    """Moves an NPC towards a square next to its quarry.

    If others got there first, it goes round them and does not queue.
    """
    if (start := npc.at) is None:
        return
    around = [at for ring in islice(terrain(scene).rings(quarry), 1, 2) for at in ring]
    taken = in_the_way(scene, npc)
    free = [at for at in around if at not in taken]
    goal = min(free, key=lambda at: dist(at, start)) if 0 < len(free) < len(around) else quarry
    if start not in around:
        head_for(scene, npc, goal, speed)
