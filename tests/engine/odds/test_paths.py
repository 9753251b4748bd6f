import pytest

from footfall.engine.dice import parse_dice
from footfall.engine.odds.joint_rolls import JointRolls
from footfall.engine.odds.paths import NotExact, exact_chances


def test_a_hopeless_search_stops_after_a_few_plays():
    plays = []

    def toss_sixty_coins(splits, chooser):
        plays.append(chooser)
        for position in range(60):
            coin = splits.roll(position, parse_dice("1d2"), 0)
            chooser.choose(splits.split((coin,), JointRolls.by_total, (coin.rolls,)))

    with pytest.raises(NotExact):
        exact_chances(toss_sixty_coins, most_paths=22_000, most_boxes=1_000_000)

    assert len(plays) < 30
