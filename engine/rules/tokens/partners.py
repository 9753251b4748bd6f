"""Coordinated guards, who always travel with another."""

from ...contract import Piece, Scene, space
from . import sheets as s
from .senses import conscious_guards
from .suspicion import take_stance


def group_of(scene: Scene, guard: Piece) -> list[Piece]:
    """The guard, then all who travel with it."""
    pairs, group = _pairs(scene), [guard]
    for member in group:  # it grows as partners of partners are found
        for pair in pairs:
            if member in pair:
                group += [other for other in pair if other not in group]
    return group


def call_partners(scene: Scene, leader: Piece) -> list[Piece]:
    """They take the leader's stance, unless they are distracted or busy with an intruder. Returns those who do."""
    partners = group_of(scene, leader)[1:]
    followers = [one for one in partners if one.state != "distracted" and not space.knows_of_intruder(scene, one)]
    for follower in followers:
        take_stance(scene, follower, leader.state, "coordinated")
    return followers


def keep_up(scene: Scene, follower: Piece, leader: Piece, reach: int) -> None:
    if leader.at:
        space.head_for(scene, follower, leader.at, reach)


def _pairs(scene: Scene) -> list[tuple[Piece, Piece]]:
    """Each keeps with its partner, else with the next coordinated guard, else with the nearest guard on the map."""
    guards = {guard.id: guard for guard in conscious_guards(scene)}
    coordinated = [guard for guard in guards.values() if scene.stat(guard, s.COORDINATED)]
    chosen = [(guard, guards.get(scene.stat(guard, s.PARTNER))) for guard in coordinated]
    pairs = [(guard, partner) for guard, partner in chosen if partner and partner is not guard]
    alone = [guard for guard in coordinated if not any(guard in pair for pair in pairs)]
    pairs += zip(alone[::2], alone[1::2], strict=False)
    if len(alone) % 2 and (nearest := _nearest_guard(scene, alone[-1])):
        pairs.append((alone[-1], nearest))
    return pairs


def _nearest_guard(scene: Scene, guard: Piece) -> Piece | None:
    others = [other for other in conscious_guards(scene) if guard.at and other.at and other is not guard]
    return min(others, key=lambda other: space.distance_now(scene, other, guard) or 0, default=None)
