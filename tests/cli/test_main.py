"""The installed command, in a process of its own: exit statuses, finding the journal, and what reaches the terminal."""

import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

VAULT = "start Vault rules=tokens\nadd pc Vex stealth=4\nadd npc G1 perception=2 alertness=3\n"


@pytest.fixture
def footfall(tmp_path):
    def run(*arguments, stdin="", **variables):
        environment = {key: value for key, value in os.environ.items() if key != "FOOTFALL_JOURNAL"}
        return subprocess.run(
            [sys.executable, "-m", "footfall.cli", *arguments],
            cwd=tmp_path,
            env={**environment, "COLUMNS": "80", **variables},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )

    return run


@pytest.fixture
def vault(footfall):
    footfall("new", "a.footfall")
    assert footfall("run", "-", stdin=VAULT).returncode == 0


def test_the_journal_is_the_option_then_the_variable_then_the_only_one_here(footfall, vault):
    def entry(*arguments, **variables):
        return json.loads(footfall(*arguments, "--json", **variables).stdout)["entry"]

    assert entry("status") == 3
    footfall("new", "b.footfall")
    assert "several journals" in footfall("status").stderr
    assert entry("status", FOOTFALL_JOURNAL="b.footfall") == 0
    assert entry("status", "-j", "a.footfall", FOOTFALL_JOURNAL="b.footfall") == 3
    assert entry("-j", "a.footfall", "status", FOOTFALL_JOURNAL="b.footfall") == 3


def test_a_mistyped_path_makes_no_file(footfall, tmp_path):
    done = footfall("do", "note hello", "-j", "typo.footfall")

    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (1, "", [])
    assert "There is no journal at typo.footfall" in done.stderr


def test_a_refusal_points_at_the_word(footfall, vault):
    done = footfall("do", "Vex", "sneek", "past", "G1")

    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.splitlines() == [
        "Error: Vex is a PC, and has no verb “sneek” under rules=tokens.",
        "  Vex sneek past G1",
        "      ^^^^^",
        "Hint: Did you mean sneak?",
    ]


@pytest.mark.parametrize("arguments", [["do"], ["undo", "0"], ["status", "--at", "x"], ["frobnicate"]])
def test_wrong_usage_exits_with_2(footfall, arguments):
    assert footfall(*arguments).returncode == 2


def test_no_text_steers_the_terminal(footfall, vault):
    nasty = "[bold]x[/] :smile: \x1b[2J\x9b31m\u202eש"
    footfall("do", f'add pc "{nasty}"')
    footfall("do", f"note {nasty}")

    for arguments in (["log"], ["status"], ["find", "smile"], ["why", "4"], ["tree"], ["do", f'"{nasty}" x'], ["undo"]):
        done = footfall(*arguments, FORCE_COLOR="1", COLUMNS="200")
        printed = done.stdout + done.stderr
        assert "[bold]x[/] :smile:" in printed, arguments
        assert not [code for code in ("\x1b[2J", "\x9b", "\u202e") if code in printed], arguments
    assert nasty in json.loads(footfall("status", "--json").stdout)["pieces"]


def test_it_writes_in_any_locale(footfall, vault):
    done = footfall("status", PYTHONIOENCODING="ascii", LC_ALL="C")

    assert (done.returncode, "●●●●●" in done.stdout) == (0, True)


def test_the_demo_never_writes_over_an_earlier_one(footfall, tmp_path):
    assert [footfall("demo").returncode for _ in range(2)] == [0, 0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["demo-2.footfall", "demo.footfall"]
    assert footfall("demo", "-j", "demo.footfall").returncode == 1


def test_a_second_screen_shows_open_lines_and_does_not_stir_for_a_secret(footfall, vault, tmp_path):
    words = [sys.executable, "-m", "footfall.cli", "status", "--players", "--watch", "--json", "-j", "a.footfall"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, encoding="utf-8") as watcher:
        try:
            boards = [watcher.stdout.readline()]
            footfall("do", "secret note A trap")
            footfall("do", "Vex dash")
            boards.append(watcher.stdout.readline())
        finally:
            watcher.kill()

    assert [json.loads(board)["pieces"]["Vex"]["pools"]["tokens"]["value"] for board in boards] == [5, 4]
