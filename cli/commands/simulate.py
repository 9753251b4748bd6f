"""`footfall simulate`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...engine import Campaign, Refusal, Run, Script, for_shell
from ...engine.simulation import MOST_CORES, Simulation, Trial
from ..journals import opened
from ..options import At, JournalOption, Json
from ..output import console, show, show_branch, show_json, show_lines
from ..terminal.render.simulation import estimate_lines, simulation_lines
from ..terminal.render.story import story_lines


def simulate(
    plans: Annotated[
        list[Path], typer.Argument(metavar="PLAN...", readable=False, description="Scripts of lines, or -.")
    ],
    runs: Annotated[int, typer.Option(metavar="N", description="How many times to play each plan.")] = 10_000,
    seed: Annotated[
        int, typer.Option(metavar="N", description="The same seed gives the same runs, on any machine.")
    ] = 0,
    policy: Annotated[
        str, typer.Option(metavar="ANSWERS", description="How players choose, best first, as in `escape,spend`.")
    ] = "",
    cores: Annotated[int | None, typer.Option(metavar="N", description="By default, all of them.")] = None,
    save: Annotated[str | None, typer.Option(metavar="NAME", description="Keep one run as a what-if branch.")] = None,
    run: Annotated[int | None, typer.Option(metavar="N", description="The run to keep. By default the first.")] = None,
    plan: Annotated[int | None, typer.Option(metavar="K", description="Whose run to keep, of several plans.")] = None,
    at: At = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Play plans many times from the present board, and compare them. Nothing is written without `--save`."""
    if save is None and (run, plan) != (None, None):
        raise Refusal("--run and --plan choose a run to keep.", "Add --save NAME, or for how many to play, --runs N.")
    if save is not None and plan is None and len(plans) > 1:
        raise Refusal("There are several plans, and a run belongs to one.", "Say which with --plan 1, --plan 2, ...")
    scripts = [Script.of_stream(sys.stdin.buffer, "Standard input") if str(p) == "-" else Script.read(p) for p in plans]
    cores = min(os.cpu_count() or 1, MOST_CORES) if cores is None else cores
    trial = Trial(scripts, runs, seed, policy.casefold().replace(",", " ").split(), cores)
    with opened(journal) as campaign:
        if save is not None:
            kept = campaign.save_run(trial, 1 if plan is None else plan, 1 if run is None else run, save, at=at)
            show_branch(campaign.current_branch, errors=json)
            _show_kept(kept, save.strip(), json)
            return
        found = _watched(campaign, trial, at) if console(errors=True).is_terminal else campaign.simulate(trial, at=at)
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(found)
    else:
        show_lines(simulation_lines(found))


def _watched(campaign: Campaign, trial: Trial, at: int | None) -> Simulation:
    """Simulate with a live estimate on standard error. Ctrl-C prints the full report of the runs so far there."""
    from rich.console import Group
    from rich.live import Live

    latest: Simulation | None = None
    live = Live("Checking each line...", console=console(errors=True), transient=True, redirect_stdout=False)

    def show_so_far(simulation: Simulation) -> None:
        nonlocal latest
        is_first, latest = latest is None, simulation  # kept before it is drawn, since Ctrl-C can come at once
        live.update(Group(*estimate_lines(simulation, trial.runs)), refresh=is_first)

    try:
        with live:
            return campaign.simulate(trial, at=at, so_far=show_so_far)
    except KeyboardInterrupt:
        show_lines(simulation_lines(latest) if latest else (), errors=True)
        raise


def _show_kept(kept: Run, branch: str, json: bool) -> None:
    if json:
        show_json({"branch": branch, "entries": [step.json() for step in kept.steps]})
        return
    show_lines(story_lines(kept.steps))
    show(f"Kept as the what-if “{branch}”. `footfall switch {for_shell(branch)}` goes there.")
