"""Odds that say "exact" are right, however a rule system uses the contract."""

from fractions import Fraction

import msgspec
import pytest

import coins
from brute_force import check_odds
from footfall.engine.simulation import Trial


@pytest.fixture
def guarded_by(table, tmp_path, monkeypatch):
    coins.install(tmp_path, monkeypatch)
    return lambda count: table.given("start Job rules=coins", "add pc Vex", f"add npc G x{count}").campaign


def test_a_fifth_system_gets_odds_and_simulation(guarded_by):
    campaign = guarded_by(4)
    odds, (plan,) = campaign.odds("Vex creep"), campaign.simulate(Trial(["Vex creep"], 4000)).plans
    assert odds.meters["alarm"].after == {n: Fraction(ways, 16) for n, ways in enumerate((1, 4, 6, 4, 1))}
    assert plan.meters["alarm"].fills.low < odds.states["lit"] == Fraction(1, 16) < plan.meters["alarm"].fills.high
    assert plan.policy_answers == {"freeze": 4000}


def test_exactly_two_of_three_coins_after_a_choice(guarded_by):
    odds = guarded_by(3).odds("Vex gamble")
    assert (odds.exact, odds.states["lit"]) == (True, Fraction(3, 8))


@pytest.mark.parametrize("verb", ["creep", "gamble", "listen", "recount", "revise", "overwrite", "peek", "compare"])
def test_odds_agree_with_counting_every_face(guarded_by, verb):
    assert check_odds(guarded_by(3), f"Vex {verb}") == (verb not in ("listen", "overwrite"))


def test_a_deferred_memo_costs_no_paths_unless_the_line_reads_it(guarded_by):
    campaign = guarded_by(12)
    assert [campaign.odds(f"Vex {verb}", quick=True).exact for verb in ("listen", "recount")] == [True, False]


def test_play_keeps_the_answers_of_a_deferred_memo(guarded_by):
    campaign = guarded_by(3)
    campaign.do("Vex listen G1.roll=2 G2.roll=1 G3.roll=2")
    vex, first, _, third = campaign.board().pieces.values()
    assert msgspec.json.decode(vex.memo, type=coins.Memo) == coins.Memo((first.id, third.id), beat_the_first=False)


def test_reading_a_deferred_memo_without_recall_fails_and_gives_no_odds(guarded_by):
    with pytest.raises(msgspec.DecodeError):
        guarded_by(3).odds("Vex pry")


def test_the_same_words_twice_in_one_play_count_once(guarded_by):
    assert guarded_by(2).odds("Vex echo").results == {"Vex is heard": Fraction(1, 2)}
