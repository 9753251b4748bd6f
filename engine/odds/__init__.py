"""Odds: the real rules, played on symbolic dice that give every answer in turn."""

from ...journal.commands import UNWRITTEN
from ...journal.errors import Refusal
from ...projections.board import Board
from ..contract.resolving import Past
from ..language.scripts import Line, is_include
from ..language.words import clean
from ..play.referee import resolve
from .distribution import FULL, QUICK, distribution_of
from .likelihoods import Likelihood, likelihood
from .report import Odds, Spread, percent, report
from .separate_rolls import are_separate_rolls, separate_odds
from .summary import Summary, change_text, mean_total, spreads_by_label, summarize

__all__ = [
    "Likelihood",
    "Odds",
    "Spread",
    "Summary",
    "change_text",
    "likelihood",
    "mean_total",
    "odds_of",
    "percent",
    "spreads_by_label",
    "summarize",
]


def odds_of(board: Board, line: str, past: Past, quick: bool = False) -> Odds:
    """Work out the odds of a line, without changing the board. `quick` samples sooner, and takes fewer samples."""
    if is_include(line):
        raise Refusal("Odds are for one line, and a script holds many.", "`footfall simulate FILE` plays a script.")
    typed = Line(line)
    try:
        typed = Line(clean(line))
        command = resolve(typed, board, UNWRITTEN)
        limits = QUICK if quick else FULL
        if are_separate_rolls(command):
            return separate_odds(typed.text, command, board, past, limits)
        return report(typed.text, command, board, distribution_of(board, command, past, limits))
    except Refusal as refusal:
        raise typed.blame(refusal) from None
