"""Hidden, Sensed, Detected, Revealed."""

from collections.abc import Iterator

from ...contract import Piece, Scene, System, Value
from . import actions, hiding, opponents, turns
from . import sheets as s
from .checks import cover_of
from .ladder import has_left, mark_place


def _after_set(scene: Scene, piece: Piece | None, key: str, before: Value | None) -> None:
    if piece is None or piece.kind != "pc":
        return
    if key == "state" and piece.state == "hidden":
        scene.clear_noticed(piece)
    elif key == "state" and piece.state != before:
        mark_place(scene, piece)
    elif key == "noticed_by":
        _state_follows_notice(scene, piece)


def _state_follows_notice(scene: Scene, pc: Piece) -> None:
    """Nobody has noticed a hidden PC, and somebody has noticed one who is sensed or detected."""
    if pc.noticed_by and pc.state == "hidden":
        scene.set_state(pc, "sensed")
        mark_place(scene, pc)
    elif not pc.noticed_by and pc.state in s.SUSPECTED:
        scene.set_state(pc, "hidden")
    elif not pc.noticed_by and pc.state == "revealed":
        scene.update_memo(pc, s.PcMemo, revealed_to=())


def _readout(scene: Scene, piece: Piece) -> str:
    if piece.kind == "npc":
        return f"Perception {scene.stat(piece, s.PERCEPTION):+}"
    return ", ".join(_of_pc(scene, piece)) if piece.kind == "pc" else ""


def _of_pc(scene: Scene, pc: Piece) -> Iterator[str]:
    memo, dc, cover = scene.recall(pc, s.PcMemo), scene.stat(pc, s.DC), cover_of(scene, pc)
    stealthy = pc.state != "revealed"
    if stealthy and dc is not None:
        yield f"DC {dc}"
    if cover != "none":
        yield f"{cover} cover"
    if pc.state in s.SUSPECTED and not has_left(scene, pc):
        yield "must move to hide"
    if stealthy and any(npc.id in memo.revealed_to for npc in scene.npcs):
        yield "was revealed"
    elif pc.state in s.SUSPECTED:
        yield "nature unknown"


SYSTEM = System(
    name="states",
    title="Hidden, Sensed, Detected, Revealed",
    verbs=(
        *(hiding.hide, actions.move, actions.attack, *actions.ACTIONS),
        *(opponents.perceive, opponents.move, opponents.guards),
    ),
    sheets={"pc": s.PC, "npc": s.NPC},
    options=(s.SENSED_BONUS, s.CAP, s.HEARING),
    meanings=s.MEANINGS,
    notable=("pick_lock", "shout", "light"),
    unit="feet",
    square=s.FEET_A_SQUARE,
    on_set=_after_set,
    on_play=turns.see_revealed_pcs,
    on_done=turns.end_turn,
    on_round=turns.end_round,
    readout=_readout,
)
