"""The squares that a named place stands for: a room's own, or those next to a door or a piece."""

from itertools import islice
from math import dist
from typing import NamedTuple

from ....journal.commands import Place
from ....journal.errors import Refusal
from ....journal.maps import DoorId, Room, Square, door_name
from ....journal.pieces import Piece, PieceId
from ....projections.board.grid.strips import holds, squares_of
from ....projections.board.rooms import the_room
from ....projections.formatting import square
from ...language.places import place_named, room_now
from ..scene import Scene
from .doors import door_at
from .ground import laid_map, square_in, terrain
from .occupancy import standing


class Goal(NamedTuple):
    """A named place to move to, with the squares that count as being there."""

    name: str
    """The place's name as a sentence gives it, such as "the Kitchen"."""
    squares: frozenset[Square]
    is_room: bool = False
    door: DoorId | None = None
    piece: PieceId | None = None


def goal_named(scene: Scene, typed: str, mover: Piece) -> Goal | None:
    """The goal that a typed room, door or piece stands for. None if a square was typed."""
    laid_map(scene)
    place = scene.command.places.get(typed) or place_named(typed, scene.board, mover.id)
    if place is None:
        return None
    if place.piece:
        return next_to_piece(scene, place.piece, mover)
    if place.door:
        door = door_at(scene, place)
        return Goal(door_name(door), terrain(scene).squares_at_door(door), door=door)
    room = room_meant(scene, place)
    return Goal(the_room(room.name), frozenset(squares_of(room.squares)), is_room=True)


def room_meant(scene: Scene, place: Place) -> Room:
    """The room that a place names. If an amend has renamed it, it is found by one of its squares."""
    room = room_now(place, laid_map(scene))
    if room is None:
        raise Refusal(f"There is no room called {place.room}.", "`room NAME x,y` names one.", word=place.room)
    return room


def square_for(scene: Scene, piece: Piece, typed: str) -> Square:
    """Where to put a piece: the square that was typed, or a free one near a room's middle, a door or a piece."""
    goal = goal_named(scene, typed, piece)
    if goal is None:
        return square_in(scene, typed)
    if not goal.squares:
        raise Refusal(f"There is no room to stand next to {goal.name}.", "Give a square.", word=typed)
    people = {other.at for other in standing(scene, piece)}
    anything = {other.at for other in scene.board.pieces.values() if other.id != piece.id}
    free = goal.squares - anything or goal.squares - people
    if not free:
        scene.refuse(f"There is no free square {'in' if goal.is_room else 'next to'} {goal.name}.", "Give a square.")
    xs, ys = zip(*goal.squares, strict=True)
    middle = sum(xs) / len(xs), sum(ys) / len(ys)
    return min(free or goal.squares, key=lambda at: (dist(at, middle), at))


def check_standing_room(scene: Scene, piece: Piece, at: Square) -> None:
    """Refuses to put a PC or an NPC in a wall or a closed door.

    A token can lie anywhere, such as on the door it locks.
    """
    from ...geometry.cuts import door_filling

    laid = laid_map(scene)
    if piece.kind == "token":
        return
    if holds(laid.solid, at):
        scene.refuse(f"{square(at)} is solid wall.", "Choose another square.")
    elif (door := door_filling(laid, at)) and door.closed:
        scene.refuse(f"The closed {door.kind} {door.name} fills {square(at)}.", f"`open {door.name}` first.")


def next_to_piece(scene: Scene, key: str, mover: Piece) -> Goal:
    other = scene.board.pieces.get(key)
    if other is None:
        raise Refusal("A piece that the line names is not on the board.", "It was never added, or has been removed.")
    if other.at is None:
        raise Refusal(f"{other.name} is not on the map.", "Put them there first: `place NAME x,y`.")
    if other.id == mover.id:
        return Goal(other.name, frozenset([other.at]), piece=key)
    land = terrain(scene)
    around = frozenset(at for ring in islice(land.rings(other.at), 1, 2) for at in ring)
    if doors := [door for door in land.nearest_doors(other.at) if land.map.door(door).fills == other.at]:
        around = land.squares_at_door(doors[0])
    return Goal(other.name, around, piece=key)
