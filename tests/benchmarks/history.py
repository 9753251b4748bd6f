"""What history costs, and the full form of the trials under faults."""

import time

import faults
from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test
from model import History
from replacements import replacements
from two_copies import ThreeCopies, TwoCopies

from footfall.engine import Campaign
from harness import Figure, command, peak_megabytes
from scripts import PARTY, encounter_script

SAME_COST = 1.2
"""The largest ratio that counts as the same cost, given the noise of starting a process."""


def measure(bench):
    yield from _after_much_history(bench)
    yield from _amending(bench)
    yield from _two_computers(bench)
    yield from _streaming(bench)
    yield from _under_faults(bench)


def _after_much_history(bench):
    undos, forks = bench.size(10_000, 20), bench.size(1_000, 5)
    new = bench.journal("party", lambda: encounter_script("tokens", 10, seed=7))
    fresh, undone, forked = (bench.copy(new, name) for name in ("fresh", "undone", "forked"))
    with Campaign.open(undone) as campaign:
        for number in range(undos):
            campaign.do(f"note {number}")
            campaign.undo()
    with Campaign.open(forked) as campaign:
        for number in range(forks):
            campaign.branch(f"what-if-{number}")
            campaign.do(f"note {number}")
            campaign.switch("main")
    for words in (["do", "note rain"], ["status"])[: bench.size(2, 1)]:
        floor, *times = bench.race([command(path, *words) for path in (fresh, undone, forked)], repeat=15)
        for history, taken in zip((f"after {undos:,} undos", f"with {forks:,} branches"), times, strict=True):
            yield Figure(f"`{words[0]}` {history}", taken, "a new journal", floor, most=SAME_COST)
    yield Figure(f"`tree` with {forks:,} branches", bench.seconds(command(forked, "tree")))
    if not bench.quick:
        yield Figure(f"`tree` after {undos:,} undos", bench.seconds(command(undone, "tree")))


def _amending(bench):
    length = bench.size(1_000, 40)
    path = bench.journal("long", lambda: encounter_script("tokens", length, seed=7))
    with Campaign.open(path) as campaign:
        taken = bench.seconds(lambda: campaign.amend("1 add pc Vex tokens.observation=4"), before=_undoer(campaign))
    yield Figure(f"Amend the first of {length:,} lines, beyond start-up", taken, most=0.2)


def _undoer(campaign):
    head = campaign.status().entry
    return lambda: campaign.status().entry == head or campaign.undo()


def _two_computers(bench):
    with Campaign.open(bench.copy(bench.evening())) as campaign:
        line, look = bench.race([lambda: campaign.do("Vex roll 1d20"), campaign._file.follow], repeat=500)
    yield Figure("Looking whether the file was replaced", look, "a whole line", line, most=0.05)

    ours, theirs = (bench.copy(bench.million(), name) for name in ("desktop", "laptop"))
    evening = encounter_script("tokens", bench.size(300, 40), seed=99)[len(PARTY) :]
    for path, lines in ((theirs, evening), (ours, ["note Prep for next week."])):
        with Campaign.open(path, seed=1) as campaign:
            campaign.run("\n".join(lines), tell=0)
    idle = command(ours, "branch")
    merging, floor, _ = bench.race([command(ours, "merge", theirs), idle, command(ours, "undo")], repeat=1)
    yield Figure("`merge` of an evening into a million events, beyond start-up", max(merging - floor, 0), most=1)


def _streaming(bench):
    journal, export, copy = bench.million(), bench.folder / "million.jsonl", bench.folder / "imported.footfall"
    for path, *words in ((journal, "audit"), (journal, "export", "-o", export), (copy, "import", export)):
        start = time.perf_counter()
        peak = peak_megabytes(path, *words)
        yield Figure(f"`{words[0]}`, a million events", time.perf_counter() - start)
        yield Figure(f"`{words[0]}`, a million events: peak memory", peak, most=200, unit="MB")


def _under_faults(bench):
    """A trial raises if it finds a fault, so each figure counts what was survived."""
    how = settings(
        max_examples=bench.size(500, 1),
        stateful_step_count=50,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(History, settings=how)
    yield Figure("State machine: steps that agree with the model", History.steps_taken, unit="")
    for title, copies, examples in (("Two", TwoCopies, 200), ("Three", ThreeCopies, 100)):
        briefer = settings(how, max_examples=bench.size(examples, 1), stateful_step_count=30)
        run_state_machine_as_test(copies, settings=briefer)
        yield from (Figure(f"{title} copies: merges, {what}", times, unit="") for what, times in copies.merges.items())
    damaging = faults.Damaging(bench.folder)
    damaging.cuts(bench.size(200, 1), seed=1)
    trials = {
        "Killed writers": faults.kills(bench.folder, bench.size(1_000, 2), seed=1),
        "8 writers at once": faults.writers(bench.folder, bench.size(8, 2), lines=bench.size(100, 2)),
        "A file replaced while open": replacements(bench.folder, bench.size(1_000, 2), seed=1),
        "Flipped bytes and cut files": damaging.flips(bench.size(2_000, 1), seed=1),
    }
    for trial, seen in trials.items():
        yield from (Figure(f"{trial}: {what}", number, unit="") for what, number in sorted(seen.items()))
