"""Whatever happens to its output, and whenever Ctrl-C comes, a command fails only if it changed nothing."""

import errno
import os
import subprocess
import sys

import pytest
from benchmarks.faults import lines_in

from footfall.cli.streams import OutputLost

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs sh")
needs_full_device = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
REDIRECTIONS = [pytest.param(">/dev/full", marks=needs_full_device), pytest.param(">&-", marks=posix_only)]
DONE = "Done and saved"
IN_THE_FOREGROUND = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
"""Tests that run as a background job would pass on its deafness to Ctrl-C."""


@pytest.fixture
def footfall(table):
    """`first` is Python to run before the entry point is loaded."""
    table.given("note one", "note two")

    def run(*arguments, redirection="", first="", stdout=subprocess.PIPE):
        words = [
            sys.executable,
            "-c",
            f"{IN_THE_FOREGROUND}\n{first}\nfrom footfall.cli.main import main\nmain()",
            *arguments,
        ]
        words = ["sh", "-c", f'exec "$@" {redirection}', "sh", *words] if redirection else words
        environment = {key: value for key, value in os.environ.items() if key != "FOOTFALL_JOURNAL"}
        folder = table.campaign.path.parent
        done = subprocess.run(words, cwd=folder, env=environment, stdout=stdout, stderr=subprocess.PIPE, text=True)
        assert "Traceback" not in done.stderr and "Exception" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize(
    "command",
    ["do note x", "undo --json", "amend 1 --drop", "branch x", "backup b.db", "export -o e.jsonl", "demo", "new n.db"],
)
def test_a_change_that_is_made_exits_with_0_and_says_so(footfall, closed_pipe, command):
    done = footfall(*command.split(), stdout=closed_pipe)

    assert (done.returncode, done.stderr.startswith(DONE)) == (0, True)


@pytest.mark.parametrize("redirection", REDIRECTIONS)
@pytest.mark.parametrize("errors_too", [False, True])
def test_so_it_does_when_output_is_full_or_closed(footfall, table, redirection, errors_too):
    done = footfall("do", "note x", redirection=f"{redirection} 2{redirection} <&-" if errors_too else redirection)

    assert (done.returncode, DONE in done.stderr) == (0, not errors_too)
    assert lines_in(table.campaign) == ["note one", "note two", "note x"]


@pytest.mark.parametrize("redirection", REDIRECTIONS)
@pytest.mark.parametrize("command", ["status", "--help", "amend 1 --drop --dry-run"])
def test_a_command_that_changes_nothing_gives_an_error(footfall, redirection, command):
    done = footfall(*command.split(), redirection=redirection)

    assert (done.returncode, done.stderr.startswith("Error: Cannot write to standard output")) == (1, True)


@pytest.mark.parametrize("redirection", REDIRECTIONS)
def test_a_refusal_that_cannot_be_shown_is_still_one(footfall, redirection):
    done = footfall("do", "nonsense", redirection=f"2{redirection}")

    assert (done.returncode, done.stdout) == (1, "")


def test_a_reader_that_left_early_hears_nothing(footfall, closed_pipe):
    assert footfall("log", stdout=closed_pipe).stderr == ""
    assert OutputLost(OSError(errno.EINVAL, "as on Windows")).reader_left


def ctrl_c_at_import(module):
    press = f"event == 'import' and about[0] == '{module}' and signal.raise_signal(signal.SIGINT)"
    return f"import signal, sys; sys.addaudithook(lambda event, about: {press})"


def ctrl_c_after(method, condition="True", presses=1):
    return f"""
import signal
from footfall.engine import Campaign
from footfall.journal.database import Database
real = {method}
def then_press(self, first, *more, **options):
    result = real(self, first, *more, **options)
    for _ in range({presses} if {condition} else 0):
        signal.raise_signal(signal.SIGINT)
    return result
{method} = then_press
"""


@pytest.mark.parametrize(
    "moment",
    [*map(ctrl_c_at_import, ["footfall.cli.streams", "typer", "msgspec"]), ctrl_c_after("Database.insert")],
    ids=["first import", "typer", "msgspec", "writing"],
)
def test_ctrl_c_before_the_commit_writes_nothing(footfall, table, moment):
    done = footfall("do", "note x", first=moment)

    assert (done.returncode, lines_in(table.campaign)) == (130, ["note one", "note two"])


@pytest.mark.parametrize(
    ("moment", "replies"),
    [
        (ctrl_c_after("Database.rows", "first == 'COMMIT'", presses=2), True),
        (ctrl_c_after("Campaign.do"), True),
        (ctrl_c_after("Campaign.do", presses=2), False),
    ],
    ids=["in the commit", "after it", "twice after it"],
)
def test_ctrl_c_from_the_commit_on_never_hides_it(footfall, table, moment, replies):
    done = footfall("do", "note x", first=moment)

    assert (done.returncode, "note x" in done.stdout, DONE in done.stderr) == (0, replies, not replies)
    assert lines_in(table.campaign)[2:] == ["note x"]


def test_ctrl_c_stops_a_simulation_with_a_word(footfall, table):
    table.campaign.path.with_name("plan.txt").write_text("note x")

    done = footfall("simulate", "plan.txt", "--runs", "5", first=ctrl_c_after("Campaign.simulate"))

    assert (done.returncode, done.stderr) == (130, "Stopped. Nothing was written.\n")
