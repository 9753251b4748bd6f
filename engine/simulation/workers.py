"""Sharing runs out among processes, once the work has shown itself long enough to pay for starting them."""

import os
import signal
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...journal.journal import Journal
from ...projections.replay import board_at
from ..language.scripts import Line
from ..play.lookback import Lookback
from .cache import CachedRunner
from .observations import Observation
from .runner import Runner
from .seeds import BLOCK, generator
from .tally import Tally

if TYPE_CHECKING:
    from concurrent.futures import Future

SECONDS_A_CHUNK = 0.1
SECONDS_WORTH_SHARING = 1.5


class Job(NamedTuple):
    """All that another process needs to play a plan."""

    path: Path
    head: int
    first_id: int
    lines: tuple[Line, ...]
    policy: tuple[str, ...]
    seed: int


def _runner_for(job: Job, journal: Journal) -> CachedRunner:
    runner = Runner(job.lines, job.policy, Lookback(journal, job.head), job.first_id)
    return CachedRunner(runner, board_at(journal, job.head))


def _play_runs(runner: CachedRunner, seed: int, runs: range) -> Tally:
    """The range counts from 0, and must begin where a block does. Runs that went alike are tallied together."""
    alike: defaultdict[tuple[Observation, ...], list[int]] = defaultdict(list)
    for start in runs[::BLOCK]:
        rng = generator(seed, start)
        for run in range(start, min(start + BLOCK, runs.stop)):
            alike[runner.run(rng)].append(run)
    tally = Tally()
    for observations, numbers in alike.items():
        tally.count(observations, runs=len(numbers), first=numbers[0] + 1)
    return tally


def tallies(job: Job, journal: Journal, runs: int, cores: int) -> Generator[Tally]:
    """In chunks. The clock decides only their size and who plays them, which changes no result."""
    runner, chunks, began = _runner_for(job, journal), _Chunks(runs), time.perf_counter()

    def own_chunk() -> Tally:
        start, chunk = time.perf_counter(), chunks.take()
        tally = _play_runs(runner, job.seed, chunk)
        chunks.took(len(chunk), time.perf_counter() - start)
        return tally

    while chunks.left:
        yield own_chunk()
        warm = time.perf_counter() - began > SECONDS_WORTH_SHARING / 5
        if cores > 1 and warm and chunks.left * chunks.seconds_a_run > SECONDS_WORTH_SHARING:
            yield from _shared(job, chunks, cores - 1, own_chunk)


class _Chunks:
    def __init__(self, runs: int) -> None:
        self._runs, self._size, self.left, self.seconds_a_run = runs, BLOCK, runs, 0.0

    def take(self) -> range:
        start = self._runs - self.left
        chunk = range(start, min(start + self._size, self._runs))
        self.left -= len(chunk)
        return chunk

    def took(self, runs: int, seconds: float) -> None:
        self.seconds_a_run = seconds / runs
        if seconds < SECONDS_A_CHUNK / 2:
            self._size *= 2
        elif seconds > SECONDS_A_CHUNK * 2:
            self._size = max(self._size // 2, BLOCK)


def _shared(job: Job, chunks: _Chunks, workers: int, own_chunk: Callable[[], Tally]) -> Iterator[Tally]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    pending: list[Future[Tally]] = []
    try:
        # A process that is started while Ctrl-C is ignored ignores it too, even as it starts up.
        in_main_thread = threading.current_thread() is threading.main_thread()
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if in_main_thread else None
        try:
            pending += [pool.submit(_play_in_worker, job, chunks.take()) for _ in range(workers)]
        finally:
            if in_main_thread:
                signal.signal(signal.SIGINT, handler)
        while chunks.left:
            yield own_chunk()
            for done in [future for future in pending if future.done()]:
                pending.remove(done)
                yield done.result()
            pending += [pool.submit(_play_in_worker, job, chunks.take()) for _ in range(2 * workers - len(pending))]
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Ctrl-C is for the first process to act on. If that one is killed, this one must not linger."""
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _play_in_worker(job: Job, runs: range) -> Tally:
    return _play_runs(_worker_runner(job), job.seed, runs)


@lru_cache(maxsize=1)
def _worker_runner(job: Job) -> CachedRunner:
    return _runner_for(job, Journal.open(job.path))
