"""The facts of a line that the GM featured, which no story would choose for itself."""

from collections.abc import Iterator

from ....journal import events as ev
from ....journal.pieces import DOWN, TABLE_CONDITIONS
from ...board.rooms import the_room
from ...formatting import amount, duration, words
from ...text.sentences import condition_phrases
from ..passages import typed
from .actions import Action, Cast, turned_out
from .episodes import THE_PARTY, Fact


def featured_facts(action: Action, cast: Cast) -> Iterator[Fact]:
    for event in action.events:
        match event:
            case ev.Rolled(piece, purpose, dice, total) if not action.deed:
                what = f" for {typed(purpose)}" if purpose else f" on {typed(dice)}" if dice else ""
                yield Fact((piece or "The GM",), f"rolls {amount(total, event.unit)}{what}")
            case ev.Resolved(piece, phrase) if action.deed and not turned_out(phrase):
                yield Fact((piece,) if piece else (), phrase)
            case ev.Moved(piece) if event.room_after not in ("", event.room_before):
                yield Fact((piece,), f"reaches {typed(the_room(event.room_after))}")
            case _ if not (action.deed or (action.events[0] is not event and type(action.events[0]) is ev.Paid)):
                yield from _change(event, cast)
            case _:
                pass


def _change(event: ev.Event, cast: Cast) -> Iterator[Fact]:
    match event:
        case ev.PoolChanged(piece, pool, before, after, told=True):
            unit = cast.labels.units.get(pool, (words(pool),) * 2)[abs(after - before) != 1]
            yield Fact((piece,), f"{'gains' if after > before else 'loses'} {abs(after - before)} {typed(unit)}")
        case ev.MeterMoved(meter, before, after, filled=False):
            yield Fact((words(meter).capitalize(),), f"{'rises' if after > before else 'falls'} to {after}")
        case ev.StateChanged(piece, _, after, told=True) if (
            not cast.is_pc(piece) and after not in cast.labels.out_of_action
        ):
            yield Fact((piece,), f"is {cast.label(piece, after)}")
        case ev.ConditionChanged(piece, condition, held, told=True) if (
            cast.is_npc(piece) and condition not in TABLE_CONDITIONS
        ):
            if phrase := condition_phrases(condition, cast.labels)[not held]:
                yield Fact((piece,), phrase)
        case ev.WoundsShown(piece, str(looks)) if looks != DOWN:
            yield Fact((piece,), f"is {looks}")
        case ev.DoorChanged(before, after) if before and before.closed != after.closed:
            yield Fact((), f"A {after.kind} {'closes' if after.closed else 'opens'}")
        case ev.TimePassed(before, after):
            yield Fact((THE_PARTY,), f"lets {duration(after - before)} pass")
        case _:
            pass
