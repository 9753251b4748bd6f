"""The answer to `find`: the steps that mention something, and who has it now."""

from msgspec import Struct

from ...projections.board.status import Status
from ...projections.history.indexing import plain_term
from ...projections.history.timeline import Step

FOUND_SHOWN = 50
"""How many of the latest steps are given, unless all are asked for."""


class Holding(Struct, frozen=True):
    piece: str
    item: str
    secret: bool
    count: int


class Findings(Struct):
    text: str
    """The text that was looked for."""
    steps: list[Step]
    """Oldest first."""
    has_earlier: bool
    """Whether earlier steps were left out."""
    holdings: list[Holding]
    """The items on the board whose names hold the text."""


def findings(text: str, steps: list[Step], most: int | None, status: Status) -> Findings:
    kept = steps if most is None else steps[-most:]
    holdings = [
        Holding(name, item, item in piece.secret_items, count)
        for name, piece in status.pieces.items()
        for item, count in piece.counts.items()
        if plain_term(text) in plain_term(item)
    ]
    return Findings(text, kept, len(kept) < len(steps), holdings)
