"""What the search index holds for each entry, and building the caches again from the events."""

from collections.abc import Iterable
from functools import lru_cache

from ...journal import events as ev
from ...journal.caches import Index, IndexRow, TermKind
from ...journal.database import Database
from ...journal.entries import BATCH, Entry
from ...journal.events import Event, pieces_in
from ...journal.integrity import checked_entries
from ...journal.journal import Journal
from ...journal.progress import Progress, silent
from ...journal.text import fold_text, unaccented
from ..board import Board
from ..board.rooms import rooms_in
from ..formatting import words
from ..players.view import hides_something
from .replay import SNAPSHOT_EVERY, board_at, fold_entry, has_snapshot, snapshot_of, visit

_WORDED = {
    *(ev.Joined, ev.Renamed, ev.ItemMoved, ev.Noted, ev.Disclosed, ev.SessionBegan, ev.EncounterStarted),
    *(ev.MapLaid, ev.RoomNamed, ev.RoomUncovered, ev.Moved, ev.Sighted, ev.Reported),
}
_VALUE_NAMES: dict[type, str] = {
    ev.ConditionChanged: "condition",
    ev.TimerSet: "condition",
    ev.PoolChanged: "pool",
    ev.MeterMoved: "meter",
    ev.Tracked: "name",
    ev.Untracked: "name",
}


def search_term(text: str) -> str:
    return " ".join(fold_text(text).split())


def plain_term(text: str) -> str:
    return unaccented(search_term(text))


def index_rows(number: int, command_id: int, events: Iterable[Event], after: Board) -> set[IndexRow]:
    """The rows that the index holds for one entry. `after` is the board just after that entry."""
    rows: set[IndexRow] = set()
    pieces: list[str] = []
    for event in events:
        if event.told:
            pieces += pieces_in(event)
            if type(event) in _VALUE_NAMES:
                rows.update([("value", term, number, "") for term in _value_terms(value_named(event))])
        if event.visibility == "secret":
            rows.add(("secret", str(command_id), number, ""))
        if type(event) is ev.TurnBegan and after.encounter and after.encounter.known_turn_moved:
            pieces += filter(None, [after.encounter.known_turn])  # players can be told of another piece's turn
        if type(event) is ev.Featured:
            rows.add(("feature", "", number, ""))
        if type(event) in _WORDED:
            rows.update(_word_rows(number, command_id, event))
    for piece in set(pieces):
        rows.add(("piece", piece, number, ""))
    return rows


def value_named(event: Event) -> str:
    """The condition, pool or meter that an event is about, if any."""
    return getattr(event, _VALUE_NAMES.get(type(event), ""), "")


@lru_cache(maxsize=1024)
def _value_terms(name: str) -> list[str]:
    """The terms for a condition, pool or meter: its name from each word onwards, such as "off guard" and "guard".

    There are too many of these rows to scan, so they are stored in a form that a search by prefix can find.
    """
    parts = plain_term(words(name)).split()
    return [" ".join(parts[start:]) for start in range(len(parts))]


def _word_rows(number: int, command_id: int, event: Event) -> list[IndexRow]:
    kind, texts = words_in(event)
    piece = getattr(event, "piece", "") if kind == "name" else ""
    rows: list[IndexRow] = []
    for term in map(search_term, texts):
        plain = unaccented(term)
        rows.append((kind, term if kind == "name" else plain, number, piece))
        if kind == "name" and plain != term:
            rows.append(("unaccented", plain, number, piece))
    if isinstance(event, ev.SessionBegan):
        rows.append(("session", "", number, ""))
    elif isinstance(event, ev.EncounterStarted):
        rows.append(("start", "", number, ""))
    elif isinstance(event, ev.Disclosed):
        rows.append(("disclosure", "", number, ""))
    if hides_something(event):
        rows.append(("secret", str(command_id), number, ""))
    return rows


def words_in(event: Event) -> tuple[TermKind, Iterable[str]]:
    """The texts in an event that can be searched for, and which kind of term they are."""
    match event:
        case ev.Joined(record=record):
            return "name", filter(None, (record.name, record.known_as))
        case ev.Renamed(after=after, seen_after=seen, disguise=disguise):
            return "name", filter(None, (after, seen, disguise))
        case ev.ItemMoved(before=before, after=after):
            return "item", [item.name for item in (before, after) if item]
        case ev.Noted(text):
            return "note", [text]
        case ev.Disclosed(sentences) | ev.Reported(sentences):
            return "note", [" ".join(sentences)]
        case ev.SessionBegan(session):
            return "note", [session.title]
        case ev.EncounterStarted(name):
            return "note", [name]
        case _:
            return "note", rooms_in(event)


def search_index(journal: Journal) -> Index:
    """The journal's index. While that is stale, a temporary one is built, since reading must not change the file."""
    if journal.index.is_current():
        return journal.index
    _, newest = journal.entries.newest()
    if journal.temporary_index is None or journal.temporary_index[0] != newest:
        fresh = Journal(Database.create(journal.database.path))
        with fresh.transaction():
            _fill(journal, fresh, silent)
        if journal.temporary_index:
            journal.temporary_index[1].close()
        journal.temporary_index = (newest, fresh)
    return journal.temporary_index[1].index


def refresh_caches(journal: Journal, head: Entry) -> None:
    """Bring stale caches up to date so that new rows can be added, inside the caller's transaction."""
    if not journal.index.is_current():
        reindex(journal, silent)
    elif not journal.snapshots.is_current():
        # Rebuild only the snapshot that play continues from. A missing snapshot just makes a replay longer.
        journal.snapshots.reset()
        if head.depth >= SNAPSHOT_EVERY:
            latest = journal.entries.lineage(head.number, head.depth % SNAPSHOT_EVERY + 1).first
            journal.snapshots.add(latest, snapshot_of(board_at(journal, latest)))


def reindex(journal: Journal, progress: Progress) -> None:
    """Build the snapshots and the index afresh, inside the caller's transaction."""
    _fill(journal, journal, progress)


def _fill(journal: Journal, into: Journal, progress: Progress) -> None:
    into.snapshots.reset()
    into.index.reset()
    last, _ = journal.entries.newest()
    rows: list[IndexRow] = []
    for entry, board in visit(journal, checked_entries(journal, last)):
        events = entry.decode_events()
        fold_entry(board, entry, events)
        if has_snapshot(entry, board):
            into.snapshots.add(entry.number, snapshot_of(board))
        rows += index_rows(entry.number, entry.decode_command().id, events, board)
        if len(rows) >= BATCH:
            into.index.add(rows)
            rows.clear()
        progress(entry.number, last)
    into.index.add(rows)
