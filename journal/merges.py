"""What a journal remembers of the copies that were merged into it."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from .database import RECOVER_HINT
from .decoding import JSON_ERRORS
from .errors import Damage
from .journal import Journal
from .operations import MAIN, Operation


class MergeRecord(Struct, frozen=True, omit_defaults=True):
    """The `detail` of an operation that a merge made."""

    file: str
    operation: int
    """The number of the other copy's newest operation at the time."""
    hash: str
    """The hash of that operation."""
    head: int
    """The head of the other copy's `main`, as an entry number of this journal."""
    origin: str = ""
    """If the operation brought in a branch, that branch's `origin_of` in the other copy."""

    @classmethod
    def of(cls, operation: Operation) -> "MergeRecord":
        try:
            return msgspec.json.decode(operation.detail, type=cls)
        except JSON_ERRORS as error:
            raise Damage(f"The merge in operation {operation.number} cannot be read: {error}.", RECOVER_HINT) from error

    def is_of(self, journal: Journal) -> bool:
        """Whether the copy that was merged is `journal`, or an earlier state of it."""
        return journal.operations.hash_of(self.operation) == self.hash

    def __str__(self) -> str:
        return msgspec.json.encode(self).decode()


def standing_merges(journal: Journal) -> Iterator[tuple[Operation, MergeRecord]]:
    """Yield the merges into `main` that have not been undone, newest first."""
    jumps = journal.branches.standing_jumps(journal.branches.find(MAIN))
    return ((jump, MergeRecord.of(jump)) for jump in jumps if jump.kind == "merge")


def origin_of(journal: Journal, position: Operation) -> str:
    """A branch's identity in every copy, whatever its name there: the hash of the operation that first made it."""
    first = journal.operations.first_of(position)
    return (first.kind == "arrive" and MergeRecord.of(first).origin) or first.hash


def has_seen(journal: Journal, number: int, hash_: str) -> bool:
    """Whether an operation is part of this journal's history, or was the newest of a copy whose merge stands."""
    in_its_history = journal.operations.hash_of(number) == hash_
    return in_its_history or any(record.hash == hash_ for _, record in standing_merges(journal))
