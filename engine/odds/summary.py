"""A summary of odds that fits on one line, and the wording that it shares with the full chart."""

from fractions import Fraction

from msgspec import Struct

from ...projections.board.ladder import Ladder
from ...projections.formatting import words
from .report import Chances, Odds, Spread, percent

_MOST_OF_A_KIND = 2


class Summary(Struct, frozen=True):
    """The chances that matter most."""

    pc: str | None
    states: Chances
    """The chance of each state of `pc`. It is empty for the table's `roll` or `init`."""
    ladder: Ladder
    phrases: list[str]
    """The other results that depend on the dice, in words."""
    refused: Fraction
    margin: float | None
    """The margin of error, or None if the odds are exact."""


def summarize(odds: Odds) -> Summary:
    phrases = _other_results(odds)[:_MOST_OF_A_KIND] if len(odds.states) < 2 else []
    changes = [f"{label} {change_text(spread)}" for label, spread in spreads_by_label(odds) if len(spread.after) > 1]
    phrases += changes[:_MOST_OF_A_KIND]
    if odds.totals:
        phrases.append(f"{min(odds.totals)} to {max(odds.totals)}, {mean_total(odds):.1f} on average")
    return Summary(
        pc=odds.pc,
        states={} if odds.totals else odds.states,
        ladder=Ladder(odds.ladder),
        phrases=phrases,
        refused=sum(odds.refused.values(), Fraction()),
        margin=None if odds.exact else odds.margin,
    )


def spreads_by_label(odds: Odds) -> list[tuple[str, Spread]]:
    """The spread of each pool and then of each meter, with a label such as "Vex tokens"."""
    pools = [(f"{name} {words(pool)}", spread) for name, own in odds.pools.items() for pool, spread in own.items()]
    return [*pools, *((words(meter), spread) for meter, spread in odds.meters.items())]


def change_text(spread: Spread) -> str:
    return f"{spread.mean_change:+.0f}" if len(spread.after) == 1 else f"{spread.mean_change:+.2f} on average"


def mean_total(odds: Odds) -> float:
    return float(sum(total * chance for total, chance in odds.totals.items()) / sum(odds.totals.values()))


def _other_results(odds: Odds) -> list[str]:
    """Phrases for other pieces' uncertain states or, if there are none, for the other uncertain results."""
    states = [
        f"{name}: {', '.join(f'{words(state)} {percent(chance)}' for state, chance in chances.items())}"
        for name, chances in odds.others.items()
        if len(chances) > 1
    ]
    return states or [f"{text} {percent(chance)}" for text, chance in odds.results.items() if chance < 1]
