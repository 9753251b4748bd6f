"""Spotted Events, the choice that they leave a player, and Detection Events."""

from collections.abc import Sequence

from ...contract import Choice, LostTo, Piece, Scene, Score, counted, listed
from . import sheets as s
from .refuges import Watcher, has_refuge
from .suspicion import raise_suspicion

DETECTION_SUSPICION = 1
SUSPICIOUS_GUARD_SUSPICION = 1
TIES = "Guards win ties."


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
    earlier, owed = _still_to_answer(scene, pc, _lookers([*looks, *sure]))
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


def _still_to_answer(scene: Scene, pc: Piece, lookers: Sequence[Piece]) -> tuple[list[Piece], int]:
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
