"""Reaching doors, passing through them, and finding the secret ones."""

from itertools import pairwise
from math import dist

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.maps import Door, Square
from ....journal.pieces import Piece
from ..scene import Scene
from .ground import laid_map, terrain

ARMS_LENGTH = 1.2
"""The `reach_to` a door that a piece can touch. It allows for doors that are off the grid."""


def reach_to(at: Square, door: Door) -> float:
    """From a square's centre to the nearest part of a door."""
    (x1, y1, x2, y2), x, y = door.bounds, at[0] + 0.5, at[1] + 0.5
    run, rise = x2 - x1, y2 - y1
    along = min(max(((x - x1) * run + (y - y1) * rise) / (run**2 + rise**2), 0), 1)
    return dist((x, y), (x1 + run * along, y1 + rise * along))


def doors_on(scene: Scene, start: Square, way: tuple[Square, ...]) -> dict[int, Door]:
    """The doors crossed, in the order met, keyed by their index in the map's doors."""
    land = terrain(scene)
    return {index: land.map.doors[index] for a, b in pairwise((start, *way)) for index in land.doors_crossed(a, b)}


def change_door(scene: Scene, index: int, new: Door) -> None:
    """An index past the last door adds one."""
    doors = laid_map(scene).doors
    old = doors[index] if index < len(doors) else None
    scene.emit(ev.DoorChanged(index, old, new, visibility="secret" if new.secret else "public"))


def find_secret_doors(scene: Scene, beside: Piece) -> None:
    if beside.at and not beside.secret:
        for index, door in enumerate(laid_map(scene).doors):
            if door.secret and reach_to(beside.at, door) <= ARMS_LENGTH:
                change_door(scene, index, replace(door, secret=False))
