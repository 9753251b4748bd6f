"""The numbers that a rule compared, and the chance of the result, as text. Only the GM's recap has them."""

from ...journal.events import Compared
from .sentences import names


def likelihood(match: Compared) -> float | None:
    """How likely the result was, whichever way it went."""
    return match.chance if match.won or match.chance is None else 1 - match.chance


def percent(chance: float) -> str:
    """Only what is impossible or certain is rounded to 0% or 100%."""
    return "under 1%" if 0 < chance < 0.01 else "over 99%" if 0.99 < chance < 1 else f"{chance:.0%}"


def grouped_comparisons(matches: list[Compared]) -> list[tuple[Compared, str]]:
    """Each comparison with its text. Opponents who had the same number share one."""
    alike: dict[object, list[Compared]] = {}
    for match in matches:
        key = (match.piece, match.label, match.total, match.other_label, match.other_total, match.won, match.chance)
        alike.setdefault(key, []).append(match)
    return [(group[0], comparison_text(group)) for group in alike.values()]


def comparison_text(alike: list[Compared]) -> str:
    """As in "3 beats Clerk's Deduction of 2, chance 29%"."""
    match, others = alike[0], names([match.other for match in alike if match.other])
    if others:
        text = f"{'beats' if match.won else 'loses to'} {others}'s {match.other_label} of {match.other_total}"
    else:
        text = f"{'meets' if match.won else 'misses'} the {match.other_label} of {match.other_total}"
    chance = likelihood(match)
    return f"{match.total} {text}{'' if chance is None else f', chance {percent(chance)}'}"
