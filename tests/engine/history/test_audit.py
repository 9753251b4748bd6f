import sqlite3
from contextlib import closing

import pytest

from footfall.engine import Refusal
from footfall.engine.rules.tokens import rounds
from footfall.journal.entries import chain_hash


@pytest.fixture
def campaign(table):
    for line in ("start Vault rules=tokens", "add pc Vex", "round", "note one", "note two"):
        table.when(line)
    return table.campaign


def tamper(campaign, script):
    with closing(sqlite3.connect(campaign.path)) as connection:
        for (trigger,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            connection.execute(f"DROP TRIGGER {trigger}")
        connection.executescript(script)


def verdicts(report):
    return report.intact.ok, report.replays.ok, report.rules_agree.ok


def test_a_sound_journal(campaign):
    report = campaign.audit()

    assert (verdicts(report), report.entries, report.damage) == ((True, True, True), 5, None)


@pytest.mark.parametrize(
    ("script", "saying"),
    [
        ("UPDATE entries SET line = 'note won' WHERE number >= 4", "entry 4 is not as it was written"),
        ("UPDATE entries SET events = CAST(x'ff' AS TEXT) WHERE number = 3", "entry 3 is not as it was written"),
        ("UPDATE entries SET hash = x'00' WHERE number = 2", "entry 2 is not as it was written"),
        ("UPDATE entries SET number = 1 << 50 WHERE number = 5", "entry 5 is missing"),
        ("DELETE FROM entries WHERE number = 2", "entry 2"),
        ("DELETE FROM entries WHERE number = 5", "entry 5 is missing"),
        ("UPDATE operations SET head = 1 WHERE number = 4", "operation 4 is not as it was written"),
        ("UPDATE operations SET number = 1 << 50 WHERE number = 6", "is not as it was written"),
        ("DELETE FROM operations WHERE number = 6", "entry 5 has lost its operation"),
    ],
)
def test_the_first_bad_row_is_named(campaign, script, saying):
    tamper(campaign, script)

    report = campaign.audit()

    assert verdicts(report) == (False, None, None)
    assert saying in report.damage.problem


def test_events_that_do_not_replay_are_damage_though_their_hashes_hold(campaign):
    journal = campaign._journal
    last = journal.entries.get(5)
    forged = last.child(6, last.hash, (last.at, "x", last.command, '[{"type":"left","piece":"9.0"}]'), False)
    assert forged.hash == chain_hash(last.hash, forged[:-1])
    with journal.database.transaction():
        journal.entries.add([forged])
        journal.operations.record("append", "main", 6)

    report = campaign.audit()

    assert verdicts(report) == (True, False, None)
    assert "Entry 6" in report.damage.problem


def test_a_stale_index_is_found_and_mended(campaign):
    tamper(campaign, "DELETE FROM marks WHERE kind = 'note'")
    assert "reindex" in campaign.audit().damage.hint

    campaign.reindex()

    assert campaign.audit().damage is None


def test_rules_that_have_changed_are_no_damage(campaign, monkeypatch):
    monkeypatch.setattr(rounds, "raise_suspicion", lambda *_: None)

    report = campaign.audit()

    assert (verdicts(report), report.disagreements, report.damage) == ((True, True, False), [3], None)


def test_a_hash_noted_earlier_holds_as_play_goes_on(campaign):
    noted = campaign.audit().head_hash
    campaign.undo()
    campaign.do("note three")

    assert campaign.audit().head_hash != noted
    assert campaign.audit(noted).expected.ok and campaign.audit(noted[:8].upper()).expected.ok


def test_only_a_noted_hash_shows_a_cut_tail(campaign):
    noted = campaign.audit().head_hash
    tamper(campaign, "DELETE FROM entries WHERE number = 5; DELETE FROM operations WHERE number = 6")

    assert campaign.audit().damage is None
    assert "cut off" in campaign.audit(noted).damage.problem


@pytest.mark.parametrize("text", ["", "abc", "not a hash at all"])
def test_what_is_no_hash_is_refused(campaign, text):
    with pytest.raises(Refusal, match="not a head hash"):
        campaign.audit(text)


def test_it_lists_overrides_and_amends_and_counts_rolls(table, campaign):
    table.given('set Vex tokens=0 because="a curse"', "force Vex other", "roll d6", "roll d6 dice=2", "roll d6")
    campaign.amend("9 dice=3")
    campaign.amend(f"drop {table.entry('curse')}")
    campaign.undo()

    report = campaign.audit()

    assert [(each.entry, each.how, each.because) for each in report.overrides] == [
        (6, "set", "a curse"),
        (7, "force", ""),
    ]
    assert [(each.edits, each.undone) for each in report.amends] == [("9 dice=3", False), ("drop 6", True)]
    assert (report.typed_rolls, report.generated_rolls) == (1, 2)
    campaign.redo()
    assert not campaign.audit().amends[-1].undone
