"""The board at any entry, replayed from its encounter's start or from the nearest snapshot."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, get_args

import msgspec

from ...journal.database import RECOVER_HINT
from ...journal.decoding import JSON_ERRORS
from ...journal.entries import Entry, Lineage
from ...journal.errors import Damage
from ...journal.events import EncounterStarted, Event
from ...journal.journal import Journal
from ...journal.upcasts import UPCASTS
from ..board import Board
from ..board.folds import FOLDS, Fold

SNAPSHOT_EVERY = 100
"""One encounter can run to any length, so the board is kept at intervals of this many entries."""
_MANY_GONE = 200


_Folds = dict[type, Fold | None]
"""The fold for each type of event, or None for a type that does not change the board."""

_FOLDS: _Folds = dict.fromkeys(get_args(Event)) | FOLDS


@cache
def _for_stored_events() -> tuple[msgspec.json.Decoder[list[list[Event]]], _Folds]:
    """A decoder and a table of folds that are tuned for a fast replay.

    An event that does not change the board is decoded to an empty struct, which is much quicker. An upcast is applied
    only to the types that have one.
    """
    folds: _Folds = {kind: _upcasting(kind) if kind in UPCASTS else fold for kind, fold in FOLDS.items()}
    for kind in (kind for kind in get_args(Event) if kind not in FOLDS):
        folds[msgspec.defstruct(kind.__name__, (), tag=kind.__struct_config__.tag, gc=False)] = None
    first, *others = folds
    any_event: Any = first
    for kind in others:
        any_event |= kind
    return msgspec.json.Decoder(list[list[any_event]]), folds  # pyright: ignore[reportInvalidTypeForm]


def _upcasting(kind: type) -> Fold:
    return lambda board, event: FOLDS[kind](board, UPCASTS[kind](event))


def _fold_all(board: Board, events: Iterable[Event], folds: _Folds) -> None:
    for event in events:
        if apply := folds[type(event)]:
            apply(board, event)


def fold_entry(board: Board, entry: Entry, events: Iterable[Event]) -> None:
    try:
        _fold_all(board, events, _FOLDS)
    except LookupError as error:
        raise Damage(f"Entry {entry.number} does not fit the board before it.", RECOVER_HINT) from error


def replay(journal: Journal, lineage: Lineage, board: Board) -> Board:
    """Fold a run of entries onto a board, in place."""
    decoder, folds = _for_stored_events()
    try:
        for batch in journal.entries.event_batches(lineage):
            _fold_all(board, chain.from_iterable(decoder.decode(batch)), folds)
    except (*JSON_ERRORS, LookupError) as error:
        raise journal.database.damage(f"the events up to entry {lineage.head} do not replay") from error
    return board


def has_snapshot(entry: Entry, after: Board) -> bool:
    """Whether a snapshot is stored after this entry.

    A snapshot holds every piece that has left the encounter. The interval doubles as their number does, so that the
    file still grows linearly.
    """
    if entry.depth == 0 or entry.depth % SNAPSHOT_EVERY:
        return False
    return entry.depth % (SNAPSHOT_EVERY << (len(after.gone) // _MANY_GONE).bit_length()) == 0


def snapshot_of(board: Board) -> str:
    return msgspec.json.encode(board).decode()


def board_at(journal: Journal, number: int) -> Board:
    """The board just after an entry, which the caller is free to change. Entry 0 gives the empty table."""
    board, lineage = _nearest_stored_board(journal, journal.entries.get(number))
    return _replay_checked(journal, lineage.between(lineage.first + 1), board)


def _replay_checked(journal: Journal, lineage: Lineage, board: Board) -> Board:
    journal.entries.check(lineage)
    return replay(journal, lineage, board)


def _nearest_stored_board(journal: Journal, entry: Entry) -> tuple[Board, Lineage]:
    """The board at the latest snapshot, or else at the encounter's start, and the lineage from there to `entry`."""
    interval = SNAPSHOT_EVERY
    while interval <= entry.depth:
        lineage = journal.entries.lineage(entry.number, entry.depth % interval + 1)
        if snapshot := journal.snapshots.get(lineage.first):
            with suppress(*JSON_ERRORS):  # a snapshot is only a cache, so one that cannot be read is passed over
                return msgspec.json.decode(snapshot, type=Board), lineage
        interval *= 2
    return _opening(journal.entries.get(entry.start)), journal.entries.lineage(entry.number, entry.depth + 1)


def _opening(start: Entry) -> Board:
    """The board just after an encounter's first entry.

    A `start` line first ends the encounter before it. Those events are skipped, since they do not fit an empty board.
    """
    board, events = Board(), start.decode_events()
    kinds = list(map(type, events))
    fold_entry(board, start, events[kinds.index(EncounterStarted) if EncounterStarted in kinds else 0 :])
    return board


def visit(
    journal: Journal, entries: Iterable[Entry], known: tuple[int, Board] | None = None
) -> Iterator[tuple[Entry, Board]]:
    """Yield each entry, on any branch, with the board before it. The caller must fold the entry onto that board.

    `known` is an entry's number and the board after it, which saves a replay if the first entry follows that one.
    """
    number, board = known or (0, Board())
    for entry in entries:
        skipped = entry.parent - number
        is_ancestor = entry.stretch <= number and skipped > 0
        if is_ancestor and skipped <= entry.depth % SNAPSHOT_EVERY:  # nearer than a snapshot
            _replay_checked(journal, Lineage([range(number + 1, entry.number)]), board)
        elif entry.parent != number:
            board = board_at(journal, entry.parent)
        yield entry, board
        number = entry.number
