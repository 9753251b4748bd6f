"""The log of operations: every move of a branch, with the undo and redo links that result."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from .database import Database
from .entries import BATCH, Entries, chain_hash, now

MAIN = "main"

OperationKind = Literal[
    "new", "append", "undo", "redo", "branch", "switch", "amend", "merge", "arrive", "promote", "retire", "discard",
    "recover",
]  # fmt: skip
JUMPS = ("amend", "merge", "promote")
"""The kinds of operation that move a branch by more than a line, and are undone as one step."""
ENDINGS = ("retire", "discard")
"""The kinds of operation after which there is no branch of that name."""

# Each query is a single statement, so that a line which another program commits meanwhile is not mistaken for damage.
_NEWEST_NUMBERS = (
    "SELECT (SELECT max(number) FROM operations), (SELECT number FROM entries ORDER BY number DESC LIMIT 1)"
)
_HIDDEN_FROM_INDEX = (
    "SELECT 1 FROM operations AS next WHERE number = ? + 1 AND branch = ?"
    " AND (SELECT max(number) FROM operations WHERE branch = next.branch) < number"
)


class Operation(NamedTuple):
    """A row of `operations`. The newest row names the current branch. `undo`, `redo` and `prior` are 0 if unset."""

    number: int
    kind: OperationKind
    branch: str
    head: int
    undo: int
    """The latest jump on this branch that has not been undone. `JUMPS` lists the kinds."""
    redo: int
    """The operation whose result a redo restores."""
    prior: int
    """For a jump, the operation whose result undoing it restores."""
    written: int
    """The newest entry at the time. That entry's hash is part of this operation's hash."""
    at: str
    detail: str
    hash: str

    @property
    def is_jump(self) -> bool:
        """Whether it is undone as one step. A promotion in a journal of format 1 or 2 is not."""
        return self.undo == self.number

    def seal(self, previous_hash: str, entry_hash: str) -> str:
        """The hash that this row should have."""
        return chain_hash(previous_hash + entry_hash, self[:-1])


class Operations:
    """The table `operations`."""

    def __init__(self, database: Database, entries: Entries) -> None:
        self._database = database
        self._entries = entries

    def current(self) -> Operation:
        found = self._one("ORDER BY number DESC")
        if found is None:
            raise self._database.damage("its operations are missing")
        if not self._database.writing:
            self._check_is_the_end(found)
        return found

    def _check_is_the_end(self, operation: Operation) -> None:
        """Check that the operation is really the newest, since a damaged page can hide the rows after it."""
        last_operation, last_entry = self._database.rows(_NEWEST_NUMBERS)[0]
        if last_operation != operation.number or (last_entry or 0) == operation.written:
            return
        if (last_entry or 0) > operation.written:
            raise self._database.damage(f"entry {operation.written + 1} has lost its operation")
        raise self._database.damage(f"entry {operation.written} is missing")

    def get(self, number: int) -> Operation:
        found = self._one("WHERE number = ?", number)
        if found is None:
            raise self._database.damage(f"operation {number} is missing")
        return found

    def latest(self, branch: str) -> Operation | None:
        """The newest operation on a branch, which says where it stands. None if no branch has exactly that name."""
        found = self._one("WHERE branch = ? ORDER BY number DESC", branch)
        if found and self._database.value(_HIDDEN_FROM_INDEX, found.number, branch):
            raise self._database.damage(f"the index of its branches lacks operation {found.number + 1}")
        return None if found is None or found.kind in ENDINGS else found

    def first_of(self, position: Operation) -> Operation:
        """The operation that made a branch. Earlier branches may have had the same name."""
        ended = "SELECT max(number) FROM operations WHERE branch = ?1 AND number < ?2 AND kind IN (?3, ?4)"
        clause = f"WHERE branch = ?1 AND number > coalesce(({ended}), 0) ORDER BY number"
        return self._one(clause, position.branch, position.number, *ENDINGS) or position

    def discards(self, after: int) -> list[Operation]:
        """The operations that discarded a branch, since operation number `after`."""
        rows = self._database.rows("SELECT number FROM operations WHERE number > ? AND kind = 'discard'", after)
        return [self.get(number) for (number,) in rows]

    def head_of_main(self, number: int) -> int:
        """Where `main` stood just after an operation."""
        found = self._one("WHERE branch = ? AND number <= ? ORDER BY number DESC", MAIN, number)
        return found.head if found else 0

    def hash_of(self, number: int) -> str:
        """An operation's hash, which covers all history before it. It is empty if there is no such operation."""
        return str(self._database.value("SELECT hash FROM operations WHERE number = ?", number) or "")

    def names(self) -> list[str]:
        """The names of the branches, with `main` first. Each costs one index lookup, however long the log is."""
        rows = self._database.rows(
            "WITH RECURSIVE names(name) AS (SELECT min(branch) FROM operations UNION"
            " SELECT (SELECT min(branch) FROM operations WHERE branch > name) FROM names WHERE name NOT NULL)"
            " SELECT name, (SELECT kind FROM operations WHERE branch = name ORDER BY number DESC LIMIT 1)"
            " FROM names WHERE name NOT NULL"
        )
        kinds: dict[str, str | None] = {str(name): kind for name, kind in rows}
        if None in kinds.values() or MAIN not in kinds:
            raise self._database.damage("the index of its branches cannot be read")
        return sorted((name for name, kind in kinds.items() if kind not in ENDINGS), key=lambda name: name != MAIN)

    def scan(self, last: int, after: int = 0) -> Iterator[Operation]:
        """Yield the operations numbered above `after` and up to `last`, without checking their hashes."""
        sql = f"SELECT * FROM operations WHERE number > ? AND number <= ? ORDER BY number LIMIT {BATCH}"
        while rows := self._database.rows(sql, after, last):
            yield from map(Operation._make, rows)
            after = max(rows[-1][0], after + 1)

    def newest(self) -> tuple[int, str]:
        rows = self._database.rows("SELECT number, hash FROM operations ORDER BY number DESC LIMIT 1")
        return rows[0] if rows else (0, "")

    def is_sound(self, operation: Operation) -> bool:
        """Whether the operation matches its hash, given the operation before it and the entry that it covers."""
        rows = self._database.rows(
            "SELECT (SELECT hash FROM operations WHERE number < ? ORDER BY number DESC LIMIT 1),"
            " (SELECT hash FROM entries WHERE number = ?)",
            operation.number,
            operation.written,
        )
        return operation.hash == operation.seal(*(str(found or "") for found in rows[0]))

    def is_next(self, operation: Operation) -> bool:
        return operation.number > self.newest()[0] and self.is_sound(operation)

    def record(
        self,
        kind: OperationKind,
        branch: str,
        head: int,
        undo: int = 0,
        redo: int = 0,
        *,
        prior: int = 0,
        detail: str = "",
    ) -> Operation:
        last, previous_hash = self.newest()
        written, entry_hash = self._entries.newest()
        undo = last + 1 if kind in JUMPS else undo
        operation = Operation(last + 1, kind, branch, head, undo, redo, prior, written, now(), detail, "")
        operation = operation._replace(hash=operation.seal(previous_hash, entry_hash))
        self.add([operation])
        return operation

    def add(self, operations: list[Operation]) -> None:
        self._database.insert("operations", operations)

    def _one(self, clause: str, *parameters: object) -> Operation | None:
        rows = self._database.rows(f"SELECT * FROM operations {clause} LIMIT 1", *parameters)
        found = Operation._make(rows[0]) if rows else None
        if found and not self.is_sound(found):
            raise self._database.damage(f"operation {found.number} is not as it was written")
        return found
