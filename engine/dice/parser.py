"""The parser of dice expressions, in the forms that people type. Its grammar is:

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = {"+" | "-"} atom
atom    = number | pool | ["floor"] "(" sum ")" | "[[" sum "]]"
        | ("max" | "min") "(" sum {"," sum} ")" | "{" sum {"," sum} "}" ["kh1" | "kl1"]
"""

from functools import lru_cache
from typing import NamedTuple

from ...journal.errors import Refusal
from .arithmetic import Term, add, constant, multiply
from .expression import Dice
from .lexer import END, Lexer
from .limits import MAX_LENGTH, MAX_NESTING, check_dice_count
from .pool_parser import parse_pool
from .pools import Best

_EXAMPLE = "Write dice like 2d6+3 or 2d20kh1."
_AFTER_THE_END = "Join dice and numbers with +, -, * or /, and put a label in [square brackets]."
_HINTS = {
    "adv": "Write advantage as 2d20kh1.",
    "dis": "Write disadvantage as 2d20kl1.",
    "ceil": "Division rounds down. To halve and round up, write (1d6+1)/2.",
    **dict.fromkeys(("<", "<=", "=", ">=", ">"), "Roll the total without the comparison, and judge it yourself."),
    ".": "Use whole numbers. For one and a half times, write *3/2.",
}
_CLOSERS = {"(": ")", "[[": "]]", "{": "}"}


class _Within(NamedTuple):
    """The context of the part being parsed: how many brackets are open, and whether one is a `floor(...)`."""

    brackets: int = 0
    floor: bool = False


class _Parsed(NamedTuple):
    dice: Dice
    warnings: tuple[str, ...]


def parse_dice(text: str) -> Dice:
    return _parse(text).dice


def warnings_about(text: str) -> tuple[str, ...]:
    """A sentence or two for each part of the expression that may not mean what the GM thinks."""
    return _parse(text).warnings


@lru_cache(maxsize=1024)
def _parse(text: str) -> _Parsed:
    if len(text) > MAX_LENGTH:
        raise Refusal("The dice expression is too long.", f"Keep it within {MAX_LENGTH} characters.")
    lexer = Lexer(text)
    if lexer.next == END:
        raise Refusal("There are no dice to roll.", _EXAMPLE, word=text.strip())
    dice = _sum(lexer, _Within())
    if lexer.next != END:
        raise lexer.unexpected(_HINTS.get(lexer.next, _AFTER_THE_END))
    check_dice_count(dice.size, text.strip())
    return _Parsed(dice, tuple(lexer.warnings))


def _sum(lexer: Lexer, within: _Within) -> Dice:
    terms: list[Term] = [(1, _product(lexer, within))]
    while lexer.next in ("+", "-"):
        sign = 1 if lexer.take() == "+" else -1
        terms.append((sign, _product(lexer, within)))
    return add(terms)


def _product(lexer: Lexer, within: _Within) -> Dice:
    dice = _signed(lexer, within)
    while lexer.next in ("*", "/"):
        dice = multiply(dice, lexer.take(), _signed(lexer, within), in_floor=within.floor)
    return dice


def _signed(lexer: Lexer, within: _Within) -> Dice:
    # Character sheets leave runs of signs, such as `+ + -1`, where a bonus is blank or negative.
    negative = False
    while lexer.next in ("+", "-"):
        negative ^= lexer.take() == "-"
    dice = _atom(lexer, within)
    return add([(-1, dice)]) if negative else dice


def _atom(lexer: Lexer, within: _Within) -> Dice:
    start = lexer.place
    number = lexer.number()
    if lexer.next in ("d", "df"):
        return parse_pool(lexer, start, 1 if number is None else number)
    if number is not None:
        return constant(number)
    function = lexer.take() if lexer.next in ("floor", "max", "min") else ""
    opener = lexer.next
    if opener not in _CLOSERS:
        raise lexer.unexpected(_HINTS.get(opener, _EXAMPLE))
    if function in ("max", "min"):
        return Best(_bracketed(lexer, within, several=True), lowest=function == "min")
    if function == "floor":
        from .rounding import rounded_once  # `fractions` is slow to import

        return rounded_once(_enclosed(lexer, lexer.place, within._replace(floor=True)), in_floor=within.floor)
    return _enclosed(lexer, start, within)


def _enclosed(lexer: Lexer, start: int, within: _Within) -> Dice:
    if lexer.next == "{":
        return _group(lexer, start, _bracketed(lexer, within, several=True))
    return _bracketed(lexer, within, several=False)[0]


def _bracketed(lexer: Lexer, within: _Within, *, several: bool) -> tuple[Dice, ...]:
    if within.brackets == MAX_NESTING:
        raise lexer.unexpected(f"Brackets can be nested {MAX_NESTING} deep.")
    within = within._replace(brackets=within.brackets + 1)
    closer = _CLOSERS[lexer.take()]
    rolls = [_sum(lexer, within)]
    while several and lexer.skip(","):
        rolls.append(_sum(lexer, within))
    if not lexer.skip(closer):
        raise lexer.unexpected(f"Close the bracket with '{closer}'.")
    return tuple(rolls)


def _group(lexer: Lexer, start: int, rolls: tuple[Dice, ...]) -> Dice:
    if lexer.next not in ("k", "kh", "kl"):
        return add((1, dice) for dice in rolls)
    lowest = lexer.take() == "kl"
    # `{4d6}kh1` is refused as ambiguous: Roll20 keeps one die, and Foundry keeps one total.
    if lexer.number() not in (None, 1) or len(rolls) == 1:
        raise lexer.refuse(start, "does not keep one of several rolls", "Write a group like {1d8,1d6}kh1.")
    return Best(rolls, lowest=lowest)
