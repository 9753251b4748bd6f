"""Spotted Events, the choice that they leave a player, and Detection Events."""

from collections.abc import Sequence

from ...contract import Choice, LostTo, Piece, Scene, Score, counted, listed
from . import sheets as s
from .senses import alertness_roll, concealment, hides_from, searching_roll, stealth_total
from .suspicion import raise_suspicion, will_search

DETECTION_SUSPICION = 1
SUSPICIOUS_GUARD_SUSPICION = 1
TIES = "Guards win ties."


def alertness_check(scene: Scene, guard: Piece, pc: Piece) -> None:
    """An Alertness roll that meets the stealth total spots a PC. Against concealment there is no roll."""
    if hides_from(scene, concealment(scene, pc), pc, guard):
        scene.remark(f"{pc.name} is concealed from {guard.name}, so there is no roll.")
        return
    look = alertness_roll(scene, guard)
    check_stealth(scene, pc, stealth_total(scene, pc, guard), [look], own_turn=False)


def searching_check(scene: Scene, guard: Piece, pc: Piece) -> None:
    """In the open, a Searching skill that meets the stealth total detects a PC. Otherwise the guard rolls to spot."""
    stealth, skill = stealth_total(scene, pc, guard), Score(guard, "Searching skill", scene.stat(guard, s.SEARCHING))
    in_the_open = not hides_from(scene, concealment(scene, pc), pc, guard)
    if in_the_open and not scene.contest(stealth, skill, wins_ties=False, rule=TIES):
        detect(scene, pc, [guard])
    else:
        check_stealth(scene, pc, stealth, [searching_roll(scene, guard)], own_turn=False)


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
    scene.set_state(pc, "spotted")
    # Odds need not ask the price where nothing can pay it, nor who spotted until the choice is answered.
    cornered = not _can_escape(pc, own_turn) and best.meets(hits, by=pc.pools["tokens"].value)
    price = 0 if cornered else max(best.total() - hits + 1, 1)
    spotters = LostTo(evaded, also=_lookers(sure))
    if not cornered and offer_ways_out(scene, pc, price, own_turn):
        scene.defer_memo(pc, s.PcMemo, price=price, spotters=spotters, own_turn=own_turn)
    else:
        detect(scene, pc, spotters.pieces())


def _lookers(looks: Sequence[Score]) -> list[Piece]:
    return [look.piece for look in looks if look.piece]


def offer_ways_out(scene: Scene, pc: Piece, price: int, own_turn: bool) -> bool:
    """The choice is the player's. False if there is nothing to do but accept."""
    ways: dict[str, str] = {}
    if price <= pc.pools["tokens"].value:
        ways["spend"] = f"spend {counted(price, 'token')}"
    if _can_escape(pc, own_turn):
        ways["escape"] = "escape" if escapes_by_action(pc, own_turn) else "escape for 1 Motivation"
    if ways:
        prompt = listed([*ways.values(), "accept"], "or")
        scene.offer(pc, Choice(f"{prompt[0].upper()}{prompt[1:]}?", (*ways, "accept")))
    return bool(ways)


def _can_escape(pc: Piece, own_turn: bool) -> bool:
    return "trapped" not in pc.conditions and (escapes_by_action(pc, own_turn) or pc.pools["motivation"].value > 0)


def escapes_by_action(pc: Piece, own_turn: bool) -> bool:
    return own_turn and pc.pools["actions"].value > 0


def spotters_of(scene: Scene, pc: Piece) -> list[Piece]:
    """Those who are still there to do something about it."""
    spotters = (scene.board.pieces.get(key) for key in scene.recall(pc, s.PcMemo).spotters)
    return [piece for piece in spotters if piece and piece.state != "ko"]


def slip_away(scene: Scene, pc: Piece) -> None:
    """The PC is unseen, unless they are fighting, and those who spotted them will search."""
    scene.offer(pc, None)
    scene.set_state(pc, "detected" if "in_combat" in pc.conditions else "unseen")
    will_search(scene, spotters_of(scene, pc), pc)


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
    pcs = scene.pcs
    if pcs and all("in_combat" in pc.conditions for pc in pcs) and not scene.encounter.outcome:
        scene.finish("detected", "the whole party is in combat")
