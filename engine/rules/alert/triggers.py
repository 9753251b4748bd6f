"""The actions that trigger a Covert Skill Test, by PCs and by NPCs, and what the test's result does."""

from ...contract import Flag, Mode, Number, OneOf, Piece, Scene, Square, Targets, Text, counted, space, verb
from . import sheets as s
from .alertness import alert_of, become_aware, gain_alert, is_alarmed
from .covert_tests import CIRCUMSTANCES, HIGH, covert_test, in_range
from .fights import in_a_fight

# A PC's actions

BANK = Flag("bank", "Keeps the test's stacks instead of using them, so each NPC gains the full Alert.")
SPEND = Number("spend", 0, 0, 1000, "Spends up to this many saved stacks, each preventing 1 Alert on one NPC.")
FROM = OneOf(
    "from", None, s.POOL_OF.values(), "The pool that pays once the matching one is empty. Otherwise the largest."
)
WAIVE = Flag("waive", "The GM skips the test: no Alert and no stacks.")
PLACE = Text("place", "Where it happens, for an NPC who comes to search.")
SILENT = Flag("silent", "A Silent Ability, which triggers nothing.")
SKILL = Mode("skill", "", s.POOL_OF, "The Covert Skill to test.", required=True)
POOL = Mode("pool", "", s.POOL_OF.values(), "The Covert Condition to spend.", required=True)
STACKS = Number("stacks", 1, 1, 1000, "How many.")

_WAIVED = "The test is waived."
REACTION = (*CIRCUMSTANCES, BANK, SPEND, FROM, WAIVE, PLACE)
_PAST = Targets(("npc",), link="past")


@verb(by=("pc",), targets=_PAST, keys=(space.GOAL, *REACTION), aliases=("move",))
def sneak(scene: Scene) -> None:
    """Moving triggers a Sneaking test. Each NPC in range gains 2 Alert on Low, 1 on Mixed and none on High."""
    pc = scene.actor
    scene.act(pc, "sneaks", scene.targets, "past")
    space.walk(scene, pc, space.plan_way(scene, pc, scene.stat(pc, s.PC_SPEED)))
    trigger(scene, pc, "sneaking", scene.targets or _npcs_in_range(scene, pc))


@verb(by=("pc",), targets=_PAST, keys=(SILENT, *REACTION))
def act(scene: Scene) -> None:
    """Any other Ability triggers a Subtlety test, unless it is silent."""
    scene.act(scene.actor, "does something silent" if scene[SILENT] else "does something", scene.targets, "near")
    if not scene[SILENT]:
        trigger(scene, scene.actor, "subtlety", scene.targets or _npcs_in_range(scene, scene.actor))


@verb(by=("pc",), targets=Targets(("npc",), link="from"), keys=REACTION)
def hide(scene: Scene) -> None:
    """An NPC who starts its turn in range, or comes into range, triggers a Hiding test."""
    scene.act(scene.actor, "hides", scene.targets, "from")
    trigger(scene, scene.actor, "hiding", scene.targets or _npcs_in_range(scene, scene.actor))


@verb(by=("pc",), keys=(SKILL, *CIRCUMSTANCES, WAIVE, PLACE))
def stealth(scene: Scene) -> None:
    """The Quick Action: banks 0, 1 or 2 stacks, and alerts nobody."""
    pc, skill = scene.actor, scene[SKILL]
    scene.act(pc, "uses Stealth")
    if scene[WAIVE]:
        scene.remark(_WAIVED)
        return
    stacks = covert_test(scene, pc, skill, [])
    scene.adjust_pool(pc, s.POOL_OF[skill], stacks, "")
    if stacks != HIGH:
        _leave_lead(scene, pc, skill, _npcs_in_range(scene, pc))


@verb(by=("pc",), keys=(POOL, STACKS))
def use(scene: Scene) -> None:
    """Spends a stack on an Ability."""
    pc, pool = scene.actor, scene[POOL]
    if scene[STACKS] > (held := pc.pools[pool].value):
        stacks = counted(held, *scene.system.labels.units[pool])
        scene.refuse(f"{pc.name} has {stacks}.", "`stealth` or `bank` earns some.")
    scene.act(pc, "empowers an Ability")
    scene.adjust_pool(pc, pool, -scene[STACKS], "")


def trigger(scene: Scene, pc: Piece, skill: str, npcs: list[Piece]) -> None:
    """Make one test against all these NPCs, and give them Alert. In a fight the PC banks the stacks instead."""
    npcs = scene.watching(npcs)
    if (waived := scene.said(pc, WAIVE)) or not npcs:
        scene.remark(_WAIVED if waived else "No NPC is in range, so there is no test.")
        return
    stacks, pool = covert_test(scene, pc, skill, npcs), s.POOL_OF[skill]
    if stacks != HIGH:
        _leave_lead(scene, pc, skill, npcs)
    if in_a_fight(scene):
        scene.adjust_pool(pc, pool, stacks, "banked")
    elif scene.said(pc, BANK):
        scene.adjust_pool(pc, pool, stacks, "banked")
        _leave_lead(scene, pc, skill, [npc for npc in npcs if not scene.recall(npc, s.NpcMemo).lead])
        _threaten(scene, pc, pool, npcs, scene.option(s.THREAT))
    else:
        _threaten(scene, pc, pool, npcs, max(scene.option(s.THREAT) - stacks, 0))


def _npcs_in_range(scene: Scene, pc: Piece) -> list[Piece]:
    return [npc for npc in scene.npcs if in_range(scene, npc, pc)]


def _leave_lead(scene: Scene, pc: Piece, skill: str, npcs: list[Piece]) -> None:
    """Record the PC's square, which these NPCs will search once they are alarmed."""
    lead = s.Lead(pc.id, skill, scene.encounter.round, scene.said(pc, PLACE), pc.at)
    for npc in npcs:
        scene.update_memo(npc, s.NpcMemo, lead=lead)


def _threaten(scene: Scene, pc: Piece, pool: str, npcs: list[Piece], alert: int) -> None:
    """Give each NPC this much Alert, less what the PC prevents by spending stacks.

    Spent stacks go to the most alert NPC first, until it gains nothing, and then to the next.
    """
    spent = _take_stacks(scene, pc, pool, min(scene.said(pc, SPEND), alert * len(npcs)), "spent")
    overflow = 0
    for npc in sorted(npcs, key=alert_of, reverse=True) if spent else npcs:
        prevented = min(spent, alert)
        spent -= prevented
        overflow += gain_alert(scene, npc, alert - prevented)
    if overflow:
        _overflow(scene, pc, pool, npcs, overflow)


def _overflow(scene: Scene, pc: Piece, pool: str, npcs: list[Piece], stacks: int) -> None:
    """Take a stack from the PC for each Alert beyond 2. If the skill's own pool is then empty, the PC is discovered."""
    _take_stacks(scene, pc, pool, stacks, "Alert overflows")
    if pc.pools[pool].value == 0:
        scene.set_state(pc, "discovered", f"Alert overflows, and no {pool.capitalize()} stack is left")
        for npc in filter(is_alarmed, npcs):
            become_aware(scene, npc, pc)


def _take_stacks(scene: Scene, pc: Piece, matching: str, stacks: int, cause: str) -> int:
    """Take up to this many stacks from the PC, and return how many were taken.

    Each comes from the `matching` pool if it can, then from the pool that `from=` names, then from the largest.
    """
    if not stacks:
        return 0
    held = {pool: pc.pools[pool].value for pool in s.POOL_OF.values()}
    taken = min(stacks, sum(held.values()))
    for _ in range(taken):
        order = (matching, scene.said(pc, FROM), max(held, key=held.__getitem__))
        held[next(pool for pool in order if pool and held[pool])] -= 1
    for pool, value in held.items():
        scene.set_pool(pc, pool, value, cause)
    return taken


# NPCs' moves


@verb(pc_keys=REACTION)
def guards(scene: Scene) -> None:
    """The NPCs' turn: the alarmed go to search, and the rest patrol. In a fight all go for the nearest PC. Each PC
    in range of any of their steps makes a Hiding test."""
    space.move_npcs(scene, s.NPC_SPEED, _destination)
    _pcs_in_range_hide(scene, scene.npcs)


@verb(by=("npc",), keys=(space.GOAL,), pc_keys=REACTION)
def move(scene: Scene) -> None:
    """One NPC's turn, steered by the GM. Each PC in range of any of its steps makes a Hiding test."""
    npc = scene.actor
    space.steer(scene, npc, scene.stat(npc, s.NPC_SPEED))
    _pcs_in_range_hide(scene, [npc])


def _destination(scene: Scene, npc: Piece) -> Square | None:
    """Where an NPC heads, or None if it keeps to its patrol. An alarmed NPC with nowhere to search stays put."""
    if in_a_fight(scene):
        return space.quarry_of(scene, npc) or space.nearest(npc, [pc.at for pc in scene.pcs]) or npc.at
    if not is_alarmed(npc):
        return None
    lead = scene.recall(npc, s.NpcMemo).lead
    return space.quarry_of(scene, npc) or (lead.at if lead else None) or npc.at


def _pcs_in_range_hide(scene: Scene, npcs: list[Piece]) -> None:
    """Make a Hiding test for each PC in range of these NPCs.

    An NPC who is already aware of the PC counts only in a fight, where the test can still earn stacks.
    """
    for pc in scene.pcs:
        counted = [npc for npc in npcs if in_a_fight(scene) or npc.id not in pc.noticed_by]
        if near := [npc for npc in counted if in_range(scene, npc, pc)]:
            trigger(scene, pc, "hiding", near)
