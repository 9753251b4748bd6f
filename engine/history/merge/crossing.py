"""Copies that have the same lines in different orders, and which order both of them take.

That comes of two copies that merge each other at the same time, or of a third copy that carries lines between them.

    desktop   hurt ─ heal ─ note a
    laptop    heal ─ hurt ─ note b
    both      hurt ─ heal ─ note a ─ note b      the desktop leads, and the laptop's new line follows

Each copy must choose the same leader on its own, since they may be merging each other again. So the choice uses
nothing that is particular to one file, such as its name or its entries' numbers.
"""

from collections.abc import Container, Sequence
from datetime import datetime
from typing import NamedTuple

from ....journal.journal import Journal
from .graft import name_everywhere


class PlayedLine(NamedTuple):
    """A line as one branch has it."""

    entry: int
    text: str
    outcome: int
    """A hash of its events."""


Lines = dict[int, PlayedLine]
"""A branch's lines in order, by the id of their command."""


class Version(NamedTuple):
    """One copy's `main`, since it parted from the other's."""

    lines: Lines
    new: list[int]
    """The lines that the other copy has never had."""

    @property
    def old(self) -> Lines:
        """The lines that the other copy has too, or left out in a merge."""
        new = set(self.new)
        return {line: played for line, played in self.lines.items() if line not in new}


def is_in_another_order(ours: Lines, theirs: Lines) -> bool:
    """Whether the lines that both have are in different orders."""
    return _among(ours, theirs) != _among(theirs, ours)


def are_alike(ours: Lines, theirs: Lines) -> bool:
    """Whether two branches have the same lines in the same order with the same events, whatever their numbers."""
    return _content(ours) == _content(theirs)


def leads(journal: Journal, ours: Version, theirs: Version, meetings: Sequence[tuple[Lines, Lines]]) -> bool:
    """Whether our order is the one that stands. The other copy gets the opposite answer.

    `meetings` are both copies' lines as they parted, and at their latest merges.
    """
    agreed = [
        {line: here[line] for line in _among(here, there)}
        for here, there in meetings
        if not is_in_another_order(here, there)
    ]

    def claim(version: Version) -> tuple[bool, bool, int]:
        # The highest claim leads. First comes a copy that has changed an agreed order, as by an amend, since that is
        # the later decision. Next comes the only copy to have played on, since then no line has to be played again.
        # Last comes the copy that left out fewer lines.
        has_moved_lines = any(is_in_another_order(version.lines, lines) for lines in agreed)
        return has_moved_lines, bool(version.new), len(version.old)

    if claim(ours) != claim(theirs):
        return claim(ours) > claim(theirs)
    pairs = zip(ours.old.values(), theirs.old.values(), strict=True)
    ranks = ((_rank(journal, here), _rank(journal, there)) for here, there in pairs if here.entry != there.entry)
    return next((here < there for here, there in ranks if here != there), True)


def _rank(journal: Journal, played: PlayedLine) -> tuple[datetime, str, str, str]:
    """The key that orders two lines: the time when each was played, and then other values to break a tie."""
    entry = journal.entries.get(played.entry)
    command = entry.decode_command()
    name = command.uid or name_everywhere(journal.entries.get(command.id), command)
    return datetime.fromisoformat(entry.at), name, entry.line, entry.events


def _among(lines: Lines, others: Container[int]) -> list[int]:
    return [line for line in lines if line in others]


def _content(lines: Lines) -> list[tuple[int, str, int]]:
    return [(line, played.text, played.outcome) for line, played in lines.items()]
