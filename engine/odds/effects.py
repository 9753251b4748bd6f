"""What one play of a line did, in a form that can be counted."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.events import Event
from ...journal.pieces import Piece, PieceId
from ..table import notes
from ..table.fights import turns


class Effect(NamedTuple):
    """One result of a line, such as the value that a pool is left with or a phrase that the rule said."""

    kind: Literal[
        "state", "known", "pool", "meter", "condition", "noticed", "choice", "outcome", "said", "remark", "total"
    ]
    piece: PieceId | None
    name: str
    value: int | str = ""


Effects = frozenset[Effect]


def effects_of(command: Command, events: Sequence[Event]) -> Effects:
    """The effects of one play: the final value of all that it changed, and the phrases that told its result."""
    latest = {effect[:3]: effect for effect in _in_order(events, is_free_roll(command))}
    return frozenset(latest.values())


def is_free_roll(command: Command) -> bool:
    """Whether the command is the table's `roll` or `init`. No rule reads such a roll, so its total is its effect."""
    return not command.rules and command.verb in (notes.roll.name, turns.init.name)


def _in_order(events: Iterable[Event], with_totals: bool) -> Iterator[Effect]:
    for event in events:
        match event:
            case ev.PoolChanged(piece, pool, after=after):
                yield Effect("pool", piece, pool, after)
            case ev.StateChanged(piece, after=after):
                yield Effect("state", piece, "", after)
            case ev.NoticeChanged(piece, other, noticed):
                yield Effect("noticed", piece, other, noticed)
            case ev.KnownChanged(piece, others, state):
                yield from (Effect("known", piece, other, state) for other in others)
            case ev.Resolved(piece, phrase):
                yield Effect("said", piece, phrase)
            case ev.MeterMoved(meter, after=after):
                yield Effect("meter", None, meter, after)
            case ev.ConditionChanged(piece, condition, held):
                yield Effect("condition", piece, condition, held)
            case ev.ChoiceChanged(piece, choice):
                yield Effect("choice", piece, "", choice.prompt if choice else "")
            case ev.TurnBegan(str(piece)):
                yield Effect("said", piece, "has the turn")
            case ev.EncounterEnded(outcome):
                yield Effect("outcome", None, "", outcome or "")
            case ev.Remarked(text):
                yield Effect("remark", None, text)
            case ev.Rolled(total=total) if with_totals:
                yield Effect("total", None, "", total)
            case ev.Tracked(piece=piece, name=name, gauge=gauge):
                yield Effect("pool" if piece else "meter", piece, name, gauge.value)
            case ev.Joined(record=record):
                yield from _whole_piece(record)
            case ev.EncounterStarted(party=party, meters=meters):
                yield from (effect for pc in party for effect in _whole_piece(pc))
                yield from (Effect("meter", None, name, gauge.value) for name, gauge in meters.items())
            case _:
                pass


def _whole_piece(piece: Piece) -> Iterator[Effect]:
    yield Effect("state", piece.id, "", piece.state)
    for name, gauge in piece.pools.items():
        yield Effect("pool", piece.id, name, gauge.value)
