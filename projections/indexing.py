"""What the index holds for each entry, and building it again from the events."""

from collections.abc import Iterable

from ..journal import events as ev
from ..journal.entries import BATCH
from ..journal.events import Event, pieces_in
from ..journal.index import IndexRow, TermKind
from ..journal.integrity import checked_entries
from ..journal.journal import Journal
from ..journal.progress import Progress
from ..journal.text import fold_text
from .players import hides_something
from .replay import fold_entry, has_snapshot, snapshot_of, visit

_WORDED = {ev.Joined, ev.Renamed, ev.ItemMoved, ev.Noted, ev.Disclosed, ev.SessionBegan, ev.EncounterStarted}


def search_term(text: str) -> str:
    return " ".join(fold_text(text).split())


def marks_of(number: int, command_id: int, events: Iterable[Event]) -> set[IndexRow]:
    marks: set[IndexRow] = set()
    pieces: list[str] = []
    for event in events:
        if event.told:
            pieces += pieces_in(event)
        if event.visibility == "secret":
            marks.add(("secret", str(command_id), number, ""))
        if type(event) in _WORDED:
            marks.update(_word_marks(number, command_id, event))
    for piece in set(pieces):
        marks.add(("piece", piece, number, ""))
    return marks


def _word_marks(number: int, command_id: int, event: Event) -> list[IndexRow]:
    kind, texts = words_in(event)
    piece = getattr(event, "piece", "") if kind == "name" else ""
    marks: list[IndexRow] = [(kind, search_term(text), number, piece) for text in texts]
    if isinstance(event, ev.SessionBegan):
        marks.append(("session", "", number, ""))
    elif isinstance(event, ev.EncounterStarted):
        marks.append(("start", "", number, ""))
    if hides_something(event):
        marks.append(("secret", str(command_id), number, ""))
    return marks


def words_in(event: Event) -> tuple[TermKind, Iterable[str]]:
    match event:
        case ev.Joined(record=record):
            return "name", filter(None, (record.name, record.known_as))
        case ev.Renamed(after=after, seen_after=seen):
            return "name", filter(None, (after, seen))
        case ev.ItemMoved(before=before, after=after):
            return "item", [item.name for item in (before, after) if item]
        case ev.Noted(text):
            return "note", [text]
        case ev.Disclosed(sentences):
            return "note", [" ".join(sentences)]
        case ev.SessionBegan(session):
            return "note", [session.title]
        case ev.EncounterStarted(name):
            return "note", [name]
        case _:
            return "note", []


def reindex(journal: Journal, progress: Progress) -> None:
    """Build the snapshots and marks afresh, inside the caller's transaction."""
    journal.index.clear()
    last, _ = journal.entries.newest()
    marks: list[IndexRow] = []
    for entry, board in visit(journal, checked_entries(journal, last)):
        events = entry.decode_events()
        fold_entry(board, entry, events)
        if has_snapshot(entry):
            journal.index.add_snapshot(entry.number, snapshot_of(board))
        marks += marks_of(entry.number, entry.decode_command().id, events)
        if len(marks) >= BATCH:
            journal.index.add_marks(marks)
            marks.clear()
        progress(entry.number, last)
    journal.index.add_marks(marks)
