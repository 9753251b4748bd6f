"""What opponents see with no check: a PC who is not hiding, and one who ends a turn in view."""

from ...contract import Piece, Scene, space
from . import sheets as s
from .checks import cover_of, cover_on
from .ladder import drop_to, is_known, known_to_all


def see_revealed_pcs(scene: Scene) -> None:
    """An opponent who has sight of a revealed PC, outside total cover, has seen them. It tells the rest."""
    npcs = scene.npcs
    for pc in scene.pcs:
        if pc.state != "revealed" or len(pc.noticed_by) == len(npcs):
            continue
        if is_known(scene, pc):
            known_to_all(scene, pc)
        elif watchers := [npc for npc in npcs if space.sees(scene, npc, pc) and _has_clear_view(scene, npc, pc)]:
            for npc in watchers:
                scene.set_noticed(pc, npc, True)
            known_to_all(scene, pc)


def _has_clear_view(scene: Scene, npc: Piece, pc: Piece) -> bool:
    glimpses = space.glimpses(scene, npc, pc)
    return any(glimpse.sight and cover_on(scene, pc, glimpse.ground) != "total" for glimpse in glimpses)


def end_turn(scene: Scene, piece: Piece) -> None:
    if piece.kind == "pc":
        _ending_in_view_reveals(scene, piece)
        scene.update_memo(piece, s.PcMemo, done_in=scene.encounter.round)


def reopen_turn(scene: Scene, pc: Piece) -> None:
    """A PC who acts after `done` has a turn to end again."""
    if scene.recall(pc, s.PcMemo).done_in == scene.encounter.round:
        scene.update_memo(pc, s.PcMemo, done_in=0)


def end_round(scene: Scene) -> None:
    for pc in scene.pcs:
        if scene.recall(pc, s.PcMemo).done_in != scene.encounter.round:
            _ending_in_view_reveals(scene, pc)
    for piece in scene.board.pieces.values():
        if piece.kind == "pc":  # includes a PC who has gone away since attacking
            scene.update_memo(piece, s.PcMemo, victims=())


def _ending_in_view_reveals(scene: Scene, pc: Piece) -> None:
    if pc.state == "revealed" or cover_of(scene, pc) != "none":
        return
    if any(space.sees(scene, npc, pc) for npc in scene.npcs):
        drop_to(scene, pc, "revealed", "ended the turn in view")
