"""`footfall why`."""

from typing import Annotated

import typer

from ..journals import opened
from ..options import JournalOption, Json
from ..output import show_branch, show_json, show_lines
from ..shell_completion import piece_names
from ..terminal.render.why import explanation_lines


def why(
    subject: Annotated[
        list[str],
        typer.Argument(metavar="N|NAME", description="An entry's number, or a name.", autocompletion=piece_names),
    ],
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Explain an entry's dice and rule, or anybody: their state, where they were met, and their secrets."""
    with opened(journal) as campaign:
        explanation = campaign.explain(" ".join(subject))
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(explanation)
    else:
        show_lines(explanation_lines(explanation))
