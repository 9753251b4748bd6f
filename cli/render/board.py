"""The board, drawn so that it reads without colour too."""

from collections.abc import Iterable

from msgspec import UNSET
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ...engine import MAIN, NO_RULES, Status
from ...journal.pieces import AWAY
from ...projections.formatting import duration, spelled, square, words
from ...projections.status import GaugeStatus, PieceStatus
from ...projections.story import ENDED
from ..output import plain, what_if
from .story import SECRET

MOST_PIPS = 10
_POOLS_WIDTH = 34
_KINDS = {"pc": "Party", "npc": "NPCs", "token": "Tokens"}
_PLAIN_PHASES = ("stealth", "scene")
_DANGER = ("green", "bold yellow", "bold red")


def board(status: Status, width: int) -> RenderableType:
    parts: list[RenderableType] = [what_if(status.branch)] if status.branch != MAIN else []
    parts.append(heading(status))
    if status.meters:
        parts.append(meters(status))
    if status.pieces:
        parts += ["", pieces(status)]
    if status.map:
        from .map.draw import draw_map

        parts += ["", draw_map(status, width)]
    if status.pending:
        parts += ["", plain(f"{status.pending.piece}: {status.pending.prompt}", "bold yellow")]
    return Group(*parts)


def heading(status: Status) -> Text:
    encounter = status.encounter
    if encounter is None:
        hint = "" if status.entry is UNSET else ' Begin one with `start "Name" rules=tokens`.'
        return Text(f"No encounter yet.{hint}")
    facts = [] if encounter.rules == NO_RULES else [encounter.rules]
    facts.append(f"round {encounter.round}")
    if encounter.phase not in _PLAIN_PHASES:
        facts.append(encounter.phase)
    if encounter.minutes:
        facts.append(duration(encounter.minutes))
    if encounter.outcome:
        facts.append(ENDED if encounter.outcome == ENDED else f"{ENDED}: {encounter.outcome}")
    if status.entry is not UNSET:
        facts.append(f"entry {status.entry}")
    title = plain(f"{encounter.name} {SECRET}" if encounter.secret else encounter.name, "bold")
    return Text(" · ").join([title, *map(plain, facts)])


def meters(status: Status) -> Text:
    return Text("   ").join(_meter(name, meter) for name, meter in status.meters.items())


def pieces(status: Status) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False, padding=(0, 2, 0, 0))
    table.add_column(overflow="fold", max_width=24)
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for kind, title in _KINDS.items():
        if group := {name: piece for name, piece in status.pieces.items() if piece.kind == kind}:
            table.add_row(Text(title, "dim underline"))
            for name, piece in group.items():
                cells = (plain(name, "bold"), state(piece), pools(piece), notes(piece, players=status.entry is UNSET))
                table.add_row(*cells, style="dim" if AWAY in piece.conditions else "")
    return table


def state(piece: PieceStatus) -> Text:
    return plain(words(piece.state or ""), _DANGER[piece.danger] if piece.kind == "pc" else "")


def pools(piece: PieceStatus, width: int = _POOLS_WIDTH) -> Text:
    """An empty pool that has no maximum says nothing worth the room."""
    shown = {name: pool for name, pool in piece.pools.items() if pool.value or pool.max or pool.lasting}
    rows = [Text()]
    for name, pool in sorted(shown.items(), key=lambda item: not item[1].per_turn):
        text = _pool(name, pool)
        if rows[-1] and rows[-1].cell_len + text.cell_len + 2 > width:
            rows.append(Text())
        rows[-1] = Text("  ").join(filter(None, (rows[-1], text)))
    return Text("\n").join(rows)


def notes(piece: PieceStatus, *, players: bool) -> Text:
    seen = [
        f"{words(stat)} {words(spelled(value))}" for stat, value in piece.stats.items() if players and value != "none"
    ]
    items = (f"{item} {SECRET}" if item in piece.secret_items else item for item in piece.items)
    parts = (
        (_cover(piece), "magenta"),
        (words(", ".join(piece.conditions)), "yellow"),
        (_labelled("noticed by", piece.noticed_by), "red"),
        (piece.readout or ", ".join(seen), ""),
        (f"at {square(piece.at)}" if piece.at else "", ""),
        (_labelled("has", items), "cyan"),
        (piece.meaning, "dim"),
    )
    return Text(" · ").join(plain(text, style) for text, style in parts if text)


def _cover(piece: PieceStatus) -> str:
    if piece.secret:
        return SECRET
    return f"[seen as {piece.known_as}]" if piece.known_as else ""


def _labelled(label: str, names: Iterable[str]) -> str:
    text = ", ".join(names)
    return text and f"{label} {text}"


def _pool(name: str, pool: GaugeStatus) -> Text:
    if pool.per_turn:
        return Text("▸" * pool.value + "·" * ((pool.max or 0) - pool.value), "blue")
    label = plain(f"{words(name)} ")
    if pool.max and 0 <= pool.value <= pool.max <= MOST_PIPS:
        label.append("●" * pool.value, "cyan").append("○" * (pool.max - pool.value), "dim").append(" ")
    return label.append(_count(pool))


def _meter(name: str, meter: GaugeStatus) -> Text:
    text = plain(f"{words(name).capitalize()} ")
    if meter.max:
        size = min(meter.max, 2 * MOST_PIPS)
        filled = max(min(meter.value, meter.max), 0) * size // meter.max
        text.append("█" * filled, "bold red" if filled == size else "yellow").append("░" * (size - filled), "dim")
        text.append(" ")
    return text.append(_count(meter))


def _count(gauge: GaugeStatus) -> str:
    count = str(gauge.value) if gauge.max is None else f"{gauge.value}/{gauge.max}"
    return f"{count} {SECRET}" if gauge.secret else count
