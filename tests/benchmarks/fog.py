"""What fog adds to a line on the 60x60 map, in time and in the file, beside the same line with `fog=off`."""

from itertools import cycle
from time import process_time

from maps import _MOVES, LINE_GOAL, _encounter, _export, _forget

from footfall.engine import Campaign
from harness import Figure
from scripts import SYSTEMS


def measure(bench):
    export = _export(bench, "plain", 0)
    for system in bench.size(SYSTEMS, ["tokens"]):
        (start, *script), goal = _encounter(system, export)
        journals = [
            bench.journal(f"fog-{setting}-{system}", [f"{start} fog={setting}", *script, "begin"].copy)
            for setting in ("on", "off")
        ]
        for work, line in (("a move", f"Vex {_MOVES[system]} to={goal}"), ("the guards' turn", "guards")):
            yield from _line(bench, journals, f"`{system}`: {work}", line)


def _line(bench, journals, work, line):
    """Time a line from cold: the journal is opened and replayed, and the map made ready, as in a new process."""
    copy, turns, sizes = bench.folder / "copy.footfall", cycle(journals), []

    def forget():
        _forget(bench, next(turns))

    def play():
        with Campaign.open(copy, seed=1) as campaign:
            sizes.append(len(campaign._journal.entries.get(campaign.do(line).entry).events))

    foggy, clear = bench.race([play, play], before=forget, clock=process_time)
    yield Figure(f"{work}, under fog", foggy, most=LINE_GOAL)
    yield Figure(f"{work}, under fog", foggy, "`fog=off`", clear)
    yield Figure(f"{work}: what fog adds to its stored events", sizes[0] - sizes[1], unit="bytes")
