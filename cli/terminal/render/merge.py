"""What a merge brought, or would bring."""

from collections.abc import Iterator

from rich.text import Text

from ....engine import MAIN, for_shell
from ....engine.history import Merge
from ....journal.text import counted
from ...output import plain
from .amend import DRY_RUN, change_lines, first_lines, row_line

_MOST_LINES = 20


def merge_lines(merge: Merge) -> Iterator[Text]:
    yield plain(_heading(merge), "bold")
    yield from first_lines(merge.lines, _MOST_LINES)
    if merge.taken_back:
        yield Text("It had left out or changed:" if merge.crossed else "It had taken back or amended:", "bold")
        yield from first_lines(merge.taken_back, _MOST_LINES)
    yield from change_lines(merge, "this copy's lines" if merge.how == "played after ours" else "the new order")
    if merge.board_there:
        yield Text("The board there will change:", "bold")
        yield from map(row_line, merge.board_there)
    for theirs, ours in merge.branches.items():
        yield plain(f"Its branch “{theirs}” comes too{'' if ours == theirs else f', as “{ours}”'}.")
    for theirs, revive in merge.discarded.items():
        how = "" if merge.dry_run else f" `{revive}` revives it."
        yield plain(f"Its branch “{theirs}” has new lines, but was discarded here, so they are left behind.{how}")
    if ending := _ending(merge):
        yield plain(ending)


def _heading(merge: Merge) -> str:
    has = f"{merge.other} has {counted(len(merge.lines), 'new line')}"
    crossed = f"{merge.other} has merged some of the same lines another way."
    its_new = f"its {counted(len(merge.lines), 'new line')}"
    match merge.how:
        case "ours kept":
            return f"{crossed} This copy's order stands."
        case "played after ours" if merge.crossed:
            return f"{crossed} This copy's order stands, followed by {its_new}."
        case "played before ours":
            return f"{crossed} Its order is taken, with {its_new}, and this copy's new lines follow."
        case "taken as played" if merge.crossed:
            return f"{crossed} Its order is taken{f', with {its_new}' if merge.lines else ''}."
        case "taken as played":
            return f"{has}, and this copy has none, so its {MAIN} is taken as played."
        case "played after ours":
            return f"{has}, played here after this copy's own."
        case "as a what-if":
            because = f", because {merge.because}" if merge.because else ""
            return f"{has}. Its {MAIN} comes as the what-if “{merge.what_if}”{because}."
        case "nothing new":
            here = f": its {MAIN} is here as “{merge.what_if}”" if merge.what_if else ""
            return f"{merge.other} has nothing new{f' on {MAIN}' if merge.branches or merge.discarded else ''}{here}."


def _ending(merge: Merge) -> str:
    if merge.dry_run:
        return DRY_RUN
    if merge.what_if:
        name = for_shell(merge.what_if)
        return f"`footfall diff {MAIN} {name}` compares them, and `footfall promote {name}` chooses that one."
    if merge.how == "ours kept":
        return "If that copy is still in use, merge this one into it, and both will have this board."
    return "" if merge.how == "nothing new" else f"One `undo` restores {MAIN}."
