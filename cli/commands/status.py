"""`footfall status`."""

from rich.console import RenderableType
from rich.segment import SegmentLines

from ...engine import MAIN, Status, Step
from ..journals import opened
from ..options import At, Branch, JournalOption, Json, Players
from ..output import console, show, show_json, what_if
from ..watch import Watch, keep_drawn

WATCHED_STEPS = 12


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

        def draw_with_story(height: int) -> None:
            _show_fitted(look(), latest(WATCHED_STEPS) if at is None else [], height)

        if watch and json:
            keep_drawn(campaign, look, lambda _: show_json(look()), clear=False)
        elif watch:
            keep_drawn(campaign, lambda: (look(), latest(1)), draw_with_story)
        elif json:
            show_json(look())
        else:
            show(_board(look()))


def _board(status: Status) -> RenderableType:
    from ..terminal.render.board import board  # imported late, since `--json` does not need it

    return board(status, console().width)


def _show_fitted(status: Status, story: list[Step], height: int) -> None:
    """Draw the board and the latest steps in at most `height` rows, for `--watch`."""
    from ..terminal.render.board import choices, fog_notice
    from ..terminal.render.fitting import rows_of
    from ..terminal.render.frame.layout import FrameLayout

    width = console().width
    head = rows_of([what_if(status.branch)] if status.branch != MAIN else [], width)
    foot = rows_of(filter(None, (fog_notice(status), *choices(status))), width)[: height // 4]
    layout = FrameLayout(status, story, width, focus=status.encounter and status.encounter.turn)
    rows = [*head, *layout.frame(height - len(head) - len(foot)).rows, *foot]
    show(SegmentLines(rows[:height], new_lines=True))
