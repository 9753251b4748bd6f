"""Input past a limit is refused by a process that has little memory and little processor time."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource", reason="the caps need a Unix")

MEGABYTES, SECONDS = 600, 20

SCRIPTS = {
    "a long line": ("note " + "x" * 5_000_000, "limit is 10,000"),
    "many dice": ("roll 99999999d6", "too many dice"),
    "deep nesting": ("roll " + "(" * 200 + "1d6" + ")" * 200, "deep"),
    "endless explosions": ("roll 1000d1000!>=2", "more than 2,000 extra dice"),
    "a huge number": ("add pc Vex\ntrack Vex hp=" + "9" * 9_000, "whole number"),
    "a huge group": ("start A rules=none\nadd npc Rat x99999999", "1 to 200"),
    "many pieces": ("start A rules=none\n" + "add npc Rat x200\n" * 3, "at most 500 pieces"),
    "a long name": ("add pc " + "n" * 100, "up to 80 characters"),
    "many lines": ("round\n" * 1_000_001, "more than 1,000,000 lines"),
    "a large script": ("#" * 50_000_001, "larger than 50 MB"),
    "a file with no end": ("include /dev/zero", "larger than 50 MB"),
    "a huge map": ("start A rules=none\nmap 99999x99999", "too large"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEGABYTES * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS,) * 2)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap on memory")
@pytest.mark.parametrize("what", SCRIPTS)
def test_past_a_limit_there_is_a_clear_refusal(table, what):
    script, saying = SCRIPTS[what]

    done = subprocess.run(
        [sys.executable, "-m", "footfall.cli", "run", "-", "-j", table.campaign.path],
        input=script,
        capture_output=True,
        encoding="utf-8",
        preexec_fn=cap,
    )

    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert saying in done.stderr
    assert table.campaign.status().entry == 0
