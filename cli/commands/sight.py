"""`footfall sight`."""

from typing import Annotated

import typer

from ..journals import opened
from ..options import JournalOption, Json
from ..output import show_branch, show_json, show_lines
from ..shell_completion import piece_names
from ..terminal.render.sight import sight_lines


def sight(
    a: Annotated[str, typer.Argument(description="A piece, or a square as x,y.", autocompletion=piece_names)],
    b: Annotated[str, typer.Argument(description="Another.", autocompletion=piece_names)],
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Say whether A sees B, and why."""
    with opened(journal) as campaign:
        answer = campaign.sight(a, b)
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(answer)
    else:
        show_lines(sight_lines(a, b, answer))
