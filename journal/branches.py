"""Moving branches: undo, redo, fork, switch, promote and discard. Each runs inside the caller's transaction.

1 ─ 2 ─ 3 ─ 4        Undo follows parents, so it needs no record of a line.
     ╲               An amend, a merge or a promotion jumps (4 to 6), so the branch keeps a link to it,
      5 ─ 6 ─ 7      and undo jumps back when it reaches the jump's head.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple
from unicodedata import normalize

import msgspec
from msgspec import Struct

from .entries import Entries
from .errors import Refusal
from .operations import MAIN, Operation, OperationKind, Operations
from .text import counted, fold_text, suggestion

LONGEST_NAME = 60
DASHES = "-‐‑–—−"
"""What an option begins with: the hyphen, and what a keyboard or a word processor may turn it into."""

_OLD_MAIN = "old-main"
_NAME_A_WHAT_IF = "Name a what-if: `footfall branch` lists them."


class Move(NamedTuple):
    """One step undone or redone: the line in `entry`, or the whole of `jump`."""

    entry: int
    jump: Operation | None = None


class PromotionRecord(Struct, frozen=True):
    """The `detail` of a promotion."""

    name: str
    """The name of the what-if."""
    kept_as: str
    """The name that the old `main` was given."""
    what_if: int
    """The operation that holds the what-if's last head and links."""

    @classmethod
    def of(cls, operation: Operation) -> "PromotionRecord":
        return msgspec.json.decode(operation.detail, type=cls)

    def __str__(self) -> str:
        return msgspec.json.encode(self).decode()


class Branches:
    def __init__(self, entries: Entries, operations: Operations) -> None:
        self._entries = entries
        self._operations = operations

    def find(self, name: str | None) -> Operation:
        """The operation that says where a branch stands.

        `name` can be in any letter case, or None for the current one.
        """
        if name is None:
            return self._operations.current()
        found = self.look_up(name)
        if found is None:
            raise Refusal(f"There is no branch “{name}”.", suggestion(name, self._operations.names()))
        return found

    def standing_jumps(self, position: Operation) -> Iterator[Operation]:
        """Yield the amends and merges in a branch's history that have not been undone, newest first.

        Beyond a promotion they are those of the what-if. The old `main`'s were set aside with it.
        """
        while position.undo:
            jump = self._operations.get(position.undo)
            if jump.kind == "promote":
                position = self._operations.get(PromotionRecord.of(jump).what_if)
            else:
                yield jump
                position = self._operations.get(jump.prior)

    def undo(self, steps: int) -> list[Move]:
        moves: list[Move] = []
        now = self._operations.current()
        while len(moves) < steps:
            if jump := self._jump_to(now):
                before = self._operations.get(jump.prior)
                head, undo, detail = before.head, before.undo, jump.detail
                if jump.kind == "promote" and now.branch == MAIN:
                    self._name_as_before(jump, old_main=before)
            elif now.head:
                head, undo, detail = self._entries.get(now.head).parent, now.undo, ""
            else:
                raise _too_few("undo", len(moves), "`footfall log` shows what this branch holds.")
            moves.append(Move(now.head, jump))
            now = self._operations.record("undo", now.branch, head, undo, now.number, detail=detail)
        return moves

    def redo(self, steps: int) -> list[Move]:
        moves: list[Move] = []
        now = self._operations.current()
        while len(moves) < steps:
            if not now.redo:
                raise _too_few("redo", len(moves), "`footfall tree` shows the lines that were left behind.")
            undone = self._operations.get(now.redo)
            moves.append(Move(undone.head, jump := self._jump_to(undone)))
            now = self._redo(now, undone, jump)
        return moves

    def fork(self, name: str, at: int | None) -> Operation:
        name = branch_name(name)
        if taken := self.look_up(name):
            raise Refusal(f"There is already a branch “{taken.branch}”.", "Switch to it, or choose another name.")
        head = self._operations.current().head if at is None else self._entries.named(at).number
        return self._operations.record("branch", name, head)

    def switch(self, name: str) -> Operation:
        wanted, now = self.find(name), self._operations.current()
        return now if wanted.branch == now.branch else self._restore("switch", wanted.branch, wanted)

    def promote(self, name: str) -> PromotionRecord:
        """Make a what-if the main line, as one step. The old one is kept under another name."""
        what_if, main = self.find(name), self.find(MAIN)
        if what_if.branch == MAIN:
            raise Refusal(f"“{MAIN}” is already the main line.", _NAME_A_WHAT_IF)
        kept = self._restore("branch", self.unused_name(_OLD_MAIN), main)
        record = PromotionRecord(what_if.branch, kept.branch, self._restore("retire", what_if.branch, what_if).number)
        self._operations.record("promote", MAIN, what_if.head, redo=what_if.redo, prior=main.number, detail=str(record))
        return record

    def discard(self, name: str) -> Operation:
        """Throw a branch away, and return where it stood. If it was the current branch, switch to `main`."""
        unwanted, now = self.find(name), self._operations.current()
        if unwanted.branch == MAIN:
            raise Refusal(f"“{MAIN}” is the real game, and cannot be discarded.", _NAME_A_WHAT_IF)
        stay = self.find(MAIN) if now.branch == unwanted.branch else now
        self._restore("discard", unwanted.branch, unwanted)
        self._restore("switch", stay.branch, stay)
        return unwanted

    def unused_name(self, stem: str) -> str:
        taken = set(map(fold_text, self._operations.names()))
        names = (stem if index == 1 else f"{stem}-{index}" for index in count(1))
        return next(name for name in names if fold_text(name) not in taken)

    def look_up(self, name: str) -> Operation | None:
        exact = self._operations.latest(name) if name.isprintable() else None
        if exact:
            return exact
        alike = [known for known in self._operations.names() if fold_text(known) == fold_text(name)]
        return self._operations.latest(alike[0]) if alike else None

    def _restore(self, kind: OperationKind, branch: str, like: Operation) -> Operation:
        """Record an operation that gives `branch` the head and the undo and redo links of `like`."""
        return self._operations.record(kind, branch, like.head, like.undo, like.redo)

    def _jump_to(self, position: Operation) -> Operation | None:
        """The jump that was a branch's last step, or None if that was a line."""
        jump = self._operations.get(position.undo) if position.undo else None
        return jump if jump and jump.head == position.head else None

    def _redo(self, now: Operation, undone: Operation, jump: Operation | None) -> Operation:
        record = self._operations.record
        if jump is None:
            return record("redo", now.branch, undone.head, now.undo, undone.redo)
        if jump.kind == "promote" and now.branch == MAIN:
            self._name_as_after(jump, old_main=now)
        if self._operations.get(jump.prior).undo == now.undo:
            return self._restore("redo", now.branch, undone)
        # The jump was made on a what-if that has been promoted since. Its own links skip that promotion, which could
        # then never be undone, so the jump is recorded afresh from here.
        return record(jump.kind, now.branch, undone.head, redo=undone.redo, prior=now.number, detail=jump.detail)

    def _name_as_before(self, promotion: Operation, old_main: Operation) -> None:
        """Undo a promotion's renaming: the what-if is a branch again, and the old `main` loses its other name."""
        record = PromotionRecord.of(promotion)
        self._retire_if_at(record.kept_as, old_main.head)
        self._restore("branch", self.unused_name(record.name), self._operations.get(record.what_if))

    def _name_as_after(self, promotion: Operation, old_main: Operation) -> None:
        """Redo a promotion's renaming: the old `main` gets its other name, and the what-if's name goes."""
        record = PromotionRecord.of(promotion)
        self._restore("branch", self.unused_name(record.kept_as), old_main)
        self._retire_if_at(record.name, promotion.head)

    def _retire_if_at(self, name: str, head: int) -> None:
        """Remove a branch's name if its head is still `head`. If it has moved, it holds other play, and stays."""
        if (branch := self._operations.latest(name)) and branch.head == head:
            self._restore("retire", name, branch)


def branch_name(typed: str) -> str:
    name = normalize("NFC", typed.strip())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or name.isdecimal():
        raise Refusal(f"“{name[:LONGEST_NAME]}” cannot name a branch.", f"Use words, up to {LONGEST_NAME} characters.")
    if name[0] in DASHES:
        raise Refusal(f"“{name}” cannot name a branch.", "Only an option begins with “-”. Begin it with a word.")
    return name


def _too_few(verb: str, possible: int, hint: str) -> Refusal:
    left = f"only {counted(possible, 'step')}" if possible else "nothing"
    return Refusal(f"This branch has {left} to {verb}.", hint)
