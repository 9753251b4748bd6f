"""What a merge brought, or would bring."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from ...engine import MAIN, for_shell
from ...engine.history import Merge
from ...journal.text import counted
from ..output import plain
from .amend import DRY_RUN, change_lines

_MOST_LINES = 20


def merge_lines(merge: Merge) -> Iterator[Text]:
    yield plain(_heading(merge), "bold")
    yield from _listed(merge.lines)
    if merge.taken_back:
        yield Text("It had taken back or amended:", "bold")
        yield from _listed(merge.taken_back)
    yield from change_lines(merge, "this copy's lines")
    for theirs, ours in merge.branches.items():
        yield plain(f"Its branch “{theirs}” comes too{'' if ours == theirs else f', as “{ours}”'}.")
    if ending := _ending(merge):
        yield plain(ending)


def _heading(merge: Merge) -> str:
    has = f"{merge.other} has {counted(len(merge.lines), 'new line')}"
    match merge.how:
        case "taken as played":
            return f"{has}, and this copy has none, so its {MAIN} is taken as played."
        case "played after ours":
            return f"{has}, played here after this copy's own."
        case "as a what-if":
            because = f", because {merge.because}" if merge.because else ""
            return f"{has}. Its {MAIN} comes as the what-if “{merge.what_if}”{because}."
        case "nothing new":
            here = f": its {MAIN} is here as “{merge.what_if}”" if merge.what_if else ""
            return f"{merge.other} has nothing new{f' on {MAIN}' if merge.branches else ''}{here}."


def _ending(merge: Merge) -> str:
    if merge.dry_run:
        return DRY_RUN
    if merge.what_if:
        name = for_shell(merge.what_if)
        return f"`footfall diff {MAIN} {name}` compares them, and `footfall promote {name}` chooses that one."
    return "" if merge.how == "nothing new" else f"One `undo` restores {MAIN}."


def _listed(lines: Sequence[str]) -> Iterator[Text]:
    yield from (plain(f"  {line}") for line in lines[:_MOST_LINES])
    if more := len(lines[_MOST_LINES:]):
        yield Text(f"  and {more} more", "dim")
