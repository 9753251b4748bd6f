"""How likely the result of a line was, seen from the board before it."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.events import Event, Rolled
from ...projections.board import Board
from ...projections.formatting import words
from ..contract.scene import Past
from .margins import margin
from .paths import MODEST, Scales, is_free_roll
from .results import Result, result_of, totals_of


class Likelihood(Struct):
    of: str
    """In words, with any states that the dice decided."""
    chance: Fraction
    margin: float
    """0 if it is exact."""


def likelihood(board: Board, command: Command, events: Sequence[Event], past: Past) -> Likelihood | None:
    """With the line's typed dice set aside. None if it rolled nothing, or today's rules cannot play it."""
    if Rolled not in map(type, events):
        return None
    try:
        weighing = Scales(board, replace(command, dice={}), past, MODEST).weigh()
    except Refusal:
        return None
    actual = result_of(events) | totals_of(events if is_free_roll(command) else ())

    def states(result: Result) -> dict[str, str]:
        changed = {fact.piece: str(fact.value) for fact in result if fact.kind == "state"}
        return {piece.name: changed.get(key, piece.state) for key, piece in board.pieces.items()}

    came, possible = states(actual), [(states(result), chance) for result, chance in weighing.results.items()]
    if decided := [name for name in came if any(each[name] != came[name] for each, _ in possible)]:
        of = f"this result ({', '.join(f'{name} {words(came[name])}' for name in decided)})"
        chances = [chance for each, chance in possible if each == came]
    else:
        of = "this result"
        chances = [chance for result, chance in weighing.results.items() if _values(result) == _values(actual)]
    return Likelihood(of, sum(chances, Fraction()), margin(weighing.samples))


def _values(result: Result) -> Result:
    return frozenset(fact for fact in result if fact.kind != "remark")
