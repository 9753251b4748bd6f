"""`footfall do`."""

from typing import Annotated

import typer

from ...engine import MAIN, Campaign, Refusal, Step, as_arguments, is_include, join_arguments
from ..journals import opened
from ..options import JournalOption, Json
from ..output import show_branch, show_json, show_lines
from ..shell_completion import line_words
from ..terminal.render.story import run_lines, step_lines
from . import COMMANDS


def do(
    line: Annotated[
        list[str], typer.Argument(metavar="LINE", description="As one argument or several.", autocompletion=line_words)
    ],
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Play one line of the table language, such as `Vex sneak past G1 roll=3`."""
    text = join_arguments(line)
    with opened(journal) as campaign:
        if is_include(text) and not json:
            played = campaign.run(text)
            show_branch(campaign.current_branch)
            show_lines(run_lines(played))
            return
        step, branch = _do(campaign, text), campaign.current_branch
        if json:
            show_json(step.json() if branch == MAIN else {**step.json(), "what_if": branch})
        else:
            show_branch(branch)
            show_lines(step_lines(step))


def _do(campaign: Campaign, line: str) -> Step:
    try:
        return campaign.do(line)
    except Refusal as refusal:
        if refusal.word in COMMANDS and line.split()[0] == refusal.word:
            refusal.hint = f"It is a command of its own: `footfall {as_arguments(line)}`."
        raise
