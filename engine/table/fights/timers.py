"""When timed conditions end.

A timer waits for a place in the turn order, and not for a turn, so it ends on time even if its piece is down or gone.
For a piece that has no place, the turn spans the whole round.
"""

from collections.abc import Callable

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.pieces import Piece, Seat, Timer
from ....projections.board.turn_order import still_to_come
from ...contract import Scene
from .held_conditions import lower_dormant_flags, set_held


def set_timer(scene: Scene, piece: Piece, condition: str, timer: Timer | None, *, told: bool = False) -> None:
    if timer != piece.timers.get(condition):
        minutes = timer.minute - scene.board.minutes if timer and timer.minute else 0
        scene.emit(ev.TimerSet(piece.id, condition, timer, minutes, told=told))


def end_by_the_clock(scene: Scene) -> None:
    """End the conditions whose minute or round has come, even if the GM set the clock or the round by hand."""
    now = scene.encounter

    def is_due(timer: Timer) -> bool:
        if timer.minute is not None:
            return timer.minute <= now.minutes
        waits_for_place = _seat_of(scene, timer) is not None
        return timer.round is not None and timer.round + waits_for_place <= now.round

    _end(scene, is_due)


def end_with_turn(scene: Scene, whose: Piece | None = None) -> None:
    """End the conditions that last until the end of a piece's turn. By default, that is the present turn."""
    key = whose.id if whose else scene.encounter.turn
    _end(scene, lambda timer: timer.begun and timer.other == key)


def end_up_to(scene: Scene, taker: Piece | None) -> None:
    """End the conditions that wait for a place in the order which the turn now passes.

    Those are the places up to and including that of `taker` or, without one, all that are left in the round.
    """
    now, later = scene.encounter, [piece.id for piece in still_to_come(scene.board)]

    def comes_up(timer: Timer) -> bool:
        seat = _seat_of(scene, timer)
        if seat is None or (taker and seat.rank > now.order[taker.id].rank):
            return False
        if timer.round is not None:
            return timer.round <= now.round
        return timer.other in later if timer.other in now.order else not now.place or seat.rank > now.place.rank

    _begin_turns(scene, lambda timer: taker is not None and timer.other == taker.id)
    _end(scene, lambda timer: comes_up(timer) and not timer.begun)


def end_with_round(scene: Scene) -> None:
    _end(scene, lambda timer: timer.begun)
    end_up_to(scene, None)


def end_as_round_begins(scene: Scene) -> None:
    def spans_the_round(timer: Timer) -> bool:
        return timer.other is not None and timer.round is None and _seat_of(scene, timer) is None

    end_by_the_clock(scene)
    _begin_turns(scene, spans_the_round)
    _end(scene, lambda timer: spans_the_round(timer) and not timer.begun)


def _seat_of(scene: Scene, timer: Timer) -> Seat | None:
    order = scene.encounter.order
    return order.get(timer.other, timer.seat) if timer.other and order else None


def _running(scene: Scene) -> list[tuple[Piece, str, Timer]]:
    pieces = scene.board.pieces.values()
    return [(piece, *timed) for piece in pieces if piece.timers for timed in piece.timers.items()]


def _begin_turns(scene: Scene, begins: Callable[[Timer], bool]) -> None:
    for piece, condition, timer in _running(scene):
        if timer.through_turn and begins(timer):
            set_timer(scene, piece, condition, replace(timer, begun=True))


def _end(scene: Scene, is_due: Callable[[Timer], bool]) -> None:
    for piece, condition, timer in _running(scene):
        if is_due(timer):
            set_timer(scene, piece, condition, None)
            set_held(scene, piece, condition, False)
            lower_dormant_flags(scene, piece, condition)
