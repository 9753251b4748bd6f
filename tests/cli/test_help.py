import pytest
from typer.testing import CliRunner

from footfall.cli.app import build_app
from footfall.cli.commands import COMMANDS


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_no_value_after_a_flag(command):
    printed = CliRunner().invoke(build_app([command or "do"]), [*command.split(), "--help"]).output

    assert "Show this message" in printed
    assert "<bool>" not in printed
