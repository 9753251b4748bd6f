"""The system `states`, in which a PC is hidden, sensed, detected or revealed."""

from collections.abc import Iterator

from ...contract import Piece, Scene, System, Value
from . import detection, verbs
from . import sheets as s


def _after_set(scene: Scene, piece: Piece | None, key: str, before: Value | None) -> None:
    if piece is None or piece.kind != "pc":
        return
    if key == "state" and piece.state == "hidden":
        scene.clear_noticed(piece)
    elif key == "state" and piece.state != before:
        detection.mark_place(scene, piece)
    elif key == "noticed_by":
        _state_follows_notice(scene, piece)


def _state_follows_notice(scene: Scene, pc: Piece) -> None:
    """Make the PC's state fit `noticed_by`, which is empty for a hidden PC and not for a sensed or detected one."""
    if pc.noticed_by and pc.state == "hidden":
        scene.set_state(pc, "sensed")
        detection.mark_place(scene, pc)
    elif not pc.noticed_by and pc.state in s.SUSPECTED:
        scene.set_state(pc, "hidden")
    elif not pc.noticed_by and pc.state == "revealed":
        scene.update_memo(pc, s.HidingMemo, revealed_to=())


def _readout(scene: Scene, piece: Piece) -> str:
    if piece.kind == "npc":
        return f"Perception {scene.stat(piece, s.PERCEPTION):+}"
    return ", ".join(_pc_facts(scene, piece)) if piece.kind == "pc" else ""


def _pc_facts(scene: Scene, pc: Piece) -> Iterator[str]:
    memo, dc, cover = scene.recall(pc, s.HidingMemo), scene.stat(pc, s.DC), detection.cover_of(scene, pc)
    stealthy = pc.state != "revealed"
    if stealthy and dc is not None:
        yield f"DC {dc}"
    if cover != "none":
        yield f"{cover} cover"
    if pc.state in s.SUSPECTED and not detection.has_left(scene, pc):
        yield "must move to hide"
    if stealthy and any(npc.id in memo.revealed_to for npc in scene.npcs):
        yield "was revealed"
    elif pc.state in s.SUSPECTED:
        yield "nature unknown"


SYSTEM = System(
    name="states",
    title="Hidden, Sensed, Detected, Revealed",
    verbs=(
        *(verbs.hide, verbs.move, verbs.attack, *verbs.ACTIONS),
        *(verbs.perceive, verbs.npc_move, verbs.guards),
    ),
    sheets={"pc": s.PC, "npc": s.NPC},
    options=(s.SENSED_BONUS, s.CAP, s.HEARING),
    meanings=s.MEANINGS,
    notable=("pick_lock", "shout", "light"),
    vague=("silent", "sneaky", "noisy", "obvious"),
    unit="feet",
    square=s.FEET_A_SQUARE,
    on_set=_after_set,
    on_play=detection.see_revealed_pcs,
    on_done=detection.end_turn,
    on_round=detection.end_round,
    readout=_readout,
)
