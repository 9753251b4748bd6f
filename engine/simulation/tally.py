"""Counting runs. A tally is whole numbers, so it is the same however the runs were shared out."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from .observations import NO_LINE, Observation

Example = Literal["clean", "through", "found"]


class Tally:
    def __init__(self) -> None:
        self.runs = 0
        self.observations = Counter[Observation]()
        """In how many runs each was made. The policy's answers count each time."""
        self.wrong = Counter[int]()
        """By line index, the runs in which it went wrong."""
        self.through, self.clean = Counter[str](), Counter[str]()
        """By PC, and under "" for the whole party."""
        self.with_unplayable = 0
        """The runs in which some line could not be played."""
        self.examples: dict[Example, int] = {}
        """The first run of each kind, counted from 1."""

    def count(self, observations: Iterable[Observation], runs: int, first: int) -> None:
        """Add several runs that went the same way."""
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
