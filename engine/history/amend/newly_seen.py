"""What players get once some lines are played again, and did not get as those lines were first played.

It compares the two views that players have, and so it needs no list of the ways in which a secret can come out.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Self

from ....journal import events as ev
from ....journal.entries import Entry
from ....journal.events import Event
from ....journal.journal import Journal
from ....journal.maps import Segment
from ....journal.pieces import Piece, PieceId
from ....journal.text import counted
from ....projections.board import Board
from ....projections.board.grid.masks import Mask, unpacked
from ....projections.board.rooms import the_room
from ....projections.history.replay import board_at, fold_entry
from ....projections.players.view import public_board, public_event, seen_as
from ....projections.text.sentences import sentence

_MapKey = tuple[int, int, int]
"""The encounter's number, and the map's width and height."""
_Topic = tuple[type, PieceId | None]
"""A kind of event, and the piece that it is about."""
_Lines = tuple[list[tuple[Event, Event]], list[Event]]
"""The events of some lines: those that players are told, each with their form of it, and those that are kept back."""


class NewlySeen:
    """Give it the old and the new form of each line, then call `finish`.

    It starts from the board below the new lines, all of whose view players had already.
    """

    def __init__(self, board: Board) -> None:
        self._old, self._new = _View(), _View()
        self._old.look_at(board)
        self.things: list[str] = []
        """The pieces, rooms, squares and doors that are new to players."""
        self.sentences: list[str] = []
        """What happened before too, but is told to players only now."""

    def old_line(self, board: Board, entry: Entry, events: Sequence[Event]) -> None:
        """Folds the events onto the board."""
        self._old.follow(board, entry, events)

    def new_line(self, board: Board, entry: Entry, events: Sequence[Event]) -> None:
        """Folds the events onto the board."""
        self._new.follow(board, entry, events)

    def old_board_hid_something(self) -> bool:
        """Whether the latest old line has a public event that players did not get, as when the fog hid its piece."""
        return any(event.visibility == "public" for event in self._old.kept_back)

    def compare_lines(self, board: Board) -> None:
        """Compare the lines that were given since the last call. An outcome that merely changed is no news here."""
        self._compare(self._old.take_lines(), self._new.take_lines(), board)

    @classmethod
    def between(cls, journal: Journal, before: int, after: int) -> Self:
        """Compare two heads that are both written already, whatever the order of their lines.

        It reports nothing unless a line that both have now tells players more. Other lines are simply new play.
        """
        old, new = map(journal.entries.lineage, (before, after))
        fork = old.fork(new)
        old_board = board_at(journal, fork)
        new_board, seen, nothing = old_board.copy(), cls(old_board), cls(old_board)
        first_told: dict[int, _Lines] = {}
        for entry in journal.entries.read(old.between(fork + 1)):
            seen.old_line(old_board, entry, entry.decode_events())
            first_told[entry.decode_command().id] = seen._old.take_lines()
        if not first_told:
            return nothing
        for entry in journal.entries.read(new.between(fork + 1)):
            seen.new_line(new_board, entry, entry.decode_events())
            now_told = seen._new.take_lines()
            seen._compare(first_told.get(entry.decode_command().id, now_told), now_told, new_board)
        seen.finish(old_board, new_board)
        return seen if seen.sentences else nothing

    def _compare(self, old: _Lines, new: _Lines, board: Board) -> None:
        (old_told, kept_back), (new_told, _) = old, new
        if not new_told or old_told == new_told:
            return
        told_before = Counter(_topic(shown, event) for event, shown in old_told)
        hidden_before = {_topic(event, event) for event in kept_back}
        for event, shown in new_told:
            told_before[_topic(shown, event)] -= 1
            was_hidden = isinstance(event, ev.FogEvent) or _topic(event, event) in hidden_before
            if was_hidden and told_before[_topic(shown, event)] < 0 and (text := sentence(shown, board.labels)):
                self.sentences.append(text)

    def finish(self, old_board: Board, new_board: Board) -> None:
        old, new = self._old, self._new
        old.look_at(old_board)
        new.look_at(new_board)
        self.things = [*dict.fromkeys(name for key, name in new.pieces.items() if key not in old.pieces)]
        self.things += [the_room(name) for number, name in new.rooms if (number, name) not in old.rooms]
        if squares := sum((mask & ~old.squares.get(key, 0)).bit_count() for key, mask in new.squares.items()):
            self.things.append(f"{counted(squares, 'square')} of the map")
        elif doors := len(new.doors - old.doors):  # new squares bring their own doors, which need no mention
            self.things.append(counted(doors, "door"))


def _topic(form: Event, event: Event) -> _Topic:
    """The kind comes from `form`, which can be the players' form of the event. The piece's id is the GM's."""
    return type(form), getattr(event, "piece", None)


class _View:
    """All that players come to know along one run of lines."""

    def __init__(self) -> None:
        self.pieces: dict[tuple[PieceId, bool], str] = {}
        """The name that players know each piece by, under its id and whether that name is a disguise.

        So a dropped disguise is news, and a guard who only gets another number is not.
        """
        self.rooms: dict[tuple[int, str], None] = {}
        self.squares: dict[_MapKey, Mask] = {}
        self.doors: set[tuple[_MapKey, Segment]] = set()
        self._told: list[tuple[Event, Event]] = []
        """Each event of the latest lines that players are told, with their form of it."""
        self.kept_back: list[Event] = []
        """The events of the latest lines that the GM is told and players are not."""

    def follow(self, board: Board, entry: Entry, events: Sequence[Event]) -> None:
        for event in events:
            if type(event) in (ev.EncounterStarted, ev.MapLaid):
                self.look_at(board)  # what players knew of this scene is about to leave their board
            fold_entry(board, entry, (event,))
            if not event.told:
                continue
            if shown := public_event(event, board):
                self._told.append((event, shown))
                if type(event) in (ev.Joined, ev.Renamed, ev.Sighted):
                    self._meet(board.piece(ev.pieces_in(event)[0]), ev.pieces_in(shown)[0])
            else:
                self.kept_back.append(event)

    def take_lines(self) -> _Lines:
        taken, self._told, self.kept_back = (self._told, self.kept_back), [], []
        return taken

    def look_at(self, board: Board) -> None:
        """Add what is on the players' board."""
        public = public_board(board)
        by_name = {seen_as(piece): piece for piece in (board.gone | board.pieces).values()}
        for name in (*public.pieces, *(public.fog.sightings if public.fog else ())):
            if name in by_name:
                self._meet(by_name[name], name)
        if (laid := public.map) is None or public.encounter is None:
            return
        key = public.encounter.number, laid.width, laid.height
        known = unpacked(public.fog.known) if public.fog else (1 << laid.width * laid.height) - 1
        self.rooms |= {(public.encounter.number, room.name): None for room in laid.rooms}
        self.squares[key] = self.squares.get(key, 0) | known
        self.doors |= {(key, door.bounds) for door in laid.doors}

    def _meet(self, piece: Piece, name: str) -> None:
        self.pieces[piece.id, name != piece.name] = name
