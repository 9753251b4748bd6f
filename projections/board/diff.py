"""Comparing two boards value by value, for `diff` and for the reports of an amend and a merge."""

from collections.abc import Iterator

from msgspec import Struct

from ..formatting import spelled, square, words
from .board import Board
from .stacks import stack_text
from .status import Status

_DETAILS = ("stats", "readout")


class Row(Struct):
    """One value on both boards. A side is None if that board lacks the value."""

    subject: str
    what: str
    left: str | None
    right: str | None
    differs: bool


def renames(left: Board, right: Board) -> dict[str, str]:
    """Map the old name of each renamed piece to its name on the right board.

    A name that both boards use is left out, since it would confuse two pieces.
    """
    ours, theirs = ({key: piece.name for key, piece in board.pieces.items()} for board in (left, right))
    shared = {*ours.values()} & {*theirs.values()}
    return {ours[key]: theirs[key] for key in ours if key in theirs and not shared & {ours[key], theirs[key]}}


def compare(left: Status, right: Status, renamed: dict[str, str]) -> list[Row]:
    """A row for each value of either board. A piece's stats and readout are listed only where they differ."""
    ours, theirs = dict(_values(left, renamed)), dict(_values(right, {}))
    for old, new in renamed.items():
        ours[new, "name"], theirs[new, "name"] = old, new
    keys = list({**ours, **theirs})
    order = {subject: index for index, subject in enumerate(dict.fromkeys(subject for subject, _ in keys))}
    keys.sort(key=lambda key: order[key[0]])
    rows = (Row(*key, ours.get(key), theirs.get(key), ours.get(key) != theirs.get(key)) for key in keys)
    return [row for row in rows if row.differs or row.what not in _DETAILS]


def _values(status: Status, renamed: dict[str, str]) -> Iterator[tuple[tuple[str, str], str]]:
    """Yield each value with its subject and label.

    Pieces go by their new names, so that a rename is one difference, however many values hold the name.
    """

    def called(name: str) -> str:
        return renamed.get(name, name)

    table = {words(name): meter.level for name, meter in status.meters.items()}
    if encounter := status.encounter:
        table = {"encounter": encounter.name, "round": str(encounter.round), "phase": encounter.phase, **table}
        table |= {"outcome": encounter.outcome or "", "minutes": str(encounter.minutes or "")}
        table |= {"turn": called(encounter.turn or ""), "turn order": ", ".join(map(called, encounter.order))}
    table["choice"] = " ".join(f"{called(choice.piece)}: {choice.prompt}" for choice in status.choices)
    if laid := status.map:
        table["map"] = f"{laid.width}x{laid.height}, {len(laid.walls)} walls"
        table["solid squares"] = str(sum(length for _, _, length in laid.solid) or "")
        table["rooms"] = ", ".join(room.name for room in laid.rooms)
        doors = {door.name: door for door in laid.doors}
        table["windows"] = ", ".join(name for name, door in doors.items() if door.window)
        table["locked"] = ", ".join(name for name, door in doors.items() if door.locked)
        for kind in ("door", "window"):
            opened = (name for name, door in doors.items() if door.kind == kind and not door.closed)
            table[f"open {kind}s"] = ", ".join(opened)
    yield from ((("", what), value) for what, value in table.items() if value)
    for name, piece in status.pieces.items():
        values = {
            "state": words(piece.state or "present"),
            **{words(pool): gauge.level for pool, gauge in piece.pools.items()},
            "conditions": words(", ".join(sorted(piece.conditions))),
            "time left": ", ".join(f"{words(held)} {left}" for held, left in sorted(piece.timers.items())),
            "noticed by": ", ".join(sorted(map(called, piece.noticed_by))),
            **{f"to {called(npc)}": words(state) for npc, state in piece.known_by.items()},
            "loot": ", ".join(stack_text(*stack) for stack in sorted(piece.counts.items())),
            "square": square(piece.at) if piece.at else "",
            "stats": " ".join(f"{stat}={spelled(value)}" for stat, value in sorted(piece.stats.items())),
            "readout": piece.readout,
            "seen as": "nothing" if piece.secret else piece.known_as or "",
        }
        yield from (((called(name), what), value) for what, value in values.items() if value)
