"""Keeping the log's words true when lines are played again on another board.

A stored command holds its pieces and doors by what they are, but its line names them as the GM typed them. After an
amend or a merge, `hurt g1 3` may be about a guard who is now Guard 2. Such a line is spelled again from its command.
Every other line keeps the GM's own words.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from operator import attrgetter

from msgspec.structs import replace

from ....journal.commands import Command
from ....journal.entries import Entry
from ....journal.errors import Refusal
from ....journal.text import fold_text, unaccented
from ....projections.board import Board
from ...contract import Verb, space
from ...contract.resolving import LineContext
from ...language.places import with_place_names
from ...language.scripts import Line
from ...language.spelling import can_spell, says_the_same, spellings
from ...play.lookback import Lookback
from ...play.referee import lexicon_of, resolve, verb_of
from ...play.writer import Writer
from ...table.feature import ENTRY, QUOTED_LINE

_Names = tuple[object, str, str]
"""What tells a piece or a room from the others, then its name and its disguise."""
_PIECE_NAMES = attrgetter("id", "name", "known_as")
_LETTERS = re.compile(r"[^\W\d_]+")


class Respeller:
    """Words old lines for the board at a writer's head. Call `wrote` for each line that the writer writes."""

    def __init__(self, writer: Writer) -> None:
        self._writer, self._entries, self._fork = writer, writer.journal.entries, writer.head.number
        self._numbers: dict[int, int] = {}
        """The new entry of each line that has been written again, by the id of its command."""
        self._new_words: dict[int, str] = {}
        """The lines that have been spelled again, by the id of their command."""
        self._compared: object = None
        self._changed: set[str] = set()
        """The beginnings of the names that differed between the two boards when they were last `_compared`."""

    def wrote(self, command_id: int) -> None:
        self._numbers[command_id] = self._writer.head.number

    def line_now(self, entry: Entry) -> str:
        """An old entry's line, in its new words if it has been spelled again."""
        return self._new_words.get(entry.decode_command().id, entry.line)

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
        if not self._may_read_differently(entry.line, command, old_board):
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

        new = spellings(wanted, board, lexicon_of(board)) if can_spell(command, verb, board) else ()
        return next(filter(means_it, chain(dict.fromkeys(lines), new)), None)

    def _may_read_differently(self, line: str, command: Command, old: Board) -> bool:
        """A quick test that spares most lines a parse: whether any name that the line could use has changed."""
        new = self._writer.board
        if command.source or names_an_entry(command) or old.choices.keys() != new.choices.keys():
            return True
        can_name_a_door = command.places or space.DOOR.name in command.values
        if can_name_a_door and old.map and new.map and old.map.doors != new.map.doors:
            return True
        if (before := _names_on(old)) == (after := _names_on(new)):
            return False
        if self._compared != (before, after):
            self._compared, self._changed = (before, after), _beginnings(set(before) ^ set(after))
        return bool(command.groups or command.typed) or not self._changed.isdisjoint(["", *_letter_runs(line)])

    def _before_the_fork(self, number: int, command_id: int) -> int:
        """Find a line among those that are not being written again. A line that was dropped keeps its old number."""
        lineage = self._entries.lineage(self._fork)
        return number if number in lineage else self._entries.number_of(command_id, lineage) or number


def names_an_entry(command: Command) -> bool:
    return ENTRY.name in command.values and not command.rules


def _names_on(board: Board) -> list[_Names]:
    pieces = [*map(_PIECE_NAMES, board.pieces.values()), *map(_PIECE_NAMES, board.gone.values())]
    return [*pieces, *((room.squares[:1], room.name, "") for room in board.map.rooms)] if board.map else pieces


def _beginnings(changed: Iterable[_Names]) -> set[str]:
    """Return every beginning of a word in these names. A typed word that means one of them has such a run of letters.

    A name with no letters gives "", which any line is taken to have.
    """
    runs = (run for _, *names in changed for name in names if name for run in _letter_runs(name) or [""])
    return {run[: end + 1] for run in runs for end in range(len(run) or 1)}


def _letter_runs(text: str) -> list[str]:
    return _LETTERS.findall(unaccented(fold_text(text)))


def _in_full_names(command: Command, verb: Verb, context: LineContext) -> Command:
    """Undo `resolve`: return a copy of the command whose values name what it means, as each is called now."""
    board, command = context.board, replace(command, verb=verb.name, values=dict(command.values))
    if verb.unresolve:
        verb.unresolve(command, context)
    if door := board.map and space.pinned_door(command, board.map):
        command.values[space.DOOR.name] = door.name
    return with_place_names(command, verb, board) if command.places else command
