"""`footfall tree`."""

from ..journals import opened
from ..options import JournalOption, Json
from ..output import show_branch, show_json, show_lines
from ..terminal.render.tree import tree_lines


def tree(journal: JournalOption = None, json: Json = False) -> None:
    """Draw every branch, and the lines that undo, amend and discard left behind."""
    with opened(journal) as campaign:
        shape = campaign.tree()
    show_branch(shape.current, errors=json)
    if json:
        show_json(shape)
    else:
        show_lines(tree_lines(shape))
