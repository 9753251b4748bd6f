"""What a verb can use to finish its command, once the parser has read the line.

A stored command is decided again after an amend or a merge, when names and files may mean something else. So whatever
the words meant at the time is written into the command here, before the verb's rule runs.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from ...journal.commands import Command
from ...journal.entries import Entry
from ...journal.events import Event
from ...journal.pieces import Piece, PieceId
from ...projections.board import Board
from ...projections.history.namings import Naming
from ..language.scripts import Line

KeepPicture = Callable[[bytes], None]


class Past(Protocol):
    """What lies before the present board, on this branch."""

    def named(self, typed: str) -> list[Piece]:
        """The pieces that a name could mean, each as it was last seen."""
        ...

    def last_seen(self, piece: PieceId) -> Piece | None: ...

    def named_at(self, name: str, entry: int) -> Piece | None:
        """The piece that had this name just after an entry, as it was then."""
        ...

    def namings(self, piece: Piece) -> list[Naming]:
        """Each time that a piece joined or was renamed, oldest first."""
        ...

    def entry(self, number: int) -> Entry | None:
        """An entry whose line is on this branch, or with 0 the last one. None if the branch has no entries."""
        ...

    def secret_entry(self, number: int) -> tuple[list[Event], Board]:
        """An entry's events, and the board just after it."""
        ...

    def is_told(self, number: int, about: Iterable[PieceId] = ()) -> bool:
        """Whether `reveal` has told players a secret entry, or the part in it of one of these pieces."""
        ...


class LineContext(NamedTuple):
    """The line that a command was parsed from, and all that stands around it."""

    line: Line
    board: Board
    in_place_of: Command | None = None
    """The command that this one replaces, in an amend."""
    past: Past | None = None
    """None for a line that is only tried and will not be stored, as for odds."""
    keep_picture: KeepPicture | None = None
    """Stores a picture in the journal. It too is None for a line that is only tried."""

    def piece(self, key: PieceId | None) -> Piece | None:
        """The piece with an id, as it is on the board or as it was last seen."""
        if key is None:
            return None
        return (
            self.board.pieces.get(key) or self.board.gone.get(key) or (self.past.last_seen(key) if self.past else None)
        )
