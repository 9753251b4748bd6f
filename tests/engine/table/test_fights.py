"""Fights, beside a naive tracker and where they meet odds, `why`, `find`, audit and amend.

The rules of each line are worked through in `fixtures/cases/fights.txt`.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fight_model
from footfall.engine import Campaign, Refusal

BRAWL = ("start Brawl rules=none", "add pc Vex hp=12", "add pc Orn hp=20", "add npc Thug hp=5")


@settings(max_examples=40)
@given(lines=st.lists(fight_model.LINES, min_size=25, max_size=50))
def test_a_long_fight_agrees_with_a_naive_tracker(tmp_path_factory, lines):
    with Campaign.create(tmp_path_factory.mktemp("fight") / "fight.footfall") as campaign:
        played = list(fight_model.OPENING)
        campaign.run("\n".join(played), tell=0)
        for line in lines:
            if fight := fight_model.fight_after([*played, line]):
                played.append(line)
                campaign.do(line)
                fight_model.check_agrees(campaign.status(), fight)
            else:
                with pytest.raises(Refusal, match=fight_model.REFUSALS):
                    campaign.do(line)
