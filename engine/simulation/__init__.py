"""Simulation: plans played many times over by the real rules, on the same symbolic dice as odds."""

from collections.abc import Callable
from contextlib import closing

from ...journal.journal import Journal
from ...journal.progress import Progress
from ...projections.board.ladder import Ladder
from ...projections.history.replay import board_at
from ..play.lookback import Lookback
from .cache import CAPACITY
from .plans import MOST_CORES, Trial, checked_plans
from .report import LineResult, PlanResult, Share, Simulation, plan_result, safest
from .saving import save_run
from .tally import Tally
from .workers import Job, tallies

__all__ = ["MOST_CORES", "LineResult", "PlanResult", "Share", "Simulation", "Trial", "save_run", "simulate"]


def simulate(
    journal: Journal, head: int, trial: Trial, progress: Progress, so_far: Callable[[Simulation], None] | None = None
) -> Simulation:
    """Check every plan, then play each of them `trial.runs` times.

    `progress` is given the number of runs played, and `so_far` the report as it stands.
    """
    board, policy, first_id = board_at(journal, head), tuple(trial.policy), journal.entries.newest()[0] + 1
    plans = checked_plans(trial, board, Lookback(journal, head), first_id)
    order = [*(pc.name for pc in board.present("pc")), *Ladder.of(board.labels), *board.meters]
    path, capacity, totals = journal.database.path, CAPACITY // len(plans), [Tally() for _ in plans]
    jobs = [Job(n, path, head, first_id, plan.lines, policy, trial.seed, capacity) for n, plan in enumerate(plans)]

    def report() -> Simulation:
        results = [plan_result(plan.name, plan.lines, tally, order) for plan, tally in zip(plans, totals, strict=True)]
        return Simulation(results, trial.seed, policy, safest(results))

    with closing(tallies(jobs, journal, trial.runs, trial.cores)) as parts:
        for plan, part in parts:
            totals[plan].merge(part)
            progress(sum(tally.runs for tally in totals), len(plans) * trial.runs)
            if so_far and all(tally.runs for tally in totals):
                so_far(report())
    return report()
