"""Counting what a piece holds. Several items of one name are one stack to those who read about them."""

from collections.abc import Iterable

from ...journal.pieces import Item


def counts_of(items: Iterable[Item]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for item in items:
        counts[item.name] = counts.get(item.name, 0) + item.count
    return counts


def count_like(wanted: Item, items: Iterable[Item]) -> int:
    return sum(item.count for item in items if item.is_like(wanted))


def stack_text(name: str, count: int) -> str:
    """With the number as it is typed, since a name's plural cannot be guessed."""
    return name if count == 1 else f"{name} x{count}"
