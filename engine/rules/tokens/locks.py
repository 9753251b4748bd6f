"""Locks and their keys. A lock is a Lock token, a locked door, or a token that holds a door shut."""

from functools import partial

from ...contract import Item, Piece, Refusal, Scene, Targets, fold_text, space, suggestion, verb
from . import sheets as s
from .costs_and_rolls import EFFORT, USUAL_NEED, attempt_task, remark_unused_effort, skill_roll, take_action
from .question_tokens import check_face, need_of, turn_up
from .senses import must_be_next_to


@verb(by=("pc",), targets=Targets(("token",), most=1), elsewhere=space.DOOR, keys=(s.NEED, *EFFORT))
def unlock(scene: Scene) -> None:
    """Opens a lock or a secret door, or on a map unlocks a door such as `D3`. An Action: free with a key, or else 2
    tokens and a Lockpicking roll."""
    pc = scene.actor
    if scene.targets and scene[space.DOOR]:
        raise Refusal("unlock takes one token or one door.", "Give each a line of its own.")
    if scene.targets:
        _unlock_token(scene, pc, scene.targets[0])
    elif space.names_a_door(scene) or (pc.at and not scene[space.DOOR]):
        _unlock_door(scene, pc, space.door_meant(scene, pc, suits=partial(space.is_locked, scene)))
    elif typed := scene[space.DOOR]:
        hint = suggestion(typed, (token.name for token in scene.board.present("token")))
        raise Refusal(f"Nobody here is called “{typed}”.", hint or "`add token` puts one on the board.", word=typed)
    else:
        raise Refusal("unlock needs the name of a token.", "On a map it also takes a door, such as `D3`.")


def locked_tokens(scene: Scene) -> list[Piece]:
    """The Lock tokens that are still locked, whether face up or down. Each holds the door beside it shut."""
    tokens = scene.board.present("token")
    return [token for token in tokens if scene.stat(token, s.FACE) == "lock" and "unlocked" not in token.conditions]


def release(scene: Scene, lock: Piece) -> None:
    scene.set_condition(lock, "unlocked", True)


def _unlock_token(scene: Scene, pc: Piece, token: Piece) -> None:
    held = [door_id for door_id, lock in space.held_doors(scene).items() if lock.id == token.id]
    if not any(space.is_at_door(scene, pc, door_id) for door_id in held):  # a door's lock is worked from either side
        must_be_next_to(scene, pc, token)
    check_face(scene, token, ("lock", "secret_door"), "unlocked")
    if scene.stat(token, s.FACE) == "secret_door":
        space.find_secret_doors(scene, token)
    if _take_unlock_action(scene, pc, token) or _pick_lock(scene, pc, token):
        release(scene, token)
        for door_id in held:
            space.unlock_door(scene, door_id)
    else:
        scene.resolve(token, "stays locked", success=False)


def _unlock_door(scene: Scene, pc: Piece, door_id: int) -> None:
    name = space.door_name(door_id)
    if not space.is_locked(scene, door_id):
        raise Refusal(f"{name} is not locked.", "A PC opens it on the way, or with `open`.")
    if not space.is_at_door(scene, pc, door_id):
        scene.refuse(f"{pc.name} is not next to {name}.", f"`sneak to={name}` goes there.")
    space.come_upon_door(scene, pc, door_id)
    lock = space.held_doors(scene).get(door_id)
    if lock:
        turn_up(scene, lock)
    if _take_unlock_action(scene, pc, lock) or (
        _pick_lock(scene, pc, lock) if lock else _pick_door(scene, pc, door_id)
    ):
        if not lock:
            scene.resolve(None, "The lock gives", success=True)
        space.unlock_door(scene, door_id)
    else:
        space.find_locked(scene, pc, door_id, told=False)
        scene.resolve(lock, "stays locked" if lock else "The lock holds", success=False)


def _take_unlock_action(scene: Scene, pc: Piece, lock: Piece | None) -> bool:
    """Take the Action to unlock, and return whether the PC has a key. `lock` is None for a door's own lock."""
    has_key = has_key_to(scene, pc, lock)
    does = "tries a key in" if has_key else "picks at"
    scene.act(pc, does if lock else f"{does} a lock", [lock] if lock else [])
    take_action(scene, pc, "other", free=has_key)
    if has_key:
        remark_unused_effort(scene)
    return has_key


def _pick_lock(scene: Scene, pc: Piece, lock: Piece) -> bool:
    hits, need = skill_roll(scene, pc, s.LOCKPICKING, [lock]), need_of(scene, lock, USUAL_NEED)
    opened, progress = attempt_task(scene, hits, need, scene.recall(lock, s.LockMemo).progress)
    scene.remember(lock, s.LockMemo(progress))
    return opened


def _pick_door(scene: Scene, pc: Piece, door_id: int) -> bool:
    """Roll to pick a door's own lock, and return whether it opens.

    A door has no memo, so the Hits so far are kept in the memo of the PC who last worked on it.
    """
    door = space.laid_map(scene).door(door_id).bounds
    pickers = [other for other in scene.pcs if scene.recall(other, s.PcMemo).picking == door]
    so_far = sum(scene.recall(other, s.PcMemo).picked for other in pickers)
    opened, progress = attempt_task(scene, skill_roll(scene, pc, s.LOCKPICKING), scene[s.NEED] or USUAL_NEED, so_far)
    for other in pickers:
        scene.update_memo(other, s.PcMemo, picking=None, picked=0)
    if progress:
        scene.update_memo(pc, s.PcMemo, picking=door, picked=progress)
    return opened


# Keys


def has_key_to(scene: Scene, pc: Piece, lock: Piece | None) -> bool:
    """Whether the PC holds the key that the lock names or, if it names none, any key found in this encounter.

    `lock` is None for a door's own lock, which names no key.
    """
    if wanted := lock and scene.stat(lock, s.KEY):
        return any(fold_text(item.name) == fold_text(wanted) for item in pc.items)
    keys = _keys_of(pc)
    fits = any(_was_found_here(scene, key) for key in keys)
    if keys and not fits:
        scene.remark(f"“{keys[0]}” is from an earlier encounter, and fits only a lock that names it with `key=`.")
    return fits


def note_old_keys(scene: Scene, pc: Piece) -> None:
    """Record the keys that a PC brings into the encounter, which fit only a lock that names them."""
    scene.update_memo(pc, s.PcMemo, old_keys=tuple(_keys_of(pc)))


def note_new_key(scene: Scene, key: Item) -> None:
    """Record that a key was found here. Keys are known only by name, so old keys of that name now count as new."""
    for pc in _party(scene):
        old_keys = scene.recall(pc, s.PcMemo).old_keys
        scene.update_memo(pc, s.PcMemo, old_keys=tuple([name for name in old_keys if name != key.name]))


def _was_found_here(scene: Scene, key: str) -> bool:
    """Whether the party holds more keys of this name than it brought.

    The whole party is counted, because keys can change hands.
    """
    held = sum(_keys_of(pc).count(key) for pc in _party(scene))
    return held > sum(scene.recall(pc, s.PcMemo).old_keys.count(key) for pc in _party(scene))


def _keys_of(pc: Piece) -> list[str]:
    return [item.name for item in pc.items if item.key or {"key", "keys"} & {*fold_text(item.name).split()}]


def _party(scene: Scene) -> list[Piece]:
    """Every PC on the board, including those who are away or down."""
    return [piece for piece in scene.board.pieces.values() if piece.kind == "pc"]
