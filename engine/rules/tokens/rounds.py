"""The end of a turn, and of a round."""

from ...contract import Piece, Scene
from . import sheets as s
from .partners import call_partners
from .senses import conscious_guards
from .suspicion import forget_distraction, raise_suspicion, stance_after_distraction, take_stance
from .turns import actions_a_round, has_acted

SUSPICION_A_ROUND = 1


def end_turn(scene: Scene, piece: Piece) -> None:
    if piece.kind == "npc" and not has_acted(piece):
        scene.update_memo(piece, s.GuardMemo, idle_round=scene.encounter.round)
    scene.set_pool(piece, "actions", 0, "", told=False)


def end_round(scene: Scene) -> None:
    for guard in conscious_guards(scene):
        _settle_stance(scene, guard)
    for piece in scene.board.pieces.values():
        if piece.kind != "token":
            scene.set_pool(piece, "actions", actions_a_round(piece), "", told=False)
    raise_suspicion(scene, SUSPICION_A_ROUND, "the round ends")


def _settle_stance(scene: Scene, guard: Piece) -> None:
    """A guard who will search, and took no Action, starts to. A distraction from the round before is over."""
    memo, now = scene.recall(guard, s.GuardMemo), scene.encounter.round
    took_no_action = not has_acted(guard) or memo.idle_round == now
    if took_no_action and "will_search" in guard.conditions:
        take_stance(scene, guard, "searching")
        call_partners(scene, guard)
    elif 0 < memo.distracted_until <= now:
        scene.set_state(guard, stance_after_distraction(scene, guard), "the distraction is over")
        forget_distraction(scene, guard)
    scene.update_memo(guard, s.GuardMemo, due=False, unchecked_way=None)
