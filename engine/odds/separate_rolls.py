"""The odds of `party roll` and `party init`. The rolls are independent, so each is weighed alone."""

from collections.abc import Mapping
from fractions import Fraction
from math import prod

from msgspec.structs import replace

from ...journal.commands import Command, roller_in
from ...journal.pieces import PieceId
from ...projections.board import Board
from ..contract.resolving import Past
from ..table.fights import turns
from .distribution import Limits, distribution_of
from .effects import is_free_roll
from .report import Chances, Odds, report

_Totals = dict[int, Fraction]


def are_separate_rolls(command: Command) -> bool:
    return len(command.actors) > 1 and is_free_roll(command)


def separate_odds(line: str, command: Command, board: Board, past: Past, limits: Limits) -> Odds:
    """The odds of a group's separate rolls.

    For `init` they give who goes first. For `roll` all use the same dice, so they give the totals of one untyped roll.
    """
    share = limits._replace(samples=max(limits.samples // len(command.actors), limits.fewest_samples))
    parts = {board.pieces[key].name: _part_of(command, key) for key in command.actors}
    each = {name: report(line, part, board, distribution_of(board, part, past, share)) for name, part in parts.items()}
    rolled = {name: odds.totals for name, odds in each.items() if odds.totals}
    is_init = command.verb == turns.init.name
    return replace(
        max(each.values(), key=lambda odds: odds.margin),
        pc=None,
        states={},
        totals={} if is_init else max(rolled.values(), key=len),
        results=_goes_first(rolled) if is_init else {},
        remarks=sorted({remark for odds in each.values() for remark in odds.remarks}),
    )


def _part_of(command: Command, key: PieceId) -> Command:
    """One actor's part of a group's command. It keeps any roll typed for a non-actor, to be reported as unused."""
    others = command.actors.keys() - {key}
    dice = {slot: given for slot, given in command.dice.items() if roller_in(slot) not in others}
    return replace(command, actor=key, actors={key: command.actors[key]}, groups=(), dice=dice)


def _goes_first(rolled: Mapping[str, _Totals]) -> Chances:
    """Each piece's chance of having the highest initiative. A tie goes to whoever rolled earlier."""
    below = {name: _chances_below(totals, rolled) for name, totals in rolled.items()}
    names, chances = list(rolled), Chances()
    for place, name in enumerate(names):
        chances[f"{name} goes first of them"] = sum(
            (
                chance
                * prod(below[other][total] for other in names[:place])
                * prod(below[other][total] + rolled[other].get(total, 0) for other in names[place + 1 :])
                for total, chance in rolled[name].items()
            ),
            Fraction(),
        )
    return {text: chance for text, chance in sorted(chances.items(), key=lambda pair: -pair[1]) if chance}


def _chances_below(totals: _Totals, rolled: Mapping[str, _Totals]) -> _Totals:
    """For each total that anybody can roll, the chance that this roll is lower."""
    below, so_far = _Totals(), Fraction()
    for total in sorted({total for own in rolled.values() for total in own}):
        below[total] = so_far
        so_far += totals.get(total, 0)
    return below
