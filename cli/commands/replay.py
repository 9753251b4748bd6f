"""`footfall replay`."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import typer

from ...engine import Status, Step
from ..journals import opened
from ..options import Branch, JournalOption, Json, Players
from ..output import console, show, show_json_list, show_lines
from ..terminal.render.board import board
from ..terminal.render.story import step_lines

_QUIT_KEYS = ("q", "Q", "\x1b", "")  # the last two are Escape and the end of input
_BACK_KEYS = ("b", "p", "\x7f", "\x1b[D", "\x1bOD", "\xe0K")  # also Backspace, and the codes that terminals send for ←


def replay(
    since: Annotated[int, typer.Option("--from", metavar="N", ge=1, description="Begin at entry N.")] = 1,
    players: Players = False,
    branch: Branch = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Step through play with the board after each line. On a terminal: space or → goes on, ← back, q quits."""
    with opened(journal) as campaign:
        moments = campaign.replay(since=since, players=players, branch=branch)
        if json:
            show_json_list({**step.json(), "status": status} for step, status in moments)
        elif sys.stdin.isatty() and console().is_terminal:
            _step_through(moments)
        else:
            for step, status in moments:
                show_lines(step_lines(step))
                show("", board(status, console().width), "")


def _step_through(moments: Iterator[tuple[Step, Status]]) -> None:
    """Show one step for each key press. Steps are read only as they are reached, and are kept for going back."""
    visited = list(islice(moments, 1))
    if not visited:
        show("There is nothing to replay.")
        return
    index, remark = 0, ""
    while True:
        step, status = visited[index]
        console().clear()
        show(board(status, console().width), "")
        show_lines(step_lines(step))
        show("", f"{remark}Space or → goes on, ← goes back, q quits.")
        key, remark = typer.getchar(), ""
        if key in _QUIT_KEYS:
            return
        if key in _BACK_KEYS:
            index = max(index - 1, 0)
            continue
        if index == len(visited) - 1:
            visited += islice(moments, 1)
        if index == len(visited) - 1:
            remark = "That was the last line. "
        else:
            index += 1
