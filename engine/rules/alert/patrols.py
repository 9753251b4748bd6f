"""NPCs on the move, and the Hiding tests that they trigger."""

from ...contract import Piece, Scene, Square, space, verb
from . import sheets as s
from .alertness import is_alarmed
from .covert import in_range
from .phases import in_a_fight
from .triggers import REACTION, trigger


@verb(pc_keys=REACTION)
def guards(scene: Scene) -> None:
    """The NPCs' turn: the alarmed go to search, and the rest patrol. In a fight all go for the nearest PC. Each PC
    in range of any of their steps makes a Hiding test."""
    space.move_npcs(scene, s.NPC_SPEED, _destination)
    _pcs_in_range_hide(scene, scene.npcs)


@verb(by=("npc",), keys=(space.GOAL,), pc_keys=REACTION)
def move(scene: Scene) -> None:
    """One NPC's turn, steered by the GM. Each PC in range of any of its steps makes a Hiding test."""
    npc = scene.actor
    space.steer(scene, npc, scene.stat(npc, s.NPC_SPEED))
    _pcs_in_range_hide(scene, [npc])


def _destination(scene: Scene, npc: Piece) -> Square | None:
    """None for an NPC who keeps to its routine. One who has left it, with nowhere to go, stays put."""
    if in_a_fight(scene):
        return space.quarry_of(scene, npc) or space.nearest(npc, [pc.at for pc in scene.pcs]) or npc.at
    if not is_alarmed(npc):
        return None
    lead = scene.recall(npc, s.NpcMemo).lead
    return space.quarry_of(scene, npc) or (lead.at if lead else None) or npc.at


def _pcs_in_range_hide(scene: Scene, npcs: list[Piece]) -> None:
    """An NPC who is aware of the PC counts only in a fight, where the test earns stacks."""
    for pc in scene.pcs:
        counted = [npc for npc in npcs if in_a_fight(scene) or npc.id not in pc.noticed_by]
        if near := [npc for npc in counted if in_range(scene, npc, pc)]:
            trigger(scene, pc, "hiding", near)
