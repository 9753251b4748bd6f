"""Fields: the kinds of value that a stat, an option or a key can take, and how each is parsed."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Generic, TypedDict, TypeVar, Unpack

from ...journal.errors import Refusal
from ...journal.pieces import Kind, Value
from ...journal.text import listed, near_misses, suggestion, with_plain_minus
from ..dice import parse_dice
from .words import PREFIXES, Word, keyword, prefix_hint, unquoted

LARGEST_NUMBER = 1_000_000_000
LONGEST_TEXT = 200

T = TypeVar("T", covariant=True)
D = TypeVar("D", covariant=True)

_NUMBER = re.compile(r"[-+−–]?\d{1,12}")
_DURATION = re.compile(r"(?:(\d{1,5})d(?:ays?)?)?(?:(\d{1,5})h(?:rs?|ours?)?)?(?:(\d{1,7})(?:m|mins?|minutes?))?")
_YES_NO = {"yes": True, "y": True, "true": True, "on": True, "no": False, "n": False, "false": False, "off": False}


class Traits(TypedDict, total=False):
    aliases: tuple[str, ...]
    fleeting: bool
    """Whether the stat lasts for one encounter only, as a piece's hiding place does."""
    until_moved: bool
    """Whether the stat overrules the map until the piece leaves its square, as its cover can."""
    shown: str
    """The state in which players see this stat, or "" for all states."""
    house: bool
    """Whether the option switches a house rule."""
    required: bool


class Field(Generic[T]):
    form = "TEXT"
    choices: tuple[str, ...] = ()
    repeats = False
    """Whether the field takes several bare words, which are joined into one value."""

    def __init__(self, name: str, default: T, help: str, **traits: Unpack[Traits]) -> None:
        self.name, self.default, self.help = name, default, help
        self.names = (name, *traits.get("aliases", ()))
        self.until_moved = traits.get("until_moved", False)
        self.fleeting = traits.get("fleeting", self.until_moved)
        self.shown = traits.get("shown")
        self.house = traits.get("house", False)
        self.required = traits.get("required", False)

    def of(self, values: Mapping[str, Value]) -> T:
        # No `cast`: it would add a function call to the method that rules call most.
        return values.get(self.name, self.default)  # pyright: ignore[reportReturnType]

    def read(self, text: str) -> Value:
        """Parse the text that follows `name=`."""
        if not 0 < len(text.strip()) <= LONGEST_TEXT:
            raise self.refusal(text, f"Give from 1 to {LONGEST_TEXT} characters.")
        return text.strip()

    def bare(self, word: Word) -> Value | None:
        """Return the value that a word gives this field when it is typed without a key, or None if it gives none."""
        return None

    def text_of(self, value: Value) -> str:
        """Return the text that `read` turns into this value."""
        return str(value)

    def refusal(self, text: str, hint: str) -> Refusal:
        return _bad_value(self.name, text, hint)


class Text(Field[str]):
    def __init__(self, name: str, help: str, **traits: Unpack[Traits]) -> None:
        super().__init__(name, "", help, **traits)


class Number(Field[int | D]):
    def __init__(self, name: str, default: D, low: int, high: int, help: str, **traits: Unpack[Traits]) -> None:
        super().__init__(name, default, help, **traits)
        self.low, self.high = low, high
        self.form = f"{low} to {high}"

    def read(self, text: str) -> int:
        value = whole_number(text, self.name)
        if not self.low <= value <= self.high:
            raise self.refusal(text, f"It runs from {self.form}.")
        return value


class Count(Number[int]):
    """A number whose bare name means 1."""

    def bare(self, word: Word) -> Value | None:
        return 1 if word.folded in self.names else None


class Flag(Field[bool]):
    form = "yes|no"
    choices = ("yes", "no")

    def __init__(self, name: str, help: str, **traits: Unpack[Traits]) -> None:
        super().__init__(name, False, help, **traits)

    def read(self, text: str) -> bool:
        if keyword(text) not in _YES_NO:
            raise self.refusal(text, "It is yes or no.")
        return _YES_NO[keyword(text)]

    def text_of(self, value: Value) -> str:
        return "yes" if value else "no"

    def bare(self, word: Word) -> Value | None:
        return True if word.folded in self.names else None


class OneOf(Field[str | D]):
    def __init__(self, name: str, default: D, choices: Iterable[str], help: str, **traits: Unpack[Traits]) -> None:
        super().__init__(name, default, help, **traits)
        self.choices = tuple(choices)
        self.form = "|".join(self.choices)

    def read(self, text: str) -> str:
        word = keyword(text).replace(" ", "_")
        begun = [word] if word in self.choices else [choice for choice in self.choices if choice.startswith(word)]
        if len(begun) != 1 or not word:
            raise self.refusal(text, f"It is {listed(self.choices, 'or')}.")
        return begun[0]


class Mode(OneOf[D]):
    """A choice that is typed as a bare word, as in `patrol fast`."""

    def bare(self, word: Word) -> Value | None:
        return word.folded if word.folded in self.choices else None


class DiceField(Field[str]):
    form = "DICE"

    def read(self, text: str) -> str:
        return parse_dice(text).text


class Duration(Field[int]):
    """A length of game time, stored in minutes."""

    form = "10m|2h|1d"

    def read(self, text: str) -> int:
        match = _DURATION.fullmatch(keyword(text))
        days, hours, minutes = (int(part) for part in match.groups("0")) if match else (0, 0, 0)
        if not (total := (days * 24 + hours) * 60 + minutes):
            raise self.refusal(text, "Give a length of time with its unit, such as 10m, 2h or 1h30m.")
        return total

    def text_of(self, value: Value) -> str:
        days, minutes = divmod(int(value), 24 * 60)
        parts = ((days, "d"), (minutes // 60, "h"), (minutes % 60, "m"))
        return "".join(f"{count}{unit}" for count, unit in parts if count)

    def bare(self, word: Word) -> Value | None:
        return self.read(word.text) if word.text[:1].isdecimal() else None


class Squares(Field[str]):
    """One square or corner or, with `many`, a list of them. The rule checks them against the map."""

    form = "X,Y"

    def __init__(self, name: str, help: str, *, many: bool = False, **traits: Unpack[Traits]) -> None:
        super().__init__(name, "", help, **traits)
        self.repeats = many

    def bare(self, word: Word) -> Value | None:
        return self.read(word.text) if "," in word.text and not word.text[0].isalpha() else None


class PieceRef(Field[str]):
    """A piece, which is typed as a name and stored as an id."""

    form = "NAME"

    def __init__(self, name: str, kinds: tuple[Kind, ...], help: str, **traits: Unpack[Traits]) -> None:
        super().__init__(name, "", help, **traits)
        self.kinds = kinds


def whole_number(text: str, what: str) -> int:
    if not _NUMBER.fullmatch(text) or abs(value := int(with_plain_minus(text))) > LARGEST_NUMBER:
        hint = f"Give a whole number, such as {what}=3, of at most {LARGEST_NUMBER:,}."
        raise _bad_value(what, text, hint)
    return value


def by_name(fields: Iterable[Field[object]]) -> dict[str, Field[object]]:
    return {name: field for field in fields for name in field.names}


def unknown_key(key: str, owner: str, known: Iterable[str]) -> Refusal:
    hint = prefix_hint(keyword(key)) if keyword(key) in PREFIXES else suggestion(key, known)
    return Refusal(f"{owner} has no “{key}”.", hint or "It takes no keys or flags.", word=key)


def _bad_value(name: str, text: str, hint: str) -> Refusal:
    return Refusal(f"{name} cannot be “{text[:LONGEST_TEXT]}”.", hint, word=text)


Flags = Callable[[Sequence[Word]], Collection[str]]
"""A function that is given the words after a verb, and returns the flags that can be among them."""


class Title(Text):
    """A title or an outcome, which can have several words without quotes.

    It runs to the first key or flag or, if it begins with a quote, to the closing quote.
    """

    def __init__(self, name: str, help: str, flags: Flags = lambda _: (), **traits: Unpack[Traits]) -> None:
        super().__init__(name, help, **traits)
        self._flags = flags

    def read_from(self, words: Sequence[Word], index: int, verb: str) -> tuple[str, int]:
        """Return the title that begins at `index`, and the index after it."""
        end = index + 1
        if words[index].folded and end < len(words) and not words[end].key:
            flags = self._flags(words)
            while end < len(words) and _goes_on(words[end], flags):
                end += 1
        taken = words[index:end]
        if len(taken) == 1 and taken[0].folded in PREFIXES:
            raise unknown_key(taken[0].text, verb, ())
        # "The Secret Door" is a title, but `secret` in lower case at either end is more likely a misplaced prefix.
        for word in (taken[0], taken[-1]):
            if word.folded.lstrip("_") == "secret" and not word.text.istitle() and len(taken) > 1:
                hint = f"{prefix_hint('secret')} If it is part of the {self.name}, put all of that in quotes."
                raise Refusal(f"Players would see this {self.name}.", hint, word=word.raw)
        return str(self.read(" ".join(unquoted(word.raw) for word in taken))), end


def _goes_on(word: Word, flags: Collection[str]) -> bool:
    if word.key or word.unclosed or word.raw == "#" or keyword(word.text) in flags:
        return False
    return not ("_" in word.text and near_misses(word.text, flags))
