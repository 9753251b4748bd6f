"""How a long job reports its progress."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""A callback that receives how much of a long job is done, and the total."""


def silent(done: int, total: int) -> None:
    pass
