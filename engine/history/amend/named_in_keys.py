"""Keeping `known_by.NAME=`, `noticed_by=NAME` and a stat such as `partner=NAME` on the pieces that they meant.

A command holds every other piece by its id. These names are stored as typed, so after an amend they could mean other
pieces.
"""

from contextlib import suppress

from msgspec.structs import replace

from ....journal.commands import Change, Command
from ....journal.errors import Refusal
from ....journal.pieces import Piece
from ....projections.board import Board
from ...contract import PieceRef
from ...language.groups import read_list
from ...language.names import Names
from ...rules.registry import system_named
from ...table.observers import KNOWN_BY, NOTICED_BY, is_known_by, known_by_key


def with_same_pieces(command: Command, old: Board, new: Board) -> Command:
    """Return the command with the names in its keys fitted to the new board. Refuse it if such a piece is not there."""
    if not command.changes:
        return command
    return replace(command, changes=tuple([_change(change, old, new) for change in command.changes]))


def _change(change: Change, old: Board, new: Board) -> Change:
    if is_known_by(change.key):
        in_full = {known_by_key(piece.name): piece.name for piece in old.pieces.values()}
        typed = in_full.get(change.key.replace(" ", "_"), change.key.removeprefix(f"{KNOWN_BY}.").replace("_", " "))
        now = _respelled(typed, old, new)
        return change if now == typed else replace(change, key=known_by_key(now))
    if change.text and _holds_pieces(change.key, old):
        return replace(change, text=_respelled(change.text, old, new))
    return change


def _holds_pieces(key: str, board: Board) -> bool:
    if key == NOTICED_BY:
        return True
    rules, _, stat = key.rpartition(".")
    with suppress(Refusal):  # before the dot stands a pool, or rules that are not installed
        sheets = system_named(rules or board.labels.rules).sheets.values()
        return any(isinstance(sheet.fields.get(stat), PieceRef) for sheet in sheets)
    return False


def _respelled(typed: str, old: Board, new: Board) -> str:
    """Fit a name or a list of names to the new board. A group, or a name that still means its piece, stays as typed."""
    parts: list[str] = []
    for part in [typed] if Names(old).is_exact(typed) else typed.split(","):
        meant = _piece_named(part, old)
        if meant and meant.id not in new.pieces:
            raise Refusal(f"{meant.name} is not on the board.", "It was never added, or has been removed.")
        now = meant and new.pieces[meant.id]
        parts.append(now.name if now and now is not _piece_named(part, new) else part)
    return ",".join(parts)


def _piece_named(typed: str, board: Board) -> Piece | None:
    names = Names(board)
    with suppress(Refusal):
        if names.is_exact(typed):
            return names.find(typed)
        named = read_list(names, typed)
        return named.pieces[0] if named.pieces and not named.groups else None
    return None
