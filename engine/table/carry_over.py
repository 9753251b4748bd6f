"""What a piece keeps from one encounter to the next, and what the rules give it afresh."""

from collections.abc import Collection
from contextlib import suppress

from msgspec.structs import replace

from ...journal.errors import Refusal
from ...journal.pieces import DOWN, HP, Gauge, Kind, Piece, Timer, Value, held_by, lasting
from ..contract import Sheet, System, Values
from ..rules.registry import system_named

Sheets = dict[str, dict[str, Value]]


OWN = "own."
"""The prefix that a GM's own pool or meter gets while the rules in play use its name."""


def words_of(system: System, kind: Kind | None) -> set[str]:
    """The names of a system's stats, pools and conditions for a kind of piece or, with None, of its meters."""
    sheet = system.sheet(kind) if kind else Sheet(pools=system.meters)
    return {*sheet.fields, *(part.name for part in (*sheet.pools, *sheet.conditions))}


def carried(gauges: dict[str, Gauge], fresh: dict[str, Gauge], words: Collection[str]) -> dict[str, Gauge]:
    """The pools or meters for a new encounter: the rules' `fresh` ones, and the lasting ones with their values.

    `words` are the names that the new rules use. A gauge of the GM's with such a name gets the prefix `OWN`.
    """
    kept = lasting(gauges)

    def name_now(name: str) -> str:
        plain = name.removeprefix(OWN)
        if plain != name and plain in kept:
            return name
        return OWN + plain if plain in words and not (plain in fresh and fresh[plain].lasting) else plain

    return fresh | {name_now(name): gauge for name, gauge in kept.items()}


def outlasting(pc: Piece, system: System, minutes: int) -> Piece:
    """A PC without what ends with the encounter: the rules' conditions, and those timed in rounds or turns."""
    brief = {name for name, timer in pc.timers.items() if timer.minute is None}
    over = brief | {condition.name for condition in system.sheet(pc.kind).conditions}
    if DOWN in pc.conditions and HP in pc.pools and not pc.pools[HP].lasting:
        over.add(DOWN)  # the PC gets up, since these rules give fresh hit points in each encounter
    sheets = {
        sheet: {stat: value for stat, value in stats.items() if not (value is True and stat in brief)}
        for sheet, stats in _without_fleeting(pc, system).items()
    }
    kept = replace(
        pc,
        conditions=tuple(condition for condition in pc.conditions if condition not in over),
        secret_conditions=tuple(condition for condition in pc.secret_conditions if condition not in over),
        sheets=sheets,
    )
    held = held_by(kept)
    timers = {name: Timer(t.minute - minutes) for name, t in pc.timers.items() if t.minute is not None and name in held}
    return replace(kept, timers=timers)


def equipped(piece: Piece, system: System, options: Values) -> Piece:
    """A piece as it enters an encounter. It keeps what the GM gave it, and the rule system sets up the rest."""
    sheet, sheets = system.sheet(piece.kind), piece.sheets
    pools = {pool.name: pool.gauge(sheets.get(system.name, {}), options) for pool in sheet.pools}
    return Piece(
        piece.id,
        piece.name,
        piece.kind,
        state=sheet.first_state,
        pools=carried(piece.pools, pools, words_of(system, piece.kind)),
        conditions=piece.conditions,
        secret_conditions=piece.secret_conditions,
        timers=piece.timers,
        items=piece.items,
        sheets=sheets,
        secret=piece.secret,
        known_as=piece.known_as,
    )


def kept_sheets(piece: Piece) -> Sheets:
    """A piece's stats under every system, without those that last for only one encounter."""
    for name in piece.sheets:
        with suppress(Refusal):  # a sheet whose rules are not installed is kept as it is
            piece = replace(piece, sheets=_without_fleeting(piece, system_named(name)))
    return piece.sheets


def _without_fleeting(piece: Piece, system: System) -> Sheets:
    if system.name not in piece.sheets:
        return piece.sheets
    fleeting = {stat.name for stat in system.sheet(piece.kind).stats if stat.fleeting}
    kept = {stat: value for stat, value in piece.sheets[system.name].items() if stat not in fleeting}
    return {**piece.sheets, system.name: kept}
