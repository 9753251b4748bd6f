"""On Windows, Footfall expands the names of files itself, and no other argument."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from benchmarks.faults import lines_in

from footfall.cli.app import build_app
from footfall.cli.wildcards import run_expanding_files


@pytest.fixture(autouse=True)
def at_home(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE", "GAMES"):
        monkeypatch.setenv(name, str(tmp_path))
    table.given("start Vault rules=tokens", "add pc Vex")
    for name in ("plan1.txt", "plan2.txt"):
        Path(name).write_text("Vex dash")


def as_on_windows(*arguments):
    with pytest.raises(SystemExit) as ended:
        run_expanding_files(build_app(), arguments, expand=True)
    return ended.value.code


def test_a_line_is_stored_as_it_was_typed(table):
    words = ["note", "~", "*", "plan?.txt", "$$", "100%%", "%GAMES%", "$GAMES"]

    subprocess.run([sys.executable, "-m", "footfall.cli", "do", *words], check=True, capture_output=True)

    assert lines_in(table.campaign)[-1] == " ".join(words)


def test_so_is_the_text_of_an_option(table):
    assert as_on_windows("amend", "2", "--then", "note $GAMES", "--then", "note *") == 0

    assert lines_in(table.campaign)[-2:] == ["note $GAMES", "note *"]


def test_a_wildcard_names_several_plans(capsys):
    assert as_on_windows("simulate", "plan*.txt", "--runs", "1", "--cores", "1", "--json") == 0

    assert len(json.loads(capsys.readouterr().out)["plans"]) == 2


@pytest.mark.parametrize("name", ["~/test.footfall", "$GAMES/test.footfall", "t*.footfall"])
def test_the_journal_is_found_before_or_after_the_command(table, name):
    assert (as_on_windows("-j", name, "do", "note a"), as_on_windows("do", "note b", "-j", name)) == (0, 0)

    assert lines_in(table.campaign)[-2:] == ["note a", "note b"]


@pytest.mark.skipif(os.name != "nt", reason="the way in which Windows writes a variable")
def test_and_by_a_windows_variable():
    assert as_on_windows("status", "-j", r"%GAMES%\test.footfall") == 0


def test_a_wildcard_that_fits_several_is_refused_where_one_file_is_wanted(table, capsys):
    assert (as_on_windows("run", "plan*.txt"), len(lines_in(table.campaign))) == (2, 2)
    assert "fits 2 files" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["plan[1].txt", "$$ 100%%.txt"])
def test_a_new_file_gets_the_name_that_was_typed(name):
    assert as_on_windows("export", "-o", name) == 0

    assert (Path(name).exists(), Path("plan1.txt").read_text()) == (True, "Vex dash")


def test_a_files_own_name_is_no_pattern(table):
    Path("$GAMES.txt").write_text("note a")

    assert (as_on_windows("run", "$GAMES.txt"), lines_in(table.campaign)[-1]) == (0, "note a")
