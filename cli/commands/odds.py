"""`footfall odds`."""

from typing import Annotated

import typer

from ...engine import Campaign, Refusal, join_arguments
from ...engine.odds import Odds
from ...journal.text import fold_text
from ..journals import opened
from ..options import At, JournalOption, Json
from ..output import show_branch, show_json, show_lines
from ..shell_completion import line_words
from ..terminal.render.odds import compared_lines, odds_lines


def odds(
    line: Annotated[
        list[str],
        typer.Argument(
            metavar="LINE...", description="One line, or several, each in quotes.", autocompletion=line_words
        ),
    ],
    at: At = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Show the chance of each result of a line, or compare several lines. Nothing is written."""
    with opened(journal) as campaign:
        found = _odds_of_arguments(campaign, line, at)
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json([one.json() for one in found] if found[1:] else found[0].json())
    else:
        show_lines(compared_lines(found) if found[1:] else odds_lines(found[0]))


def _odds_of_arguments(campaign: Campaign, arguments: list[str], at: int | None) -> list[Odds]:
    """Read each argument as a line of its own. If that fails, read them together as the words of one line."""
    try:
        return [campaign.odds(argument, at=at) for argument in arguments]
    except Refusal as refusal:
        names = map(fold_text, campaign.status(at=at).pieces)
        if len(arguments) == 1 or (" " in refusal.line and fold_text(refusal.line) not in names):
            raise
    return [campaign.odds(join_arguments(arguments), at=at)]
