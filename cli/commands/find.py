"""`footfall find`."""

from typing import Annotated

import typer

from ...engine import Step
from ...engine.queries import FOUND_SHOWN
from ..journals import opened
from ..options import Branch, JournalOption, Json, Players
from ..output import show_branch, show_json_list, show_lines
from ..shell_completion import piece_names
from ..terminal.render.find import findings_lines


def find(
    text: Annotated[
        list[str],
        typer.Argument(
            metavar="TEXT", description="A name, an item, or words from a note.", autocompletion=piece_names
        ),
    ],
    everything: Annotated[bool, typer.Option("--all", description=f"Show more than the latest {FOUND_SHOWN}.")] = False,
    players: Players = False,
    branch: Branch = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Find every entry about a piece under any name that it had, an item, or a word in a note."""
    query = " ".join(text)
    with opened(journal) as campaign:
        if not players:
            show_branch(branch or campaign.current_branch, errors=json)
        if json:
            found = campaign.find(query, players=players, branch=branch)
            show_json_list(map(_dated_json, found))
        else:
            show_lines(findings_lines(campaign.search(query, players=players, branch=branch, everything=everything)))


def _dated_json(step: Step) -> dict[str, object]:
    return {**step.json(), "date": step.at[:10]} if step.at else step.json()
