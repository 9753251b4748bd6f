"""The Actions that keep a PC hidden: entering stealth, hiding, sneaking and dashing."""

from collections.abc import Iterable

from ...contract import Field, Number, Piece, Scene, Score, Square, Targets, space, verb
from . import sheets as s
from .detection import check_stealth
from .questions import set_off
from .senses import (
    conceal,
    concealment,
    conscious_guards,
    has_detected,
    hides_from,
    near_glimpses,
    passive_alertness,
    searching_roll,
)
from .turns import EFFORT, meets_need, no_roll, skill_roll, take_action

HARD_GOING = Number("athletics", None, 1, 50, "The Hits that an Athletics roll needs on the way.")
TRICKY_GOING = Number("acrobatics", None, 1, 50, "The Hits that an Acrobatics roll needs on the way.")
STUMBLE = Number("stumble", 1, 1, 2, "The tokens that failing such a roll costs.")

_PAST = Targets(("npc",), link="past")
_MOVING = (space.GOAL, s.CONCEALMENT, *EFFORT)


@verb(by=("pc",), keys=(s.CONCEALMENT, *EFFORT))
def enter(scene: Scene) -> None:
    """Enters stealth when the guards are `aware`: gains Hits less the highest Passive Alertness. No Action."""
    pc = scene.actor
    if not scene.option(s.AWARE):
        scene.refuse("The guards are unaware, so PCs start with all their tokens.", "`hide` regains tokens.")
    if scene.recall(pc, s.PcMemo).entered:
        scene.refuse(f"{pc.name} has already entered stealth.", "`hide` regains tokens.")
    scene.act(pc, "enters stealth")
    _find_concealment(scene, pc)
    hits, cancelled = skill_roll(scene, pc, s.HIDING), 0
    if guards := conscious_guards(scene):
        sharpest = max((passive_alertness(scene, guard) for guard in guards), key=Score.total)
        scene.contest(hits, sharpest, wins_ties=False, rule="Only Hits beyond it become tokens.")
        cancelled = sharpest.total()
    scene.adjust_pool(pc, "tokens", max(hits.total() - cancelled, 0), "")
    scene.update_memo(pc, s.PcMemo, total=hits.total(), entered=True)


@verb(by=("pc",), keys=(s.CONCEALMENT, *EFFORT))
def hide(scene: Scene) -> None:
    """An Action that needs concealment. Regains a token for each Hit of a Hiding roll."""
    pc = scene.actor
    scene.act(pc, "hides")
    take_action(scene, pc, "hide")
    _find_concealment(scene, pc)
    hits = skill_roll(scene, pc, s.HIDING).total()
    scene.adjust_pool(pc, "tokens", hits, "")
    scene.update_memo(pc, s.PcMemo, total=hits)


def _find_concealment(scene: Scene, pc: Piece) -> None:
    """Cover, shadow or, on a map, a square that no guard sees."""
    if s.CONCEALMENT.name in scene.command.values:
        conceal(scene, pc, scene[s.CONCEALMENT])
    kind = concealment(scene, pc)
    watchers = [guard for guard in conscious_guards(scene) if space.sees(scene, guard, pc)]
    if kind != "none":
        for guard in watchers:
            if not hides_from(scene, kind, pc, guard):
                scene.remark(f"{guard.name} can see through that {kind}.")
    elif watchers or not pc.at:
        seen = f", and {watchers[0].name} has sight" if watchers else ""
        scene.refuse(f"{pc.name} has no concealment{seen}.", "Add `concealment=cover` or `concealment=shadow`.")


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
    """Moving ends concealment, unless the line gives some. One roll serves for all the guards along the way."""
    if "trapped" in pc.conditions:
        scene.refuse(f"{pc.name} is trapped.", "`free` works loose.")
    way, guards = space.plan_way(scene, pc, speed), scene.targets or conscious_guards(scene)
    conceal(scene, pc, scene[s.CONCEALMENT])
    sure = _walk_past_tokens(scene, pc, way) if way else []
    near = _near_guards(scene, pc, guards)
    if not near and not sure:
        no_roll(scene)
        scene.update_memo(pc, s.PcMemo, total=None)
        return
    watchers = [*(guard for guard, _ in near), *(look.piece for look in sure if look.piece)]
    hits = skill_roll(scene, pc, s.SNEAKING, watchers)
    scene.update_memo(pc, s.PcMemo, total=hits.total())
    looks = [look for guard, glimpses in near if (look := _look(scene, guard, pc, glimpses))]
    if looks or sure:
        check_stealth(scene, pc, hits, looks, sure=sure, own_turn=True)


def _near_guards(scene: Scene, pc: Piece, guards: list[Piece]) -> list[tuple[Piece, Iterable[space.Glimpse]]]:
    """Each with its glimpses of the PC on the way. A guard named on the line is near, wherever it stands."""
    if scene.command.targets:
        awake = [guard for guard in guards if guard.state != "ko"]
        return [(guard, near_glimpses(scene, guard, pc) or space.glimpses(scene, guard, pc)) for guard in awake]
    watching = [guard for guard in guards if not has_detected(guard, pc)]
    return [(guard, glimpses) for guard in watching if (glimpses := near_glimpses(scene, guard, pc))]


def _look(scene: Scene, guard: Piece, pc: Piece, glimpses: Iterable[space.Glimpse]) -> Score | None:
    """A searching guard rolls. Any other has its Passive Alertness, if the PC is out of concealment at some step."""
    if guard.state == "searching":
        return searching_roll(scene, guard)
    said = s.CONCEALMENT.name in scene.command.values
    kinds = [scene[s.CONCEALMENT]] if said else [glimpse.ground for glimpse in glimpses]
    return None if all(hides_from(scene, kind, pc, guard) for kind in kinds) else passive_alertness(scene, guard)


def _walk_past_tokens(scene: Scene, pc: Piece, way: tuple[Square, ...]) -> list[Score]:
    """A token next to a step goes off there, and a trap can end the move. Returns the rolls of those that spot."""
    waiting = [token for token in scene.board.present("token") if _goes_off_in_passing(scene, token)]
    sure, walked = list[Score](), 0
    for steps, step in enumerate(way, 1):
        if met := [token for token in waiting if _is_next_to(scene, step, token)]:
            waiting = [token for token in waiting if token not in met]
            space.walk(scene, pc, way[walked:steps])
            walked = steps
            sure += [look for token in met if (look := set_off(scene, pc, token))]
            if "trapped" in pc.conditions:
                return sure
    if walked and space.steps_between(way[walked - 1], way[-1]) > 1:
        conceal(scene, pc, scene[s.CONCEALMENT])  # any shadow or cover that a token gave is left behind
    space.walk(scene, pc, way[walked:])
    return sure


def _goes_off_in_passing(scene: Scene, token: Piece) -> bool:
    """A token that is face up is stepped around, unless it watches."""
    return token.state == "face_down" or scene.stat(token, s.FACE) in ("security", "guard")


def _is_next_to(scene: Scene, step: Square, token: Piece) -> bool:
    return bool(token.at and space.steps_between(step, token.at) <= 1 and space.terrain(scene).sees(step, token.at))
