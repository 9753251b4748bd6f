"""Every piece on a line of its own or, where rows are short, several to a line."""

from collections.abc import Container, Iterator, Mapping
from itertools import groupby
from math import ceil

from msgspec.structs import replace
from rich.text import Text

from ...engine import Status
from ...journal.pieces import AWAY
from ...projections.status import PieceStatus
from ..output import plain
from ..render import board

CHANGED = "*"
_NARROWEST = 26
_LONGEST_NAME = 18


def roster(status: Status, changed: Container[str], width: int, most_rows: int) -> list[Text]:
    """If some pieces must be left out, those that the latest line `changed` stay."""
    party = {name: piece for name, piece in status.pieces.items() if piece.kind == "pc"}
    others = dict(sorted(((n, p) for n, p in status.pieces.items() if n not in party), key=lambda item: item[1].kind))
    most = max(width // _NARROWEST, 1)
    layouts = sorted(((a, b) for a in range(1, most + 1) for b in range(a, most + 1)), key=sum)
    across = next(((a, b) for a, b in layouts if ceil(len(party) / a) + ceil(len(others) / b) <= most_rows), None)
    if across:
        return [*_grid(party, changed, width, across[0]), *_grid(others, changed, width, across[1])]
    everyone = party | others
    kept = set(sorted(everyone, key=lambda name: name not in party and name not in changed)[: (most_rows - 1) * most])
    shown = {name: piece for name, piece in everyone.items() if name in kept}
    more = Text(f" and {len(everyone) - len(shown)} more: `status` shows all", "dim")
    return [*_grid(shown, changed, width, most), more]


def _grid(pieces: Mapping[str, PieceStatus], changed: Container[str], width: int, across: int) -> Iterator[Text]:
    kinds = groupby(pieces.items(), lambda item: item[1].kind)
    cells = [cell for _, group in kinds for cell in _cells(dict(group), changed, width // across)]
    down = ceil(len(cells) / across)
    return (Text().join(cells[row::down]) for row in range(down))


def _cells(pieces: Mapping[str, PieceStatus], changed: Container[str], width: int) -> list[Text]:
    rows = [_columns(name, piece, name in changed) for name, piece in pieces.items()]
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    widths[0] = min(widths[0], _LONGEST_NAME, width // 2)
    cells: list[Text] = []
    for (*aligned, rest), piece in zip(rows, pieces.values(), strict=True):
        for part, size in zip(aligned, widths, strict=False):
            part.truncate(size, overflow="ellipsis", pad=True)
        cell = Text(" ", "dim" if AWAY in piece.conditions else "").join(part for part in (*aligned, rest) if part)
        cell.truncate(width - 1, overflow="ellipsis", pad=True)
        cells.append(cell.append(" "))
    return cells


def _columns(name: str, piece: PieceStatus, changed: bool) -> list[Text]:
    """The name, the Actions left and the state, which line up, and then all the rest."""
    title = Text.assemble(
        (CHANGED, "bold yellow") if changed else " ", plain(name, "bold underline" if changed else "bold")
    )
    actions = {key: pool for key, pool in piece.pools.items() if pool.per_turn}
    rest = board.pools(replace(piece, pools={key: pool for key, pool in piece.pools.items() if key not in actions}))
    rest = Text(" · ").join(filter(None, (rest, board.notes(piece, players=False))))
    return [title, board.pools(replace(piece, pools=actions)), board.state(piece), Text(" ") + rest]
