"""Who is hidden from whom: a row for each PC and a column for each NPC, where the rules have a state for each pair.

Observed Hidden Undetected  G1 G2 Co
 Vex  hp 21/28 observed     O  H  ·
 Orn  hp 30/30 undetected   U  U  ·
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from rich.cells import cell_len
from rich.text import Text

from ....engine import Status
from ....projections.board.ladder import Ladder
from ....projections.formatting import words
from ...output import plain
from .charts import state_style
from .fitting import padded
from .map.legend import labels

UNAWARE = "·"
_LONGEST_LABEL = 3


class KnownBy(NamedTuple):
    status: Status
    ladder: Ladder
    columns: dict[str, str]
    """The short form of each NPC's name."""

    @classmethod
    def of(cls, status: Status) -> Self | None:
        """None while no NPC knows anything of any PC."""
        ladder = Ladder(status.encounter.ladder if status.encounter else ())
        known = [piece.known_by for piece in status.pieces.values()]
        if not any(ladder.rank(state) for states in known for state in states.values()):
            return None
        short = labels(status, _LONGEST_LABEL, off_the_map=True)
        return cls(status, ladder, {name: ink.text for name, ink in short.items() if any(name in k for k in known)})

    @property
    def width(self) -> int:
        return self.heading().cell_len

    def without_the_unaware(self) -> Self:
        pieces = self.status.pieces.values()
        aware = {npc for piece in pieces for npc, state in piece.known_by.items() if self.ladder.rank(state)}
        return self._replace(columns={npc: label for npc, label in self.columns.items() if npc in aware})

    def within(self, width: int) -> Iterator[Self]:
        """Itself if it fits. Otherwise only the NPCs who know something, in as many parts as that takes."""
        if self.width <= width:
            yield self
            return
        part: dict[str, str] = {}
        for npc, label in self.without_the_unaware().columns.items():
            if part and cell_len(" ".join([*part.values(), label])) > width:
                yield self._replace(columns=part)
                part = {}
            part[npc] = label
        yield self._replace(columns=part)

    def heading(self) -> Text:
        return plain(" ".join(self.columns.values()), "bold")

    def cells(self, pc: str) -> Text:
        states = self.status.pieces[pc].known_by
        return Text(" ").join(padded(self.mark(states.get(npc, "")), len(label)) for npc, label in self.columns.items())

    def key(self) -> Text:
        """Each state but the best hidden, with its mark for an initial where it can be."""
        entries = ((self.mark(state), words(state)) for state in reversed(self.ladder[1:]))
        return Text(" ").join(
            mark + plain(word[1:] if word[0].upper() == mark.plain else f":{word}", "dim") for mark, word in entries
        )

    def headed(self, rows: Sequence[Text], lead: int, width: int) -> list[Text]:
        """The heading over rows whose cells begin at `lead`, with the key on whichever side has room."""
        key, heading = self.key(), self.heading()
        if key.cell_len + 1 < lead:
            return [padded(Text(" ") + key, lead) + heading, *rows]
        fits_after = lead + heading.cell_len + 2 + key.cell_len <= width
        return [Text.assemble(" " * lead, heading, *("  ", key) * fits_after), *rows]

    def mark(self, state: str) -> Text:
        if not (rank := self.ladder.rank(state)):
            return Text(UNAWARE, "dim")
        initials = [each[0].upper() for each in self.ladder[1:]]
        mark = state[0].upper() if len(set(initials)) == len(initials) else str(rank)
        return plain(mark, f"{'bold ' * (rank > 1)}{state_style(state, self.ladder)}")
