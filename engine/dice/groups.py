"""A group of rolls that keeps the highest total or the lowest, such as `{1d8,1d6}kh1`."""

from functools import lru_cache

from ...journal.errors import Refusal
from .expression import Dice, Source
from .limits import check_dice_count
from .modifiers import Keep
from .pools import NumberPool
from .weights import Calculator, Weights


class Best(Dice):
    def __init__(self, rolls: tuple[Dice, ...], *, lowest: bool) -> None:
        text = f"{{{','.join(dice.text for dice in rolls)}}}{'kl1' if lowest else 'kh1'}"
        super().__init__(text, sum(dice.size for dice in rolls))
        self.rolls = rolls
        self.choose = min if lowest else max

    def roll(self, source: Source) -> int:
        return self.choose([dice.roll(source) for dice in self.rolls])

    def weigh(self, calculator: Calculator) -> Weights:
        best = self.rolls[0].weigh(calculator)
        for dice in self.rolls[1:]:
            best = calculator.combine(best, dice.weigh(calculator), self.choose, cost=2)
        return best


@lru_cache(maxsize=1024)
def best_of(dice: Dice, count: int, *, lowest: bool = False) -> Dice:
    """`dice` rolled `count` times, keeping the highest total, or the lowest."""
    if count < 1:
        raise Refusal(f"There is no best of {count} rolls.", "Roll at least once.")
    if count == 1:
        return dice
    check_dice_count(count * max(dice.size, 1))
    if isinstance(dice, NumberPool) and dice.size == 1 and not dice.modifiers:
        return NumberPool(count, dice.die, (Keep.named("kl" if lowest else "kh", 1),))
    return Best((dice,) * count, lowest=lowest)
