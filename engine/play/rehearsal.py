"""A dry run of a script, which finds every line that would be refused, and each map that the other lines make."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...journal.errors import Refusal
from ...journal.events import EncounterStarted, MapLaid
from ...projections.board import Board
from ...projections.board.status import Status
from ..language.scripts import Line
from .append import Run, told
from .writer import Writer


class Rehearsal(NamedTuple):
    run: Run
    """The entries and steps of the lines that can be played."""
    refusals: list[Refusal]
    """The refusals, in the script's order. A refused line is left out, so it can cause later refusals."""
    maps: list[Status]
    """The board as it last stood on each map that the script plays on."""


def rehearse(
    writer: Writer, lines: Iterable[Line | Refusal], tell: int | None, status: Callable[[Board, int], Status]
) -> Rehearsal:
    """Play every line that can be played. Call it inside a transaction that will be rolled back."""
    first, known = writer.next_number, (writer.head.number, writer.board.copy())
    refusals: list[Refusal] = []
    last_on_a_map: list[tuple[Board, int]] = []
    for line in lines:
        if isinstance(line, Refusal):
            refusals.append(line)
            continue
        before = (writer.board.copy(), writer.head.number) if writer.board.map and writer.next_number > first else None
        try:
            events = writer.play(line)
        except Refusal as refusal:
            # The traceback is dropped, since its frames would keep a board in memory.
            refusals.append(refusal.with_traceback(None))
        else:
            if before and any(isinstance(event, MapLaid | EncounterStarted) for event in events):
                last_on_a_map.append(before)
    if writer.board.map:
        last_on_a_map.append((writer.board, writer.head.number))
    writer.flush()
    run = told(writer.journal, range(first, writer.next_number), tell, known)
    return Rehearsal(run, refusals, [status(board, entry) for board, entry in last_on_a_map])
