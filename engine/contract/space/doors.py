"""Naming doors and windows, passing through them, changing them, and finding the secret ones."""

import re
from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.commands import Command, Place
from ....journal.errors import Refusal
from ....journal.maps import Door, Map, Square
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
    """Keep where a numbered door is, since an amend that adds or drops an earlier door changes the numbers."""
    numbered = _DOOR_NAME.fullmatch(DOOR.of(command.values))
    if laid and numbered and 1 <= int(numbered[1]) <= len(laid.doors):
        command.values[_PINNED] = _ends(laid.doors[int(numbered[1]) - 1])


def names_a_door(scene: Scene) -> bool:
    """Whether the line's `DOOR` has the form of one, on a map."""
    return scene.board.map is not None and bool(_DOOR_NAME.fullmatch(scene[DOOR]) or "," in scene[DOOR])


def door_meant(
    scene: Scene, actor: Piece | None = None, typed: str = "", suits: Callable[[int], bool] = lambda _: True
) -> int:
    """The index of the door that is typed, by default as the line's `DOOR`, or else of the actor's nearest.

    Of several that are equally near, it is the only one that `suits` the verb, but never a secret one.
    """
    doors, typed = laid_map(scene).doors, typed or scene[DOOR]
    if (pinned := scene.command.values.get(_PINNED)) and typed == scene[DOOR]:
        near, typed = [index for index, door in enumerate(doors) if _ends(door) == pinned][:1], str(pinned)
    elif numbered := _DOOR_NAME.fullmatch(typed):
        near = [index for index in range(len(doors)) if index + 1 == int(numbered[1])]
    elif typed:
        near = terrain(scene).nearest_doors(square_in(scene, typed))
    elif actor and actor.at:
        near, typed = terrain(scene).nearest_doors(actor.at), square(actor.at)
    else:
        hint = f"Name it, such as `{scene.command.verb} D3`. `footfall status` shows their numbers."
        raise Refusal("Which door?", hint)
    if not near:
        raise Refusal(f"There is no door at {typed}.", "`footfall status` shows the doors' numbers.", word=typed)
    suited = [index for index in near if suits(index)] if near[1:] else near
    if len(suited) != 1 or (near[1:] and doors[suited[0]].secret):
        numbers = listed((f"D{index + 1}" for index in near), "or")
        raise Refusal(f"There is more than one door at {typed}.", f"Say which: {numbers}.", word=typed)
    return suited[0]


def door_at(scene: Scene, place: Place) -> int:
    """The index of the door that a place names."""
    index = next((index for index, door in enumerate(laid_map(scene).doors) if door.bounds == place.door), None)
    if index is None:
        raise Refusal("The door that the line names is not on the map.", "It was never put in, or has been erased.")
    return index


def is_at_door(scene: Scene, piece: Piece, index: int) -> bool:
    """A piece that is off the map is wherever the GM says."""
    return piece.at is None or index in terrain(scene).doors_in_reach(piece.at)


def doors_on(scene: Scene, start: Square, way: tuple[Square, ...]) -> dict[int, Door]:
    """The doors crossed, in the order met, keyed by their index in the map's doors."""
    land = terrain(scene)
    return {index: land.map.doors[index] for a, b in pairwise((start, *way)) for index in land.doors_crossed(a, b)}


def held_doors(scene: Scene) -> dict[int, Piece]:
    """The doors that the rules in play keep locked, by index, each with the piece that does it."""
    locks = scene.system.locks(scene)
    return {index: lock for lock in locks if lock.at for index in terrain(scene).nearest_doors(lock.at)}


def map_with_locks(scene: Scene) -> Map | None:
    """For the GM's status: a closed door that a piece holds shows as locked."""
    if (laid := scene.board.map) is None:
        return None
    for index in held_doors(scene):
        if laid.doors[index].closed:
            laid = with_door(laid, index, replace(laid.doors[index], locked=True))
    return laid


def is_locked(scene: Scene, index: int) -> bool:
    door = laid_map(scene).doors[index]
    return door.closed and (door.locked or index in held_doors(scene))


def change_door(scene: Scene, index: int, new: Door) -> None:
    """An index past the last door adds one. Nobody sees a lock turn."""
    laid = laid_map(scene)
    old = laid.doors[index] if index < len(laid.doors) else None
    rooms = rooms_joined(laid, new) if old and old.is_same(new) else ()
    only_the_lock = old is not None and old != new == replace(old, locked=new.locked, tried=new.tried)
    visibility = "gm" if only_the_lock else "secret" if new.secret else "public"
    scene.emit(ev.DoorChanged(index, old, new, rooms, visibility=visibility))


def unlock_door(scene: Scene, index: int) -> None:
    """Undo the door's own lock, and whatever else holds it."""
    for lock in scene.system.locks(scene):
        if lock.at and index in terrain(scene).nearest_doors(lock.at):
            scene.system.on_unlock(scene, lock)
    if (door := laid_map(scene).doors[index]).locked:
        change_door(scene, index, replace(door, locked=False, tried=False))


def find_locked(scene: Scene, pc: Piece, index: int, *, told: bool = True) -> None:
    """Players learn that the door is locked, unless the try is kept from them."""
    door = laid_map(scene).doors[index]
    door = door if scene.secret else replace(door, tried=True)
    scene.emit(ev.LockFound(pc.id, index, door, visibility="secret" if scene.secret else "public", told=told))


def come_upon_door(scene: Scene, piece: Piece | None, index: int) -> None:
    """A secret door comes to light when a PC handles it in the open."""
    if (door := laid_map(scene).doors[index]).secret and piece and piece.kind == "pc" and not scene.secret:
        change_door(scene, index, replace(door, secret=False))


def open_doors_on(scene: Scene, piece: Piece, start: Square, way: tuple[Square, ...]) -> None:
    """Only ordinary ones. A forced move leaves any other as it was."""
    for here, there in pairwise((start, *way)):
        for index, door in doors_on(scene, here, (there,)).items():
            if door.closed and not (door.secret or door.window or is_locked(scene, index)):
                change_door(scene, index, replace(door, closed=False, tried=False))
                scene.opened[index] = piece.id, here


def find_secret_doors(scene: Scene, beside: Piece) -> None:
    if beside.at and not beside.secret:
        land = terrain(scene)
        for index in land.doors_in_reach(beside.at):
            if (door := land.map.doors[index]).secret:
                change_door(scene, index, replace(door, secret=False))


def _ends(door: Door) -> str:
    return " ".join(sorted((square(door.bounds[:2]), square(door.bounds[2:]))))
