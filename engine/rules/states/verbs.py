"""The verbs of `states`. Each action of a PC is in one of four classes: silent, sneaky, noisy or obvious."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...contract import Flag, Mode, Piece, PieceRef, Scene, Square, Targets, Verb, space, verb
from . import sheets as s
from .detection import (
    BONUS,
    climb,
    cover_of,
    drop_to,
    has_left,
    is_known,
    keep_dc,
    make_known_to_all,
    oppose,
    opposed_check,
    perception_check,
    perception_checks,
    reopen_turn,
    rung,
    stealth_check,
    take_cover,
)

# Hiding

RECOVERY_MARGINS = (10, 20)
"""Hiding again regains one step, and one more for each of these margins that the check wins by."""


@verb(by=("pc",), targets=Targets(("npc",), link="from"), keys=(s.COVER, BONUS), scoped=(BONUS,))
def hide(scene: Scene) -> None:
    """Out of contact, the PC is hidden and the check is the standing DC. In contact it is against the best
    Perception check, and wins back a step, and one more for each full 10."""
    pc = scene.actor
    if pc.state == "hidden":
        scene.refuse(f"{pc.name} is already hidden.", "`set NAME dc=N` changes the standing DC.")
    scene.act(pc, "hides", scene.targets, "from")
    take_cover(scene, pc)
    reopen_turn(scene, pc)
    named = scene.watching(scene.targets)
    if named or _in_contact(scene, pc):
        _hide_again(scene, pc, named or scene.npcs)
    else:
        keep_dc(scene, pc, stealth_check(scene, pc))
        climb(scene, pc, rung(pc.state))


def _in_contact(scene: Scene, pc: Piece) -> bool:
    """Whether an opponent sees the PC, or opponents know of the PC and one of them may be within hearing."""
    if any(space.sees(scene, npc, pc) for npc in scene.npcs):
        return True
    distances = (space.distance(scene, npc, pc) or 0 for npc in scene.npcs)
    return is_known(scene, pc) and any(feet <= scene.option(s.HEARING) for feet in distances)


def _hide_again(scene: Scene, pc: Piece, npcs: list[Piece]) -> None:
    if pc.state == "revealed":
        if watcher := _who_could_see(scene, pc):
            cause = f"{pc.name} is revealed, and can hide only in total cover, which they lack against {watcher.name}."
            scene.refuse(cause, "`move cover=total` finds some.")
        make_known_to_all(scene, pc)
    elif pc.state in s.SUSPECTED and not has_left(scene, pc):
        scene.refuse(f"{pc.name} must leave the place where they were {pc.state} before hiding.", "`move` first.")
    # Only the NPCs named on the line are recorded as opponents, so a secret watcher does not make the roll secret.
    stealth = stealth_check(scene, pc, scene.watching(scene.targets))
    best, won = oppose(scene, npcs, pc, stealth)
    if won:
        keep_dc(scene, pc, stealth)
        climb(scene, pc, 1 + sum(stealth.meets(best, margin) for margin in RECOVERY_MARGINS))
    else:
        scene.resolve(pc, "fails to hide", npcs, success=False)


def _who_could_see(scene: Scene, pc: Piece) -> Piece | None:
    """The first opponent, named on the line or not, from whom neither total cover nor a wall hides the PC."""
    if cover_of(scene, pc) == "total":
        return None
    return next((npc for npc in scene.npcs if not pc.at or space.sees(scene, npc, pc)), None)


# A PC's other actions

PACE = Mode("pace", None, ("half", "full"), "Half speed by default, or on a map whichever the way needs.")
GROUND = Mode("ground", None, ("covered", "open", "watched"), "By default as the PC's cover, or the map, has it.")
DISTRACTION = Flag("distraction", "Makes full speed in the open sneaky, and watched ground noisy.")
SAVING = Flag("saving", "Allows an obvious action an opposed check, whose success leaves the PC detected.")
VICTIM = PieceRef("victim", ("npc",), "Who is attacked.", required=True)

_PAST = Targets(("npc",), link="past")
_OVER = {"covered": "under cover", "open": "in the open", "watched": "over watched ground"}


def _silent(scene: Scene, pc: Piece, named: list[Piece]) -> None:
    pass


def _sneaky(scene: Scene, pc: Piece, named: list[Piece]) -> None:
    if named:
        if npcs := scene.watching(named):
            perception_check(scene, npcs, pc)
    elif npcs := scene.npcs:
        perception_check(scene, [min(npcs, key=lambda npc: _remoteness(scene, npc, pc))], pc, among=npcs)


def _remoteness(scene: Scene, npc: Piece, pc: Piece) -> tuple[float, bool]:
    """A sort key that puts the nearest NPC first. An unknown distance comes last, and a secret NPC loses a tie."""
    feet = space.distance(scene, npc, pc)
    return float("inf") if feet is None else feet, npc.secret


def _noisy(scene: Scene, pc: Piece, named: list[Piece]) -> None:
    if npcs := scene.watching(named or scene.npcs):
        opposed_check(scene, npcs, pc)


def _obvious(scene: Scene, pc: Piece, named: list[Piece]) -> None:
    saved, noticer = scene[SAVING], None
    if saved and (npcs := scene.watching(named or scene.npcs)):
        stealth = stealth_check(scene, pc, npcs)
        best, saved = oppose(scene, npcs, pc, stealth)
        keep_dc(scene, pc, stealth)
        noticer = best.piece
    drop_to(scene, pc, "detected" if saved else "revealed", "an obvious action", noticer)


class ActionClass(NamedTuple):
    help: str
    rule: Callable[[Scene, Piece, list[Piece]], None]


SILENT = ActionClass("Silent: it changes nothing.", _silent)
SNEAKY = ActionClass("Sneaky: the nearest opponent, or those named, make a Perception check.", _sneaky)
NOISY = ActionClass("Noisy: an opposed check against all opponents, or those named.", _noisy)
OBVIOUS = ActionClass("Obvious: it reveals the PC.", _obvious)

MOVES = {
    # (pace, ground): (the class of action without a distraction, the class with one)
    ("half", "covered"): (SILENT, SILENT),
    ("full", "covered"): (SNEAKY, SNEAKY),
    ("half", "open"): (SNEAKY, SNEAKY),
    ("full", "open"): (NOISY, SNEAKY),
    ("half", "watched"): (OBVIOUS, NOISY),
    ("full", "watched"): (OBVIOUS, NOISY),
}
NAMED_ACTIONS = {
    "silent": (SILENT, "does something silent"),
    "stow": (SILENT, "stows an item"),
    "retrieve": (SILENT, "retrieves an item"),
    "sneaky": (SNEAKY, "does something sneaky"),
    "pick_lock": (SNEAKY, "picks a lock"),
    "whisper": (SNEAKY, "whispers"),
    "noisy": (NOISY, "does something noisy"),
    "obvious": (OBVIOUS, "does something obvious"),
    "shout": (OBVIOUS, "shouts"),
    "light": (OBVIOUS, "carries a light"),
}


def _perform(scene: Scene, kind: ActionClass, named: list[Piece]) -> None:
    """Apply the rule of an action's class to the PC who acts.

    A revealed PC makes no check. They are noticed if the action is obvious, or if it names an NPC and is not silent.
    """
    pc = scene.actor
    reopen_turn(scene, pc)
    if pc.state != "revealed":
        kind.rule(scene, pc, named)
    elif kind is OBVIOUS or (named and kind is not SILENT):
        make_known_to_all(scene, pc)


def _named_action(name: str, kind: ActionClass, phrase: str) -> Verb:
    def rule(scene: Scene) -> None:
        scene.act(scene.actor, phrase, scene.targets, "near")
        _perform(scene, kind, scene.targets)

    keys = (SAVING, BONUS) if kind is OBVIOUS else (BONUS,)
    return Verb(name=name, help=kind.help, rule=rule, by=("pc",), targets=_PAST, keys=keys, scoped=(BONUS,))


ACTIONS = tuple(_named_action(name, *action) for name, action in NAMED_ACTIONS.items())


@verb(by=("pc",), places=(VICTIM,), targets=_PAST, keys=(BONUS,), scoped=(BONUS,))
def attack(scene: Scene) -> None:
    """Noisy: all opponents check, or the victim and those named. The victim has +10 until the round ends."""
    pc, victim = scene.actor, scene.board.piece(scene[VICTIM])
    scene.act(pc, "attacks", [victim])
    if space.walled_off(scene, pc, victim) and space.walled_off(scene, victim, pc):
        scene.remark(f"The map gives {pc.name} no sight of {victim.name}.")
    if victim.id not in (victims := scene.recall(pc, s.HidingMemo).victims):
        scene.update_memo(pc, s.HidingMemo, victims=(*victims, victim.id))
    if pc.state == "revealed":
        make_known_to_all(scene, pc)
    bystanders = [npc for npc in scene.targets if npc is not victim]
    _perform(scene, NOISY, [victim, *bystanders] if scene.targets else [])


@verb(by=("pc",), targets=_PAST, keys=(PACE, GROUND, DISTRACTION, s.COVER, space.GOAL, SAVING, BONUS), scoped=(BONUS,))
def move(scene: Scene) -> None:
    """Half speed under cover is silent; full speed there, or half in the open, sneaky; full in the open noisy;
    watched ground obvious."""
    pc, speed = scene.actor, scene.stat(scene.actor, s.SPEED)
    way = space.plan_way(scene, pc, speed // 2 if scene[PACE] == "half" else speed)
    pace = scene[PACE] or ("full" if len(way) * s.FEET_A_SQUARE > speed // 2 else "half")
    ground = scene[GROUND] or ("" if pc.at else _kind_of_ground(scene, pc, way))
    # On a map, the kind of ground can depend on a secret watcher or area, so the sentence leaves it out.
    over = f" {_OVER[ground]}" if ground else ""
    scene.act(pc, f"moves at {pace} speed{over}", scene.targets, "past")
    space.walk(scene, pc, way)
    ground = ground or _kind_of_ground(scene, pc, way)
    take_cover(scene, pc)
    scene.update_memo(pc, s.HidingMemo, moved=True)
    plain, distracted = MOVES[pace, ground]
    _perform(scene, distracted if scene[DISTRACTION] else plain, scene.targets)


def _kind_of_ground(scene: Scene, pc: Piece, way: tuple[Square, ...]) -> str:
    """Whether a move is over "covered" or "open" ground.

    It is open if some step has no cover and, on a map, an opponent sees that step.
    """
    if scene.gives(pc, s.COVER) or not way:
        cover = scene[s.COVER] if scene.gives(pc, s.COVER) else cover_of(scene, pc)
        if cover != "none":
            return "covered"
        if not pc.at:
            return "open"
        bare = way or (pc.at,)
    else:
        bare = [step for step in way if not space.ground_at(scene, step)]
    return "open" if bare and any(_watches(scene, npc, pc, bare) for npc in scene.npcs) else "covered"


def _watches(scene: Scene, npc: Piece, pc: Piece, steps: Sequence[Square]) -> bool:
    if space.is_named(scene, npc):
        return True
    return any(glimpse.sight and glimpse.at in (None, *steps) for glimpse in space.glimpses(scene, npc, pc))


# Opponents' actions


@verb(by=("npc",), targets=Targets(("pc",)), keys=(BONUS,), scoped=(BONUS,), pc_keys=(s.COVER,))
def perceive(scene: Scene) -> None:
    """A Perception check against the standing DC of the PCs named, or of all. Success drops a step, and one more
    for each full 5 over."""
    scene.act(scene.actor, "looks and listens")
    for pc in scene.targets or scene.pcs:
        if pc.state != "revealed":
            perception_check(scene, [scene.actor], pc)
        elif scene.targets:
            scene.remark(f"{pc.name} is already revealed.")


@verb(scoped=(BONUS,), pc_keys=(s.COVER,))
def guards(scene: Scene) -> None:
    """The opponents' turn: those who noticed a PC go to look, and the rest patrol. Each who has sight of a PC, or
    has noticed one, makes a Perception check of its own."""
    space.move_npcs(scene, s.SPEED, _where_to_look)
    _look_around(scene, scene.npcs)


@verb(name="move", by=("npc",), keys=(space.GOAL, BONUS), scoped=(BONUS,), pc_keys=(s.COVER,))
def npc_move(scene: Scene) -> None:
    """One opponent's turn, steered by the GM. It then checks for each PC that it sees or has noticed."""
    npc = scene.actor
    space.steer(scene, npc, scene.stat(npc, s.SPEED))
    _look_around(scene, scene.watching([npc]))


def _where_to_look(scene: Scene, npc: Piece) -> Square | None:
    """Where an NPC heads: to the nearest revealed PC that it has noticed, or else the nearest last known place."""
    noticed = [pc for pc in scene.pcs if npc.id in pc.noticed_by]
    revealed = space.nearest(npc, [pc.at for pc in noticed if pc.state == "revealed"])
    return revealed or space.nearest(npc, [scene.recall(pc, s.HidingMemo).last_known for pc in noticed])


def _look_around(scene: Scene, npcs: list[Piece]) -> None:
    for pc in scene.pcs:
        if pc.state == "revealed":
            continue
        if lookers := [npc for npc in npcs if npc.id in pc.noticed_by or space.sees(scene, npc, pc)]:
            perception_checks(scene, lookers, pc)
