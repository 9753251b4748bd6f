"""What pieces may be called, by the GM and by players."""

import re
from collections.abc import Iterable
from string import ascii_uppercase

from ...journal import events as ev
from ...journal.errors import Refusal
from ...journal.pieces import Piece
from ...journal.text import fold_text
from ...projections.board import Board
from ...projections.players.view import seen_as
from ..contract import Scene, Text
from ..language.names import Names
from ..language.opening import count_prefixes
from ..language.words import PREFIXES, quoted, split
from .disguises import unveil
from .shown_wounds import hide_wounds

LONGEST_NAME = 80
KNOWN_AS = Text("known_as", "A disguise: the name that players see until `reveal`.")


class NameInUse(Refusal):
    """Another piece already has the name, which is in `word`."""


def check_name(scene: Scene, name: str, owner: Piece | None = None) -> None:
    folded = fold_text(name)
    if len(name) > LONGEST_NAME or name.isdecimal() or folded in (*PREFIXES, "note", "include"):
        hint = f"A name has up to {LONGEST_NAME} characters, and is not a number, secret, force, note or include."
        raise Refusal(f"“{name[:LONGEST_NAME]}” cannot be a name.", hint, word=name)
    for piece in scene.board.pieces.values():
        if piece is not owner and folded in (fold_text(piece.name), fold_text(piece.known_as)):
            raise NameInUse(_in_use(name, piece), "Choose another, or `rename` that one.", word=name)


def relabel(scene: Scene, piece: Piece, name: str, seen: str) -> None:
    """Give a piece its true name, and the name that players see.

    A secret piece stays secret, and `seen` is what players will call it once it is revealed.
    """
    for label in (name, seen):
        check_name(scene, label, piece)
    known_as = "" if seen == name else seen
    if (name, known_as) == (piece.name, piece.known_as):
        return
    if piece.secret:
        scene.emit(ev.Renamed(piece.id, piece.name, name, None, None, known_as))
        return
    drops_disguise = piece.known_as and not known_as
    scene.emit(ev.Renamed(piece.id, piece.name, name, seen_as(piece), seen))
    if drops_disguise:
        unveil(scene, piece)


def disguise(scene: Scene, piece: Piece, seen: str) -> None:
    relabel(scene, piece, piece.name, seen)
    if piece.secret and not scene.secret:
        scene.remark(f"{piece.name} stays secret until `reveal {quoted(piece.name)}`.")


def show_as(scene: Scene, piece: Piece, seen: str) -> None:
    """Show players a piece under this name, from now on."""
    if not piece.secret:
        relabel(scene, piece, piece.name, seen)
        return
    check_name(scene, seen, piece)
    # Its items and wounds are changed while it is still secret, so that players never see them change.
    if seen == piece.name:
        unveil(scene, piece)
    else:
        hide_wounds(scene, piece)
    scene.emit(ev.Renamed(piece.id, piece.name, piece.name, None, seen))


def group_names(scene: Scene, stem: str, count: int, *, secret: bool) -> list[str]:
    """Names for a group of newcomers, numbered on from the last piece of that name.

    A secret group gets letters instead, so that the numbers that players see have no gaps.
    """
    pieces = [*scene.board.pieces.values(), *scene.board.gone.values()]
    if secret:
        taken = _endings(stem, "[a-z]{1,2}", (name for piece in pieces for name in (piece.name, piece.known_as)))
        letters = [first + second for first in ("", *ascii_uppercase) for second in ascii_uppercase]
        return [f"{stem} {mark}" for mark in letters if mark.lower() not in taken][:count]
    taken = _endings(stem, "[0-9]{1,6}", filter(None, map(seen_as, pieces)))
    first = max(map(int, taken), default=0) + 1
    return [f"{stem} {number}" for number in range(first, first + count)]


def first_name_typed(line: str, board: Board) -> str:
    """The name that follows the verb of a line with no actor, as it was typed. Its command holds only an id."""
    words = split(line)
    first = count_prefixes(words) + 1
    return " ".join(word.text for word in words[first : first + Names(board).length(words, first)])


def _endings(stem: str, ending: str, names: Iterable[str]) -> list[str]:
    """What follows the stem in each name where it fits the pattern `ending`."""
    pattern = re.compile(f"{re.escape(fold_text(stem))} ({ending})")
    return [match[1] for name in names if (match := pattern.fullmatch(fold_text(name)))]


def _in_use(name: str, piece: Piece) -> str:
    if piece.secret:
        return f"The name “{name}” is in use by a secret piece."
    if fold_text(name) != fold_text(piece.name):
        return f"The name “{name}” is in use by {piece.name}."
    return f"The name “{name}” is in use."
