"""How NPCs gain and lose Alert."""

from ...contract import Duration, Flag, Piece, Refusal, Scene, Targets, space, verb
from . import sheets as s
from .covert_tests import SHOOTING_DISTANCE

RECRUITED_ALERT = 1
ALERT_FROM_EVIDENCE = 2
ALERT_ON_SHIFT = 1

EVIDENCE = Flag("evidence", "They find cause for concern themselves, and gain 2.")
LENGTH = Duration("length", 60, "How long the shift lasts. A default is in minutes.")


def alert_of(npc: Piece) -> int:
    """The NPC's Alert, capped at 2. The GM can raise the pool's maximum, but the rules go no higher."""
    return min(npc.pools["alert"].value, s.MOST_ALERT)


def is_alarmed(npc: Piece) -> bool:
    return alert_of(npc) == s.MOST_ALERT


def gain_alert(scene: Scene, npc: Piece, stacks: int) -> int:
    """Add stacks of Alert to an NPC. Returns how many of them overflow the maximum."""
    if not stacks:
        return 0
    overflow = max(alert_of(npc) + stacks - s.MOST_ALERT, 0)
    scene.adjust_pool(npc, "alert", stacks - overflow, "", told=False)
    restart_fade(scene, npc)
    set_state_from_alert(scene, npc)
    return overflow


def _lose_alert(scene: Scene, npc: Piece, stacks: int, when: int) -> None:
    """Take stacks of Alert from an NPC. It keeps the last one if it is still on a guard shift at minute `when`."""
    floor = ALERT_ON_SHIFT if when < scene.recall(npc, s.NpcMemo).shift_ends else 0
    if alert_of(npc) > floor:
        scene.set_pool(npc, "alert", max(alert_of(npc) - stacks, floor), "", told=False)
        set_state_from_alert(scene, npc)


def restart_fade(scene: Scene, npc: Piece) -> None:
    scene.update_memo(npc, s.NpcMemo, since=scene.encounter.minutes)


def set_state_from_alert(scene: Scene, npc: Piece) -> None:
    """Give the NPC the state for its Alert. Below 2 it stops being aware, and at 0 it forgets its lead."""
    if not alert_of(npc):
        scene.update_memo(npc, s.NpcMemo, lead=None)
    was_aware = npc.state == "aware"
    if not (was_aware and is_alarmed(npc)):
        scene.set_state(npc, s.STATE_BY_ALERT[alert_of(npc)], f"Alert {alert_of(npc)}")
        if was_aware:
            lose_track(scene, npc)


def raise_to_alarmed(scene: Scene, npc: Piece) -> None:
    scene.adjust_pool(npc, "alert", s.MOST_ALERT - alert_of(npc), "", told=False)
    scene.set_state(npc, s.STATE_BY_ALERT[alert_of(npc)], f"Alert {alert_of(npc)}")
    restart_fade(scene, npc)


def become_aware(scene: Scene, npc: Piece, pc: Piece) -> None:
    gain_alert(scene, npc, s.MOST_ALERT - alert_of(npc))
    scene.set_state(npc, "aware")
    scene.set_noticed(pc, npc, True, told=False)


def lose_track(scene: Scene, npc: Piece) -> None:
    """Make the NPC forget the PCs that it has noticed. A PC whom no other NPC has noticed is undetected again."""
    for pc in scene.board.pieces.values():
        if npc.id in pc.noticed_by:
            scene.set_noticed(pc, npc, False, told=False)
            if not pc.noticed_by:
                scene.set_state(pc, "undetected")


def fade(scene: Scene) -> None:
    """Take a stack from each NPC for every full `fade` period since it last gained Alert."""
    period, now = scene.option(s.FADE), scene.encounter.minutes
    for npc in filter(alert_of, scene.npcs):
        since = scene.recall(npc, s.NpcMemo).since
        if periods := (now - since) // period:
            last_fade = since + periods * period
            _lose_alert(scene, npc, periods, last_fade)
            scene.update_memo(npc, s.NpcMemo, since=last_fade)


@verb(by=("npc",), targets=Targets(("npc",), least=1), keys=(EVIDENCE,))
def recruit(scene: Scene) -> None:
    """An NPC at Alert 2 seeks help from allies in sight or earshot. Each gains 1 Alert, up to 2."""
    npc = scene.actor
    if npc in scene.targets:
        raise Refusal(f"{npc.name} cannot recruit {npc.name}.", "Name the allies that it calls on.")
    if not is_alarmed(npc):
        scene.refuse(f"{npc.name} is at Alert {alert_of(npc)}, and seeks help only at 2.")
    for ally in scene.targets:
        if space.walled_off(scene, npc, ally) and (space.distance(scene, npc, ally) or 0) > SHOOTING_DISTANCE:
            scene.refuse(f"{ally.name} is out of {npc.name}'s sight, and beyond {SHOOTING_DISTANCE}u.", "`move` first.")
    scene.act(npc, "seeks help from", scene.targets)
    for ally in scene.watching(scene.targets):
        gain_alert(scene, ally, ALERT_FROM_EVIDENCE if scene[EVIDENCE] else RECRUITED_ALERT)
        if not scene.recall(ally, s.NpcMemo).lead:
            scene.update_memo(ally, s.NpcMemo, lead=scene.recall(npc, s.NpcMemo).lead)


@verb(by=("npc",))
def calm(scene: Scene) -> None:
    """A fruitless search or a good excuse takes 1 Alert."""
    npc = scene.actor
    scene.act(npc, "calms down")
    before = alert_of(npc)
    _lose_alert(scene, npc, 1, scene.encounter.minutes)
    if before and alert_of(npc) == before:
        scene.remark(f"{npc.name} is on a shift, which holds it at Alert {before}.")


@verb(by=("npc",), keys=(LENGTH,))
def shift(scene: Scene) -> None:
    """Starts a guard shift, an hour by default, which holds Alert at 1 or more while it lasts."""
    npc = scene.actor
    scene.act(npc, "starts a guard shift")
    gain_alert(scene, npc, max(ALERT_ON_SHIFT - alert_of(npc), 0))
    scene.update_memo(npc, s.NpcMemo, shift_ends=scene.encounter.minutes + scene[LENGTH])
