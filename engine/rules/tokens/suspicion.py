"""The Suspicion Meter, and guards who start to search."""

from collections.abc import Iterable

from ...contract import Piece, Scene, Square
from . import sheets as s
from .senses import conscious_guards


def meter_is_full(scene: Scene) -> bool:
    meter = scene.board.meters["suspicion"]
    return meter.value == meter.max


def raise_suspicion(scene: Scene, by: int, cause: str = "") -> None:
    if not meter_is_full(scene):
        scene.adjust_meter("suspicion", by, cause)
        full_meter_sets_guards_searching(scene)


def full_meter_sets_guards_searching(scene: Scene) -> None:
    if meter_is_full(scene):
        scene.resolve(None, "The Suspicion Meter is full, and every guard is searching")
        for guard in conscious_guards(scene):
            take_stance(scene, guard, "searching", "the meter is full", told=False)


def search_if_meter_is_full(scene: Scene, newcomer: Piece) -> None:
    if newcomer.kind == "npc" and scene.watching([newcomer]) and meter_is_full(scene):
        scene.set_state(newcomer, "searching", "the meter is full")


def take_stance(scene: Scene, guard: Piece, stance: str, cause: str = "", *, told: bool = True) -> None:
    """A new stance ends a distraction, and takes the place of a search that was still to start."""
    scene.set_state(guard, stance, cause, told=told)
    scene.set_condition(guard, "will_search", False, told=False)
    forget_distraction(scene, guard)


def forget_distraction(scene: Scene, guard: Piece) -> None:
    if scene.recall(guard, s.GuardMemo).distracted_until:
        scene.update_memo(guard, s.GuardMemo, earlier_stance="", distracted_until=0)


def distract_until_next_round_ends(scene: Scene, guard: Piece, stance: str, cause: str = "") -> None:
    earlier = scene.recall(guard, s.GuardMemo).earlier_stance or guard.state
    earlier = s.GUARD.first_state if earlier == "distracted" else earlier
    scene.update_memo(guard, s.GuardMemo, earlier_stance=earlier, distracted_until=scene.encounter.round + 1)
    scene.set_state(guard, stance, cause)


def stance_after_distraction(scene: Scene, guard: Piece) -> str:
    """The earlier one or, on a full meter, searching. A guard that no PC has distracted keeps its own."""
    earlier = scene.recall(guard, s.GuardMemo).earlier_stance
    return "searching" if earlier and meter_is_full(scene) else earlier or guard.state


def will_search(scene: Scene, guards: Iterable[Piece], lead: Square | None, cause: str = "") -> None:
    """On a map, they will head for the lead."""
    for guard in scene.watching(guards):
        if guard.kind == "npc" and guard.state != "ko":
            scene.set_condition(guard, "will_search", True, cause, told=guard.state != "searching")
            if lead:
                scene.update_memo(guard, s.GuardMemo, lead=lead)
