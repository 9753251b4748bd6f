"""The party's lookout over one line: a board that follows its events, and the fog's own events between them."""

from collections.abc import Collection, Iterable
from collections.abc import Set as AbstractSet
from itertools import groupby

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.events import Event
from ...journal.fog import IN_VIEW, Fog, Knowledge
from ...journal.maps import Door, Map, Square
from ...journal.pieces import Piece, PieceId, is_out_of_action
from ...projections.board import FOLDS, Board
from ...projections.fog import knowledge_of
from ...projections.grid.masks import mask_of, strips_in, unpacked
from ...projections.grid.strips import squares_of
from ...projections.players import public_event
from ...projections.players_fog import by_name
from ...projections.players_map import public_room
from .plan import beside, survey
from .senses import is_within, posts_of, seen_from

_NO_CHANGE = ev.ViewChanged(told=False)


class Lookout:
    """The board must have fog on it, and becomes the lookout's own. `hearing` is in squares."""

    def __init__(self, board: Board, hearing: int, glimpsed: Collection[PieceId]) -> None:
        self.board, self._hearing = board, hearing
        self.events: list[Event] = []
        self.glimpsed = set(glimpsed)
        """Those who stay in view when their squares are not, once they have come into it."""
        self.shows_something = False
        """Whether players get any of the events. It is kept up only while somebody is glimpsed."""
        self.sight = frozenset(squares_of(strips_in(unpacked(self.fog.sight), self.map.width)))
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
        if self.glimpsed and not self.shows_something:
            self.shows_something = public_event(event, self.board) is not None

    # The map

    def look(self, *, afresh: bool = False, again: AbstractSet[Square] = frozenset()) -> None:
        """Work out what is in sight. What was already is surveyed only if it is among `again`, or all is `afresh`."""
        self.posts = posts_of(self.board) if self.fog.begun else {}
        sight = seen_from(self.posts.values(), self.board)
        self._see(sight, sight if afresh else sight - self.sight | again & (sight | self.sight))

    def uncover(self, squares: AbstractSet[Square], found: Iterable[Door] = ()) -> None:
        """Players learn the plan of some squares, without seeing who is on them."""
        if (change := survey(self.map, self.fog, squares, found)) != _NO_CHANGE:
            self.emit(change)

    def is_near_sight(self, door: Door) -> bool:
        return any((x + dx, y + dy) in self.sight for x, y in beside(door) for dx in (-1, 0, 1) for dy in (-1, 0, 1))

    def _see(self, sight: frozenset[Square], fresh: AbstractSet[Square]) -> None:
        change, width = survey(self.map, self.fog, fresh) if fresh else _NO_CHANGE, self.map.width
        change = replace(change, sight=strips_in(mask_of(sight ^ self.sight, width), width))
        self.sight = sight
        if change != _NO_CHANGE:
            self.emit(change)

    # Moves

    def follow_pc(self, move: ev.Moved) -> None:
        """The map comes first, so that the move can be told with the name of the room that it ends in."""
        self.posts = {key: at for key, at in (self.posts | {move.piece: move.after}).items() if at}
        sight, passing = seen_from(self.posts.values(), self.board), seen_from(move.way, self.board)
        self._see(sight, (sight | passing) - self.sight)
        self.emit(move)
        for piece in self._others():
            on_the_way = self._how(piece, piece.at, passing, move.way)
            if _is_better(on_the_way, knowledge_of(piece, self.fog)) and _is_better(on_the_way, self._how_now(piece)):
                self.know(piece, on_the_way, piece.at)
            self.settle(piece)

    def follow_other(self, move: ev.Moved) -> None:
        """Unless all of it is in sight, the move itself is put where players have lost the piece."""
        piece = self.board.pieces[move.piece]
        path = (move.before, *move.way, move.after)
        if all(self._is_in_sight(piece, at) for at in path) or self._is_taken_off_in_view(piece, move):
            self.emit(move)
            return
        was_glimpsed = piece.id in self.glimpsed
        self.glimpsed.discard(piece.id)
        left_at = move.before
        stretches = [(seen, list(run)) for seen, run in groupby(path, lambda at: self._is_in_sight(piece, at))]
        for number, (seen, run) in enumerate(stretches, 1):
            if not seen:
                for at in run:
                    self.know(piece, self._how(piece, at, self.sight, self.posts.values(), leaving=True), left_at)
                continue
            if number == len(stretches):
                self.emit(move)
            self.know(piece, "seen", run[0])
            if run[1:]:
                self.emit(ev.SeenMoving(piece.id, tuple(filter(None, run)), told=False))
            left_at = run[-1]
        if not stretches[-1][0]:
            self.emit(move)
        if was_glimpsed:
            self.glimpsed.add(piece.id)
        self.settle(piece)

    def _is_taken_off_in_view(self, piece: Piece, move: ev.Moved) -> bool:
        return piece.kind == "token" and move.after is None and knowledge_of(piece, self.fog) in IN_VIEW

    # Pieces

    def settle_all(self) -> None:
        for piece in self._others():
            self.settle(piece)
        # A token that was removed out of sight is missed once its square is seen.
        for key, sighting in self.fog.sightings.items():
            if sighting.token and key not in self.board.pieces and sighting.at in self.sight:
                self.know(self.board.piece(key), "lost")

    def settle(self, piece: Piece) -> None:
        if piece.kind != "pc" and not piece.secret:
            self.know(piece, self._how_now(piece), piece.at)

    def know(self, piece: Piece, how: Knowledge | None, at: Square | None = None, *, told: bool = True) -> None:
        """`at` is passed on only where the piece comes into view or leaves it."""
        sighting = self.fog.sightings.get(piece.id)
        before = sighting and sighting.how
        if how != before:
            at = at if how in IN_VIEW or before in IN_VIEW else None
            self.emit(ev.Sighted(piece.id, before, how, at, public_room(at, self.board), told=told))

    def glimpse(self, piece: Piece) -> None:
        self.glimpsed.add(piece.id)
        if knowledge_of(piece, self.fog) not in IN_VIEW:
            self.know(piece, "glimpsed", piece.at)

    def name(self, piece: Piece, *, told: bool = True) -> None:
        if not piece.secret and knowledge_of(piece, self.fog) not in IN_VIEW:
            self.know(piece, "named", told=told)

    def set_sneaking(self, npc: Piece, sneaking: bool) -> None:
        if sneaking != (npc.id in self.fog.sneaking):
            self.emit(ev.SneakChanged(npc.id, sneaking, visibility="gm", told=False))
            self.settle(npc)

    def _others(self) -> list[Piece]:
        """In the order of the names that players see, since the board's order is the GM's."""
        others = (piece for piece in self.board.pieces.values() if piece.kind != "pc" and not piece.secret)
        return sorted(others, key=lambda piece: by_name(piece.known_as or piece.name))

    def _is_in_sight(self, piece: Piece, at: Square | None) -> bool:
        return at in self.sight and piece.id not in self.fog.sneaking

    def _how_now(self, piece: Piece) -> Knowledge | None:
        return self._how(piece, piece.at, self.sight, self.posts.values())

    def _how(
        self,
        piece: Piece,
        at: Square | None,
        sight: AbstractSet[Square],
        posts: Iterable[Square],
        *,
        leaving: bool = False,
    ) -> Knowledge | None:
        """How players would know of a piece on that square, given how they know of it now."""
        sighting = self.fog.sightings.get(piece.id)
        before = sighting and sighting.how
        hidden = piece.id in self.fog.sneaking
        if at in sight and not hidden:
            return "seen"
        if before in IN_VIEW and piece.kind == "token" and at is None and not leaving:
            return before  # it has no square to lose sight of
        if before in IN_VIEW and piece.id in self.glimpsed:
            return "glimpsed"
        if before in IN_VIEW and piece.kind == "token":
            return "remembered"
        if sighting and sighting.token:
            return "lost" if sighting.at in sight else "remembered"
        if before == "named":
            return before
        if self._hearing and piece.kind == "npc" and not hidden and not is_out_of_action(piece, self.board.labels):
            return "heard" if is_within(self._hearing, at, posts) else before and "lost"
        return before and "lost"


def _is_better(how: Knowledge | None, than: Knowledge | None) -> bool:
    return (how == "seen" and than not in IN_VIEW) or (how == "heard" and than in (None, "lost"))
