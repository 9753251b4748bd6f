"""What the history commands print."""

import os
import sys

import pytest
from benchmarks.faults import lines_in
from typer.testing import CliRunner

from footfall.cli.app import build_app
from footfall.engine import Damage, Refusal
from support import in_shell

VAULT = ("start Vault rules=tokens", "add pc Vex stealth=4", "add npc G1 perception=2 alertness=3")


def test_tree(table):
    campaign = table.given(*(f"note {number}" for number in range(1, 12))).campaign
    campaign.undo()
    campaign.branch("greedy")
    table.given("note [b]more[/b]")
    campaign.switch("main")
    table.given("note less")

    assert table.footfall("tree").splitlines() == [
        "○ the empty table",
        "● #1 note 1",
        "● #2 note 2",
        "┊ 6 more lines",
        "● #9 note 9",
        "● #10 note 10",
        "├─○ #11 note 11  (left behind)",
        "├─● #12 note [b]more[/b]  ← greedy",
        "● #13 note less  ← main (you are here)",
        "`footfall branch NAME --at N` revives a line that was left behind.",
    ]


def test_promote_and_discard_say_what_they_set_aside_and_how_to_get_it_back(table):
    table.given("note a", "note b").campaign.branch("long night", at=1)
    table.given("note c")

    assert table.json("promote", "long night") == {"branch": "main", "kept_as": "old-main", "set_aside": 1}
    assert table.footfall("undo") == "Took back the promotion: long night\n"
    assert " ".join(table.footfall("discard", "long night").split()) == (
        "Discarded “long night”. You are on main. Its 1 line stays in `tree`, left behind."
        ' `footfall branch "long night" --at 3` revives it.'
    )


def test_diff_marks_what_differs(table):
    table.given(*VAULT).campaign.branch("greedy")
    table.given("set Vex tokens=1")

    lines = [" ".join(line.split()) for line in table.footfall("diff", "main", "greedy").splitlines()]

    assert lines[:2] == ["What-if “greedy”: the real game is on main.", f"They part after #3: {VAULT[2]}"]
    assert [line for line in lines if "≠" in line] == ["≠ tokens 5/5 1/5"]


def test_amend_reports_each_outcome_and_the_board(table):
    table.given("start Manor rules=alert", "add pc Vex", "add npc G1", "Vex sneak past G1 roll=7")

    lines = table.footfall("amend", 4, "roll=11").splitlines()

    assert lines[0] == "#4 → #5 Vex sneak past G1 roll=11  (edited)"
    assert "  G1 alert: 1/2 → 0/2" in lines
    assert lines[-1] == "Went through 1 line. One `undo` takes it all back."


@pytest.mark.parametrize("name", ["Vex", '"Lady O\'Hara"', '"$HOME `x` \\ !"', '"Tom & %OS% ^"'])
def test_the_printed_command_gets_past_the_stop_when_pasted(table, name):
    table.given(VAULT[0], f"add pc {name} stealth=4", VAULT[2], f"{name} sneak past G1 roll=3", "round")
    with pytest.raises(Refusal) as caught:
        table.footfall("amend", 4, "roll=2")
    command = caught.value.hint.splitlines()[-1].strip()

    assert in_shell(command).returncode == 0

    table.then("round=2 suspicion=2 pending=no")


@pytest.fixture
def editor(tmp_path, monkeypatch):
    def replacing(old, new):
        program = tmp_path / "an editor.py"
        program.write_text(
            f"import pathlib, sys; p = pathlib.Path(sys.argv[1]); p.write_text(p.read_text().replace({old!r}, {new!r}))"
        )
        monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{program}"')

    return replacing


def test_edit_opens_the_lines_from_n_on(table, editor):
    table.given("note b", "note b", "note c", "note d")
    editor("note b\nnote c\n", "note B\nnote x\nnote c\n")

    table.footfall("amend", 2, "--edit")

    assert lines_in(table.campaign) == ["note b", "note B", "note x", "note c", "note d"]


@pytest.mark.parametrize("setting", ["{path}", '"{path}" --wait', "'{path}' --wait", "scribble --wait"])
def test_the_editor_is_a_path_or_a_command_with_quotes(table, tmp_path, monkeypatch, setting):
    (folder := tmp_path / "Program Files (x86)").mkdir()
    as_notepad_saves = "\ufeffnote café\r\n".encode()
    (program := folder / "save.py").write_text(f"import sys; open(sys.argv[-1], 'wb').write({as_notepad_saves})")
    name, text = ("scribble.cmd", "@{} %*") if os.name == "nt" else ("scribble", '#!/bin/sh\n{} "$@"')
    (path := folder / name).write_text(text.format(f'"{sys.executable}" "{program}"'))
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("VISUAL", setting.format(path=path))

    table.given("note a").footfall("amend", 1, "--edit")

    assert lines_in(table.campaign) == ["note café"]


@pytest.mark.parametrize("setting", ["no-such-editor", '"unclosed', " "])
def test_an_editor_that_cannot_start_is_refused(table, monkeypatch, setting):
    monkeypatch.setenv("VISUAL", setting)

    with pytest.raises(Refusal, match="The editor"):
        table.given("note a").footfall("amend", 1, "--edit")


def test_a_slip_in_the_editor_does_not_lose_the_other_edits(table, editor):
    table.given("note a", "note b")
    editor("note a\nnote b", "note A\nnoet b")

    with pytest.raises(Refusal) as caught:
        table.footfall("amend", 1, "--edit")

    assert 'footfall amend 1 "note A" --also "2 noet b"' in caught.value.hint


def test_audit_prints_its_verdicts_and_fails_on_a_hash_that_is_not_there(table):
    printed = table.given(*VAULT, "set suspicion=3").footfall("audit")

    assert printed.count(": yes.") == 3
    assert f"Head hash: {table.json('audit')['head_hash']}" in printed
    assert "#4 set suspicion=3" in printed
    with pytest.raises(Damage, match="nowhere in this journal"):
        table.footfall("audit", "--expect", "0" * 64)


def test_recover_says_what_it_left(table, tmp_path):
    path = table.given(*VAULT, "G1 observe").campaign.path
    path.write_bytes(path.read_bytes().replace(b"add npc G1", b"add npc G2"))

    assert table.footfall("recover", tmp_path / "new.footfall").splitlines()[1:4] == [
        "Left entry 3: not as it was written.",
        "Left entry 4: it depends on a lost entry.",
        "  #4 G1 observe",
    ]


def test_recover_takes_a_journal_that_exists_for_the_damaged_one(table, monkeypatch):
    monkeypatch.delenv("FOOTFALL_JOURNAL", raising=False)
    path = table.given("note a").campaign.path

    result = CliRunner().invoke(build_app(["recover"]), ["recover", str(path)])

    assert f"Copied 1 entry to {path.with_name('test-recovered.footfall')}" in result.stdout


def test_a_backup_beside_the_journal_warns_that_there_are_now_two(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FOOTFALL_JOURNAL", raising=False)

    assert "several journals" in table.footfall("backup", "copy.footfall")
    assert "several journals" not in table.footfall("backup", "copy.bak")
