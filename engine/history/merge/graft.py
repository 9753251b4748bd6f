"""Copying the other journal's tree of entries onto ours, exactly as played. No branch moves.

ours    1 ─ 2 ─ 3 ─ 4        1 ─ 2 ─ 3 ─ 4
theirs  1 ─ 2 ─ 3'─ 4'   →        ╲
                                   5 ─ 6      their 3 and 4

An entry that we have already is not copied again. Afterwards, the same line has the same command id on every
branch, so the rest of a merge needs only our own journal.
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable
from hashlib import sha256
from random import Random
from typing import NamedTuple

from msgspec import json

from ....journal.commands import Command, uid_from
from ....journal.entries import ROOT, Entry
from ....journal.integrity import checked_entries
from ....journal.journal import Journal
from ....projections.board import Board
from ...play.writer import Writer
from ...table.feature import chooses_an_entry
from ...table.secrets.reveal import ENTRY, reveal
from . import piece_ids

_NAMES_AN_ENTRY = re.compile(r"^((?:force\s+)?(?:rev|fe|om)\w*\s+(?:entry=)?#?)(\d{1,12})\b", re.IGNORECASE)


class _Ids(NamedTuple):
    """The ids by which one journal knows a line."""

    id: int
    uid: str


def last_alike(ours: Callable[[int], str], theirs: Callable[[int], str], most: int) -> int:
    """The number of the last row whose hash is the same in both copies.

    Each hash covers all the rows before it, so the row can be found by bisection.
    """
    return bisect_left(range(1, most + 1), True, key=lambda number: ours(number) != theirs(number))


def _last_shared_entry(ours: Journal, theirs: Journal) -> int:
    def hashes(journal: Journal) -> Callable[[int], str]:
        return lambda number: journal.entries.hash_before(number + 1)

    return last_alike(hashes(ours), hashes(theirs), min(ours.entries.newest()[0], theirs.entries.newest()[0]))


class Graft:
    """Copies their entries into our tree, inside the caller's transaction, and maps their numbers to ours."""

    def __init__(self, ours: Journal, theirs: Journal, their_last: int) -> None:
        self._shared = _last_shared_entry(ours, theirs)
        self._numbers: dict[int, int] = {}
        self._lines: dict[str, _Ids] = {}
        """Our lines since the copies parted, by `name_everywhere`."""
        self._held: defaultdict[bytes, deque[int]] = defaultdict(deque)
        """The numbers of our entries since the copies parted, by a hash of their content."""
        self._ids: dict[int, _Ids] = {}
        self._stems: dict[str, str] = {}
        if their_last > self._shared:
            ours.pictures.take_from(theirs.pictures)
            self._survey(ours)
            self._writer = Writer(ours, ROOT, Board(), Random())
            for entry in checked_entries(theirs, their_last, after=self._shared):
                self._copy(entry)
            self._writer.flush()

    def ours(self, number: int) -> int | None:
        """Our number for one of their entries."""
        return number if number <= self._shared else self._numbers.get(number)

    def our_line(self, line: str) -> str:
        """Renumber the entry in a line such as `reveal 12`, since our entry 12 may be a different secret."""
        return _NAMES_AN_ENTRY.sub(lambda found: f"{found[1]}{self.ours(int(found[2])) or found[2]}", line)

    def theirs(self) -> dict[int, int]:
        """Map our number for each entry that is not shared to its number in the other copy."""
        return {ours: theirs for theirs, ours in self._numbers.items()}

    def _survey(self, ours: Journal) -> None:
        seen: set[int] = set()
        for entry in ours.entries.scan(self._shared + 1, ours.entries.newest()[0]):
            command = entry.decode_command()
            self._held[_content(entry, command.id)].append(entry.number)
            if command.id > self._shared and command.id not in seen:
                seen.add(command.id)
                self._lines[name_everywhere(entry, command)] = _Ids(command.id, command.uid)

    def _copy(self, entry: Entry) -> None:
        command = entry.decode_command()
        ids = self._ids_of(entry, command)
        copy = self._translated(entry, command, ids)
        if held := self._held.get(_content(copy, ids.id)):
            self._numbers[entry.number] = held.popleft()
        else:
            self._writer.resume(copy.parent, self._writer.next_number)
            self._writer.copy(copy)
            self._numbers[entry.number] = self._writer.head.number

    def _ids_of(self, entry: Entry, command: Command) -> _Ids:
        if command.id <= self._shared:
            return _Ids(command.id, command.uid)
        if command.id not in self._ids:
            name, number = name_everywhere(entry, command), self._writer.next_number
            # A line that keeps its number is copied byte for byte, so that the two hash chains stay the same.
            keeps_its_bytes = number == command.id and not self._stems
            ids = self._lines.get(name) or _Ids(number, command.uid if keeps_its_bytes else name)
            self._ids[command.id] = ids
            if (was := command.uid or str(command.id)) != (now := ids.uid or str(ids.id)):
                self._stems[was] = now
        return self._ids[command.id]

    def _translated(self, entry: Entry, command: Command, ids: _Ids) -> Entry:
        """Their entry with our numbers and ids.

        The stored JSON is edited directly, so that an entry which is merged there and back is the same to the byte.
        """
        stored = json.decode(entry.command) | {"id": ids.id, "uid": ids.uid}
        if not ids.uid:
            del stored["uid"]
        line = entry.line
        if (command.verb == reveal.name or chooses_an_entry(command)) and (named := ENTRY.of(command.values)):
            stored["values"][ENTRY.name], line = self.ours(named) or named, self.our_line(line)
            if command.typed:
                stored["typed"] = self.our_line(command.typed)
        events = entry.events
        if self._stems:
            stored = piece_ids.in_command(stored, self._stems)
            events = json.encode(piece_ids.in_events(json.decode(events), self._stems)).decode()
        parent = self.ours(entry.parent) or 0
        return entry._replace(parent=parent, line=line, command=json.encode(stored).decode(), events=events)


def name_everywhere(first: Entry, command: Command) -> str:
    """The name of a line in every copy: its uid. A line of format 1 has none, so one is made from its first entry."""
    return command.uid or uid_from(sha256(f"{command.id} {first.at} {first.line} {first.events}".encode()).digest())


def _content(entry: Entry, command_id: int) -> bytes:
    return sha256(f"{entry.parent} {command_id} {entry.line}\n{entry.events}".encode()).digest()
