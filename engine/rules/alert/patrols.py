"""NPCs on the move, and the Hiding tests that they trigger."""

from ...contract import Piece, Scene, Square, space, verb
from . import sheets as s
from .alertness import is_alarmed
from .covert import in_range
from .triggers import trigger


@verb()
def guards(scene: Scene) -> None:
    """The NPCs' turn: the alarmed go to search, and the rest patrol. Each PC then in range makes a Hiding test."""
    space.move_npcs(scene, s.NPC_SPEED, _where_to_search)
    _pcs_in_range_hide(scene, scene.npcs)


@verb(by=("npc",), keys=(space.GOAL,))
def move(scene: Scene) -> None:
    """One NPC's turn, steered by the GM. Each PC then in its range makes a Hiding test."""
    npc = scene.actor
    space.steer(scene, npc, scene.stat(npc, s.NPC_SPEED))
    _pcs_in_range_hide(scene, [npc])


def _where_to_search(scene: Scene, npc: Piece) -> Square | None:
    if not is_alarmed(npc):
        return None
    lead = scene.recall(npc, s.NpcMemo).lead
    return space.quarry_of(scene, npc) or (lead.at if lead else None)


def _pcs_in_range_hide(scene: Scene, npcs: list[Piece]) -> None:
    for pc in scene.pcs:
        if near := [npc for npc in npcs if npc.id not in pc.noticed_by and in_range(scene, npc, pc)]:
            trigger(scene, pc, "hiding", near)
