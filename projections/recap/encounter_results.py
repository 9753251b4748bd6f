"""How each encounter of a recap ended, under the name that players know it by."""

from msgspec import Struct

from ...journal import events as ev
from ...journal.text import counted
from ..board import Board
from ..history.timeline import Step
from ..text.sentences import ENDED
from .english import with_full_stop
from .reader import Moment

_COURSE = {ev.EncounterStarted, ev.RoundBegan, ev.EncounterEnded}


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


class EncounterResults:
    """Collects the results. If `carried_over`, they begin with the encounter that is open on the `opening` board."""

    def __init__(self, opening: Board, *, carried_over: bool) -> None:
        encounter = opening.encounter
        still_open = encounter and not encounter.outcome and carried_over
        self.outcomes = [EncounterResult(encounter.name, encounter.round)] if encounter and still_open else []

    def add(self, moment: Moment) -> None:
        for beat in moment.public.beats:
            if type(beat.event) not in _COURSE:
                continue
            match beat.event:
                case ev.EncounterStarted(name):
                    self.outcomes.append(EncounterResult(name, 1))
                case ev.RoundBegan(number) if self.outcomes:
                    self.outcomes[-1].rounds = number
                case ev.EncounterEnded(outcome):
                    self._end(moment.public, outcome)
                case _:
                    pass
        if self.outcomes and moment.public.encounter:
            self.outcomes[-1].name = moment.public.encounter

    def _end(self, step: Step, outcome: str | None) -> None:
        """Record an outcome. The GM can give another later, even in the next session, and the latest counts."""
        if not self.outcomes:
            self.outcomes.append(EncounterResult(step.encounter or "", step.round or 1))
        self.outcomes[-1].outcome = outcome
