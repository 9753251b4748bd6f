"""What opponents do."""

from ...contract import Piece, Scene, Square, Targets, space, verb
from . import sheets as s
from .checks import BONUS, perception_check, perception_checks


@verb(by=("npc",), targets=Targets(("pc",)), keys=(BONUS,), scoped=(BONUS,), pc_keys=(s.COVER,))
def perceive(scene: Scene) -> None:
    """A Perception check against the standing DC of the PCs named, or of all. Success drops a step, and one more
    for each full 5 over."""
    scene.act(scene.actor, "looks and listens")
    for pc in scene.targets or scene.pcs:
        if pc.state != "revealed":
            perception_check(scene, [scene.actor], pc)
        elif scene.targets:
            scene.remark(f"{pc.name} is already revealed.")


@verb(scoped=(BONUS,), pc_keys=(s.COVER,))
def guards(scene: Scene) -> None:
    """The opponents' turn: those who noticed a PC go to look, and the rest patrol. Each who has sight of a PC, or
    has noticed one, makes a Perception check of its own."""
    space.move_npcs(scene, s.SPEED, _where_to_look)
    _look_around(scene, scene.npcs)


@verb(by=("npc",), keys=(space.GOAL, BONUS), scoped=(BONUS,), pc_keys=(s.COVER,))
def move(scene: Scene) -> None:
    """One opponent's turn, steered by the GM. It then checks for each PC that it sees or has noticed."""
    npc = scene.actor
    space.steer(scene, npc, scene.stat(npc, s.SPEED))
    _look_around(scene, scene.watching([npc]))


def _where_to_look(scene: Scene, npc: Piece) -> Square | None:
    """The nearest revealed PC, or else the nearest place where it noticed one."""
    noticed = [pc for pc in scene.pcs if npc.id in pc.noticed_by]
    revealed = space.nearest(npc, [pc.at for pc in noticed if pc.state == "revealed"])
    return revealed or space.nearest(npc, [scene.recall(pc, s.PcMemo).last_known for pc in noticed])


def _look_around(scene: Scene, npcs: list[Piece]) -> None:
    for pc in scene.pcs:
        if pc.state == "revealed":
            continue
        if lookers := [npc for npc in npcs if npc.id in pc.noticed_by or space.sees(scene, npc, pc)]:
            perception_checks(scene, lookers, pc)
