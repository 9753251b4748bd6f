"""Pieces in rows that line up: a mark, the label on the map, the name, hit points, Actions, state and the rest.

»V Vex        hp 21/28 ▸· unseen · tokens 5/6
              poisoned until round 4
*O Orn        hp  9/30 ▸▸ spotted
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import chain
from math import ceil
from typing import NamedTuple

from msgspec import UNSET
from rich.cells import cell_len
from rich.text import Text

from ...engine import Status
from ...journal.pieces import AWAY
from ...projections.escaping import escape_controls
from . import facts
from .fitting import MORE, packed, padded, shortened, wrapped

TURN, CHANGED = "»", "*"

ROOMY = 60
"""The width from which a row has pips, and dots between its facts."""
_CRAMPED = 46
_SHORTEST_NAME, _LONGEST_NAME = 10, 18
_BESIDE_THE_NAME = 36
_INDENT = 4


class Detail(IntEnum):
    """What takes another row if it must. Each adds to the one before, and the rest is shown where there is room."""

    CONDITIONS = 0
    TIMERS_AND_COUNTERS = 1
    STEALTH = 2
    ALL = 3


class Roster(NamedTuple):
    status: Status
    labels: Mapping[str, tuple[str, str]] = {}
    """What stands for each piece on the map, and its style."""
    changed: Container[str] = ()
    stirred: Container[str] = ()
    """Those whose state is worth saying even in brief."""

    def rows(self, names: Sequence[str], width: int, detail: Detail, across: int = 1) -> list[Text]:
        """In `across` columns, each read downwards. With `Detail.ALL`, no name is shortened."""
        if across == 1:
            return [*chain(*self._cells(names, width, detail))]
        size, down = (width + 1) // across, max(ceil(len(names) / across), 1)
        cells = self._cells(names, size - 1, detail)
        columns = [[*chain(*cells[start : start + down])] for start in range(0, len(cells), down)]
        return [
            Text(" ").join(padded(column[y] if y < len(column) else Text(), size - 1) for column in columns)
            for y in range(max(map(len, columns), default=0))
        ]

    def title(self, name: str, most: int | None, label_width: int = 0) -> Text:
        """The label and the name. A name that is its own label is given once."""
        label, label_style = self.labels.get(name, ("", ""))
        shown = shortened(escape_controls(name), most) if most else escape_controls(name)
        if label == name and not label_width:
            return Text(label, label_style)
        gap = " " * (max(label_width - len(label), 0) + bool(label or label_width))
        return Text.assemble((label, label_style), gap, (shown, "bold underline" if name in self.changed else "bold"))

    def mark(self, name: str) -> Text:
        if self.status.encounter and name == self.status.encounter.turn:
            return Text(TURN, "bold cyan")
        return Text(CHANGED if name in self.changed else "", "bold yellow")

    def _cells(self, names: Sequence[str], width: int, detail: Detail) -> list[list[Text]]:
        whole = detail is Detail.ALL
        label_width = max((len(self.labels[name][0]) for name in names if name in self.labels), default=0)
        room = min(max(width - _BESIDE_THE_NAME - label_width, _SHORTEST_NAME), _LONGEST_NAME)
        lengths = [cell_len(escape_controls(name)) for name in names]
        name_width = max((min(length, room) for length in lengths if length <= room or not whole), default=0)
        lead = 1 + label_width + bool(label_width) + name_width
        aligned = [self._aligned(name, cramped=width < _CRAMPED and not whole) for name in names]
        sizes = [max(part.cell_len for part in column) for column in zip(*aligned, strict=True)]
        cells: list[list[Text]] = []
        for name, parts in zip(names, aligned, strict=True):
            title = Text.assemble(self.mark(name) or " ", self.title(name, None if whole else name_width, label_width))
            columns = (padded(part, size) for part, size in zip(parts, sizes, strict=True) if size)
            rows = [Text(" ").join([padded(title, lead), *columns])]
            if rows[0].cell_len > width:
                rows = packed([title], width)
                _add(rows, filter(None, parts), width, _INDENT, " ")
            self._add_facts(rows, name, width, lead + 1 if width >= ROOMY else _INDENT, detail, counted=bool(parts[-1]))
            for row in rows:
                row.rstrip()
                row.style = "dim" if AWAY in self.status.pieces[name].conditions else ""
            cells.append(rows)
        return cells

    def _aligned(self, name: str, *, cramped: bool) -> tuple[Text, ...]:
        piece = self.status.pieces[name]
        return (
            facts.health(piece),
            facts.actions(piece),
            facts.state(piece),
            facts.counter(piece) if cramped else Text(),
        )

    def _add_facts(
        self, rows: list[Text], name: str, width: int, indent: int, detail: Detail, *, counted: bool
    ) -> None:
        """`counted` is for a piece whose only counter is shown already."""
        piece, roomy = self.status.pieces[name], width >= ROOMY
        tiers: list[Iterable[Text]] = [
            facts.conditions(piece, timed=detail > Detail.CONDITIONS),
            () if counted else facts.counters(piece, pips=roomy, even_empty=detail is Detail.ALL),
            facts.stealth(piece, players=self.status.entry is UNSET),
            chain(facts.other_pools(piece, pips=roomy), facts.whereabouts(piece), facts.belongings(piece)),
        ]
        gap = " · " if roomy else "  "
        joint = gap if _add(rows, chain(*tiers[: detail + 1]), width, indent, gap) else "  "
        for fact in chain(*tiers[detail + 1 : None if roomy or len(rows) == 1 else Detail.ALL]):
            if rows[-1].cell_len + len(joint) + fact.cell_len > width:
                rows[-1].append(f" {MORE}" * (rows[-1].cell_len + 2 <= width), "dim")
                return
            rows[-1].append(joint).append_text(fact)
            joint = gap


def _add(rows: list[Text], entries: Iterable[Text], width: int, indent: int, gap: str) -> bool:
    """After the last row, and then on further ones. Returns whether there were any."""
    joint, added = gap.replace("· ", " "), False
    for entry in entries:
        if rows[-1].cell_len + len(joint) + entry.cell_len <= width:
            rows[-1].append(joint).append_text(entry)
        else:
            rows += (Text.assemble(" " * indent, line) for line in wrapped(entry, max(width - indent, 2)))
        joint, added = gap, True
    return added
