"""`dnd` and `pf2e`, by CPU time: lines of `run`, and odds against eight observers."""

import time
from functools import partial
from random import Random

from footfall.engine import Campaign
from harness import Figure
from scripts import GUARDS, PARTY

OBSERVERS = 8

_PC = {"dnd": "cover=three_quarters", "pf2e": "cover=standard"}
_ROUTINE = ("note The lantern gutters.", "{pc} roll 1d20+3 dice={d20}", "round")
_AGAINST_ONE = {
    "dnd": ("{pc} hide from {npc} dice={d20}", "{pc} sneak past {npc}", "{npc} search {pc} dice={d20}"),
    "pf2e": ("{pc} hide from {npc} dice={d20}", "{pc} sneak past {npc} dice={d20}", "{npc} seek {pc} dice={d20}"),
}
_AGAINST_ALL = {
    "dnd": ("{pc} hide dice={d20}", "{pc} sneak"),
    "pf2e": ("{pc} hide dice={d20}", "{pc} sneak dice={d20}"),
}
_QUESTIONS = {
    "dnd": (("Vex hide advantage", ()), ("npcs search", ("Vex hide dice=19",))),
    "pf2e": (("Vex hide", ()), *((line, ("set Vex state=hidden",)) for line in ("Vex sneak", "guards"))),
}


def _opening(system, npcs):
    """The lines that set up the table.

    The NPCs have four different scores, or each its own if there are up to eight.
    """
    scores = 4 if npcs > OBSERVERS else OBSERVERS
    return [
        f"start Job rules={system}",
        *(f"add pc {name} stealth={3 + place} {_PC[system]}" for place, name in enumerate(PARTY)),
        *(f"add npc G{number + 1} perception={number % scores} sight=yes" for number in range(npcs)),
    ]


def _lines(forms, count):
    rng = Random(0)
    return [
        rng.choice(forms).format(pc=rng.choice(PARTY), npc=f"G{rng.randint(1, GUARDS)}", d20=rng.randint(1, 20))
        for _ in range(count)
    ]


def _running(bench, system, what, forms):
    path, count = bench.folder / "games.footfall", bench.size(10_000, 20)
    script = "\n".join([*_opening(system, GUARDS), *_lines(forms, count)])

    def run():
        with Campaign.create(path) as campaign:
            campaign.run(script, tell=0)

    seconds = bench.seconds(run, 3, partial(path.unlink, missing_ok=True), time.process_time)
    return Figure(f"10,000 lines of `run` under {system}, {what}", seconds * 10_000 / count, most=1)


def measure(bench):
    for system in _PC:
        yield _running(bench, system, "an evening's mix", _AGAINST_ONE[system] * 2 + _ROUTINE)
        yield _running(bench, system, f"each line against all {GUARDS} guards", _AGAINST_ALL[system])
        for number, (line, before) in enumerate(_QUESTIONS[system]):
            path = bench.journal(f"odds-{system}-{number}", [*_opening(system, OBSERVERS), *before].copy)
            with Campaign.open(path) as campaign:
                assert campaign.odds(line).exact
                seconds = bench.seconds(partial(campaign.odds, line), clock=time.process_time)
            yield Figure(f"Odds against {OBSERVERS} observers: {system}, `{line}`", seconds, most=0.1)
