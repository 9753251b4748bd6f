"""Pieces in rows that line up: a mark, the label on the map, the name, hit points, Actions, state and the rest.

»V Vex        hp 21/28 ▸· unseen · tokens 5/6
              poisoned until round 4
*O Orn        hp  9/30 ▸▸ spotted
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cache
from itertools import chain
from math import ceil
from typing import NamedTuple, Self

from msgspec import UNSET
from rich.cells import cell_len
from rich.text import Text

from ....engine import Status
from ....journal.pieces import AWAY
from ....projections.description import Description, describe
from ....projections.text.escaping import escape_controls
from .fitting import MORE, packed, padded, shortened, wrapped
from .known_by import KnownByColumns
from .piece_facts import fact_text, lone_counter, one_cell, with_pips

TURN, CHANGED = "»", "*"

ROOMY = 60
"""The width from which a row has pips, and dots between its facts."""
_CRAMPED = 46
_SHORTEST_NAME, _LONGEST_NAME = 10, 18
_BESIDE_THE_NAME = 36
_NAME_BY_CELLS = 6
_INDENT = 4


class Detail(IntEnum):
    """How much about a piece is worth an extra row.

    Each level adds to the one before. Facts above the level are shown only where they fit on a row that is there
    anyway.
    """

    CONDITIONS = 0
    TIMERS_AND_COUNTERS = 1
    STEALTH = 2
    ALL = 3


class _Measures(NamedTuple):
    """The measurements of the columns that line up across a set of rows."""

    label_width: int
    name_width: int
    lead: int
    """The width of a row up to the end of the name."""
    aligned: list[tuple[Text, ...]]
    sizes: list[int]


class Roster(NamedTuple):
    """Draws the pieces of one status in rows."""

    status: Status
    description: Callable[[str], Description]
    """Gives the description of a piece by its name."""
    labels: Mapping[str, tuple[str, str]] = {}
    """Each piece's label on the map and that label's style, by name."""
    changed: Container[str] = ()
    stirred: Container[str] = ()
    """The pieces that have left their starting state, which is then worth saying even in a brief entry."""
    longest_name: int = _LONGEST_NAME
    known_by: KnownByColumns | None = None
    """The columns of who is hidden from whom, drawn after the state. `with_known_by` sets them where they fit."""

    @classmethod
    def of(cls, status: Status, changed: Container[str] = (), stirred: Container[str] = ()) -> Self:
        """A frame lays out the same pieces many times as it looks for a fit, so each is described only once."""

        @cache
        def description(name: str) -> Description:
            return describe(status.pieces[name], players=status.entry is UNSET)

        return cls(status, description, changed=changed, stirred=stirred)

    def rows(self, names: Sequence[str], width: int, detail: Detail, across: int = 1) -> list[Text]:
        """The rows for these pieces in `across` columns, each read downwards. `Detail.ALL` shortens no name."""
        if across == 1:
            return [*chain(*self._cells(names, width, detail))]
        size, down = (width + 1) // across, max(ceil(len(names) / across), 1)
        cells = self._cells(names, size - 1, detail)
        columns = [[*chain(*cells[start : start + down])] for start in range(0, len(cells), down)]
        return [
            Text(" ").join(padded(column[y] if y < len(column) else Text(), size - 1) for column in columns)
            for y in range(max(map(len, columns), default=0))
        ]

    def with_known_by(self, pcs: Sequence[str], width: int, detail: Detail, known_by: KnownByColumns) -> list[Text]:
        """The party's rows with the grid of who is hidden from whom: beside them if it fits, or else under them."""
        measures = self._measured(pcs, width, detail)
        lead = measures.lead + sum(size + 1 for size in measures.sizes if size) + 2
        lines_up = detail is not Detail.ALL or all(cell_len(name) <= measures.name_width for name in pcs)
        first, *more = known_by.within(width - lead)
        if lines_up and not more and lead + first.width <= width:
            return first.headed(self._replace(known_by=first).rows(pcs, width, detail), lead, width)
        titles = [Text(" ") + self.title(name, _NAME_BY_CELLS) for name in pcs]
        rows, lead = self.rows(pcs, width, detail), max(title.cell_len for title in titles) + 1
        for part in known_by.within(width - lead):
            cells = [padded(title, lead) + part.cells(name) for name, title in zip(pcs, titles, strict=True)]
            rows += part.headed(cells, lead, width)
        return rows

    def title(self, name: str, most: int | None, label_width: int = 0) -> Text:
        """A piece's label and its name, shortened to `most` cells. A name that is its own label is given once."""
        label, label_style = self.labels.get(name, ("", ""))
        shown = shortened(escape_controls(name), most) if most else escape_controls(name)
        if label == name and not label_width:
            return Text(label, label_style)
        gap = " " * (max(label_width - len(label), 0) + bool(label or label_width))
        return Text.assemble((label, label_style), gap, (shown, "bold underline" if name in self.changed else "bold"))

    def mark(self, name: str) -> Text:
        """The mark before a piece that has the turn, or that the latest line changed."""
        if self.status.encounter and name == self.status.encounter.turn:
            return Text(TURN, "bold cyan")
        return Text(CHANGED if name in self.changed else "", "bold yellow")

    def _measured(self, names: Sequence[str], width: int, detail: Detail) -> _Measures:
        whole = detail is Detail.ALL
        label_width = max((len(self.labels[name][0]) for name in names if name in self.labels), default=0)
        room = min(max(width - _BESIDE_THE_NAME - label_width, _SHORTEST_NAME), self.longest_name)
        lengths = [cell_len(escape_controls(name)) for name in names]
        name_width = max((min(length, room) for length in lengths if length <= room or not whole), default=0)
        lead = 1 + label_width + bool(label_width) + name_width
        aligned = [self._aligned(name, cramped=width < _CRAMPED and not whole) for name in names]
        sizes = [max(part.cell_len for part in column) for column in zip(*aligned, strict=True)]
        return _Measures(label_width, name_width, lead, aligned, sizes)

    def _cells(self, names: Sequence[str], width: int, detail: Detail) -> list[list[Text]]:
        """The rows of each piece, as a list for each."""
        whole, cells = detail is Detail.ALL, list[list[Text]]()
        label_width, name_width, lead, aligned, sizes = self._measured(names, width, detail)
        for name, parts in zip(names, aligned, strict=True):
            title = Text.assemble(self.mark(name) or " ", self.title(name, None if whole else name_width, label_width))
            columns = (padded(part, size) for part, size in zip(parts, sizes, strict=True) if size)
            rows = [Text(" ").join([padded(title, lead), *columns])]
            if self.known_by:
                rows[0].append("  ").append_text(self.known_by.cells(name))
            elif rows[0].cell_len > width:
                rows = packed([title], width)
                _add(rows, filter(None, parts), width, _INDENT, " ")
            self._add_facts(rows, name, width, lead + 1 if width >= ROOMY else _INDENT, detail, counted=bool(parts[-1]))
            for row in rows:
                row.rstrip()
                row.style = "dim" if AWAY in self.status.pieces[name].conditions else ""
            cells.append(rows)
        return cells

    def _aligned(self, name: str, *, cramped: bool) -> tuple[Text, ...]:
        """The facts that line up in columns: health, actions, state and, in cramped rows, a lone counter."""
        piece = self.description(name)
        counter = lone_counter(piece.counters(even_empty=True)) if cramped else Text()
        return one_cell(piece.about("health")), one_cell(piece.about("actions")), fact_text(piece.state), counter

    def _add_facts(
        self, rows: list[Text], name: str, width: int, indent: int, detail: Detail, *, counted: bool
    ) -> None:
        """Add a piece's other facts to its rows. `counted` says that its only counter is shown already."""
        piece, roomy = self.description(name), width >= ROOMY
        pool_text = with_pips if roomy else fact_text
        tiers: list[Iterable[Text]] = [
            map(fact_text, piece.conditions(timed=detail > Detail.CONDITIONS)),
            () if counted else map(pool_text, piece.counters(even_empty=detail is Detail.ALL)),
            map(fact_text, piece.about("stealth")),
            map(pool_text, piece.about("other_pools", "whereabouts", "belongings")),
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
    """Append entries to the last row, and then to new rows. Returns whether there were any entries."""
    joint, added = gap.replace("· ", " "), False
    for entry in entries:
        if rows[-1].cell_len + len(joint) + entry.cell_len <= width:
            rows[-1].append(joint).append_text(entry)
        else:
            rows += (Text.assemble(" " * indent, line) for line in wrapped(entry, max(width - indent, 2)))
        joint, added = gap, True
    return added
