"""The verbs of `dnd`, and how surprise affects a fight."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...contract import DOWN, Flag, Piece, PieceRef, Scene, Score, Square, Targets, listed, space, verb
from . import sheets as s
from .detection import (
    D20_BY_EDGE,
    NpcView,
    edge,
    edge_of,
    found_by,
    is_hidden_from,
    look_along_the_way,
    passive_finders,
    roll_perception,
    roll_stealth,
    standing_total,
    take_surroundings,
    views_of,
)

# Hiding


HIDE_DC_2024 = 15
GROUP = Flag("group", "A group check: if at least half succeed, all are hidden.")

_FROM = Targets(("npc",), link="from")


class HideAttempt(NamedTuple):
    pc: Piece
    total: int
    finders: list[Piece]
    succeeds: bool


@verb(by=("pc",), targets=_FROM, keys=(GROUP, *s.SURROUNDINGS, *s.EDGES), scoped=s.EDGES)
def hide(scene: Scene) -> None:
    """A Stealth check, out of every NPC's clear view. It must beat their passive scores, and in 2024 reach 15. The
    total then stands."""
    pc = scene.actor
    check_not_surprised(scene, pc)
    scene.act(pc, "hides", scene.targets, "from")
    take_surroundings(scene, pc)
    views = views_of(scene, pc, scene.npcs)
    if seers := [view.npc.name for view in views if view.clear]:
        cause = f"{listed(seers)} can see {pc.name} clearly."
        scene.refuse(cause, "Hiding takes `cover=three_quarters` or better, darkness, or a place out of sight.")
    # Only the NPCs named on the line are recorded as opponents, so a secret watcher does not make the roll secret.
    stealth = roll_stealth(scene, pc, scene.watching(scene.targets))
    if not scene[GROUP]:
        _apply_attempt(scene, _attempt_to_hide(scene, pc, stealth, views))
    elif pc is scene.actors[-1]:
        _apply_group_check(scene)


def _attempt_to_hide(scene: Scene, pc: Piece, stealth: Score, views: list[NpcView]) -> HideAttempt:
    dc = Score(None, "DC to hide", HIDE_DC_2024)
    is_enough = s.is_2014(scene) or bool(scene.contest(stealth, dc, wins_ties=True, rule="Meeting a DC succeeds."))
    finders = passive_finders(scene, stealth, views)
    return HideAttempt(pc, stealth.total(), finders, is_enough and not finders)


def _apply_attempt(scene: Scene, attempt: HideAttempt) -> None:
    """Make the PC hidden or seen. Each attempt starts afresh, so NPCs who found the PC earlier lose track."""
    pc, state = attempt.pc, "hidden" if attempt.succeeds else "seen"
    for key in pc.noticed_by:
        if all(finder.id != key for finder in attempt.finders):
            scene.set_noticed(pc, scene.board.piece(key), False, told=False)
    if state == pc.state:
        scene.resolve(pc, "stays hidden" if attempt.succeeds else "fails to hide", success=attempt.succeeds)
    for finder in attempt.finders:
        scene.set_noticed(pc, finder, True)
    scene.set_state(pc, state)


def _apply_group_check(scene: Scene) -> None:
    """If at least half the PCs succeed, all are hidden at the lowest successful total. Otherwise all fail."""
    totals = ((pc, Score(pc, "Stealth", scene.stat(pc, s.TOTAL))) for pc in scene.actors)
    attempts = [_attempt_to_hide(scene, pc, total, views_of(scene, pc, scene.npcs)) for pc, total in totals]
    passed = [attempt.total for attempt in attempts if attempt.succeeds]
    succeeds = 2 * len(passed) >= len(attempts)
    verdict = f"all are hidden at {min(passed)}" if succeeds else "the group fails"
    scene.remark(f"{len(passed)} of {len(attempts)} succeeded, so {verdict}.")
    for attempt in attempts:
        scene.set_stat(attempt.pc, s.TOTAL, min(passed) if succeeds else None, told=False)
        _apply_attempt(scene, attempt._replace(succeeds=succeeds, finders=[] if succeeds else attempt.finders))


# A PC's other actions

VICTIM = PieceRef("victim", ("npc",), "Who is attacked.", required=True)

_PAST = Targets(("npc",), link="past")
_MOVE_KEYS = (space.GOAL, *s.SURROUNDINGS)


@verb(by=("pc",), targets=_PAST, keys=_MOVE_KEYS, scoped=s.EDGES)
def sneak(scene: Scene) -> None:
    """A move at full speed, with no new roll. A clear view at any step, or a passive score that reaches the total,
    finds the PC."""
    _move_pc(scene, "sneaks")


@verb(by=("pc",), targets=_PAST, keys=_MOVE_KEYS, scoped=s.EDGES)
def move(scene: Scene) -> None:
    """The same as `sneak`, told as a plain move."""
    _move_pc(scene, "moves")


def _move_pc(scene: Scene, phrase: str) -> None:
    pc = scene.actor
    check_not_surprised(scene, pc)
    scene.act(pc, phrase, scene.targets, "past")
    take_surroundings(scene, pc)
    space.walk(scene, pc, space.plan_way(scene, pc, scene.stat(pc, s.SPEED)))
    passed = look_along_the_way(scene, pc, scene.npcs)
    if passed and pc.state == "hidden":
        scene.resolve(pc, "goes unnoticed", passed)
    elif phrase == "sneaks" and pc.state == "seen" and scene.stat(pc, s.TOTAL) is None:
        scene.remark(f"{pc.name} is not hiding. `hide` makes the Stealth check.")


@verb(by=("pc",), places=(VICTIM,), rolls=False)
def attack(scene: Scene) -> None:
    """An attack from hiding has advantage. Hit or miss, the PC is then seen."""
    pc, victim = scene.actor, scene.board.piece(scene[VICTIM])
    check_not_surprised(scene, pc)
    scene.act(pc, "attacks", [victim])
    if is_hidden_from(scene, pc, victim):
        scene.resolve(pc, "strikes from hiding, with advantage")
    if space.walled_off(scene, pc, victim) and space.walled_off(scene, victim, pc):
        scene.remark(f"The map gives {pc.name} no sight of {victim.name}.")
    witnesses = [npc for npc in scene.npcs if npc is victim or space.sees(scene, npc, pc)]
    _give_away(scene, pc, witnesses, "an attack")


@verb(by=("pc",), targets=Targets(("npc",), link="at"), rolls=False)
def shout(scene: Scene) -> None:
    """Any loud noise, such as a spoken spell. The PC is seen, and all in earshot notice."""
    pc = scene.actor
    scene.act(pc, "shouts", scene.targets, "at")
    _give_away(scene, pc, [view.npc for view in views_of(scene, pc, scene.npcs)], "a loud noise")


def _give_away(scene: Scene, pc: Piece, witnesses: Iterable[Piece], cause: str) -> None:
    scene.set_state(pc, "seen", cause)
    scene.set_stat(pc, s.TOTAL, None, told=False)
    for npc in witnesses:
        scene.set_noticed(pc, npc, True, told=False)


# NPCs' actions

_TIES = {False: "A search that meets the total finds.", True: "A search must beat the total."}


@verb(by=("npc",), targets=Targets(("pc",), link="for"), keys=s.EDGES, scoped=s.EDGES, pc_keys=s.SURROUNDINGS)
def search(scene: Scene) -> None:
    """A Perception check against the total of the PCs named, or of all in range. It must meet the total in 2024, and
    beat it in 2014."""
    npc, pcs, rolls = scene.actor, scene.targets or scene.pcs, dict[int, Score]()
    check_not_surprised(scene, npc)
    scene.act(npc, "searches", scene.targets, "for")
    known = [pc.name for pc in pcs if npc.id in pc.noticed_by]
    found = [pc for pc in pcs if pc.name not in known and _finds(scene, npc, pc, rolls)]
    if known:
        scene.remark(f"{npc.name} has already found {listed(known)}.")
    elif pcs and not found:
        scene.resolve(npc, "finds nobody")


def _finds(scene: Scene, npc: Piece, pc: Piece, rolls: dict[int, Score]) -> bool:
    """Whether the NPC's search finds this PC.

    One Perception roll serves for all PCs who are in the same light. `rolls` holds the rolls so far, keyed by `edge`.
    """
    for view in views_of(scene, pc, scene.watching([npc])):
        if (view.clear and pc.state == "seen") or not (stealth := standing_total(scene, pc)):
            found_by(scene, pc, [npc], "in clear view")
            return True
        edge, must_beat = edge_of(scene, npc, obscured=view.obscured), s.is_2014(scene)
        if edge not in rolls:
            rolls[edge] = roll_perception(scene, npc, edge)
        if scene.contest(rolls[edge], stealth, wins_ties=not must_beat, rule=_TIES[must_beat]):
            found_by(scene, pc, [npc], "a search")
            return True
    return False


@verb(scoped=s.EDGES, pc_keys=s.SURROUNDINGS)
def guards(scene: Scene) -> None:
    """Every NPC who knows of no intruder walks its patrol. Each finds a PC on the way as on `sneak`."""
    space.move_npcs(scene, s.SPEED, _stays_put)
    for pc in scene.pcs:
        look_along_the_way(scene, pc, scene.npcs)
    space.say_who_holds(scene)


@verb(name="move", by=("npc",), keys=(space.GOAL, *s.EDGES), pc_keys=s.SURROUNDINGS)
def npc_move(scene: Scene) -> None:
    """One NPC's move, steered by the GM. It finds a PC on the way as on `sneak`."""
    npc = scene.actor
    check_not_surprised(scene, npc)
    space.steer(scene, npc, scene.stat(npc, s.SPEED))
    for pc in scene.pcs:
        look_along_the_way(scene, pc, scene.watching([npc]))


def _stays_put(scene: Scene, npc: Piece) -> Square | None:
    """The NPC's own square as its destination if surprise costs it the turn, or else None to let it patrol."""
    return npc.at if loses_its_turn(scene, npc) else None


# Surprise and initiative

_SURPRISE_MEANS = {
    "2024": "Whoever is surprised has disadvantage on `init`, and whoever is hidden has advantage.",
    "2014": "Whoever is surprised loses their first turn, and has no reaction until it is over.",
}
_LEADING_D20 = re.compile(r"(?:1?d20|2d20k(?P<keeps>[hl]?)1?)(?=[-+ ]|$)")


@verb(rolls=False)
def fight(scene: Scene) -> None:
    """A fight begins. Each NPC from whom the whole party is hidden is surprised until its first turn ends."""
    scene.resolve(None, "A fight breaks out")
    pcs = scene.pcs
    surprised = [npc for npc in scene.npcs if pcs and all(is_hidden_from(scene, pc, npc) for pc in pcs)]
    for npc in surprised:
        scene.set_condition(npc, s.SURPRISED.name, True)
    scene.remark(_SURPRISE_MEANS[scene.option(s.EDITION)] if surprised else "Nobody is caught off guard.")


def initiative(scene: Scene, piece: Piece, dice: str) -> str:
    """The piece's initiative dice. In the 2024 rules, being hidden gives advantage and surprise disadvantage.

    `dice` may already have advantage or disadvantage, which is combined with these.
    """
    is_hidden, is_surprised = piece.state == "hidden", s.SURPRISED.name in piece.conditions
    if s.is_2014(scene) or not (is_hidden or is_surprised) or not (d20 := _LEADING_D20.match(dice)):
        return dice
    keeps = d20["keeps"]
    net = edge(advantage=is_hidden or keeps in ("h", ""), disadvantage=is_surprised or keeps == "l")
    return D20_BY_EDGE[net] + dice[d20.end() :]


def loses_its_turn(scene: Scene, piece: Piece) -> bool:
    return s.SURPRISED.name in piece.conditions and s.is_2014(scene)


def check_not_surprised(scene: Scene, piece: Piece) -> None:
    if loses_its_turn(scene, piece):
        scene.refuse(f"{piece.name} is surprised, and loses this turn.", "`next` or `NAME done` ends the turn.")


def end_surprise(scene: Scene, piece: Piece) -> None:
    """End the piece's surprise as its turn ends, unless the GM has given the condition its own duration."""
    if s.SURPRISED.name not in piece.timers:
        scene.set_condition(piece, s.SURPRISED.name, False, told=False)


def end_surprise_with_round(scene: Scene) -> None:
    """End surprise when a round ends.

    A typed `round` ends it for everybody. If `next` ended the round, a piece in the turn order stays surprised until it
    has had its turn.
    """
    for piece in scene.board.pieces.values():
        has_a_turn = piece.id in scene.encounter.order and DOWN not in piece.conditions
        if piece.conditions and (scene.command.verb == "round" or not has_a_turn):
            end_surprise(scene, piece)
