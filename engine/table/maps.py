"""Laying out a battle map, and putting pieces on it."""

import re
from functools import reduce
from itertools import pairwise
from pathlib import Path
from typing import Literal, cast

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.maps import Area, Map, Segment
from ...journal.pieces import Piece
from ...journal.text import counted, listed
from ...projections.formatting import square
from ..contract import Mode, PieceRef, Scene, Squares, Text, Values, space, verb
from ..language.grammar import ANY_KIND

MOST_STOPS = 50

SOURCE = Text("source", "`load FILE` for a Universal VTT file, or a size such as `20x15`.", required=True)
CORNERS = Squares("corners", "Corners of the grid.", many=True, required=True)
GROUND = Mode("ground", "", ("shadow", "cover", "open"), "`open` clears an earlier mark.", required=True)
SQUARES = Squares("squares", "One square, or two opposite corners of a rectangle.", many=True, required=True)
PIECE = PieceRef("name", ANY_KIND, "The piece.", required=True)
SQUARE = Text("square", "The square, or `off` to take it off the map.", required=True)
GUARD = PieceRef("name", ("npc",), "The guard.", required=True)
STOPS = Squares("stops", "The squares that it walks between, in a loop. With none, it stands still.", many=True)

_LOAD_COUNTS = ("gaps_closed", "walls_outside", "portals_outside")
_SIZE = re.compile(r"(\d{1,9})\s*[x×]\s*(\d{1,9})", re.IGNORECASE)
_LOAD = re.compile(r"load\s+(.+)", re.IGNORECASE)


def file_named(values: Values) -> str | None:
    """The file that a `map` line loads."""
    load = _LOAD.fullmatch(SOURCE.of(values))
    return load and load[1]


def load_into(command: Command, path: Path) -> None:
    """Copy a file's map into the command, with the counts that the reply gives."""
    from ..geometry import load_map

    command.map, *counts = load_map(path)
    command.values.update(zip(_LOAD_COUNTS, counts, strict=True))


@verb(name="map", rest=SOURCE, rolls=False, when="in an encounter")
def map_(scene: Scene) -> None:
    """Lays a map for this encounter, in place of any other. Squares count from `0,0` at the top left."""
    size = _SIZE.fullmatch(scene[SOURCE])
    laid = scene.command.map or (size and Map(int(size[1]), int(size[2])))
    if not laid:
        raise Refusal("map needs a size or a file.", "Write `map 20x15` or `map load FILE`.", word=scene[SOURCE])
    _check_public(scene, "the map")
    check_size(laid)
    for piece in scene.board.pieces.values():
        if piece.at:
            put(scene, piece, "off")
        if piece.route:
            scene.emit(ev.RouteSet(piece.id, ()))
        if piece.known_route:
            scene.emit(ev.RouteShown(piece.id, (), told=False))
    scene.emit(ev.MapLaid(laid))
    if counts := [count for key in _LOAD_COUNTS if isinstance(count := scene.command.values.get(key), int)]:
        scene.remark(_contents(laid, *counts))


@verb(keys=(CORNERS,), rolls=False, when="in an encounter")
def wall(scene: Scene) -> None:
    """Joins two or more corners of the grid with a wall, in place of any door or window there. Corner `x,y` is the
    top left of that square."""
    from ..geometry import wall_up

    _check_public(scene, "walls")
    laid, walls = space.laid_map(scene), segments(scene)
    cleared = reduce(wall_up, walls, laid)
    check_size(replace(cleared, walls=cleared.walls + walls))
    make_room(scene, cleared)
    scene.emit(ev.WallsBuilt(walls))


@verb(keys=(GROUND, SQUARES), rolls=False, when="in an encounter")
def area(scene: Scene) -> None:
    """Marks squares as shadow or cover."""
    corners = space.squares_in(scene, scene[SQUARES])
    if len(corners) > 2:
        raise Refusal("An area is a rectangle.", "Give two opposite corners, such as `area shadow 2,2 5,4`.")
    xs, ys = zip(*corners, strict=True)
    kind = cast(Literal["shadow", "cover", "open"], scene[GROUND])
    marked = Area(kind, (min(xs), min(ys)), (max(xs), max(ys)), scene.secret)
    laid = space.laid_map(scene)
    check_size(replace(laid, areas=(*laid.areas, marked)))
    scene.emit(ev.AreaMarked(marked, visibility="secret" if scene.secret else "public"))


@verb(places=(PIECE, SQUARE), rolls=False, when="in an encounter")
def place(scene: Scene) -> None:
    """Puts a piece on a square. It meets nothing on the way."""
    put(scene, scene.board.pieces[scene[PIECE]], scene[SQUARE])


@verb(places=(GUARD,), keys=(STOPS,), rolls=False, when="in an encounter")
def route(scene: Scene) -> None:
    """Gives a guard a patrol, which it walks on the line `guards`. Players see it only if the rules show it."""
    guard, stops = scene.board.pieces[scene[GUARD]], space.squares_in(scene, scene[STOPS])
    if len(stops) > MOST_STOPS:
        raise Refusal(f"A patrol has at most {MOST_STOPS} stops.", "Give only its corners: guards find the way.")
    if stops and guard.at is None:
        put(scene, guard, square(stops[0]))
    for start, stop in pairwise([guard.at, *stops]):
        if start and stop and space.terrain(scene).route(start, stop, through_doors=True) is None:
            scene.refuse(f"Walls leave {guard.name} no way from {square(start)} to {square(stop)}.")
    scene.emit(ev.RouteSet(guard.id, tuple(stops)))


def put(scene: Scene, piece: Piece, typed: str) -> None:
    at = None if typed.lower() == "off" else space.square_in(scene, typed)
    if at != piece.at:
        scene.emit(ev.Moved(piece.id, piece.at, at))
    if at and piece.kind != "token" and (others := space.standing_on(scene, at, piece)):
        scene.remark(f"{piece.name} shares {square(at)} with {listed(other.name for other in others)}.")


def segments(scene: Scene) -> tuple[Segment, ...]:
    from ..geometry import parse_square

    corners = [(float(x), float(y)) for x, y in map(parse_square, scene[CORNERS].split())]
    if len(corners) < 2:
        raise Refusal("It needs a corner at each end.", "For example: `wall 5,0 5,8`.", word=scene[CORNERS])
    return tuple((*start, *end) for start, end in pairwise(corners))


def make_room(scene: Scene, cleared: Map) -> None:
    """Lay the map without what a new wall or door replaces, and tell the GM what became of the doors."""
    laid = space.laid_map(scene)
    if cleared == laid:
        return
    scene.emit(ev.MapLaid(cleared, visibility="gm", told=False))
    places = {door: place for place, door in enumerate(cleared.doors)}
    changed = [f"the {door.kind} D{place + 1}" for place, door in enumerate(laid.doors) if door not in places]
    moved = [(old + 1, places[door] + 1) for old, door in enumerate(laid.doors) if places.get(door, old) != old]
    if changed:
        scene.remark(f"It replaces {listed(changed)} where it runs.")
    if moved:
        (old, new), *later = moved
        scene.remark(f"D{old} is now D{new}{', and the later numbers move down too' if later else ''}.")


def check_size(laid: Map) -> None:
    from ..geometry import check_limits

    check_limits(laid)


def _contents(laid: Map, gaps_closed: int, walls_outside: int, portals_outside: int) -> str:
    windows = sum(door.window for door in laid.doors)
    counts = {"wall": len(laid.walls), "door": len(laid.doors) - windows, "window": windows}
    text = f"It has {listed(counted(count, thing) for thing, count in counts.items())}."
    if gaps_closed:
        text += f" Closing hairline gaps made {gaps_closed} of the walls."
    if walls_outside or portals_outside:
        outside = (
            f"{counted(walls_outside, 'wall')} and {counted(portals_outside, 'door or window', 'doors or windows')}"
        )
        text += f" Left out, since they lay outside the picture: {outside}."
    return text


def _check_public(scene: Scene, what: str) -> None:
    if scene.secret:
        scene.refuse(f"Players always see {what}.", "A `secret door` or a `secret area` can be hidden.")
