"""Moving branches: undo, redo, fork, switch and promote. Each runs inside the caller's transaction.

1 ─ 2 ─ 3 ─ 4        Undo follows parents, so it needs no record of a line.
     ╲               An amend or a merge jumps (4 to 6), so the branch keeps a link to it,
      5 ─ 6 ─ 7      and undo jumps back when it reaches the jump's head.
"""

from itertools import count
from typing import NamedTuple
from unicodedata import normalize

from .entries import Entries
from .errors import Refusal
from .operations import MAIN, Operation, OperationKind, Operations
from .text import counted, fold_text, suggestion

LONGEST_NAME = 60


class Move(NamedTuple):
    """One step undone or redone: the line in `entry`, or the whole of `jump`."""

    entry: int
    jump: Operation | None = None


class Branches:
    def __init__(self, entries: Entries, operations: Operations) -> None:
        self._entries = entries
        self._operations = operations

    def find(self, name: str | None) -> Operation:
        """Where a branch stands: the current one, or one named in any letter case."""
        if name is None:
            return self._operations.current()
        found = self.look_up(name)
        if found is None:
            raise Refusal(f"There is no branch “{name}”.", suggestion(name, self._operations.names()))
        return found

    def undo(self, steps: int) -> list[Move]:
        moves: list[Move] = []
        now = self._operations.current()
        while len(moves) < steps:
            jump = self._operations.get(now.undo) if now.undo else None
            if jump and jump.head == now.head:
                before = self._operations.get(jump.prior)
                head, undo, detail = before.head, before.undo, jump.detail
                moves.append(Move(now.head, jump))
            elif now.head:
                head, undo, detail = self._entries.get(now.head).parent, now.undo, ""
                moves.append(Move(now.head))
            else:
                raise _too_few("undo", len(moves), "`footfall log` shows what this branch holds.")
            now = self._operations.record("undo", now.branch, head, undo, now.number, detail=detail)
        return moves

    def redo(self, steps: int) -> list[Move]:
        moves: list[Move] = []
        now = self._operations.current()
        while len(moves) < steps:
            if not now.redo:
                raise _too_few("redo", len(moves), "`footfall tree` shows the lines that were left behind.")
            undone = self._operations.get(now.redo)
            moves.append(Move(undone.head, self._operations.get(undone.undo) if undone.undo != now.undo else None))
            now = self._restore("redo", now.branch, undone)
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

    def promote(self, name: str) -> str:
        """Make a what-if the main line, and return the name under which the old one is kept."""
        what_if = self.find(name)
        if what_if.branch == MAIN:
            raise Refusal(f"“{MAIN}” is already the main line.", "Name a what-if: `footfall branch` lists them.")
        kept = self.unused_name("old-main")
        self._restore("branch", kept, self.find(MAIN))
        self._restore("retire", what_if.branch, what_if)
        self._restore("promote", MAIN, what_if)
        return kept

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
        return self._operations.record(kind, branch, like.head, like.undo, like.redo)


def branch_name(typed: str) -> str:
    name = normalize("NFC", typed.strip())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or name.isdecimal():
        raise Refusal(f"“{name[:LONGEST_NAME]}” cannot name a branch.", f"Use words, up to {LONGEST_NAME} characters.")
    return name


def _too_few(verb: str, possible: int, hint: str) -> Refusal:
    left = f"only {counted(possible, 'step')}" if possible else "nothing"
    return Refusal(f"This branch has {left} to {verb}.", hint)
