"""A session beside another program that holds the journal's lock."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from benchmarks.faults import lines_in

from footfall.engine import Campaign, FileError, Refusal
from footfall.engine.session import Overview, TableSession
from footfall.journal import database
from footfall.journal.database import Database
from support import FIXTURES

VAULT = ["start Vault rules=tokens", "add pc Vex", "add pc Orn", "Vex other"]
READING = "BEGIN; SELECT * FROM entries"
LOCKS = ["BEGIN IMMEDIATE", "BEGIN EXCLUSIVE", READING]


@pytest.fixture
def session(table, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 3600)  # so a call that did wait would never end
    return TableSession(table.given(*VAULT).campaign)


@pytest.fixture
def other(table):
    with closing(sqlite3.connect(table.campaign.path)) as connection:
        yield connection


def outcome(session):
    while True:
        reply = session.retry()
        if not session.waiting:
            return reply


@pytest.mark.parametrize("lock", LOCKS)
@pytest.mark.parametrize(
    ("line", "after"),
    [("note a", [*VAULT, "note a"]), ("undo", VAULT[:-1]), ("amend Vex dash", [*VAULT[:-1], "Vex dash"])],
)
def test_a_line_waits_and_lands_once(session, other, lock, line, after):
    other.executescript(lock)

    assert (session.enter(line), session.retry(), session.waiting.typed) == (None, None, line)
    other.rollback()

    assert outcome(session) and session.retry() is None
    assert lines_in(session.campaign) == [step.line for step in session.view.story] == after


@pytest.mark.parametrize("line", ["note a", "undo", "amend Vex dash", "branch x"])
def test_a_lock_that_comes_just_after_the_commit_doubles_nothing(session, other, monkeypatch, line):
    rows, before = Database.rows, session.campaign.version

    def rows_then_lock(self, sql, *parameters):
        found = rows(self, sql, *parameters)
        if sql == "COMMIT":
            other.execute("BEGIN EXCLUSIVE")
        return found

    monkeypatch.setattr(Database, "rows", rows_then_lock)

    assert session.enter(line) and not session.waiting
    other.rollback()
    assert session.poll() and session.campaign.version == before + 1


def test_a_short_line_keeps_its_meaning_while_it_waits(session, other):
    other.execute("BEGIN IMMEDIATE")
    session.enter("da")
    session.step_back(1)
    other.rollback()
    with Campaign.open(session.campaign.path) as elsewhere:
        elsewhere.do("Orn other")
    session.poll()

    assert outcome(session).line == "Vex dash"


def test_meanwhile_help_works_and_another_line_is_refused(session, other):
    other.execute("BEGIN IMMEDIATE")
    session.enter("note a")

    assert isinstance(session.help(""), Overview)
    with pytest.raises(Refusal, match="“note a” is still waiting"):
        session.enter("note b")
    session.abandon_waiting()
    other.rollback()

    assert (session.retry(), lines_in(session.campaign)) == (None, VAULT)


def test_after_the_usual_wait_it_is_refused(session, other, monkeypatch):
    other.execute("BEGIN IMMEDIATE")
    session.enter("note a")
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.01)

    with pytest.raises(FileError, match=r"“note a” was not done: .* is locked"):
        outcome(session)

    assert (session.waiting, lines_in(session.campaign)) == (None, VAULT)


def test_a_poll_tells_of_a_lock_only_once_it_has_lasted_and_only_while_it_does(session, other, monkeypatch):
    other.execute("BEGIN EXCLUSIVE")
    assert (session.poll(), session.trouble) == (False, None)

    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.01)
    assert session.poll() and "is locked" in session.trouble.cause

    other.rollback()
    assert (session.poll(), session.trouble) == (True, None)


def test_a_half_copied_file_is_trouble_until_it_is_whole(session):
    path = session.campaign.path
    whole = path.read_bytes()

    path.write_bytes(whole[:10_000])
    assert session.poll() and "is damaged" in session.trouble.cause

    path.write_bytes(whole)
    assert (session.poll(), session.trouble) == (True, None)


def test_an_upgrade_that_waits_keeps_one_copy(tmp_path):
    path = shutil.copy(FIXTURES / "format-1.footfall", tmp_path / "old.footfall")
    with Campaign.open(path) as campaign, closing(sqlite3.connect(path)) as reader:
        session = TableSession(campaign)
        reader.executescript(READING)
        session.enter("note a")
        reader.rollback()

        assert outcome(session).line == "note a"

    assert sorted(file.name for file in tmp_path.iterdir()) == ["old.footfall", "old.format-1.footfall"]
