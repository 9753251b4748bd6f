"""The fog as people and their scripts read it."""

from typing import Literal

from msgspec import Struct

from ...journal.fog import IN_VIEW, Fog
from ...journal.maps import Map, Square
from .board import Board
from .grid.masks import unpacked

Light = Literal["seen", "remembered", "unknown"]

SEEN, REMEMBERED, UNKNOWN = "o", ".", " "

_LIGHTS: dict[str, Light] = {SEEN: "seen", REMEMBERED: "remembered", UNKNOWN: "unknown"}
_MARKS = str.maketrans("210", SEEN + REMEMBERED + UNKNOWN)


class FogStatus(Struct, frozen=True):
    """What the party has seen of the map. The GM and players get the same."""

    begun: bool
    """Until play begins, players have the party and nothing of the map."""
    rows: tuple[str, ...]
    """A character for each square: `o` if it is seen now, `.` if it is remembered, and a space if it is unknown."""

    def at(self, square: Square) -> Light:
        return _LIGHTS[self.rows[square[1]][square[0]]]

    def has(self, light: Light) -> bool:
        return any(mark in row for mark, meaning in _LIGHTS.items() if meaning == light for row in self.rows)

    def squares(self, light: Light) -> list[Square]:
        """The squares that are seen, remembered or unknown, row by row."""
        return [(x, y) for y, row in enumerate(self.rows) for x, mark in enumerate(row) if _LIGHTS[mark] == light]


def fog_status(fog: Fog, laid: Map) -> FogStatus:
    # Read each bit of the two sets as a hexadecimal digit, and add them. Each square's digit is then 2 if it is in
    # sight, 1 if it is only remembered, and 0 if it is unknown.
    total = sum(int(f"{unpacked(squares):b}", 16) for squares in (fog.sight, fog.known))
    marks = f"{total:0{laid.width * laid.height}x}"[::-1].translate(_MARKS)
    return FogStatus(fog.begun, tuple(marks[start : start + laid.width] for start in range(0, len(marks), laid.width)))


def last_seen(board: Board) -> dict[str, Square]:
    """Where each NPC that is out of sight was last seen, by the name that players knew."""
    sightings = board.fog.sightings.values() if board.fog else ()
    return {one.name: one.at for one in sightings if one.at and one.how not in (*IN_VIEW, "remembered")}
