"""What the party sees of the map, kept up to date through the events of one line."""

from collections.abc import Collection, Iterable

from ...journal import events as ev
from ...journal.events import Event
from ...journal.fog import Fog
from ...journal.maps import Door, Map, Square
from ...journal.pieces import PieceId
from ...projections.board import Board
from ...projections.board.folds import FOLDS
from ...projections.board.grid.masks import Mask, packed, strips_in, unpacked
from ...projections.players.view import public_event
from ..geometry import terrain_of
from ..geometry.screening import is_screened
from .plan import NO_CHANGE, survey
from .senses import SeenSquares, posts_of, seen_from


class Lookout:
    """Collects a line's events, and folds each onto the board that it is given. That board must have fog on it."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.events: list[Event] = []
        self.shows_something = False
        """Whether players get any of the events."""
        self.sight = self._stored_sight()
        self.posts = posts_of(board) if self.fog.begun else {}

    @property
    def fog(self) -> Fog:
        return self.board.fog or Fog()

    @property
    def map(self) -> Map:
        return self.board.map or Map(0, 0)

    def emit(self, event: Event) -> None:
        if fold := FOLDS.get(type(event)):
            fold(self.board, event)
        self.events.append(event)
        self.shows_something = self.shows_something or public_event(event, self.board) is not None

    def look(
        self, again: Collection[PieceId] = (), passing: Iterable[Square] = (), *, afresh: bool = False
    ) -> SeenSquares:
        """Bring sight up to date for the PCs who have moved, and for those listed in `again`.

        `passing` holds further squares to look from, such as the steps of a move, and what is seen from them is
        returned. Give `afresh` after the map has changed, when everybody must look again.
        """
        before, old_posts = self.sight, self.posts
        self.posts = posts_of(self.board) if self.fog.begun else {}
        for key in old_posts | self.posts:
            post = self.posts.get(key)
            if afresh or key in again or post != old_posts.get(key):
                self._set_sight(key, self._seen_from([post] if post else []))
        on_the_way = self._seen_from(passing)
        self.uncover(self.sight.mask if afresh else (self.sight.mask | on_the_way.mask) & ~before.mask)
        return on_the_way

    def uncover(self, squares: Mask, handled: Door | None = None) -> None:
        """Tell players the walls, doors and ground of some squares, without showing who is on them."""
        if (squares or handled) and (change := survey(self.map, self.fog, squares, handled)) != NO_CHANGE:
            self.emit(change)

    def facing(self, door: Door) -> list[PieceId]:
        """The PCs who may see more or less when this door opens or closes."""
        land = terrain_of(self.map)
        return [key for key, post in self.posts.items() if not is_screened(land, post, door)]

    def _seen_from(self, posts: Iterable[Square]) -> SeenSquares:
        return seen_from(posts, self.map, self.board.encounter.fog if self.board.encounter else "on")

    def _set_sight(self, pc: PieceId, sight: SeenSquares) -> None:
        if packed(sight.mask) != self.fog.sights.get(pc, b""):
            self.emit(ev.SightChanged(pc, strips_in(*sight), told=False))
            self.sight = self._stored_sight()

    def _stored_sight(self) -> SeenSquares:
        return SeenSquares(unpacked(self.fog.sight), self.map.width)
