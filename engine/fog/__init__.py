"""Fog: working out, after a line's rule, what the party has seen. No rule reads the result, so it decides nothing."""

from collections.abc import Iterable

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.events import Event
from ...journal.pieces import NO_MEMO, Piece
from ...projections.board import Board
from ..contract import System

_DRAWING = ("wall", "door", "window", "erase", "area", "room")


def with_fog(board: Board, command: Command, events: list[Event], system: System) -> list[Event]:
    """The events to store for a line: those of its rule, with the fog's between them.

    `board` is the board before it.
    """
    if board.encounter is None or board.encounter.fog == "off":
        return events
    kinds = set(map(type, events))
    if ev.EncounterStarted in kinds:
        return events
    if ev.MapLaid in kinds and any(type(event) is ev.MapLaid and event.visibility == "public" for event in events):
        return [*events, _fall(board)]
    if board.fog is None or _is_setting_up(board, command):
        return events
    # Imported late, since it loads the geometry that an encounter without a map never needs.
    from .step import under_fog

    sneaks = any(verb.sneaks and verb.name == command.verb for verb in system.verbs)
    return under_fog(board, command, events, system.hearing // system.square, sneaks)


def without_fog(events: Iterable[Event]) -> list[Event]:
    """The events that the rule decided, without those of the fog."""
    return [event for event in events if not isinstance(event, ev.FogEvent)]


def looks_alike(board: Board, other: Board) -> bool:
    """Whether the party would see the same of any line on both boards.

    It compares all but the values that the fog is known to ignore, so a field that is added later counts by default.
    """
    if len(board.pieces) != len(other.pieces) or _table_as_seen(board) != _table_as_seen(other):
        return False
    pairs = zip(board.pieces.values(), other.pieces.values(), strict=True)
    return all(_piece_as_seen(one) == _piece_as_seen(two) for one, two in pairs if one != two)


def _piece_as_seen(piece: Piece) -> Piece:
    return replace(piece, pools={}, items=(), sheets={}, bearings={}, memo=NO_MEMO, timers={}, wounds=None, known_by={})


def _table_as_seen(board: Board) -> Board:
    if encounter := board.encounter:
        # Only the gap between the two rounds matters, since it decides whether players are told of a hidden turn.
        gap = int(encounter.round != encounter.known_round)
        encounter = replace(encounter, name="", options={}, phase="", minutes=0, outcome=None, round=gap, known_round=0)
    return replace(board, session=None, encounter=encounter, meters={}, pieces={}, gone={}, choices={})


def _fall(board: Board) -> ev.FogFell:
    npcs = (npc for npc in board.pieces.values() if npc.kind == "npc" and not npc.secret)
    told_of = (npc.id for npc in npcs if board.fog is None or npc.id in board.fog.sightings)
    return ev.FogFell(tuple(told_of), visibility="gm")


def _is_setting_up(board: Board, command: Command) -> bool:
    """Whether the line only draws the map, before play has begun. Such lines come in thousands, and skip the fog."""
    return command.verb in _DRAWING and board.fog is not None and not board.fog.begun
