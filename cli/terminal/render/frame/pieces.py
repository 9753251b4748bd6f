"""How much is shown of each piece in the rows that there are. A piece's label stands before its name, so these rows
are the map's legend too."""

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
    """Every PC's hit points and conditions, whatever that takes. Their timers and the rules' counters are worth `most`
    rows, and anything more only the `wanted`."""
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
    """NPCs and tokens, folded further and further until they fit. A row for each is worth the `wanted` rows, and their
    labels, wounds and conditions are worth `most`. None if that is too few."""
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
    """Names alone, as many as fit. Those with a label on the map are never left out, so the rows can be too many."""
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
    """Who is hidden from whom is worth up to twice the rows that the party would have had.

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
    """Allies, the other NPCs, and then tokens."""
    pieces = roster.status.pieces
    names = (name for name, piece in pieces.items() if piece.kind != "pc")
    return sorted(names, key=lambda name: (pieces[name].kind, ALLY not in pieces[name].conditions))


def _has_news(roster: Roster, name: str) -> bool:
    piece, encounter = roster.status.pieces[name], roster.status.encounter
    is_marked = name in roster.stirred or is_wounded(piece) or bool(piece.conditions)
    return (is_marked and not piece.out_of_action) or (encounter is not None and name == encounter.turn)


def _most_columns(width: int) -> int:
    return max((width + 1) // (_NARROWEST_COLUMN + 1), 1)


def _columns(count: int, width: int, height: int) -> list[int]:
    """The numbers of columns that could fit that many pieces, or else the most that there is room for."""
    most = _most_columns(width)
    return [across for across in range(1, most + 1) if ceil(count / across) <= height or across == most]


def _unfolded(
    roster: Roster, names: Sequence[str], unfolded: Sequence[str], idle: Container[str], width: int, height: int
) -> list[Text] | None:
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
