"""`--watch`: drawing again whenever the journal changes."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import typer

from ..engine import Campaign, FileError
from .output import console, notice_lines, show_notice

POLL_SECONDS = 0.2

Watch = Annotated[bool, typer.Option("--watch", description="Keep it up to date, for a second screen. Ctrl-C stops.")]


def keep_drawn(
    campaign: Campaign, seen: Callable[[], object], draw: Callable[[int], None], *, clear: bool = True
) -> None:
    """Draw until Ctrl-C, each time that `seen()` changes. Even a flicker would tell players of a secret line.

    `draw` is told how many rows it can fill with nothing scrolling away.
    """
    polled: object = None
    drawn: object = None
    notices: list[str] = []

    def tell(notice: str) -> None:
        notices.append(notice)
        show_notice(notice)

    def look() -> None:
        nonlocal polled, drawn
        version, size = campaign.version, console().size
        if (version, size) == polled:
            return
        view, polled = (seen(), size), (version, size)
        if view != drawn:
            taken = sum(line.cell_len // size.width + 1 for notice in notices for line in notice_lines(notice))
            with console():  # in one write, so that the terminal is never seen blank
                if clear:
                    console().clear()
                draw(max(size.height - taken - 1, 1))
            sys.stdout.flush()
            drawn = view
            for notice in notices if clear else ():  # clearing the screen has wiped them, so show them again
                show_notice(notice)
            notices.clear()

    campaign.on_notice, trouble = tell, ""
    with suppress(KeyboardInterrupt):
        look()
        while True:
            time.sleep(POLL_SECONDS)
            try:
                look()
                trouble = ""
            except FileError as error:  # a sync client may be half way through replacing the file
                if error.cause != trouble:
                    show_notice(f"{error.cause} Waiting for it.")
                polled, drawn, trouble = None, None, error.cause
