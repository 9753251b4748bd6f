"""The stats that a PC or an NPC has under any rules."""

from ...journal.pieces import TABLE_SHEET
from ..contract import DiceField, Sheet, System


class _InitiativeDice(DiceField):
    def read(self, text: str) -> str:
        return super().read(self.default + text if text.startswith(("+", "-", "−", "–")) else text)


INITIATIVE = _InitiativeDice("initiative", "1d20", "The dice of `init`. `+2` is short for `1d20+2`.")

_SHEET = Sheet(stats=(INITIATIVE,))
TABLE = System(name=TABLE_SHEET, title="Every table", sheets={"pc": _SHEET, "npc": _SHEET})
"""It holds those sheets, and is never in play."""
