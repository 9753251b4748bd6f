"""A map after one change. The board's fold is made of these."""

from msgspec.structs import replace

from ...journal.events import MapCut
from ...journal.maps import Door, Map, Room
from .grid.strips import squares_of, without


def with_door(laid: Map, index: int, door: Door) -> Map:
    doors = list(laid.doors)
    doors[index : index + 1] = [door]
    return replace(laid, doors=tuple(doors))


def with_room(laid: Map, index: int, room: Room) -> Map:
    rooms = list(laid.rooms)
    rooms[index : index + 1] = [room] if room.squares else []
    return replace(laid, rooms=tuple(rooms))


def with_cut(laid: Map, cut: MapCut) -> Map:
    walls, doors = list(laid.walls), list(laid.doors)
    # From the last, so that the earlier indexes still hold.
    for index in sorted(cut.walls, reverse=True):
        walls[index : index + 1] = cut.walls[index]
    changes = sorted(cut.doors.items())
    doors += [door for index, door in changes if door and index >= len(laid.doors)]
    for index, door in reversed(changes):
        if index < len(laid.doors):
            doors[index : index + 1] = [door] if door else []
    solid = without(laid.solid, squares_of(cut.solid)) if cut.solid else laid.solid
    return replace(laid, walls=tuple(walls), doors=tuple(doors), solid=solid)
