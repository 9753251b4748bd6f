"""What a disguise hides besides a name: the loot and the wounds by which players would know the one who wears it."""

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.pieces import HP, Item, Piece, is_known_item
from ..contract import Scene
from .shown_wounds import show_wounds


def loot_on_return(old: Piece, now: Piece) -> tuple[Item, ...]:
    """The items of somebody who comes back, veiled if they are in disguise. A player keeps sight of their own PC's."""
    is_covered = (now.secret or now.known_as) and now.kind != "token" and not old.kind == now.kind == "pc"
    items = (replace(item, known=now.kind != "pc" and is_known_item(item, old)) for item in map(_unveiled, old.items))
    return tuple(replace(item, secret=True, veiled=True) if is_covered and not item.secret else item for item in items)


def handed_over(item: Item, giver: Piece | None, taker: Piece) -> Item:
    """An item as it is handed over. A veiled one comes to light, unless its disguised holder gives it to a non-PC."""
    if item.veiled and giver and giver.known_as and taker.kind != "pc":
        return replace(item, veiled=False)
    return _unveiled(item)


def unveil(scene: Scene, piece: Piece) -> None:
    """Show what a disguise hid: the items that players knew of, and the wounds. Other items stay in the pockets."""
    for item in [item for item in piece.items if item.veiled]:
        moved = ev.ItemMoved(piece.id, piece.id, item, _unveiled(item), told=not piece.secret)
        scene.emit(moved if is_known_item(_unveiled(item), piece) else replace(moved, visibility="gm", told=False))
    if piece.kind == "npc" and HP in piece.pools and piece.wounds is None:
        show_wounds(scene, piece)


def _unveiled(item: Item) -> Item:
    return replace(item, secret=False, veiled=False) if item.veiled else item
