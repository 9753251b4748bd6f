"""What a piece keeps from one encounter to the next, and what the rules give it afresh."""

from msgspec.structs import replace

from ...journal.pieces import AWAY, Gauge, Piece, Value
from ..contract import System, Values
from ..rules.registry import working_systems

Sheets = dict[str, dict[str, Value]]


def lasting(gauges: dict[str, Gauge]) -> dict[str, Gauge]:
    return {name: gauge for name, gauge in gauges.items() if gauge.lasting}


def equipped(piece: Piece, system: System, options: Values, last_system: System | None = None) -> Piece:
    """A piece as it enters an encounter: what is its own is kept, and the system sets up the rest."""
    sheet, sheets = system.sheet(piece.kind), _without_fleeting(piece, last_system)
    pools = {pool.name: pool.gauge(sheets.get(system.name, {}), options) for pool in sheet.pools}
    return Piece(
        piece.id,
        piece.name,
        piece.kind,
        state=sheet.first_state,
        pools=pools | lasting(piece.pools),
        conditions=(AWAY,) if AWAY in piece.conditions else (),
        items=piece.items,
        sheets=sheets,
        secret=piece.secret,
        known_as=piece.known_as,
    )


def kept_sheets(piece: Piece) -> Sheets:
    """For a piece from the past, which may have been in play under any system."""
    for system in working_systems():
        piece = replace(piece, sheets=_without_fleeting(piece, system))
    return piece.sheets


def _without_fleeting(piece: Piece, system: System | None) -> Sheets:
    if system is None or system.name not in piece.sheets:
        return piece.sheets
    fleeting = {stat.name for stat in system.sheet(piece.kind).stats if stat.fleeting}
    kept = {stat: value for stat, value in piece.sheets[system.name].items() if stat not in fleeting}
    return {**piece.sheets, system.name: kept}
