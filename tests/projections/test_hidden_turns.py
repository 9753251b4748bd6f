"""Players cannot tell from the turns that a hidden piece has a place in the order."""

import pytest
from players_view import for_players

from footfall.engine import Campaign
from support import slow_except

YARD = ("start Yard rules=none", "map 6x2", "wall 3,0 3,2", "add pc Vex at=0,0", "add pc Orn at=1,0", "begin")
ORDER = ("Vex init roll=15", "Orn init roll=5")
SECRET_SPY = "secret add npc Spy at=2,0"


@pytest.mark.parametrize("hidden", slow_except([SECRET_SPY, "add npc Spy at=5,0"], SECRET_SPY))
@pytest.mark.parametrize("initiative", slow_except([20, 10, 1], 10))
def test_players_get_the_same_turns_as_without_the_hidden_piece(table, tmp_path, hidden, initiative):
    table.given(*YARD, hidden, *ORDER, f"Spy init roll={initiative}")

    with Campaign.create(tmp_path / "plain.footfall") as plain:
        plain.run("\n".join([*YARD, *ORDER]))
        for _ in range(8):
            before = for_players(table.campaign)
            table.when("next")
            if (now := for_players(table.campaign)) != before:
                plain.do("next")
                assert now == for_players(plain)

        assert plain.status().encounter.round == 3
