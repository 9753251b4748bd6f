"""Keeping the log's words true when lines are played again on another board.

A stored command holds its pieces and doors by what they are, but its line names them as the GM typed them. After an
amend or a merge, `hurt g1 3` may be about a guard who is now Guard 2. Such a line is spelled again from its command.
Every other line keeps the GM's own words.
"""

from contextlib import suppress
from operator import attrgetter

from msgspec.structs import replace

from ....journal.commands import Command
from ....journal.entries import Entry
from ....journal.errors import Refusal
from ....projections.board import Board
from ...contract import Verb, space
from ...contract.resolving import LineContext
from ...language.places import with_place_names
from ...language.scripts import Line
from ...language.spelling import can_spell, says_the_same, spell
from ...play.lookback import Lookback
from ...play.referee import lexicon_of, resolve, verb_of
from ...play.writer import Writer
from ...table.feature import ENTRY, QUOTED_LINE

_PIECE_NAMES, _ROOM_NAME = attrgetter("id", "name", "known_as"), attrgetter("name")


class Respeller:
    """Words old lines for the board at a writer's head. Call `wrote` for each line that the writer writes."""

    def __init__(self, writer: Writer) -> None:
        self._writer, self._entries, self._fork = writer, writer.journal.entries, writer.head.number
        self._numbers: dict[int, int] = {}
        """The new entry of each line that has been written again, by the id of its command."""
        self._new_words: dict[int, str] = {}
        """The lines that have been spelled again, by the id of their command."""

    def wrote(self, command_id: int) -> None:
        self._numbers[command_id] = self._writer.head.number

    def renumbered(self, command: Command) -> Command:
        """If the command names an entry, as `reveal 12` does, give it the number that the entry has on this branch."""
        if not names_an_entry(command):
            return command
        number = ENTRY.of(command.values)
        meant = self._entries.get(number).decode_command().id
        values = {**command.values, ENTRY.name: self._numbers.get(meant) or self._before_the_fork(number, meant)}
        if QUOTED_LINE in values and meant in self._new_words:
            values[QUOTED_LINE] = self._new_words[meant]
        return replace(command, values=values)

    def reworded(self, entry: Entry, command: Command, old_board: Board) -> tuple[Entry, Command]:
        """Return the entry with words that mean the command, and the command with a record of the GM's own words.

        If no words can mean the command, as when a piece has taken the name of its room, the old words stay.
        """
        if not self._may_read_differently(command, old_board):
            return entry, command
        typed = command.typed or entry.line
        line = self.words_for(command, typed, entry.line) or entry.line
        if line == entry.line:
            return entry, command
        self._new_words[command.id] = line
        return entry._replace(line=line), replace(command, typed="" if line == typed else typed)

    def words_for(self, command: Command, *lines: str) -> str | None:
        """Return the first of the lines that means the command, or else a new line that does, or else None."""
        board = self._writer.board
        if not (verb := verb_of(command, board)):
            return None
        if verb.rest and not verb.by:  # a note or a file's name is no name on the board
            return lines[0]
        past = Lookback(self._writer.journal, self._writer.head.number, self._writer.flush)
        context = LineContext(Line(""), board, replace(command, source=None), past)
        wanted = _in_full_names(command, verb, context)

        def means_it(line: str) -> bool:
            with suppress(Refusal):
                read = resolve(Line(line), board, command.id, context.in_place_of, past)
                # A command of an older format lacks some of what is resolved today, and is compared without it.
                read.source, read.places = command.source and read.source, command.places and read.places
                if verb_of(read, board) is verb and read.source == command.source:
                    read = _in_full_names(read, verb, context)
                    return says_the_same(read, wanted, verb) and read.places == wanted.places
            return False

        if line := next(filter(means_it, dict.fromkeys(lines)), None):
            return line
        line = spell(wanted, board, lexicon_of(board)) if can_spell(command, verb, board) else None
        return line if line and means_it(line) else None

    def _may_read_differently(self, command: Command, old: Board) -> bool:
        """A quick test that spares most lines a parse: whether any name that the line could use has changed."""
        new = self._writer.board
        if command.source or names_an_entry(command) or _names_on(old) != _names_on(new):
            return True
        can_name_a_door = command.places or space.DOOR.name in command.values
        return bool(can_name_a_door and old.map and new.map and old.map.doors != new.map.doors)

    def _before_the_fork(self, number: int, command_id: int) -> int:
        """Find a line among those that are not being written again. A line that was dropped keeps its old number."""
        lineage = self._entries.lineage(self._fork)
        if number in lineage:
            return number
        later = self._entries.read(lineage.between(command_id))
        return next((entry.number for entry in later if entry.decode_command().id == command_id), number)


def names_an_entry(command: Command) -> bool:
    return ENTRY.name in command.values and not command.rules


def _names_on(board: Board) -> object:
    rooms = board.map and list(map(_ROOM_NAME, board.map.rooms))
    pieces = [list(map(_PIECE_NAMES, each.values())) for each in (board.pieces, board.gone)]
    return pieces, rooms, list(board.choices)


def _in_full_names(command: Command, verb: Verb, context: LineContext) -> Command:
    """Undo `resolve`: return a copy of the command whose values name what it means, as each is called now."""
    board, command = context.board, replace(command, verb=verb.name, values=dict(command.values))
    if verb.unresolve:
        verb.unresolve(command, context)
    if door := board.map and space.pinned_door(command, board.map):
        command.values[space.DOOR.name] = door.name
    return with_place_names(command, verb, board) if command.places else command
