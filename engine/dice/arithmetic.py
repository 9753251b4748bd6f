"""Sums and products of dice. Plain numbers are folded together as an expression is built."""

from collections.abc import Iterable
from operator import add as plus
from operator import sub as minus

from ...journal.errors import Refusal
from .expression import Dice, FaceSource
from .limits import MAX_PRODUCT
from .weights import Calculator, Weights

Term = tuple[int, Dice]  # a sign, 1 or -1, and what it applies to


class Sum(Dice):
    """Terms that are added or subtracted, plus a bonus. A `Sum` with no terms is a plain number."""

    def __init__(self, terms: tuple[Term, ...], bonus: int) -> None:
        super().__init__(_sum_text(terms, bonus), sum(dice.size for _, dice in terms))
        self.terms = terms
        self.bonus = bonus

    def roll(self, source: FaceSource) -> int:
        total = self.bonus
        for sign, dice in self.terms:
            total += sign * dice.roll(source)
        return total

    def weigh(self, calculator: Calculator) -> Weights:
        total: Weights = {self.bonus: 1}
        for sign, dice in self.terms:
            total = calculator.combine(total, dice.weigh(calculator), plus if sign > 0 else minus)
        return total


class Product(Dice):
    """`left * right`, or `left / right` rounded down."""

    def __init__(self, left: Dice, operator: str, right: Dice) -> None:
        left_text = f"({left.text})" if _is_compound(left) else left.text
        right_text = f"({right.text})" if _is_compound(right) or isinstance(right, Product) else right.text
        super().__init__(f"{left_text}{operator}{right_text}", left.size + right.size)
        self.left = left
        self.operator = operator
        self.right = right

    def roll(self, source: FaceSource) -> int:
        return self.operate(self.left.roll(source), self.right.roll(source))

    def weigh(self, calculator: Calculator) -> Weights:
        return calculator.combine(self.left.weigh(calculator), self.right.weigh(calculator), self.operate, cost=3)

    def operate(self, left: int, right: int) -> int:
        if self.operator == "/":
            self.check_divisor(right)
            return left // right
        self.check_size(left * right)
        return left * right

    def check_divisor(self, divisor: int) -> None:
        if divisor == 0:
            raise Refusal(f"{self.text} divides by zero.", "Divide by something that cannot be 0.", word="/")

    def check_size(self, total: int) -> None:
        if abs(total) > MAX_PRODUCT:
            raise Refusal(f"{self.text} is too large.", f"A product can reach {MAX_PRODUCT:,}.", word=self.operator)


def constant(value: int) -> Dice:
    return Sum((), value)


def add(terms: Iterable[Term]) -> Dice:
    flat: list[Term] = []
    bonus = 0
    for sign, dice in terms:
        if isinstance(dice, Sum):
            flat += [(sign * inner_sign, inner) for inner_sign, inner in dice.terms]
            bonus += sign * dice.bonus
        else:
            flat.append((sign, dice))
    if len(flat) == 1 and flat[0][0] == 1 and bonus == 0:
        return flat[0][1]
    return Sum(tuple(flat), bonus)


def multiply(left: Dice, operator: str, right: Dice, *, in_floor: bool) -> Dice:
    """Build a product or a division. Two plain numbers are folded into one.

    A division inside `floor(...)` is never folded, because it must not be rounded until the end.
    """
    product = Product(left, operator, right)
    if isinstance(right, Sum) and not right.terms:
        if isinstance(left, Sum) and not left.terms and not (in_floor and operator == "/"):
            return constant(product.operate(left.bonus, right.bonus))
        product.operate(0, right.bonus)  # a written `/0` is refused now, not when the dice are first needed
    return product


def _is_compound(dice: Dice) -> bool:
    return isinstance(dice, Sum) and bool(dice.terms)


def _sum_text(terms: tuple[Term, ...], bonus: int) -> str:
    text = ""
    for sign, dice in terms:
        if sign < 0 and not text and isinstance(dice, Product):
            text = f"-({dice.text})"  # without brackets it would be negated first, and then rounded
        else:
            text += f"-{dice.text}" if sign < 0 else f"+{dice.text}"
    if bonus or not terms:
        text += f"{bonus:+}"
    return text.removeprefix("+")
