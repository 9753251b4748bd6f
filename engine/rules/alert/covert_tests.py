"""A Covert Skill Test: its advantages, its roll, and the stacks that it earns."""

from ...contract import Count, Flag, Modifier, Piece, Scene, Score, space
from ...dice import best_of, parse_dice
from . import sheets as s

SHOOTING_DISTANCE = 16
SPITTING_DISTANCE = 4
MOST_ADVANTAGE = 3
MIXED_FROM, HIGH_FROM = 7, 10
LOW, MIXED, HIGH = 0, 1, 2
"""The three results of a test. Each one's value is the number of stacks that it earns."""
SCORES = {LOW: "Low", MIXED: "Mixed", HIGH: "High"}

QUIET = Flag("quiet", "A quiet act: one advantage.")
ADVANTAGE = Count("advantage", 0, 0, 9, "One advantage, or as many as given, for good play.")
LOUD = Flag("loud", "A loud act: one disadvantage.")
DISADVANTAGE = Count("disadvantage", 0, 0, 9, "One disadvantage, or as many as given.")
EFFECTS = {QUIET: 1, s.COVERED: 1, ADVANTAGE: 1, LOUD: -1, s.EXPOSED: -1, DISADVANTAGE: -1}
"""Whether each key of a line gives advantage (1) or disadvantage (-1)."""
CIRCUMSTANCES = tuple(EFFECTS)


def in_range(scene: Scene, npc: Piece, pc: Piece) -> bool:
    """Whether the NPC triggers a test: it sees the PC and may be within 16u, or it is within 4u even without sight."""
    if (space.distance(scene, npc, pc) or 0) > SHOOTING_DISTANCE:  # distance is much cheaper to find than sight
        return False
    return any(map(_triggers, space.glimpses(scene, npc, pc)))


def _triggers(glimpse: space.Glimpse) -> bool:
    if glimpse.distance is None:
        return glimpse.sight
    return glimpse.distance <= (SHOOTING_DISTANCE if glimpse.sight else SPITTING_DISTANCE)


def covert_test(scene: Scene, pc: Piece, skill: str, npcs: list[Piece]) -> int:
    """Make a test, and return the stacks that it earns. With no NPC within 16u, it is High without a roll.

    `npcs` is empty for the Quick Action. All NPCs within 16u then decide whether the PC is Close or Covered.
    """
    if within_shot := _within_shot(scene, npcs, pc) or _within_shot(scene, scene.npcs, pc):
        stacks = _roll(scene, pc, skill, _advantages(scene, pc, npcs or within_shot), within_shot)
    else:
        scene.remark(f"No NPC is within {SHOOTING_DISTANCE}u, so there is no roll.")
        stacks = HIGH
    scene.resolve(pc, f"scores {SCORES[stacks]}", npcs)
    return stacks


def _within_shot(scene: Scene, npcs: list[Piece], pc: Piece) -> list[Piece]:
    """The NPCs within 16u. One named on the line counts at any distance on the map, but not at a stated distance."""
    return [
        npc
        for npc in npcs
        if (npc.at and pc.at and space.is_named(scene, npc))
        or (space.distance(scene, npc, pc) or 0) <= SHOOTING_DISTANCE
    ]


def _roll(scene: Scene, pc: Piece, skill: str, advantages: list[Modifier], against: list[Piece]) -> int:
    """Roll a test, and return LOW, MIXED or HIGH.

    Advantages and disadvantages cancel. Each one that is left adds a die, and the highest or the lowest is kept.
    """
    dice, net = parse_dice(scene.option(s.TEST_DICE)), sum([each.value for each in advantages])
    pool = best_of(dice, 1 + min(abs(net), MOST_ADVANTAGE), lowest=net < 0)
    own = Modifier(skill, scene.stat(pc, s.SKILLS[skill]))
    score = scene.roll(pc, skill.capitalize(), pool, skill=own, modifiers=advantages, against=against)
    scene.contest(score, Score(None, "High score", HIGH_FROM), wins_ties=True, rule="Meeting it is enough.", told=False)
    if scene.option(s.CRITICALS) and (naturals := dice.weights()):
        if score.meets(max(naturals) + score.bonus):
            return HIGH
        if not score.meets(min(naturals) + score.bonus + 1):
            return LOW
    if score.meets(HIGH_FROM):
        return HIGH
    return MIXED if score.meets(MIXED_FROM) else LOW


def _advantages(scene: Scene, pc: Piece, npcs: list[Piece]) -> list[Modifier]:
    """The PC's advantages as positive modifiers, and disadvantages as negative ones.

    The cause is hidden from players if it comes from a stat, from secret ground or from secret NPCs.
    """
    found = [
        Modifier(key.name, sign * count, dice=True, secret=not scene.gives(pc, key))
        for key, sign in EFFECTS.items()
        if (count := scene.said(pc, key))
    ]
    if pc.at and not (scene.gives(pc, s.COVERED) or scene.said(pc, s.COVERED)) and _map_covers(scene, pc, npcs):
        secret = space.ground_is_secret(scene, space.way_of(scene, pc)) or all(npc.secret for npc in npcs)
        found.append(Modifier(s.COVERED.name, 1, dice=True, secret=secret))
    if close := [npc for npc in npcs if any(map(_is_close, space.glimpses(scene, npc, pc)))]:
        found.append(Modifier("close", -1, dice=True, secret=all(npc.secret for npc in close)))
    return found


def _map_covers(scene: Scene, pc: Piece, npcs: list[Piece]) -> bool:
    """Whether the map covers the PC: every step is in shadow or cover, or out of the sight of all these NPCs.

    Being out of sight counts only if at least one of the NPCs is on the map.
    """
    if all(space.ground_at(scene, step) for step in space.way_of(scene, pc)):
        return True
    glimpses = (glimpse for npc in npcs for glimpse in space.glimpses(scene, npc, pc))
    return any(npc.at for npc in npcs) and all(glimpse.ground or not glimpse.sight for glimpse in glimpses)


def _is_close(glimpse: space.Glimpse) -> bool:
    return glimpse.sight and glimpse.distance is not None and glimpse.distance <= SPITTING_DISTANCE
