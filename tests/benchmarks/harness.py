"""What the benchmarks share. Each module beside this one has `measure(bench)`, which yields figures."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from footfall.engine import Campaign
from footfall.engine.geometry import terrain
from scripts import campaign_script, encounter_script

FOOTFALL = str(Path(sys.executable).with_name("footfall"))

# An installed program starts from compiled bytecode.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}

# A process of its own measures the child, since the figure for children is the peak of all so far.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10))"
)


@dataclass
class Figure:
    """One measurement, beside that of a peer or a baseline from the same run. Less is better, in `unit`."""

    work: str
    ours: float
    beside: str = ""
    theirs: float | None = None
    most: float | None = None
    """The goal: the largest ratio of ours to theirs or, with nothing beside it, the largest value."""
    unit: str = "s"


@dataclass(frozen=True)
class Bench:
    folder: Path
    quick: bool
    """True for a smoke run, on tiny inputs."""

    def size(self, full, quick):
        return quick if self.quick else full

    def seconds(self, work, repeat=7, before=lambda: None, clock=time.perf_counter):
        """The median time that `work` takes. `before` is called ahead of each repeat, and is not timed."""
        return self.race([work], repeat, before, clock)[0]

    def race(self, works, repeat=7, before=lambda: None, clock=time.perf_counter):
        """The median time of each of `works`. They take turns, so that a busy moment slows them all alike."""
        times = [[] for _ in works]
        for _ in range(self.size(repeat, 1)):
            for work, taken in zip(works, times, strict=True):
                before()
                start = clock()
                work()
                taken.append(clock() - start)
        return [statistics.median(taken) for taken in times]

    def journal(self, name, script):
        path = self.folder / f"{name}.footfall"
        if not path.exists():
            with Campaign.create(path, seed=1) as campaign:
                campaign.run("\n".join(script()), tell=0)
        return path

    def evening(self, system="tokens"):
        """One encounter of 300 lines, with 6 PCs and 12 guards. Copy it before writing to it."""
        return self.journal(f"evening-{system}", lambda: encounter_script(system, self.size(300, 40), seed=7))

    def million(self):
        """A campaign of a million events in all four systems, left in mid-encounter under `tokens`."""
        return self.journal("million", lambda: campaign_script(self.size(780, 4), self.size(300, 40)))

    def copy(self, path, name="copy"):
        return Path(shutil.copy(path, self.folder / f"{name}.footfall"))


def cpu_time():
    """A clock for this process and its children together. Other work on the machine hardly moves it."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def forget_maps():
    """Drop all that has been worked out about any map, as in a new process."""
    terrain._recent.clear()
    for name, module in list(sys.modules.items()):
        if name.startswith(("footfall.engine.geometry", "footfall.projections.board.grid.joined_walls")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def process(*arguments):
    """A function that runs a program to its end."""
    words = list(map(str, arguments))
    return lambda: subprocess.run(words, stdout=subprocess.DEVNULL, check=True, env=ENVIRONMENT)


def command(journal, *arguments):
    return process(FOOTFALL, *arguments, "-j", journal)


def peak_megabytes(journal, *arguments):
    words = [sys.executable, "-c", _PEAK, FOOTFALL, *map(str, arguments), "-j", str(journal)]
    return float(subprocess.run(words, capture_output=True, check=True).stdout)
