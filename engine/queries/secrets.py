"""`secrets`: what players have not been told yet, each with a line that reveals it.

What is on the board is read from the board. The rest is found through the index's rows for secret entries, so the
work grows with the secrets and not with the campaign.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import replace

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.entries import Entry, Lineage
from ...journal.errors import Refusal
from ...journal.events import Event
from ...journal.journal import Journal
from ...journal.pieces import Piece, PieceId
from ...journal.text import listed
from ...projections.board import Board
from ...projections.board.rooms import rooms_joined, the_room
from ...projections.board.stacks import counts_of, stack_text
from ...projections.formatting import gauge_text, square, words
from ...projections.history.indexing import search_index
from ...projections.history.namings import bearers_of, disguises_in, is_visit
from ...projections.history.timeline import steps
from ...projections.text.map import door_text
from ...projections.text.sentences import condition_phrases
from ..contract.resolving import Past
from ..language.scripts import Line
from ..language.words import quoted
from ..play.lookback import Lookback
from ..play.referee import resolve
from ..table.map.fog import place_revealed
from ..table.piece_names import KNOWN_AS
from ..table.secrets.reveal import DOOR, MET, METER, THING, WHO, is_secret_here, last_named_at, reveal
from ..table.secrets.showing import keeps_secret

SecretKind = Literal[
    "piece", "disguise", "item", "pool", "condition", "meter", "door", "area", "title", "note", "entry"
]

_DOINGS = (ev.Acted, ev.Resolved, ev.Rolled, ev.Paid)


class Secret(Struct):
    kind: SecretKind
    text: str
    line: str
    """Playing it reveals this secret."""
    who: str | None = None
    """The piece whose secret it is."""
    entry: int | None = None
    """The entry that holds the secret, if it is something that a line said or did, or an area."""
    encounter: str | None = None
    """The earlier encounter that it is from. None for what is on the board, or was played in this encounter."""


class _Read(NamedTuple):
    entry: Entry
    events: list[Event]


class UntoldSecrets:
    """The secrets of one branch. `board` is the board at its head."""

    def __init__(self, journal: Journal, lineage: Lineage, board: Board) -> None:
        self._journal, self._lineage, self._board = journal, lineage, board
        self._past = Lookback(journal, lineage.head)
        self._lines = RevealLines(journal, lineage, board, self._past)
        self._start = journal.entries.get(lineage.head).start
        self._titles: dict[int, str | None] = {self._start: None}

    def everything(self) -> list[Secret]:
        """Every secret, by kind, with those of the present before those of the past. The lines play in this order."""
        read = self._read(self._secret_entries)
        keepers = dict.fromkeys(key for _, events in read[::-1] for key in _keepers_in(events))
        found = [secret for piece in self._board.pieces.values() for secret in self._held_by(piece, None)]
        for key in keepers:
            if key in self._board.pieces:
                found += self._left_behind(self._board.pieces[key])
            elif piece := self._past.last_seen(key):
                found += self._of_piece(piece)
        return _in_order([*found, *self._of_table(read), *self._of_entries(read)])

    def about(self, piece: Piece, entries: Iterable[int]) -> list[Secret]:
        """The secrets of one piece, and any in the given entries."""
        return _in_order([*self._of_piece(piece), *self._of_entries(self._read(self._secret_entries & {*entries}))])

    # Pieces

    def _of_piece(self, piece: Piece) -> list[Secret]:
        if piece.id in self._board.pieces:
            return [*self._held_by(piece, None), *self._left_behind(piece)]
        has_any = piece.secret or piece.known_as or any(_things_of(piece, self._board))
        where = self._where(self._past.namings(piece)[-1].entry) if has_any else None
        return [*self._held_by(piece, where), *self._left_behind(piece)]

    def _held_by(self, piece: Piece, where: str | None) -> Iterator[Secret]:
        name, is_here = piece.name, piece.id in self._board.pieces
        if piece.secret:
            guise = f", disguised as {piece.known_as}" if piece.known_as else ""
            text = f"{name} {'is here' if is_here else 'was there'}, unseen{guise}."
            yield Secret("piece", text, self._lines.piece(piece), name, encounter=where)
        if piece.known_as:
            veiled = counts_of(item for item in piece.items if item.veiled)
            loot = f", and has {_stacks(veiled)}" if veiled else ""
            yield Secret("disguise", f"{piece.known_as} is {name}{loot}.", self._lines.name(piece), name, None, where)
        for kind, thing, text in _things_of(piece, self._board):
            yield Secret(kind, text, self._lines.thing(thing, piece), name, encounter=where)

    def _left_behind(self, piece: Piece) -> Iterator[Secret]:
        for disguise in disguises_in(self._past.namings(piece)):
            seen = [naming for naming in disguise.namings if not naming.is_secret]
            if (
                disguise.fate == "left behind"
                and seen
                and not any(self._past.is_told(each.entry, [piece.id]) for each in seen)
            ):
                last = seen[-1]
                text, line = f"{last.disguise} was {last.name}.", self._lines.part_of_entry(last.entry, piece)
                yield Secret("disguise", text, line, piece.name, last.entry, self._where(last.entry))

    # The table

    def _of_table(self, read: list[_Read]) -> Iterator[Secret]:
        for name, gauge in self._board.meters.items():
            if gauge.visibility == "secret":
                text = f"{words(name).capitalize()} stands at {gauge_text(gauge)}."
                yield Secret("meter", text, self._lines.meter(name))
        if (laid := self._board.map) is None:
            return
        for door in laid.doors:
            if door.secret:
                rooms = sorted(rooms_joined(laid, door))
                text = f"{door.name} is a {door_text(door)}{f', by {listed(map(the_room, rooms))}' if rooms else ''}."
                yield Secret("door", text, self._lines.door(door.name))
        marked = {e.area: entry.number for entry, events in read for e in events if isinstance(e, ev.AreaMarked)}
        areas = dict.fromkeys(laid.areas)
        for area in areas:
            if area in marked and replace(area, secret=False) not in areas:
                text = f"The squares from {square(area.first)} to {square(area.last)} are {area.kind}."
                yield Secret("area", text, self._lines.entry(marked[area]), entry=marked[area])

    # Entries

    def _of_entries(self, read: list[_Read]) -> Iterator[Secret]:
        doings: list[int] = []
        for entry, events in read:
            said = next(filter(None, map(_what_is_said, events)), None)
            if not (said or _is_done_unseen(entry, events)) or self._past.is_told(entry.number):
                continue
            if said:
                yield self._entry_secret(*said, entry.number)
            else:
                doings.append(entry.number)
        for step in steps(self._journal, Lineage.of(doings)):
            beats = (beat for beat in step.beats if isinstance(beat.event, _DOINGS) and beat.secret and beat.text)
            text = " ".join(beat.text for beat in beats if beat.event.visibility == "secret")
            yield self._entry_secret("entry", text, step.entry or 0)

    def _entry_secret(self, kind: SecretKind, text: str, number: int) -> Secret:
        return Secret(kind, text, self._lines.entry(number), None, number, self._where(number))

    @cached_property
    def _secret_entries(self) -> set[int]:
        rows = search_index(self._journal).containing("secret", "")
        return {number for _, number, _ in rows if number in self._lineage}

    def _read(self, numbers: Iterable[int]) -> list[_Read]:
        return [_Read(entry, entry.decode_events()) for entry in self._journal.entries.read(Lineage.of(numbers))]

    def _where(self, number: int) -> str | None:
        start = self._journal.entries.get(number).start
        if start not in self._titles:
            events = self._journal.entries.get(start).decode_events()
            self._titles[start] = next((e.name for e in events if isinstance(e, ev.EncounterStarted)), None)
        return self._titles[start]


def _keepers_in(events: list[Event]) -> Iterator[PieceId]:
    """Yield the pieces that these events may have given a secret."""
    for event in events:
        match event:
            case ev.Joined() | ev.Renamed() if not is_visit(event):
                yield event.piece
            case ev.ItemMoved(str(key)) | ev.Tracked(str(key)) | ev.ConditionChanged(key, secret=True):
                yield key
            case _:
                pass


def _things_of(piece: Piece, board: Board) -> Iterator[tuple[SecretKind, str, str]]:
    """The kind, the name and a sentence for each secret item, pool and condition."""
    for item, count in counts_of(item for item in piece.items if item.secret and not item.veiled).items():
        yield "item", item, f"{piece.name} has {_stacks({item: count})}."
    for pool, gauge in piece.pools.items():
        if gauge.visibility == "secret":
            yield "pool", pool, f"{piece.name} has {gauge_text(gauge)} {words(pool)}."
    for condition in piece.secret_conditions:
        yield "condition", condition, f"{piece.name} {condition_phrases(condition, board.labels)[0]}."


def _stacks(counts: dict[str, int]) -> str:
    return listed(stack_text(f"“{name}”", count) for name, count in counts.items())


def _what_is_said(event: Event) -> tuple[SecretKind, str] | None:
    match event:
        case ev.Noted(text, visibility="secret"):
            return "note", text
        case ev.SessionBegan(session) if session.secret and session.title:
            return "title", f"Session {session.number} is “{session.title}”."
        case ev.EncounterStarted(name, number, secret=True):
            return "title", f"Encounter {number} is “{name}”."
        case _:
            return None


def _is_done_unseen(entry: Entry, events: list[Event]) -> bool:
    """Whether an entry is a secret line, or a line by a secret piece.

    An open line in which a secret piece only has some part is neither.
    """
    shown = {event.visibility for event in events if isinstance(event, _DOINGS) and event.told}
    if "secret" not in shown:
        return False
    command = entry.decode_command()
    return command.secret or (command.actor is not None and "public" not in shown)


def _in_order(secrets: list[Secret]) -> list[Secret]:
    """Secrets that one line reveals together are listed as one."""
    by_line: dict[str, Secret] = {}
    for secret in sorted(secrets, key=lambda secret: get_args(SecretKind).index(secret.kind)):
        if (first := by_line.setdefault(secret.line.casefold(), secret)) is not secret:
            first.text += f" {secret.text}"
    return list(by_line.values())


class RevealLines:
    """Words the `reveal` line for each kind of secret: the shortest line that cannot be read as something else."""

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
        return f"{named} {MET.name}={last_named_at(piece, self._past)}"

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
