"""The `eventsourcing` library at its fastest: the bare SQLite recorder, with array-like Structs in msgpack."""

from typing import get_args

import msgspec
from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteDatastore

from footfall.journal.events import Event
from footfall.projections.board import Board
from footfall.projections.board.folds import FOLDS

PAGE = 1_000


def _twin(kind):
    """An array-like, untagged struct with an event's fields. The recorder has its own column for the type."""
    fields = [
        (field.name, bytes if field.type is msgspec.Raw else field.type) for field in msgspec.structs.fields(kind)
    ]
    return msgspec.defstruct(kind.__name__, fields, array_like=True, frozen=True, gc=False)


TWINS = {kind: _twin(kind) for kind in get_args(Event)}
_READERS = {kind.__name__: (msgspec.msgpack.Decoder(twin).decode, FOLDS.get(kind)) for kind, twin in TWINS.items()}
_encode = msgspec.msgpack.Encoder().encode


def twin_of(event):
    return TWINS[type(event)](*(bytes(v) if isinstance(v, msgspec.Raw) else v for v in msgspec.structs.astuple(event)))


class Peer:
    def __init__(self, path):
        self._store = SQLiteDatastore(str(path), originator_id_type="text")
        self._recorder = SQLiteAggregateRecorder(self._store)
        self._recorder.create_table()

    def append(self, twins):
        self._recorder.insert_events(
            [StoredEvent("c", version, type(twin).__name__, _encode(twin)) for version, twin in enumerate(twins, 1)]
        )

    def replay(self):
        """Replay the stored events through Footfall's own fold."""
        board, seen = Board(), 0
        while page := self._recorder.select_events("c", gt=seen, limit=PAGE):
            for stored in page:
                decode, fold = _READERS[stored.topic]
                event = decode(stored.state)
                if fold:
                    fold(board, event)
            seen += len(page)
        return board

    def replay_changes(self):
        """Like `replay`, but without decoding the events that do not change the board."""
        board, seen = Board(), 0
        while page := self._recorder.select_events("c", gt=seen, limit=PAGE):
            for stored in page:
                decode, fold = _READERS[stored.topic]
                if fold:
                    fold(board, decode(stored.state))
            seen += len(page)
        return board

    def close(self):
        self._store.close()
