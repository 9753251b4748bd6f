"""Trying a script out: every line that would be refused, and each map as the other lines would leave it."""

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
    """Of the lines that can be played."""
    refusals: list[Refusal]
    """In order. A refused line is left out, so a later refusal can follow from it."""
    maps: list[Status]
    """The board as it last stood on each map that the script plays on."""


def rehearse(
    writer: Writer, lines: Iterable[Line | Refusal], tell: int | None, status: Callable[[Board, int], Status]
) -> Rehearsal:
    """Inside a transaction of the caller's, which is not to be kept."""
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
            refusals.append(refusal.with_traceback(None))  # its frames hold a board
        else:
            if before and any(isinstance(event, MapLaid | EncounterStarted) for event in events):
                last_on_a_map.append(before)
    if writer.board.map:
        last_on_a_map.append((writer.board, writer.head.number))
    writer.flush()
    run = told(writer.journal, range(first, writer.next_number), tell, known)
    return Rehearsal(run, refusals, [status(board, entry) for board, entry in last_on_a_map])
