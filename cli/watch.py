"""`--watch`: drawing again whenever the journal changes."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import typer

from ..engine import Campaign
from .output import console, show_notice

POLL_SECONDS = 0.2

Watch = Annotated[bool, typer.Option("--watch", help="Keep it up to date, for a second screen. Ctrl-C stops.")]


def keep_drawn(campaign: Campaign, seen: Callable[[], object], draw: Callable[[], None], *, clear: bool = True) -> None:
    """It draws only when what is seen changes, since even a flicker would tell players of a secret line."""
    polled, drawn, notices = None, None, list[str]()

    def tell(notice: str) -> None:
        notices.append(notice)
        show_notice(notice)

    campaign.on_notice = tell
    with suppress(KeyboardInterrupt):
        while True:
            version, size = campaign.version, console().size
            if (version, size) != polled:
                polled, view = (version, size), (seen(), size)
                if view != drawn:
                    drawn = view
                    if clear:
                        console().clear()
                    draw()
                    sys.stdout.flush()
                    for notice in notices if clear else ():  # clearing has wiped them
                        show_notice(notice)
            time.sleep(POLL_SECONDS)
