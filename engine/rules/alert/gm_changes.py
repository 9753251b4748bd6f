"""What follows when the GM sets a value, or takes a piece out of play."""

from ...contract import Piece, Scene, Value
from . import sheets as s
from .alertness import become_aware, lose_track, restart_fade, set_state_from_alert
from .fights import change_phase, lose_the_party


def after_leaving(scene: Scene, piece: Piece) -> None:
    if piece.state == "aware":
        for pc in scene.board.pieces.values():
            if pc.state == "discovered" and not pc.noticed_by:
                scene.set_state(pc, "undetected")
        if piece.id in scene.board.pieces:  # it is down, or has changed sides
            scene.set_state(piece, "alarmed", told=False)
    elif piece.state == "discovered":
        _unaware_if_nobody_noticed(scene)


def after_set(scene: Scene, piece: Piece | None, key: str, before: Value | None) -> None:
    if piece is None:
        if key == "phase" and before != scene.encounter.phase:
            change_phase(scene, scene.encounter.phase)
            if (before, scene.encounter.phase) == ("encounter", "pause"):
                lose_the_party(scene)
    elif piece.kind == "npc" and key == "alert":
        restart_fade(scene, piece)
        set_state_from_alert(scene, piece)
    elif piece.kind == "npc" and key == "state":
        _alert_follows_state(scene, piece)
    elif key == "state" and piece.state == "undetected":
        scene.clear_noticed(piece)
        _awareness_follows_notice(scene, piece)
    elif key == "noticed_by":
        _awareness_follows_notice(scene, piece)


def _alert_follows_state(scene: Scene, npc: Piece) -> None:
    aware = npc.state == "aware"
    wanted = s.MOST_ALERT if aware else s.STATE_BY_ALERT.index(npc.state)
    scene.adjust_pool(npc, "alert", wanted - npc.pools["alert"].value, "")
    restart_fade(scene, npc)
    if not aware:
        lose_track(scene, npc)


def _awareness_follows_notice(scene: Scene, pc: Piece) -> None:
    """Make states fit `noticed_by`: a PC whom any NPC has noticed is discovered, and that NPC is aware."""
    scene.set_state(pc, "discovered" if pc.noticed_by else "undetected")
    for npc in scene.npcs:
        if npc.id in pc.noticed_by:
            become_aware(scene, npc, pc)
    _unaware_if_nobody_noticed(scene)


def _unaware_if_nobody_noticed(scene: Scene) -> None:
    for npc in scene.npcs:
        if npc.state == "aware" and not any(npc.id in pc.noticed_by for pc in scene.board.pieces.values()):
            scene.set_state(npc, "alarmed")
