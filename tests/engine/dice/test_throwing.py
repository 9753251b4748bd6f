from collections import Counter
from random import Random

import pytest

from footfall.engine.dice import SymbolDie, Thrown, parse_dice, read_faces, rethrow, symbol_pool, throw
from footfall.engine.dice.limits import MAX_DICE, MAX_EXTRA_DICE
from footfall.journal.errors import Refusal

RED = SymbolDie("red", ("hit",) * 3 + ("crit",) + ("focus",) * 2 + ("blank",) * 2)
HITS = (("hit", 1), ("crit", 2))
FOUR_RED = symbol_pool(RED, 4, HITS)


def test_a_seed_always_gives_the_same_faces():
    assert throw(parse_dice("3d6+1d20"), Random(1)) == Thrown((1, 6, 5, 6), 18)


@pytest.mark.parametrize("dice", [parse_dice("2d6"), parse_dice("4dF"), parse_dice("3d4ro1kh2"), FOUR_RED])
def test_thrown_totals_follow_the_weights(dice):
    rng, throws = Random(7), 20_000
    weights = dice.weights()

    seen = Counter(throw(dice, rng).total for _ in range(throws))

    expected = {total: weight / sum(weights.values()) for total, weight in weights.items()}
    assert {total: count / throws for total, count in seen.items()} == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("count", "text"), [(0, "0 red dice"), (1, "1 red die"), (4, "4 red dice")])
def test_a_symbol_pool_is_named_for_its_die(count, text):
    assert symbol_pool(RED, count, HITS).text == text


def test_an_empty_pool_has_no_faces():
    dice = symbol_pool(RED, 0, HITS)

    assert throw(dice, Random(1)) == read_faces(dice, "") == Thrown((), 0)


@pytest.mark.parametrize("count", [-1, MAX_DICE + 1])
def test_an_impossible_symbol_pool_is_refused(count):
    with pytest.raises(Refusal, match=f"cannot have {count:,} dice"):
        symbol_pool(RED, count, HITS)


@pytest.mark.parametrize(
    "typed",
    ["h,c,f,b", "hcfb", "HC fb", "Hit, crit, focus, BLANK", "hits,crits,focuses,blanks", "hi cr foc bl"],
)
def test_typed_symbols_are_reported_as_full_words(typed):
    assert read_faces(FOUR_RED, typed) == Thrown(("hit", "crit", "focus", "blank"), 3)


def test_a_prefix_must_be_unique_unless_it_is_a_whole_face():
    dice = symbol_pool(SymbolDie("sky", ("sun", "sunset", "star")), 1, ())

    assert read_faces(dice, "sun").faces == ("sun",)
    with pytest.raises(Refusal, match="sun, sunset, star"):
        read_faces(dice, "s")


@pytest.mark.parametrize("typed", ["+,-,0,+", "1 -1 0 +1", "+−0+"])
def test_fate_faces_are_numbers_or_signs(typed):
    assert read_faces(parse_dice("4dF"), typed) == Thrown((1, -1, 0, 1), 1)


def test_percentile_dice_show_a_hundred_as_two_zeros():
    assert read_faces(parse_dice("d%"), "00") == Thrown((100,), 100)


@pytest.mark.parametrize(
    ("dice", "typed", "expected"),
    [
        (parse_dice("1d6+2d8"), "", "takes 3 faces, not 0"),
        (parse_dice("1d6+2"), "3,2", "takes 1 face, but more"),
        (parse_dice("5"), "3", "takes no faces"),
        (parse_dice("2d6!"), "6,2", "at least 3 faces"),
        (parse_dice("1d20+1d4"), "3,17", "A d4 shows 1 to 4"),
        (parse_dice("1d6"), "9" * 5000, "A d6 shows 1 to 6"),
        (parse_dice("1dF"), "2", "-1, 0 or 1"),
        (FOUR_RED, "hcf", "takes 4 faces, not 3"),
        (FOUR_RED, "h,c,f,evade", "hit, crit, focus, blank"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_wrong_faces_are_refused_with_what_was_expected(dice, typed, expected):
    with pytest.raises(Refusal, match=expected):
        read_faces(dice, typed)


def test_a_division_by_zero_that_depends_on_the_faces_is_refused():
    dice = parse_dice("6/(1d6-1)")

    assert read_faces(dice, "3").total == 3
    with pytest.raises(Refusal, match="divides by zero"):
        read_faces(dice, "1")


def test_a_product_that_is_too_large_is_refused():
    with pytest.raises(Refusal, match="too large"):
        read_faces(parse_dice("1d6*1000000*1000000"), "2")


@pytest.mark.parametrize("expression", ["1d6!", "1d6rr6"])
def test_extra_dice_stop_at_their_limit(expression):
    dice = parse_dice(expression)

    read_faces(dice, "6," * MAX_EXTRA_DICE + "1")
    with pytest.raises(Refusal, match="extra dice"):
        read_faces(dice, "6," * (MAX_EXTRA_DICE + 1) + "1")


def test_rethrowing_fewer_dice_ignores_the_extra_faces():
    assert rethrow(parse_dice("2d10kh1"), (3, 5, 9), Random(1)) == Thrown((3, 5), 5)


def test_rethrowing_more_dice_rolls_only_the_new_ones():
    fresh = throw(symbol_pool(RED, 2, HITS), Random(1))

    thrown = rethrow(FOUR_RED, ("crit", "blank"), Random(1))

    assert thrown == Thrown(("crit", "blank", *fresh.faces), 2 + fresh.total)


@pytest.mark.parametrize("misfit", [17, "hit"])
def test_rethrowing_replaces_a_face_that_no_longer_fits(misfit):
    fresh = throw(parse_dice("1d6"), Random(1)).total

    assert rethrow(parse_dice("3d6"), (2, misfit, 4), Random(1)) == Thrown((2, fresh, 4), 6 + fresh)
