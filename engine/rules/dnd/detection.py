"""Whether an NPC finds a PC under `dnd`: the rolls, what the NPC can see, and passive Perception."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...contract import Modifier, Piece, PieceId, Scene, Score, space
from ...dice import parse_dice
from . import sheets as s

# Rolls and passive scores


D20_BY_EDGE = {0: "1d20", 1: "2d20kh1", -1: "2d20kl1"}
PASSIVE_BASE, PASSIVE_EDGE = 10, 5


def edge(*, advantage: bool, disadvantage: bool) -> int:
    """1 for advantage, -1 for disadvantage, and 0 for neither or both, since they cancel each other."""
    return advantage - disadvantage


def edge_of(scene: Scene, piece: Piece, *, obscured: bool = False) -> int:
    """The piece's `edge` on this line. Looking at a PC who is `obscured` by poor light gives disadvantage."""
    # The line says nothing about most observers, and `stat` is several times quicker than `said`.
    read = scene.said if piece.id == scene.command.actor or piece.id in scene.command.scoped else scene.stat
    return edge(advantage=read(piece, s.ADVANTAGE), disadvantage=obscured or read(piece, s.DISADVANTAGE))


def roll_stealth(scene: Scene, pc: Piece, against: Iterable[Piece] = ()) -> Score:
    """Roll Stealth and store the total, which stands until the PC hides again or gives themselves away."""
    dice, own = parse_dice(D20_BY_EDGE[edge_of(scene, pc)]), Modifier("stealth", scene.stat(pc, s.STEALTH))
    roll = scene.roll(pc, "Stealth", dice, skill=own, against=against)
    scene.set_stat(pc, s.TOTAL, roll.total(), told=False)
    return roll


def standing_total(scene: Scene, pc: Piece) -> Score | None:
    """The PC's stored Stealth total, or None if the PC is not trying to hide.

    A PC whom the GM has set to hidden has no total yet, and rolls one now.
    """
    total = scene.stat(pc, s.TOTAL)
    if total is None:
        return roll_stealth(scene, pc) if pc.state == "hidden" else None
    return Score(pc, "Stealth", total)


def roll_perception(scene: Scene, npc: Piece, its_edge: int) -> Score:
    own = Modifier("perception", scene.stat(npc, s.PERCEPTION))
    return scene.roll(npc, "Perception", parse_dice(D20_BY_EDGE[its_edge]), skill=own)


def usual_passive(scene: Scene, npc: Piece) -> int:
    """The NPC's passive Perception, before advantage or disadvantage."""
    given = scene.stat(npc, s.PASSIVE)
    return PASSIVE_BASE + scene.stat(npc, s.PERCEPTION) if given is None else given


def passive_score(scene: Scene, npc: Piece, *, obscured: bool) -> Score:
    change = PASSIVE_EDGE * edge_of(scene, npc, obscured=obscured)
    cause = "advantage" if change > 0 else "poor light" if obscured else "disadvantage"
    modifiers = (Modifier(cause, change),) if change else ()
    return Score(npc, "passive Perception", usual_passive(scene, npc) + change, modifiers)


# Light, cover and darkvision

HIDING_COVER = ("three_quarters", "total")
WITH_DARKVISION = {"dark": "dim", "dim": "bright", "bright": "bright"}
COVER_BY_GROUND = {"cover": "three_quarters"}
LIGHT_BY_GROUND = {"shadow": "dark"}


class NpcView(NamedTuple):
    """How well one NPC sees a PC, at the step of this line's move where it sees best."""

    npc: Piece
    clear: bool
    obscured: bool
    """Whether the PC is in dim light or darkness for this NPC, after allowing for darkvision."""


def surroundings(scene: Scene, pc: Piece, ground: str) -> tuple[str, str]:
    """The PC's cover and light: what the GM has stated, or else what the ground gives."""
    return _cover_and_light(ground, scene.stated(pc, s.COVER), scene.stated(pc, s.LIGHT))


def take_surroundings(scene: Scene, pc: Piece) -> None:
    """Store any cover or light that this line gives for the PC."""
    for stat in s.SURROUNDINGS:
        if scene.gives(pc, stat):
            scene.set_stat(pc, stat, scene.said(pc, stat), told=False)


def views_of(scene: Scene, pc: Piece, npcs: Iterable[Piece]) -> list[NpcView]:
    """A view for each of the NPCs who is within sight or hearing of the PC."""
    hearing = scene.option(s.HEARING)
    in_range = ((npc, space.in_range(scene, npc, pc, hearing)) for npc in npcs)
    return views_from(scene, pc, in_range)


def views_from(scene: Scene, pc: Piece, watchers: Iterable[tuple[Piece, Sequence[space.Glimpse]]]) -> list[NpcView]:
    """A view for each NPC in `watchers` that has at least one glimpse of the PC."""
    cover, light = scene.stated(pc, s.COVER), scene.stated(pc, s.LIGHT)
    return [
        NpcView(npc, *_clear_and_obscured(frozenset(glimpses), cover, light, scene.stat(npc, s.DARKVISION)))
        for npc, glimpses in watchers
        if glimpses
    ]


@lru_cache(maxsize=1024)
def _clear_and_obscured(
    glimpses: frozenset[space.Glimpse], said_cover: str | None, said_light: str | None, darkvision: bool
) -> tuple[bool, bool]:
    """Whether the view is clear at any step, and whether it is obscured at every step.

    The result is cached because most NPCs on a line have the same glimpses.
    """
    clear, obscured = False, True
    for glimpse in glimpses:
        cover, light = _cover_and_light(glimpse.ground, said_cover, said_light)
        light = WITH_DARKVISION[light] if darkvision else light
        clear |= glimpse.sight and cover not in HIDING_COVER and light != "dark"
        obscured &= light != "bright"
    return clear, obscured


def _cover_and_light(ground: str, said_cover: str | None, said_light: str | None) -> tuple[str, str]:
    return said_cover or COVER_BY_GROUND.get(ground, "none"), said_light or LIGHT_BY_GROUND.get(ground, "bright")


# Being found without a search

_TIES = {
    "observer": "A passive score that equals the total notices.",
    "sneaker": "A passive score must beat the total.",
}


def is_hidden_from(scene: Scene, pc: Piece, npc: Piece) -> bool:
    """Whether the PC is hidden from this NPC.

    In the 2024 rules, a PC whom one NPC finds is hidden from nobody. In 2014 the total still holds against the rest.
    """
    holds = s.is_2014(scene) and scene.stat(pc, s.TOTAL) is not None and npc.id not in pc.noticed_by
    return pc.state == "hidden" or holds


def found_by(scene: Scene, pc: Piece, npcs: Iterable[Piece], cause: str) -> None:
    for npc in npcs:
        scene.set_noticed(pc, npc, True)
    scene.set_state(pc, "seen", cause)


def passive_finders(scene: Scene, stealth: Score, views: Iterable[NpcView]) -> list[Piece]:
    """The NPCs whose passive Perception finds the PC.

    Scores are compared from the highest down, stopping at the first that the Stealth total beats.
    """
    if scene.option(s.PASSIVE_SCORES) == "no":
        return []
    ties, finders = scene.option(s.TIES), list[Piece]()
    scores = [(passive_score(scene, view.npc, obscured=view.obscured), view.npc) for view in views]
    for passive, npc in sorted(scores, key=lambda pair: -pair[0].total()):
        if scene.contest(stealth, passive, wins_ties=ties == "sneaker", rule=_TIES[ties]):
            break
        finders.append(npc)
    return finders


def look_along_the_way(scene: Scene, pc: Piece, npcs: Iterable[Piece]) -> list[Piece]:
    """Let NPCs find the PC by a clear view or a passive score, after either side has moved.

    Returns the NPCs who had a chance to find the PC.
    """
    views = views_of(scene, pc, [npc for npc in npcs if npc.id not in pc.noticed_by])
    _found_in_clear_view(scene, pc, views)
    rest = [view for view in views if not view.clear]
    if rest and (stealth := standing_total(scene, pc)) and (finders := passive_finders(scene, stealth, rest)):
        found_by(scene, pc, finders, "passive Perception")
    return [view.npc for view in views]


def look_through_openings(scene: Scene, changed: Collection[PieceId] | None) -> None:
    """Let NPCs find hidden PCs who are now in clear view because a door has opened or a wall has gone."""
    for pc in scene.pcs if changed is None else ():
        if pc.state == "hidden" and pc.at:
            views = views_from(scene, pc, [(npc, [space.glimpse_now(scene, npc, pc)]) for npc in scene.npcs if npc.at])
            _found_in_clear_view(scene, pc, views)


def _found_in_clear_view(scene: Scene, pc: Piece, views: Iterable[NpcView]) -> None:
    if seers := [view.npc for view in views if view.clear]:
        found_by(scene, pc, seers, "in clear view")
