"""Exact odds are checked against two oracles: playing every face with the dice of real play, and icepool."""

from collections import defaultdict
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brute_force import Walk, check_odds, every_face
from footfall.engine.contract import Score
from footfall.engine.contract.scores import Throw
from footfall.engine.dice import parse_dice
from footfall.engine.language.scripts import Line
from footfall.engine.odds.distribution import FULL, distribution_of
from footfall.engine.odds.effects import effects_of
from footfall.engine.odds.joint_rolls import SplitCache
from footfall.engine.odds.symbolic_dice import SymbolicDice
from footfall.engine.play.referee import resolve
from footfall.journal.commands import Command

RED = icepool.Die([1, 1, 1, 2, 0, 0, 0, 0])

ONE_DIE = "perception=1 alertness=0 searching=0 deduction=1 sight=yes range=close"
TOKENS = f"start Job rules=tokens; add pc Vex stealth=1; add npc G x4 {ONE_DIE}"
SEARCHERS = f"{TOKENS}; G1 search; G2 search; G3 search; G4 search"
PAIR = f"start Job rules=tokens; add pc Vex stealth=1; add pc Orn stealth=1; add npc G x2 {ONE_DIE}"
STATES = "start Job rules=states; add pc Vex stealth=9; Vex hide roll=14; add npc G1; add npc G2 perception=2"
OPPOSED = "start Job rules=opposed; add pc Vex stealth=2d3; add npc G x3 perception=1d4 wisdom=1 sight=yes"
ALERT = "start Job rules=alert; add pc Vex; add npc G x2 sight=yes alert=1"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "line"),
    [
        (SEARCHERS, "Vex sneak"),  # a deferred memo
        (f"{SEARCHERS}; set G2 suspicious; set G3 hostile", "Vex dash"),
        (f"{SEARCHERS}; set G4 suspicious; Vex other; set Vex tokens=1", "Vex sneak"),  # a choice on some paths only
        (f"{SEARCHERS}; set G1 state=observing", "Vex sneak G2.roll=1"),
        (PAIR, "guards"),
        (f"{PAIR}; set G2 coordinated; set G1 coordinated; set Orn tokens=1", "guards"),
        (f"{PAIR}; set Vex tokens=0", "G1 notice Vex Orn"),
        (TOKENS, "Vex attack G1 survives"),
        (TOKENS, "Vex distract G1 concentrate"),
        (TOKENS, "G1 random"),
        (f"{TOKENS}; add token Q1 face=guard perception=2 alertness=0", "Vex touch Q1"),
        (STATES, "Vex noisy G1.roll=9"),
        (STATES, "Vex sneaky past G1 G2"),
        (STATES, "Vex noisy dice=17"),
        (f"{STATES}; set Vex state=detected", "force Vex hide from G2"),
        (OPPOSED, "Vex sneak"),
        (OPPOSED, "Vex sneak low_light G2.blinded G3.dice=3"),
        (f"{OPPOSED}; remove G3; add pc Orn stealth=1d4; set Vex stealth=1d3 agility=2", "guards"),
        (ALERT, "Vex sneak quiet"),
        (ALERT, "Vex act loud bank"),
    ],
)
def test_every_result_has_the_chance_that_counting_faces_gives(table, setup, line):
    board = table.given(*setup.split("; ")).campaign.board()
    command = resolve(Line(line), board, 99)
    distribution, expected = distribution_of(board, command, None, FULL), defaultdict(Fraction)
    for scene, chance in every_face(board, command):
        expected[effects_of(command, scene.events)] += chance
    assert not distribution.samples
    assert len(distribution.effects) > 1
    assert distribution.effects == expected


@pytest.mark.parametrize("line", ["Vex touch Q1", "track Vex hp=2/9", "track doom=1/6"])
def test_a_value_that_changes_with_its_whole_piece_or_gauge_is_counted(table, line):
    table.given(*TOKENS.split("; "), "add token Q1 face=guard perception=2 alertness=0", "track Vex hp=5")
    table.given("track doom=4")
    check_odds(table.campaign, line)


def test_a_new_encounter_resets_pools_and_meters(table):
    odds = table.given(*TOKENS.split("; "), "set Vex tokens=1", "set suspicion=3").campaign.odds("start B rules=tokens")
    assert (odds.pools["Vex"]["tokens"].after, odds.meters["suspicion"].after) == ({5: 1}, {0: 1})


def chance(die, outcome=True):
    return Fraction(die.quantity(outcome), die.denominator())


def test_twelve_dice_against_eight_searching_guards(table):
    table.given("start Job rules=tokens", "add pc Vex stealth=12", "add npc G x8 perception=2 searching=3 sight=yes")
    table.given(*(f"G{n} search" for n in range(1, 9)))
    odds, unseen = table.campaign.odds("Vex sneak"), chance((5 @ RED).highest(8) < 12 @ RED)
    assert (odds.exact, odds.states) == (True, {"unseen": unseen, "spotted": 1 - unseen})


def test_twelve_dice_against_eight_observers_with_twelve_each(table):
    table.given("start Job rules=opposed", "add pc Vex stealth=12d6", "add npc G x8 perception=12d6")
    odds, roll = table.campaign.odds("Vex sneak"), 12 @ icepool.d6
    assert (odds.exact, odds.states["unnoticed"]) == (True, chance(roll > roll.highest(8)))
    assert odds.results["G 5 notices Vex"] == chance(roll >= roll)


def test_an_opposed_check_against_the_best_of_eight(table):
    table.given("start Job rules=states", "add pc Vex stealth=12", "Vex hide roll=15", "add npc G x8")
    ladder = (icepool.d20 + 12 - icepool.d20.highest(8)).map(
        lambda by: "hidden" if by >= 20 else "detected" if by >= 10 else "sensed" if by >= 0 else "revealed"
    )
    assert table.campaign.odds("Vex noisy").states == {state: chance(ladder, state) for state in ladder}


def test_alert_with_two_advantages(table):
    table.given("start Job rules=alert", "add pc Vex sneaking=1", "add npc G x8 sight=yes")
    gained = (icepool.d10.highest(3) + 1).map(lambda total: 0 if total >= 10 else 1 if total >= 7 else 2)
    after = table.campaign.odds("Vex sneak quiet covered").pools["G 8"]["alert"].after
    assert after == {alert: chance(gained, alert) for alert in gained}


_SIDE = st.lists(st.integers(0, 3), min_size=1, max_size=3)
_QUESTION = st.tuples(st.sampled_from(("total", "number", "contest", "who")), _SIDE, _SIDE, st.integers(-1, 4))
_DICE = [parse_dice(text) for text in ("1d3", "2d2", "1d2*2")]


@settings(max_examples=150)
@given(st.lists(_QUESTION, min_size=1, max_size=5))
def test_any_run_of_questions_is_answered_as_real_rolls_would(questions):
    """This covers what a plug-in might ask: chains of contests, overlapping bests, and a roll against itself."""

    def answers(scores, best):
        def answer(kind, ours, theirs, number):
            score = best([scores[n] for n in ours])
            if kind == "contest":
                return score.meets(best([scores[n] for n in theirs]), number - 1)
            return score.total() if kind == "total" else score.meets(number) if kind == "number" else score.label

        return tuple(answer(*question) for question in questions)

    def symbolic_rolls():
        dice = SymbolicDice(Command(0, ""), splits, walk)
        scores = [dice.roll(Throw(None, str(n), d, 0, 0, (), "", "", ()))[0] for n, d in enumerate(_DICE)]
        return answers([*scores, Score(None, "3", 3)], dice.best)

    expected, walk, splits = defaultdict(Fraction), Walk(), SplitCache()
    for rolls in product(*(dice.weights().items() for dice in _DICE)):
        scores = [Score(None, str(n), total) for n, (total, _) in enumerate([*rolls, (3, 1)])]
        weight = rolls[0][1] * rolls[1][1] * rolls[2][1]
        expected[answers(scores, lambda some: max(some, key=Score.total))] += Fraction(weight, 3 * 4 * 2)
    assert walk.all(symbolic_rolls) == expected
