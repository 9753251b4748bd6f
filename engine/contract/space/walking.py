"""Moving a piece on a map: along a way, or aside from a square that is taken."""

from math import dist

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.maps import Square
from ....journal.pieces import Piece, is_out_of_action
from ....projections.board.rooms import room_at
from ..scene import Scene
from .doors import change_door, doors_on, open_doors_on
from .ground import terrain
from .occupancy import free_squares, in_the_way, standing_on

Way = tuple[Square, ...]
"""The squares entered, in order."""


def go_along(scene: Scene, piece: Piece, way: Way, *, sneaking: bool = False) -> None:
    """Moves a piece along a way, opening the doors on it. A PC who goes through a secret door reveals it."""
    if not way or piece.at is None:
        return
    open_doors_on(scene, piece, piece.at, way)
    if piece.kind == "pc" and not piece.secret:
        for door in doors_on(scene, piece.at, way).values():
            if door.secret and not door.closed:
                change_door(scene, replace(door, secret=False))
    watches = piece.kind == "npc" and not sneaking
    scene.ways[piece.id] = scene.ways.get(piece.id, (piece.at,) if watches else ()) + way
    scene.emit(_joined_for_players(scene, move_of(scene, piece, way[-1], way[:-1])))


def step_aside(scene: Scene, piece: Piece, towards: Square | None = None) -> None:
    """If a piece shares its square, moves it to the nearest free one. A secret piece gives way to a public one."""
    start = piece.at
    if start is None or is_out_of_action(piece, scene.board.labels) or not standing_on(scene, start, piece):
        return
    if start not in in_the_way(scene, piece):
        for hidden in standing_on(scene, start, piece):
            step_aside(scene, hidden)
    elif ring := next(filter(None, free_squares(scene, piece)), None):
        goal = min(sorted(ring), key=lambda at: dist(at, towards or start))
        go_along(scene, piece, terrain(scene).route(start, goal) or ())


def move_of(scene: Scene, piece: Piece, to: Square | None, way: Way = ()) -> ev.Moved:
    return ev.Moved(piece.id, piece.at, to, way, room_at(scene.board.map, piece.at), room_at(scene.board.map, to))


def _joined_for_players(scene: Scene, move: ev.Moved) -> ev.Moved:
    """Joins a move to the piece's previous one, if only hidden events came between them.

    Players would otherwise see a pause, and learn where something secret happened.
    """
    for place in reversed(range(len(scene.events))):
        earlier = scene.events[place]
        if isinstance(earlier, ev.Moved) and earlier.piece == move.piece and earlier.visibility == "public":
            scene.events[place] = replace(earlier, visibility="gm")
            pause = (earlier.after,) if earlier.after else ()
            return replace(
                move, before=earlier.before, room_before=earlier.room_before, way=earlier.way + pause + move.way
            )
        if earlier.visibility == "public":
            break
    return move
