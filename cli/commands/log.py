"""`footfall log`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from ...engine import Step
from ..journals import opened
from ..options import Branch, JournalOption, Json, Players
from ..output import console, show_branch, show_json_list, show_lines
from ..terminal.render.story import story_lines
from ..watch import Watch, keep_drawn


def log(
    last: Annotated[int | None, typer.Option("--last", "-n", metavar="N", ge=1, description="Only the last N.")] = None,
    players: Players = False,
    branch: Branch = None,
    watch: Watch = False,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """List the entries of this branch, oldest first."""
    with opened(journal) as campaign:
        if watch and not last:
            last = max(console().height // 3, 1)

        def steps() -> Iterator[Step]:
            return campaign.log(players=players, branch=branch, last=last)

        def draw() -> None:
            if not players:
                show_branch(branch or campaign.current_branch, errors=json)
            if json:
                show_json_list(step.json() for step in steps())
            else:
                show_lines(story_lines(steps()))

        if watch:
            keep_drawn(campaign, lambda: list(steps()), lambda _: draw(), clear=not json)
        else:
            draw()
