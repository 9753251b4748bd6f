"""The map of a replay: its drawing at each step, and where on it that step happened."""

from collections.abc import Callable, Iterator
from functools import cache
from hashlib import sha256
from itertools import pairwise

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from ...journal import events as ev
from ...journal.maps import Square
from ..board import Board
from ..history.timeline import Step
from ..svg import Backdrop, CutPicture, Drawer, Drawing, action_in, assets, changes, key_markup, markup, ways_in


class Shot(Struct):
    """What one frame shows of the map."""

    board: Board
    ways: list[tuple[Square, ...]] = []
    action: list[Square] = []
    laid: int = 0
    """How many maps have been laid in this chapter."""


class ReplayMap(Struct):
    last: Drawing
    markup: Markup
    key: Markup
    changes: list[dict[str, object]]
    """How the map changes at each frame."""
    shared: dict[str, Markup]
    """What the page must hold, once, for this map: styles, the script and pictures."""


class MapRecorder:
    def __init__(self, *, gm: bool) -> None:
        self._gm = gm
        self._shots: dict[int, Shot] = {}
        self._laid = 0
        self._backdrops: dict[int, Backdrop] = {}

    def add(self, frame: int, step: Step, board: Board, backdrop: Backdrop | None) -> None:
        """Record a step.

        A frame shows the movement of its first step, which its caption tells. Frame 0 is the set-up, and shows no
        movement.
        """
        events = step.events
        if self._gm and board.fog:  # the GM's map dims only what was never seen
            board = replace(board, fog=replace(board.fog, sight=board.fog.known))
        self._laid += sum(isinstance(event, ev.MapLaid) for event in events)
        if backdrop:
            self._backdrops[self._laid] = backdrop
        if frame not in self._shots:
            self._shots[frame] = Shot(board, ways_in(events), action_in(events, board)) if frame else Shot(board)
        self._shots[frame].board, self._shots[frame].laid = board, self._laid

    def catch_up(self, backdrop: Backdrop | None) -> None:
        """Take the backdrop after lines that make no step for players, since one may have made a door secret.

        That matters only without fog. Under fog, a door that players have seen stays painted.
        """
        last = self._backdrops.get(self._laid)
        if last and backdrop and backdrop.picture == last.picture and not (last.fog or backdrop.fog):
            self._backdrops[self._laid] = backdrop

    def finish(
        self, frames: int, name: str, labels: dict[str, str], cut: Callable[[Backdrop], CutPicture | None]
    ) -> ReplayMap | None:
        """Draw every frame.

        A picture is cut once, to all that the party saw of it, and in earlier frames fog covers what they saw later.
        """
        if not self._shots:
            return None
        shared, pictures = dict(_assets()), dict[int, str]()
        for laid, backdrop in self._backdrops.items():
            if picture := cut(backdrop):
                address, definition = _embedded(picture)
                shared[address], pictures[laid] = definition, f"<use href='#{address}'/>"
        drawings = list(self._drawings(frames, Drawer(labels, gm=self._gm), pictures))
        last, sent = drawings[-1], dict[str, int]()
        return ReplayMap(
            last,
            Markup(markup(last, name, "The map. The cards tell of each piece on it.", gm=self._gm)),
            Markup(key_markup(drawings, name, gm=self._gm)),
            [changes(*pair, sent) for pair in pairwise([Drawing(), *drawings])],
            shared,
        )

    def _drawings(self, frames: int, drawer: Drawer, pictures: dict[int, str]) -> Iterator[Drawing]:
        action, laid = list[Square](), 0
        for frame in range(frames):
            shot = self._shots.get(frame) or Shot(Board())
            action, laid = shot.action or (action if shot.laid == laid else []), shot.laid
            yield drawer.draw(shot.board, shot.ways, action, pictures.get(shot.laid, ""))


def _embedded(picture: CutPicture) -> tuple[str, Markup]:
    image = picture.markup(picture.data_address)
    address = f"picture-{sha256(image.encode()).hexdigest()[:12]}"
    return address, Markup(f"<svg class='pictures' aria-hidden='true'><defs><g id='{address}'>{image}</g></defs></svg>")


@cache
def _assets() -> tuple[tuple[str, Markup], ...]:
    style, script = assets()
    return (("map", Markup(f'<style>\n{style}</style>\n<script type="module">\n{script}</script>\n')),)
