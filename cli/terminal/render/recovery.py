"""What `recover` could not keep."""

from collections.abc import Iterator

from ....engine.history import Recovery
from ....journal.text import counted

_FATES = {
    "read": "What another program had left in {} was read too.",
    "read in part": "Only part of what another program had left in {} could be read.",
    "rolled back": "A write that a crash had cut short was left out, as {} says.",
    "not its own": "Left {}: it does not fit this file, and may belong to another copy.",
}


def loss_lines(recovery: Recovery) -> Iterator[str]:
    if recovery.wrong_format is not None:
        yield f"Its format number ({recovery.wrong_format}) was damaged."
    yield from (_FATES[leftover.fate].format(leftover.file) for leftover in recovery.leftovers)
    for left in recovery.left:
        which = f"entry {left.first}" if left.first == left.last else f"entries {left.first} to {left.last}"
        yield f"Left {which}: {left.why}."
        yield from (f"  #{number} {line}" for number, line in enumerate(left.lines, left.first))
    if lost := recovery.operations_lost:
        yield f"Left at least {counted(lost, 'move')} of a branch, so where a branch stands may be a guess."
        yield "Check `footfall tree` before you show players anything."
    if lost := recovery.pictures_lost:
        yield f"Left the picture of {counted(lost, 'map')}. The walls are whole, and `map load` stores it again."
    if recovery.end_in_doubt:
        yield "The damage is such that the very last lines may be lost without a trace. Check the log."
    if recovery.left:
        yield "Later entries stand as they were played. Check the board, and `set` what a lost line had changed."
    elif not (recovery.operations_lost or recovery.end_in_doubt or recovery.pictures_lost):
        yield "Nothing was left."
