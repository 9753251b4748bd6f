"""Passing through doors and windows, changing them, and finding the secret ones."""

from itertools import pairwise

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.maps import Door, Square
from ....journal.pieces import Piece
from ..scene import Scene
from .ground import laid_map, terrain


def doors_on(scene: Scene, start: Square, way: tuple[Square, ...]) -> dict[int, Door]:
    """The doors crossed, in the order met, keyed by their index in the map's doors."""
    land = terrain(scene)
    return {index: land.map.doors[index] for a, b in pairwise((start, *way)) for index in land.doors_crossed(a, b)}


def change_door(scene: Scene, index: int, new: Door) -> None:
    """An index past the last door adds one."""
    doors = laid_map(scene).doors
    old = doors[index] if index < len(doors) else None
    scene.emit(ev.DoorChanged(index, old, new, visibility="secret" if new.secret else "public"))


def open_doors_on(scene: Scene, start: Square, way: tuple[Square, ...]) -> None:
    for index, door in doors_on(scene, start, way).items():
        if door.closed:
            change_door(scene, index, replace(door, closed=False))


def find_secret_doors(scene: Scene, beside: Piece) -> None:
    if beside.at and not beside.secret:
        land = terrain(scene)
        for index in land.doors_in_reach(beside.at):
            if (door := land.map.doors[index]).secret:
                change_door(scene, index, replace(door, secret=False))
