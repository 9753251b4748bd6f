"""How a PC stays hidden: entering stealth, hiding, sneaking, dashing, and the three answers to being spotted."""

from ...contract import Field, Number, Piece, Scene, Score, Square, Targets, space, square, verb
from . import sheets as s
from .costs_and_rolls import EFFORT, PC_KEYS, meets_need, pay, remark_unused_effort, skill_roll, take_action, use_action
from .detection import (
    check_stealth,
    detect,
    escapes_by_action,
    nearest_refuge,
    slip_away,
    spotter_near,
    spotters_of,
    stealth_total,
)
from .question_tokens import walk_past_tokens
from .rounds import resume_guards_turn
from .senses import (
    conceal_as_said,
    concealment,
    conscious_guards,
    has_detected,
    is_concealed,
    leave_concealment,
    near_glimpses,
    passive_alertness,
    searching_roll,
)
from .suspicion import mark_will_search, raise_suspicion

# Hiding and moving

HARD_GOING = Number("athletics", None, 1, 50, "The Hits that an Athletics roll needs on the way.")
TRICKY_GOING = Number("acrobatics", None, 1, 50, "The Hits that an Acrobatics roll needs on the way.")
STUMBLE = Number("stumble", 1, 1, 2, "The tokens that failing such a roll costs.")

_PAST = Targets(("npc",), link="past")
_MOVING = (space.GOAL, s.CONCEALMENT, *EFFORT)


@verb(by=("pc",), keys=(s.CONCEALMENT, *EFFORT))
def enter(scene: Scene) -> None:
    """Under `aware`, once and before any Action: gains Hits less the highest Passive Alertness. It is no Action."""
    pc = scene.actor
    if not scene.option(s.AWARE):
        scene.refuse("The guards are unaware, so PCs start with all their tokens.", "`hide` regains tokens.")
    memo = scene.recall(pc, s.PcMemo)
    if memo.entered:
        scene.refuse(f"{pc.name} has already entered stealth.", "`hide` regains tokens.")
    elif memo.acted or memo.die:  # older journals kept only the Stealth Die
        scene.refuse(f"{pc.name} has taken an Action, and it is too late to enter stealth.", "`hide` regains tokens.")
    scene.act(pc, "enters stealth")
    _find_concealment(scene, pc)
    hits, cancelled = skill_roll(scene, pc, s.HIDING), 0
    if guards := conscious_guards(scene):
        sharpest = max((passive_alertness(scene, guard) for guard in guards), key=Score.total)
        scene.contest(hits, sharpest, wins_ties=False, rule="Only Hits beyond it become tokens.")
        cancelled = sharpest.total()
    scene.adjust_pool(pc, "tokens", max(hits.total() - cancelled, 0), "")
    scene.update_memo(pc, s.PcMemo, total=hits.total(), sneaked=False, entered=True)


@verb(by=("pc",), keys=(s.CONCEALMENT, *EFFORT))
def hide(scene: Scene) -> None:
    """An Action that needs concealment. Regains a token for each Hit of a Hiding roll."""
    pc = scene.actor
    scene.act(pc, "hides")
    take_action(scene, pc, "hide")
    _find_concealment(scene, pc)
    hits = skill_roll(scene, pc, s.HIDING).total()
    scene.adjust_pool(pc, "tokens", hits, "")
    scene.update_memo(pc, s.PcMemo, total=hits, sneaked=False)


def _find_concealment(scene: Scene, pc: Piece) -> None:
    """Refuse the line unless cover, shadow or a wall conceals the PC from every guard with sight, at any distance."""
    conceal_as_said(scene, pc)
    kind = concealment(scene, pc)
    sighted = (guard for guard in conscious_guards(scene) if space.sees(scene, guard, pc))
    watcher = next((guard for guard in sighted if not is_concealed(scene, pc, guard)), None)
    if kind == "none" and (watcher or not pc.at):
        seen = f", and {watcher.name} has sight" if watcher else ""
        scene.refuse(f"{pc.name} has no concealment{seen}.", "Add `concealment=cover` or `concealment=shadow`.")
    elif watcher:
        scene.refuse(f"That {kind} does not hide {pc.name} from {watcher.name}.", "Get out of its sight first.")


@verb(by=("pc",), targets=_PAST, keys=_MOVING, side_rolls=("noise",))
def sneak(scene: Scene) -> None:
    """An Action at half speed, for no tokens. A near guard whose number meets the Sneaking roll spots the PC."""
    pc = scene.actor
    scene.act(pc, "sneaks", scene.targets, "past")
    take_action(scene, pc, "sneak")
    _move(scene, pc, scene.stat(pc, s.SPEED) // 2)


@verb(
    by=("pc",),
    targets=_PAST,
    keys=(*_MOVING, HARD_GOING, TRICKY_GOING, STUMBLE),
    side_rolls=("noise", "athletics", "acrobatics"),
)
def dash(scene: Scene) -> None:
    """As `sneak`, at full speed, for 1 token."""
    pc = scene.actor
    scene.act(pc, "dashes", scene.targets, "past")
    take_action(scene, pc, "dash")
    for going, skill in ((HARD_GOING, s.ATHLETICS), (TRICKY_GOING, s.ACROBATICS)):
        if need := scene[going]:
            _keep_footing(scene, pc, skill, need)
    _move(scene, pc, scene.stat(pc, s.SPEED))


def _keep_footing(scene: Scene, pc: Piece, skill: Field[int], need: int) -> None:
    if not meets_need(scene, skill_roll(scene, pc, skill, effort=False, side=skill.name), need):
        scene.resolve(pc, "stumbles")
        scene.adjust_pool(pc, "tokens", -scene[STUMBLE], "")


def _move(scene: Scene, pc: Piece, speed: int) -> None:
    """Move the PC, and make one Sneaking roll against all the guards who are near along the way.

    Moving ends the PC's concealment, unless the line gives some.
    """
    if "trapped" in pc.conditions:
        scene.refuse(f"{pc.name} is trapped.", "`free` works loose.")
    way = space.plan_way(scene, pc, speed)
    leave_concealment(scene, pc)
    sure = walk_past_tokens(scene, pc, way)
    turned_up = [look.piece for look in sure if look.piece]
    near = [guard for guard in _near_guards(scene, pc) if guard not in turned_up]
    if not near and not sure:
        remark_unused_effort(scene)
        scene.update_memo(pc, s.PcMemo, total=None, sneaked=False)
        return
    hits = skill_roll(scene, pc, s.SNEAKING, [*near, *turned_up])
    scene.update_memo(pc, s.PcMemo, total=hits.total(), sneaked=True)
    looks = [look for guard in near if (look := _score_to_spot(scene, guard, pc))]
    if looks or sure:
        check_stealth(scene, pc, hits, looks, sure=sure, own_turn=True)


def _near_guards(scene: Scene, pc: Piece) -> list[Piece]:
    """The guards that the line names, wherever they stand, or else those who are near at any step of the way."""
    if scene.command.targets:
        return [guard for guard in scene.watching(scene.targets) if guard.state != "ko"]
    watching = (guard for guard in conscious_guards(scene) if not has_detected(guard, pc))
    return [guard for guard in watching if near_glimpses(scene, guard, pc)]


def _score_to_spot(scene: Scene, guard: Piece, pc: Piece) -> Score | None:
    """The guard's score against a sneaking PC: a Searching roll if it is searching, or else Passive Alertness.

    It is None if the guard is not searching and the PC stays concealed from it.
    """
    if guard.state == "searching":
        return searching_roll(scene, guard)
    return None if is_concealed(scene, pc, guard) else passive_alertness(scene, guard)


# A spotted PC's three answers

SUSPICION_FOR_SPENDING = 1
MOTIVATION_TO_ESCAPE = 1


@verb(by=("pc",), answers=True, pc_keys=PC_KEYS)
def spend(scene: Scene) -> None:
    """When spotted: flips enough tokens to beat the best guard, for 1 Suspicion. Those guards will search."""
    pc = scene.actor
    scene.act(pc, "spends tokens to stay hidden")
    pay(scene, pc, "tokens", scene.recall(pc, s.PcMemo).price)
    slip_away(scene, pc)
    mark_will_search(scene, spotters_of(scene, pc), pc.at)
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
        scene.resolve(pc, "does not get away", success=False)
        detect(scene, pc, spotters)
    else:
        slip_away(scene, pc)
        mark_will_search(scene, spotters, spotted_at)
    if sure and not scene.encounter.outcome:
        check_stealth(scene, pc, stealth_total(scene, pc, sure[0].piece or pc), [], sure=sure, own_turn=own_turn)
    scene.ways.pop(pc.id, None)  # the guards who are still to act see only where the escape ended
    resume_guards_turn(scene)


def _way_out(scene: Scene, pc: Piece, spotters: list[Piece]) -> tuple[Square, ...]:
    """The way that an escaping PC takes: to the square that the line names, or else to the nearest refuge."""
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
