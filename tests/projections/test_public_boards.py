"""A replay's quick way to the players' board gives the same board as the plain way."""

import pytest

from footfall.engine.demos import demo_names, demo_script
from footfall.projections.history.timeline import walk
from footfall.projections.players.view import PublicBoards, public_board

NOTICED = (
    *("start Ball rules=opposed", "map 9x3", "add pc Vex at=0,0", "add npc Owl at=3,0"),
    *("Vex sneak past Owl roll=2 Owl.roll=12", "rename Owl Hawk", "wall 2,0 2,3", "remove Hawk"),
)


@pytest.mark.parametrize("demo", [None, *demo_names()])
def test_each_step_has_the_same_board(table, demo):
    table.campaign.run(demo_script(demo) if demo else "\n".join(NOTICED), tell=0)
    journal = table.campaign._journal
    quick, lineage = PublicBoards(), journal.entries.lineage(table.campaign.status().entry)
    pairs = [(quick(board), public_board(board)) for _, board in walk(journal, lineage)]
    assert len(pairs) >= len(NOTICED)
    assert [first for first, _ in pairs] == [second for _, second in pairs]
