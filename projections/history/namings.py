"""The names that a piece has gone by, and what became of each of its disguises."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from ...journal import events as ev
from ...journal.entries import Lineage
from ...journal.journal import Journal
from ...journal.pieces import Piece, PieceId
from .indexing import search_index, search_term


class Naming(NamedTuple):
    """An event that gave a piece a name or a disguise, and the entry that holds it."""

    entry: int
    event: ev.Joined | ev.Renamed

    @property
    def name(self) -> str:
        return self.event.record.name if isinstance(self.event, ev.Joined) else self.event.after

    @property
    def disguise(self) -> str:
        event = self.event
        if isinstance(event, ev.Joined):
            return event.record.known_as
        return event.seen_after if event.seen_after and event.seen_after != event.after else event.disguise

    @property
    def is_secret(self) -> bool:
        return self.event.record.secret if isinstance(self.event, ev.Joined) else self.event.seen_after is None


class Disguise(Struct):
    """One disguise, under each of the names that players have seen it go by."""

    namings: list[Naming]
    fate: Literal["worn", "dropped", "left behind"] = "worn"
    """A disguise is "left behind" if the piece comes back as somebody else, so players never learn who wore it."""


def namings_of(journal: Journal, lineage: Lineage, piece: Piece) -> list[Naming]:
    """Every naming of a piece, oldest first. The index is by name, so each rename is followed to the name before."""
    index, found = search_index(journal), dict[int, list[Naming]]()
    names = [piece.name]
    for name in names:  # the loop adds each earlier name to this list
        for number, key in index.newest_first("name", search_term(name)):
            if key != piece.id or number not in lineage or number in found:
                continue
            events = [event for event in journal.entries.get(number).decode_events() if _names(event, piece)]
            found[number] = [Naming(number, event) for event in events if isinstance(event, ev.Joined | ev.Renamed)]
            names += {event.before for event in events if isinstance(event, ev.Renamed)}.difference(names)
    return [naming for number in sorted(found) for naming in found[number]]


def bearers_of(journal: Journal, lineage: Lineage, name: str) -> Iterator[PieceId]:
    """Yield each piece that has had a name, as its own or as a disguise. The latest is first, and there are repeats."""
    return (key for number, key in search_index(journal).newest_first("name", search_term(name)) if number in lineage)


def disguises_in(namings: Iterable[Naming]) -> list[Disguise]:
    disguises: list[Disguise] = []
    for naming in namings:
        worn = disguises[-1] if disguises and disguises[-1].fate == "worn" else None
        if worn and isinstance(naming.event, ev.Joined) and naming.disguise != worn.namings[-1].disguise:
            worn.fate, worn = "left behind", None
        if worn and naming.disguise:
            worn.namings.append(naming)
        elif worn:
            worn.fate = "dropped"
        elif naming.disguise:
            disguises.append(Disguise([naming]))
    return disguises


def is_visit(event: ev.Event) -> bool:
    """Whether an event is the arrival or departure of a visitor.

    A visitor is a piece from an earlier encounter that joins and leaves within one line, so that what the line reveals
    about it is remembered.
    """
    return isinstance(event, ev.Joined | ev.Left) and event.visibility == "gm"


def _names(event: ev.Event, piece: Piece) -> bool:
    return getattr(event, "piece", None) == piece.id and not is_visit(event)
