"""A guard's checks for the PCs: Alertness, or Searching."""

from collections.abc import Callable, Iterable

from ...contract import Piece, Scene, Score
from . import sheets as s
from .concealment import is_concealed
from .detection import TIES, check_stealth, detect
from .senses import alertness_roll, conscious_guards, has_detected, near_glimpses, searching_roll
from .totals import stealth_total


def alertness_check(scene: Scene, guard: Piece, pc: Piece) -> None:
    """An Alertness roll that meets the stealth total spots a PC. Against concealment there is no roll."""
    if is_concealed(scene, pc, guard):
        scene.remark(f"{pc.name} is concealed from {guard.name}, so there is no roll.")
        return
    look = alertness_roll(scene, guard)
    check_stealth(scene, pc, stealth_total(scene, pc, guard), [look], own_turn=False)


def searching_check(scene: Scene, guard: Piece, pc: Piece) -> None:
    """In the open, a Searching skill that meets the stealth total detects a PC. Otherwise the guard rolls to spot."""
    concealed = is_concealed(scene, pc, guard)
    stealth = stealth_total(scene, pc, guard, hiding=concealed)
    skill = Score(guard, "Searching skill", scene.stat(guard, s.SEARCHING))
    if not concealed and not scene.contest(stealth, skill, wins_ties=False, rule=TIES):
        detect(scene, pc, [guard])
    else:
        check_stealth(scene, pc, stealth, [searching_roll(scene, guard)], own_turn=False)


def near_pcs(scene: Scene, guard: Piece) -> list[Piece]:
    """The near PCs who are still sneaking, as far as this guard knows."""
    if not scene.watching([guard]):
        return []
    sneaking = (pc for pc in scene.pcs if "in_combat" not in pc.conditions and not has_detected(guard, pc))
    return [pc for pc in sneaking if near_glimpses(scene, guard, pc)]


def check_each(scene: Scene, guard: Piece, pcs: Iterable[Piece], check: Callable[[Scene, Piece, Piece], None]) -> None:
    for pc in pcs:
        if not scene.encounter.outcome or scene.command.force:
            check(scene, guard, pc)


def look_around(scene: Scene, guard: Piece) -> None:
    """One check for each near PC. If one of them has a choice to make, the checks wait for the answer."""
    pcs = near_pcs(scene, guard)
    if any(pc.id in scene.board.choices for pc in pcs):
        scene.update_memo(guard, s.GuardMemo, unchecked_way=scene.ways.get(guard.id, ()))
    else:
        scene.update_memo(guard, s.GuardMemo, unchecked_way=None)
        check_each(scene, guard, pcs, searching_check if guard.state == "searching" else alertness_check)


def make_waiting_checks(scene: Scene) -> None:
    for guard in conscious_guards(scene):
        way = scene.recall(guard, s.GuardMemo).unchecked_way
        if way is not None:
            if way and way[-1] == guard.at:  # unless the GM has since put it elsewhere
                scene.ways[guard.id] = way
            look_around(scene, guard)
