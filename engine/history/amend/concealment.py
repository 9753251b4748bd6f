"""Keeping a line's `secret` and its disguise when it is reworded, so that an amend shows players nothing by accident.

The GM can still drop either on purpose: by an edit that changes nothing else, or by `known_as=` with no value.
"""

from collections.abc import Iterator

from ....journal import events as ev
from ....journal.commands import Command
from ....journal.entries import Entry
from ....journal.errors import Refusal
from ....journal.events import Event
from ....journal.pieces import PieceId
from ....journal.text import fold_text
from ....projections.board import Board
from ....projections.players.view import seen_as
from ...language.opening import count_prefixes
from ...language.scripts import Line
from ...language.words import Word, keyword, quoted, split
from ...play.referee import resolve
from ...table.piece_names import KNOWN_AS
from ...table.pieces import AGAIN


def kept_hidden(entry: Entry, line: str, typed: str, board: Board) -> str:
    """Add to the line that replaces an entry whatever hid that entry from players. `typed` is the line or its patch."""
    command, old, new = entry.decode_command(), split(entry.line), split(line)
    secret, disguise = command.secret, _disguise_in(command)
    drops_disguise = any(_is_disguise(word) and not word.text for word in split(typed))
    if disguise and drops_disguise:
        new = _undisguised(new)
        line = " ".join(word.raw for word in new)
    if _folded_words(new) == _folded_words(old):
        return line
    if _folded_words(new) == _folded_words(_undisguised(old)) and _prefixes(new) <= _prefixes(old):
        return line
    if (disguise or AGAIN.of(command.values)) and (reworded := _rewording(command, line, board)):
        if AGAIN.of(command.values) and not AGAIN.of(reworded.values):  # `again` may be what hid the piece
            returned = next(event.record for event in entry.decode_events() if isinstance(event, ev.Joined))
            secret, disguise = returned.secret, returned.known_as
        if disguise and not drops_disguise and not _disguise_in(reworded):
            line = f"{line} {KNOWN_AS.name}={quoted(disguise)}"
    return f"secret {line}" if secret and "secret" not in _prefixes(new) else line


def unmasks(old: list[Event], new: list[Event]) -> bool:
    """Whether the new events give players the name of a piece that the old ones kept from them."""
    hidden = {key for key, is_known in _namings(old) if not is_known}
    return any(is_known and key in hidden for key, is_known in _namings(new))


def _namings(events: list[Event]) -> Iterator[tuple[PieceId, bool]]:
    for event in events:
        if isinstance(event, ev.Joined) and event.visibility != "gm":
            yield event.piece, seen_as(event.record) == event.record.name
        elif isinstance(event, ev.Renamed):
            yield event.piece, event.seen_after == event.after


def _rewording(old: Command, line: str, board: Board) -> Command | None:
    """Return the new line's command if it has the same verb and targets as the old one, or else None."""
    try:
        new = resolve(Line(line), board, old.id)
    except Refusal:  # the same refusal comes when the line is played
        return None
    return new if (new.verb, new.targets) == (old.verb, old.targets) else None


def _disguise_in(command: Command) -> str:
    given = (change.text or "" for change in command.changes if change.key == KNOWN_AS.name)
    return next(given, KNOWN_AS.of(command.values))


def _undisguised(words: list[Word]) -> list[Word]:
    return [word for word in words if not _is_disguise(word)]


def _is_disguise(word: Word) -> bool:
    return keyword(word.key) == KNOWN_AS.name


def _prefixes(words: list[Word]) -> set[str]:
    return {word.folded for word in words[: count_prefixes(words)]}


def _folded_words(words: list[Word]) -> list[str]:
    return [fold_text(word.raw) for word in words[count_prefixes(words) :]]
