"""play."""

import sys
from typing import Annotated

import typer

from ..engine import Refusal
from ..engine.play.table_dice import Physical
from .options import JournalOption, opened


def play(
    dice: Annotated[
        Physical, typer.Option(help="Whose rolls are made with real dice, and so are asked for when a line lacks them.")
    ] = "none",
    journal: JournalOption = None,
) -> None:
    """Open the table screen: the board, the story and one input line."""
    with opened(journal) as campaign:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise Refusal(
                "The table screen needs a terminal.", "From a script or a pipe, use `footfall do` or `footfall run`."
            )
        from .screen.app import TableScreen
        from .screen.desk import Desk
        from .screen.preview import Preview

        with Preview(campaign.path) as preview:
            screen = TableScreen(Desk(campaign, dice), preview)
            screen.run(mouse=False)  # the terminal's own selection and copying go on working
    raise typer.Exit(screen.return_code or 0)
