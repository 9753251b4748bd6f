"""Hidden, Sensed, Detected, Revealed."""

from collections.abc import Iterator

from ...contract import Piece, Scene, System, Value
from . import actions, hiding, opponents
from . import sheets as s
from .checks import cover_of
from .ladder import after_drop, rung


def _after_set(scene: Scene, piece: Piece | None, key: str, before: Value | None) -> None:
    if piece and piece.kind == "pc" and key == "state":
        if rung(piece.state) > rung(str(before)):
            after_drop(scene, piece)
        elif piece.state == "hidden":
            scene.clear_noticed(piece)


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
    if pc.state in s.SUSPECTED and not memo.moved:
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
    options=(s.SENSED_BONUS, s.CAP),
    meanings=s.MEANINGS,
    unit="feet",
    square=s.FEET_A_SQUARE,
    on_set=_after_set,
    on_done=opponents.ending_a_turn_in_view_reveals,
    on_round=opponents.end_round,
    readout=_readout,
)
