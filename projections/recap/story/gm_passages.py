"""The secret passages that the GM's copy adds to a chapter. They are set apart, so the rest reads as the players'."""

from sys import maxsize

from msgspec.structs import replace

from ....journal import events as ev
from ..passages import Passage
from ..reader import BoardView, Moment
from .chapter_reader import ChapterReader
from .naming import capitalised
from .prose import Placed
from .selection import chosen
from .wording import worded

_WORTH_KEEPING = (ev.Noted, ev.ItemMoved, ev.Paid, ev.ConditionChanged, ev.MeterMoved)


class GmPassages:
    """Reads a chapter's secret beats as a story of their own, and places its passages within the players' story."""

    def __init__(self, view: BoardView) -> None:
        self._chapter_reader = ChapterReader(view, resumed=True)
        self._orders: dict[int, int] = {}
        """For the `When.order` of each secret action, the order that the players' story had reached."""
        self._hidden: dict[str, str] = {}
        """The pieces whose identity players do not know, each with its disguise, or "" if it is unseen."""

    def add(self, moment: Moment, order: int) -> None:
        """Read a moment. `order` is how far the players' story has come."""
        step, kept_back = moment.step, moment.featured and not moment.featured_in_public
        for event in step.events:
            self._follow(event)
        beats = [
            beat
            for beat in step.beats
            if ((beat.secret or beat.unseen) and beat.event.visibility != "gm")
            and (kept_back or (beat.is_still_secret and isinstance(beat.event, _WORTH_KEEPING)))
        ]
        if beats:
            first = len(self._orders) + 1
            last = self._chapter_reader.add(step._replace(beats=beats), moment.featured).order
            self._orders.update(dict.fromkeys(range(first, last + 1), order))

    def finish(self) -> list[Placed]:
        episodes, naming = self._chapter_reader.finish(), self._chapter_reader.naming()
        placed = worded(chosen(episodes), naming)
        told = [Placed(self._orders.get(order, 0), replace(passage, secret=True)) for order, passage in placed]
        masks = [(naming.name(disguise), naming.name(name)) for name, disguise in self._hidden.items() if disguise]
        facts = [f"{disguise} was really {name}." for disguise, name in masks]
        if unseen := tuple(name for name, disguise in self._hidden.items() if not disguise):
            facts.append(f"{naming.names(unseen)} {'were' if unseen[1:] else 'was'} there, unknown to the party.")
        who_was_who = Passage.of(" ".join(map(capitalised, facts)), secret=True)
        return [*told, Placed(maxsize, who_was_who)] if facts else told

    def _follow(self, event: ev.Event) -> None:
        self._chapter_reader.cast.follow(event)
        match event:
            case ev.Joined(name, record, told=True) if record.kind != "token" and (record.secret or record.known_as):
                self._hidden[name] = "" if record.secret else record.known_as
            case ev.Renamed(_, before, after, _, seen):
                self._hidden.pop(before, None)
                if seen != after and not self._chapter_reader.cast.is_token(after):
                    self._hidden[after] = seen or ""
            case _:
                pass
