"""Isolating right-to-left text in a page.

A right-to-left name that is not isolated reorders what follows it, so that a rise of 3→9 reads as 9→3.
"""

import re
from collections.abc import Iterable

_FIRST_STRONG_ISOLATE, _POP_ISOLATE = "\u2068", "\u2069"

_RTL = "\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_ANY_RTL = re.compile(f"[{_RTL}]")
_RUN = f"[{_RTL}](?:[{_RTL}\u200c\u200d '’-]*[{_RTL}])?"
_BEGINS_RTL = re.compile(f"[\\W\\d_]*?[{_RTL}]")


def has_rtl(text: str) -> bool:
    """Whether the text holds any right-to-left letter."""
    return not text.isascii() and _ANY_RTL.search(text) is not None


def isolated(text: str) -> str:
    """A whole name or note between Unicode's isolate marks, if it holds any right-to-left letter."""
    return f"{_FIRST_STRONG_ISOLATE}{text}{_POP_ISOLATE}" if has_rtl(text) else text


class Isolator:
    """Isolates the right-to-left names within a sentence.

    A digit beside a right-to-left word may or may not be part of the name, so names are first given to `learn`. Any
    other run of right-to-left words is isolated without what stands beside it.
    """

    def __init__(self) -> None:
        self._names: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def learn(self, names: Iterable[str]) -> None:
        if new := {name for name in names if _BEGINS_RTL.match(name)} - self._names:
            self._names |= new
            self._pattern = None

    def __call__(self, text: str) -> str:
        if not has_rtl(text):
            return text
        if self._pattern is None:
            longest_first = sorted(self._names, key=len, reverse=True)
            self._pattern = re.compile("|".join([*(f"{re.escape(name)}(?![{_RTL}])" for name in longest_first), _RUN]))
        return self._pattern.sub(rf"{_FIRST_STRONG_ISOLATE}\g<0>{_POP_ISOLATE}", text)
