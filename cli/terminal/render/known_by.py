"""Who is hidden from whom, drawn with a row for each PC and a column for each NPC.

Observed Hidden Undetected  G1 G2 Co
 Vex  hp 21/28 observed     O  H  ·
 Orn  hp 30/30 undetected   U  U  ·
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from rich.cells import cell_len
from rich.text import Text

from ....engine import Status
from ....projections.description import KnownByGrid
from ...output import plain
from .charts import state_style
from .fitting import padded
from .map.legend import labels

_LONGEST_LABEL = 3


class KnownByColumns(NamedTuple):
    grid: KnownByGrid
    labels: dict[str, str]
    """The short form of each NPC's name, which heads its column."""

    @classmethod
    def of(cls, status: Status) -> Self | None:
        """Returns None while no NPC knows anything of any PC."""
        if not (grid := KnownByGrid.of(status)):
            return None
        inks = labels(status, _LONGEST_LABEL, off_the_map=True)
        return cls(grid, {npc: inks[npc].text for npc in grid.npcs})

    @property
    def width(self) -> int:
        return self._width_of(self.grid.npcs)

    def without_the_unaware(self) -> Self:
        return self._replace(grid=self.grid.without_the_unaware())

    def within(self, width: int) -> Iterator[Self]:
        """Yield all the columns if they fit, or else only the NPCs who know something, in as many parts as needed."""
        if self.width <= width:
            yield self
            return
        part: list[str] = []
        for npc in self.grid.without_the_unaware().npcs:
            if part and self._width_of([*part, npc]) > width:
                yield self._only(part)
                part = []
            part.append(npc)
        yield self._only(part)

    def cells(self, pc: str) -> Text:
        """One PC's row of marks, each under its NPC's label."""
        states = {npc: self.grid.state(pc, npc) for npc in self.grid.npcs}
        marks = {state: self._mark(state) for state in set(states.values())}
        return Text(" ").join(padded(marks[state], cell_len(self.labels[npc])) for npc, state in states.items())

    def headed(self, rows: Sequence[Text], lead: int, width: int) -> list[Text]:
        """Put the heading over rows whose cells begin at column `lead`. The key goes on whichever side has room."""
        key = Text(" ").join(self._mark(state) + plain(rest, "dim") for state, rest in self.grid.key().items())
        heading = self._heading()
        if key.cell_len + 1 < lead:
            return [padded(Text(" ") + key, lead) + heading, *rows]
        fits_after = lead + heading.cell_len + 2 + key.cell_len <= width
        return [Text.assemble(" " * lead, heading, *("  ", key) * fits_after), *rows]

    def _width_of(self, npcs: list[str]) -> int:
        return cell_len(" ".join([self.labels[npc] for npc in npcs]))

    def _only(self, npcs: list[str]) -> Self:
        return self._replace(grid=self.grid._replace(npcs=npcs))

    def _heading(self) -> Text:
        return plain(" ".join(self.labels[npc] for npc in self.grid.npcs), "bold")

    def _mark(self, state: str) -> Text:
        ladder = self.grid.ladder
        rank = ladder.rank(state)
        return plain(self.grid.mark(state), f"{'bold ' * (rank > 1)}{state_style(state, ladder)}" if rank else "dim")
