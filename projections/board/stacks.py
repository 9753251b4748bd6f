"""Counting what a piece holds. Several items of one name are shown as one stack."""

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
    """A stack as it is typed, such as `Arrow x20`. A plural is not used, since it cannot be guessed from a name."""
    return name if count == 1 else f"{name} x{count}"
