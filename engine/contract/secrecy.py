"""Which events are secret. Rules never decide this: every event is stamped as it passes."""

from ...journal import events as ev
from ...journal.events import Event
from ...journal.pieces import Item
from ...projections.board import Board


def is_secret(event: Event, board: Board, line_is_secret: bool) -> bool:
    """A secret line hides its story. What it does to a public value stays public."""

    def hidden(piece: str | None) -> bool:
        return piece is not None and board.piece(piece).secret

    def all_hidden(pieces: tuple[str, ...]) -> bool:
        return bool(pieces) and all(map(hidden, pieces))

    match event:
        case ev.Acted(piece, others=others, link=link):
            return line_is_secret or hidden(piece) or (not link and all_hidden(others))
        case ev.Resolved(piece, others=others) | ev.Rolled(piece, others=others):
            return line_is_secret or hidden(piece) or all_hidden(others)
        case ev.Noted():
            return line_is_secret
        case ev.Joined(record=record):
            return record.secret
        case ev.Renamed(seen_after=seen):
            return seen is None
        case ev.ConditionChanged(piece, secret=secret):
            return secret or hidden(piece)
        case ev.Paid(piece, other):
            return line_is_secret or hidden(piece) or hidden(other)
        case ev.NoticeChanged(piece, other):
            return hidden(piece) or hidden(other)
        case ev.ItemMoved(piece, other, before, after):
            return (_unseen(before) or hidden(other)) and (_unseen(after) or hidden(piece))
        case _:
            return hidden(getattr(event, "piece", None))


def _unseen(item: Item | None) -> bool:
    return item is None or item.secret
