"""Exact odds beside icepool, and how many lines a second a simulation plays."""

import os
import time

from footfall.engine import Campaign
from footfall.engine.simulation import Trial
from harness import Figure, peak_megabytes

OBSERVERS = 8
GOAL = 1e6 / 100_000
"""The goal for a simulation, in microseconds a line."""

_SEARCHERS = [
    *("start Job rules=tokens", "add pc Vex stealth=12", f"add npc G x{OBSERVERS} perception=2 searching=3 sight=yes"),
    *(f"G{n} search" for n in range(1, OBSERVERS + 1)),
]
_PARTY = ("Vex", "Orn", "Ila", "Tam")
_HEIST = [
    "start Job rules=tokens",
    *(f"add pc {name} stealth=5" for name in _PARTY),
    "add npc G x4 perception=2 alertness=2",
]


def _questions():
    """The questions to time. Each is a name, a board, a line, the state asked about, and the same in icepool."""
    from icepool import Die, d

    def red(count):
        return count @ Die([1, 1, 1, 2, 0, 0, 0, 0])

    def beats_all(ours, theirs):
        return ours > theirs.highest(OBSERVERS)

    yield "tokens, searching guards", _SEARCHERS, "Vex sneak", "unseen", lambda: beats_all(red(12), red(5))
    yield (
        "opposed, 12d6",
        ["start Job rules=opposed", "add pc Vex stealth=12d6", f"add npc G x{OBSERVERS} perception=10d6"],
        "Vex sneak",
        "unnoticed",
        lambda: beats_all(12 @ d(6), 10 @ d(6)),
    )
    yield (
        "states, an opposed check",
        ["start Job rules=states", "add pc Vex stealth=12", "Vex hide roll=15", f"add npc G x{OBSERVERS}"],
        "Vex noisy",
        "hidden",
        lambda: d(20) + 12 >= d(20).highest(OBSERVERS) + 20,
    )
    yield (
        "alert, with advantage",
        ["start Job rules=alert", "add pc Vex", f"add npc G x{OBSERVERS} sight=yes alert=2"],
        "Vex sneak quiet",
        "undetected",
        lambda: d(10).highest(2) >= 10,
    )


def _plans():
    """The plans to time, with their runs, from few boards to many. In the last, four PCs and four guards interact."""
    yield "one PC, 3 rounds", ["Vex sneak past G1", "Vex dash past G2", "round"] * 3, 100_000
    yield "four PCs, 2 rounds", [*(f"{name} sneak past G{n}" for n, name in enumerate(_PARTY, 1)), "round"] * 2, 10_000
    yield "four PCs, 6 rounds", [*(f"{name} dash past G1 G2 G3 G4" for name in _PARTY), "round"] * 6, 3_000


def measure(bench):
    for number, (name, setup, line, state, theirs) in enumerate(_questions()):
        with Campaign.open(bench.journal(f"odds-{number}", setup.copy)) as campaign:
            odds = campaign.odds(line)
            assert odds.exact
            assert odds.states[state] == theirs().probability(True)
            ours, peer = bench.race([lambda line=line, campaign=campaign: campaign.odds(line), theirs])
        yield Figure(f"Odds against 8 observers: {name}", ours, most=0.1)
        yield Figure(f"The same, every result: {name}", ours, "icepool, for one chance", peer)

    path = bench.journal("heist", _HEIST.copy)
    with Campaign.open(path) as campaign:
        for name, lines, runs in _plans():
            trial = Trial(["\n".join(lines)], bench.size(runs, 20))
            each = 1e6 * _cpu_seconds(campaign, trial) / (trial.runs * len(lines))
            yield Figure(f"Simulate a line on one core: {name}, {trial.runs:,} runs", each, most=GOAL, unit="µs")
        _, lines, _ = next(_plans())
        alone = Trial(["\n".join(lines)], bench.size(1_000_000, 20))
        cores = os.cpu_count() or 1
        times = [_seconds(bench, campaign, trial) for trial in (alone._replace(cores=cores), alone)]
        yield Figure(f"Simulate {alone.runs:,} runs on {cores} cores", times[0], "on one core", times[1])

    plan = bench.folder / "plan.txt"
    plan.write_text("\n".join(lines), encoding="utf-8")
    many, few = bench.size(500_000, 20), bench.size(50_000, 2)
    peaks = [peak_megabytes(path, "simulate", plan, "--runs", runs, "--cores", 1) for runs in (many, few)]
    yield Figure(f"Peak memory, {many:,} runs", peaks[0], "a tenth of the runs", peaks[1], most=1.5, unit="MB")


def _cpu_seconds(campaign, trial):
    start = time.process_time()
    campaign.simulate(trial)
    return time.process_time() - start


def _seconds(bench, campaign, trial):
    return bench.seconds(lambda: campaign.simulate(trial), repeat=1)
