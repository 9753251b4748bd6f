"""The shape of the journal: runs of entries between forks, with the branches that end on them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec import Struct

from ...journal.entries import Lineage
from ...journal.journal import Journal
from ...journal.operations import MAIN

MOST_LINES = 8


class Limb(Struct):
    """A run of entries from `first` to `last` that follows `parent`. Only `last` can be a fork or a branch's head."""

    first: int
    last: int
    parent: int
    lines: dict[int, str]
    """The run's lines. If there are more than `MOST_LINES`, only the first two and the last two are given."""
    branches: list[str]
    """The branches whose head is `last`."""
    live: bool = False
    """Whether any branch holds these entries. If none does, an undo or an amend left them behind."""
    on_main: bool = False


class Tree(Struct):
    current: str
    empty_branches: list[str]
    limbs: list[Limb]
    """Parents come before their children."""


def tree_of(journal: Journal) -> Tree:
    current = journal.operations.current()
    heads: defaultdict[int, list[str]] = defaultdict(list)
    for name in journal.operations.names():
        heads[journal.branches.find(name).head].append(name)
    limbs = {
        last: Limb(first, last, parent, _lines(journal, range(first, last + 1)), heads.get(last, []))
        for first, last, parent in _runs(journal, heads)
    }
    for limb in reversed(limbs.values()):
        limb.live |= bool(limb.branches)
        limb.on_main |= MAIN in limb.branches
        if above := limbs.get(limb.parent):
            above.live |= limb.live
            above.on_main |= limb.on_main
        elif limb.parent:
            raise journal.database.damage(f"entry {limb.parent} has lost its place")
    return Tree(current.branch, heads.get(0, []), list(limbs.values()))


def _runs(journal: Journal, heads: Iterable[int]) -> Iterator[tuple[int, int, int]]:
    """Yield each limb's first entry, last entry and parent: the tree's stretches, cut at each head and fork."""
    forks = [(first, journal.entries.get(first).parent) for first, _ in journal.entries.forks()]  # checked by hash
    cuts = sorted({*heads, *(parent for _, parent in forks)})
    lasts = [*(journal.entries.before(first) for first, _ in forks[1:]), journal.entries.newest()[0]]
    for (first, parent), last in zip(forks, lasts, strict=False):
        ends = [first - 1, *cuts[bisect_left(cuts, first) : bisect_left(cuts, last)], last]
        for before, end in pairwise(ends):
            yield before + 1, end, parent if before < first else before


def _lines(journal: Journal, numbers: range) -> dict[int, str]:
    shown = Lineage([numbers] if len(numbers) <= MOST_LINES else [numbers[:2], numbers[-2:]])
    entries = list(journal.entries.read(shown))
    if not entries or entries[-1].stretch != entries[0].stretch:
        raise journal.database.damage(f"a fork near entry {numbers.start} has lost its place")
    return {entry.number: entry.line for entry in entries}
