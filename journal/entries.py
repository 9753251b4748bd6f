"""The tree of entries. An entry is one line: its text, its resolved command and its events."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

import msgspec

from .commands import Command
from .database import RECOVER_HINT, Database
from .decoding import JSON_ERRORS
from .errors import Damage, Refusal
from .events import Event
from .old_phrases import with_meanings
from .upcasts import upcast

BATCH = 500
_REPLAY_BATCH = 500  # small enough that the decoded events stay in the processor's cache


def now() -> str:
    """The time to write on a row. It is local, with its offset, so that an evening's date is the one at the table."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


def chain_hash(previous: str, columns: Iterable[object]) -> str:
    """A row's hash, which covers the hash of the row before it and its own stored text."""
    return sha256("\n".join([previous, *map(str, columns)]).encode()).hexdigest()


@cache
def _decoder() -> msgspec.json.Decoder[list[Event]]:
    return msgspec.json.Decoder(list[Event])


class Entry(NamedTuple):
    """A row of `entries`, with its JSON as stored."""

    number: int
    parent: int
    start: int
    """The entry that began this encounter, or the branch's first entry if no encounter has begun."""
    depth: int
    """The number of entries since `start`."""
    stretch: int
    """The first entry of the run of consecutive numbers that ends here. It lets a branch be read as a few ranges."""
    at: str
    line: str
    command: str
    events: str
    hash: str

    def identity(self) -> tuple[int, str]:
        """The id of the entry's command, and its line as the GM typed it. Only an edit to the line changes these."""
        command = self.decode_command()
        return command.id, command.typed or self.line

    def decode_events(self) -> list[Event]:
        try:
            return with_meanings(upcast(_decoder().decode(self.events)), self.decode_command)
        except JSON_ERRORS as error:
            raise Damage(f"The events of entry {self.number} cannot be read: {error}.", RECOVER_HINT) from error

    def decode_command(self) -> Command:
        try:
            return msgspec.json.decode(self.command, type=Command)
        except JSON_ERRORS as error:
            raise Damage(f"The command of entry {self.number} cannot be read: {error}.", RECOVER_HINT) from error

    def follows(self, previous_hash: str) -> bool:
        """Whether this entry's hash is right, given the hash of the entry that was written just before it."""
        return self.hash == chain_hash(previous_hash, self[:-1])

    def child(self, number: int, previous_hash: str, content: tuple[str, str, str, str], starts: bool) -> "Entry":
        """Make the next entry on this branch.

        `content` is its time, line, command and events, and `starts` is whether it starts an encounter.
        """
        start, depth = (number, 0) if starts or not self.number else (self.start, self.depth + 1)
        stretch = self.stretch if self.number and self.number == number - 1 else number
        columns = (number, self.number, start, depth, stretch, *content)
        return Entry(*columns, chain_hash(previous_hash, columns))


ROOT = Entry(0, 0, 0, 0, 0, "", "", "", "[]", "")
"""A placeholder for the parent of the first entry."""


class Lineage:
    """The numbers of a branch's entries from some ancestor to a head, held as ranges in rising order."""

    def __init__(self, ranges: Iterable[range]) -> None:
        self.ranges = [numbers for numbers in ranges if numbers]
        self._firsts = [numbers.start for numbers in self.ranges]

    def __len__(self) -> int:
        return sum(map(len, self.ranges))

    def __iter__(self) -> Iterator[int]:
        return (number for numbers in self.ranges for number in numbers)

    def __contains__(self, number: int) -> bool:
        index = bisect_right(self._firsts, number)
        return index > 0 and number in self.ranges[index - 1]

    @property
    def first(self) -> int:
        return self.ranges[0].start if self.ranges else 0

    @property
    def head(self) -> int:
        return self.ranges[-1][-1] if self.ranges else 0

    @classmethod
    def of(cls, numbers: Iterable[int]) -> "Lineage":
        """A lineage of some entries of one branch, which need not be next to each other."""
        ranges: list[range] = []
        for number in sorted(numbers):
            first = ranges.pop().start if ranges and ranges[-1].stop == number else number
            ranges.append(range(first, number + 1))
        return cls(ranges)

    def between(self, first: int, last: int | None = None) -> "Lineage":
        stop = (self.head if last is None else last) + 1
        return Lineage(range(max(part.start, first), min(part.stop, stop)) for part in self.ranges)

    def fork(self, other: "Lineage") -> int:
        """The last entry that the two share."""
        shared = 0
        for ours, theirs in zip(self.ranges, other.ranges, strict=False):
            if ours.start == theirs.start:
                shared = min(ours[-1], theirs[-1])
        return shared


class Entries:
    """The table `entries`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def newest(self) -> tuple[int, str]:
        """The number and hash of the last entry written, on any branch."""
        rows = self._database.rows("SELECT number, hash FROM entries ORDER BY number DESC LIMIT 1")
        return rows[0] if rows else (0, "")

    def first_hash(self) -> str:
        """The hash of the first entry, which all copies of a journal share. It is empty until a line is played."""
        return str(self._database.value("SELECT hash FROM entries ORDER BY number LIMIT 1") or "")

    def before(self, number: int) -> int:
        """The entry written before this one. Numbers have gaps only in a recovered journal."""
        return self._database.value("SELECT max(number) FROM entries WHERE number < ?", number) or 0

    def hash_before(self, number: int) -> str:
        sql = "SELECT hash FROM entries WHERE number < ? ORDER BY number DESC LIMIT 1"
        return str(self._database.value(sql, number) or "")

    def get(self, number: int) -> Entry:
        """Read an entry that the journal itself refers to. If it is missing, the file is damaged."""
        return next(self.read(Lineage([range(number, number + 1)]))) if number else ROOT

    def named(self, number: int) -> Entry:
        """Read an entry whose number a user gave. If it is missing, the request is refused."""
        newest, _ = self.newest()
        if not 0 < number <= newest or not self._database.value("SELECT 1 FROM entries WHERE number = ?", number):
            raise Refusal(f"There is no entry {number}.", "`footfall log` shows each entry with its number.")
        return self.get(number)

    def lineage(self, head: int, length: int | None = None) -> Lineage:
        """The lineage from the first entry to `head`, or only its last `length` entries."""
        ranges: list[range] = []
        left = head if length is None else length
        while head and left:
            rows = self._database.rows(
                "SELECT first.number, first.parent FROM entries AS last"
                " JOIN entries AS first ON first.number = last.stretch"
                " WHERE last.number = ? AND first.parent BETWEEN 0 AND first.number - 1"
                " AND first.number <= last.number",
                head,
            )
            if not rows:
                raise self._database.damage(f"entry {head} is missing or has lost its place")
            first, parent = rows[0]
            ranges.append(range(max(first, head - left + 1), head + 1))
            head, left = parent, left - len(ranges[-1])
        return Lineage(reversed(ranges))

    def number_of(self, command_id: int, lineage: Lineage, most: int | None = None) -> int | None:
        """The number of the lineage's entry that holds a command, or None. It reads at `most` that many entries.

        An amend gives a line a new entry, but its command keeps its id, which is the number of its first entry.
        """
        later = islice(self.read(lineage.between(command_id)), most)
        return next((entry.number for entry in later if entry.decode_command().id == command_id), None)

    def read(self, lineage: Lineage) -> Iterator[Entry]:
        """Yield each entry of a lineage, and raise `Damage` at any that does not match its hash."""
        for numbers in lineage.ranges:
            previous = self.hash_before(numbers.start)
            found = self.scan(numbers.start, numbers[-1])
            for number in numbers:
                entry = next(found, ROOT)
                if entry.number != number or not entry.follows(previous):
                    raise self._database.damage(f"entry {number} is not as it was written")
                previous = entry.hash
                yield entry

    def check(self, lineage: Lineage) -> None:
        deque(self.read(lineage), maxlen=0)

    def scan(self, first: int, last: int) -> Iterator[Entry]:
        """Yield the entries from `first` to `last` on all branches, without checking their hashes."""
        sql = "SELECT * FROM entries WHERE number BETWEEN ? AND ? ORDER BY number"
        for low in range(first, last + 1, BATCH):
            yield from map(Entry._make, self._database.rows(sql, low, min(low + BATCH - 1, last)))

    def event_batches(self, lineage: Lineage) -> Iterator[bytes]:
        """Yield the stored events of many entries at a time, as one JSON list of lists, without checking hashes."""
        # SQLite joins the rows far faster than Python can. It promises no order, so the entries' numbers are joined
        # too, and their order is checked.
        sql = (
            "SELECT group_concat(number), CAST(group_concat(events) AS BLOB) FROM entries WHERE number BETWEEN ? AND ?"
        )
        for numbers in lineage.ranges:
            for low in numbers[::_REPLAY_BATCH]:
                wanted = range(low, min(low + _REPLAY_BATCH, numbers.stop))
                ((order, events),) = self._database.rows(sql, low, wanted[-1])
                if msgspec.json.encode(list(wanted)).decode() != f"[{order}]":
                    raise self._database.damage(f"entries {low} to {wanted[-1]} are missing or out of order")
                yield b"[%b]" % (events or b"")

    def forks(self) -> list[tuple[int, int]]:
        """The first entry of each stretch, with its parent. Together these give the whole shape of the tree."""
        return self._database.rows("SELECT number, parent FROM entries WHERE number = stretch ORDER BY number")

    def add(self, entries: Sequence[Entry]) -> None:
        self._database.insert("entries", entries)
