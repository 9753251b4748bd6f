"""`Passage`: a paragraph or a note of a recap.

A page isolates the text that people typed, such as names, so that it cannot reorder the sentence around it. The story
wraps such text in marks with `typed` while it builds a paragraph, and `Passage.of` turns the marks into positions.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple, Self

from msgspec import Struct

# These mark the start and the end of a user's own text. They are lone surrogates, which no stored text can hold.
_OPEN, _CLOSE = "\ud800", "\ud801"
_MARKS = re.compile(f"[{_OPEN}{_CLOSE}]")
_EMPHASIS = re.compile(r"(?<![A-Za-z0-9*\\])\*([^\s*](?:[^*]*[^\s*])?)\*(?![A-Za-z0-9*])")


class Span(NamedTuple):
    """A run of text, and whether it is marked as typed or as emphasised."""

    text: str
    marked: bool


class Passage(Struct, gc=False):
    kind: Literal["story", "note"]
    text: str
    label: str = ""
    """A label such as "Round 2". Only the first paragraph of the round has it."""
    secret: bool = False
    typed: tuple[int, ...] = ()
    """The positions at which each name, title or other typed text begins and ends, in turn."""

    @classmethod
    def of(cls, worded: str, *, secret: bool = False) -> Self:
        """A paragraph, from sentences whose typed text went through `typed`."""
        places = tuple(found.start() - index for index, found in enumerate(_MARKS.finditer(worded)))
        return cls("story", plain(worded), secret=secret, typed=places)

    def spans(self) -> Iterator[Span]:
        """The text split into spans, each of which says whether it is a user's own text."""
        places = (0, *self.typed, len(self.text))
        runs = enumerate(pairwise(places))
        return (Span(self.text[start:end], index % 2 == 1) for index, (start, end) in runs if start < end)


def typed(text: str) -> str:
    """Mark text that somebody typed, before it is put into a sentence. Any marks within it are removed."""
    return f"{_OPEN}{plain(text)}{_CLOSE}"


def plain(worded: str) -> str:
    """The text without the marks that `typed` added."""
    return _MARKS.sub("", worded)


def emphasis_spans(note: str) -> Iterator[Span]:
    """A note in runs. Those that stood between single asterisks are marked."""
    return (Span(text, index % 2 == 1) for index, text in enumerate(_EMPHASIS.split(note)) if text)
