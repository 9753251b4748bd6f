"""The rolls of an entry, each with the keys that an amend changes it by."""

from contextlib import suppress
from random import Random

from msgspec import Struct

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.events import Event, Rolled
from ...journal.journal import Journal
from ...projections.history.replay import board_at
from ..contract.scores import Score, Throw
from ..play.lookback import Lookback
from ..play.referee import decide
from ..play.table_dice import TableDice, prompt_for


class PastRoll(Struct, frozen=True):
    prompt: str
    """Who rolled what, in the words that ask for real dice."""
    dice_key: str
    faces: str
    """The faces, with commas between them. It is empty if a player called the total."""
    roll_key: str
    total: int
    """The total as a player would call it."""


class _NotedDice(TableDice):
    def __init__(self, command: Command, recorded: list[Event]) -> None:
        super().__init__(command, Random(0), recorded)
        self.noted: list[PastRoll] = []

    def roll(self, throw: Throw) -> tuple[Score, Rolled]:
        score, rolled = super().roll(throw)
        if throw.dice.size:
            dice_key, roll_key = self.keys_of(throw)
            faces, called = ",".join(map(str, rolled.faces)), rolled.total - throw.bonus + throw.own
            self.noted.append(PastRoll(prompt_for(throw), dice_key, faces, roll_key, called))
        return score, rolled


def past_rolls(journal: Journal, number: int) -> list[PastRoll]:
    """The rolls of an entry. Only the rule knows a roll's keys, so the line is decided again with its stored dice."""
    entry = journal.entries.named(number)
    command, events = entry.decode_command(), entry.decode_events()
    dice = _NotedDice(command, events)
    if any(isinstance(event, Rolled) for event in events):
        with suppress(Refusal):  # today's rules can refuse an old line, and it is then amended as a whole
            decide(board_at(journal, entry.parent), command, dice, Lookback(journal, entry.parent))
    return dice.noted
