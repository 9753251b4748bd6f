"""The `reveal` line for each kind of secret. Each is the shortest line that cannot be read as something else."""

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.entries import Lineage
from ...journal.errors import Refusal
from ...journal.journal import Journal
from ...journal.pieces import Piece
from ...projections.board import Board
from ...projections.history.namings import bearers_of
from ..contract.resolving import Past
from ..language.scripts import Line
from ..language.words import quoted
from ..play.referee import resolve
from ..table.map.fog import place_revealed
from ..table.piece_names import KNOWN_AS
from ..table.secrets.reveal import DOOR, MET, METER, THING, WHO, is_secret_here, reveal
from ..table.secrets.showing import keeps_secret


class RevealLines:
    def __init__(self, journal: Journal, lineage: Lineage, board: Board, past: Past) -> None:
        self._journal, self._lineage, self._board, self._past = journal, lineage, board, past

    def piece(self, piece: Piece) -> str:
        """The line that shows a secret piece, in its disguise if it has one."""
        bare = _line(quoted(piece.name))
        if piece.id in self._board.pieces:
            is_clear = (command := self._read(bare)) and command.targets == (piece.id,)
        else:
            is_taken = is_secret_here(self._board, piece.name) or place_revealed(bare, self._board)
            is_clear = not is_taken and self._is_a_thing(bare) and self._is_only(piece)
        return bare if is_clear else _line(self._whose(WHO.name, piece))

    def name(self, piece: Piece) -> str:
        """The line that tells a piece's true name, even if players have not yet seen its disguise."""
        if not piece.secret:
            return self.piece(piece)
        subject = self.piece(piece) if piece.id in self._board.pieces else _line(self._whose(WHO.name, piece))
        return f"{subject} {KNOWN_AS.name}={quoted(piece.name)}"

    def thing(self, name: str, owner: Piece) -> str:
        whose = self._whose("of", owner)
        bare = _line(quoted(name), whose)
        return bare if self._is_a_thing(bare) else _line(f"{THING.name}={quoted(name)}", whose)

    def meter(self, name: str) -> str:
        bare, is_shared = _line(quoted(name)), any(keeps_secret(piece, name) for piece in self._board.pieces.values())
        return bare if self._is_a_thing(bare) and not is_shared else _line(f"{METER.name}={quoted(name)}")

    def door(self, name: str) -> str:
        return _line(f"{DOOR.name}={name}")

    def entry(self, number: int) -> str:
        return _line(str(number))

    def part_of_entry(self, number: int, piece: Piece) -> str:
        """The line that tells one piece's part in an entry, and nothing of any others whom that entry brought in."""
        events = self._journal.entries.get(number).decode_events()
        is_alone = all(event.piece == piece.id for event in events if isinstance(event, ev.Joined | ev.Renamed))
        return _line(str(number), "" if is_alone else self._whose("of", piece))

    def _whose(self, key: str, piece: Piece) -> str:
        """The words that name a piece under `key`. They say where it was met if another has had the same name."""
        named = f"{key}={quoted(piece.name)}"
        if piece.id in self._board.pieces or self._is_only(piece):
            return named
        namings = reversed(self._past.namings(piece))
        met = next(entry for entry, event in namings if isinstance(event, ev.Joined) or event.before != event.after)
        return f"{named} {MET.name}={met}"

    def _is_only(self, piece: Piece) -> bool:
        return all(key == piece.id for key in bearers_of(self._journal, self._lineage, piece.name))

    def _is_a_thing(self, line: str) -> bool:
        """Whether the bare word is read as a thing's name, and not as a piece or an entry."""
        command = self._read(line)
        return command is not None and bool(THING.of(command.values)) and not command.targets

    def _read(self, line: str) -> Command | None:
        try:
            command = resolve(Line(line), self._board, 0)
        except Refusal:
            return None
        return command if command.verb == reveal.name else None


def _line(*words: str) -> str:
    return " ".join(filter(None, (reveal.name, *words)))
