"""A line that waits for real dice. Nothing is written, and no lock is held, until its last roll is in."""

import re
from random import Random
from typing import NamedTuple

from ...journal.errors import Refusal
from ...projections.formatting import amount
from ..dice import Thrown, read_faces, throw
from ..play.table_dice import RollNeeded

LET_FOOTFALL = "auto"
_NUMBER = re.compile(r"[-+−]?\d{1,9}")


class AskedRoll(NamedTuple):
    typed: str
    """The line as the GM typed it, which is handed back if the roll is abandoned."""
    line: str
    """The whole line, with the rolls that have been given so far."""
    needed: RollNeeded

    @property
    def takes_one_number(self) -> bool:
        """Whether the roll is of one numbered die, so that a lone number is its face and not a total."""
        dice = self.needed.dice
        return dice.size == 1 and isinstance(throw(dice, Random()).faces[0], int)

    @property
    def wants(self) -> str:
        """A short label for what the GM should type."""
        return "face" if self.takes_one_number else "faces or total"

    @property
    def how(self) -> str:
        """A sentence on what the GM should type, which says whether a total must include the modifier."""
        own = self.needed.wanted.own
        if self.takes_one_number:
            return "Type the die's face, with nothing added."
        return f"Type each face, or one total{f' that includes the {own:+}' if own else ''}."

    @property
    def other_ways(self) -> str:
        total = "=19 is a total · " * self.takes_one_number
        return f"{total}{LET_FOOTFALL}: Footfall rolls"

    def key_for(self, answer: str) -> str:
        """Return the word that an answer adds to the line, such as `roll=19`."""
        if (total := self._total_in(answer)) is not None:
            return f"{self.needed.roll_key}{total}"
        self._faces_in(answer)
        return self.needed.dice_key + ",".join(answer.replace(",", " ").split())

    def sum_of(self, answer: str) -> str:
        """Show what an answer comes to, as in `face 19 + 7 = total 26`."""
        wanted = self.needed.wanted
        if (called := self._total_in(answer)) is not None:
            given, value, added = f"called {called}", called, wanted.bonus - wanted.own
        else:
            faces, value = (thrown := self._faces_in(answer)).faces, thrown.total
            given, added = f"face{'s' * (len(faces) > 1)} {', '.join(map(str, faces))}", wanted.bonus
            given += f" → {value}" * (faces != (value,) and added != 0)
        plus = f" {'+' if added > 0 else '-'} {abs(added)}" * (added != 0)
        total = f"total {amount(value + added, wanted.unit)}"
        return total if called is not None and not added else f"{given}{plus} = {total}"

    def _total_in(self, answer: str) -> int | None:
        total = answer.strip().removeprefix("=").strip()
        is_total = _NUMBER.fullmatch(total) and (total != answer.strip() or not self.takes_one_number)
        return int(total.replace("−", "-")) if is_total else None

    def _faces_in(self, answer: str) -> Thrown:
        try:
            return read_faces(self.needed.dice, answer.strip())
        except Refusal as refusal:
            refusal.line = answer.strip()
            refusal.hint += f" A total needs = before it: ={refusal.line}." * bool(_NUMBER.fullmatch(refusal.line))
            raise
