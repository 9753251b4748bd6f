"""Deciding which events are secret. No rule does this: the scene stamps each event as it is emitted."""

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.events import Event
from ...journal.pieces import Item, Piece, is_known_item
from ...projections.board import Board


def is_secret(event: Event, board: Board, line_is_secret: bool) -> bool:
    """Whether players must not get the event. A secret line hides its story, but not what it does to a public value."""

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


def as_received(item: Item, giver: Piece | None, taker: Piece, board: Board) -> Item:
    """An item as its new holder has it, with whether players know that it is there.

    They know where an item went if they knew where it was. On a map that holds only for a PC's gift, since others can
    pass an item on out of sight.
    """
    if giver is None or giver.secret or taker.kind == "pc":
        return replace(item, known=False)
    return replace(item, known=is_known_item(item, giver) and (giver.kind == "pc" or board.map is None))


def _unseen(item: Item | None) -> bool:
    return item is None or item.secret
