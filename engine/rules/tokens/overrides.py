"""What follows when the GM sets a value, or takes a piece out of play."""

from ...contract import Piece, Scene, Value
from . import sheets as s
from .detection import detect, end_if_all_fight, offer_ways_out, slip_away, spotters_of
from .suspicion import forget_distraction, full_meter_sets_guards_searching


def after_leaving(scene: Scene, _: Piece) -> None:
    _reconsider_choices(scene)
    end_if_all_fight(scene)


def after_set(scene: Scene, piece: Piece | None, key: str, before: Value | None) -> None:
    if piece is None:
        if key in ("suspicion", "suspicion.max"):
            full_meter_sets_guards_searching(scene)
    elif key == "in_combat":
        end_if_all_fight(scene)
    elif key == "state" and piece.kind == "npc":
        _after_stance(scene, piece)
    elif key == "state" and piece.kind == "pc":
        _after_state(scene, piece, before)
    _reconsider_choices(scene)


def _after_stance(scene: Scene, guard: Piece) -> None:
    forget_distraction(scene, guard)
    if guard.state in ("ko", "searching"):
        scene.set_condition(guard, "will_search", False, told=False)


def _after_state(scene: Scene, pc: Piece, before: Value | None) -> None:
    """The GM's word settles a pending choice, at no cost to anybody."""
    if pc.state == "unseen":
        scene.clear_noticed(pc)
    elif pc.state == "detected" and before == "spotted" and pc.id in scene.board.choices:
        for spotter in spotters_of(scene, pc):
            scene.set_noticed(pc, spotter, True)
    if pc.state != "spotted":
        scene.offer(pc, None)


def _reconsider_choices(scene: Scene) -> None:
    """The GM may have changed what a spotted PC can pay, or taken the guards away."""
    for pc in [scene.board.pieces[key] for key in scene.board.choices]:
        if pc.id not in scene.board.choices:  # an earlier detection has ended the encounter
            continue
        memo, spotters = scene.recall(pc, s.PcMemo), spotters_of(scene, pc)
        if not spotters:
            slip_away(scene, pc)
        elif not offer_ways_out(scene, pc, memo.price, memo.own_turn):
            detect(scene, pc, spotters)
