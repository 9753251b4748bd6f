"""The cards of a replay: what each piece and meter looks like at one step."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from ...journal.maps import Square
from ...journal.pieces import HP, Gauge, Item, Kind, Labels, Piece, PieceId, is_out_of_action
from ..board import Board
from ..board.fog import is_unseen
from ..board.ladder import Ladder
from ..board.rooms import room_at, the_room
from ..board.stacks import counts_of, stack_text
from ..board.status import known_by
from ..formatting import gauge_text, words
from ..svg import face_of
from ..text.escaping import escape_controls
from ..text.sentences import known_phrases
from .sentences import names


class Appearance(NamedTuple):
    """A piece or a meter in one frame. A meter's `state` is its level, and its `danger` how full it is, in percent."""

    state: str
    danger: int
    detail: str = ""
    at: Square | None = None
    marks: str = ""
    """Any of the words `secret`, `unseen` and `out`."""


class ReplayCard(Struct):
    name: str
    kind: Kind | None
    """None for a meter."""
    piece: PieceId = ""
    look: Appearance | None = None
    initials: str = ""
    """Its label on the map."""
    place: int = 0
    """Among the PCs' cards. A new name has a new card, in the place of the old one."""


def marked(text: str, secret: bool) -> str:
    return f"{text} (secret)" if secret else text


def pools_of(piece: Piece) -> dict[str, Gauge]:
    """Of those that players can never see, such as the Actions left this round, only hit points tell the story."""
    return {name: pool for name, pool in piece.pools.items() if pool.visibility != "gm" or name == HP}


def meter_look(meter: Gauge) -> Appearance:
    full = 100 * meter.value // meter.max if meter.max else -1
    return Appearance(gauge_text(meter), full, marks="secret" * (meter.visibility != "public"))


def piece_look(piece: Piece, board: Board, ladder: Ladder, found_to_be: str = "") -> Appearance:
    """`found_to_be` is what was said of a token as it was turned over."""
    labels, unseen = board.labels, is_unseen(piece, board.fog)
    if piece.kind == "pc":
        state, danger = words(piece.state), ladder.danger(piece.state)
    else:
        state, danger = labels.states.get(piece.kind, {}).get(piece.state) or words(piece.state), 0
    marks = ("secret" * piece.secret, "unseen" * unseen, "out" * is_out_of_action(piece, labels))
    details = [*_identity(piece, labels, found_to_be), *_details(piece, board), "out of sight" * unseen]
    detail = escape_controls(" · ".join(filter(None, details)))
    return Appearance(state, danger, detail, piece.at, " ".join(filter(None, marks)))


def last_seen_look(at: Square, board: Board) -> Appearance:
    room = room_at(board.map, at)
    detail = escape_controls(f"last seen in {the_room(room)}") if room else "out of sight"
    return Appearance("", 0, detail, at, "unseen")


def _identity(piece: Piece, labels: Labels, found_to_be: str) -> Iterator[str]:
    face = face_of(piece, labels)
    yield marked(face.words, True) if face and face.secret else found_to_be or (face.words if face else "")
    if piece.known_as:
        yield f"players know it as {piece.known_as}"


def _details(piece: Piece, board: Board) -> Iterator[str]:
    for name, pool in pools_of(piece).items():
        if pool.value or pool.max:
            one, many = board.labels.units.get(name) or (words(name), words(name))
            unit = one if (pool.value, pool.max) == (1, None) else many
            yield marked(f"{gauge_text(pool)} {unit}", pool.visibility == "secret")
    if piece.wounds and piece.wounds not in ("unhurt", *piece.conditions):
        yield piece.wounds
    for condition in piece.conditions:
        yield marked(words(condition), condition in piece.secret_conditions)
    if piece.noticed_by:
        yield f"noticed by {names([board.piece(key).name for key in piece.noticed_by])}"
    yield from (marked(phrase, True) for phrase in known_phrases(known_by(piece, board), board.labels))
    if piece.items:
        yield from _loot(piece.items)


def _loot(items: tuple[Item, ...]) -> Iterator[str]:
    for secret in (False, True):
        for name, count in counts_of(item for item in items if item.secret == secret).items():
            yield marked(stack_text(f"“{name}”", count), secret)
