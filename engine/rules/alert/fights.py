"""The phases of a fight: starting one, escaping from it, and reaching safety."""

from ...contract import Piece, Scene, verb
from . import sheets as s
from .alertness import alert_of, raise_to_alarmed

PHASES = ("freeplay", "encounter", "pause", "end")
SURPRISED_BY_ALERT = (2, 1, 0)
STACKS_TO_ESCAPE = 4


@verb(rolls=False)
def fight(scene: Scene) -> None:
    """The encounter phase begins. Each NPC gains 2 stacks of Surprised, less its Alert."""
    if in_a_fight(scene):
        scene.refuse("The fight is already on.", "It pauses when every PC has declared `escape` and holds 4 stacks.")
    change_phase(scene, "encounter")


@verb(by=("pc",))
def escape(scene: Scene) -> None:
    """Declares an escape. The fight pauses at a `round` where every PC has declared and holds 4 stacks in all."""
    scene.set_condition(scene.actor, "escaping", True)
    if not in_a_fight(scene):
        scene.remark("There is no fight to escape from yet, and this lapses when one begins.")


@verb(rolls=False)
def safe(scene: Scene) -> None:
    """The party is out of danger after a pause: the end phase, with the outcome `escaped`."""
    if scene.encounter.phase != "pause":
        scene.refuse("The party has not escaped a fight.", "`end` ends any encounter.")
    scene.finish("escaped")


def in_a_fight(scene: Scene) -> bool:
    return scene.encounter.phase == "encounter"


def pause_if_all_escape(scene: Scene) -> None:
    if in_a_fight(scene) and scene.pcs and all(map(_can_escape, scene.pcs)):
        scene.resolve(None, "The party slips away from the fight")
        change_phase(scene, "pause")
        lose_the_party(scene)


def lose_the_party(scene: Scene) -> None:
    """Return to sneaking when a fight pauses. Every NPC is alarmed, and none knows where any PC is."""
    for npc in scene.npcs:
        scene.set_pool(npc, "surprised", 0, "", told=False)
        raise_to_alarmed(scene, npc)
    for pc in scene.board.pieces.values():
        if pc.kind == "pc":  # includes those who are away
            scene.clear_noticed(pc)
            scene.set_state(pc, "undetected")


def _can_escape(pc: Piece) -> bool:
    return "escaping" in pc.conditions and sum(pc.pools[pool].value for pool in s.POOL_OF.values()) >= STACKS_TO_ESCAPE


def change_phase(scene: Scene, phase: str) -> None:
    """Enter a phase. Any declared escape lapses, and NPCs gain Surprised if the phase is a fight."""
    scene.set_phase(phase, told=phase != "end")
    for piece in scene.board.pieces.values():
        scene.set_condition(piece, "escaping", False, told=False)
    if phase == "encounter":
        for npc in scene.npcs:
            scene.set_pool(npc, "surprised", SURPRISED_BY_ALERT[alert_of(npc)], "")
