"""Surprise attacks, and a PC who fights while the others sneak on."""

from ...contract import Flag, Mode, Piece, Refusal, Scene, verb
from .actions import ONE_GUARD
from .detection import detect, end_if_all_fight, is_known, join_combat, lose_track
from .noise import make_noise
from .reach import must_see
from .senses import foe
from .suspicion import take_stance
from .turns import take_action, use_action

ATTACK_NOISE = 4

RESULT = Mode("result", "", ("ko", "survives"), "The GM gives it: combat is another rulebook.", required=True)
KO = Flag("ko", "The guard goes down.")


@verb(by=("pc",), targets=ONE_GUARD, keys=(RESULT,), side_rolls=("noise",), own_roll="noise")
def attack(scene: Scene) -> None:
    """A surprise attack: an Action, for 1 token and 4 dice of noise. A guard who survives detects the PC."""
    pc, guard = scene.actor, foe(scene, scene.targets[0])
    must_see(scene, pc, guard)
    if guard.state == "searching":
        scene.refuse(f"{guard.name} is searching, and cannot be surprised.", "`fight` attacks openly.")
    elif guard.id in pc.noticed_by:
        scene.refuse(f"{guard.name} has noticed {pc.name}, and cannot be surprised.", "`fight` attacks openly.")
    scene.act(pc, "makes a surprise attack on", [guard])
    scene.remark(f"{guard.name} defends with armour alone.")
    take_action(scene, pc, "attack")
    if scene[RESULT] == "ko":
        _knock_out(scene, guard)
    make_noise(scene, pc, ATTACK_NOISE, source=guard)
    if scene[RESULT] == "survives":
        detect(scene, pc, [guard])


@verb(by=("pc",), targets=ONE_GUARD, keys=(KO,))
def fight(scene: Scene) -> None:
    """A combat Action, for no tokens, while the others sneak on. Starting a fight unseen is a Detection Event."""
    pc, guard = scene.actor, foe(scene, scene.targets[0])
    must_see(scene, pc, guard)
    scene.act(pc, "fights", [guard])
    use_action(scene, pc)
    if pc.state != "detected":
        detect(scene, pc, [guard])
    join_combat(scene, pc, guard)
    if scene[KO]:
        _knock_out(scene, guard)
    end_if_all_fight(scene)


def _knock_out(scene: Scene, guard: Piece) -> None:
    take_stance(scene, guard, "ko")
    lose_track(scene)


@verb(by=("pc",))
def disengage(scene: Scene) -> None:
    """Leaves combat, as an Action. The PC is unseen again if every guard who noticed them is down."""
    pc = scene.actor
    if "in_combat" not in pc.conditions:
        raise Refusal(f"{pc.name} is not in combat.", "Leave this line out.")
    use_action(scene, pc)
    scene.set_condition(pc, "in_combat", False)
    if not is_known(scene, pc):
        scene.clear_noticed(pc)
        scene.set_state(pc, "unseen")
