"""The end of a turn and of a round, and the verb `guards`, which plays every guard's turn in one line."""

from ...contract import Piece, Scene, Square, space, verb
from . import sheets as s
from .costs_and_rolls import PC_KEYS, actions_a_round, has_acted, use_action
from .detection import look_around, make_waiting_checks
from .guard_actions import DOES, ON_THE_MOVE, call_partners, group_of, keep_up
from .senses import conscious_guards
from .suspicion import forget_distraction, raise_suspicion, stance_after_distraction, take_stance

# The end of a turn and of a round

SUSPICION_A_ROUND = 1


def end_turn(scene: Scene, piece: Piece) -> None:
    if piece.kind == "npc" and not has_acted(piece):
        scene.update_memo(piece, s.GuardMemo, idle_round=scene.encounter.round)
    scene.set_pool(piece, "actions", 0, "", told=False)


def end_round(scene: Scene) -> None:
    for guard in conscious_guards(scene):
        _settle_stance(scene, guard)
    for piece in scene.board.pieces.values():
        if piece.kind != "token":
            scene.set_pool(piece, "actions", actions_a_round(piece), "", told=False)
    raise_suspicion(scene, SUSPICION_A_ROUND, "the round ends")


def _settle_stance(scene: Scene, guard: Piece) -> None:
    """Update a guard's stance as the round ends.

    A guard who is marked `will_search` and took no Action starts searching. A distraction from the round before ends.
    """
    memo, now = scene.recall(guard, s.GuardMemo), scene.encounter.round
    took_no_action = not has_acted(guard) or memo.idle_round == now
    if took_no_action and "will_search" in guard.conditions:
        take_stance(scene, guard, "searching")
        call_partners(scene, guard)
    elif 0 < memo.distracted_until <= now:
        scene.set_state(guard, stance_after_distraction(scene, guard), "the distraction is over")
        forget_distraction(scene, guard)
    scene.update_memo(guard, s.GuardMemo, due=False, unchecked_way=None)


# The guards' turn


@verb(pc_keys=PC_KEYS)
def guards(scene: Scene) -> None:
    """The turn of every guard who has not acted: patrols, searches and checks. It stops for a choice, then goes on."""
    waiting = [guard for guard in conscious_guards(scene) if not _has_had_its_turn(scene, guard)]
    if not waiting and all(scene.recall(guard, s.GuardMemo).unchecked_way is None for guard in conscious_guards(scene)):
        scene.refuse("No guard is waiting to act this round.", "`round` begins the next.")
        waiting = conscious_guards(scene)
    scene.resolve(None, "The guards take their turn")
    _play_turns(scene, waiting)


def resume_guards_turn(scene: Scene) -> None:
    """Go on with a `guards` line that stopped for a choice, once every choice has been answered."""
    if not scene.board.choices:
        _play_turns(scene, [guard for guard in conscious_guards(scene) if scene.recall(guard, s.GuardMemo).due])


def _has_had_its_turn(scene: Scene, guard: Piece) -> bool:
    return has_acted(guard) or scene.recall(guard, s.GuardMemo).followed_round == scene.encounter.round


def _play_turns(scene: Scene, waiting: list[Piece]) -> None:
    """Play the waiting guards' turns until a choice stops them. Partners move together, and then each looks around."""
    make_waiting_checks(scene)
    while waiting and not scene.board.choices and not scene.encounter.outcome:
        group = group_of(scene, waiting[0])
        ready = [guard for guard in group if guard in waiting]
        waiting = [guard for guard in waiting if guard not in ready]
        _move_group(scene, group, ready)
        for guard in ready:
            scene.update_memo(guard, s.GuardMemo, due=False)
            end_turn(scene, guard)
            look_around(scene, guard)
    for guard in waiting:
        scene.update_memo(guard, s.GuardMemo, due=True)


def _move_group(scene: Scene, group: list[Piece], ready: list[Piece]) -> None:
    """Move the `ready` members of a group of partners.

    A guard who pursues an intruder leads, or else one who searches, or else one with a route. If any partner cannot
    move, the rest stay with it, unless one of them is pursuing.
    """
    pursuers = [guard for guard in ready if space.knows_of_intruder(scene, guard)]
    searchers = pursuers + [guard for guard in ready if guard not in pursuers and _searches(guard)]
    movers = _with_partners(searchers, ready) if searchers else _patrollers(ready)
    staying = [guard for guard in group if guard not in movers]
    if pursuers or not staying:
        _travel(scene, movers, "searching" if searchers else movers[0].state)
        return
    for guard in movers:
        if searchers:
            _set_out(scene, guard, "searching")
        scene.act(guard, "stays with", staying)


def _with_partners(searchers: list[Piece], ready: list[Piece]) -> list[Piece]:
    """The searchers, and the partners who go with them. A resting partner goes, but a distracted one does not."""
    return searchers + [guard for guard in ready if guard not in searchers and guard.state != "distracted"]


def _patrollers(ready: list[Piece]) -> list[Piece]:
    """The guards who are in a moving stance, starting with those who have a route."""
    return sorted((guard for guard in ready if guard.state in ON_THE_MOVE), key=lambda guard: not guard.route)


def _searches(guard: Piece) -> bool:
    return guard.state == "searching" or "will_search" in guard.conditions


def _travel(scene: Scene, movers: list[Piece], stance: str) -> None:
    """Move guards together. The first one leads, and goes no faster than the others can follow."""
    leader, start = movers[0], movers[0].at
    reach = min([_reach(scene, leader, stance), *(_reach(scene, other, "fast") for other in movers[1:] if other.at)])
    for guard in movers:
        _set_out(scene, guard, stance)
        if quarry := _quarry_of(scene, guard):
            space.close_in(scene, guard, quarry, _reach(scene, guard, stance))
        elif guard is not leader:
            if leader.at != start or stance == "searching":
                keep_up(scene, guard, leader, _reach(scene, guard, "fast"))
        elif stance == "searching" and (lead := _lead_of(scene, guard)):
            space.head_for(scene, guard, lead, reach)
        else:
            space.patrol(scene, guard, reach)


def _set_out(scene: Scene, guard: Piece, stance: str) -> None:
    scene.act(guard, "pursues" if space.knows_of_intruder(scene, guard) else DOES[stance])
    use_action(scene, guard)
    take_stance(scene, guard, stance, told=False)


def _reach(scene: Scene, guard: Piece, stance: str) -> int:
    """How many squares the guard covers in this stance, using all its Actions for the round."""
    return scene.stat(guard, s.SPEED) * actions_a_round(guard) // (2 if stance == "slow" else 1)


def _quarry_of(scene: Scene, guard: Piece) -> Square | None:
    """The square of the nearest PC that the guard is fighting, or else of the nearest that it has detected."""
    foes = [pc.at for pc in scene.pcs if guard.id in pc.noticed_by and "in_combat" in pc.conditions]
    return space.nearest(guard, foes) or space.quarry_of(scene, guard)


def _lead_of(scene: Scene, guard: Piece) -> Square | None:
    """The square to search: the guard's own lead, or else the last noise that any guard has heard."""
    lead = scene.recall(guard, s.GuardMemo).lead
    if lead is None:
        memos = (scene.recall(other, s.GuardMemo) for other in scene.npcs)
        latest = max((memo for memo in memos if memo.lead), key=lambda memo: memo.heard_round, default=None)
        lead = latest and latest.lead
    return lead if lead and space.terrain(scene).contains(lead) else None
