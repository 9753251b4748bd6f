"""Secrets that come out."""

from ...journal.errors import Refusal
from ...journal.pieces import Piece
from ...journal.text import fold_text
from ...projections.players import seen_as
from ..contract import Number, Scene, Targets, Text, verb
from ..language.fields import LARGEST_NUMBER
from ..language.grammar import ANY_KIND
from ..language.words import Word, keyword
from .doors import reveal_door
from .fog import uncover_piece, uncover_place
from .piece_names import KNOWN_AS, relabel
from .reveal_entry import reveal_entry, show_item, show_pool, unmask

_MARKED = "`footfall status` and `footfall log` mark what is secret."


class _Entry(Number[int]):
    def bare(self, word: Word) -> int | None:
        number = word.text.removeprefix("#")
        return self.read(number) if number.isdecimal() else None


ENTRY = _Entry("entry", 0, 1, LARGEST_NUMBER, "The number of a secret entry, typed bare.")
DOOR = Text("door", "A secret door or window, such as `door=D2`.")
THING = Text("thing", "An item, a pool, a meter, a room, `map`, or somebody from an earlier encounter.")


@verb(targets=Targets(ANY_KIND), keys=(ENTRY, KNOWN_AS, DOOR), elsewhere=THING, rolls=False, when="any time")
def reveal(scene: Scene) -> None:
    """Shows players a secret as of now: a piece or who it really is, an entry, a door, or by its full name an
    item, a pool or somebody from an earlier encounter. It also takes the fog from a piece, a room or the `map`."""
    if scene.command.secret or not (scene.targets or scene[ENTRY] or scene[DOOR] or scene[THING]):
        raise Refusal("reveal shows players a secret.", "Write `reveal NAME` or `reveal N`, without `secret`.")
    if scene[KNOWN_AS] and len(scene.targets) != 1:
        raise Refusal("`known_as=` goes with one piece.", 'For example: `reveal Mira known_as="A stranger"`.')
    for piece in scene.targets:
        if seen_as(piece) == piece.name and not scene[KNOWN_AS] and uncover_piece(scene, piece):
            continue
        _check_hidden(piece)
        relabel(scene, piece, piece.name, scene[KNOWN_AS] or piece.name)
    if scene[DOOR]:
        reveal_door(scene, scene[DOOR])
    if scene[THING]:
        _reveal_thing(scene, scene[THING])
    if scene[ENTRY]:
        reveal_entry(scene, scene[ENTRY])


def _reveal_thing(scene: Scene, typed: str) -> None:
    pieces, name = list(scene.board.pieces.values()), fold_text(typed)
    for piece in pieces:
        for item in [item for item in piece.items if item.secret and fold_text(item.name) == name]:
            show_item(scene, piece, item)
    for owner in (None, *pieces):
        show_pool(scene, owner, keyword(typed))
    if scene.events or uncover_place(scene, typed):
        return
    absent = [piece for piece in scene.past.named(typed) if name in map(fold_text, (piece.name, piece.known_as))]
    if not absent:
        raise Refusal(f"Nothing secret is called “{typed}”.", _MARKED, word=typed)
    _check_hidden(absent[0])
    unmask(scene, absent[0], absent[0].name)


def _check_hidden(piece: Piece) -> None:
    if seen_as(piece) == piece.name:
        raise Refusal(f"Players already see {piece.name}.", _MARKED)
