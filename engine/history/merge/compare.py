"""How the two copies' `main` branches stand to each other, once their entries are in one tree."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from ....journal.entries import Lineage
from ....journal.journal import Journal
from ....journal.merges import MergeRecord, standing_merges
from ....journal.operations import MAIN, Operation
from .graft import Graft, last_alike

How = Literal["nothing new", "taken as played", "played after ours", "as a what-if"]

_Lines = dict[int, tuple[int, str]]
"""A branch's lines in order, by the id of their command: each with its entry and its text."""


class Comparison(NamedTuple):
    how: How
    new: Lineage
    """The entries of their `main` whose lines ours lacks."""
    because: str = ""
    """Why they cannot simply follow ours."""


class _Side(NamedTuple):
    """One copy at a meeting."""

    head: int
    operation: int
    taken_in: bool
    """Whether the other copy then had all that this one did."""


class _Meeting(NamedTuple):
    """A moment at which the copies were set against each other: as they parted, or in a merge either way."""

    ours: _Side
    theirs: _Side


def compare(ours: Journal, theirs: Journal, graft: Graft, their_head: int) -> Comparison:
    our_head = ours.branches.find(MAIN).head
    meetings = list(_meetings(ours, theirs, graft))
    if our_head == their_head or _is_idle(their_head, [meeting.theirs for meeting in meetings]):
        return Comparison("nothing new", Lineage([]))
    lines = _lines_since_parting(ours, {our_head, their_head, *(side.head for pair in meetings for side in pair)})
    our_lines, their_lines = lines[our_head], lines[their_head]
    # A line that an earlier merge left out is not new.
    seen = {line for meeting in meetings if meeting.theirs.taken_in for line in lines[meeting.theirs.head]}
    lacking = [line for line in their_lines if line not in our_lines]
    new = Lineage.of(their_lines[line][0] for line in lacking if line not in seen)
    all_lacking = Lineage.of(their_lines[line][0] for line in lacking)
    if _is_idle(our_head, [meeting.ours for meeting in meetings]):
        return Comparison("taken as played", all_lacking)
    if because := _conflict(our_lines, their_lines, [(lines[m.ours.head], lines[m.theirs.head]) for m in meetings]):
        return Comparison("as a what-if", all_lacking, because)
    if not new:
        return Comparison("nothing new", new)
    is_all_theirs = len(new) == len(lacking) and our_lines.keys() <= their_lines.keys()
    return Comparison("taken as played" if is_all_theirs else "played after ours", new)


def last_shared_operation(ours: Journal, theirs: Journal) -> int:
    most = min(ours.operations.newest()[0], theirs.operations.newest()[0])
    return last_alike(ours.operations.hash_of, theirs.operations.hash_of, most)


def _meetings(ours: Journal, theirs: Journal, graft: Graft) -> Iterator[_Meeting]:
    """The parting first, and then the latest merge each way that still stands."""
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


def _lines_since_parting(journal: Journal, heads: set[int]) -> dict[int, _Lines]:
    lineages = {head: journal.entries.lineage(head) for head in heads}
    fork = min(lineages[min(heads)].fork(lineage) for lineage in lineages.values())
    return {
        head: {e.decode_command().id: (e.number, e.line) for e in journal.entries.read(lineage.between(fork + 1))}
        for head, lineage in lineages.items()
    }


def _conflict(ours: _Lines, theirs: _Lines, meetings: list[tuple[_Lines, _Lines]]) -> str:
    """A line that both copies have had and now differ on, unless a merge has already left them differing so."""

    def texts(line: int, pair: tuple[_Lines, _Lines]) -> tuple[str, str]:
        here, there = (side[line][1] if line in side else "" for side in pair)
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


def _up_to_the_last_of(shared: _Lines, lines: _Lines) -> list[int]:
    order = list(lines)
    return order[: max((place + 1 for place, line in enumerate(order) if line in shared), default=0)]
