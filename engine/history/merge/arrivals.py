"""Placing the other copy's branches in this journal.

No branch of ours loses a line, no branch arrives twice, and none that was discarded here comes back.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ....journal.branches import LONGEST_NAME, branch_name
from ....journal.errors import Refusal
from ....journal.journal import Journal
from ....journal.merges import MergeRecord, origin_of
from ....journal.operations import MAIN, Operation
from ....journal.text import fold_text

_ROOM_FOR_A_NUMBER = 4


class Arrival(NamedTuple):
    name: str
    is_new: bool
    """False if the branch was here already, with all those lines."""
    is_discarded: bool = False
    """Whether the branch is left out because it was discarded here. Its lines are still added to the tree."""


class Arrivals:
    """Names and records the branches that one merge brings in, inside the caller's transaction."""

    def __init__(self, journal: Journal, record: MergeRecord, parting: int) -> None:
        """`parting` is the last operation that both copies have. The other copy knows of any discard before it."""
        self._journal, self._record = journal, record
        self._ours = [journal.branches.find(name) for name in journal.operations.names()]
        self._discarded = [(gone, origin_of(journal, gone)) for gone in journal.operations.discards(after=parting)]
        self._moved: set[str] = set()
        self._standing_in: set[str] = set()
        """Our branches that equal one of theirs under another name.

        They must not move, or the next merge would bring that branch in again.
        """

    def place(self, name: str, head: int, origin: str = "") -> Arrival:
        """Place a branch under its own name, or with a number added if our branch of that name has diverged.

        The other copy's `main` has no `origin`, so new lines there arrive even after an earlier arrival was discarded.
        """
        for ours in self._kin(name):
            if fold_text(ours.branch) == fold_text(name) and self._holds(ours.head, head):
                return Arrival(ours.branch, is_new=False)
            if ours.head == head and ours.branch not in self._moved:
                self._standing_in.add(ours.branch)
                return Arrival(ours.branch, is_new=False)
        behind = (ours.branch for ours in self._kin(name) if self._can_catch_up(ours, name, head))
        if catching_up := next(behind, None):
            return self._move(catching_up, head, origin)
        return self._as_discarded(name, head, origin) or self._move(self._free_name(name), head, origin)

    def place_as(self, typed: str, head: int) -> Arrival:
        """Place a branch under exactly the name that the GM gave."""
        name = branch_name(typed)
        ours = self._journal.branches.look_up(name)
        if ours is None:
            return self._move(name, head)
        if ours.branch != MAIN and self._holds(ours.head, head):
            return Arrival(ours.branch, is_new=False)
        if ours.branch != MAIN and ours.kind == "arrive" and self._holds(head, ours.head):
            return self._move(ours.branch, head)
        raise Refusal(f"There is already a branch “{ours.branch}”.", "Give `--as` another name.")

    def _as_discarded(self, name: str, head: int, origin: str) -> Arrival | None:
        """The arrival of a branch that was discarded here, or None if it was not.

        It counts as discarded if a discarded branch had the same origin, or had its name and all its lines.
        """
        for gone, _ in self._discarded:
            is_kin = _stem(gone.branch) == _stem(name) or (not origin and gone.head == head)
            if is_kin and self._holds(gone.head, head):
                return Arrival(gone.branch, is_new=False, is_discarded=True)
        same = [gone for gone, its_origin in self._discarded if its_origin == origin]
        if not same:
            return None
        is_new = not any(self._holds(gone.head, head) for gone in same)
        if is_new:
            # Its new lines arrive and are discarded at once, so that they stay in the tree and are reported only once.
            free = self._move(self._free_name(name), head, origin).name
            self._journal.operations.record("discard", free, head)
        return Arrival(same[-1].branch, is_new, is_discarded=True)

    def _free_name(self, name: str) -> str:
        return self._journal.branches.unused_name(_shortened(name))

    def _can_catch_up(self, ours: Operation, name: str, head: int) -> bool:
        is_theirs = fold_text(ours.branch) == fold_text(name) or ours.kind == "arrive"
        is_free = ours.branch not in (MAIN, *self._moved, *self._standing_in)
        return is_theirs and is_free and self._holds(head, ours.head)

    def _kin(self, name: str) -> Iterator[Operation]:
        """Our branches with the same name as this, apart from any number at the end."""
        return (ours for ours in self._ours if _stem(ours.branch) == _stem(name))

    def _holds(self, head: int, entry: int) -> bool:
        return entry == 0 or entry in self._journal.entries.lineage(head)

    def _move(self, name: str, head: int, origin: str = "") -> Arrival:
        self._moved.add(name)
        self._journal.operations.record("arrive", name, head, detail=str(replace(self._record, origin=origin)))
        return Arrival(name, is_new=True)


def _shortened(name: str) -> str:
    return name[: LONGEST_NAME - _ROOM_FOR_A_NUMBER]


def _stem(name: str) -> str:
    return fold_text(_shortened(re.sub(r"(-\d+)+$", "", name)))
