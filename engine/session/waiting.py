"""A line that waits for another program's lock. It is tried again now and then, so no key has to wait with it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from time import monotonic

from ...journal import database
from ...journal.database import Locked, waiting_for_locks
from .commands import Reply

_BRIEF_SECONDS = 0.05
"""Long enough for another writer's line, and too short to notice."""


def short_lock_timeout() -> AbstractContextManager[None]:
    """Within it, a lock that does not free at once raises `Locked`."""
    return waiting_for_locks(_BRIEF_SECONDS)


def has_waited_in_full(since: float) -> bool:
    return monotonic() - since >= database.LOCK_WAIT_SECONDS


class Waiting:
    def __init__(self, typed: str, action: Callable[[], Reply | None]) -> None:
        """The action must have changed nothing if it raises `Locked`."""
        self.typed, self._action = typed, action
        self._since = self._next_try = monotonic()

    def attempt(self) -> "Reply | Waiting | None":
        """The action's reply, or itself while the lock is held."""
        began = monotonic()
        if began < self._next_try:
            return self
        try:
            with short_lock_timeout():
                return self._action()
        except Locked as locked:
            if has_waited_in_full(self._since):
                raise Locked(f"“{self.typed}” was not done: {locked.cause}", locked.hint) from None
        # A reader's lock shows only at the commit, after all the work. So slow work is tried less often.
        ended = monotonic()
        self._next_try = ended + 4 * (ended - began - 4 * _BRIEF_SECONDS)
        return self
