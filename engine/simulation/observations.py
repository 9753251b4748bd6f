"""What is counted about a run: the lines that go wrong, and how the board ends."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...journal import events as ev
from ...projections.board import Board
from ...projections.board.ladder import Ladder
from ..contract import Scene

NO_LINE = -1
"""In place of a line's index. What a player's answer leads to counts against the line that brought the choice."""


class Observation(NamedTuple):
    kind: Literal[
        "drop", "found", "rise", "full", "unplayable", "passed", "policy", "state", "known", "meter", "outcome"
    ]
    name: str = ""
    value: int | str = ""
    line_index: int = NO_LINE
    npc: str = ""
    """For "known": the one towards whom the PC has that state."""


def after_line(scene: Scene, line_index: int, rolled: bool) -> Iterator[Observation]:
    """A line goes wrong when it leaves a PC less hidden, or when its dice raise a meter."""
    board, kinds = scene.board, list(map(type, scene.events))
    if ev.EncounterStarted in kinds:
        return  # what it changed belongs to a board that is gone
    for event in scene.events:
        if type(event) is ev.StateChanged and (piece := board.piece(event.piece)).kind == "pc":
            ladder = Ladder.of(board.labels)
            if ladder.worsens(event.before, event.after):
                yield Observation("drop", piece.name, event.after, line_index)
            if ladder.is_found(event.after):
                yield Observation("found", piece.name)
        elif type(event) is ev.MeterMoved and event.after > event.before:
            if rolled:
                yield Observation("rise", event.meter, line_index=line_index)
            if event.after == board.meters[event.meter].max:
                # The line that ends a round has moved the board on to the next.
                ended = ev.RoundBegan in kinds
                yield Observation("full", event.meter, board.encounter.round - ended if board.encounter else 0)


def after_run(board: Board) -> Iterator[Observation]:
    ladder = Ladder.of(board.labels)
    for pc in board.present("pc"):
        yield Observation("state", pc.name, pc.state)
        for npc, state in pc.known_by.items():
            if not ladder.is_best(state):
                yield Observation("known", pc.name, state, npc=board.piece(npc).name)
        if ladder.is_found(pc.state):
            yield Observation("found", pc.name)
    for name, meter in board.meters.items():
        yield Observation("meter", name, meter.value)
    if board.encounter and board.encounter.outcome:
        yield Observation("outcome", board.encounter.outcome)
