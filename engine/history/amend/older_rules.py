"""When a line that older rules decided can stand as it was played.

No old rule is kept, so an old line cannot be decided again as it once was. Instead, today's rules are asked twice:
with the edit and without it. If they answer alike, the edit has nothing to do with the line.
"""

import re
from collections.abc import Sequence

from ....journal import events as ev
from ....journal.errors import Refusal
from ....journal.events import Event, pieces_in
from ....journal.maps import Door
from ....journal.pieces import PARTY, Item, Piece, lasting
from ....projections.board import NO_RULES, Board
from ....projections.board.diff import renames
from ....projections.board.stacks import count_like
from ...play.referee import system_of
from ...rules.registry import system_named
from ...table.carry_over import equipped, outlasting

Decision = list[Event] | Refusal
"""What today's rules make of a line."""


def decided_alike(without: Decision, edited: Decision, old: Board, new: Board) -> bool:
    """Whether today's rules decide a line alike without the edit and with it.

    Remarks for the GM and the names in a refusal are ignored, since a renamed piece is no new result.
    """
    if isinstance(without, Refusal) and isinstance(edited, Refusal):
        return _renamed(without.cause, renames(old, new)) == edited.cause
    if isinstance(without, Refusal) or isinstance(edited, Refusal):
        return False
    return _without_remarks(without) == _without_remarks(edited)


def still_fit(events: Sequence[Event], old: Board, new: Board) -> bool:
    """Whether stored events can stand on the new board, because each value that they use or overwrite is unchanged."""
    return all(_overwritten_values(event, old) == _overwritten_values(event, new) for event in events)


def _renamed(text: str, names: dict[str, str]) -> str:
    if not names:
        return text
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda found: names[found[0]], text)


def _without_remarks(events: list[Event]) -> list[Event]:
    return [event for event in events if not isinstance(event, ev.Remarked | ev.Overruled)]


def _overwritten_values(event: Event, board: Board) -> object:
    """The values on the board that an event overwrites or rests on.

    They include whether its pieces are secret, since that decided whether the event is public.
    """
    pieces = [board.pieces.get(key) for key in pieces_in(event)]
    piece = board.pieces.get(getattr(event, "piece", None) or "")
    value = _of_piece(event, piece, board) if piece else None
    return [each and (each.kind, each.secret) for each in pieces], value, _of_table(event, board)


def _of_piece(event: Event, piece: Piece, board: Board) -> object:
    match event:
        case ev.PoolChanged(pool=name) | ev.Tracked(name=name) | ev.Untracked(name=name):
            return piece.pools.get(name)
        case ev.StateChanged():
            return piece.state
        case ev.ConditionChanged(condition=condition):
            return condition in piece.conditions, condition in piece.secret_conditions
        case ev.TimerSet(condition=condition):
            return piece.timers.get(condition)
        case ev.WoundsShown():
            return piece.wounds
        case ev.NoticeChanged(other=other):
            return other in piece.noticed_by
        case ev.KnownChanged(others=others):
            return [piece.known_by.get(other) for other in others]
        case ev.ChoiceChanged():
            return board.choices.get(piece.id)
        case ev.StatSet(sheet=sheet, stat=stat):
            return piece.sheets.get(sheet, {}).get(stat)
        case ev.BearingSet(other=other):
            return piece.bearings.get(other or PARTY)
        case ev.MemoKept():
            return piece.memo
        case ev.Moved():
            return piece.at
        case ev.RouteSet():
            return piece.route
        case ev.RouteShown():
            return piece.route, piece.known_route
        case ev.Renamed():
            return piece.name, piece.known_as
        case ev.Joined():
            return piece
        case _:
            return None


def _of_table(event: Event, board: Board) -> object:
    encounter = board.encounter
    match event:
        case ev.MeterMoved(meter=name) | ev.Tracked(piece=None, name=name) | ev.Untracked(piece=None, name=name):
            return board.meters.get(name)
        case ev.ItemMoved(other=str(giver), before=Item() as item):
            return giver in board.pieces and count_like(item, board.pieces[giver].items) >= item.count
        case ev.Seated() | ev.TurnBegan() | ev.OrderCleared():
            return encounter and (encounter.order, encounter.turn, encounter.place)
        case ev.RoundBegan() | ev.PhaseChanged() | ev.TimePassed() | ev.EncounterEnded():
            return encounter and (encounter.round, encounter.phase, encounter.minutes, encounter.outcome)
        case ev.SessionBegan():
            return board.session and board.session.number
        case ev.EncounterStarted():
            party = [_brought_forward(piece, board) for piece in board.pieces.values() if piece.kind == "pc"]
            return party, lasting(board.meters), board.session, encounter and encounter.number
        case ev.DoorChanged(before=Door() as door) | ev.LockFound(door=door):
            return board.map and board.map.find_door(door.id)
        case ev.DoorChanged():
            return board.map and ([door.id for door in board.map.doors], board.map.last_door)
        case ev.MapLaid() | ev.MapCut() | ev.RoomNamed():
            return board.map
        case ev.WallsBuilt() | ev.AreaMarked() | ev.Moved():
            return board.map and (board.map.width, board.map.height)
        case _:
            return None


def _brought_forward(pc: Piece, board: Board) -> Piece:
    """All that a PC takes into the next encounter, whichever rules that has."""
    return equipped(outlasting(pc, system_of(board), board.minutes), system_named(NO_RULES), {})
