"""The map as it was last drawn. Most lines of a fight move nobody, and drawing is the slowest part of a frame."""

from msgspec.structs import replace

from .....engine import Status
from .....journal.maps import Map
from ..map.draw import Grid, draw_grid


class Grids:
    def __init__(self, *, watched: bool = False) -> None:
        self.watched = watched
        """Whether the squares that guards see are marked."""
        self._status: Status | None = None
        self._drawn: dict[tuple[int, int, str | None], Grid] = {}

    def draw(self, status: Status, laid: Map, width: int, height: int, focus: str | None) -> Grid:
        """The map is drawn from the cache's key, so it cannot depend on anything that the key lacks."""
        status = _what_the_map_shows(status)
        if status != self._status:
            self._status, self._drawn = status, {}
        grid = self._drawn.get((width, height, None))
        if grid is None or (grid.cropped and focus):  # only a cropped map follows the focus
            grid = self._drawn.get((width, height, focus))
        if grid is None:
            grid = draw_grid(status, laid, width, height, watched=self.watched, focus=focus)
            self._drawn[width, height, focus if grid.cropped else None] = grid
        return grid


def _what_the_map_shows(status: Status) -> Status:
    """The status without the values that change on most lines and are not drawn on the map."""
    pieces = {
        name: replace(piece, pools={}, wounds=None, timers={}, readout="", known_by={})
        for name, piece in status.pieces.items()
    }
    return replace(status, entry=status.entry and 1, encounter=None, meters={}, pieces=pieces)
