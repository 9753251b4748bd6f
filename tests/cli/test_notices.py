"""What the GM must know about the file reaches standard error, and nowhere else."""

import json
import time

import pytest
from typer.testing import CliRunner

from footfall.cli.main import build_app
from footfall.engine import Campaign

NOTICE = "The [b]file[/] was \x1b[2J upgraded.\n  footfall audit"
SHOWN = "The [b]file[/] was \\x1b[2J upgraded.\n  footfall audit\n"


@pytest.fixture
def footfall(table, monkeypatch):
    """Runs a command on a journal whose first reading of the board gives a notice."""
    table.given("start Vault rules=tokens", "add pc Vex")
    status, notices = Campaign.status, [NOTICE]

    def status_with_notice(campaign, **options):
        if notices:
            campaign.on_notice(notices.pop())
        return status(campaign, **options)

    def run(*arguments, **variables):
        environment = {"FOOTFALL_JOURNAL": str(table.campaign.path), **variables}
        done = CliRunner().invoke(build_app(), arguments, prog_name="footfall", env=environment)
        assert (done.exit_code, notices) == (0, [])
        return done

    monkeypatch.setattr(Campaign, "status", status_with_notice)
    return run


def test_a_command_prints_it_escaped_and_keeps_its_json_whole(footfall):
    done = footfall("status", "--json")

    assert (done.stderr, json.loads(done.stdout)["entry"]) == (SHOWN, 2)


def test_watching_prints_it_again_after_clearing_the_terminal(footfall, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr(time, "sleep", interrupt)

    assert SHOWN in footfall("status", "--watch").output.partition("Vault")[2]


def test_shell_completion_stays_silent(footfall, caplog):
    done = footfall(_FOOTFALL_COMPLETE="complete_bash", COMP_WORDS="footfall why V", COMP_CWORD="2")

    assert (done.stdout.split(), done.stderr, caplog.messages) == (["Vex"], "", [])
