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
            # Without this, a full garbage collection now and then scans every module between Enter and the repaint.
            gc.freeze()
            screen.run(mouse=False)  # leave the mouse to the terminal, for selecting and copying
        if session.waiting:
            show_notice(session.abandon_waiting().text)
        for notice in session.notices:  # the GM did not dismiss these, and may not have read them
            show_notice(notice)
    raise typer.Exit(screen.return_code or 0)
