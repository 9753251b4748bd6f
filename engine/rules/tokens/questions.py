"""Question Tokens: turning them up, setting them off, and what can be taken."""

from msgspec.structs import replace

from ...contract import Item, Piece, Refusal, Scene, Score, Targets, space, verb
from . import sheets as s
from .concealment import CONCEALED, take_shelter
from .detection import check_stealth
from .keys import note_new_key
from .noise import make_noise
from .reach import in_view, must_be_next_to
from .scouting import learn_patrols
from .senses import alertness_pool, alertness_roll, conscious_guards
from .suspicion import search_if_meter_is_full
from .totals import stealth_total
from .turns import EFFORT, defence_roll, meets_need, no_roll, take_action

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
    face = scene.stat(token, s.FACE)
    must_be_next_to(scene, pc, token)
    scene.act(pc, "comes next to", [token])
    if look := set_off(scene, pc, token, effort=True):
        check_stealth(scene, pc, stealth_total(scene, pc, token), [], sure=[look], own_turn=True)
    elif face != "trap":
        no_roll(scene)
    if face in CONCEALED:
        take_shelter(scene, pc, token)


@verb(by=("pc",), targets=_ONE_TOKEN)
def take(scene: Scene) -> None:
    """Collects a treasure or a key that is face up, as loot. An Action, for 2 tokens."""
    pc, (token,) = scene.actor, scene.targets
    must_be_next_to(scene, pc, token)
    if token.state != "face_up":
        scene.refuse(f"{token.name} is still face down.", "`touch` or `observe` turns it up.")
    check_face(scene, token, ("treasure", "key"), "taken")
    scene.act(pc, "takes", [token])
    take_action(scene, pc, "other")
    scene.set_condition(token, "taken", True, told=False)
    _collect(scene, pc, token)


def _collect(scene: Scene, pc: Piece, token: Piece) -> None:
    """What the GM gave the token, or else the token itself."""
    is_key, secret = scene.stat(token, s.FACE) == "key", scene.secret or token.secret
    held_before = len(pc.items)
    if not token.items:
        name = scene.stat(token, s.ITEM) or token.known_as or token.name
        scene.give_item(pc, Item(name, is_key, secret))
    for held in token.items:
        scene.give_item(pc, replace(held, key=is_key, secret=held.secret or secret), giver=token, was=held)
    if is_key:
        for key in pc.items[held_before:]:
            note_new_key(scene, key)


def need_of(scene: Scene, token: Piece, usual: int) -> int:
    return scene[s.NEED] or scene.stat(token, s.NEED) or usual


def attempt(scene: Scene, hits: Score, need: int, progress: int) -> tuple[bool, int]:
    """Whether a task is done, and the Hits that carry over to the next try."""
    if need < LONG_TASK:
        return meets_need(scene, hits, need), progress
    if meets_need(scene, hits, max(need - progress, 0), "remaining need" if progress else "need"):
        return True, 0
    return False, progress + hits.total()


def turn_up(scene: Scene, token: Piece) -> None:
    if token.state != "face_up":
        scene.set_state(token, "face_up", told=False)
        scene.resolve(token, f"turns out to be {TURNS_OUT_TO_BE[scene.stat(token, s.FACE)]}")
    replace_guard_token(scene, token)


def face_down_tokens(scene: Scene) -> list[Piece]:
    return [token for token in scene.board.present("token") if token.state == "face_down"]


def set_off(scene: Scene, pc: Piece, token: Piece, *, effort: bool = False) -> Score | None:
    """Returns the Alertness roll of a token that spots the PC."""
    turn_up(scene, token)
    face = scene.stat(token, s.FACE)
    if face in NOISE_DICE:
        make_noise(scene, pc, NOISE_DICE[face], source=token)
    elif face == "security":
        best = max(conscious_guards(scene), key=lambda guard: alertness_pool(scene, guard), default=None)
        return alertness_roll(scene, token, like=best)
    elif face == "guard":
        return alertness_roll(scene, scene.board.pieces[token.id])
    elif face == "trap":
        _spring_trap(scene, pc, token, effort)
    elif face == "vantage":
        _survey(scene, pc, token)
    elif face == "secret_door":
        space.find_secret_doors(scene, token)
    return None


def _survey(scene: Scene, pc: Piece, vantage: Piece) -> None:
    for token in face_down_tokens(scene):
        if in_view(scene, vantage if vantage.at and token.at else pc, token):
            turn_up(scene, token)
    learn_patrols(scene, vantage if vantage.at else pc)


def replace_guard_token(scene: Scene, token: Piece) -> None:
    """A Guard token that is face up becomes a guard, on the nearest free square."""
    if token.kind != "token" or token.state != "face_up" or scene.stat(token, s.FACE) != "guard":
        return
    stats = {name: value for name, value in token.sheets.get(scene.system.name, {}).items() if name in s.GUARD.fields}
    pools = {pool.name: pool.gauge(stats, scene.encounter.options) for pool in s.GUARD.pools}
    record = replace(token, kind="npc", state=s.GUARD.first_state, conditions=(), pools=pools | token.pools)
    guard = scene.transform(replace(record, sheets={scene.system.name: stats}))
    space.step_aside(scene, guard)
    search_if_meter_is_full(scene, guard)


def _spring_trap(scene: Scene, pc: Piece, trap: Piece, effort: bool) -> None:
    evades = defence_roll(scene, pc, trap, effort=effort)
    if meets_need(scene, evades, need_of(scene, trap, TRAP_NEED)):
        scene.resolve(pc, "avoids the trap", [trap])
    else:
        scene.set_condition(pc, "trapped", True)


def check_face(scene: Scene, token: Piece, faces: tuple[str, ...], finished: str) -> None:
    face = scene.stat(token, s.FACE)
    if face == "guard":
        raise Refusal(f"{token.name} is a guard, and cannot be {finished}.", "`touch` or `observe` turns it up.")
    turn_up(scene, token)
    if face not in faces:
        scene.refuse(f"{token.name} is {TURNS_OUT_TO_BE[face]}, and cannot be {finished}.")
    if finished in token.conditions:
        raise Refusal(f"{token.name} is already {finished}.", f"`set NAME {finished}=no` puts it back.")
