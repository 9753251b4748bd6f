from collections import Counter
from fractions import Fraction

import pytest
from icepool import Die, d, d6, d8, d10, d20, highest, lowest

from footfall.engine.dice import SymbolDie, best_of, parse_dice, symbol_pool


class OutOfFaces(Exception):
    pass


class Script:
    """A source of faces that supplies the given ones, and then raises with the sides of the next die to be drawn."""

    def __init__(self, faces):
        self.faces = faces

    def draw(self, die, count):
        if count > len(self.faces):
            raise OutOfFaces(die.sides)
        drawn, self.faces = self.faces[:count], self.faces[count:]
        return drawn


def brute_force(dice):
    found = Counter()
    paths = [([], Fraction(1))]
    while paths:
        faces, chance = paths.pop()
        try:
            found[dice.roll(Script(faces))] += chance
        except OutOfFaces as wanted:
            (sides,) = wanted.args
            paths += [([*faces, side], chance / len(sides)) for side in sides]
    return dict(found)


def chances(weights):
    whole = sum(weights.values())
    return {total: Fraction(weight, whole) for total, weight in weights.items()}


@pytest.mark.parametrize("counts", [False, True])
@pytest.mark.parametrize("keep", ["", "kh1", "kl2", "kh9", "kh3kl2"])
@pytest.mark.parametrize("change", ["", "ro1", "ro<=3min{second}"])
@pytest.mark.parametrize("pool", ["0d3", "1d4", "3d4", "3dF"])
def test_a_pool_matches_brute_force(pool, change, keep, counts):
    second = 0 if "F" in pool else 2
    count = f"cs>={second + 1}f{second}" if counts else ""
    dice = parse_dice(pool + change.format(second=second) + keep + count)

    assert chances(dice.weights()) == brute_force(dice)


@pytest.mark.parametrize(
    "expression",
    [
        "7",
        "1d4-2d3+1",
        "(1d6-3)/2",
        "1d4*1d4/1d3",
        "6d3dh2dl1",
        "6d3dh1dl3",
        "max(1d4,2d3,3)",
        "{1d4,1dF}kl1",
        "floor(1d6/2*3 - 1d4/1d3)",
        "floor(max(1d6/4,7/8)*floor(1d4/2))",
    ],
)
def test_arithmetic_and_middle_dice_match_brute_force(expression):
    dice = parse_dice(expression)

    assert chances(dice.weights()) == brute_force(dice)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_symbol_pool_matches_brute_force(count):
    die = SymbolDie("coin", ("sun", "sun", "moon", "blank"))
    dice = symbol_pool(die, count, (("sun", 1), ("moon", -2)))

    assert chances(dice.weights()) == brute_force(dice)


@pytest.mark.parametrize(
    ("dice", "oracle"),
    [
        (parse_dice("100d6+3"), 100 @ d6 + 3),
        (parse_dice("4d6dl1"), d6.highest(4, 3)),
        (parse_dice("10d10kh5"), d10.highest(10, 5)),
        (parse_dice("12d8kl3"), d8.lowest(12, 3)),
        (parse_dice("7d20dh3dl3"), d20.middle(7, 1)),
        (parse_dice("8d6ro<3"), 8 @ d6.reroll([1, 2], depth=1)),
        (parse_dice("4d6rr1kh3"), d6.reroll([1], depth="inf").highest(4, 3)),
        (parse_dice("30d10>=7f1"), 30 @ Die([-1] + [0] * 5 + [1] * 4)),
        (parse_dice("(3d6-d%)/4"), (3 @ d6 - d(100)) // 4),
        (best_of(parse_dice("2d6+1"), 3), highest(*[2 @ d6 + 1] * 3)),
        (best_of(parse_dice("1d10"), 4, lowest=True), lowest(*[d10] * 4)),
    ],
    ids=lambda value: getattr(value, "text", ""),
)
def test_weights_match_icepool(dice, oracle):
    assert chances(dice.weights()) == chances(dict(oracle.items()))


@pytest.mark.parametrize("expression", ["1d6!+2", "6/(1d6-1)", "1000d1000", "1000d100kh500", "d1000000"])
def test_weights_that_are_out_of_reach_are_none(expression):
    assert parse_dice(expression).weights() is None


def test_weights_are_ordered_worked_out_once_and_read_only():
    dice = parse_dice("1-1d4")

    weights = dice.weights()

    assert list(weights) == [-3, -2, -1, 0]
    assert dice.weights() is weights
    with pytest.raises(TypeError):
        weights[0] = 2
