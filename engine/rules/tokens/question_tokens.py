"""Question Tokens: turning them face up, and setting them off by touch or by walking past."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...contract import Piece, Refusal, Scene, Score, Square, Targets, listed, space, verb
from . import sheets as s
from .costs_and_rolls import EFFORT, defence_roll, meets_need, remark_unused_effort
from .detection import check_stealth, stealth_total
from .senses import CONCEALED, alertness_pool, alertness_roll, conscious_guards, in_view, must_be_next_to, take_shelter
from .suspicion import make_noise, search_if_meter_is_full

# Turning tokens up and setting them off

TRAP_NEED = 1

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

ONE_TOKEN = Targets(("token",), least=1, most=1)


@verb(by=("pc",), targets=ONE_TOKEN, keys=(s.NEED, *EFFORT), side_rolls=("noise",))
def touch(scene: Scene) -> None:
    """Comes next to a Question Token, which turns up and goes off. It takes no Action."""
    pc, (token,) = scene.actor, scene.targets
    face = scene.stat(token, s.FACE)
    must_be_next_to(scene, pc, token)
    scene.act(pc, "comes next to", [token])
    if look := set_off(scene, pc, token, effort=True):
        check_stealth(scene, pc, stealth_total(scene, pc, token), [], sure=[look], own_turn=True)
    elif face != "trap":
        remark_unused_effort(scene)
    if face in CONCEALED:
        take_shelter(scene, pc, token)


def need_of(scene: Scene, token: Piece, usual: int) -> int:
    """The number that a roll against a token needs: from the line, or else from the token, or else `usual`."""
    return scene[s.NEED] or scene.stat(token, s.NEED) or usual


def turn_up(scene: Scene, token: Piece) -> None:
    if token.state != "face_up":
        scene.set_state(token, "face_up", told=False)
        scene.identify(token, TURNS_OUT_TO_BE[scene.stat(token, s.FACE)])
    replace_guard_token(scene, token)


def face_down_tokens(scene: Scene) -> list[Piece]:
    return [token for token in scene.board.present("token") if token.state == "face_down"]


def set_off(scene: Scene, pc: Piece, token: Piece, *, effort: bool = False) -> Score | None:
    """Turn a token up and apply its face. Returns its Alertness roll if it is a guard or a security system."""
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
        _look_from_vantage(scene, pc, token)
    elif face == "secret_door":
        space.find_secret_doors(scene, token)
    return None


def _look_from_vantage(scene: Scene, pc: Piece, vantage: Piece) -> None:
    for token in face_down_tokens(scene):
        if in_view(scene, vantage if vantage.at and token.at else pc, token):
            turn_up(scene, token)
    learn_patrols(scene, vantage if vantage.at else pc)


def replace_guard_token(scene: Scene, token: Piece) -> None:
    """If this is a face-up Guard token, turn it into a guard on the nearest free square."""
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
    """Turn a token up, and refuse the line unless it has one of these faces and lacks the condition `finished`."""
    face = scene.stat(token, s.FACE)
    if face == "guard":
        raise Refusal(f"{token.name} is a guard, and cannot be {finished}.", "`touch` or `observe` turns it up.")
    turn_up(scene, token)
    if face not in faces:
        scene.refuse(f"{token.name} is {TURNS_OUT_TO_BE[face]}, and cannot be {finished}.")
    if finished in token.conditions:
        raise Refusal(f"{token.name} is already {finished}.", f"`set NAME {finished}=no` puts it back.")


# Walking past tokens

WORK_FACE_UP = ("security", "guard", "secret_door")
"""The faces that still go off from the next square when face up. A face-up vantage goes off only when stepped on."""


def walk_past_tokens(scene: Scene, pc: Piece, way: tuple[Square, ...], fleeing: Sequence[Piece] = ()) -> list[Score]:
    """Move the PC along the way, setting off each token at the first step next to it.

    A trap or a Guard token can end the move there. Returns the rolls of the tokens that spot the PC.
    """
    start, met, sure, walked = pc.at, list(fleeing), list[Score](), 0
    for steps, step in enumerate(way, 1):
        if before := way[steps - 2] if steps > 1 else start:
            space.open_doors_on(scene, pc, before, (step,))
        tokens = [token for token in scene.board.present("token") if token not in met and _goes_off(scene, token, step)]
        if not tokens:
            continue
        met += tokens
        space.go_along(scene, pc, way[walked:steps])
        walked = steps
        guards_before = len(scene.npcs)
        sure += _set_off_all(scene, pc, tokens)
        if len(scene.npcs) > guards_before or _is_caught(scene, pc, tokens):
            break
    else:
        space.go_along(scene, pc, way[walked:])
    if walked:  # a move that was cut short can end on an ally's square
        space.step_aside(scene, pc, towards=start)
    space.say_what_is_left(scene, pc)
    for token in met:
        if scene.stat(token, s.FACE) in CONCEALED and pc.at and token.at and space.is_next_to(scene, pc.at, token.at):
            take_shelter(scene, pc, token)
    return sure


def _goes_off(scene: Scene, token: Piece, step: Square) -> bool:
    face = scene.stat(token, s.FACE)
    if token.state == "face_down" or face in WORK_FACE_UP:
        return token.at is not None and space.is_next_to(scene, step, token.at)
    return face == "vantage" and token.at == step


def _set_off_all(scene: Scene, pc: Piece, tokens: list[Piece]) -> list[Score]:
    """Set off several tokens. A vantage goes last, because it would turn the others up without setting them off."""
    in_order = sorted(tokens, key=lambda token: scene.stat(token, s.FACE) == "vantage")
    return [look for token in in_order if (look := set_off(scene, pc, token))]


def _is_caught(scene: Scene, pc: Piece, tokens: list[Piece]) -> bool:
    return "trapped" in pc.conditions and any(scene.stat(token, s.FACE) == "trap" for token in tokens)


# What else a PC learns by observing, or from a vantage point


def learn_patrols(scene: Scene, viewer: Piece) -> None:
    for guard in conscious_guards(scene):
        if viewer.at and guard.at and in_view(scene, viewer, guard):
            space.show_patrol(scene, guard)


def find_hiding_places(scene: Scene, pc: Piece, hits: Score) -> None:
    """Show players the secret shadow and cover that the PC can see, up to as many squares away as the Hits."""
    if start := pc.at:
        squares = space.secret_ground_in_sight(scene, pc)
        found = [at for at in squares if hits.meets(space.steps_between(start, at))]
        if kinds := sorted({space.ground_at(scene, at) for at in found} - {""}):
            scene.resolve(pc, f"finds {listed(kinds)} to hide in")
        space.show_ground(scene, found)


def spot_secret_guards(scene: Scene, pc: Piece, hits: Score) -> None:
    for guard in scene.npcs:
        if guard.secret and in_view(scene, pc, guard):
            squares = space.distance(scene, guard, pc)
            if squares is not None and hits.meets(squares):
                scene.remark(f"That is enough to spot {guard.name}, whom `reveal` shows to players.")
