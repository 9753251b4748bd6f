"""How hurt an NPC looks to players, who never see its hit points."""

from ...journal import events as ev
from ...journal.pieces import DOWN, HP, Piece, Wounds
from ..contract import Scene


def hide_wounds(scene: Scene, piece: Piece) -> None:
    if piece.wounds not in (None, "unhurt", DOWN):
        scene.emit(ev.WoundsShown(piece.id, None, told=False))


def show_wounds(scene: Scene, npc: Piece, *, fell: bool = False) -> None:
    wounds, before = _wounds_of(npc, fell), npc.wounds or "unhurt"
    if wounds != before:
        # Going down and getting up are not told here, since the condition `down` tells them.
        scene.emit(ev.WoundsShown(npc.id, wounds, told=DOWN not in (wounds, before)))


def _wounds_of(npc: Piece, fell: bool) -> Wounds:
    hp = npc.pools.get(HP)
    if DOWN in npc.conditions:
        return "down"
    if hp is None:
        return "unhurt"
    if hp.max is None:  # without a maximum, all that can be said is whether it has lost any
        return "unhurt" if not fell and npc.wounds in (None, "unhurt") else "hurt"
    return "unhurt" if hp.value >= hp.max else "hurt" if hp.value * 2 > hp.max else "badly hurt"
