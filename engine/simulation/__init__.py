"""Simulation: plans played many times over by the real rules, on the same open dice as odds."""

from contextlib import closing

from ...journal.journal import Journal
from ...journal.progress import Progress
from ...projections.replay import board_at
from ..play.lookback import Lookback
from .course import Course
from .plans import MOST_CORES, Trial, plans_of, rehearse
from .report import LineResult, PlanResult, Share, Simulation, plan_result, safest
from .saving import save_run
from .tally import Tally
from .workers import Job, tallies

__all__ = ["MOST_CORES", "LineResult", "PlanResult", "Share", "Simulation", "Trial", "save_run", "simulate"]


def simulate(journal: Journal, head: int, trial: Trial, progress: Progress) -> Simulation:
    """Every plan is checked before any is played. Progress is counted in runs."""
    plans, board, policy = plans_of(trial), board_at(journal, head), tuple(trial.policy)
    past, first_id = Lookback(journal, head), journal.entries.newest()[0] + 1
    cells = [tuple(rehearse(Course(plan.lines, policy, past), board, first_id)) for plan in plans]
    order = [*(pc.name for pc in board.present("pc")), *board.labels.states.get("pc", ()), *board.meters]
    results: list[PlanResult] = []
    for plan, varying in zip(plans, cells, strict=True):
        job, tally = Job(journal.database.path, head, first_id, plan.lines, policy, varying, trial.seed), Tally()
        with closing(tallies(job, journal, trial.runs, trial.cores)) as parts:
            for part in parts:
                tally.merge(part)
                progress(len(results) * trial.runs + tally.runs, len(plans) * trial.runs)
        results.append(plan_result(plan.name, plan.lines, tally, order))
    return Simulation(results, trial.seed, policy, safest(results))
