"""What a terminal shows while a long job goes on."""

import os
import re
import signal

import pytest

from terminal import footfall_in_terminal

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="there is no terminal device")]

SIZE = (100, 40)


def test_a_simulation_shows_its_answer_so_far_and_ctrl_c_leaves_the_report(table, tmp_path, monkeypatch):
    table.given("start Job rules=tokens", "add pc Vex stealth=4", "add npc G1 perception=2 alertness=3")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bold.txt").write_text("Vex sneak past G1\nVex accept\n")
    words = ("simulate", "bold.txt", "--runs", 10**9, "--cores", 1, "-j", table.campaign.path)

    with footfall_in_terminal(*words, size=SIZE) as terminal:
        assert re.search(r"bold.txt +[\d.]+% \(.+\).+±[\d.]+% +[\d,]+ of", terminal.row_with("of 1,000,000,000"))
        terminal._process.send_signal(signal.SIGINT)
        terminal.row_with("Most often goes wrong")
        terminal.row_with("Stopped.")
        assert terminal._process.wait() == 130


def test_an_amend_shows_its_progress(table):
    table.given("start Job rules=tokens", "add pc Vex", *["Vex roll 1d6"] * 2000)

    with footfall_in_terminal("amend", 2, "stealth=3", "-j", table.campaign.path, size=SIZE) as terminal:
        terminal.row_with("Amending")
        terminal.row_with("Went through 2")
