"""How a long job reports its progress."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Told how much of a long job is done, and of how much."""


def silent(done: int, total: int) -> None:
    pass
