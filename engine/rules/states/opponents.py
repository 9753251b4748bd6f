"""What opponents do, and what they see when a turn ends."""

from ...contract import Piece, Scene, Square, Targets, space, verb
from . import sheets as s
from .checks import BONUS, cover_of, perception_check
from .ladder import drop_to, known_to_all


@verb(by=("npc",), targets=Targets(("pc",)), keys=(BONUS,))
def perceive(scene: Scene) -> None:
    """A Perception check against the standing DC of the PCs named, or of all. Success drops a step, and one more
    for each full 5 over."""
    scene.act(scene.actor, "looks and listens")
    for pc in scene.targets or scene.pcs:
        if pc.state != "revealed":
            perception_check(scene, [scene.actor], pc)
        elif scene.targets:
            scene.remark(f"{pc.name} is already revealed.")


@verb()
def guards(scene: Scene) -> None:
    """The opponents' turn: those who noticed a PC go to look, and the rest patrol. Each who has sight of a PC, or
    has noticed one, makes a Perception check."""
    space.move_npcs(scene, s.SPEED, _where_last_noticed)
    _look_around(scene, scene.npcs)


@verb(by=("npc",), keys=(space.GOAL,))
def move(scene: Scene) -> None:
    """One opponent's turn, steered by the GM. It then checks for each PC that it sees or has noticed."""
    npc = scene.actor
    space.steer(scene, npc, scene.stat(npc, s.SPEED))
    _look_around(scene, [npc])


def _where_last_noticed(scene: Scene, npc: Piece) -> Square | None:
    leads = (scene.recall(pc, s.PcMemo).last_known for pc in scene.pcs if npc.id in pc.noticed_by)
    return next(filter(None, leads), None)


def _look_around(scene: Scene, npcs: list[Piece]) -> None:
    for pc in scene.pcs:
        lookers = [npc for npc in npcs if npc.id in pc.noticed_by or space.sees(scene, npc, pc)]
        if lookers and pc.state != "revealed":
            perception_check(scene, lookers, pc)


def ending_a_turn_in_view_reveals(scene: Scene, pc: Piece) -> None:
    if pc.kind != "pc" or cover_of(scene, pc) != "none":
        return
    if watchers := [npc for npc in scene.npcs if space.sees(scene, npc, pc)]:
        for npc in watchers:
            drop_to(scene, pc, "revealed", "ended the turn in view", npc)
        known_to_all(scene, pc)


def end_round(scene: Scene) -> None:
    for pc in scene.pcs:
        ending_a_turn_in_view_reveals(scene, pc)
    for piece in scene.board.pieces.values():
        if piece.kind == "pc":  # includes a PC who has gone away since attacking
            scene.update_memo(piece, s.PcMemo, victims=())
