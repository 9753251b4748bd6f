"""Turning a board into a drawing, and choosing the part of the map to keep in view."""

from collections.abc import Container, Iterable, Iterator, Sequence

from msgspec import Struct

from ...journal import events as ev
from ...journal.fog import Fog
from ...journal.maps import Map, Square
from ...journal.pieces import AWAY, Piece, is_out_of_action, side_of
from ..board import Board
from ..board.fog import is_unseen
from ..board.fog_status import last_seen
from ..board.grid.masks import unpacked
from ..board.ladder import Ladder
from .layers import behind_walls_layer, fog_layers, plan_layers, rows_of, through
from .marks import Sprite, grown, map_marks, patrol
from .pawns import Pawn, face_of, pawn_markup

Box = tuple[int, int, int, int]
"""x, y, width and height, in squares."""

GROUPS = ("room", "patrol", "mark", "seen", "token", "turn", "npc", "pc")
"""The groups of sprites that lie over the paths, in drawing order. The group `picture` lies just above the floor."""

_NEAR = 7
"""Within this many squares of a PC, what others do is a part of the same scene."""

TURN_RING = grown("<circle class='turn' r='60'/>")


class Drawing(Struct, frozen=True):
    paths: dict[str, str] = {}
    """The SVG path of each layer."""
    sprites: dict[str, Sprite] = {}
    """The sprites, keyed by `group:name`. A piece's pawn and its patrol have the piece's id as their name."""
    extent: Box | None = None
    """The box around all that there is to see."""
    action: Box | None = None
    """The box that the page should keep in view."""


class Drawer:
    """Draws one board after another, and draws again only what has changed."""

    def __init__(self, labels: dict[str, str], *, gm: bool) -> None:
        """`labels` gives the short label for each piece's name, from `labels_for`."""
        self._labels, self._gm = labels, gm
        self._map: Map | None = None
        self._plan = Drawing()
        self._squares: tuple[bytes, bytes, int, int] | None = None
        self._fog = Drawing()

    def draw(
        self, board: Board, ways: Iterable[Sequence[Square]] = (), action: Sequence[Square] = (), picture: str = ""
    ) -> Drawing:
        """Draws a board.

        `ways` are the moves just made, and `picture` is SVG markup. `action` is the squares to keep in view, by default
        those of the party.
        """
        if board.map is None:
            return Drawing()
        plan, fog = self._plan_of(board.map), self._fog_of(board.fog, board.map)
        sprites = plan.sprites | self._pieces(board) | ({"picture:": Sprite(0, 0, picture)} if picture else {})
        paths = {**plan.paths, **fog.paths, "trail": "".join(map(through, ways))}
        if picture and board.fog and not self._gm:  # a recap's picture also holds what the party saw later
            paths["behind-walls"] = behind_walls_layer(board.map, board.fog.known)
        extent = fog.extent or plan.extent
        party = [pc.at for pc in board.present("pc") if pc.at]
        return Drawing(paths, sprites, extent, _box_around(action or party) or extent)

    def _plan_of(self, laid: Map) -> Drawing:
        if laid is not self._map and laid != self._map:
            self._map, self._plan = laid, Drawing(plan_layers(laid), map_marks(laid), (0, 0, laid.width, laid.height))
        return self._plan

    def _fog_of(self, fog: Fog | None, laid: Map) -> Drawing:
        if fog is None:
            return Drawing()
        if (squares := (fog.sight, fog.known, laid.width, laid.height)) != self._squares:
            rows = () if self._gm else enumerate(rows_of(unpacked(fog.known), laid))
            ends = [(bits.bit_length() - 1, y) for y, row in rows if row for bits in (row, row & -row)]
            self._squares, self._fog = squares, Drawing(fog_layers(fog, laid), extent=_box_around(ends))
        return self._fog

    def _pieces(self, board: Board) -> dict[str, Sprite]:
        sprites: dict[str, Sprite] = {}
        squares: dict[Square, list[tuple[str, Pawn]]] = {}
        for key, at, pawn in self._pawns(board):
            squares.setdefault(at, []).append((key, pawn))
        for (x, y), pawns in squares.items():
            for place, (key, pawn) in enumerate(pawns):
                says_more = pawn.face is not None and len(pawns) == 1
                above = says_more and _crowd(squares, x, y + 1) > _crowd(squares, x, y - 1)
                sprites[key] = Sprite(x + 0.5, y + 0.5, pawn_markup(pawn, place, len(pawns), face_above=above))
        for piece in board.pieces.values():
            if piece.route:
                sprites[f"patrol:{piece.id}"] = patrol(piece.route, piece.name, self._labels[piece.name])
        turn = board.encounter and board.encounter.turn and board.pieces.get(board.encounter.turn)
        if turn and turn.at:
            sprites["turn:"] = Sprite(turn.at[0] + 0.5, turn.at[1] + 0.5, TURN_RING)
        return sprites

    def _pawns(self, board: Board) -> Iterator[tuple[str, Square, Pawn]]:
        """Each pawn with its key and its square, the PCs first."""
        ladder = Ladder.of(board.labels)
        for kind in ("pc", "npc", "token"):
            for piece in board.pieces.values():
                if piece.kind == kind and piece.at and AWAY not in piece.conditions:
                    yield f"{kind}:{piece.id}", piece.at, self._pawn(piece, board, ladder)
        if not self._gm:
            for name, at in last_seen(board).items():
                yield f"seen:{name}", at, Pawn("last-seen", name, self._labels[name])

    def _pawn(self, piece: Piece, board: Board, ladder: Ladder) -> Pawn:
        labels = board.labels
        return Pawn(
            shape=side_of(piece.kind, piece.conditions),
            name=piece.name,
            label=self._labels[piece.name],
            danger=ladder.danger(piece.state) if piece.kind == "pc" and piece.state else 0,
            out=is_out_of_action(piece, labels),
            secret=piece.secret,
            unseen=self._gm and not piece.secret and is_unseen(piece, board.fog),
            face=face_of(piece, labels),
        )


def _crowd(taken: Container[Square], x: int, y: int) -> int:
    """How much pawns would cover a word that is written across a square. A pawn on the square itself counts twice."""
    return sum((x + step, y) in taken for step in (-1, 0, 0, 1))


def _box_around(squares: Sequence[Square]) -> Box | None:
    if not squares:
        return None
    across, down = zip(*squares, strict=True)
    left, top = min(across), min(down)
    return left, top, max(across) - left + 1, max(down) - top + 1


def ways_in(events: list[ev.Event]) -> list[tuple[Square, ...]]:
    """The squares of each move among the events, from its start to its end."""
    moves = (event for event in events if isinstance(event, ev.Moved))
    return [(move.before, *move.way, move.after) for move in moves if move.before and move.after]


def action_in(events: list[ev.Event], board: Board) -> list[Square]:
    """The squares to keep in view for some events, in which pieces are given by name.

    They are the squares of all who took part, but if any is near a PC then those far from the party are left out.
    """
    pieces = {piece.name: piece for piece in board.pieces.values() if piece.at}
    actors = [pieces[name] for event in events if event.told for name in ev.pieces_in(event) if name in pieces]
    squares = [at for piece in actors if (at := piece.at)] + [square for way in ways_in(events) for square in way]
    for event in events:
        if isinstance(event, ev.DoorChanged):
            squares.append((int(event.after.bounds[0]), int(event.after.bounds[1])))
    pcs = [piece for piece in actors if piece.kind == "pc"] or board.present("pc")
    party = {pc.at for pc in pcs if pc.at}
    near = [(at, pc) for at in set(squares) for pc in party if max(abs(at[0] - pc[0]), abs(at[1] - pc[1])) <= _NEAR]
    return [square for pair in near for square in pair] or squares
