"""Export and import of a journal as JSON Lines: a header, every picture, every entry, then every operation."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Raw, Struct
from msgspec.structs import astuple

from .decoding import JSON_ERRORS
from .entries import Entry
from .errors import Damage, FileError
from .files import replacing, reporting
from .integrity import checked_entries, checked_operations
from .journal import Journal
from .operations import Operation, OperationKind
from .pictures import hash_of
from .progress import Progress
from .schema import FORMAT

LONGEST_ROW = 20_000_000
_AGAIN = "Export it again from the journal. Its hashes cover every value, and the order of keys."

_Number = Annotated[int, Meta(ge=0, le=2**40)]


class _Header(Struct, tag="footfall"):
    format: int
    last_entry: _Number = 0
    head_hash: str = ""


class _PictureRow(Struct, tag="picture"):
    hash: str
    data: bytes


class _EntryRow(Struct, tag="entry"):
    number: _Number
    parent: _Number
    start: _Number
    depth: _Number
    stretch: _Number
    at: str
    line: str
    command: Raw
    events: Raw
    hash: str


class _OperationRow(Struct, tag="operation"):
    number: _Number
    kind: OperationKind
    branch: str
    head: _Number
    undo: _Number
    redo: _Number
    prior: _Number
    written: _Number
    at: str
    detail: str
    hash: str


def export(journal: Journal, path: Path, progress: Progress) -> int:
    """Write the journal as it stands at this moment, and return the number of entries."""
    now = journal.operations.current()
    encode = msgspec.json.encode
    count = 0
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(encode(_Header(journal.database.format(), now.written, now.hash)) + b"\n")
        for picture in journal.pictures.sound():
            file.write(encode(_PictureRow(hash_of(picture), picture)) + b"\n")
        for entry in checked_entries(journal, now.written):
            # The stored JSON goes out byte for byte, so the hashes still hold.
            file.write(encode(_EntryRow(*entry[:7], Raw(entry.command), Raw(entry.events), entry.hash)) + b"\n")
            count += 1
            progress(entry.number, now.written)
        for operation in checked_operations(journal, now.number):
            file.write(encode(_OperationRow(*operation)) + b"\n")
    return count


def import_into(journal: Journal, path: Path, progress: Progress) -> None:
    """Fill an empty journal, checking every row against its hash."""
    rows = _rows(path)
    _, header = next(rows, (0, None))
    if not isinstance(header, _Header):
        raise _no_export(path)
    if header.format > FORMAT:
        raise FileError(f"{path} is in a newer format ({header.format}).", "Upgrade Footfall to import it.")
    entry_hash = head_hash = ""
    for place, row in rows:
        if isinstance(row, _EntryRow):
            entry = _entry_in(row, entry_hash)
            if entry is None:
                raise Damage(f"{path} is damaged: entry {row.number}, on line {place}, was altered.", _AGAIN)
            journal.entries.add([entry])
            entry_hash = entry.hash
            progress(entry.number, header.last_entry)
        elif isinstance(row, _PictureRow):
            if hash_of(row.data) != row.hash:
                hint = f"{_AGAIN} Without that line it imports, and the map has no picture."
                raise Damage(f"{path} is damaged: the picture on line {place} was altered.", hint)
            journal.pictures.add(row.data)
        else:
            operation = Operation._make(astuple(row)) if isinstance(row, _OperationRow) else None
            if operation is None or not journal.operations.is_next(operation):
                raise Damage(f"{path} is damaged: line {place} does not follow from those before it.", _AGAIN)
            journal.operations.add([operation])
            head_hash = operation.hash
    if not head_hash or head_hash != header.head_hash:
        raise Damage(f"{path} is cut short: it does not end where its header says.", _AGAIN)


def _entry_in(row: _EntryRow, previous_hash: str) -> Entry | None:
    """The entry in a row, or None if it fails its hash.

    Another JSON tool may have added spaces and escapes, so the row is also tried with its JSON made compact again.
    """
    for restore in (bytes, _compact):
        command, events = (restore(part).decode() for part in (row.command, row.events))
        entry = Entry._make((*astuple(row)[:7], command, events, row.hash))
        if entry.follows(previous_hash):
            return entry
    return None


def _compact(json: Raw) -> bytes:
    try:
        return msgspec.json.encode(msgspec.json.decode(json))
    except JSON_ERRORS:
        return b""


def _rows(path: Path) -> Iterator[tuple[int, object]]:
    decoder = msgspec.json.Decoder(_Header | _PictureRow | _EntryRow | _OperationRow)
    for index, (place, line) in enumerate(_lines(path)):
        try:
            yield place, decoder.decode(line)
        except JSON_ERRORS as error:
            if index == 0:
                raise _no_export(path) from error
            if not line.endswith("\n") and len(line) < LONGEST_ROW:
                raise Damage(f"{path} is cut short, in line {place}.", _AGAIN) from error
            raise Damage(f"{path} is damaged at line {place}: {error}.", _AGAIN) from error


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number.

    A byte that is not UTF-8 is replaced, so that its row fails its hash and the error can name the row.
    """
    with reporting(path, "read"), path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = enumerate(iter(lambda: file.readline(LONGEST_ROW), ""), 1)
        yield from ((place, line) for place, line in lines if line.strip())


def _no_export(path: Path) -> FileError:
    return FileError(f"{path} is not a Footfall export.", "`footfall export -o FILE.jsonl` writes one, in UTF-8.")
