"""How guards spot and detect a PC: their checks, the choice that a spotted player has, and Detection Events."""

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
"""A guard or token that looked for a PC, and whether the PC evaded it."""


def check_stealth(
    scene: Scene, pc: Piece, stealth: Score, looks: Sequence[Score], *, sure: Sequence[Score] = (), own_turn: bool
) -> None:
    """Compare the PC's Hits with each watcher's score in `looks`. Any score that meets them spots the PC.

    A score in `sure` spots the PC whatever its total, which only affects how many tokens `spend` costs. A spotted PC is
    offered a choice, or is detected at once if they can neither spend nor escape.
    """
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
    # Each question about a roll multiplies the work of odds. So ask for the price only if the PC has a way out, and put
    # off asking who spotted the PC until the choice is answered.
    cornered = not escapes and best.meets(hits, by=pc.pools["tokens"].value)
    price = 0 if cornered else max(best.total() - hits + 1, 1, owed)
    spotters = LostTo(evaded, also=certain)
    if not cornered and offer_ways_out(scene, pc, price, own_turn, escapes=escapes):
        scene.defer_memo(pc, s.PcMemo, price=price, spotters=spotters, own_turn=own_turn)
    else:
        detect(scene, pc, spotters.pieces())


def _pending_spotters_and_price(scene: Scene, pc: Piece, lookers: Sequence[Piece]) -> tuple[list[Piece], int]:
    """If the PC already has a choice to answer, its spotters other than `lookers`, and its price in tokens."""
    if pc.id not in scene.board.choices:
        return [], 0
    return [piece for piece in spotters_of(scene, pc) if piece not in lookers], scene.recall(pc, s.PcMemo).price


def _spot(scene: Scene, pc: Piece) -> None:
    """Make the PC spotted. A PC whom another guard has already detected stays detected."""
    if pc.state == "detected":
        scene.resolve(pc, "is spotted again")
    else:
        scene.set_state(pc, "spotted")


def _lookers(looks: Sequence[Score]) -> list[Piece]:
    return [look.piece for look in looks if look.piece]


def offer_ways_out(scene: Scene, pc: Piece, price: int, own_turn: bool, *, escapes: bool) -> bool:
    """Offer a spotted PC the answers that they can afford. Returns False, and offers nothing, if there are none."""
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
    """The guards and tokens that spotted the PC, without any that have since left, gone down or changed sides."""
    spotters = (scene.board.pieces.get(key) for key in scene.recall(pc, s.PcMemo).spotters)
    return [piece for piece in scene.watching(filter(None, spotters)) if piece.state != "ko"]


def slip_away(scene: Scene, pc: Piece) -> None:
    """End the PC's Spotted Event and its choice. A PC who was detected earlier stays detected."""
    scene.offer(pc, None)
    if pc.state == "spotted":
        scene.set_state(pc, "detected" if "in_combat" in pc.conditions or is_known(scene, pc) else "unseen")


def is_known(scene: Scene, pc: Piece) -> bool:
    """Whether anybody who has detected the PC is still conscious."""
    return any(scene.board.piece(key).state != "ko" for key in pc.noticed_by)


def lose_track(scene: Scene) -> None:
    """Make each detected PC unseen again if they are not fighting, and all who detected them are down or gone."""
    for pc in scene.board.pieces.values():
        forgotten = pc.state == "detected" and "in_combat" not in pc.conditions and not is_known(scene, pc)
        if forgotten and not scene.recall(pc, s.PcMemo).ruled_detected:
            scene.clear_noticed(pc)
            scene.set_state(pc, "spotted" if pc.id in scene.board.choices else "unseen", "no guard knows of them")


def detect(scene: Scene, pc: Piece, watchers: Sequence[Piece]) -> None:
    """Play a Detection Event: Suspicion rises by 1, plus 1 for each suspicious guard, and hostile guards attack."""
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
    """End the encounter if every PC is in combat, unless the fight is being run here with a turn order."""
    pcs, now = scene.pcs, scene.encounter
    if pcs and all("in_combat" in pc.conditions for pc in pcs) and not (now.outcome or now.order):
        scene.finish("detected", "the whole party is in combat")


# A guard's checks


def alertness_check(scene: Scene, guard: Piece, pc: Piece) -> None:
    """Roll the guard's Alertness against the PC's stealth total. There is no roll if the PC is concealed."""
    if is_concealed(scene, pc, guard):
        scene.remark(f"{pc.name} is concealed from {guard.name}, so there is no roll.")
        return
    look = alertness_roll(scene, guard)
    check_stealth(scene, pc, stealth_total(scene, pc, guard), [look], own_turn=False)


def searching_check(scene: Scene, guard: Piece, pc: Piece) -> None:
    """Make a searching guard's check for a PC.

    If the PC is in the open and the guard's Searching skill meets the stealth total, the PC is detected with no roll.
    Otherwise the guard rolls Searching to spot them.
    """
    concealed = is_concealed(scene, pc, guard)
    stealth = stealth_total(scene, pc, guard, hiding=concealed)
    skill = Score(guard, "Searching skill", scene.stat(guard, s.SEARCHING))
    if not concealed and not scene.contest(stealth, skill, wins_ties=False, rule=TIES):
        detect(scene, pc, [guard])
    else:
        check_stealth(scene, pc, stealth, [searching_roll(scene, guard)], own_turn=False)


def near_pcs(scene: Scene, guard: Piece) -> list[Piece]:
    """The PCs near the guard who are not in combat, and whom it has not yet detected."""
    if not scene.watching([guard]):
        return []
    sneaking = (pc for pc in scene.pcs if "in_combat" not in pc.conditions and not has_detected(guard, pc))
    return [pc for pc in sneaking if near_glimpses(scene, guard, pc)]


def check_each(scene: Scene, guard: Piece, pcs: Iterable[Piece], check: Callable[[Scene, Piece, Piece], None]) -> None:
    """Make the guard's check for each PC in turn, stopping if the encounter ends, unless the line is forced."""
    for pc in pcs:
        if not scene.encounter.outcome or scene.command.force:
            check(scene, guard, pc)


def look_around(scene: Scene, guard: Piece) -> None:
    """Make the guard's check for each near PC. If one of them has a choice to answer, the checks are put off."""
    pcs = near_pcs(scene, guard)
    if any(pc.id in scene.board.choices for pc in pcs):
        scene.update_memo(guard, s.GuardMemo, unchecked_way=scene.ways.get(guard.id, ()))
    else:
        scene.update_memo(guard, s.GuardMemo, unchecked_way=None)
        check_each(scene, guard, pcs, searching_check if guard.state == "searching" else alertness_check)


def make_waiting_checks(scene: Scene) -> None:
    """Make the checks that `look_around` put off until a choice was answered."""
    for guard in conscious_guards(scene):
        way = scene.recall(guard, s.GuardMemo).unchecked_way
        if way is not None:
            if way and way[-1] == guard.at:  # the GM may have moved the guard since
                scene.ways[guard.id] = way
            look_around(scene, guard)


def stealth_total(scene: Scene, pc: Piece, against: Piece, *, hiding: bool = False) -> Score:
    """The score that a guard's roll must meet: the Hits of the PC's latest enter, hide, sneak or dash.

    If that Action made no roll, the PC rolls now. With `hiding`, a total from Sneaking is replaced by a Hiding roll.
    """
    skill = s.HIDING if hiding or concealment(scene, pc) != "none" else s.SNEAKING
    static, memo = scene.option(s.STEALTH_TOTAL) == "static", scene.recall(pc, s.PcMemo)
    if not static and (memo.total is None or (hiding and memo.sneaked)):
        # The roll is always hidden from players. Otherwise a missing roll would give away an earlier, secret check.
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
    """The nearest square within a full move where no spotter is near. A tie goes to the farthest from them."""
    posts = [spotter.at for spotter in spotters if spotter.at]
    for ring in space.free_squares(scene, pc, scene.stat(pc, s.SPEED)):
        if refuges := ring.difference(*(near_squares(scene, spotter, pc, ring) for spotter in spotters)):
            return max(sorted(refuges), key=lambda at: min((dist(at, post) for post in posts), default=0))
    return None


def spotter_near(scene: Scene, pc: Piece, spotters: Sequence[Piece], at: Square) -> Piece | None:
    return next((spotter for spotter in spotters if near_squares(scene, spotter, pc, {at})), None)


def has_refuge(scene: Scene, pc: Piece, watchers: Sequence[Watcher]) -> bool:
    """Whether the PC can reach a square where every watcher who is near failed to spot them.

    Each contest that is read multiplies the work of odds, so this reads as few as it can.
    """
    if pc.at is None:
        return True
    in_reach = frozenset[Square]().union(*space.free_squares(scene, pc, scene.stat(pc, s.SPEED)))
    watched = tuple([near_squares(scene, watcher, pc, in_reach) for watcher, _ in watchers])
    return any(all(watchers[n][1] for n in group) for group in _groups_to_evade(in_reach, watched))


@lru_cache(maxsize=64)
def _groups_to_evade(squares: frozenset[Square], watched: tuple[frozenset[Square], ...]) -> list[list[int]]:
    """For each square, the indexes of the watchers who are near it, leaving out any group that contains another.

    The result is cached because odds need it on every path.
    """
    groups = {frozenset([n for n, near in enumerate(watched) if at in near]) for at in squares}
    return sorted(sorted(group) for group in groups if not any(other < group for other in groups))
