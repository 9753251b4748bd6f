"""`footfall play`."""

import gc
import sys

import typer

from ...engine import Refusal
from ..journals import opened
from ..options import Dice, JournalOption
from ..output import show_notice


def play(dice: Dice = "none", journal: JournalOption = None) -> None:
    """Open the table screen: the board, the story and one input line."""
    with opened(journal) as campaign:
        if not (sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()):
            raise Refusal(
                "The table screen needs a terminal.", "From a script or a pipe, use `footfall do` or `footfall run`."
            )
        from ...engine.session import Preview, TableSession
        from ..terminal.screen.app import TableScreen

        session = TableSession(campaign, dice)
        with Preview(campaign.path) as preview:
            screen = TableScreen(session, preview)
            gc.freeze()  # or a full collection goes over every module now and then, between Enter and the repaint
            screen.run(mouse=False)  # the terminal's own selection and copying go on working
        if session.waiting:
            show_notice(session.abandon_waiting().text)
        for notice in session.notices:  # not dismissed, so perhaps not read
            show_notice(notice)
    raise typer.Exit(screen.return_code or 0)
