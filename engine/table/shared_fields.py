"""Fields that several verbs use: a count such as `x3`, and the stats that pieces have under any rules."""

from ...journal.pieces import TABLE_SHEET, Value
from ..contract import DiceField, Number, Sheet, System
from ..language.words import Word


class Times(Number[int]):
    def bare(self, word: Word) -> Value | None:
        return self.read(word.text[1:]) if word.folded[:1] in ("x", "×") and word.text[1:].isdecimal() else None


class _InitiativeDice(DiceField):
    def read(self, text: str) -> str:
        return super().read(self.default + text if text.startswith(("+", "-", "−", "–")) else text)


INITIATIVE = _InitiativeDice("initiative", "1d20", "The dice of `init`. `+2` is short for `1d20+2`.")

_SHEET = Sheet(stats=(INITIATIVE,))
TABLE = System(name=TABLE_SHEET, title="Every table", sheets={"pc": _SHEET, "npc": _SHEET})
"""A system that only holds those sheets, so that they are read like any others. It is never in play."""
