"""What fog adds to a line on the 60x60 map, in time and in the file, beside the same line with `fog=off`."""

from functools import partial
from time import process_time

from maps import _MOVES, LINE_GOAL, _encounter, _export, _forget

from footfall.engine import Campaign
from harness import Figure
from scripts import SYSTEMS

BYTES_GOAL = 1024


def measure(bench):
    export = _export(bench, "plain", 0)
    for system in bench.size(SYSTEMS, ["tokens"]):
        (start, *script), goal = _encounter(system, export)
        journals = [
            bench.journal(f"fog-{setting}-{system}", [f"{start} fog={setting}", *script, "begin"].copy)
            for setting in ("on", "off")
        ]
        for work, line in (("a move", f"Vex {_MOVES[system]} to={goal}"), ("the guards' turn", "guards")):
            yield from _line(bench, journals, f"`{system}`: {work} under fog", line)


def _line(bench, journals, work, line):
    """From cold: the journal is opened and replayed, and the map made ready, as in a new process."""
    sizes = {}

    def play(journal):
        with Campaign.open(bench.folder / "copy.footfall", seed=1) as campaign:
            entry = campaign.do(line).entry
            sizes[journal] = len(campaign._journal.entries.get(entry).events)

    foggy, clear = (
        bench.seconds(partial(play, journal), clock=process_time, before=partial(_forget, bench, journal))
        for journal in journals
    )
    yield Figure(work, foggy, most=LINE_GOAL)
    yield Figure(work, foggy, "`fog=off`", clear)
    yield Figure(
        f"{work}: what fog adds to the file", sizes[journals[0]] - sizes[journals[1]], most=BYTES_GOAL, unit="B"
    )
