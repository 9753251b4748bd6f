"""How likely the result of a past line was, worked out from the board before it. `why` shows this."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.events import Event, Rolled
from ...projections.board import Board
from ...projections.formatting import words
from ..contract.resolving import Past
from .distribution import MODEST, distribution_of, margin
from .effects import Effects, effects_of
from .separate_rolls import are_separate_rolls


class Likelihood(Struct):
    of: str
    """The result in words, naming any states that depended on the dice."""
    chance: Fraction
    margin: float
    """The margin of error, or 0 if the chance is exact."""


def likelihood(board: Board, command: Command, events: Sequence[Event], past: Past) -> Likelihood | None:
    """The chance of the result that a line had, with its typed dice treated as unknown.

    It is None if the line rolled nothing, is a group's separate rolls, or cannot be played under today's rules.
    """
    if Rolled not in map(type, events) or are_separate_rolls(command):
        return None
    try:
        distribution = distribution_of(board, replace(command, dice={}), past, MODEST)
    except Refusal:
        return None
    actual, possible = effects_of(command, events), distribution.effects
    states = {effects: _states(board, effects) for effects in (actual, *possible)}
    if decided := {name: s for name, s in states[actual].items() if any(each[name] != s for each in states.values())}:
        of = f"this result ({', '.join(f'{name} {words(state)}' for name, state in decided.items())})"
        chances = [chance for effects, chance in possible.items() if states[effects] == states[actual]]
    else:
        of = "this result"
        chances = [
            chance for effects, chance in possible.items() if _without_remarks(effects) == _without_remarks(actual)
        ]
    return Likelihood(of, sum(chances, Fraction()), margin(distribution.samples))


def _states(board: Board, effects: Effects) -> dict[str, str]:
    """The state of every piece after the line, by the piece's name."""
    changed = {effect.piece: str(effect.value) for effect in effects if effect.kind == "state"}
    return {piece.name: changed.get(key, piece.state) for key, piece in board.pieces.items()}


def _without_remarks(effects: Effects) -> Effects:
    return frozenset(effect for effect in effects if effect.kind != "remark")
