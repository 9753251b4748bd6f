"""The sessions and encounters of one branch, and which entries belong to each."""

from bisect import bisect_left, bisect_right

from msgspec import Struct

from ...journal.caches import TermKind
from ...journal.entries import Lineage
from ...journal.errors import Refusal
from ...journal.events import EncounterStarted, SessionBegan
from ...journal.journal import Journal
from ...journal.text import counted
from .indexing import search_index
from .replay import board_at


class SessionSummary(Struct):
    """One evening's play. Whatever comes before the first `session` line is session 1, unless it is only set-up."""

    number: int
    title: str
    date: str
    first: int
    last: int
    encounters: list[str]
    """The names of the session's encounters, including one that was carried over from the session before."""
    encounter_numbers: list[int]


def entries_with(journal: Journal, lineage: Lineage, kind: TermKind) -> list[int]:
    """The entries of a branch that the index lists under a kind, such as "session" or "start", oldest first."""
    return [entry for entry, _ in search_index(journal).newest_first(kind) if entry in lineage][::-1]


def session_span(journal: Journal, lineage: Lineage, number: int | None) -> Lineage:
    """The entries of a session, by default the latest."""
    firsts = _session_firsts(journal, lineage)
    return _span(lineage, firsts, len(firsts) if number is None else number, "session")


def encounter_span(journal: Journal, lineage: Lineage, number: int) -> Lineage:
    """The entries from an encounter's start up to the next encounter's."""
    return _span(lineage, entries_with(journal, lineage, "start"), number, "encounter")


def session_summaries(journal: Journal, lineage: Lineage) -> list[SessionSummary]:
    if not lineage:
        return []
    firsts, starts = _session_firsts(journal, lineage), entries_with(journal, lineage, "start")
    openings = entries_with(journal, lineage, "session")
    if len(openings) < len(firsts):  # the first session has no `session` line
        openings.insert(0, lineage.first)
    found: list[SessionSummary] = []
    for number, opened_at in enumerate(openings, 1):
        span = _span(lineage, firsts, number, "session")
        opening = journal.entries.get(opened_at)
        titles = [event.session.title for event in opening.decode_events() if isinstance(event, SessionBegan)]
        until = bisect_right(starts, span.head)
        own = starts[bisect_left(starts, span.first) : until]
        names = _carried_over(journal, span) + [_name(journal, start) for start in own]
        numbers = list(range(until - len(names) + 1, until + 1))
        found.append(
            SessionSummary(
                number=number,
                title="".join(titles),
                date=opening.at[:10],
                first=span.first,
                last=span.head,
                encounters=names,
                encounter_numbers=numbers,
            )
        )
    return found


def _session_firsts(journal: Journal, lineage: Lineage) -> list[int]:
    begun = entries_with(journal, lineage, "session")
    events = journal.entries.get(begun[0]).decode_events() if begun else []
    first_is_named = any(isinstance(event, SessionBegan) and event.session.number == 1 for event in events)
    return [0, *begun[1:]] if first_is_named else [0, *begun]


def _span(lineage: Lineage, firsts: list[int], number: int, what: str) -> Lineage:
    if not 0 < number <= len(firsts):
        raise Refusal(
            f"There is no {what} {number}: this branch has {counted(len(firsts), what)}.",
            "`footfall sessions` lists them.",
        )
    return lineage.between(firsts[number - 1], firsts[number] - 1 if number < len(firsts) else None)


def _name(journal: Journal, start: int) -> str:
    events = journal.entries.get(start).decode_events()
    return next(event.name for event in events if isinstance(event, EncounterStarted))


def _carried_over(journal: Journal, span: Lineage) -> list[str]:
    encounter = board_at(journal, journal.entries.get(span.first).parent).encounter
    return [encounter.name] if encounter and not encounter.outcome else []
