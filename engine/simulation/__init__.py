"""Simulation: plans played many times over by the real rules, on the same symbolic dice as odds."""

from contextlib import closing

from ...journal.journal import Journal
from ...journal.progress import Progress
from ...projections.ladder import Ladder
from ...projections.replay import board_at
from ..play.lookback import Lookback
from .plans import MOST_CORES, Trial, checked_plans
from .report import LineResult, PlanResult, Share, Simulation, plan_result, safest
from .saving import save_run
from .tally import Tally
from .workers import Job, tallies

__all__ = ["MOST_CORES", "LineResult", "PlanResult", "Share", "Simulation", "Trial", "save_run", "simulate"]


def simulate(journal: Journal, head: int, trial: Trial, progress: Progress) -> Simulation:
    """Every plan is checked before any is played. Progress is counted in runs."""
    board, policy, first_id = board_at(journal, head), tuple(trial.policy), journal.entries.newest()[0] + 1
    plans = checked_plans(trial, board, Lookback(journal, head), first_id)
    order = [*(pc.name for pc in board.present("pc")), *Ladder.of(board.labels), *board.meters]
    results: list[PlanResult] = []
    for plan in plans:
        job, tally = Job(journal.database.path, head, first_id, plan.lines, policy, trial.seed), Tally()
        with closing(tallies(job, journal, trial.runs, trial.cores)) as parts:
            for part in parts:
                tally.merge(part)
                progress(len(results) * trial.runs + tally.runs, len(plans) * trial.runs)
        results.append(plan_result(plan.name, plan.lines, tally, order))
    return Simulation(results, trial.seed, policy, safest(results))
