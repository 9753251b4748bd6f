"""A PC's states in order, from best hidden to found. Odds, simulation, the board and recaps all rank by it."""

from typing import Literal, Self

from ...journal.pieces import Labels

Danger = Literal[0, 1, 2]
"""0 when best hidden, 2 when found, and 1 between the two."""


class Ladder(tuple[str, ...]):
    """A PC's states, from best hidden to found.

    An unknown state ranks as best hidden, so that a journal can be told even if its states were never declared.
    """

    @classmethod
    def of(cls, labels: Labels) -> Self:
        return cls(labels.states.get("pc", ()))

    def rank(self, state: str) -> int:
        return self.index(state) if state in self else 0

    def worsens(self, before: str, after: str) -> bool:
        return self.rank(after) > self.rank(before)

    def is_best(self, state: str) -> bool:
        return self[:1] == (state,)

    def is_found(self, state: str) -> bool:
        return self[-1:] == (state,)

    def danger(self, state: str) -> Danger:
        if len(self) == 1:  # a lone state is both the best and the worst
            return 1
        return 2 if self.is_found(state) else 1 if self.rank(state) else 0
