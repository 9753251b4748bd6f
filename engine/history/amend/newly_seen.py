"""What the fog kept from players as the lines were played, and no longer does once they are played again."""

from ....journal.pieces import PieceId
from ....journal.text import counted
from ....projections.board import Board
from ....projections.grid.masks import Mask, unpacked
from ....projections.rooms import the_room

_MapKey = tuple[int, int, int]
"""The encounter's number, and the map's width and height."""


class NewlySeen:
    """It starts from the board below the lines, all of whose view players had already."""

    def __init__(self, board: Board) -> None:
        self._old, self._new = _Known(), _Known()
        self._old.note(board)
        self._had_fog = False

    def note(self, old: Board, new: Board) -> None:
        """After each line, since a later map or encounter starts with nothing seen."""
        self._had_fog |= bool(old.fog or new.fog)
        self._old.note(old)
        self._new.note(new)

    def things(self) -> list[str]:
        if not self._had_fog:
            return []
        old, new = self._old, self._new
        pieces = [name for key, name in new.pieces.items() if key not in old.pieces]
        rooms = [the_room(name) for number, name in new.rooms if (number, name) not in old.rooms]
        squares = sum((mask & ~old.squares.get(key, 0)).bit_count() for key, mask in new.squares.items())
        return [*pieces, *rooms, *([f"{counted(squares, 'square')} of the map"] if squares else [])]


class _Known:
    """All that players have come to know over some boards."""

    def __init__(self) -> None:
        self.pieces: dict[tuple[int, PieceId], str] = {}
        self.rooms: dict[tuple[int, str], None] = {}
        self.squares: dict[_MapKey, Mask] = {}

    def note(self, board: Board) -> None:
        if board.map is None or board.encounter is None:
            return
        number, laid, fog = board.encounter.number, board.map, board.fog
        for piece in (*board.pieces.values(), *board.gone.values()):
            if piece.kind != "pc" and not piece.secret and (fog is None or piece.id in fog.sightings):
                self.pieces[number, piece.id] = piece.name
        self.rooms |= {(number, name): None for name in (fog.rooms if fog else (room.name for room in laid.rooms))}
        key, everywhere = (number, laid.width, laid.height), (1 << laid.width * laid.height) - 1
        self.squares[key] = self.squares.get(key, 0) | (unpacked(fog.known) if fog else everywhere)
