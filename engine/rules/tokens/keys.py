"""Which keys fit a lock."""

from ...contract import Item, Piece, Scene, fold_text
from . import sheets as s


def has_key_to(scene: Scene, pc: Piece, lock: Piece | None) -> bool:
    """The key that the lock names, or else any key that was found in this encounter. A door's own lock names none."""
    if wanted := lock and scene.stat(lock, s.KEY):
        return any(fold_text(item.name) == fold_text(wanted) for item in pc.items)
    keys = _keys_of(pc)
    fits = any(_was_found_here(scene, key) for key in keys)
    if keys and not fits:
        scene.remark(f"“{keys[0]}” is from an earlier encounter, and fits only a lock that names it with `key=`.")
    return fits


def note_old_keys(scene: Scene, pc: Piece) -> None:
    """Those that a PC brings into the encounter."""
    scene.update_memo(pc, s.PcMemo, old_keys=tuple(_keys_of(pc)))


def note_new_key(scene: Scene, key: Item) -> None:
    """Keys are told apart by name, so a new one takes the place of any old one of that name."""
    for pc in _party(scene):
        old_keys = scene.recall(pc, s.PcMemo).old_keys
        scene.update_memo(pc, s.PcMemo, old_keys=tuple([name for name in old_keys if name != key.name]))


def _was_found_here(scene: Scene, key: str) -> bool:
    """Whether the party holds more of that name than it came with. Keys can have changed hands since."""
    held = sum(_keys_of(pc).count(key) for pc in _party(scene))
    return held > sum(scene.recall(pc, s.PcMemo).old_keys.count(key) for pc in _party(scene))


def _keys_of(pc: Piece) -> list[str]:
    return [item.name for item in pc.items if item.key or {"key", "keys"} & {*fold_text(item.name).split()}]


def _party(scene: Scene) -> list[Piece]:
    """With those who are away."""
    return [piece for piece in scene.board.pieces.values() if piece.kind == "pc"]
