"""Stored JSON that passes its hash and still cannot be read, as another program could write it."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest

from footfall.engine import Campaign
from footfall.journal.caches import Snapshots
from footfall.journal.entries import Entry
from footfall.journal.errors import Damage
from footfall.journal.merges import MergeRecord
from footfall.projections.history.replay import SNAPSHOT_EVERY

DEEP = '{"more":' + "[" * 100_000
ENTRY = Entry(1, 0, 1, 0, 1, "", "", command=DEEP, events=f"[{DEEP}", hash="")
READERS = {
    "a command": ENTRY.decode_command,
    "events": ENTRY.decode_events,
    "a merge": lambda: MergeRecord.of(SimpleNamespace(number=1, detail=DEEP)),
}


@pytest.mark.parametrize("what", READERS)
def test_deep_nesting_is_reported_as_damage(what):
    with pytest.raises(Damage, match="cannot be read"):
        READERS[what]()


def test_a_snapshot_that_cannot_be_read_is_passed_over(table):
    table.given("start Vault rules=none", *["round"] * SNAPSHOT_EVERY)

    with patch.object(Snapshots, "get", return_value=DEEP) as get, Campaign.open(table.campaign.path) as campaign:
        assert campaign.board() == table.campaign.board()

    get.assert_called()
