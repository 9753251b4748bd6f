"""Hash chains. Each row's hash covers the row before it and its own stored text."""

from collections.abc import Iterable
from hashlib import sha256


def chain_hash(previous: str, columns: Iterable[object]) -> str:
    return sha256("\n".join([previous, *map(str, columns)]).encode()).hexdigest()
