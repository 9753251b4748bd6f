"""What `recover` could not keep."""

from collections.abc import Iterator

from ...engine.history import Recovery
from ...journal.text import counted


def loss_lines(recovery: Recovery) -> Iterator[str]:
    for left in recovery.left:
        which = f"entry {left.first}" if left.first == left.last else f"entries {left.first} to {left.last}"
        yield f"Left {which}: {left.why}."
        yield from (f"  #{number} {line}" for number, line in enumerate(left.lines, left.first))
    if lost := recovery.operations_lost:
        yield f"Left at least {counted(lost, 'move')} of a branch, so where a branch stands may be a guess."
        yield "Check `footfall tree` before you show players anything."
    if recovery.end_in_doubt:
        yield "The damage is such that the very last lines may be lost without a trace. Check the log."
    if recovery.left:
        yield "Later entries stand as they were played. Check the board, and `set` what a lost line had changed."
    elif not (recovery.operations_lost or recovery.end_in_doubt):
        yield "Nothing was left."
