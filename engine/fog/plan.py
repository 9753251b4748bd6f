"""Updating the plan of the map that players remember, for the squares that they now see."""

from collections.abc import Iterable

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.fog import Fog
from ...journal.maps import Door, Map, Segment, Strips
from ...projections.board.grid.joined_walls import seamless
from ...projections.board.grid.lines import ExactLine, to_segment
from ...projections.board.grid.masks import Mask, box, grown, mask_of, mask_of_strips, strips_in, unpacked
from ...projections.board.grid.solid import solid_to_players
from ...projections.board.grid.visible_walls import Facing, parts_of, squares_at
from ...projections.players.map import MARKED, SOLID, public_door, public_walls

NO_CHANGE = ev.ViewChanged(told=False)


def survey(laid: Map, fog: Fog, region: Mask, handled: Door | None = None) -> ev.ViewChanged:
    """How the squares of `region` differ from what players remember of them.

    `handled` is a door that a PC has just used. Players learn its state even if it lies outside the region.
    """
    change, width = NO_CHANGE, laid.width
    doors = {handled.bounds: public_door(handled)} if handled else {}
    known_doors = {door.bounds: door for door in fog.doors}
    stale = doors.keys() & known_doors.keys()
    solid = mask_of_strips(solid_to_players(laid), width)
    around = grown(region, width, laid.height) if solid or SOLID in fog.ground else region
    if region:
        walls = public_walls(laid)
        shut = (door.bounds for door in laid.doors if door.closed and not (door.secret or door.window or door.fills))
        facing = Facing(strips_in(region, width), (*walls, *shut))
        change = _with_walls(change, facing, walls, fog.walls)
        for door in laid.doors:
            if not door.secret and _faces(door, facing):
                doors.setdefault(door.bounds, _as_it_looks(door, known_doors.get(door.bounds)))
        stale |= {door.bounds for door in fog.doors if _faces(door, facing)}
    doorways = mask_of((door.fills for door in doors.values() if door.fills), width)
    ground = _changes(fog.ground, _marked(laid), region, width, only=MARKED)
    ground |= _changes(fog.ground, {SOLID: solid}, around | doorways, width, only=(SOLID,))
    rooms = {room.name: mask_of_strips(room.squares, width) for room in laid.rooms}
    return replace(
        change,
        uncovered=strips_in((region | around & solid | doorways) & ~unpacked(fog.known), width),
        doors=tuple(door for door in doors.values() if door != known_doors.get(door.bounds)),
        doors_gone=tuple(door for door in fog.doors if door.bounds in stale and door != doors.get(door.bounds)),
        ground=ground,
        rooms=_changes(fog.rooms, rooms, region, width, only=rooms | fog.rooms),
    )


def _as_it_looks(door: Door, remembered: Door | None) -> Door:
    """A door as players see it. They cannot see a lock, so a door that they found locked stays so until it opens."""
    looks = public_door(door)
    return remembered if remembered and replace(remembered, locked=False, tried=False) == looks else looks


def _faces(door: Door, facing: Facing) -> bool:
    return any(map(facing.holds, squares_at(door))) if door.fills else bool(facing.parts([door.bounds]))


def _with_walls(
    change: ev.ViewChanged, facing: Facing, walls: tuple[Segment, ...], known: tuple[Segment, ...]
) -> ev.ViewChanged:
    there, remembered = facing.parts(walls), facing.parts(known)
    new, gone = there - remembered, list[Segment]()
    if missing := remembered - there:
        for wall in facing.near(known):
            if not missing.isdisjoint(parts := parts_of(wall)):
                gone.append(wall)
                new |= set(parts) - missing
    return replace(change, walls=_joined(new), walls_gone=tuple(gone))


def _joined(parts: set[ExactLine]) -> tuple[Segment, ...]:
    """Join level and upright parts of walls into runs.

    Slanted parts stay apart, since after rounding a joined wall would not be cut into the same parts again.
    """
    level = {part for part in parts if part[1] == part[3]}
    upright = {part for part in parts if part[0] == part[2]}
    runs = (run for straight in (level, upright) for run in seamless(tuple(map(to_segment, straight))))
    return (*runs, *map(to_segment, sorted(parts - level - upright)))


def _marked(laid: Map) -> dict[str, Mask]:
    """The squares of each kind of public area. Where areas overlap, the later one counts."""
    marked: dict[str, Mask] = dict.fromkeys(MARKED, 0)
    for area in laid.areas:
        if not area.secret:
            squares = box(area.first, area.last, laid.width)
            marked = {kind: mask | squares if kind == area.kind else mask & ~squares for kind, mask in marked.items()}
    return marked


def _changes(
    known: dict[str, bytes], there: dict[str, Mask], region: Mask, width: int, only: Iterable[str]
) -> dict[str, Strips]:
    differences = {name: (unpacked(known.get(name, b"")) ^ there.get(name, 0)) & region for name in only}
    return {name: strips_in(squares, width) for name, squares in differences.items() if squares}
