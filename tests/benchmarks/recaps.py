"""The page of an evening and of a hundred, and recaps of a long session, one ten times as long and a whole campaign."""

from itertools import cycle

from maps import _encounter, _export

from footfall.engine import Campaign, Refusal
from footfall.projections.recap import Recap
from harness import Figure, command, peak_megabytes
from scripts import PARTY, campaign_script, encounter_script


def measure(bench):
    yield from _pages(bench)
    yield from _long_recaps(bench)


def _pages(bench):
    page = bench.folder / "page.html"
    evenings = {"a 300-line evening": bench.evening(), "such an evening on the 60x60 map": _evening_on_a_map(bench)}
    for what, journal in evenings.items():
        for whose, options in bench.size((("The page", []), ("The GM's page", ["--gm"])), [("The page", [])]):
            ours, floor = bench.race([command(journal, "recap", *options, "-o", page), command(journal, "branch")])
            yield Figure(f"{whose} of {what}, beyond start-up", max(ours - floor, 0), most=0.5)
            yield Figure("Its size", page.stat().st_size / 1000, most=500, unit="KB")
    hundred = bench.journal("hundred", lambda: campaign_script(bench.size(100, 2), bench.size(300, 40)))
    seconds = bench.seconds(command(hundred, "recap", "--all", "-o", page), repeat=3)
    yield Figure("The page of a hundred such evenings, without maps", seconds, most=3)


def _evening_on_a_map(bench):
    """800 walls and 20 patrols under fog. Each PC keeps making for a guard, so most lines show new ground."""
    script, _ = _encounter("tokens", _export(bench, "plain", 0))
    moves = [f"{pc} sneak to=g{number} roll=20" for number, pc in enumerate(PARTY, 1)]
    path, lines = bench.folder / "evening-on-a-map.footfall", cycle([*moves, *moves, "guards", "round"])
    with Campaign.create(path, seed=1) as campaign:
        campaign.run("\n".join(script), tell=0)
        played = 0
        while played < bench.size(300 - len(script), 3):
            pending = campaign.status().pending
            try:
                campaign.do(f"{pending.piece} accept" if pending else next(lines))
            except Refusal:
                continue
            played += 1
    return path


def _long_recaps(bench):
    lines = bench.size(3000, 30)
    long, longer = _session(bench, lines, 1), _session(bench, lines, 10)
    for form in bench.size(("md", "html", "json", "csv"), ("html",)):
        seconds = bench.seconds(command(long, "recap", "-o", bench.folder / f"recap.{form}"), repeat=5)
        yield Figure(f"`recap -o FILE.{form}` of a {lines:,}-line session", seconds, most=1.2)
    yield Figure("The size of that page", (bench.folder / "recap.html").stat().st_size / 1e6, most=2, unit="MB")

    with Campaign.open(long) as one, Campaign.open(longer) as ten:
        works = [lambda campaign=campaign: campaign.recap(Recap("html")) for campaign in (ten, one)]
        tenfold, once = bench.race(works, repeat=3)
    yield Figure(f"The page of a {10 * lines:,}-line session", tenfold, f"{lines:,} lines", once, most=10)

    for form in bench.size(("md", "html", "json"), ("md",)):
        peak = peak_megabytes(bench.million(), "recap", "--all", "-o", bench.folder / f"all.{form}")
        yield Figure(f"Memory for `recap --all -o FILE.{form}` of a million events", peak, most=200, unit="MB")


def _session(bench, lines, encounters):
    def script():
        played = encounter_script("tokens", lines, seed=7)
        encounter = [line for line in played if not line.startswith("add pc")]
        return played + encounter * (encounters - 1)

    return bench.journal(f"session-{lines}x{encounters}", script)
