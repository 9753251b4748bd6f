"""What sets guards searching: the Suspicion Meter, noise, and changes of stance."""

from collections.abc import Iterable, Sequence

from ...contract import Piece, Scene, Square, listed
from . import sheets as s
from .costs_and_rolls import red_dice
from .senses import band_of, conscious_guards

# The meter and guards' stances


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
    """Give the guard a stance. This ends any distraction, and cancels a search that had yet to start."""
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
    """The stance that a distracted guard returns to: its earlier one, or searching if the meter is full.

    A guard whom no PC has distracted keeps its present stance.
    """
    earlier = scene.recall(guard, s.GuardMemo).earlier_stance
    return "searching" if earlier and meter_is_full(scene) else earlier or guard.state


def mark_will_search(scene: Scene, guards: Iterable[Piece], lead: Square | None, cause: str = "") -> None:
    """Mark guards as about to search. On a map, `lead` is the square that they will head for."""
    for guard in scene.watching(guards):
        if guard.kind == "npc" and guard.state != "ko":
            scene.set_condition(guard, "will_search", True, cause, told=guard.state != "searching")
            if lead:
                scene.update_memo(guard, s.GuardMemo, lead=lead)


# Noise Events

HITS_TO_REACH = {"melee": 1, "close": 2, "short": 3, "medium": 4, "long": 6, "extreme": 8}


def make_noise(
    scene: Scene, pc: Piece, level: int, *, source: Piece | None = None, listeners: Sequence[Piece] = ()
) -> None:
    """Roll a Noise Event. Every guard within the range band that the Hits reach will search.

    If the line names `listeners`, only they hear it, and one Hit is enough. A token's noise comes from the token's
    square. The noise is secret if its `source` is.
    """
    sources = [source] if source else []
    origin = source if source and source.kind == "token" and source.at else pc
    hits = scene.roll(pc, "noise", red_dice(level), against=sources, unit="Hit", side="noise", by_gm=True)
    reached = [band for band, needed in HITS_TO_REACH.items() if hits.meets(needed)]
    if not reached:
        scene.resolve(None, "The noise carries nowhere", sources, success=False)
        return
    scene.resolve(None, f"The noise carries to {reached[-1]} range", sources)
    near = listeners or _within_earshot(scene, pc, origin, len(reached))
    hearers = [guard for guard in scene.watching(near) if guard.state != "ko"]
    mark_will_search(scene, hearers, origin.at, "heard the noise")
    for guard in hearers:
        scene.update_memo(guard, s.GuardMemo, heard_round=scene.encounter.round)
    if meter_is_full(scene) and (ready := [guard.name for guard in hearers if guard.pools["motivation"].value]):
        scene.remark(f"{listed(ready)} can `interrupt` for 1 Motivation.")


def _within_earshot(scene: Scene, pc: Piece, origin: Piece, bands_reached: int) -> list[Piece]:
    """The guards within the bands that a noise reaches. A guard who is off the map uses its range from the party."""
    bands = [(guard, band_of(scene, guard, origin if guard.at else pc)) for guard in conscious_guards(scene)]
    if unplaced := [guard.name for guard, band in bands if band is None]:
        scene.remark(f"No range is known for {listed(unplaced)}. If they heard it: `set NAME will_search`.")
    return [guard for guard, band in bands if band is not None and band < bands_reached]
