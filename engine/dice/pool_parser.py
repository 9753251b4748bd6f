"""Parsing one pool of an expression: dice such as `4d6`, then its modifiers in the order in which they apply.

A spelling that means different things in Roll20, Foundry and Avrae is refused, with a hint that gives a clear one.
"""

from math import inf

from ...journal.errors import Refusal
from .die import FATE_DIE, NumberDie
from .lexer import Lexer
from .limits import MAX_DICE, MAX_SIDES
from .modifiers import Clamp, Explode, Keep, PoolModifier, Reroll, Successes, Target
from .pools import NumberPool

_REROLLS = ("r", "ro", "rr")
_EXPLOSIONS = ("!", "!!", "x", "xo", "e")
_CLAMPS = {"min": "min", "mi": "min", "max": "max", "ma": "max"}
_KEEPS = {"kh": "kh", "k": "kh", "kl": "kl", "dh": "dh", "ph": "dh", "dl": "dl", "pl": "dl", "d": "dl"}
_COUNTS = ("cs", "cf")
_FAILURES = ("f", "df")
_MARKED_SIDES = (20, 100)
"""On a single d20 or d100, `cs` and `cf` only highlight criticals, and do not count successes."""
_SORTS = ("s", "sa", "sd")
_COMPARISONS = ("=", "<", "<=", ">", ">=")
_ONCE_AT_EACH_END = "Keep or drop once at each end, as in 4d6kh3 or 3d20dh1dl1. To count faces, write 10d6cs<=3."
_MODIFIERS = frozenset((*_REROLLS, *_EXPLOSIONS, *_CLAMPS, *_KEEPS, *_COUNTS, *_SORTS, *_COMPARISONS))


def parse_pool(lexer: Lexer, start: int, count: int) -> NumberPool:
    """Parse a pool of `count` dice. The count began at the token `start`, and the next token is the `d`."""
    die = _die(lexer, start)
    if count > MAX_DICE:
        raise lexer.refuse(start, "is too many dice", f"Roll up to {MAX_DICE:,} dice.")
    modifiers = _ModifierParser(lexer, start, count, die).parse() if lexer.next in _MODIFIERS else ()
    return NumberPool(count, die, modifiers)


def _die(lexer: Lexer, start: int) -> NumberDie:
    if lexer.take() == "df":
        return FATE_DIE
    sides = 100 if lexer.skip("%") else lexer.number()
    if sides is None:
        raise lexer.unexpected("Give the number of sides, as in d6, d% or dF.")
    if not 1 <= sides <= MAX_SIDES:
        raise lexer.refuse(start, "is not a possible die", f"A die has from 1 to {MAX_SIDES:,} sides.")
    return NumberDie(f"d{sides}", range(1, sides + 1))


class _ModifierParser:
    def __init__(self, lexer: Lexer, start: int, count: int, die: NumberDie) -> None:
        self.lexer = lexer
        self.start = start
        self.die = die
        self.count = count
        self.modifiers: list[PoolModifier] = []
        self.kept = range(count)
        self.explodes = False
        self.keeps: list[str] = []
        self.lowest: float = die.sides[0]
        self.highest: float = die.sides[-1]
        """`lowest` and `highest` bound what one die can be worth, after the modifiers read so far."""

    def parse(self) -> tuple[PoolModifier, ...]:
        lexer, modifiers = self.lexer, self.modifiers
        if self._at_modifier() and lexer.next in _REROLLS:
            modifiers.append(self._reroll())
        if self._at_modifier() and lexer.next in _EXPLOSIONS:
            modifiers.append(self._explode())
        while self._at_modifier() and lexer.next in _CLAMPS:
            modifiers.append(self._clamp())
        while self._at_modifier() and lexer.next in _KEEPS:
            modifiers.append(self._keep())
        if self._at_modifier() and lexer.next in _COUNTS + _COMPARISONS:
            modifiers.append(self._count())
        if self._at_modifier():
            raise lexer.unexpected("The order is one reroll, one explosion, min or max, keep or drop, one count.")
        return tuple(modifiers)

    def _at_modifier(self) -> bool:
        self._skip_markers()
        # After a space, `d` and `x` are not modifiers: `8d6 d4` has probably lost a plus, and `1d6 x 5` is probably
        # meant to multiply.
        if self.lexer.next in ("d", "x") and self.lexer.follows_space():
            return False
        return self.lexer.next in _MODIFIERS

    def _skip_markers(self) -> None:
        """Skip sorting, and the critical markers of a single d20 or d100. They only change how Roll20 shows a roll."""
        lexer = self.lexer
        while lexer.next in _SORTS or (lexer.next in _COUNTS and self._takes_markers()):
            if lexer.take() in _COUNTS:
                self._target()

    def _takes_markers(self) -> bool:
        return len(self.kept) == 1 and len(self.die.sides) in _MARKED_SIDES

    def _is_several(self) -> bool:
        """Whether the total can be the sum of more than one value."""
        return len(self.kept) > 1 or (self.explodes and not self.keeps and self.highest < inf)

    def _reroll(self) -> Reroll:
        name = self.lexer.take()
        target = self._target() or Target("=", self.die.sides[0])
        if name == "r":
            hint = f"Write ro{target} to reroll once, or rr{target} to reroll as often as it comes up."
            raise self._refuse("can be read in two ways", hint)
        self._check_faces(target, "rerolling", repeats=name == "rr")
        return Reroll(f"{name}{target}", target, once=name == "ro")

    def _explode(self) -> Explode:
        name = self.lexer.take()
        highest = Target("=", self.die.sides[-1])
        target = self._target(roll20_only=name in ("!", "!!")) or highest
        self._check_faces(target, "exploding", repeats=name != "xo")
        self.explodes = True
        if name == "!!":
            self.lowest, self.highest = -inf if self.lowest < 0 else self.lowest, inf
        name = "!" if name in ("x", "e") else name
        # Write the target out if a comparison follows, or that comparison would be read back as the target.
        is_implied = target == highest and self.lexer.next not in _COMPARISONS
        return Explode(name if is_implied else f"{name}{target}", target, name == "xo", name == "!!")

    def _clamp(self) -> Clamp:
        name = _CLAMPS[self.lexer.take()]
        bound = self._integer()
        if self._is_several() and not self.lowest <= bound <= self.highest:
            total = f"{'max' if name == 'min' else 'min'}({self._dice()},{bound})"
            self.lexer.warn(self.start, "bounds each die", f"To bound the total, write {total}.")
        limit = max if name == "min" else min
        self.lowest, self.highest = limit(self.lowest, bound), limit(self.highest, bound)
        return Clamp(f"{name}{bound}", bound, is_minimum=name == "min")

    def _keep(self) -> Keep:
        typed = self.lexer.take()
        name = _KEEPS[typed]
        count = self.lexer.number()
        if count == 0:
            raise self._refuse("keeps or drops no dice", "Keep or drop at least one, as in 4d6dl1.")
        keep = Keep.named(name, count or 1)
        if self.kept and not self.kept[keep.ranks] and not self.explodes:
            raise self._refuse("drops every die", "Drop fewer dice, or put + between two kinds of dice.")
        # Repeated `k` or `p` modifiers are ambiguous. Avrae combines them into a single selection, while other rollers
        # apply each modifier to the dice that the one before it left.
        is_repeat = name in self.keeps and not typed.startswith("d")
        follows_a_keep = self.keeps[-1:] in (["kh"], ["kl"]) and len(self.kept) < self.count
        is_idle = name[0] == "k" and follows_a_keep and self.kept[keep.ranks] == self.kept
        if is_repeat and name[0] == "k":
            raise self._refuse("can be read in two ways", _ONCE_AT_EACH_END)
        if is_repeat or (is_idle and not self.explodes):
            self.lexer.warn(self.start, "keeps or drops in turn, from the dice that are left", _ONCE_AT_EACH_END)
        self.keeps.append(name)
        self.kept = self.kept[keep.ranks]
        return keep

    def _count(self) -> Successes:
        lexer = self.lexer
        is_named = lexer.skip("cs") or lexer.skip("cf")
        success = self._required_target(roll20_only=not is_named)
        self._check_count(success, is_bare=not is_named)
        # Leave `cs` out of the text for a single d20 or d100, where it would be read back as a critical marker.
        text = f"{success.comparison}{success.number}" if self._takes_markers() else f"cs{success}"
        if lexer.next not in _FAILURES:
            return Successes(text, success, None)
        failure = self._required_target(roll20_only=lexer.take() == "f")
        self._check_count(failure, is_bare=False)
        return Successes(f"{text}f{failure}", success, failure)

    def _check_count(self, target: Target, *, is_bare: bool) -> None:
        """Refuse or warn of a target that no face or every face meets. It was probably meant for the total."""
        ends = (self.lowest in target, self.highest in target)
        comparing = f"To compare the total with {target.number}, roll {self._dice()}."
        if not any(ends) and not self.lowest <= target.number <= self.highest:
            counting = f"To count dice, give a target that some faces meet: a {self.die.name} shows {self.die.span}."
            raise self._refuse("can be read in two ways, and no face meets it", f"{comparing} {counting}")
        if all(ends) and is_bare and self._is_several():
            self.lexer.warn(self.start, "counts dice, and every face meets it", comparing)

    def _dice(self) -> str:
        """The text of the pool, with the modifiers read so far."""
        return NumberPool(self.count, self.die, tuple(self.modifiers)).text

    def _required_target(self, *, roll20_only: bool) -> Target:
        target = self._target(roll20_only=roll20_only)
        if target is None:
            raise self._refuse("does not say which faces count", "Give a target, as in 6d10cs>=7.")
        return target

    def _target(self, *, roll20_only: bool = False) -> Target | None:
        lexer = self.lexer
        if lexer.next not in _COMPARISONS:
            number = lexer.number()
            return None if number is None else Target("=", number)
        comparison, number = lexer.take(), self._integer()
        if comparison in ("=", "<=", ">="):
            return Target(comparison, number)
        target = Target(">=", number + 1) if comparison == ">" else Target("<=", number - 1)
        if roll20_only:
            hint = f"Write {comparison}={number} to include {number}, as Roll20 does, or {target} not to."
            raise self._refuse("can be read in two ways", hint)
        return target

    def _integer(self) -> int:
        sign = -1 if self.lexer.skip("-") else 1
        number = self.lexer.number()
        if number is None:
            raise self.lexer.unexpected("A number must come next, as in 2d6ro<=2 or 2d6min2.")
        return sign * number

    def _check_faces(self, target: Target, doing: str, *, repeats: bool) -> None:
        # A target is one number, or all numbers above or below one. So the lowest and highest sides are enough to show
        # whether it matches no face or every face.
        ends = (self.die.sides[0] in target, self.die.sides[-1] in target)
        if not any(ends) and target.number not in self.die.sides:
            raise self._refuse(f"has no face for {doing}", self.die.describe())
        if all(ends) and repeats:
            raise self._refuse(f"would never stop {doing}", "Leave at least one face that ends the roll.")

    def _refuse(self, fault: str, hint: str) -> Refusal:
        return self.lexer.refuse(self.start, fault, hint)
