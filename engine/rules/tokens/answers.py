"""A spotted player's three answers."""

from ...contract import Piece, Scene, Square, space, square, verb
from . import sheets as s
from .concealment import conceal_as_said, leave_concealment
from .detection import check_stealth, detect, escapes_by_action, slip_away, spotters_of
from .patrols import resume_guards_turn
from .refuges import nearest_refuge, spotter_near
from .suspicion import raise_suspicion, will_search
from .totals import stealth_total
from .turns import PC_KEYS, pay, use_action
from .walks import walk_past_tokens

SUSPICION_FOR_SPENDING = 1
MOTIVATION_TO_ESCAPE = 1


@verb(by=("pc",), answers=True, pc_keys=PC_KEYS)
def spend(scene: Scene) -> None:
    """When spotted: flips enough tokens to beat the best guard, for 1 Suspicion. Those guards will search."""
    pc = scene.actor
    scene.act(pc, "spends tokens to stay hidden")
    pay(scene, pc, "tokens", scene.recall(pc, s.PcMemo).price)
    slip_away(scene, pc)
    will_search(scene, spotters_of(scene, pc), pc.at)
    raise_suspicion(scene, SUSPICION_FOR_SPENDING)
    resume_guards_turn(scene)


@verb(by=("pc",), answers=True, keys=(space.GOAL, s.CONCEALMENT), pc_keys=PC_KEYS, side_rolls=("noise",))
def escape(scene: Scene) -> None:
    """When spotted: moves out of range with the turn's second Action, or else for 1 Motivation. Those guards will
    search."""
    pc, spotted_at = scene.actor, scene.actor.at
    spotters, own_turn = spotters_of(scene, pc), scene.recall(pc, s.PcMemo).own_turn
    if "trapped" in pc.conditions:
        scene.refuse(f"{pc.name} is trapped, and cannot escape.")
    scene.act(pc, "ducks out of sight")
    if escapes_by_action(pc, own_turn):
        use_action(scene, pc)
    else:
        pay(scene, pc, "motivation", MOTIVATION_TO_ESCAPE)
    way = _way_out(scene, pc, spotters)
    (leave_concealment if way else conceal_as_said)(scene, pc)
    sure = walk_past_tokens(scene, pc, way, fleeing=spotters)
    if way and pc.at and pc.at != way[-1] and spotter_near(scene, pc, spotters, pc.at):
        scene.resolve(pc, "does not get away")
        detect(scene, pc, spotters)
    else:
        slip_away(scene, pc)
        will_search(scene, spotters, spotted_at)
    if sure and not scene.encounter.outcome:
        check_stealth(scene, pc, stealth_total(scene, pc, sure[0].piece or pc), [], sure=sure, own_turn=own_turn)
    scene.ways.pop(pc.id, None)  # the guards who are still to act see only where the escape ended
    resume_guards_turn(scene)


def _way_out(scene: Scene, pc: Piece, spotters: list[Piece]) -> tuple[Square, ...]:
    """To the square that the line names, or else to the nearest where no spotter is near."""
    speed = scene.stat(pc, s.SPEED)
    refuge = nearest_refuge(scene, pc, spotters)
    if scene[space.GOAL]:
        way = space.plan_way(scene, pc, speed)
        goal = way[-1] if way else pc.at
        if goal and (spotter := spotter_near(scene, pc, spotters, goal)):
            hint = f"The nearest square that will do is {square(refuge)}." if refuge else "No square in reach will do."
            scene.refuse(f"{spotter.name} would still be near {pc.name} on {square(goal)}.", hint)
        return way
    if pc.at and not refuge:
        scene.refuse(f"{pc.name} can reach no square where no spotter is near.", "A door could be opened first.")
    return space.way_to(scene, pc, refuge, speed) if refuge else ()


@verb(by=("pc",), answers=True, pc_keys=PC_KEYS)
def accept(scene: Scene) -> None:
    """When spotted: takes the Detection Event."""
    pc = scene.actor
    scene.act(pc, "accepts being seen")
    detect(scene, pc, spotters_of(scene, pc))
    resume_guards_turn(scene)
