"""Question Tokens: turning them up, setting them off, and what can be taken or unlocked."""

from msgspec.structs import replace

from ...contract import Item, Piece, Refusal, Scene, Score, Targets, fold_text, space, verb
from . import sheets as s
from .detection import check_stealth
from .noise import make_noise
from .senses import alertness_pool, alertness_roll, conceal, conscious_guards, stealth_total
from .suspicion import search_if_meter_is_full
from .turns import EFFORT, defence_roll, meets_need, no_roll, skill_roll, take_action

TRAP_NEED = 1
USUAL_NEED = 2
LONG_TASK = 8
"""From this many Hits up, they add up over rounds."""

NOISE_DICE = {"noise1": 1, "noise2": 2, "noise3": 3}
TURNS_OUT_TO_BE = {
    "noise1": "something a little noisy",
    "noise2": "something noisy",
    "noise3": "something very noisy",
    "security": "a security system",
    "guard": "a guard",
    "trap": "a trap",
    "treasure": "treasure",
    "lock": "a lock",
    "key": "a key",
    "secret_door": "a secret door",
    "vantage": "a vantage point",
    "shadow": "a patch of shadow",
    "cover": "good cover",
}

_ONE_TOKEN = Targets(("token",), least=1, most=1)


@verb(by=("pc",), targets=_ONE_TOKEN, keys=(s.NEED, *EFFORT), side_rolls=("noise",))
def touch(scene: Scene) -> None:
    """Comes next to a Question Token, which turns up and goes off. It takes no Action."""
    pc, (token,) = scene.actor, scene.targets
    scene.act(pc, "comes next to", [token])
    if look := set_off(scene, pc, token, effort=True):
        check_stealth(scene, pc, stealth_total(scene, pc, token, effort=True), [], sure=[look], own_turn=True)
    elif scene.stat(token, s.FACE) != "trap":
        no_roll(scene)


@verb(by=("pc",), targets=_ONE_TOKEN)
def take(scene: Scene) -> None:
    """Collects a treasure or a key that is face up, as loot. An Action, for 2 tokens."""
    pc, (token,) = scene.actor, scene.targets
    if token.state != "face_up":
        scene.refuse(f"{token.name} is still face down.", "`touch` or `observe` turns it up.")
    _check_face(scene, token, ("treasure", "key"), "taken")
    scene.act(pc, "takes", [token])
    take_action(scene, pc, "other")
    scene.set_condition(token, "taken", True, told=False)
    _collect(scene, pc, token)


def _collect(scene: Scene, pc: Piece, token: Piece) -> None:
    """What the GM gave the token, or else the token itself."""
    is_key, secret = scene.stat(token, s.FACE) == "key", scene.secret or token.secret
    if not token.items:
        name = scene.stat(token, s.ITEM) or token.known_as or token.name
        scene.give_item(pc, Item(name, is_key, secret))
    for held in token.items:
        scene.give_item(pc, replace(held, key=is_key, secret=held.secret or secret), giver=token, was=held)


@verb(by=("pc",), targets=_ONE_TOKEN, keys=(s.NEED, *EFFORT))
def unlock(scene: Scene) -> None:
    """Opens a lock or a secret door. An Action: free with a key, or else 2 tokens and a Lockpicking roll."""
    pc, (token,) = scene.actor, scene.targets
    _check_face(scene, token, ("lock", "secret_door"), "unlocked")
    has_key = any(_opens(scene, item, token) for item in pc.items)
    scene.act(pc, "tries a key in" if has_key else "picks at", [token])
    take_action(scene, pc, "other", free=has_key)
    if has_key:
        no_roll(scene)
    if has_key or _pick_lock(scene, pc, token):
        scene.set_condition(token, "unlocked", True)
    else:
        scene.resolve(token, "stays locked")


def _pick_lock(scene: Scene, pc: Piece, lock: Piece) -> bool:
    hits, need = skill_roll(scene, pc, s.LOCKPICKING, [lock]), _need_of(scene, lock, USUAL_NEED)
    opened, progress = attempt(scene, hits, need, scene.recall(lock, s.LockMemo).progress)
    scene.remember(lock, s.LockMemo(progress))
    return opened


def _need_of(scene: Scene, token: Piece, usual: int) -> int:
    return scene[s.NEED] or scene.stat(token, s.NEED) or usual


def attempt(scene: Scene, hits: Score, need: int, progress: int) -> tuple[bool, int]:
    """Whether a task is done, and the Hits that carry over to the next try."""
    if need < LONG_TASK:
        return meets_need(scene, hits, need), progress
    if meets_need(scene, hits, need - progress, "remaining need" if progress else "need"):
        return True, 0
    return False, progress + hits.total()


def turn_up(scene: Scene, token: Piece) -> None:
    if token.state != "face_up":
        scene.set_state(token, "face_up", told=False)
        scene.resolve(token, f"turns out to be {TURNS_OUT_TO_BE[scene.stat(token, s.FACE)]}")


def face_down_tokens(scene: Scene) -> list[Piece]:
    return [token for token in scene.board.present("token") if token.state == "face_down"]


def in_view(scene: Scene, viewer: Piece, piece: Piece) -> bool:
    """On a map it is the viewer's sight that counts, which need not be mutual."""
    if viewer.at and piece.at:
        return space.terrain(scene).sees(viewer.at, piece.at)
    return space.sees(scene, piece, viewer)


def set_off(scene: Scene, pc: Piece, token: Piece, *, effort: bool = False) -> Score | None:
    """Returns the Alertness roll of a token that spots the PC."""
    turn_up(scene, token)
    face = scene.stat(token, s.FACE)
    if face in NOISE_DICE:
        make_noise(scene, pc, NOISE_DICE[face], sources=[token])
    elif face == "security":
        best = max(conscious_guards(scene), key=lambda guard: alertness_pool(scene, guard), default=None)
        return alertness_roll(scene, token, like=best)
    elif face == "guard":
        return alertness_roll(scene, _becomes_a_guard(scene, token))
    elif face == "trap":
        _spring_trap(scene, pc, token, effort)
    elif face == "vantage":
        for other in face_down_tokens(scene):
            if in_view(scene, token if token.at and other.at else pc, other):
                turn_up(scene, other)
    elif face == "secret_door":
        space.find_secret_doors(scene, token)
    elif face in ("shadow", "cover"):
        conceal(scene, pc, face)
    return None


def _becomes_a_guard(scene: Scene, token: Piece) -> Piece:
    stats = {name: value for name, value in token.sheets.get(scene.system.name, {}).items() if name in s.GUARD.fields}
    pools = {pool.name: pool.gauge(stats, scene.encounter.options) for pool in s.GUARD.pools}
    record = replace(token, kind="npc", state=s.GUARD.first_state, conditions=(), pools=pools | token.pools)
    guard = scene.transform(replace(record, sheets={scene.system.name: stats}))
    search_if_meter_is_full(scene, guard)
    return guard


def _spring_trap(scene: Scene, pc: Piece, trap: Piece, effort: bool) -> None:
    evades = defence_roll(scene, pc, trap, effort=effort)
    if meets_need(scene, evades, _need_of(scene, trap, TRAP_NEED)):
        scene.resolve(pc, "avoids the trap", [trap])
    else:
        scene.set_condition(pc, "trapped", True)


def _opens(scene: Scene, item: Item, lock: Piece) -> bool:
    if wanted := scene.stat(lock, s.KEY):
        return fold_text(item.name) == fold_text(wanted)
    return item.key or not {"key", "keys"}.isdisjoint(fold_text(item.name).split())


def _check_face(scene: Scene, token: Piece, faces: tuple[str, ...], finished: str) -> None:
    turn_up(scene, token)
    if (face := scene.stat(token, s.FACE)) not in faces:
        scene.refuse(f"{token.name} is {TURNS_OUT_TO_BE[face]}, and cannot be {finished}.")
    if finished in token.conditions:
        raise Refusal(f"{token.name} is already {finished}.", f"`set NAME {finished}=no` puts it back.")
