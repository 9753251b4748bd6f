"""The cards of a replay: what each piece and meter looks like at one step."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...journal.maps import Square
from ...journal.pieces import HP, Gauge, Item, Kind, Labels, Piece, PieceId
from ..board import Board
from ..board.rooms import room_at, the_room
from ..board.stacks import counts_of
from ..board.status import piece_status
from ..description import PieceFact, describe
from ..formatting import gauge_text, words
from ..svg import face_of
from ..text.escaping import escape_controls
from .piece_phrases import fact_phrases, marked, state_phrase

_NOT_DETAILS = {"hidden_piece", "state", "room", "square", "readout", "meaning"}
"""The kinds of fact that a card's details leave out: the card or the map shows them, or they matter only in play."""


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
    """The kind of piece, or None for a meter."""
    piece: PieceId = ""
    look: Appearance | None = None
    initials: str = ""
    """The piece's label on the map."""
    place: int = 0
    """The card's position among the PCs' cards. A renamed PC gets a new card in the position of the old one."""


def pools_of(piece: Piece) -> dict[str, Gauge]:
    """The pools that a replay tells. GM-only ones, such as the Actions left, are left out, except hit points."""
    return {name: pool for name, pool in piece.pools.items() if pool.visibility != "gm" or name == HP}


def meter_look(meter: Gauge) -> Appearance:
    full = 100 * meter.value // meter.max if meter.max else -1
    return Appearance(gauge_text(meter), full, marks="secret" * (meter.visibility != "public"))


def piece_look(piece: Piece, board: Board, found_to_be: str = "") -> Appearance:
    """A piece's card. For a token, `found_to_be` is what was said of it as it was turned over."""
    labels, status = board.labels, piece_status(_with_told_pools(piece), board)
    description = describe(status, stacks=_stacks(piece.items))
    state = description.state
    told = (fact for fact in description.facts if _is_on_card(fact, piece))
    details = [_face(piece, labels, found_to_be), *(phrase for fact in told for phrase in fact_phrases(fact, labels))]
    marks = ("secret" * status.secret, "unseen" * status.unseen, "out" * status.out_of_action)
    return Appearance(
        words(state.name) if piece.kind == "pc" else state_phrase(state, piece.kind, labels),
        status.danger,
        escape_controls(" · ".join(filter(None, details))),
        piece.at,
        " ".join(filter(None, marks)),
    )


def last_seen_look(at: Square, board: Board) -> Appearance:
    room = room_at(board.map, at)
    detail = escape_controls(f"last seen in {the_room(room)}") if room else "out of sight"
    return Appearance("", 0, detail, at, "unseen")


def _with_told_pools(piece: Piece) -> Piece:
    """The piece with only the pools that a replay tells. An NPC's hit points are told with no secret mark."""
    pools = pools_of(piece)
    if (hp := pools.get(HP)) and hp.visibility == "gm":
        pools[HP] = replace(hp, visibility="public")
    return replace(piece, pools=pools)


def _stacks(items: tuple[Item, ...]) -> Iterator[tuple[str, int, bool]]:
    """The open items and then the secret ones, counted apart even where they have the same name."""
    for secret in (False, True) if items else ():
        for name, count in counts_of(item for item in items if item.secret == secret).items():
            yield name, count, secret


def _is_on_card(fact: PieceFact, piece: Piece) -> bool:
    if fact.gauge:
        return bool(fact.gauge.value or fact.gauge.max)
    if fact.kind == "wounds":
        return fact.name not in ("unhurt", *piece.conditions)
    return fact.kind not in _NOT_DETAILS


def _face(piece: Piece, labels: Labels, found_to_be: str) -> str:
    """What a token is. While it lies face down, that is a secret."""
    face = face_of(piece, labels)
    return marked(face.words, True) if face and face.secret else found_to_be or (face.words if face else "")
