"""How many, typed as `x3`."""

from ...journal.pieces import Value
from ..contract import Number
from ..language.words import Word


class Times(Number[int]):
    def bare(self, word: Word) -> Value | None:
        return self.read(word.text[1:]) if word.folded[:1] in ("x", "×") and word.text[1:].isdecimal() else None
