"""What follows when the GM sets a value, or brings a piece into play or takes it out."""

from ...contract import ALLY, DOWN, Piece, Scene, Value
from . import sheets as s
from .detection import (
    can_escape,
    detect,
    end_if_all_fight,
    is_known,
    lose_track,
    offer_ways_out,
    slip_away,
    spotters_of,
)
from .locks import note_old_keys
from .question_tokens import replace_guard_token
from .suspicion import forget_distraction, full_meter_sets_guards_searching, search_if_meter_is_full, take_stance


def after_joining(scene: Scene, piece: Piece) -> None:
    if piece.kind == "pc":
        note_old_keys(scene, piece)
    search_if_meter_is_full(scene, piece)


def after_leaving(scene: Scene, piece: Piece) -> None:
    if ALLY in piece.conditions and piece.id in scene.board.pieces and piece.state != "ko":
        take_stance(scene, piece, s.GUARD.first_state, told=False)
    lose_track(scene)
    _reconsider_choices(scene)
    if piece.kind == "pc":
        end_if_all_fight(scene)


def after_going_down(scene: Scene, piece: Piece) -> None:
    """Knock out a guard who has gone down, or set one who has got up to patrolling slowly."""
    if piece.kind == "npc" and DOWN in piece.conditions:
        take_stance(scene, piece, "ko", told=False)
    elif piece.state == "ko":
        take_stance(scene, piece, "slow", told=False)


def after_set(scene: Scene, piece: Piece | None, key: str, before: Value | None) -> None:
    if piece is None:
        if key in ("suspicion", "suspicion.max"):
            full_meter_sets_guards_searching(scene)
    elif piece.kind == "token":
        replace_guard_token(scene, scene.board.pieces[piece.id])
    elif key == "noticed_by":
        _after_noticers(scene, piece)
    elif key == "in_combat":
        lose_track(scene)
        end_if_all_fight(scene)
    elif key == "state" and piece.kind == "npc":
        _after_stance(scene, piece)
    elif key == "state" and piece.kind == "pc":
        _after_state(scene, piece)
    _reconsider_choices(scene)


def _after_stance(scene: Scene, guard: Piece) -> None:
    forget_distraction(scene, guard)
    if guard.state in ("ko", "searching"):
        scene.set_condition(guard, "will_search", False, told=False)
    if guard.state == "ko":
        lose_track(scene)
    else:
        scene.mark(guard, DOWN, False)


def _after_noticers(scene: Scene, pc: Piece) -> None:
    if is_known(scene, pc):
        scene.set_state(pc, "detected")
    lose_track(scene)


def _after_state(scene: Scene, pc: Piece) -> None:
    """Follow up on the GM setting a PC's state. Any state but `spotted` ends a pending choice at no cost."""
    if pc.state == "unseen":
        scene.clear_noticed(pc)
    elif pc.state == "detected" and pc.id in scene.board.choices:
        for spotter in spotters_of(scene, pc):
            scene.set_noticed(pc, spotter, True)
    scene.update_memo(pc, s.PcMemo, ruled_detected=pc.state == "detected" and not is_known(scene, pc))
    if pc.state != "spotted":
        scene.offer(pc, None)


def _reconsider_choices(scene: Scene) -> None:
    """Work out each pending choice again, since the GM may have changed what the PC can pay or removed the spotters."""
    for pc in [scene.board.pieces[key] for key in scene.board.choices]:
        if pc.id not in scene.board.choices:  # an earlier detection has ended the encounter
            continue
        memo, spotters = scene.recall(pc, s.PcMemo), spotters_of(scene, pc)
        escapes = can_escape(scene, pc, [(spotter, False) for spotter in spotters], memo.own_turn)
        if not spotters:
            slip_away(scene, pc)
        elif not offer_ways_out(scene, pc, memo.price, memo.own_turn, escapes=escapes):
            detect(scene, pc, spotters)
