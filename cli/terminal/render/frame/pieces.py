"""Choosing how much to show of each piece in the rows available.

A piece's label stands before its name, so these rows also serve as the map's legend.
"""

from collections.abc import Container, Iterator, Sequence
from math import ceil

from rich.text import Text

from .....engine.session import is_wounded
from .....journal.pieces import ALLY
from ..fitting import packed
from ..known_by import KnownByColumns
from ..piece_facts import fact_text, short_text
from ..roster import ROOMY, Detail, Roster

_NARROWEST_COLUMN = 39
_FOLDED_NAME, _NAME_BY_KNOWN, _TIGHTEST_NAME = 16, 10, 9


def party_rows(roster: Roster, width: int, wanted: int, most: int) -> list[Text]:
    """The party's rows, which always have each PC's hit points and conditions.

    Timers and the rules' counters are added if the result fits in `most` rows, and other facts if it fits in `wanted`
    rows.
    """
    names = [name for name, piece in roster.status.pieces.items() if piece.kind == "pc"]
    if rows := _with_known_by(roster, names, width, wanted, most):
        return rows
    for across in _columns(len(names), width, wanted):
        rows = roster.rows(names, width, Detail.TIMERS_AND_COUNTERS, across)
        if len(rows) <= wanted:
            richer = (Detail.ALL, Detail.STEALTH) if across == 1 and width >= ROOMY else (Detail.STEALTH,)
            attempts = (roster.rows(names, width, detail, across) for detail in richer)
            return next((attempt for attempt in attempts if len(attempt) <= wanted), rows)
        if across == _most_columns(width):
            return rows if len(rows) <= most else roster.rows(names, width, Detail.CONDITIONS, across)
    return []


def other_rows(roster: Roster, idle: Container[str], width: int, wanted: int, most: int) -> list[Text] | None:
    """The rows for NPCs and tokens, condensed until they fit.

    Each piece gets a row if that fits in `wanted` rows. Otherwise each gets a brief entry, in up to `most` rows.
    Returns None if even that does not fit.
    """
    pieces, names = roster.status.pieces, _others(roster)
    busy = [name for name in names if name not in idle and not pieces[name].out_of_action]
    for unfolded in (names, busy):
        if fitting := _unfolded(roster, names, unfolded, idle, width, wanted):
            return fitting
    if len(rows := _folded(roster, names, len(names), idle, width)) <= wanted:
        return rows
    needed = [name for name in names if name in roster.labels or _has_news(roster, name)]
    rows = rows if needed == names else min(rows, _folded(roster, needed, len(names), idle, width), key=len)
    return rows if len(rows) <= most else None


def bare_rows(roster: Roster, width: int, height: int) -> list[Text]:
    """As many names alone as fit. A piece with a label on the map is never left out, so the rows can overflow."""
    names = _others(roster)
    wanted = sorted(names, key=lambda n: (n not in roster.labels, n not in roster.changed, not _has_news(roster, n)))
    labelled = sum(name in roster.labels for name in names)
    count = max(min(len(names), height * width // _TIGHTEST_NAME), labelled)
    while True:
        kept = set(wanted[:count])
        entries = [roster.title(name, _TIGHTEST_NAME) for name in names if name in kept]
        rows = packed([*entries, *_left_out(len(names) - count, width)], width, indent=1)
        if len(rows) <= height or count == labelled:
            return rows
        count = max(count - max(count // 5, 1), labelled)


def _with_known_by(roster: Roster, pcs: Sequence[str], width: int, wanted: int, most: int) -> list[Text] | None:
    """The party's rows with the grid of who is hidden from whom, or None if that needs over twice `most` rows.

    NPCs who know of nobody give up their columns where that saves a row.
    """
    if not (known_by := KnownByColumns.of(roster.status)):
        return None
    roster, forms = roster._replace(longest_name=_NAME_BY_KNOWN), (known_by, known_by.without_the_unaware())
    for detail, room in ((Detail.STEALTH, wanted), (Detail.TIMERS_AND_COUNTERS, most), (Detail.CONDITIONS, 2 * most)):
        if len(rows := min((roster.with_known_by(pcs, width, detail, form) for form in forms), key=len)) <= room:
            return rows
    return None


def _others(roster: Roster) -> list[str]:
    """The names of all but the PCs: allies first, then the other NPCs, then tokens."""
    pieces = roster.status.pieces
    names = (name for name, piece in pieces.items() if piece.kind != "pc")
    return sorted(names, key=lambda name: (pieces[name].kind, ALLY not in pieces[name].conditions))


def _has_news(roster: Roster, name: str) -> bool:
    """Whether a piece has the turn, or is in action and has changed state, been wounded or gained a condition."""
    piece, encounter = roster.status.pieces[name], roster.status.encounter
    is_marked = name in roster.stirred or is_wounded(piece) or bool(piece.conditions)
    return (is_marked and not piece.out_of_action) or (encounter is not None and name == encounter.turn)


def _most_columns(width: int) -> int:
    return max((width + 1) // (_NARROWEST_COLUMN + 1), 1)


def _columns(count: int, width: int, height: int) -> list[int]:
    """Each number of columns in which `count` pieces could fit this height. The greatest is always included."""
    most = _most_columns(width)
    return [across for across in range(1, most + 1) if ceil(count / across) <= height or across == most]


def _unfolded(
    roster: Roster, names: Sequence[str], unfolded: Sequence[str], idle: Container[str], width: int, height: int
) -> list[Text] | None:
    """A row for each of the `unfolded` pieces, then brief entries for the rest. Returns None if they do not fit."""
    columns = _columns(len(unfolded), width, height)
    if width < _NARROWEST_COLUMN or ceil(len(unfolded) / columns[-1]) > height:
        return None
    rest = [name for name in names if name not in unfolded]
    folded = _folded(roster, rest, len(rest), idle, width)
    npcs, tokens = ([name for name in unfolded if roster.status.pieces[name].kind == kind] for kind in ("npc", "token"))
    for across in columns:
        if ceil(len(npcs) / across) + ceil(len(tokens) / across) + len(folded) <= height:
            rows = [row for kind in (npcs, tokens) for row in roster.rows(kind, width, Detail.CONDITIONS, across)]
            if len(rows) + len(folded) <= height:
                return rows + folded
    return None


def _folded(roster: Roster, names: Sequence[str], out_of: int, idle: Container[str], width: int) -> list[Text]:
    """Brief entries, several to a row, and a count of how many of the `out_of` pieces are left out."""
    entries = [Text(" ").join(filter(None, _in_brief(roster, name, name in idle))) for name in names]
    return packed([*entries, *_left_out(out_of - len(names), width)], width, indent=1)


def _in_brief(roster: Roster, name: str, is_idle: bool) -> Iterator[Text]:
    if is_idle:
        yield roster.title(name, _FOLDED_NAME)
        return
    piece, description = roster.status.pieces[name], roster.description(name)
    yield Text.assemble(roster.mark(name), roster.title(name, _FOLDED_NAME))
    if is_wounded(piece) and not piece.out_of_action:
        yield from map(short_text, description.about("health"))
    if piece.out_of_action or name in roster.stirred:
        yield fact_text(description.state)
    yield Text(", ").join(map(fact_text, description.conditions(timed=False)))


def _left_out(count: int, width: int) -> list[Text]:
    hint = ": `status` shows all" * (width >= _NARROWEST_COLUMN)
    return [Text(f"and {count} more{hint}", "dim")] if count else []
