"""Entries as steps of a story, for the GM or for players."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from ...journal import events as ev
from ...journal.entries import Entry, Lineage
from ...journal.events import PIECE_FIELDS, Event, pieces_in
from ...journal.fog import IN_VIEW
from ...journal.journal import Journal
from ...journal.pieces import Piece, Session, Timer
from ..board import Board, deep_copy
from ..board.fog import is_unseen
from ..players.states import public_state
from ..players.view import hides_something, public_event, public_titles
from ..text.clause import Clause
from ..text.sentences import clause_of
from .replay import fold_entry, visit

_QUOTED_ID = re.compile(rb'(?<!\\)"([\w-]+\.\d+)"')


class Beat(NamedTuple):
    """An event with names in place of piece ids, and its sentence, if the story tells it."""

    event: Event
    text: str
    secret: bool = False
    """Whether some or all of it was kept from players as a secret."""
    unseen: bool = False
    """Whether players missed it only because it was out of their sight: in the fog, or among an NPC's items."""
    revealed: bool = False
    """Whether it was a secret that `reveal` has told since."""
    clause: Clause | None = None
    """The parts from which `text` was worded, for a recap to word in its own way."""

    @property
    def is_still_secret(self) -> bool:
        return self.secret and not self.revealed

    def json(self) -> dict[str, Any]:
        data: dict[str, Any] = msgspec.to_builtins(self.event, builtin_types=[msgspec.Raw])
        return {**data, "text": self.text}


class Step(NamedTuple):
    """One entry, as the story tells it. A step for players has no number, line or time."""

    entry: int | None
    line: str | None
    at: str | None
    beats: list[Beat]
    session: Session | None
    encounter: str | None
    round: int | None

    @property
    def events(self) -> list[Event]:
        return [beat.event for beat in self.beats]

    @property
    def text(self) -> str:
        return " ".join(beat.text for beat in self.beats if beat.text)

    def json(self) -> dict[str, Any]:
        known = {} if self.entry is None else {"entry": self.entry, "line": self.line}
        return {
            **known,
            "session": self.session and self.session.number,
            "encounter": self.encounter,
            "round": self.round,
            "text": self.text,
            "events": [beat.json() for beat in self.beats],
        }


def tell(entry: Entry, events: Iterable[Event], board: Board, *, players: bool = False) -> Step:
    """Fold an entry's events onto the board before it, and say what happened."""
    beats: list[Beat] = []
    for event in events:
        fold_entry(board, entry, (event,))
        shown = public_event(event, board) if players else _named(event, board)
        if isinstance(shown, ev.Joined | ev.EncounterStarted):
            shown = deep_copy(shown)  # the board holds their dictionaries too
        if shown:
            clause = clause_of(shown, board.labels) if shown.told else None
            secret = not players and _is_kept_back(event, board)
            unseen = not (players or secret) and _is_unseen(event, board)
            beats.append(Beat(shown, clause.sentence() if clause else "", secret, unseen, False, clause))
    if players:
        return _step(None, _explained(beats, board), board)
    return _step(entry, _sightings_first(_still_unseen(beats)) if board.fog else beats, board)


def walk(
    journal: Journal, lineage: Lineage, *, players: bool = False, known: tuple[int, Board] | None = None
) -> Iterator[tuple[Step, Board]]:
    """Yield each step with the GM's board just after it. The same board is changed as the walk goes on."""
    for entry, board in visit(journal, journal.entries.read(lineage), known):
        step = tell(entry, entry.decode_events(), board, players=players)
        if step.beats or not players:
            yield step, board


def steps(
    journal: Journal, lineage: Lineage, *, players: bool = False, known: tuple[int, Board] | None = None
) -> Iterator[Step]:
    return (step for step, _ in walk(journal, lineage, players=players, known=known))


def _step(entry: Entry | None, beats: list[Beat], board: Board) -> Step:
    encounter = board.encounter
    if encounter and encounter.outcome and not any(isinstance(beat.event, ev.EncounterEnded) for beat in beats):
        encounter = None  # it was over before this step
    name, round_ = (encounter.name, encounter.round) if encounter else (None, None)
    if entry is None:
        session, title = public_titles(board)
        return Step(None, None, None, beats, session, name and title, round_)
    return Step(entry.number, entry.line, entry.at, beats, board.session, name, round_)


def _named(event: Event, board: Board) -> Event:
    """The event with a name in place of each piece's id."""
    names = _held_within(event, board)
    for field in PIECE_FIELDS:
        if not (held := getattr(event, field, None)):
            continue
        if isinstance(held, str):
            names[field] = board.piece(held).name
        else:
            names[field] = tuple(board.piece(key).name for key in held)
    return replace(event, **names)


def _held_within(event: Event, board: Board) -> dict[str, object]:
    """The fields of an event that hold pieces' ids inside other values, with names in place of those ids."""
    match event:
        case ev.StatSet(before=before, after=after):
            return {"before": before and board.shown(before), "after": after and board.shown(after)}
        case ev.MemoKept(memo=memo):
            return {"memo": _named_memo(memo, board)}
        case ev.TimerSet(timer=timer):
            return {"timer": timer and _named_timer(timer, board)}
        case ev.Joined(record=record):
            return {"record": _named_piece(record, board)}
        case ev.EncounterStarted(party=party):
            return {"party": tuple(_named_piece(pc, board) for pc in party)}
        case _:
            return {}


def _named_piece(piece: Piece, board: Board) -> Piece:
    return replace(
        piece,
        id=piece.name,
        noticed_by=tuple(str(board.shown(key)) for key in piece.noticed_by),
        known_by={str(board.shown(key)): state for key, state in piece.known_by.items()},
        sheets={name: {k: board.shown(v) for k, v in stats.items()} for name, stats in piece.sheets.items()},
        bearings={str(board.shown(key)): bearing for key, bearing in piece.bearings.items()},
        memo=_named_memo(piece.memo, board),
        timers={condition: _named_timer(timer, board) for condition, timer in piece.timers.items()},
    )


def _named_timer(timer: Timer, board: Board) -> Timer:
    return replace(timer, other=timer.other and board.piece(timer.other).name)


def _named_memo(memo: msgspec.Raw, board: Board) -> msgspec.Raw:
    def name(quoted_id: re.Match[bytes]) -> bytes:
        return msgspec.json.encode(board.shown(quoted_id[1].decode()))

    return msgspec.Raw(_QUOTED_ID.sub(name, bytes(memo)))


def _is_kept_back(event: Event, board: Board) -> bool:
    return (
        event.visibility != "public"
        or hides_something(event)
        or (type(event) is ev.StateChanged and not public_state(board.piece(event.piece), event.after, board.labels))
        or (isinstance(event, ev.Acted | ev.ItemMoved) and any(board.piece(key).secret for key in pieces_in(event)))
    )


def _is_unseen(event: Event, board: Board) -> bool:
    if type(event) is ev.ItemMoved:
        return public_event(event, board) is None
    key = getattr(event, "piece", None)
    if board.fog is None or key is None or isinstance(event, ev.FogEvent):
        return False
    return is_unseen(board.piece(key), board.fog) and (type(event) is ev.TurnBegan or not public_event(event, board))


def _still_unseen(beats: list[Beat]) -> list[Beat]:
    """Clear `unseen` for what a piece does on its way into view, or the GM would think that it is still hidden."""
    in_view, marked = set[str](), list[Beat]()
    for beat in reversed(beats):
        if isinstance(beat.event, ev.Sighted) and beat.event.after in IN_VIEW:
            in_view.add(beat.event.piece)
        marked.append(beat._replace(unseen=False) if getattr(beat.event, "piece", None) in in_view else beat)
    return marked[::-1]


def _sightings_first(beats: list[Beat]) -> list[Beat]:
    """Tell that a piece comes into view before telling its move.

    The events are stored in the other order, so that players do not get the whole of the move.
    """
    for place in range(len(beats) - 2):
        match [beat.event for beat in beats[place : place + 3]]:
            case [ev.Moved(mover), ev.Sighted(piece), ev.SeenMoving()] if mover == piece:
                beats[place], beats[place + 1] = beats[place + 1], beats[place]
            case _:
                pass
    return beats


def _explained(beats: list[Beat], board: Board) -> list[Beat]:
    """If none of the players' beats has a sentence, give each of them one.

    A change is usually left for its action to explain, but players do not get that action when it is secret.
    """
    if any(beat.text for beat in beats):
        return beats
    told = ((beat.event, clause_of(beat.event, board.labels)) for beat in beats)
    return [Beat(event, clause.sentence() if clause else "", clause=clause) for event, clause in told]
