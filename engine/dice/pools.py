"""Pools of dice of one kind, such as `4d6kh3`, and groups that keep one of several totals, such as `{1d8,1d6}kh1`."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from ...journal.errors import Refusal
from .die import NumberDie, SymbolDie
from .expression import Dice, FaceSource
from .limits import check_dice_count
from .modifiers import Clamp, Explode, Keep, PoolModifier, Reroll, Successes
from .weights import Calculator, NoExactWeights, Weights, mapped


class NumberPool(Dice):
    def __init__(self, count: int, die: NumberDie, modifiers: tuple[PoolModifier, ...]) -> None:
        super().__init__(f"{count}{die.name}{''.join(modifier.text for modifier in modifiers)}", count)
        self.die = die
        self.modifiers = modifiers

    def roll(self, source: FaceSource) -> int:
        values = source.draw(self.die, self.size)
        for modifier in self.modifiers:
            values = modifier.apply(values, self.die, source)
        return sum(values)

    def weigh(self, calculator: Calculator) -> Weights:
        calculator.charge(len(self.die.sides) * 4 * (1 + len(self.modifiers)))
        die: Weights = dict.fromkeys(self.die.sides, 1)
        kept = range(self.size)
        worth: Callable[[int], int] = int
        # The parser guarantees this order: modifiers that change a die, then keeps and drops, then a count.
        for modifier in self.modifiers:
            match modifier:
                case Reroll():
                    die = modifier.weigh(self.die.sides)
                case Explode():
                    raise NoExactWeights
                case Clamp():
                    die = mapped(die, modifier.clamp)
                case Keep():
                    kept = kept[modifier.ranks]
                case Successes():
                    worth = modifier.worth
        if len(kept) == self.size:
            return calculator.repeat(mapped(die, worth), self.size)
        return calculator.keep([(worth(value), weight) for value, weight in sorted(die.items())], self.size, kept)


class SymbolPool(Dice):
    def __init__(self, count: int, die: SymbolDie, worth: dict[str, int]) -> None:
        super().__init__(f"{count} {die.name} {'die' if count == 1 else 'dice'}", count)
        self.die = die
        self.worth = {side: worth.get(side, 0) for side in die.sides}

    def roll(self, source: FaceSource) -> int:
        total = 0
        for face in source.draw(self.die, self.size):  # quicker than `sum` for a handful
            total += self.worth[face]
        return total

    def weigh(self, calculator: Calculator) -> Weights:
        return calculator.repeat(Counter(self.worth[side] for side in self.die.sides), self.size)


@lru_cache(maxsize=1024)
def symbol_pool(die: SymbolDie, count: int, worth: tuple[tuple[str, int], ...]) -> Dice:
    """`count` dice whose total is the worth of their faces. A face that is not listed is worth 0."""
    check_dice_count(count)
    return SymbolPool(count, die, dict(worth))


class Best(Dice):
    """A group of rolls that keeps the highest total, or the lowest."""

    def __init__(self, rolls: tuple[Dice, ...], *, lowest: bool) -> None:
        text = f"{{{','.join(dice.text for dice in rolls)}}}{'kl1' if lowest else 'kh1'}"
        super().__init__(text, sum(dice.size for dice in rolls))
        self.rolls = rolls
        self.choose = min if lowest else max

    def roll(self, source: FaceSource) -> int:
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
