"""Ten times the input, beside the input itself: CPU time, memory and the size of the file."""

from functools import partial
from itertools import product

from lines import from_cold
from tables import MOVES, table

from footfall.engine import Campaign
from harness import Figure, cpu_time, peak_megabytes
from scripts import SYSTEMS, campaign_script

ABOUT_TEN = 12


def measure(bench):
    yield from _tables(bench)
    yield from _open_ground(bench)
    yield from _scripts(bench)


def _tables(bench):
    """With ten times the PCs as well, a hundred times as many pairs of pieces may see each other."""
    larger, usual = bench.size((10, 1), (0.3, 0.2))
    for system, pcs in bench.size(product(SYSTEMS, (6, 60)), [(SYSTEMS[1], 6)]):
        tables = [table(bench, system, larger, pcs), table(bench, system, usual)]
        names = (f"{system}-large-{pcs}", f"{system}-usual")
        journals = [bench.journal(name, each.script.copy) for name, each in zip(names, tables, strict=True)]
        works = {
            "a move": [partial(Campaign.do, line=f"Vex {MOVES[system]} to={goal}") for _, goal in tables],
            "`guards`": [partial(Campaign.do, line="guards")] * 2,
            "`round`": [partial(Campaign.do, line="round")] * 2,
            "`odds guards`": [partial(Campaign.odds, line="guards")] * 2,
        }
        for work, each in list(works.items())[: bench.size(None, 1)]:
            ours, floor = (from_cold(bench, *pair, repeat=1)[0] for pair in zip(journals, each, strict=True))
            what = f"`{system}`: {work}, at ten times the table, with {pcs} PCs"
            yield Figure(what, ours, "the usual table", floor, ABOUT_TEN)
    large, usual = (_playing(bench, script) for script, _ in tables)
    yield Figure("Setting up ten times the table", large[0], "the usual table", usual[0], ABOUT_TEN)
    yield Figure("Its file", large[1], "the usual table", usual[1], ABOUT_TEN, "MB")
    large, usual = (peak_megabytes(journal, "status") for journal in journals)
    yield Figure("Its `status`: peak memory", large, "the usual table", usual, ABOUT_TEN, "MB")


def _open_ground(bench):
    def moving(side):
        party = [f"add pc Hero{number} at={side // 2},{side // 2 + number}" for number in range(6)]
        journal = bench.journal(f"field-{side}", ["start Field rules=none", f"map {side}x{side}", *party].copy)
        return from_cold(bench, journal, partial(Campaign.do, line=f"Hero0 move to={side // 2 + 6},{side // 2}"))[0]

    large, small = map(moving, bench.size((300, 95), (20, 16)))
    yield Figure("The first move on an open 300x300 map", large, "a tenth of the squares", small, ABOUT_TEN)


def _scripts(bench):
    scripts = {
        "pieces added and removed": (6_000, _passers_by),
        "encounters": (300, lambda count: campaign_script(count, bench.size(100, 20))),
    }
    for what, (most, lines) in scripts.items():
        count = bench.size(most, 10)
        many, few = _playing(bench, lines(count)), _playing(bench, lines(count // 10))
        yield Figure(f"{count:,} {what}", many[0], "a tenth as many", few[0], ABOUT_TEN)
        yield Figure("Their file", many[1], "a tenth as many", few[1], ABOUT_TEN, "MB")


def _passers_by(count):
    visits = (f"add npc Walker{number} hp=4\nremove Walker{number}" for number in range(count))
    return ["start Market rules=tokens", "add pc Vex", *visits]


def _playing(bench, script):
    """The time that a script takes in a new journal, and that journal's size in megabytes."""
    path = bench.folder / "grown.footfall"

    def play():
        with Campaign.create(path, seed=1) as campaign:
            campaign.run("\n".join(script), tell=0)

    return bench.seconds(play, 3, partial(path.unlink, missing_ok=True), cpu_time), path.stat().st_size / 1e6
