"""What a guard can notice, and with what number."""

from bisect import bisect_left
from collections.abc import Iterable

from ...contract import ALLY, Modifier, Piece, Scene, Score, Square, space
from . import sheets as s
from .turns import dice_from, red_dice, size_of

STANCE_ALERTNESS = {"resting": -2, "fast": -1, "observing": 2}
ALERT_DICE = 2


def conscious_guards(scene: Scene) -> list[Piece]:
    return [guard for guard in scene.npcs if guard.state != "ko"]


def awake(scene: Scene, guard: Piece) -> Piece:
    if guard.state == "ko":
        scene.refuse(f"{guard.name} is knocked out.", "`set NAME state=slow` wakes a guard.")
    return guard


def foe(scene: Scene, guard: Piece) -> Piece:
    """A guard that a PC can attack or distract."""
    if ALLY in guard.conditions:
        scene.refuse(f"{guard.name} is on the party's side.", "`set NAME ally=no` ends that.")
    return awake(scene, guard)


def alertness_pool(scene: Scene, guard: Piece) -> int:
    return max(scene.stat(guard, s.PERCEPTION) + scene.stat(guard, s.ALERTNESS), 0)


def searching_pool(scene: Scene, guard: Piece) -> list[Modifier]:
    return [dice_from(scene, guard, stat) for stat in (s.PERCEPTION, s.SEARCHING)]


def passive_alertness(scene: Scene, guard: Piece) -> Score:
    """Half the Alertness pool, then the guard's latest Action. Halves round down, and it is never below 0."""
    half = alertness_pool(scene, guard) // 2
    passive = half // 2 if guard.state == "distracted" else max(half + STANCE_ALERTNESS.get(guard.state, 0), 0)
    causes = (Modifier("half its pool", half), Modifier(guard.state, passive - half)) if passive != half else ()
    return Score(guard, "Passive Alertness", passive, causes)


def alertness_roll(scene: Scene, watcher: Piece, like: Piece | None = None) -> Score:
    """A security system rolls `like` a guard."""
    pool = [dice_from(scene, like or watcher, stat) for stat in (s.PERCEPTION, s.ALERTNESS)]
    if scene.stat(watcher, s.ALERT):
        pool.append(Modifier("alert", ALERT_DICE, dice=True))
    return scene.roll(watcher, "Alertness", red_dice(size_of(pool)), modifiers=pool, unit="Hit")


def searching_roll(scene: Scene, guard: Piece) -> Score:
    pool = searching_pool(scene, guard)
    return scene.roll(guard, "Searching", red_dice(size_of(pool)), modifiers=pool, unit="Hit")


def senses(scene: Scene, guard: Piece, pc: Piece) -> bool:
    """A guard thinks to use the Sense power only while it searches."""
    return guard.state == "searching" and scene.stat(guard, s.SENSE) and not scene.stat(pc, s.SENSE_IMMUNE)


def near_glimpses(scene: Scene, guard: Piece, pc: Piece) -> list[space.Glimpse]:
    """A guard is near when it has sight and is not known to be too far. The Sense power needs only a distance."""
    if (space.distance(scene, guard, pc) or 0) > scene.option(s.NEAR):
        return []  # most guards are far off, and sight costs more than distance
    sensing = senses(scene, guard, pc)
    return [
        glimpse
        for glimpse in space.glimpses(scene, guard, pc)
        if glimpse.sight or (sensing and glimpse.distance is not None)
        if _least_distance(scene, guard, glimpse) <= scene.option(s.NEAR)
    ]


def near_squares(scene: Scene, watcher: Piece, pc: Piece, among: Iterable[Square]) -> frozenset[Square]:
    """Those on which the PC would be near it, from where it stands now."""
    if watcher.at is None:
        return frozenset()
    if senses(scene, watcher, pc):
        return frozenset([at for at in among if space.steps_between(watcher.at, at) <= scene.option(s.NEAR)])
    return space.terrain(scene).seen_from(watcher.at, scene.option(s.NEAR)).intersection(among)


def has_detected(guard: Piece, pc: Piece) -> bool:
    """A guard who has detected a PC makes no more checks against them."""
    return pc.state == "detected" and guard.id in pc.noticed_by


def band_of(scene: Scene, guard: Piece, source: Piece) -> int | None:
    """The guard's range band from a piece, counted from melee as 0. It can lie past the last band."""
    said = scene.stat(guard, s.RANGE)
    if said and not (guard.at and source.at):
        return s.BANDS.index(said)
    squares = space.distance_now(scene, guard, source)
    return None if squares is None else bisect_left(_band_ends(scene), squares)


def _least_distance(scene: Scene, guard: Piece, glimpse: space.Glimpse) -> int:
    if glimpse.distance is not None:
        return glimpse.distance
    band = s.BANDS.index(scene.stat(guard, s.RANGE) or "melee")
    return _band_ends(scene)[band - 1] + 1 if band else 0


def _band_ends(scene: Scene) -> list[int]:
    return [int(squares) for squares in scene.option(s.BAND_SQUARES).split(",")]
