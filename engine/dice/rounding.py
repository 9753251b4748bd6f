"""`floor(...)`: the arithmetic inside it is done in fractions, and rounded down once at the end."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial, reduce
from math import floor
from operator import add, sub

from .arithmetic import Product, Sum
from .expression import Dice, FaceSource
from .pools import Best
from .weights import Calculator, Weights, mapped

_FRACTION_COST = 20
"""How many steps of the `Calculator`'s budget one operation on fractions costs."""


class Floor(Dice):
    def __init__(self, inner: Dice) -> None:
        super().__init__(f"floor({inner.text})", inner.size)
        self.inner = inner

    def roll(self, source: FaceSource) -> int:
        return floor(_exact_total(self.inner, source))

    def weigh(self, calculator: Calculator) -> Weights:
        return mapped(_exact_weights(self.inner, calculator), floor)


def rounded_once(inner: Dice, *, in_floor: bool) -> Dice:
    """The expression `floor(inner)`, without a `Floor` where that would change nothing.

    If the only division is the last operation, it already rounds once. That does not hold inside another `floor`, which
    would put the rounding off.
    """
    parts = (inner.left, inner.right) if isinstance(inner, Product) and not in_floor else (inner,)
    return Floor(inner) if any(map(_divides, parts)) else inner


def _divides(dice: Dice) -> bool:
    match dice:
        case Sum():
            return any(_divides(term) for _, term in dice.terms)
        case Product():
            return dice.operator == "/" or _divides(dice.left) or _divides(dice.right)
        case Best():
            return any(map(_divides, dice.rolls))
        case _:
            return False


def _exact_total(dice: Dice, source: FaceSource) -> Fraction:
    match dice:
        case Sum():
            return sum((sign * _exact_total(term, source) for sign, term in dice.terms), Fraction(dice.bonus))
        case Product():
            return _operate(dice, _exact_total(dice.left, source), _exact_total(dice.right, source))
        case Best():
            return dice.choose([_exact_total(roll, source) for roll in dice.rolls])
        case _:
            return Fraction(dice.roll(source))


def _exact_weights(dice: Dice, calculator: Calculator) -> Mapping[Fraction, int]:
    combine = partial(calculator.combine, cost=_FRACTION_COST)
    match dice:
        case Sum():
            total: Mapping[Fraction, int] = {Fraction(dice.bonus): 1}
            for sign, term in dice.terms:
                total = combine(total, _exact_weights(term, calculator), add if sign > 0 else sub)
            return total
        case Product():
            left, right = _exact_weights(dice.left, calculator), _exact_weights(dice.right, calculator)
            return combine(left, right, partial(_operate, dice))
        case Best():
            rolls = (_exact_weights(roll, calculator) for roll in dice.rolls)
            return reduce(lambda best, roll: combine(best, roll, dice.choose), rolls)
        case _:
            return {Fraction(total): weight for total, weight in dice.weigh(calculator).items()}


def _operate(product: Product, left: Fraction, right: Fraction) -> Fraction:
    if product.operator == "/":
        product.check_divisor(right.numerator)
        right = 1 / right
    product.check_size(floor(left * right))
    return left * right
