"""Records whether a change has been saved, so that an interrupted front end can still report what happened."""

from collections.abc import Generator
from contextlib import contextmanager
from contextvars import ContextVar


class Commits:
    """Whether a commit is in progress or has been made. A commit is a SQL COMMIT, or the naming of a finished file."""

    made = False
    under_way = False


_watcher: ContextVar[Commits | None] = ContextVar("who is told of commits", default=None)


@contextmanager
def watching_commits(commits: Commits | None) -> Generator[None]:
    """Record in `commits` any commit within this block.

    Pass None around upkeep, such as an automatic backup, which is not a change that the GM asked for.
    """
    token = _watcher.set(commits)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def committing() -> Generator[None]:
    """Wrap the step that makes a change permanent, so that the current watcher learns of it."""
    commits = _watcher.get() or Commits()
    commits.under_way = True
    try:
        yield
        commits.made = True
    finally:
        commits.under_way = False
