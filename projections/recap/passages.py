"""A paragraph or a note, which knows where people's own words lie in it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple, Self

from msgspec import Struct

# Lone surrogates, which no stored text can hold.
_OPEN, _CLOSE = "\ud800", "\ud801"
_MARKS = re.compile(f"[{_OPEN}{_CLOSE}]")
_EMPHASIS = re.compile(r"(?<![A-Za-z0-9*\\])\*([^\s*](?:[^*]*[^\s*])?)\*(?![A-Za-z0-9*])")


class Span(NamedTuple):
    text: str
    marked: bool


class Passage(Struct, gc=False):
    kind: Literal["story", "note"]
    text: str
    label: str = ""
    """Such as "Round 2", on the first paragraph that it covers."""
    secret: bool = False
    typed: tuple[int, ...] = ()
    """Where each name, title or other typed text in a paragraph begins, and where it ends."""

    @classmethod
    def of(cls, worded: str, *, secret: bool = False) -> Self:
        """A paragraph, from sentences whose typed text went through `typed`."""
        places = tuple(found.start() - index for index, found in enumerate(_MARKS.finditer(worded)))
        return cls("story", plain(worded), secret=secret, typed=places)

    def spans(self) -> Iterator[Span]:
        """The text in runs. Those that somebody typed are marked."""
        places = (0, *self.typed, len(self.text))
        runs = enumerate(pairwise(places))
        return (Span(self.text[start:end], index % 2 == 1) for index, (start, end) in runs if start < end)


def typed(text: str) -> str:
    """Mark people's own words, to be put in a sentence. The marks do not nest."""
    return f"{_OPEN}{plain(text)}{_CLOSE}"


def plain(worded: str) -> str:
    return _MARKS.sub("", worded)


def emphasis_spans(note: str) -> Iterator[Span]:
    """A note in runs. What stood between single asterisks is marked."""
    return (Span(text, index % 2 == 1) for index, text in enumerate(_EMPHASIS.split(note)) if text)
