"""`footfall status`."""

from rich.console import Group, RenderableType

from ...engine import Status, Step
from ..journals import opened
from ..options import At, Branch, JournalOption, Json, Players
from ..output import console, show, show_json
from ..render.story import story_lines
from ..watch import Watch, keep_drawn

WATCHED_STEPS = 6


def status(
    at: At = None,
    players: Players = False,
    branch: Branch = None,
    watch: Watch = False,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Show the board, now or just after an entry."""
    with opened(journal) as campaign:

        def look() -> Status:
            return campaign.status(at=at, players=players, branch=branch)

        def latest(count: int) -> list[Step]:
            return list(campaign.log(players=players, branch=branch, last=count))

        def draw_with_story() -> None:
            story = story_lines(latest(WATCHED_STEPS)) if at is None else ()
            show(Group(_board(look()), "", *story))

        if watch and json:
            keep_drawn(campaign, look, lambda: show_json(look()), clear=False)
        elif watch:
            keep_drawn(campaign, lambda: (look(), latest(1)), draw_with_story)
        elif json:
            show_json(look())
        else:
            show(_board(look()))


def _board(status: Status) -> RenderableType:
    from ..render.board import board  # JSON needs none of rich's tables

    return board(status, console().width)
