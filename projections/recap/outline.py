"""The outline of the story, in order: each encounter's result, the notes and the loot."""

from msgspec import Struct

from ...journal import events as ev
from ...journal.text import counted
from ..board import Board
from ..story import ENDED
from .reader import Moment
from .sentences import with_full_stop


class EncounterResult(Struct):
    name: str
    rounds: int
    outcome: str | None = None
    """None while the encounter is open."""

    @property
    def text(self) -> str:
        if self.outcome is None:
            return f"“{self.name}” is still under way, in round {self.rounds}."
        length = f" after {counted(self.rounds, 'round')}" if self.rounds > 1 else ""
        return with_full_stop(f"“{self.name}” ends{length}{'' if self.outcome == ENDED else f': {self.outcome}'}")


class Outline:
    def __init__(self, opening: Board, *, carried_over: bool) -> None:
        encounter = opening.encounter
        still_open = encounter and not encounter.outcome and carried_over
        self.outcomes = [EncounterResult(encounter.name, encounter.round)] if encounter and still_open else []
        self.highlights: list[tuple[int, str | EncounterResult]] = []
        """What `--previously` tells, each with the index of its moment."""

    def add(self, place: int, moment: Moment) -> None:
        for beat in moment.step.beats:
            match beat.event:
                case ev.EncounterStarted(name):
                    self.outcomes.append(EncounterResult(name, 1))
                case ev.RoundBegan(number) if self.outcomes:
                    self.outcomes[-1].rounds = number
                case ev.EncounterEnded(outcome):
                    self._end(place, moment, outcome)
                case ev.Noted() | ev.Disclosed():
                    self.highlights.append(
                        (place, f"{beat.text} (secret)" if beat.secret else with_full_stop(beat.text))
                    )
                case ev.ItemMoved(str(piece)) if piece in moment.context.pcs and beat.text:
                    self.highlights.append((place, f"{beat.text} (secret)" if beat.secret else beat.text))
                case _:
                    pass
        if self.outcomes and moment.step.encounter:
            self.outcomes[-1].name = moment.step.encounter

    def _end(self, place: int, moment: Moment, outcome: str | None) -> None:
        """The GM can give another outcome later, even in the next session, and the latest one counts."""
        if not self.outcomes:
            self.outcomes.append(EncounterResult(moment.step.encounter or "", moment.step.round or 1))
        if self.outcomes[-1].outcome is None:
            self.highlights.append((place, self.outcomes[-1]))
        self.outcomes[-1].outcome = outcome
