"""How the two copies' `main` branches stand to each other, once their entries are in one tree."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from ....journal.entries import Lineage
from ....journal.journal import Journal
from ....journal.merges import MergeRecord, standing_merges
from ....journal.operations import MAIN, Operation
from .crossing import Lines, PlayedLine, Version, are_alike, is_in_another_order, leads
from .graft import Graft, last_alike

How = Literal["nothing new", "taken as played", "played after ours", "played before ours", "ours kept", "as a what-if"]
"""What becomes of the other copy's `main`. "played before ours" and "ours kept" arise only as in `crossing.py`."""


class Comparison(NamedTuple):
    how: How
    new: Lineage
    """The entries of their `main` whose lines ours lacks."""
    because: str = ""
    """Why their lines cannot simply follow ours."""
    crossed: bool = False
    """Whether the copies have the same lines in different orders, or with different outcomes. See `crossing.py`."""
    our_new: Lineage = Lineage([])
    """The entries of our `main` that are to be played again, where theirs is played before ours."""


_NOTHING_NEW = Comparison("nothing new", Lineage([]))


class _Side(NamedTuple):
    """Where one copy's `main` stood at a `_Meeting`."""

    head: int
    operation: int
    taken_in: bool
    """Whether the other copy then had everything that this one had."""


class _Meeting(NamedTuple):
    """A moment at which the state of both copies is known: when they parted, or at a merge in either direction."""

    ours: _Side
    theirs: _Side


def compare(ours: Journal, theirs: Journal, graft: Graft, their_head: int) -> Comparison:
    our_head = ours.branches.find(MAIN).head
    meetings = list(_meetings(ours, theirs, graft))
    our_sides, their_sides = [meeting.ours for meeting in meetings], [meeting.theirs for meeting in meetings]
    we_are_idle, they_are_idle = _is_idle(our_head, our_sides), _is_idle(their_head, their_sides)
    if our_head == their_head or (they_are_idle and not we_are_idle):
        return _NOTHING_NEW
    lines = _lines_since_parting(ours, {our_head, their_head, *(side.head for side in our_sides + their_sides)})
    here, there = _version(our_head, their_head, our_sides, lines), _version(their_head, our_head, their_sides, lines)
    if are_alike(here.lines, there.lines):
        return _NOTHING_NEW
    earlier = [(lines[meeting.ours.head], lines[meeting.theirs.head]) for meeting in meetings]
    new, lacking = _entries(there, there.new), _entries(there, there.lines.keys() - here.lines.keys())
    crossed = _have_crossed(here, there, meetings)
    if we_are_idle and not they_are_idle:
        return Comparison("taken as played", lacking, crossed=is_in_another_order(here.lines, there.lines))
    if because := _conflict(here.lines, there.lines, earlier):
        return Comparison("as a what-if", lacking, because)
    if crossed and leads(ours, here, there, earlier):
        return Comparison("played after ours" if new else "ours kept", new, crossed=True)
    if crossed:
        how = "played before ours" if here.new else "taken as played"
        return Comparison(how, lacking, crossed=True, our_new=_entries(here, here.new))
    if not new:
        return _NOTHING_NEW
    is_all_theirs = len(new) == len(lacking) and here.lines.keys() <= there.lines.keys()
    return Comparison("taken as played" if is_all_theirs else "played after ours", new)


def _version(head: int, other_head: int, sides: list[_Side], lines: dict[int, Lines]) -> Version:
    """One copy's lines, and which of them are new. A line that the other copy left out in a merge is not new to it."""
    seen = {line for side in sides if side.taken_in for line in lines[side.head]}
    return Version(lines[head], [line for line in lines[head] if line not in lines[other_head] and line not in seen])


def _entries(version: Version, lines: Iterable[int]) -> Lineage:
    return Lineage.of(version.lines[line].entry for line in lines)


def _have_crossed(here: Version, there: Version, meetings: list[_Meeting]) -> bool:
    """Whether the copies differ on lines that both have had, so that exchanging new lines cannot make them agree.

    After an ordinary merge the other copy can differ on those too, but it takes ours whole when it merges in turn.
    """
    if is_in_another_order(here.lines, there.lines):
        return True
    match meetings:
        case [_, into_ours, into_theirs]:
            neither_saw_the_other = (
                into_ours.theirs.operation < into_theirs.theirs.operation
                and into_theirs.ours.operation < into_ours.ours.operation
            )
        case _:
            neither_saw_the_other = False
    return (neither_saw_the_other or not (here.new or there.new)) and not are_alike(here.old, there.old)


def last_shared_operation(ours: Journal, theirs: Journal) -> int:
    most = min(ours.operations.newest()[0], theirs.operations.newest()[0])
    return last_alike(ours.operations.hash_of, theirs.operations.hash_of, most)


def _meetings(ours: Journal, theirs: Journal, graft: Graft) -> Iterator[_Meeting]:
    """Yield the moment when the copies parted, and then the latest merge in each direction that is not undone."""
    parting = last_shared_operation(ours, theirs)
    side = _Side(ours.operations.head_of_main(parting), parting, taken_in=True)
    yield _Meeting(side, side)
    for merge, record in islice(_merges_of(theirs, into=ours, after=parting), 1):
        yield _Meeting(
            _Side(merge.head, merge.number, taken_in=merge.head == record.head),
            _Side(record.head, record.operation, taken_in=True),
        )
    for merge, record in islice(_merges_of(ours, into=theirs, after=parting), 1):
        yield _Meeting(
            _Side(ours.operations.head_of_main(record.operation), record.operation, taken_in=True),
            _Side(graft.ours(merge.head) or 0, merge.number, taken_in=merge.head == record.head),
        )


def _merges_of(source: Journal, into: Journal, after: int) -> Iterator[tuple[Operation, MergeRecord]]:
    for merge, record in standing_merges(into):
        if merge.number <= after:
            return
        if record.is_of(source):
            yield merge, record


def _is_idle(head: int, sides: list[_Side]) -> bool:
    """Whether a copy has done nothing on `main` since the other last took in all of it."""
    latest = max(side.operation for side in sides)
    return _Side(head, latest, taken_in=True) in sides


def _lines_since_parting(journal: Journal, heads: set[int]) -> dict[int, Lines]:
    lineages = {head: journal.entries.lineage(head) for head in heads}
    fork = min(lineages[min(heads)].fork(lineage) for lineage in lineages.values())
    return {head: dict(_played(journal, lineage.between(fork + 1))) for head, lineage in lineages.items()}


def _played(journal: Journal, lineage: Lineage) -> Iterator[tuple[int, PlayedLine]]:
    for entry in journal.entries.read(lineage):
        command_id, typed = entry.identity()
        yield command_id, PlayedLine(entry.number, typed, hash(entry.events))


def _conflict(ours: Lines, theirs: Lines, meetings: list[tuple[Lines, Lines]]) -> str:
    """Describe a line that both copies have had and now differ on, or return "" if there is none.

    A difference that an earlier merge has already accepted does not count.
    """

    def texts(line: int, pair: tuple[Lines, Lines]) -> tuple[str, str]:
        here, there = (side[line].text if line in side else "" for side in pair)
        return here, there

    for line in dict.fromkeys(line for here, there in (*meetings, (ours, theirs)) for line in here if line in there):
        now = here, there = texts(line, (ours, theirs))
        if here != there and all(texts(line, pair) != now for pair in meetings):
            if here and there:
                return f"`{here}` here is `{there}` there"
            return f"`{here}` was taken back there" if here else f"`{there}` was taken back here"
    at_parting = meetings[0][0]
    if _up_to_the_last_of(at_parting, ours) != _up_to_the_last_of(at_parting, theirs):
        return "a line was inserted or moved among those that the copies share"
    return ""


def _up_to_the_last_of(shared: Lines, lines: Lines) -> list[int]:
    order = list(lines)
    return order[: max((place + 1 for place, line in enumerate(order) if line in shared), default=0)]
