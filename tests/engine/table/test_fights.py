"""Fights, beside a naive tracker and where they meet odds, `why`, `find`, audit and amend.

The rules of each line are worked through in `fixtures/cases/fights.txt`.
"""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fight_model
from footfall.engine import Campaign, Refusal

BRAWL = ("start Brawl rules=none", "add pc Vex hp=12", "add pc Orn hp=20", "add npc Thug hp=5")


@settings(max_examples=15)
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


def test_odds_give_the_chance_that_a_blow_fells(table):
    odds = table.given(*BRAWL).campaign.odds("hurt Thug 1d6")

    assert odds.results["Thug goes down"] == Fraction(2, 6)


def test_odds_say_who_goes_first_and_what_the_next_turn_ends(table):
    campaign = table.given(*BRAWL).campaign

    assert campaign.odds("party init").results == {
        "Vex goes first of them": Fraction(210, 400),
        "Orn goes first of them": Fraction(190, 400),
    }
    table.given("Vex init", "mark Thug prone until=Vex.start")
    assert campaign.odds("next").results == {"Vex has the turn": 1, "Thug is no longer prone": 1}


def test_find_knows_conditions_and_pools_and_players_find_only_their_own(table):
    table.given(*BRAWL, 'mark Vex "on fire" for=1r', "secret mark Orn firesworn", "round", "hurt Thug 1")

    def found(text, **options):
        return [step.text for step in table.campaign.find(text, **options)]

    assert len(found("fire")) == 3
    assert sorted(found("fire", players=True)) == ["Round 2 begins. Vex is no longer on fire.", "Vex is on fire."]
    assert any("Thug is down to 4 hp" in text for text in found("hp"))
    assert not any("Thug" in text for text in found("hp", players=True))


def test_audit_lists_no_wound_or_condition_as_an_override(table):
    table.given(*BRAWL, "track doom=0/4", "hurt Thug 9", "heal Thug 1", "mark Vex prone", "unmark Vex prone", "tick d")

    assert table.json("audit")["overrides"] == []


def test_amending_a_blow_gives_its_victim_the_turn_that_was_passed_over(table):
    table.given(*BRAWL, "Vex init roll=3", "Thug init roll=2", "Orn init roll=1", "next", "hurt Thug d6 dice=6", "next")
    table.then("turn=Orn Thug.has=down")

    table.campaign.amend(f"{table.entry('hurt')} dice=1")

    table.then("turn=Thug Thug.hp=4 Thug.lacks=down")


def test_one_who_is_down_does_not_hold_up_the_party(table):
    table.given("start Yard rules=tokens", "add pc Vex hp=1", "add pc Orn", "hurt Vex 1")

    assert "Vex cannot act while down." in table.when("party sneak").text
    table.then("Vex.actions=2 Orn.actions=1")


@pytest.mark.parametrize("spy_initiative", [30, 12, 1])
def test_players_get_the_same_fight_whatever_its_hidden_numbers_and_fighters(tmp_path, spy_initiative):
    def shown(name, thug, extra):
        with Campaign.create(tmp_path / f"{name}.footfall") as campaign:
            campaign.run(
                "\n".join((*BRAWL[:3], f"add npc Thug {thug[0]}", *extra, "party init Vex.roll=20 Orn.roll=5")), tell=0
            )
            campaign.do(f"Thug init roll={thug[1]}")
            statuses = []
            for blow in thug[2:]:
                campaign.do("next")
                if campaign.status().encounter.turn == "Spy":
                    assert campaign.status(players=True).encounter.turn != "Spy"
                    campaign.do("next")
                campaign.do(f"hurt Thug {blow}")
                statuses.append(campaign.status(players=True))
            return statuses, [beat.json() for step in campaign.log(players=True) for beat in step.beats]

    spy = ("secret add npc Spy hp=3", f"Spy init roll={spy_initiative}", "mark Spy hasted for=1r")

    assert shown("a", ("hp=10", 9, 1, 1, 4, 1, 9), ()) == shown("b", ("hp=90", 15, 5, "2d6", 40, 3, 99), spy)
