"""Naming the rooms of a map."""

from collections import defaultdict

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.errors import Refusal
from ....journal.maps import Room, Square
from ....journal.pieces import Value
from ....journal.text import counted
from ....projections.board.grid.strips import strips_of, without
from ....projections.board.rooms import the_room
from ....projections.formatting import square
from ...contract import Scene, Squares, Text, space, verb
from ...language.words import PREFIXES, Word
from .layout import check_growth, check_public


class _Name(Text):
    """A room's name. It takes every bare word that is not a square, so a name needs no quotes."""

    form = "NAME"
    repeats = True

    def bare(self, word: Word) -> Value | None:
        return self.read(word.text) if WITHIN.bare(word) is None and word.folded not in PREFIXES else None


NAME = _Name("name", "What the room is called.", required=True)
WITHIN = Squares("square", "A square in it, or two opposite corners of a rectangle.", many=True, required=True)


@verb(keys=(NAME, WITHIN), gives_way=True, rolls=False, when="in an encounter")
def room(scene: Scene) -> None:
    """Names all that can be walked to from a square without passing a door or a window, as the walls now stand. With
    two squares, it goes no farther than that rectangle. It takes those squares from any other room."""
    from ...geometry.edit_index import rooms_of
    from ...geometry.rooms import room_name

    check_public(scene, "a room's name with the room")
    name, squares = room_name(scene[NAME]), _squares(scene)
    rooms = rooms_of(space.laid_map(scene))
    earlier = rooms.named(name)
    lost = defaultdict[str, list[Square]](list)
    for at in squares:
        if (other := rooms.at(at)) and other is not earlier:
            lost[other.name].append(at)
    others = [other for each in sorted(lost) if (other := rooms.named(each))]
    room_id = earlier.id if earlier else space.laid_map(scene).last_room + 1
    scene.emit(ev.RoomNamed(Room(name, strips_of(squares), room_id)))
    for other in others:
        left = replace(other, squares=without(other.squares, lost[other.name]))
        scene.emit(ev.RoomNamed(left, told=False))
        taken = f"{counted(len(lost[other.name]), 'square')} from" if left.squares else "the place of"
        scene.remark(f"It takes {taken} {the_room(other.name)}.")
    laid = space.laid_map(scene)
    check_growth(laid)
    if len(squares) == laid.width * laid.height and (laid.walls or laid.doors):
        scene.remark("That is the whole map. Once its walls are closed, name the room again.")


def take_from_room(scene: Scene, at: Square) -> None:
    """Takes a square out of its room, if it is in one."""
    from ...geometry.edit_index import rooms_of

    if old := rooms_of(space.laid_map(scene)).at(at):
        scene.emit(ev.RoomNamed(replace(old, squares=without(old.squares, [at])), told=False))


def _squares(scene: Scene) -> list[Square]:
    from ...geometry.rooms import largest_within, walkable_from

    laid, corners = space.laid_map(scene), space.squares_in(scene, scene[WITHIN])
    if len(corners) > 2:
        raise Refusal("A room takes one square, or two corners.", "For example: `room Kitchen 2,2`.")
    xs, ys = zip(*corners, strict=True)
    first, last = (min(xs), min(ys)), (max(xs), max(ys))
    squares = largest_within(laid, first, last) if corners[1:] else walkable_from(laid, first)
    if not squares:
        raise Refusal(f"There is no floor at {square(first)}.", "Give a square inside the room.", word=square(first))
    return squares
