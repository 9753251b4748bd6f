"""No word of a note is lost on its way through the shell's arguments."""

import json
import shlex

import pytest
from benchmarks.faults import lines_in
from typer.testing import CliRunner

from footfall.cli.app import build_app


@pytest.fixture
def footfall(table, monkeypatch):
    monkeypatch.chdir(table.given("note first").campaign.path.parent)
    monkeypatch.delenv("FOOTFALL_JOURNAL", raising=False)
    return lambda typed: CliRunner().invoke(build_app(typed.split()[:1]), shlex.split(typed), catch_exceptions=False)


@pytest.mark.parametrize("command", ["do", "amend 1", "do -j test.footfall"])
@pytest.mark.parametrize(
    "line",
    [
        *("note use --json here", "note --json is good", "secret note ask for --help first", "not use --json here"),
        *("note use -j for that", "note wait -- what", "note wait --", "note it is -just", "note so -adjacent"),
        *("note try --dry-run first", "note never --drop it", "note a --then b c", "note a --json=1"),
    ],
)
@pytest.mark.parametrize("ending", ["", "--json -j test.footfall"])
def test_every_word_is_kept(footfall, table, command, line, ending):
    done = footfall(f"{command} {line} {ending}")

    if line.endswith("--") and ending:
        assert (done.exit_code, lines_in(table.campaign)) == (2, ["note first"])
    else:
        assert (done.exit_code, lines_in(table.campaign)[-1], done.stdout.startswith("{")) == (0, line, bool(ending))


def test_it_says_when_it_has_kept_a_word_that_looks_like_an_option(footfall):
    assert "Taken as part of the note: “--json”." in footfall("do note use --json here").stderr


@pytest.mark.parametrize(
    "typed",
    [
        *("do note rain --json", "do --json note rain", "do secret --json note rain", "do 'note rain' --json"),
        *("do note rain --json -jtest.footfall", "do note rain --journal=test.footfall --json"),
    ],
)
def test_options_before_the_note_or_at_its_end_are_options(footfall, typed):
    done = footfall(typed)

    assert (json.loads(done.stdout)["line"].removeprefix("secret "), done.stderr) == ("note rain", "")


def test_so_are_those_of_amend(footfall, table):
    footfall("amend 1 note rain --then 'note more --json'")
    footfall("amend 2 note sun --dry-run")

    assert lines_in(table.campaign) == ["note rain", "note more --json"]


@pytest.mark.parametrize("typed", ["do 'note ask for --help'", "do -- note ask for --help"])
def test_quotes_or_two_hyphens_keep_even_the_last_word(footfall, table, typed):
    footfall(typed)

    assert lines_in(table.campaign)[-1] == "note ask for --help"


@pytest.mark.parametrize(
    "typed",
    [
        *("do note ask for --help", "do note use -j", "do note a -j other.footfall b", "do note a -- --json"),
        *("amend 1 note mind the --drop", "amend 1 note now and --then"),
    ],
)
def test_what_could_be_either_is_refused(footfall, table, typed):
    done = footfall(typed)

    assert (done.exit_code, lines_in(table.campaign)) == (2, ["note first"])
    assert "could be an option" in done.stderr
