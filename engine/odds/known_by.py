"""The chances of a PC's state towards each NPC, in words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import groupby

from ...journal.pieces import Labels
from ...journal.text import listed
from ...projections.text.sentences import towards


def known_in_words(known_by: Mapping[str, Mapping[str, dict[str, Fraction]]], labels: Labels) -> dict[str, Fraction]:
    """NPCs with the same chances are listed together. A chance is then for any one of them, and not for all at once."""
    said: dict[str, Fraction] = {}
    for pc, by_npc in known_by.items():
        alike: defaultdict[tuple[tuple[str, Fraction], ...], list[str]] = defaultdict(list)
        for npc, chances in by_npc.items():
            alike[tuple(chances.items())].append(npc)
        for chances, npcs in alike.items():
            whom = f"each of {listed(_in_runs(npcs))}" if npcs[1:] else npcs[0]
            said |= {f"{pc} is {towards(state, labels)} {whom}": chance for state, chance in chances}
    return said


def _in_runs(names: list[str]) -> Iterator[str]:
    """Three or more that are numbered in a row are given as `Guard 1 to 6`."""

    def run_of(placed: tuple[int, str]) -> object:
        stem, _, number = placed[1].rpartition(" ")
        return (stem, int(number) - placed[0]) if stem and number.isdecimal() else placed

    for _, group in groupby(enumerate(names), run_of):
        run = [name for _, name in group]
        yield from [f"{run[0]} to {run[-1].split()[-1]}"] if run[2:] else run
