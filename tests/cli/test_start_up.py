"""A command imports only what it uses."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

RUN_AND_LIST = """
import atexit, sys
from footfall.cli.main import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""
HEAVY = ("textual", "jinja2", "footfall.engine.history", "footfall.engine.odds", "footfall.engine.session.view")


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["do", "Vex dash"], HEAVY),
        (["status"], HEAVY),
        (["undo"], HEAVY),
        (["amend", "2", "add pc Orn"], ("footfall.engine.history.recover", "footfall.engine.odds")),
        (["rules", "tokens"], HEAVY),
    ],
)
def test_a_command_loads_no_other_and_nothing_heavy(table, arguments, unused):
    table.given("start Vault rules=tokens", "add pc Vex")
    words = [sys.executable, "-c", RUN_AND_LIST, *arguments, "-j", table.campaign.path]

    loaded = subprocess.run(words, capture_output=True, encoding="utf-8", check=True).stderr.split()

    assert [name.split(".")[-1] for name in loaded if name.startswith("footfall.cli.commands.")] == arguments[:1]
    assert [name for name in loaded if name in unused] == []
