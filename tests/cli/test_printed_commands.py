"""A command that Footfall prints works when it is pasted: into this system's shell, or onto the table screen."""

import re
import shutil

import pytest
from benchmarks.faults import lines_in

from footfall.engine import Campaign, Refusal
from footfall.engine.session import TableSession
from support import Table, in_shell

pytestmark = pytest.mark.slow

AWKWARD = "Tom's & 5%OS% ^ $x!"


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / AWKWARD).mkdir()
    table = Table(folder / "test.footfall")
    yield table.given("start Vault rules=tokens", f'add pc "{AWKWARD}" stealth=4', "add npc G1")
    table.campaign.close()


def into_the_shell(command, campaign):
    done = in_shell(command, FOOTFALL_JOURNAL=str(campaign.path))
    assert done.returncode == 0, f"{command}\n{done.stderr}"


def onto_the_screen(command, campaign):
    TableSession(campaign).enter(command)


def command_in(text):
    return re.search("`(footfall .*?)`", text)[1]


PLACES = pytest.mark.parametrize("paste", [into_the_shell, onto_the_screen])


@PLACES
def test_the_amend_that_gets_past_a_stop(table, paste):
    table.given(f'"{AWKWARD}" sneak past G1 roll=20', "round")
    note = f'note a 6" nail --drop {AWKWARD}\\'
    with pytest.raises(Refusal) as caught:
        table.footfall("amend", 3, "--drop", "--then", note)

    paste(caught.value.hint.splitlines()[-1].strip(), table.campaign)

    assert lines_in(table.campaign)[2:] == [note, "round"]


@PLACES
def test_the_merge_of_a_conflicted_copy(table, paste):
    path = table.campaign.path
    with Campaign.open(shutil.copy(path, path.with_name("test (Tom's conflicted copy).footfall"))) as copy:
        copy.do("note b")
    with Campaign.open(path) as fresh:
        fresh.on_notice = (notices := []).append
        fresh.status()

    paste(notices[0].splitlines()[-1].strip(), table.campaign)

    assert lines_in(table.campaign)[-1] == "note b"


@PLACES
def test_the_switch_to_a_saved_run(table, paste):
    printed = table.footfall("simulate", "-", "--runs", 1, "--save", AWKWARD, input="round")
    table.campaign.switch("main")

    paste(command_in(printed), table.campaign)

    assert table.campaign.current_branch == AWKWARD


def test_a_command_that_was_given_as_a_line(table):
    with pytest.raises(Refusal) as caught:
        table.footfall("do", "branch", AWKWARD)

    into_the_shell(command_in(caught.value.hint), table.campaign)

    assert table.campaign.current_branch == AWKWARD


def test_the_log_of_a_demo(table):
    table.campaign.close()
    table.campaign.path.unlink()

    log, serve = map(command_in, table.footfall("demo").splitlines()[-2:])

    into_the_shell(log, table.campaign)
    assert serve == f"{log.removesuffix(' log')} serve"


def test_the_option_for_copied_templates(table):
    printed = table.footfall("recap", "--copy-templates", f"{AWKWARD} templates")

    into_the_shell(f"footfall recap {printed.split('`')[1]}", table.campaign)


def test_the_screen_refuses_an_amend_that_was_printed_for_another_journal(table):
    with pytest.raises(Refusal, match="This table has"):
        onto_the_screen("footfall amend 3 --drop -j other.footfall", table.campaign)


@pytest.mark.parametrize("command", ["amend 3 --drop", "merge copy.footfall"])
def test_the_command_that_gets_past_a_stop_in_a_dry_run_is_a_dry_run(table, command):
    with Campaign.open(shutil.copy(table.campaign.path, "copy.footfall")) as copy:
        copy.do("give G1 Rope")
    session = TableSession(table.given("remove G1").campaign)
    version = table.campaign.version
    with pytest.raises(Refusal) as caught:
        session.enter(f"{command} --dry-run")

    assert session.enter(caught.value.hint.splitlines()[-1]).dry_run
    assert table.campaign.version == version
