"""Playing the plans in turns, and sharing their runs among processes when there is enough work to be worth it.

Timing decides only which process plays a run and when it is reported, so it never changes a result.
"""

import os
import signal
import threading
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from ...journal.journal import Journal
from ...projections.history.replay import board_at
from ..interrupts import ignoring_ctrl_c
from ..language.scripts import Line
from ..play.lookback import Lookback
from .cache import CachedRunner
from .runner import BLOCK, Runner, block_generator
from .tally import Observation, Tally

if TYPE_CHECKING:
    from concurrent.futures import Future

SECONDS_A_CHUNK = 0.1
SECONDS_FOR_ALL_PLANS = 0.3
"""The most time for one turn of every plan. Many plans get shorter turns, so the first report is not delayed."""
SECONDS_WORTH_SHARING = 1.5

_Run = tuple[int, tuple[Observation, ...]]
"""A run's number, from 0, and its observations."""


class Job(NamedTuple):
    """All that another process needs to play a plan."""

    plan: int
    path: Path
    head: int
    first_id: int
    lines: tuple[Line, ...]
    policy: tuple[str, ...]
    seed: int
    capacity: int
    """The plan's share of the cache's capacity."""


def tallies(jobs: Sequence[Job], journal: Journal, runs: int, cores: int) -> Generator[tuple[int, Tally]]:
    """Yield a plan's index and the tally of its latest batch of runs, until all are played.

    The plan with the most runs left goes next, so that all the margins of error shrink together.
    """
    plans, began = [_PlanRuns(job, journal, runs) for job in jobs], perf_counter()
    seconds = min(SECONDS_A_CHUNK, SECONDS_FOR_ALL_PLANS / len(plans))

    def own_turns() -> Iterator[tuple[int, Tally]]:
        while plan := _furthest_behind(plan for plan in plans if plan.left or plan.in_hand):
            yield plan.job.plan, _tally_of(plan.play_for(seconds))

    turns = own_turns()
    for turn in turns:
        yield turn
        is_warm = perf_counter() - began > SECONDS_WORTH_SHARING / 5 and all(plan.seconds_a_run for plan in plans)
        if cores > 1 and is_warm and sum(plan.left * plan.seconds_a_run for plan in plans) > SECONDS_WORTH_SHARING:
            yield from _shared(plans, cores - 1, turns)


class _PlanRuns:
    """The runs of one plan. They are handed out in whole blocks, but this process can pause part way through one."""

    def __init__(self, job: Job, journal: Journal, runs: int) -> None:
        self.job, self._runner, self._runs = job, _runner_for(job, journal), runs
        self.left = runs
        """How many runs have not been handed out yet."""
        self.in_hand = 0
        """How many runs this process has taken and not yet played."""
        self.seconds_a_run = 0.0
        self._own = self._own_runs()

    def take(self, seconds: float) -> range:
        """Hand out the next runs: whole blocks, at least one, that should take about that long to play."""
        start = self._runs - self.left
        blocks = 1 + int(seconds / self.seconds_a_run / BLOCK) if seconds else 1
        runs = range(start, min(start + blocks * BLOCK, self._runs))
        self.left -= len(runs)
        return runs

    def play_for(self, seconds: float) -> list[_Run]:
        """Play runs in this process until the time is up, and at least one."""
        start, played = perf_counter(), list[_Run]()
        for run in self._own:
            played.append(run)
            if perf_counter() - start > seconds:
                break
        self.seconds_a_run = (perf_counter() - start) / len(played)
        return played

    def _own_runs(self) -> Iterator[_Run]:
        while block := self.take(0):
            for run in _play(self._runner, self.job.seed, block):
                self.in_hand = block[-1] - run[0]
                yield run


def _furthest_behind(plans: Iterable[_PlanRuns]) -> _PlanRuns | None:
    return max(plans, key=lambda plan: plan.left, default=None)


def _runner_for(job: Job, journal: Journal) -> CachedRunner:
    runner = Runner(job.lines, job.policy, Lookback(journal, job.head), job.first_id)
    return CachedRunner(runner, board_at(journal, job.head), job.capacity)


def _play(runner: CachedRunner, seed: int, runs: range) -> Iterator[_Run]:
    """Play a range of runs, which must begin at the start of a block."""
    for start in runs[::BLOCK]:
        rng = block_generator(seed, start)
        for run in range(start, min(start + BLOCK, runs.stop)):
            yield run, runner.run(rng)


def _tally_of(runs: Iterable[_Run]) -> Tally:
    """Tally some runs. Those with the same observations are grouped first, and counted in one step."""
    alike: defaultdict[tuple[Observation, ...], list[int]] = defaultdict(list)
    for number, observations in runs:
        alike[observations].append(number)
    tally = Tally()
    for observations, numbers in alike.items():
        tally.count(observations, runs=len(numbers), first=numbers[0] + 1)
    return tally


def _shared(
    plans: list[_PlanRuns], workers: int, own_turns: Iterator[tuple[int, Tally]]
) -> Iterator[tuple[int, Tally]]:
    from concurrent.futures import ProcessPoolExecutor, as_completed
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    pending: list[Future[tuple[int, Tally]]] = []

    def hand_out(most: int) -> None:
        while len(pending) < most and (plan := _furthest_behind(plan for plan in plans if plan.left)):
            pending.append(pool.submit(_play_in_worker, plan.job, plan.take(SECONDS_A_CHUNK)))

    try:
        with ignoring_ctrl_c():
            hand_out(workers)
        for turn in own_turns:
            yield turn
            for done in [future for future in pending if future.done()]:
                pending.remove(done)
                yield done.result()
            hand_out(2 * workers)
        yield from (future.result() for future in as_completed(pending))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Set up a worker process. It leaves Ctrl-C to the main process, and exits if the main process is killed."""
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _play_in_worker(job: Job, runs: range) -> tuple[int, Tally]:
    return job.plan, _tally_of(_play(_worker_runner(job), job.seed, runs))


@cache
def _worker_runner(job: Job) -> CachedRunner:
    return _runner_for(job, Journal.open(job.path))
