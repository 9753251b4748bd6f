"""Taking walls, doors, windows and rooms' names off a map."""

from msgspec.structs import replace

from ....journal.errors import Refusal
from ....journal.events import MapCut, RoomNamed
from ....journal.text import counted, listed
from ....projections.board.grid.strips import squares_of
from ....projections.formatting import square
from ...contract import Scene, space, verb
from ...language.places import Places, place_named
from .layout import check_growth, check_public, lines_through, make_cut

WHAT = Places(
    "what", "Corners of the grid, a drawing's square, a door such as `D3`, or a room.", many=True, required=True
)

_MOST_SQUARES_NAMED = 4


@verb(keys=(WHAT,), gives_way=True, in_full=True, rolls=False, when="in an encounter")
def erase(scene: Scene) -> None:
    """Removes the walls, doors and windows along a line through corners of the grid. It also removes one door by its
    number, or a room's name."""
    check_public(scene, "what is erased")
    laid, words = space.laid_map(scene), WHAT.each(scene[WHAT])
    places = [scene.command.places.get(word) or place_named(word, scene.board) for word in words]
    if not any(places):
        return _erase_along(scene, words)
    place, *more = places
    if more or not place or place.piece:
        hint = "Write `erase 4,1 4,2`, `erase D3` or `erase Kitchen`. `remove` takes a piece off the board."
        raise Refusal("erase takes corners, one door or one room.", hint)
    if place.door:
        door = laid.door(space.door_at(scene, place))
        along = door.fills + door.fills if door.fills else door.bounds
        return make_cut(scene, MapCut((along,), doors_left={door.id: None}), "removes")
    room = space.room_meant(scene, place)
    return scene.emit(RoomNamed(replace(room, squares=())))


def _erase_along(scene: Scene, corners: list[str]) -> None:
    from ...geometry.cuts import erased

    lines = lines_through(scene, " ".join(corners), "line")
    cut = erased(space.laid_map(scene), lines)
    if cut is None:
        hint = "Corner x,y is the top left of that square, so `erase 4,1 4,2` is the left side of square 4,1."
        raise Refusal(f"There is no wall, door or window {'along' if corners[1:] else 'on'} {' '.join(corners)}.", hint)
    make_cut(scene, cut, "removes")
    check_growth(space.laid_map(scene))
    if cleared := [square(at) for at in squares_of(cut.solid)]:
        which = counted(len(cleared), "square") if cleared[_MOST_SQUARES_NAMED:] else listed(cleared)
        scene.remark(f"{which} {'are' if cleared[1:] else 'is'} now floor.")
