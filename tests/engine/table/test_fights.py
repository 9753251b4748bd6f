"""Fights, beside a naive tracker and where they meet odds, `why`, `find`, audit and amend.

The rules of each line are worked through in `fixtures/cases/fights.txt`.
"""

from collections import Counter
from fractions import Fraction
from itertools import product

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


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("Vex init 17", "For a total, write roll=17."),
        ("init party", "The names go first"),
        ("mark Vex prone 3r", "The condition is one word, or in quotes."),
        ("mark Vex Orm prone", "Did you mean Orn?"),
        ("hurt Vex 2d6 + 3", "The amount is one word, or in quotes."),
        ("untrack Vex gold", "Choose from hp."),
        ("tick 2", "`track alarm=0/4`"),
    ],
)
def test_a_slip_gets_a_hint_that_mends_it(table, line, saying):
    table.given("start Brawl rules=none", "add pc Vex hp=9", "add pc Orn").refuses(line, saying)


def test_why_gives_the_place_in_the_order_and_when_a_condition_ends(table):
    table.given("start Brawl rules=none", "add pc Vex", "add pc Orn", "party init Vex.roll=4 Orn.roll=17", "next")
    table.given("mark Vex prone", "mark Vex prone for=2r", "mark Vex drunk for=1h", "wait 20m")

    why = table.campaign.why("Vex")

    assert why.summary[:2] == [
        "Vex: prone until round 3, drunk for 40 minutes.",
        "Turn order: 2 of 2, at initiative 4. They are next.",
    ]
    assert [reason.line for reason in why.reasons] == ["mark Vex prone for=2r", "mark Vex drunk for=1h"]


def test_who_goes_first_is_exact_for_a_whole_party(table):
    dice = {"A": "1d4", "B": "1d4+1", "C": "1d3", "D": "1d4", "E": "1d2+2"}
    table.given("start Brawl rules=none", *(f"add pc {name} initiative={d}" for name, d in dice.items()), "add pc F")
    rolls = list(product(range(1, 5), range(2, 6), range(1, 4), range(1, 5), range(3, 5), [4]))
    firsts = Counter("ABCDEF"[totals.index(max(totals))] for totals in rolls)

    odds = table.campaign.odds("party init F.roll=4")

    assert odds.exact
    assert odds.results == {f"{name} goes first of them": Fraction(n, len(rolls)) for name, n in firsts.items()}


def test_the_odds_of_a_groups_roll_give_the_totals_of_each(table):
    table.given("start Brawl rules=none", "add pc Vex", "add pc Orn")

    assert table.campaign.odds("party roll 1d4+1 Vex.roll=3").totals == dict.fromkeys(range(2, 6), Fraction(1, 4))
