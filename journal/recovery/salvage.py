"""What can still be trusted in a damaged journal: the rows that match their hashes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import BinaryIO

from ..branches import PromotionRecord
from ..entries import Entry, chain_hash
from ..journal import Journal
from ..operations import ENDINGS, MAIN, Operation
from .pages import Cell, Pages, readings

_ENTRY_SHAPE = (int,) * 5 + (str,) * 5
_OPERATION_SHAPE = (int, str, str) + (int,) * 5 + (str,) * 3
_PICTURE_SHAPE = (int, str, bytes)

_Hashes = tuple[str, ...]
"""The hashes that a row may have had: the stored one and, in case that is what is damaged, the one that its text gives.
"""


class Salvage:
    """The entries, operations and pictures that can be read straight from a file's pages."""

    def __init__(self, file: BinaryIO) -> None:
        self._found = max(map(_Found, readings(file)), key=len)  # only the right page size yields many rows
        self._entry_hashes: dict[int, _Hashes] = {0: ("",)}
        self.has_strays = False
        """Whether `entries` met a damaged row numbered beyond either end of the journal, whose true number is unknown.
        """

    def __bool__(self) -> bool:
        return bool(self._found)

    @property
    def last_entry(self) -> int:
        return max(self._found.entries, default=0)

    def entries(self) -> Iterator[tuple[Entry, bool]]:
        """Yield each entry that can be read, in order, with whether it matches its hash.

        A damaged row is left out unless its number is the next one, since the number may be what is damaged.
        """
        last, earlier = 0, self._entry_hashes[0]
        for number, cells in sorted(self._found.entries.items()):
            rows = [Entry._make(self._found.pages.row(cell)) for cell in cells]
            sound = next((row for row in rows if any(map(row.follows, earlier))), None)
            if number:
                hashes = (each for row in rows for each in (row.hash, chain_hash(earlier[0], row[:-1])))
                self._entry_hashes[number] = earlier = (sound.hash,) if sound else tuple(hashes)
            if sound or number == last + 1:
                last = number
                yield sound or rows[0], bool(sound)
        self.has_strays = self.last_entry > last or 0 in self._found.entries

    def operations(self) -> Iterator[tuple[Operation, bool]]:
        """Yield each operation that can be read, in order, with whether it matches its hash.

        Call `entries` first, because an operation's hash covers an entry's.
        """
        earlier: _Hashes = ("",)
        for _, cells in sorted(self._found.operations.items()):
            rows = [Operation._make(self._found.pages.row(cell)) for cell in cells]
            seals = [self._seals(row, earlier) for row in rows]
            sound = next((row for row, own in zip(rows, seals, strict=True) if row.hash in own), None)
            earlier = (sound.hash,) if sound else (*(row.hash for row in rows), *seals[0][:1])
            yield sound or rows[0], bool(sound)

    def pictures(self) -> Iterator[bytes]:
        """Yield the data of every row shaped like a picture's. The caller must check it against a map's hash."""
        rows = map(self._found.pages.row, self._found.pictures)
        return (data for _, _, data in rows if isinstance(data, bytes))

    def _seals(self, operation: Operation, earlier: _Hashes) -> list[str]:
        entry_hashes = self._entry_hashes.get(operation.written, ())
        return [operation.seal(previous, entry_hash) for previous in earlier for entry_hash in entry_hashes]


class _Found:
    """Where a file's rows lie, by their numbers. If a number is damaged, two rows can share it."""

    def __init__(self, pages: Pages) -> None:
        self.pages = pages
        self.entries: defaultdict[int, list[Cell]] = defaultdict(list)
        self.operations: defaultdict[int, list[Cell]] = defaultdict(list)
        self.pictures: list[Cell] = []
        for cell, row in pages.rows():
            shape = tuple(map(type, row))
            if shape in (_ENTRY_SHAPE, _OPERATION_SHAPE):
                (self.entries if shape == _ENTRY_SHAPE else self.operations)[int(row[0])].append(cell)
            elif shape == _PICTURE_SHAPE:
                self.pictures.append(cell)

    def __len__(self) -> int:
        return len(self.entries) + len(self.operations)


def copy_operations(salvage: Salvage, fresh: Journal, survivor: Callable[[int], int]) -> tuple[int, int]:
    """Copy the sound operations into a new journal. `survivor` gives a lost head's nearest ancestor that was kept.

    Returns how many operations are known to be lost, and the newest entry that the sound ones refer to.
    """
    kept, last, known, unsound_since = {0}, None, 0, 0
    for old, sound in salvage.operations():
        unsound_since = 0 if sound else unsound_since + 1
        if sound:
            known = old.written
            last = _copied(old, last, fresh, survivor(old.head), kept)
    # An entry that is newer than every sound operation has lost the operation that wrote it.
    lost_at_the_end = max(unsound_since, int(last is None or fresh.entries.newest()[0] > known))
    _place_branches(fresh, last, known)
    return (last.number if last else 0) - (len(kept) - 1) + lost_at_the_end, known


def _copied(old: Operation, last: Operation | None, fresh: Journal, head: int, kept: set[int]) -> Operation:
    """Add one operation to the new journal, with a new hash.

    A link to a lost operation is cleared, so an undo there takes back one line at a time.
    """
    undo, redo = (number if number in kept else 0 for number in (old.undo, old.redo))
    prior = old.prior if old.prior in kept else 0
    if old.is_jump and old.kind == "promote" and PromotionRecord.of(old).what_if not in kept:
        prior = 0
    if old.is_jump and prior:
        undo = old.number
    if not old.is_jump or prior:
        kept.add(old.number)
    written = fresh.entries.before(old.written + 1)
    new = old._replace(head=head, undo=undo, redo=redo, prior=prior, written=written)
    new = new._replace(hash=new.seal(last.hash if last else "", fresh.entries.hash_before(written + 1)))
    fresh.operations.add([new])
    return new


def _place_branches(fresh: Journal, last: Operation | None, known: int) -> None:
    """Make sure that the new journal has a `main` and a current branch.

    Entries that are newer than every sound operation are put on the branch that was last known to be current.
    """
    newest, _ = fresh.entries.newest()
    branch = last.branch if last and last.kind not in ENDINGS else MAIN
    if last is None or newest > known:
        fresh.operations.record("recover", branch, newest)
    elif last.kind in ENDINGS:  # the operation that switched to another branch is lost
        fresh.operations.record("recover", MAIN, (fresh.operations.latest(MAIN) or last).head)
    if fresh.operations.latest(MAIN) is None:
        fresh.operations.record("recover", MAIN, fresh.operations.current().head)
