"""What a disguise hides besides a name: the loot and the wounds by which players would know the one who wears it."""

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.pieces import HP, Item, Piece
from ..contract import Scene
from .shown_wounds import show_wounds


def loot_on_return(old: Piece, now: Piece) -> tuple[Item, ...]:
    """The items of somebody who comes back. A player keeps sight of their own PC's."""
    is_covered = (now.secret or now.known_as) and now.kind != "token" and not old.kind == now.kind == "pc"
    if is_covered:
        return tuple(item if item.secret else replace(item, secret=True, veiled=True) for item in old.items)
    return tuple(map(_unveiled, old.items))


def handed_over(item: Item, giver: Piece | None, taker: Piece) -> Item:
    """A PC sees what they are handed. With anybody else, an item from under a disguise stays a secret."""
    if item.veiled and giver and giver.known_as and taker.kind != "pc":
        return replace(item, veiled=False)
    return _unveiled(item)


def unveil(scene: Scene, piece: Piece) -> None:
    for item in [item for item in piece.items if item.veiled]:
        scene.emit(ev.ItemMoved(piece.id, piece.id, item, _unveiled(item), told=not piece.secret))
    if piece.kind == "npc" and HP in piece.pools and piece.wounds is None:
        show_wounds(scene, piece)


def _unveiled(item: Item) -> Item:
    return replace(item, secret=False, veiled=False) if item.veiled else item
