"""Titles and outcomes, which take several words without quotes."""

from collections.abc import Callable, Collection, Sequence
from typing import Unpack

from ...journal.errors import Refusal
from ...journal.text import near_misses
from .fields import Text, Traits, unknown_key
from .words import PREFIXES, Word, keyword, prefix_hint, unquoted

Flags = Callable[[Sequence[Word]], Collection[str]]
"""From the words after a verb, the flags that can be among them."""


class Title(Text):
    """It runs to the first key or flag or, if it begins with a quote, to the closing one."""

    def __init__(self, name: str, help: str, flags: Flags = lambda _: (), **traits: Unpack[Traits]) -> None:
        super().__init__(name, help, **traits)
        self._flags = flags

    def read_from(self, words: Sequence[Word], index: int, verb: str) -> tuple[str, int]:
        """The title that begins at `index`, and the index after it."""
        end = index + 1
        if words[index].folded and end < len(words) and not words[end].key:
            flags = self._flags(words)
            while end < len(words) and _goes_on(words[end], flags):
                end += 1
        taken = words[index:end]
        if len(taken) == 1 and taken[0].folded in PREFIXES:
            raise unknown_key(taken[0].text, verb, ())
        # "The Secret Door" is a title. Here the word is more likely a prefix out of place, and players would see it.
        for word in (taken[0], taken[-1]):
            if word.folded.lstrip("_") == "secret" and not word.text.istitle() and len(taken) > 1:
                hint = f"{prefix_hint('secret')} If it is part of the {self.name}, put all of that in quotes."
                raise Refusal(f"Players would see this {self.name}.", hint, word=word.raw)
        return str(self.read(" ".join(unquoted(word.raw) for word in taken))), end


def _goes_on(word: Word, flags: Collection[str]) -> bool:
    if word.key or word.unclosed or word.raw == "#" or keyword(word.text) in flags:
        return False
    return not ("_" in word.text and near_misses(word.text, flags))
