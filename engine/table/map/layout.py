"""Laying out a battle map, and putting pieces on it."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, cast

from ....journal import events as ev
from ....journal.errors import Refusal
from ....journal.maps import Area, Map, Segment, Square, with_ids
from ....journal.pieces import Piece
from ....journal.text import listed
from ....projections.formatting import square
from ...contract import Mode, PieceRef, Scene, Squares, space, verb
from ...language.grammar import ANY_KIND
from ...language.places import OFF, Places
from .files import SOURCE, load_named_file, remarks_on

if TYPE_CHECKING:
    from ...geometry.cuts import Clearing

MOST_STOPS = 50

CORNERS = Squares("corners", "Corners of the grid.", many=True, required=True)
GROUND = Mode("ground", "", ("shadow", "cover", "open"), "`open` clears an earlier mark.", required=True)
SQUARES = Squares("squares", "One square, or two opposite corners of a rectangle.", many=True, required=True)
PIECE = PieceRef("name", ANY_KIND, "The piece.", required=True)
SQUARE = Places("square", "A square, a room, a door or a piece to stand by, or `off` to leave the map.", required=True)
GUARD = PieceRef("name", ("npc",), "The guard.", required=True)
STOPS = Places("stops", "The squares or rooms that it walks between, in a loop. With none, it stands still.", many=True)

_SIZE = re.compile(r"(\d{1,9})\s*[x×]\s*(\d{1,9})", re.IGNORECASE)


@verb(name="map", rest=SOURCE, rolls=False, when="in an encounter", resolve=load_named_file)
def map_(scene: Scene) -> None:
    """Lays a map for this encounter, in place of any other. Squares count from `0,0` at the top left."""
    from ...geometry import check_limits

    size = _SIZE.fullmatch(scene[SOURCE])
    laid = scene.command.map or (size and Map(int(size[1]), int(size[2])))
    if not laid:
        raise Refusal("map needs a size or a file.", "Write `map 20x15` or `map load FILE`.", word=scene[SOURCE])
    check_public(scene, "the map")
    check_limits(laid)
    laid = with_ids(laid)
    for piece in scene.board.pieces.values():
        if piece.at:
            put(scene, piece, OFF)
        if piece.route:
            scene.emit(ev.RouteSet(piece.id, ()))
        if piece.known_route:
            scene.emit(ev.RouteShown(piece.id, (), told=False))
    scene.emit(ev.MapLaid(laid))
    for remark in remarks_on(laid, scene.command.values):
        scene.remark(remark)


@verb(keys=(CORNERS,), rolls=False, when="in an encounter")
def wall(scene: Scene) -> None:
    """Joins two or more corners of the grid with a wall, in place of any door or window there. Corner `x,y` is the
    top left of that square."""
    from ...geometry.cuts import for_walls

    check_public(scene, "walls")
    walls = lines_through(scene, scene[CORNERS], "wall")
    if walls[0][:2] == walls[0][2:]:
        raise Refusal("It needs a corner at each end.", "For example: `wall 5,0 5,8`.", word=scene[CORNERS])
    make_way(scene, for_walls(space.laid_map(scene), walls))
    scene.emit(ev.WallsBuilt(walls))
    check_growth(space.laid_map(scene))


@verb(keys=(GROUND, SQUARES), rolls=False, when="in an encounter")
def area(scene: Scene) -> None:
    """Marks squares as shadow or cover."""
    corners = space.squares_in(scene, scene[SQUARES])
    if len(corners) > 2:
        raise Refusal("An area is a rectangle.", "Give two opposite corners, such as `area shadow 2,2 5,4`.")
    xs, ys = zip(*corners, strict=True)
    kind = cast(Literal["shadow", "cover", "open"], scene[GROUND])
    marked = Area(kind, (min(xs), min(ys)), (max(xs), max(ys)), scene.secret)
    scene.emit(ev.AreaMarked(marked, visibility="secret" if scene.secret else "public"))
    check_growth(space.laid_map(scene))


@verb(places=(PIECE, SQUARE), rolls=False, when="in an encounter")
def place(scene: Scene) -> None:
    """Puts a piece on a square, or on a free one near the middle of a room. It meets nothing on the way."""
    put(scene, scene.board.pieces[scene[PIECE]], scene[SQUARE])


@verb(places=(GUARD,), keys=(STOPS,), rolls=False, when="in an encounter")
def route(scene: Scene) -> None:
    """Gives a guard a patrol, which it walks on the line `guards`. Players see it only if the rules show it."""
    guard, typed = scene.board.pieces[scene[GUARD]], STOPS.each(scene[STOPS])
    if len(typed) > MOST_STOPS:
        raise Refusal(f"A patrol has at most {MOST_STOPS} stops.", "Give only its corners: guards find the way.")
    stops = [space.square_for(scene, guard, each) for each in typed]
    if stops and guard.at is None:
        put(scene, guard, square(stops[0]))
    for start, stop in pairwise([guard.at, *stops]):
        if start and stop:
            _check_patrol(scene, guard, start, stop)
    scene.emit(ev.RouteSet(guard.id, tuple(stops)))


def put(scene: Scene, piece: Piece, typed: str) -> None:
    """Puts a piece on a typed square or place, or takes it off the map."""
    at = None if typed.lower() == OFF else space.square_for(scene, piece, typed)
    if at != piece.at:
        if at:
            space.check_standing_room(scene, piece, at)
        scene.emit(space.move_of(scene, piece, at))
    if at and piece.kind != "token" and (others := space.standing_on(scene, at, piece)):
        scene.remark(f"{piece.name} shares {square(at)} with {listed(other.name for other in others)}.")


def lines_through(scene: Scene, typed: str, kind: str) -> tuple[Segment, ...]:
    """The lines from each typed corner to the next.

    A lone corner gives a line of no length, which on a text map means its square.
    """
    from ...geometry import check_segment, parse_square

    laid = space.laid_map(scene)
    corners = [(float(x), float(y)) for x, y in map(parse_square, typed.split())]
    lines = tuple((*start, *end) for start, end in pairwise(corners))
    for line in lines:
        check_segment(laid, line, kind)
    return lines or (corners[0] + corners[0],)


def make_way(scene: Scene, clearing: "Clearing") -> None:
    """Removes what a new wall or door replaces, and seals any cracks that this leaves."""
    if clearing.cut:
        make_cut(scene, clearing.cut, "replaces", " where it runs")
    if clearing.patches:
        scene.emit(ev.WallsBuilt(clearing.patches, visibility="gm", told=False))


def make_cut(scene: Scene, cut: ev.MapCut, does: str, where: str = "") -> None:
    """Emits a cut, and tells the GM which doors it affects."""
    doors = filter(None, map(space.laid_map(scene).find_door, cut.doors_left))
    scene.emit(cut)
    if changed := [f"the {door.kind} {door.name}" for door in doors]:
        scene.remark(f"It {does} {listed(changed)}{where}.")


def check_growth(laid: Map) -> None:
    """Refuses a map that has grown too large. This wrapper lets callers avoid importing geometry at start-up."""
    from ...geometry import check_growth

    check_growth(laid)


def check_public(scene: Scene, what: str) -> None:
    """Refuses the prefix `secret` on something that cannot be hidden from players."""
    if scene.secret:
        scene.refuse(f"Players always see {what}.", "A `secret door` or a `secret area` can be hidden.")


def _check_patrol(scene: Scene, guard: Piece, start: Square, stop: Square) -> None:
    """Refuses a leg of a patrol that walls block. A locked door gets only a remark, since it may be open by then."""
    land, leg = space.terrain(scene), f"from {square(start)} to {square(stop)}"
    if land.route(start, stop, through_doors=True, besides=space.held_doors(scene)) is not None:
        return
    if land.route(start, stop, through_doors=True, through_locks=True) is None:
        scene.refuse(f"Walls leave {guard.name} no way {leg}.")
    else:
        scene.remark(f"A locked door stops {guard.name} on the way {leg}.")
