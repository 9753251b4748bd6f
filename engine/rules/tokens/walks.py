"""A PC's walk across the map, and the Question Tokens that it sets off."""

from collections.abc import Sequence

from ...contract import Piece, Scene, Score, Square, space
from . import sheets as s
from .concealment import CONCEALED, take_shelter
from .questions import set_off

WORK_FACE_UP = ("security", "guard", "secret_door")
"""From the next square. A vantage must be walked onto, and any other token that is face up is stepped around."""


def walk_past_tokens(scene: Scene, pc: Piece, way: tuple[Square, ...], fleeing: Sequence[Piece] = ()) -> list[Score]:
    """A token goes off once, on the first step next to it. A trap or a Guard token can end the move there.

    Returns the rolls of those that spot the PC.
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
    if walked:  # it can have ended on an ally's square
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
    """A vantage goes last, since it would turn the others up safely."""
    in_order = sorted(tokens, key=lambda token: scene.stat(token, s.FACE) == "vantage")
    return [look for token in in_order if (look := set_off(scene, pc, token))]


def _is_caught(scene: Scene, pc: Piece, tokens: list[Piece]) -> bool:
    return "trapped" in pc.conditions and any(scene.stat(token, s.FACE) == "trap" for token in tokens)
