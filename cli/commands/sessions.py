"""`footfall sessions`."""

from ..journals import opened
from ..options import Branch, JournalOption, Json
from ..output import show_branch, show_json, show_lines
from ..terminal.render.sessions import sessions_lines


def sessions(branch: Branch = None, journal: JournalOption = None, json: Json = False) -> None:
    """List the evenings played, with their dates and encounters."""
    with opened(journal) as campaign:
        evenings = campaign.sessions(branch=branch)
        show_branch(branch or campaign.current_branch, errors=json)
    if json:
        show_json(evenings)
    else:
        show_lines(sessions_lines(evenings))
