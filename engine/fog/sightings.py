"""How players know of each NPC and token, kept up to date through one line."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from ...journal import events as ev
from ...journal.fog import IN_VIEW, Knowledge
from ...journal.maps import Square
from ...journal.pieces import Piece, PieceId, is_out_of_action
from ...projections.board.fog import knowledge_of
from ...projections.players.fog import by_name
from ...projections.players.map import public_room
from .lookout import Lookout
from .senses import SeenSquares, is_within


class Sightings:
    """Emits a `Sighted` event whenever the way in which players know of a piece changes.

    `hearing` is how many squares away an NPC is heard. A `glimpsed` piece stays in view even while its square is not.
    """

    def __init__(self, lookout: Lookout, hearing: int, glimpsed: Collection[PieceId]) -> None:
        self._lookout, self._board, self._hearing = lookout, lookout.board, hearing
        self.glimpsed = set(glimpsed)

    def settle_all(self, besides: Collection[PieceId] = ()) -> None:
        for piece in self._others():
            if piece.id not in besides:
                self.settle(piece)
        # Players learn that a token was removed when they next see its square.
        for key, sighting in self._lookout.fog.sightings.items():
            if sighting.token and key not in self._board.pieces and self._lookout.sight.holds(sighting.at):
                self.know(self._board.piece(key), "lost")

    def settle(self, piece: Piece) -> None:
        """Update how players know of a piece, from the square that it stands on."""
        if piece.kind != "pc" and not piece.secret:
            self.know(piece, self._how(piece, piece.at, self._lookout.sight), piece.at)

    def know(self, piece: Piece, how: Knowledge | None, at: Square | None = None, *, told: bool = True) -> None:
        """Record how players now know of a piece. They get the square `at` only as it comes into view or leaves it."""
        if how == (before := self._now(piece)):
            return
        at = at if how in IN_VIEW or before in IN_VIEW else None
        token = before == "remembered" and self._lookout.fog.sightings[piece.id].token
        if token and how != "lost" and (token.at, token.kind) != (at, piece.kind):
            before = "lost"  # the token has moved or changed since players saw it, so they are told of it afresh
        self._lookout.emit(ev.Sighted(piece.id, before, how, at, public_room(at, self._board), told=told))

    def glimpse(self, piece: Piece) -> None:
        self.glimpsed.add(piece.id)
        if self._now(piece) not in IN_VIEW:
            self.know(piece, "glimpsed", piece.at)

    def name(self, piece: Piece, *, told: bool = True) -> None:
        if not piece.secret and self._now(piece) not in IN_VIEW:
            self.know(piece, "named", told=told)

    def set_sneaking(self, npc: Piece, sneaking: bool) -> None:
        if sneaking != (npc.id in self._lookout.fog.sneaking):
            self._lookout.emit(ev.SneakChanged(npc.id, sneaking, visibility="gm", told=False))
            self.settle(npc)

    def pass_by(self, way: Sequence[Square], seen: SeenSquares) -> None:
        """Update all sightings after a PC's move. A piece that was seen or heard only along the `way` is lost again."""
        for piece in self._others():
            passing, at_the_end = self._how(piece, piece.at, seen, way), self._how(piece, piece.at, self._lookout.sight)
            if _is_more(passing, self._now(piece)) and _is_more(passing, at_the_end):
                self.know(piece, passing, piece.at)
                self.settle(piece)
        self.settle_all()

    def follow(self, move: ev.Moved, sights: Sequence[SeenSquares]) -> None:
        """Tell players the part of an NPC's or a token's move that they saw.

        `sights` holds what the party saw while the piece was on each square of its path. If they did not see the whole
        move, the `Moved` event is emitted while the piece is out of view, so that players do not get it.
        """
        piece, emit = self._board.pieces[move.piece], self._lookout.emit
        path = [(at, self._is_seen(piece, at, sight)) for at, sight in zip(path_of(move), sights, strict=True)]
        if all(seen for _, seen in path) or (piece.kind == "token" and not move.after and self._now(piece) in IN_VIEW):
            self.know(piece, self._now(piece) if self._now(piece) in IN_VIEW else "seen", move.before)
            emit(move)
            self.settle(piece)
            return
        glimpsed, self.glimpsed = self.glimpsed, self.glimpsed - {piece.id}
        stretches = [(seen, [at for at, _ in run]) for seen, run in groupby(path, lambda step: step[1])]
        left_at = move.before
        for number, (seen, squares) in enumerate(stretches, 1):
            if not seen:
                for at in squares:
                    self.know(piece, self._out_of_sight(piece, at, self._lookout.posts.values()), left_at)
            if number == len(stretches):
                emit(move)
            if seen:
                self.know(piece, "seen", squares[0])
                left_at = squares[-1]
            if seen and squares[1:]:
                emit(ev.SeenMoving(piece.id, tuple(filter(None, squares)), told=False))
        self.glimpsed = glimpsed
        self.settle(piece)

    def _others(self) -> list[Piece]:
        """The NPCs and tokens that are not secret, sorted by the names that players see.

        The board's own order would tell players which were added first.
        """
        others = (piece for piece in self._board.pieces.values() if piece.kind != "pc" and not piece.secret)
        return sorted(others, key=lambda piece: by_name(piece.known_as or piece.name))

    def _now(self, piece: Piece) -> Knowledge | None:
        return knowledge_of(piece, self._lookout.fog)

    def _is_seen(self, piece: Piece, at: Square | None, sight: SeenSquares) -> bool:
        return sight.holds(at) and piece.id not in self._lookout.fog.sneaking

    def _how(
        self, piece: Piece, at: Square | None, sight: SeenSquares, posts: Iterable[Square] | None = None
    ) -> Knowledge | None:
        """How players would know of a piece on that square, given how they know of it now."""
        if self._is_seen(piece, at, sight):
            return "seen"
        sighting = self._lookout.fog.sightings.get(piece.id)
        if sighting and sighting.how in IN_VIEW and piece.kind == "token" and at is None:
            return "seen"  # a token that is off the map has no square to lose sight of
        if sighting and sighting.token and sight.holds(sighting.at):
            return "lost"
        return self._out_of_sight(piece, at, self._lookout.posts.values() if posts is None else posts)

    def _out_of_sight(self, piece: Piece, at: Square | None, posts: Iterable[Square]) -> Knowledge | None:
        before = self._now(piece)
        if before in IN_VIEW and piece.id in self.glimpsed:
            return "glimpsed"
        if before in IN_VIEW and piece.kind == "token":
            return "remembered"
        if before in ("remembered", "named"):
            return before
        return "heard" if self._is_heard(piece, at, posts) else before and "lost"

    def _is_heard(self, piece: Piece, at: Square | None, posts: Iterable[Square]) -> bool:
        if not self._hearing or piece.kind != "npc" or piece.id in self._lookout.fog.sneaking:
            return False
        return is_within(self._hearing, at, posts) and not is_out_of_action(piece, self._board.labels)


def path_of(move: ev.Moved) -> tuple[Square | None, ...]:
    return (move.before, *move.way, move.after)


def _is_more(how: Knowledge | None, than: Knowledge | None) -> bool:
    return (how == "seen" and than not in IN_VIEW) or (how == "heard" and than in (None, "lost"))
