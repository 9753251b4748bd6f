"""The whole of the guards' turn in one line."""

from ...contract import Piece, Scene, Square, space, verb
from . import sheets as s
from .guards import DOES, ON_THE_MOVE, look_around, near_pcs, speed_in
from .partners import group_of, keep_up
from .rounds import end_turn
from .senses import conscious_guards
from .suspicion import take_stance
from .turns import has_acted, use_action


@verb()
def guards(scene: Scene) -> None:
    """The turn of every guard who has not acted: patrols, searches and checks. It stops for a choice, then goes on."""
    waiting = [guard for guard in conscious_guards(scene) if not has_acted(guard)]
    if not waiting:
        scene.refuse("No guard is waiting to act this round.", "`round` begins the next.")
        waiting = conscious_guards(scene)
    scene.resolve(None, "The guards take their turn")
    _play_turns(scene, waiting)


def resume_guards_turn(scene: Scene) -> None:
    if not scene.board.choices:
        _play_turns(scene, [guard for guard in conscious_guards(scene) if scene.recall(guard, s.GuardMemo).due])


def _play_turns(scene: Scene, waiting: list[Piece]) -> None:
    """Guards who travel together move together, and then each looks around."""
    while waiting and not scene.board.choices and not scene.encounter.outcome:
        group = [guard for guard in group_of(scene, waiting[0]) if guard in waiting]
        waiting = [guard for guard in waiting if guard not in group]
        _move_group(scene, group)
        for guard in group:
            scene.update_memo(guard, s.GuardMemo, due=False)
            end_turn(scene, guard)
            look_around(scene, guard, near_pcs(scene, guard))
    for guard in waiting:
        scene.update_memo(guard, s.GuardMemo, due=True)


def _move_group(scene: Scene, group: list[Piece]) -> None:
    """A searcher leads, or else a guard with a route."""
    searchers = [guard for guard in group if guard.state == "searching" or "will_search" in guard.conditions]
    movers = [guard for guard in group if guard in searchers or guard.state in ON_THE_MOVE]
    if not movers:
        return
    leader = (searchers or [guard for guard in movers if guard.route] or movers)[0]
    stance = "searching" if searchers else leader.state
    _set_out(scene, leader, stance)
    if searchers and (lead := _lead_of(scene, leader)):
        space.head_for(scene, leader, lead, speed_in(scene, leader, stance))
    else:
        space.patrol(scene, leader, speed_in(scene, leader, stance))
    for follower in movers:
        if follower is not leader:
            _set_out(scene, follower, stance)
            keep_up(scene, follower, leader)


def _set_out(scene: Scene, guard: Piece, stance: str) -> None:
    scene.act(guard, DOES[stance])
    use_action(scene, guard)
    take_stance(scene, guard, stance, told=False)


def _lead_of(scene: Scene, guard: Piece) -> Square | None:
    """The square to search: the guard's own lead, or else the last noise that any guard has heard."""
    memos = sorted((scene.recall(other, s.GuardMemo) for other in scene.npcs), key=lambda memo: -memo.heard_round)
    return scene.recall(guard, s.GuardMemo).lead or next((memo.lead for memo in memos if memo.lead), None)
