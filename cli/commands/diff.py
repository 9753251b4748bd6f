"""`footfall diff`."""

from ..journals import opened
from ..options import BranchName, JournalOption, Json
from ..output import show, show_branch, show_json
from ..terminal.render.diff import diff_parts


def diff(a: BranchName, b: BranchName, journal: JournalOption = None, json: Json = False) -> None:
    """Show where two branches parted, and both boards side by side. An entry's number can stand for a branch."""
    with opened(journal) as campaign:
        found = campaign.diff(a, b)
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(found)
    else:
        show(*diff_parts(found))
