"""Naming doors and windows, passing through them, changing them, and finding the secret ones.

A rule refers to a door by its id, because a `Door` is a frozen value that goes stale as soon as the door changes.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.commands import Command, Place
from ....journal.errors import Refusal
from ....journal.maps import Door, DoorId, Map, Square, door_name
from ....journal.pieces import Piece
from ....journal.text import listed
from ....projections.board.map_changes import with_door
from ....projections.board.rooms import rooms_joined
from ....projections.formatting import square
from ...language.fields import Text
from ..scene import Scene
from .ground import laid_map, square_in, terrain

DOOR = Text("door", "The door or window, as `D3` or by a square next to it. Without one, the piece's nearest.")

_DOOR_NAME = re.compile(r"d?(\d{1,9})", re.IGNORECASE)
_PINNED = "door_at"


def pin_door(command: Command, laid: Map | None) -> None:
    """Stores where the numbered door is, since an amend or a merge can give that door another number."""
    numbered = _DOOR_NAME.fullmatch(DOOR.of(command.values))
    if door := laid and numbered and laid.find_door(int(numbered[1])):
        command.values[_PINNED] = _ends(door)


def pinned_door(command: Command, laid: Map) -> Door | None:
    """The door on this map that the command's `DOOR` meant. None if that was no number, or the door is gone."""
    pinned = command.values.get(_PINNED)
    return next((door for door in laid.doors if _ends(door) == pinned), None) if pinned else None


def with_doors_replaced(command: Command, laid: Map, successor: Callable[[Door], Door]) -> Command:
    """The command, with each door of `laid` that it names by number swapped for that door's `successor`."""
    values, places = dict(command.values), dict(command.places)
    if door := pinned_door(command, laid):
        values[_PINNED] = _ends(successor(door))
    for typed, place in command.places.items():
        if door := place.door and laid.door_spanning(place.door):
            places[typed] = Place(door=successor(door).bounds)
    return replace(command, values=values, places=places)


def names_a_door(scene: Scene) -> bool:
    """Whether there is a map, and the line's `DOOR` is written as a door's number or as a square."""
    return scene.board.map is not None and bool(_DOOR_NAME.fullmatch(scene[DOOR]) or "," in scene[DOOR])


def door_meant(
    scene: Scene, actor: Piece | None = None, typed: str = "", suits: Callable[[DoorId], bool] = lambda _: True
) -> DoorId:
    """The door that is typed, by default as the line's `DOOR`, or else the door nearest to the actor.

    If several are equally near, this picks the only one that `suits` the verb, but never a secret one.
    """
    laid, typed = laid_map(scene), typed or scene[DOOR]
    if (pinned := scene.command.values.get(_PINNED)) and typed == scene[DOOR]:
        door, typed = pinned_door(scene.command, laid), str(pinned)
        near = [door.id] if door else []
    elif numbered := _DOOR_NAME.fullmatch(typed):
        door = laid.find_door(int(numbered[1]))
        near = [door.id] if door else []
    elif typed:
        near = terrain(scene).nearest_doors(square_in(scene, typed))
    elif actor and actor.at:
        near, typed = terrain(scene).nearest_doors(actor.at), square(actor.at)
    else:
        hint = f"Name it, such as `{scene.command.verb} D3`. `footfall status` shows their numbers."
        raise Refusal("Which door?", hint)
    if not near:
        raise Refusal(f"There is no door at {typed}.", "`footfall status` shows the doors' numbers.", word=typed)
    suited = list(filter(suits, near)) if near[1:] else near
    if len(suited) != 1 or (near[1:] and laid.door(suited[0]).secret):
        numbers = listed(map(door_name, near), "or")
        raise Refusal(f"There is more than one door at {typed}.", f"Say which: {numbers}.", word=typed)
    return suited[0]


def door_at(scene: Scene, place: Place) -> DoorId:
    """The door that a place names."""
    if door := place.door and laid_map(scene).door_spanning(place.door):
        return door.id
    raise Refusal("The door that the line names is not on the map.", "It was never put in, or has been erased.")


def is_at_door(scene: Scene, piece: Piece, door_id: DoorId) -> bool:
    """Whether a piece can reach a door. One that is off the map is wherever the GM says, so it always can."""
    return piece.at is None or door_id in terrain(scene).doors_in_reach(piece.at)


def doors_on(scene: Scene, start: Square, way: tuple[Square, ...]) -> dict[DoorId, Door]:
    """The doors that a way crosses, in the order met."""
    land = terrain(scene)
    return {door: land.map.door(door) for a, b in pairwise((start, *way)) for door in land.doors_crossed(a, b)}


def held_doors(scene: Scene) -> dict[DoorId, Piece]:
    """The doors that the rules in play keep locked, each with the piece that is its lock."""
    locks = scene.system.locks(scene)
    return {door: lock for lock in locks if lock.at for door in terrain(scene).nearest_doors(lock.at)}


def map_with_locks(scene: Scene) -> Map | None:
    """The map for the GM's status, on which a closed door that a piece holds shows as locked."""
    if (laid := scene.board.map) is None:
        return None
    for door in map(laid.door, held_doors(scene)):
        if door.closed:
            laid = with_door(laid, replace(door, locked=True))
    return laid


def is_locked(scene: Scene, door_id: DoorId) -> bool:
    door = laid_map(scene).door(door_id)
    return door.closed and (door.locked or door_id in held_doors(scene))


def change_door(scene: Scene, new: Door) -> None:
    """Replaces the door that has the same id, or adds one. Only the GM is told of a change to nothing but its lock."""
    laid = laid_map(scene)
    old = laid.find_door(new.id)
    rooms = rooms_joined(laid, new) if old and old.is_same(new) else ()
    only_the_lock = old is not None and old != new == replace(old, locked=new.locked, tried=new.tried)
    visibility = "gm" if only_the_lock else "secret" if new.secret else "public"
    scene.emit(ev.DoorChanged(old, new, rooms, visibility=visibility))


def unlock_door(scene: Scene, door_id: DoorId) -> None:
    """Undoes the door's own lock, and releases any piece that holds it."""
    for lock in scene.system.locks(scene):
        if lock.at and door_id in terrain(scene).nearest_doors(lock.at):
            scene.system.on_unlock(scene, lock)
    if (door := laid_map(scene).door(door_id)).locked:
        change_door(scene, replace(door, locked=False, tried=False))


def find_locked(scene: Scene, pc: Piece, door_id: DoorId, *, told: bool = True) -> None:
    """Players learn that the door is locked, unless the line is secret."""
    door = laid_map(scene).door(door_id)
    door = door if scene.secret else replace(door, tried=True)
    scene.emit(ev.LockFound(pc.id, door, visibility="secret" if scene.secret else "public", told=told))


def come_upon_door(scene: Scene, piece: Piece | None, door_id: DoorId) -> None:
    """Reveals a secret door if a PC handles it on a line that is not secret."""
    if (door := laid_map(scene).door(door_id)).secret and piece and piece.kind == "pc" and not scene.secret:
        change_door(scene, replace(door, secret=False))


def open_doors_on(scene: Scene, piece: Piece, start: Square, way: tuple[Square, ...]) -> None:
    """Opens the ordinary doors on a way. A forced move leaves a window or a locked or secret door as it was."""
    for here, there in pairwise((start, *way)):
        for door in doors_on(scene, here, (there,)).values():
            if door.closed and not (door.secret or door.window or is_locked(scene, door.id)):
                change_door(scene, replace(door, closed=False, tried=False))
                scene.opened[door.id] = piece.id, here


def find_secret_doors(scene: Scene, beside: Piece) -> None:
    """Reveals the secret doors within reach of a piece, unless the piece is secret itself."""
    if beside.at and not beside.secret:
        land = terrain(scene)
        for door in map(land.map.door, land.doors_in_reach(beside.at)):
            if door.secret:
                change_door(scene, replace(door, secret=False))


def _ends(door: Door) -> str:
    return " ".join(sorted((square(door.bounds[:2]), square(door.bounds[2:]))))
