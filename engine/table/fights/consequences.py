"""What follows from a line under any rules, whichever verb it was: who goes down, whose turn passes, what runs out."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from ....journal import events as ev
from ....journal.pieces import ALLY, DOWN, HP, Piece, held_by
from ...contract import Scene, space
from ..observers import follow_known, follow_sight
from ..shown_wounds import show_wounds
from . import timers, turns, wounds


def follow_line(scene: Scene, first_event: int) -> None:
    # The list grows as this runs, so a consequence can have consequences of its own.
    for event in islice(scene.events, first_event, None):
        if follow := _FOLLOWS.get(type(event)):
            follow(scene, event)
    if scene.system.on_sight:
        follow_sight(scene, scene.system.on_sight, first_event)
    if scene.system.labels.towards:
        follow_known(scene, first_event)


def _pool_changed(scene: Scene, event: ev.PoolChanged) -> None:
    if event.pool == HP and (piece := scene.board.pieces.get(event.piece)):
        _hp_changed(scene, piece, event.after - event.before)


def _pool_reshaped(scene: Scene, event: ev.Tracked | ev.Untracked) -> None:
    if event.name == HP and (piece := scene.board.pieces.get(event.piece or "")):
        _hp_changed(scene, piece, 0)


def _joined(scene: Scene, event: ev.Joined) -> None:
    if HP not in event.record.pools or not (piece := scene.board.pieces.get(event.piece)):
        return
    if piece.known_as:  # its wounds are not shown, since they would tell players who is under the disguise
        wounds.follow_hp(scene, piece, rose=False)
    else:
        _hp_changed(scene, piece, 0)


def _hp_changed(scene: Scene, piece: Piece, by: int) -> None:
    wounds.follow_hp(scene, piece, rose=by > 0)
    if by < 0 and piece.pools[HP].value <= 0:
        timers.set_timer(scene, piece, DOWN, None)  # a piece that was down for a time now stays down
    if piece.kind == "npc" and (piece.secret or not scene.secret):
        show_wounds(scene, piece, fell=by < 0)


def _condition_changed(scene: Scene, event: ev.ConditionChanged) -> None:
    piece = scene.board.pieces.get(event.piece)
    if piece is None:
        return
    _drop_idle_timer(scene, piece, event.condition)
    if event.condition == DOWN:
        scene.system.on_down(scene, piece)
        space.step_aside(scene, piece)
        if piece.kind == "npc":
            show_wounds(scene, piece)
    if event.condition in (DOWN, ALLY) and event.held and piece.kind == "npc":
        scene.lose_track(piece)
        scene.system.on_leave(scene, piece)


def _stat_set(scene: Scene, event: ev.StatSet) -> None:
    if piece := scene.board.pieces.get(event.piece):
        _drop_idle_timer(scene, piece, event.stat)


def _drop_idle_timer(scene: Scene, piece: Piece, condition: str) -> None:
    if condition in piece.timers and condition not in held_by(piece):
        timers.set_timer(scene, piece, condition, None)


def _left(scene: Scene, event: ev.Left) -> None:
    if scene.board.encounter and event.piece in scene.encounter.order:
        scene.emit(ev.Seated(event.piece, None, told=False))


def _seated(scene: Scene, _: ev.Seated) -> None:
    """Pass the turn on if the piece whose turn it is has left the order."""
    now = scene.encounter
    is_settled = now.order.keys() <= scene.board.pieces.keys()
    if is_settled and now.turn and now.turn not in now.order:
        turns.pass_turn_on(scene)


def _clock_moved(scene: Scene, _: ev.TimePassed | ev.RoundBegan) -> None:
    timers.end_by_the_clock(scene)


def _encounter_ended(scene: Scene, _: ev.EncounterEnded) -> None:
    if scene.encounter.outcome:
        turns.clear_order(scene, told=False)


_FOLLOWS: dict[type, Callable[[Scene, Any], None]] = {
    ev.PoolChanged: _pool_changed,
    ev.Tracked: _pool_reshaped,
    ev.Untracked: _pool_reshaped,
    ev.Joined: _joined,
    ev.ConditionChanged: _condition_changed,
    ev.StatSet: _stat_set,
    ev.Left: _left,
    ev.Seated: _seated,
    ev.TimePassed: _clock_moved,
    ev.RoundBegan: _clock_moved,
    ev.EncounterEnded: _encounter_ended,
}
