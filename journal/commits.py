"""Whether a change has become lasting, for a front end that is cut off before it can show its reply."""

from collections.abc import Generator
from contextlib import contextmanager
from contextvars import ContextVar


class Commits:
    """A commit is the step that makes a change lasting: a journal's COMMIT, or the naming of a finished file."""

    made = False
    under_way = False


_watcher: ContextVar[Commits | None] = ContextVar("who is told of commits", default=None)


@contextmanager
def watching_commits(commits: Commits | None) -> Generator[None]:
    """With None, nobody is told: that is for upkeep, which is no change that the GM asked for."""
    token = _watcher.set(commits)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def committing() -> Generator[None]:
    commits = _watcher.get() or Commits()
    commits.under_way = True
    try:
        yield
        commits.made = True
    finally:
        commits.under_way = False
