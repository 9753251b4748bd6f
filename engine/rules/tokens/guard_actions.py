"""The verbs that the GM plays for one guard, and how a coordinated guard's partners follow it."""

from ...contract import Mode, Piece, Refusal, Scene, Targets, space, verb
from ...dice import parse_dice
from . import sheets as s
from .costs_and_rolls import PC_KEYS, has_acted, pay, use_action
from .detection import (
    alertness_check,
    check_each,
    end_if_all_fight,
    join_combat,
    look_around,
    near_pcs,
    searching_check,
)
from .senses import conscious_guards, must_see, require_awake
from .suspicion import meter_is_full, stance_after_distraction, take_stance

GUARD_DIE = ("resting", "slow", "fast", "observing", "searching", "distracted")
"""The stance on each face of the Guard Die, from face 1."""
DOES = {
    "resting": "rests",
    "slow": "patrols slowly",
    "fast": "patrols fast",
    "observing": "stops to observe",
    "searching": "searches",
    "distracted": "is distracted",
}
"""The phrase that tells of a guard taking each stance."""
ON_THE_MOVE = ("slow", "fast", "searching")
MOTIVATION_TO_INTERRUPT = 1

PACE = Mode("pace", "slow", ("slow", "fast"), "Fast takes 1 from Passive Alertness.")

_PCS = Targets(("pc",))
_ONE_PC = Targets(("pc",), least=1, most=1)


@verb(by=("npc",))
def rest(scene: Scene) -> None:
    """An Action that takes 2 from Passive Alertness."""
    _guard_action(scene, "resting")


@verb(by=("npc",))
def observe(scene: Scene) -> None:
    """An Action that adds 2 to Passive Alertness."""
    _guard_action(scene, "observing")


@verb(by=("npc",), keys=(PACE, space.GOAL), pc_keys=PC_KEYS)
def patrol(scene: Scene) -> None:
    """An Action: slowly, at half speed, or fast."""
    _guard_action(scene, scene[PACE])


@verb(by=("npc",))
def distracted(scene: Scene) -> None:
    """An Action that halves Passive Alertness."""
    _guard_action(scene, "distracted")


@verb(by=("npc",), targets=_PCS, keys=(space.GOAL,), pc_keys=PC_KEYS, aliases=("pursue",), stance="searching")
def search(scene: Scene) -> None:
    """An Action: the guard rolls Searching from now on. It looks at once for any PC named."""
    _guard_action(scene, "searching")


@verb(by=("npc",))
def random(scene: Scene) -> None:
    """An Action chosen by the Guard Die."""
    face = scene.roll(scene.actor, "the Guard Die", parse_dice("1d6")).total()
    if not 1 <= face <= len(GUARD_DIE):
        raise Refusal(f"The Guard Die has no face {face}.", "It shows 1 to 6.", word=str(face))
    _guard_action(scene, GUARD_DIE[face - 1])


@verb(by=("npc",), targets=_PCS, pc_keys=PC_KEYS)
def notice(scene: Scene) -> None:
    """No Action: an Alertness roll against the stealth total of the PCs named, or else of those near."""
    guard = require_awake(scene, scene.actor)
    scene.act(guard, "looks around")
    if not (pcs := scene.targets or near_pcs(scene, guard)):
        scene.remark(f"No PC is known to be near {guard.name}. Name one to make the roll.")
    check_each(scene, guard, pcs, alertness_check)
    if guard.state == "searching":
        scene.remark(f"{guard.name} is searching. Its `search` rolls Searching instead, even against concealment.")


@verb(by=("npc",), targets=_ONE_PC, pc_keys=PC_KEYS)
def interrupt(scene: Scene) -> None:
    """On a full meter, a guard who heard a noise this round spends 1 Motivation to search for the PC at once."""
    guard, (pc,) = require_awake(scene, scene.actor), scene.targets
    memo = scene.recall(guard, s.GuardMemo)
    if not meter_is_full(scene):
        scene.refuse("Guards interrupt only when the Suspicion Meter is full.")
    if memo.heard_round != scene.encounter.round:
        scene.refuse(f"{guard.name} has heard no noise this round.")
    scene.act(guard, "rushes towards the noise")
    pay(scene, guard, "motivation", MOTIVATION_TO_INTERRUPT)
    take_stance(scene, guard, "searching")
    if memo.lead:
        space.head_for(scene, guard, memo.lead, scene.stat(guard, s.SPEED))
    searching_check(scene, guard, pc)


@verb(by=("npc",))
def alarm(scene: Scene) -> None:
    """An Action that ends the encounter, with the outcome `detected`."""
    scene.act(require_awake(scene, scene.actor), "raises the alarm")
    _act_in_stance(scene, scene.actor)
    scene.finish("detected")


@verb(by=("npc",), targets=_ONE_PC)
def attack(scene: Scene) -> None:
    """An Action that puts a PC in combat. Once all of them are, the outcome is `detected`."""
    guard, (pc,) = require_awake(scene, scene.actor), scene.targets
    must_see(scene, guard, pc)
    scene.act(guard, "attacks", [pc])
    _act_in_stance(scene, guard)
    join_combat(scene, pc, guard)
    end_if_all_fight(scene)


def _guard_action(scene: Scene, stance: str) -> None:
    """Play an Action that sets the guard's stance.

    If the guard moves on the map, it and each partner who comes along make a check for each near PC.
    """
    guard = require_awake(scene, scene.actor)
    scene.act(guard, DOES[stance], scene.targets, "for")
    reach = _reach_of_action(scene, guard, stance)
    use_action(scene, guard)
    take_stance(scene, guard, stance, told=False)
    space.walk(scene, guard, space.plan_way(scene, guard, reach))
    followers = call_partners(scene, guard) if stance in ON_THE_MOVE else []
    if scene[space.GOAL]:
        _bring_along(scene, guard, followers)
    check_each(scene, guard, scene.targets, searching_check)
    if scene[space.GOAL]:
        for looker in followers if scene.targets else [guard, *followers]:
            look_around(scene, looker)


def _reach_of_action(scene: Scene, guard: Piece, stance: str) -> int:
    """The squares that one Action covers. Slow is half speed, with any odd square added to the second Action."""
    speed = scene.stat(guard, s.SPEED)
    return (speed + has_acted(guard)) // 2 if stance == "slow" else speed


def _bring_along(scene: Scene, leader: Piece, followers: list[Piece]) -> None:
    """Move the leader's partners with it. This costs them no Action, but `guards` does not move them again."""
    for follower in followers:
        keep_up(scene, follower, leader, scene.stat(follower, s.SPEED))
        scene.update_memo(follower, s.GuardMemo, followed_round=scene.encounter.round, due=False)


def _act_in_stance(scene: Scene, guard: Piece) -> None:
    """Use an Action that sets no stance of its own. It still ends a distraction."""
    use_action(scene, guard)
    take_stance(scene, guard, stance_after_distraction(scene, guard), told=False)


# Coordinated guards, who travel together


def group_of(scene: Scene, guard: Piece) -> list[Piece]:
    """The guard, followed by all the guards who travel with it."""
    pairs, group = _pairs(scene), [guard]
    for member in group:  # the list grows as partners of partners are found
        for pair in pairs:
            if member in pair:
                group += [other for other in pair if other not in group]
    return group


def call_partners(scene: Scene, leader: Piece) -> list[Piece]:
    """Give the leader's stance to its partners, and return those who take it.

    A partner who is distracted, or knows of an intruder, does not follow.
    """
    partners = group_of(scene, leader)[1:]
    followers = [one for one in partners if one.state != "distracted" and not space.knows_of_intruder(scene, one)]
    for follower in followers:
        take_stance(scene, follower, leader.state, "coordinated")
    return followers


def keep_up(scene: Scene, follower: Piece, leader: Piece, reach: int) -> None:
    if leader.at:
        space.head_for(scene, follower, leader.at, reach)


def _pairs(scene: Scene) -> list[tuple[Piece, Piece]]:
    """The pairs of guards who travel together.

    A coordinated guard goes with its `partner`, or else the next unpaired coordinated guard, or else the nearest guard.
    """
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
