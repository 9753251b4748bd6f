"""`footfall undo` and `footfall redo`."""

from typing import Annotated

import typer

from ...engine import Campaign
from ...engine.session import Undid
from ..journals import opened
from ..options import JournalOption, Json
from ..output import plain, show_branch, show_json, show_lines

Count = Annotated[int, typer.Argument(ge=1, description="How many steps.")]


def undo(count: Count = 1, journal: JournalOption = None, json: Json = False) -> None:
    """Take back the last line, or a whole amend, merge or promotion."""
    with opened(journal) as campaign:
        _show_undone(campaign, Undid(campaign.undo(count)), json)


def redo(count: Count = 1, journal: JournalOption = None, json: Json = False) -> None:
    """Restore what `undo` took back."""
    with opened(journal) as campaign:
        _show_undone(campaign, Undid(campaign.redo(count), restored=True), json)


def _show_undone(campaign: Campaign, undid: Undid, json: bool) -> None:
    show_branch(campaign.current_branch, errors=json)
    if json:
        show_json([step._asdict() for step in undid.steps])
    else:
        show_lines(map(plain, undid.lines))
