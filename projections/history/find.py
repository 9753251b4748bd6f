"""Finding entries by a piece under any name that it had, by an item, a condition or a pool, or by a word in a note."""

from collections import Counter
from collections.abc import Iterator

from ...journal import events as ev
from ...journal.caches import TermKind
from ...journal.entries import Lineage
from ...journal.errors import Refusal
from ...journal.events import pieces_in
from ...journal.journal import Journal
from .disclosures import Disclosures
from .indexing import plain_term, search_index, value_named, words_in
from .timeline import Step, steps

_CHUNK = 50


def find(journal: Journal, lineage: Lineage, text: str, *, players: bool = False) -> Iterator[Step]:
    """Yield the matching steps, newest first. Entries are read only as the caller asks for more."""
    query = plain_term(text).encode(errors="replace").decode()
    if not query:
        raise Refusal("There is nothing to look for.", "Give a name, an item, a condition or a word from a note.")

    index = search_index(journal)

    def hits(kind: TermKind) -> list[tuple[int, str]]:
        rows = index.containing(kind, query)
        return [(entry, piece) for term, entry, piece in rows if entry in lineage and _holds(term, query)]

    pieces = {piece for _, piece in hits("name") + hits("unaccented")}
    entries = {entry for entry, _ in hits("item") + hits("note")}
    entries.update(entry for _, entry, _ in index.beginning("value", query.replace("_", " ")) if entry in lineage)
    entries.update(e for piece in pieces for e, _ in index.newest_first("piece", piece) if e in lineage)
    names = _known_names(journal, lineage, pieces, query) if players else set[str]()
    ordered, disclosures = sorted(entries, reverse=True), Disclosures(journal, lineage)
    for start in range(0, len(ordered), _CHUNK):
        chunk = Lineage.of(ordered[start : start + _CHUNK])
        found = list(steps(journal, _with_something_public(journal, chunk) if players else chunk, players=players))
        yield from (disclosures.marked(step) for step in reversed(found) if not players or _shows(step, query, names))


def _with_something_public(journal: Journal, entries: Lineage) -> Lineage:
    """Leave out wholly secret entries, so that no board is replayed for a step that players would not get."""
    read = journal.entries.read(entries)
    return Lineage.of(entry.number for entry in read if any(e.visibility == "public" for e in entry.decode_events()))


def _holds(term: str, query: str) -> bool:
    """Whether the query occurs at the start of a word in the term, and does not end inside a number.

    So "mira" does not match "admiral", and "g1" does not match "g10".
    """
    at = term.find(query)
    while at >= 0:
        before, after = term[:at][-1:], term[at + len(query) :][:1]
        # Scripts without letter case often have no spaces, so in those a word can start anywhere.
        inside_word = (before.islower() or before.isdecimal()) and (query[0].islower() or query[0].isdecimal())
        if not inside_word and not (after.isdecimal() and query[-1].isdecimal()):
            return True
        at = term.find(query, at + 1)
    return False


def _known_names(journal: Journal, lineage: Lineage, pieces: set[str], query: str) -> set[str]:
    """The names that players know to belong to a person who matches the query.

    A disguise is not linked to the true name until players see it dropped.
    """
    rows = [(entry, piece) for _, entry, piece in search_index(journal).containing("name", "") if piece in pieces]
    namings = Counter(piece for _, piece in rows)
    changes = Lineage.of({entry for entry, piece in rows if namings[piece] > 1 and entry in lineage})
    links = [
        {event.before, event.after}
        for step in steps(journal, changes, players=True)
        for event in step.events
        if isinstance(event, ev.Renamed)
    ]
    names = {name for link in links for name in link if _holds(plain_term(name), query)}
    while more := {name for link in links if link & names for name in link} - names:
        names |= more
    return names


def _shows(step: Step, query: str, names: set[str]) -> bool:
    """Whether players can read a match in the step. The index holds secrets, so a hit there is not enough."""
    for event, text, *_ in step.beats:
        people = pieces_in(event) if text else []
        value = value_named(event) if text else ""
        words = [*words_in(event)[1], value, value.replace("_", " ")]
        if names.intersection(people) or any(_holds(plain_term(word), query) for word in people + words):
            return True
    return False
