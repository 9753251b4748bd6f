"""What the party can see and hear from where it stands."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from ...journal.fog import FogSetting
from ...journal.maps import Map, Square
from ...journal.pieces import AWAY, Piece, is_out_of_action
from ...projections.board import Board
from ...projections.board.grid.masks import Mask, has
from ..geometry import distance, terrain_of


class SeenSquares(NamedTuple):
    """A set of seen squares, held as a bit mask. On an open map they are many, and a `set` would be slow to build."""

    mask: Mask
    width: int

    def holds(self, at: Square | None) -> bool:
        return at is not None and 0 <= at[0] < self.width and at[1] >= 0 and has(self.mask, at, self.width)


def is_watching(piece: Piece, board: Board) -> bool:
    """Whether the piece is a PC who sees for the party. A secret PC does not, since that view would give them away."""
    absent = piece.secret or AWAY in piece.conditions
    return piece.kind == "pc" and not absent and not is_out_of_action(piece, board.labels)


def posts_of(board: Board) -> dict[str, Square]:
    """The square of each PC who sees and hears for the party, by id."""
    return {key: piece.at for key, piece in board.pieces.items() if piece.at and is_watching(piece, board)}


def seen_from(posts: Iterable[Square], laid: Map, setting: FogSetting) -> SeenSquares:
    land, reach = terrain_of(_with_secrets_shut(laid)), setting if isinstance(setting, int) else None
    return SeenSquares(land.seen_from_any(tuple(posts), reach), laid.width)


def is_within(squares: int, at: Square | None, posts: Iterable[Square]) -> bool:
    return at is not None and any(distance(at, post) <= squares for post in posts)


def _with_secrets_shut(laid: Map) -> Map:
    """The map with every secret door closed. Seeing through an open one would show players where it is."""
    if not any(door.secret and (door.window or not door.closed) for door in laid.doors):
        return laid
    doors = (replace(door, closed=True, window=False) if door.secret else door for door in laid.doors)
    return replace(laid, doors=tuple(doors))
