"""The verbs of `pf2e`."""

from collections.abc import Iterable

from ...contract import Flag, Piece, PieceRef, Scene, Square, Targets, listed, space, verb
from . import sheets as s
from .detection import (
    IN_PLAIN_SIGHT,
    Degree,
    PcCover,
    SecretCheck,
    StateChanges,
    apply_sight,
    note_evaded,
    own_square,
    state_of,
    take_surroundings,
)

# Hide, Sneak and Step

HIDE = {Degree.SUCCESS: "hidden", Degree.FAILURE: "observed"}
SNEAK = {Degree.SUCCESS: "undetected", Degree.FAILURE: "hidden", Degree.CRITICAL_FAILURE: "observed"}


@verb(by=("pc",), targets=Targets(("npc",), link="from"), keys=s.SURROUNDINGS)
def hide(scene: Scene) -> None:
    """A secret check against each Perception DC. It needs standard cover or concealment. Success makes an observed PC
    hidden, and nothing else changes."""
    pc, hearing = scene.actor, scene.option(s.HEARING)
    scene.act(pc, "hides", scene.targets, "from")
    take_surroundings(scene, pc)
    check, pc_cover, results = SecretCheck(scene, pc, s.STEALTH), PcCover(scene, pc), StateChanges(scene, pc)
    npcs = scene.npcs
    observing = (npc for npc in npcs if state_of(pc, npc) == "observed")
    observers = [(npc, now) for npc in observing for now in space.in_range(scene, npc, pc, hearing)]
    exposed_to = _exposed_to(scene, pc, pc_cover, observers)
    for npc, now in observers:
        if npc.id in exposed_to:
            results.add(npc, "observed", IN_PLAIN_SIGHT)
        else:
            degree = check.against(npc, s.PERCEPTION, HIDE, ours=pc_cover.bonus([now]))
            results.add(npc, HIDE[degree], degree.words)
    results.record(even_unchanged=True)
    if not observers:
        scene.remark(f"Nobody observes {pc.name}, so there is nothing to roll against.")
    note_evaded(scene, pc, npcs)


def _exposed_to(scene: Scene, pc: Piece, pc_cover: PcCover, observers: list[tuple[Piece, space.Glimpse]]) -> set[str]:
    """The ids of the observers from whom the PC lacks the cover to hide.

    If the PC can hide from none of them, the line is refused. Under `force` it is then rolled against them all.
    """
    exposed = [npc for npc, now in observers if not pc_cover.can_hide_from(npc, now)]
    if len(exposed) < len(observers):
        return {npc.id for npc in exposed}
    if exposed or not (pc.at or pc_cover.can_hide_from(None, own_square(scene, pc))):
        whom = f" from {listed(npc.name for npc in exposed)}" if exposed else ""
        scene.refuse(f"{pc.name} has no cover or concealment{whom}.", "Add `cover=standard` or `concealed`, or move.")
    return set()


@verb(by=("pc",), targets=Targets(("npc",), link="past"), keys=(space.GOAL, *s.SURROUNDINGS))
def sneak(scene: Scene) -> None:
    """Half speed, and a secret check against each NPC who does not observe the PC. Success is undetected, failure
    hidden, and a critical failure observed. So is ending in plain sight."""
    pc = scene.actor
    scene.act(pc, "sneaks", scene.targets, "past")
    space.walk(scene, pc, space.plan_way(scene, pc, scene.stat(pc, s.SPEED) // 2))
    take_surroundings(scene, pc)
    check, pc_cover, results = SecretCheck(scene, pc, s.STEALTH), PcCover(scene, pc), StateChanges(scene, pc)
    npcs, counted, others = scene.npcs, list[Piece](), list[Piece]()
    for npc in npcs:
        if state_of(pc, npc) != "observed" and (result := _sneak_past(scene, pc, npc, check, pc_cover)):
            results.add(npc, *result)
            counted.append(npc)
        else:
            others.append(npc)
    results.record(even_unchanged=True)
    if not counted and any(state_of(pc, npc) == "observed" for npc in others):
        scene.remark(f"A Sneak counts only against those who do not observe {pc.name}. `hide` first.")
    note_evaded(scene, pc, counted)
    apply_sight(scene, pc, others)


def _sneak_past(scene: Scene, pc: Piece, npc: Piece, check: SecretCheck, pc_cover: PcCover) -> tuple[str, str] | None:
    """The PC's new state towards one NPC, and its cause. It is None if the Sneak does not involve that NPC."""
    unheard = "unnoticed" if state_of(pc, npc) == "unnoticed" else SNEAK[Degree.SUCCESS]
    way = space.in_range(scene, npc, pc, scene.option(s.HEARING))
    if not way:
        return (unheard, "out of hearing") if npc.at and pc.at else None
    end = space.glimpse_now(scene, npc, pc) if way[0].at else way[0]
    # Without a map, the PC is taken to be in view unless they have cover or concealment.
    if (end.sight or not pc.at or space.is_named(scene, npc)) and not pc_cover.can_hide_from(npc, end):
        return "observed", "no cover or concealment"
    degree = check.against(npc, s.PERCEPTION, SNEAK, ours=pc_cover.bonus(way))
    return unheard if degree is Degree.SUCCESS else SNEAK[degree], degree.words


@verb(by=("pc",), keys=(space.GOAL, *s.SURROUNDINGS), rolls=False)
def step(scene: Scene) -> None:
    """One square, with no roll. It gives nothing away unless it ends in plain sight."""
    pc = scene.actor
    scene.act(pc, "takes a careful step")
    space.walk(scene, pc, space.plan_way(scene, pc, s.FEET_A_SQUARE))
    take_surroundings(scene, pc)
    apply_sight(scene, pc, scene.npcs)


# Actions that give a PC away

VICTIM = PieceRef("victim", ("npc",), "Who is struck.", required=True)

_PAST = Targets(("npc",), link="past")


@verb(by=("pc",), places=(VICTIM,), aliases=("attack",), rolls=False)
def strike(scene: Scene) -> None:
    """The victim is off-guard unless it observed the PC. All who have sight then observe the PC."""
    pc, victim = scene.actor, scene.board.piece(scene[VICTIM])
    scene.act(pc, "strikes", [victim])
    if scene.watching([victim]):
        state = state_of(pc, victim)
        verdict = "is not off-guard" if state == "observed" else "is off-guard, at -2 AC"
        scene.remark(f"{victim.name} {verdict}: {pc.name} was {s.TOWARDS[state]} it.")
    _come_into_view(scene, pc, "a Strike", victim)


@verb(by=("pc",), targets=_PAST, keys=s.SURROUNDINGS, rolls=False)
def act(scene: Scene) -> None:
    """Any other action, such as a spell. All who have sight observe the PC."""
    pc = scene.actor
    scene.act(pc, "does something in the open", scene.targets, "near")
    take_surroundings(scene, pc)
    _come_into_view(scene, pc, "an open action")


@verb(by=("pc",), targets=_PAST, keys=(space.GOAL, *s.SURROUNDINGS), aliases=("stride",), rolls=False)
def move(scene: Scene) -> None:
    """A Stride at full speed. All who have sight of any step observe the PC."""
    pc = scene.actor
    scene.act(pc, "moves", scene.targets, "past")
    space.walk(scene, pc, space.plan_way(scene, pc, scene.stat(pc, s.SPEED)))
    take_surroundings(scene, pc)
    _come_into_view(scene, pc, "a Stride")


@verb(by=("pc",), targets=Targets(("npc",), link="to"), aliases=("shout",), rolls=False)
def speak(scene: Scene) -> None:
    """Speech or a loud noise. All in earshot learn where the PC is, who is then at best hidden."""
    pc, hearing, results = scene.actor, scene.option(s.HEARING), StateChanges(scene, scene.actor)
    scene.act(pc, "calls out", scene.targets, "to")
    for npc in scene.npcs:
        if state_of(pc, npc) not in s.LOCATED and space.in_range(scene, npc, pc, hearing):
            results.add(npc, "hidden", "heard")
    results.record()


def _come_into_view(scene: Scene, pc: Piece, cause: str, victim: Piece | None = None) -> None:
    results = StateChanges(scene, pc)
    for npc in scene.npcs:
        if npc is victim or space.is_named(scene, npc) or space.sees(scene, npc, pc):
            results.add(npc, "observed", cause)
    results.record()
    if scene.recall(pc, s.SightMemo).evaded:
        scene.update_memo(pc, s.SightMemo, evaded=())


# NPCs' actions

SEEK_FEET = 30
SEEK = {
    "hidden": {Degree.SUCCESS: "observed", Degree.FAILURE: "hidden"},
    "undetected": {Degree.CRITICAL_SUCCESS: "observed", Degree.SUCCESS: "hidden", Degree.FAILURE: "undetected"},
    "unnoticed": {Degree.CRITICAL_SUCCESS: "observed", Degree.SUCCESS: "hidden", Degree.FAILURE: "unnoticed"},
}
"""The PC's state after a Seek, by their state before it and then by the degree of success."""
ALOUD = Flag("aloud", "On a map, it also reaches the NPCs who cannot see the one who points.")


@verb(by=("npc",), targets=Targets(("pc",), link="for"), aliases=("search",), pc_keys=s.SURROUNDINGS)
def seek(scene: Scene) -> None:
    """A secret check against the Stealth DC of the PCs named, or of all within 30 feet. Success makes a hidden PC
    observed and any other hidden. A critical success makes any observed."""
    npc = scene.actor
    scene.act(npc, "searches", scene.targets, "for")
    if not (scene.watching([npc]) and _seek(scene, npc, scene.targets or _within_reach(scene, npc))):
        or_far = f", or more than {SEEK_FEET} feet off" if npc.at and not scene.targets else ""
        scene.remark(f"There is nobody for {npc.name} to find: all are observed{or_far}.")


def _within_reach(scene: Scene, npc: Piece) -> list[Piece]:
    return [pc for pc in scene.pcs if not (npc.at and pc.at) or (space.distance_now(scene, npc, pc) or 0) <= SEEK_FEET]


def _seek(scene: Scene, npc: Piece, pcs: Iterable[Piece]) -> bool:
    """Make one Seek check against each of the PCs whom the NPC does not observe. Returns whether there were any."""
    check, sought = SecretCheck(scene, npc, s.PERCEPTION), [pc for pc in pcs if state_of(pc, npc) != "observed"]
    for pc in sought:
        cover = PcCover(scene, pc).bonus([space.glimpse_now(scene, npc, pc)])
        states, results = SEEK[state_of(pc, npc)], StateChanges(scene, pc)
        degree = check.against(pc, s.STEALTH, states, theirs=cover)
        results.add(npc, states[degree], degree.words)
        results.record(even_unchanged=True)
    return bool(sought)


@verb(by=("npc",), targets=Targets(("pc",), least=1, link="out"), keys=(ALOUD,), aliases=("point_out",), rolls=False)
def point(scene: Scene) -> None:
    """An NPC who knows where a PC is shows the others, to whom the PC is then at best hidden."""
    npc = scene.actor
    scene.act(npc, "points", scene.targets, "at")
    others = [other for other in scene.npcs if other is not npc]
    cut_off = [] if scene[ALOUD] else [other for other in others if space.walled_off(scene, other, npc)]
    for pc in scene.targets:
        if state_of(pc, npc) not in s.LOCATED:
            scene.refuse(f"{npc.name} does not know where {pc.name} is.", "`seek` can find out.")
        unaware = [other for other in others if state_of(pc, other) not in s.LOCATED]
        scene.set_known(pc, [other for other in unaware if other not in cut_off], "hidden", "pointed out")
        if missed := [other.name for other in unaware if other in cut_off]:
            scene.remark(f"{listed(missed)} cannot see {npc.name} point. With `aloud`, it reaches them too.")
        elif not unaware:
            scene.remark(f"No other NPC needs telling where {pc.name} is.")


@verb(pc_keys=s.SURROUNDINGS)
def guards(scene: Scene) -> None:
    """Each NPC to whom a PC is hidden goes there and Seeks. Those who know of no intruder walk their patrols."""
    npcs, pcs = scene.npcs, scene.pcs
    hunters = [npc for npc in npcs if any(state_of(pc, npc) == "hidden" for pc in pcs)]
    space.move_npcs(scene, s.SPEED, _where_to_seek)
    for pc in pcs:
        apply_sight(scene, pc, npcs, on_their_way=True)
    for npc in hunters:
        # The Seek is not announced, because it would show players that the NPC knows where a PC is.
        if any(state_of(pc, npc) == "hidden" for pc in pcs):
            _seek(scene, npc, _within_reach(scene, npc))
    space.say_who_holds(scene, besides=hunters)


def _where_to_seek(scene: Scene, npc: Piece) -> Square | None:
    return space.nearest(npc, [pc.at for pc in scene.pcs if state_of(pc, npc) == "hidden"]) if npc.at else None


@verb(name="move", by=("npc",), keys=(space.GOAL,), aliases=("stride",), pc_keys=s.SURROUNDINGS, rolls=False)
def npc_move(scene: Scene) -> None:
    """One NPC's Stride, steered by the GM. It observes any PC who is in plain sight on the way."""
    npc = scene.actor
    space.steer(scene, npc, scene.stat(npc, s.SPEED))
    for pc in scene.pcs:
        apply_sight(scene, pc, scene.watching([npc]), on_their_way=True)
