"""Spotted Events, the choice that they leave a player, and Detection Events."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import dist

from ...contract import Choice, Contest, LostTo, Modifier, Piece, Scene, Score, Square, counted, listed, space
from . import sheets as s
from .costs_and_rolls import pool_size, remark_unused_effort, skill_pool, skill_roll
from .senses import (
    alertness_roll,
    concealment,
    conscious_guards,
    has_detected,
    is_concealed,
    near_glimpses,
    near_squares,
    searching_roll,
)
from .suspicion import raise_suspicion

# Spotted Events and Detection Events


DETECTION_SUSPICION = 1
SUSPICIOUS_GUARD_SUSPICION = 1
TIES = "Guards win ties."

Watcher = tuple[Piece, Contest | bool]
"""One who looked, and whether the PC evaded it."""


def check_stealth(
    scene: Scene, pc: Piece, stealth: Score, looks: Sequence[Score], *, sure: Sequence[Score] = (), own_turn: bool
) -> None:
    """Each look that meets the PC's Hits spots them. A `sure` one spots them anyway, and only sets the price."""
    hits = stealth.total()
    evaded = [scene.contest(stealth, look, wins_ties=False, rule=TIES) for look in looks]
    best = scene.best([*looks, *sure])
    if not sure and not best.meets(hits):
        scene.resolve(pc, "goes unnoticed", _lookers(looks))
        return
    # Where several guards act on one line, the PC makes one choice about all who spotted them.
    earlier, owed = _pending_spotters_and_price(scene, pc, _lookers([*looks, *sure]))
    _spot(scene, pc)
    certain = [*_lookers(sure), *earlier]
    watchers = [*zip(_lookers(looks), evaded, strict=True), *((piece, False) for piece in certain)]
    escapes = can_escape(scene, pc, watchers, own_turn)
    # Odds need not ask the price where nothing can pay it, nor who spotted until the choice is answered.
    cornered = not escapes and best.meets(hits, by=pc.pools["tokens"].value)
    price = 0 if cornered else max(best.total() - hits + 1, 1, owed)
    spotters = LostTo(evaded, also=certain)
    if not cornered and offer_ways_out(scene, pc, price, own_turn, escapes=escapes):
        scene.defer_memo(pc, s.PcMemo, price=price, spotters=spotters, own_turn=own_turn)
    else:
        detect(scene, pc, spotters.pieces())


def _pending_spotters_and_price(scene: Scene, pc: Piece, lookers: Sequence[Piece]) -> tuple[list[Piece], int]:
    """The other spotters of a choice that is still open, and its price."""
    if pc.id not in scene.board.choices:
        return [], 0
    return [piece for piece in spotters_of(scene, pc) if piece not in lookers], scene.recall(pc, s.PcMemo).price


def _spot(scene: Scene, pc: Piece) -> None:
    """One guard's detection is not undone by being spotted by another."""
    if pc.state == "detected":
        scene.resolve(pc, "is spotted again")
    else:
        scene.set_state(pc, "spotted")


def _lookers(looks: Sequence[Score]) -> list[Piece]:
    return [look.piece for look in looks if look.piece]


def offer_ways_out(scene: Scene, pc: Piece, price: int, own_turn: bool, *, escapes: bool) -> bool:
    """The choice is the player's. False if there is nothing to do but accept."""
    ways: dict[str, str] = {}
    if price <= pc.pools["tokens"].value:
        ways["spend"] = f"spend {counted(price, 'token')}"
    if escapes:
        ways["escape"] = "escape" if escapes_by_action(pc, own_turn) else "escape for 1 Motivation"
    if ways:
        prompt = listed([*ways.values(), "accept"], "or")
        scene.offer(pc, Choice(f"{prompt[0].upper()}{prompt[1:]}?", (*ways, "accept")))
    return bool(ways)


def can_escape(scene: Scene, pc: Piece, watchers: Sequence[Watcher], own_turn: bool) -> bool:
    can_pay = escapes_by_action(pc, own_turn) or pc.pools["motivation"].value > 0
    return can_pay and "trapped" not in pc.conditions and has_refuge(scene, pc, watchers)


def escapes_by_action(pc: Piece, own_turn: bool) -> bool:
    return own_turn and pc.pools["actions"].value > 0


def spotters_of(scene: Scene, pc: Piece) -> list[Piece]:
    """Those who are still there to do something about it."""
    spotters = (scene.board.pieces.get(key) for key in scene.recall(pc, s.PcMemo).spotters)
    return [piece for piece in scene.watching(filter(None, spotters)) if piece.state != "ko"]


def slip_away(scene: Scene, pc: Piece) -> None:
    """This undoes one Spotted Event, and no earlier detection."""
    scene.offer(pc, None)
    if pc.state == "spotted":
        scene.set_state(pc, "detected" if "in_combat" in pc.conditions or is_known(scene, pc) else "unseen")


def is_known(scene: Scene, pc: Piece) -> bool:
    """Whether anybody who has detected the PC is still conscious."""
    return any(scene.board.piece(key).state != "ko" for key in pc.noticed_by)


def lose_track(scene: Scene) -> None:
    """A detected PC who is not fighting is unseen again once all who detected them are down or gone."""
    for pc in scene.board.pieces.values():
        forgotten = pc.state == "detected" and "in_combat" not in pc.conditions and not is_known(scene, pc)
        if forgotten and not scene.recall(pc, s.PcMemo).ruled_detected:
            scene.clear_noticed(pc)
            scene.set_state(pc, "spotted" if pc.id in scene.board.choices else "unseen", "no guard knows of them")


def detect(scene: Scene, pc: Piece, watchers: Sequence[Piece]) -> None:
    """A Detection Event: 1 Suspicion, and 1 more for each suspicious guard. A hostile guard attacks."""
    scene.offer(pc, None)
    scene.set_state(pc, "detected")
    for watcher in watchers:
        scene.set_noticed(pc, watcher, True)
    extra = SUSPICIOUS_GUARD_SUSPICION * sum(scene.stat(watcher, s.SUSPICIOUS) for watcher in watchers)
    cause = f"a Detection Event, and {extra} for suspicious guards" if extra else "a Detection Event"
    raise_suspicion(scene, DETECTION_SUSPICION + extra, cause)
    for guard in watchers:
        if guard.kind == "npc" and scene.stat(guard, s.HOSTILE):
            scene.act(guard, "attacks", [pc])
            join_combat(scene, pc, guard)
    end_if_all_fight(scene)
    if scene.option(s.DETECTION_ENDS):
        scene.finish("detected", "detection ends this encounter")


def join_combat(scene: Scene, pc: Piece, guard: Piece) -> None:
    scene.offer(pc, None)
    scene.set_state(pc, "detected")
    scene.set_noticed(pc, guard, True, told=False)
    scene.set_condition(pc, "in_combat", True)


def end_if_all_fight(scene: Scene) -> None:
    """The book hands over to the combat rules here. A fight that has a turn order goes on in this encounter."""
    pcs, now = scene.pcs, scene.encounter
    if pcs and all("in_combat" in pc.conditions for pc in pcs) and not (now.outcome or now.order):
        scene.finish("detected", "the whole party is in combat")


# A guard's checks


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


def stealth_total(scene: Scene, pc: Piece, against: Piece, *, hiding: bool = False) -> Score:
    """The Hits of the PC's latest enter, hide, sneak or dash. If that made no roll, it is rolled now.

    With `hiding` only a Hiding total will do, so a Sneaking total is rolled again.
    """
    skill = s.HIDING if hiding or concealment(scene, pc) != "none" else s.SNEAKING
    static, memo = scene.option(s.STEALTH_TOTAL) == "static", scene.recall(pc, s.PcMemo)
    if not static and (memo.total is None or (hiding and memo.sneaked)):
        # Players never see this roll: its absence would tell them of an earlier, secret check.
        hits = skill_roll(scene, pc, skill, [against], hidden=True)
        scene.update_memo(pc, s.PcMemo, total=hits.total(), sneaked=skill is s.SNEAKING)
        return hits
    remark_unused_effort(scene)
    if static:
        pool = skill_pool(scene, pc, skill)
        causes = tuple([Modifier(part.cause, part.value) for part in pool if part.value])
        return Score(pc, "stealth rating", pool_size(pool), causes)
    return Score(pc, "stealth total", memo.total)


# Refuges: the squares that a spotted PC can escape to


def nearest_refuge(scene: Scene, pc: Piece, spotters: Sequence[Piece]) -> Square | None:
    """The fewest steps away, and of those the farthest from the spotters."""
    posts = [spotter.at for spotter in spotters if spotter.at]
    for ring in space.free_squares(scene, pc, scene.stat(pc, s.SPEED)):
        if refuges := ring.difference(*(near_squares(scene, spotter, pc, ring) for spotter in spotters)):
            return max(sorted(refuges), key=lambda at: min((dist(at, post) for post in posts), default=0))
    return None


def spotter_near(scene: Scene, pc: Piece, spotters: Sequence[Piece], at: Square) -> Piece | None:
    return next((spotter for spotter in spotters if near_squares(scene, spotter, pc, {at})), None)


def has_refuge(scene: Scene, pc: Piece, watchers: Sequence[Watcher]) -> bool:
    """Whether the PC evaded all who are near some square. Odds pay for each question, so it asks as few as it can."""
    if pc.at is None:
        return True
    in_reach = frozenset[Square]().union(*space.free_squares(scene, pc, scene.stat(pc, s.SPEED)))
    watched = tuple([near_squares(scene, watcher, pc, in_reach) for watcher, _ in watchers])
    return any(all(watchers[n][1] for n in group) for group in _groups_to_evade(in_reach, watched))


@lru_cache(maxsize=64)
def _groups_to_evade(squares: frozenset[Square], watched: tuple[frozenset[Square], ...]) -> list[list[int]]:
    """The watchers of each square, by index, but for any group that holds another. Odds ask this on every path."""
    groups = {frozenset([n for n, near in enumerate(watched) if at in near]) for at in squares}
    return sorted(sorted(group) for group in groups if not any(other < group for other in groups))
