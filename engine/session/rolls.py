"""A line that waits for real dice. Nothing is written, and no lock is held, until its last roll is in."""

import re
from random import Random
from typing import NamedTuple

from ...journal.errors import Refusal
from ..dice import read_faces, throw
from ..play.table_dice import RollNeeded

LET_FOOTFALL = "auto"
_NUMBER = re.compile(r"[-+−]?\d{1,9}")


class AskedRoll(NamedTuple):
    typed: str
    """As the GM typed it, to hand back if it is abandoned."""
    line: str
    """Whole, and with the rolls that are in so far."""
    needed: RollNeeded

    @property
    def takes_one_number(self) -> bool:
        """Whether a lone number is a face. If so, it is never taken for a total."""
        dice = self.needed.dice
        return dice.size == 1 and isinstance(throw(dice, Random()).faces[0], int)

    @property
    def how(self) -> str:
        """The ways to answer."""
        ways = "The die's face, or =TOTAL" if self.takes_one_number else "The faces, or the total"
        return f"{ways} with skill · {LET_FOOTFALL}: Footfall rolls"

    def key_for(self, answer: str) -> str:
        """What an answer adds to the line."""
        answer = answer.strip()
        total = answer.removeprefix("=").strip()
        try:
            if _NUMBER.fullmatch(total) and (total != answer or not self.takes_one_number):
                return f"{self.needed.roll_key}{total}"
            read_faces(self.needed.dice, answer)
        except Refusal as refusal:
            refusal.line = answer
            refusal.hint += " A total needs = before it." if _NUMBER.fullmatch(total) else ""
            raise
        return self.needed.dice_key + ",".join(answer.replace(",", " ").split())
