"""A cache that another version filled is never believed, and reading leaves it alone."""

import sqlite3
from contextlib import closing

import pytest

from footfall.engine import Campaign
from footfall.journal.entries import chain_hash
from footfall.journal.schema import CACHE_VERSIONS


@pytest.fixture
def stale(table, request):
    """Its rows are well formed and wrong, as they would be if their meaning had changed."""
    table.given("start Vault rules=tokens", "add npc Mira perception=5", "note rain", "track steps=0")
    table.given(*["set steps+=1"] * 150, "remove Mira")
    with closing(sqlite3.connect(table.campaign.path)) as connection, connection:
        connection.execute("UPDATE caches SET version = version + 1 WHERE name = ?", [request.param])
        if request.param == "marks":
            connection.execute("UPDATE marks SET term = upper(term)")
        else:
            connection.execute("UPDATE snapshots SET board = '{}', hash = ?", [chain_hash("", (101, "{}"))])
    with Campaign.open(table.campaign.path) as campaign:
        yield campaign


def versions(path):
    with closing(sqlite3.connect(path)) as connection:
        return dict(connection.execute("SELECT * FROM caches"))


def check_answers(campaign):
    assert campaign.status(at=154).meters["steps"].value == 150
    assert [step.line for step in campaign.find("rain")] == ["note rain"]
    assert campaign.odds("add npc Twin like=Mira").exact
    assert campaign.audit().damage is None


@pytest.mark.parametrize("stale", CACHE_VERSIONS, indirect=True)
def test_reading_passes_over_it_and_changes_no_byte(stale):
    before = stale.path.read_bytes()

    check_answers(stale)

    assert stale.path.read_bytes() == before


@pytest.mark.parametrize("stale", CACHE_VERSIONS, indirect=True)
def test_the_next_line_builds_it_again(stale):
    stale.do("add npc Mira again")

    assert stale.status().pieces["Mira"].stats == {"perception": 5}
    assert versions(stale.path) == CACHE_VERSIONS
    assert stale._journal.snapshots.get(101)
    check_answers(stale)
