"""What is observed in a run, and the counts of those observations over many runs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ...journal import events as ev
from ...projections.board import Board
from ...projections.board.ladder import Ladder
from ..contract import Scene

NO_LINE = -1
"""Stands for no line's index. What an answer leads to has it, and is counted against the last line that went wrong."""


class Observation(NamedTuple):
    """One fact about a run that the report counts, such as a PC dropping to a state on some line."""

    kind: Literal[
        "drop", "found", "rise", "full", "unplayable", "passed", "policy", "state", "known", "meter", "outcome"
    ]
    name: str = ""
    value: int | str = ""
    line_index: int = NO_LINE
    npc: str = ""
    """For the kind "known", the name of the NPC towards whom the PC has the state."""


def after_line(scene: Scene, line_index: int, rolled: bool) -> Iterator[Observation]:
    """The observations from one line: PCs who became less hidden or were found, and meters that rose or filled."""
    board, kinds = scene.board, list(map(type, scene.events))
    if ev.EncounterStarted in kinds:
        return  # the line's other changes were to the previous encounter's board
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
                # If this line ended a round, the board is already in the next one, and the meter filled in the last.
                ended = ev.RoundBegan in kinds
                yield Observation("full", event.meter, board.encounter.round - ended if board.encounter else 0)


def after_run(board: Board) -> Iterator[Observation]:
    """The observations from the board at the end of a run: states, meters and the outcome."""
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


Example = Literal["clean", "through", "found"]


class Tally:
    """Counts over some runs of a plan.

    They are whole numbers, so the sum is the same however the runs were shared out.
    """

    def __init__(self) -> None:
        self.runs = 0
        self.observations = Counter[Observation]()
        """The number of runs with each observation. The policy's answers are counted every time they are given."""
        self.wrong = Counter[int]()
        """The number of runs in which each line went wrong, by the line's index."""
        self.through, self.clean = Counter[str](), Counter[str]()
        """The number of runs that each PC got through, and got through clean. The key "" is for the whole party."""
        self.with_unplayable = 0
        """The number of runs in which some line could not be played."""
        self.examples: dict[Example, int] = {}
        """The number of the first run of each kind, counted from 1."""

    def count(self, observations: Iterable[Observation], runs: int, first: int) -> None:
        """Add several runs that had the same observations. `first` is the number of the first of them."""
        once: set[Observation] = set()
        filled: set[str] = set()
        latest = NO_LINE
        for seen in observations:
            if seen.kind == "policy":
                self.observations[seen] += runs
            elif seen.kind in ("drop", "rise"):
                latest = latest if seen.line_index == NO_LINE else seen.line_index
                once.add(Observation(seen.kind, seen.name, seen.value, latest))
            elif seen.kind != "full":
                once.add(seen)
            elif seen.name not in filled:
                filled.add(seen.name)
                once.add(seen)
        self.runs += runs
        for seen in once:
            self.observations[seen] += runs
        for line in {seen.line_index for seen in once if seen.kind in ("drop", "rise")}:
            self.wrong[line] += runs
        self.with_unplayable += runs * any(seen.kind == "unplayable" for seen in once)
        self._count_party(once, runs, first)

    def merge(self, other: "Tally") -> None:
        self.runs += other.runs
        self.with_unplayable += other.with_unplayable
        self.observations.update(other.observations)
        self.wrong.update(other.wrong)
        self.through.update(other.through)
        self.clean.update(other.clean)
        for kind, run in other.examples.items():
            self._example(kind, run)

    def _count_party(self, observations: set[Observation], runs: int, first: int) -> None:
        party = [seen.name for seen in observations if seen.kind == "state"]
        found = {seen.name for seen in observations if seen.kind == "found"}
        slipped = found | {seen.name for seen in observations if seen.kind == "drop"}
        for counts, failed in ((self.through, found), (self.clean, slipped)):
            for name in party:
                counts[name] += runs * (name not in failed)
            counts[""] += runs * (not failed)
        self._example("found" if found else "through" if slipped else "clean", first)

    def _example(self, kind: Example, run: int) -> None:
        self.examples[kind] = min(run, self.examples.get(kind, run))
