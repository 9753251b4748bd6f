"""Making one secret public: a piece, or an item, a pool or a condition. Its owner need not be on the board."""

from collections.abc import Generator
from contextlib import contextmanager

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.pieces import Gauge, Item, Piece, PieceId, is_known_item
from ....journal.text import fold_text
from ...contract import Scene
from ...language.words import keyword
from ..assignments import reshape
from ..piece_names import show_as


def as_it_is_now(scene: Scene, key: PieceId) -> Piece | None:
    return scene.board.pieces.get(key) or scene.board.gone.get(key) or scene.past.last_seen(key)


def next_known_as(piece: Piece) -> str:
    """What players call a piece after one `reveal`: a secret one is seen in its disguise first."""
    return piece.known_as if piece.secret and piece.known_as else piece.name


def unmask(scene: Scene, piece: Piece, name: str) -> None:
    """Give players this name for a piece, which can be on the board or from an earlier encounter."""
    if piece.id in scene.board.pieces:
        show_as(scene, piece, name)
        return
    with on_the_board(scene, piece):
        visibility, seen = ("gm", None) if piece.secret else ("public", piece.known_as or piece.name)
        scene.emit(ev.Renamed(piece.id, piece.name, piece.name, seen, name, visibility=visibility))
    if piece.secret:
        scene.emit(ev.Disclosed((unseen_presence(name),)))


def unseen_presence(name: str) -> str:
    return f"{name} was there, unseen."


@contextmanager
def on_the_board(scene: Scene, piece: Piece) -> Generator[Piece]:
    """Put a piece from an earlier encounter on the board for a moment, so that changes to it are stored."""
    if piece.id in scene.board.pieces:
        yield piece
        return
    visitor = replace(piece, noticed_by=(), known_by={}, at=None, timers={})
    scene.emit(ev.Joined(piece.id, visitor, visibility="gm", told=False))
    yield scene.board.pieces[piece.id]
    scene.emit(ev.Left(piece.id, visibility="gm", told=False))


def keeps_secret(piece: Piece, typed: str) -> bool:
    """Whether the piece has a secret item, pool or condition of that name."""
    has_item = any(item.secret for item in _items(piece, typed))
    return has_item or bool(_conditions(piece, typed)) or is_secret_pool(piece.pools, keyword(typed))


def has_to_show(piece: Piece, typed: str) -> bool:
    """Whether it keeps a secret of that name, or has such an item in its pockets, where players have not seen it."""
    return keeps_secret(piece, typed) or bool(_items(piece, typed))


def is_secret_pool(gauges: dict[str, Gauge], name: str) -> bool:
    return name in gauges and gauges[name].visibility == "secret"


def show_named(scene: Scene, piece: Piece, typed: str) -> None:
    for item in _items(piece, typed):
        show_item(scene, piece, item)
    for condition in _conditions(piece, typed):
        scene.show_condition(piece, condition)
    show_pool(scene, piece, keyword(typed))


def show_item(scene: Scene, holder: Piece, item: Item) -> None:
    shown = replace(item, secret=False, veiled=False, known=holder.kind != "pc")
    scene.emit(ev.ItemMoved(holder.id, holder.id, item, shown))


def show_pool(scene: Scene, owner: Piece | None, name: str) -> None:
    gauges = owner.pools if owner else scene.board.meters
    if is_secret_pool(gauges, name):
        reshape(scene, owner, name, replace(gauges[name], visibility="public"))


def _items(piece: Piece, typed: str) -> list[Item]:
    """The piece's items of that name that players do not know of."""
    return [item for item in piece.items if not is_known_item(item, piece) and fold_text(item.name) == fold_text(typed)]


def _conditions(piece: Piece, typed: str) -> list[str]:
    return [condition for condition in piece.secret_conditions if keyword(condition) == keyword(typed)]
