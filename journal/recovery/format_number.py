"""Telling a damaged format number from a newer format.

One flipped bit turns 3 into 7, so only the file's content can show which it is.
"""

from contextlib import closing, suppress
from pathlib import Path
from typing import Any, cast, get_args

import msgspec
from msgspec import Struct

from ..commands import Command
from ..database import Database, NotAJournal
from ..decoding import JSON_ERRORS
from ..errors import Damage
from ..events import Event
from ..operations import OperationKind
from ..schema import APPLICATION_ID, FORMAT
from .salvage import Salvage

_NUMBER, _APPLICATION = slice(60, 64), slice(68, 72)
"""Where a file's header holds the format number and the application id."""
_COLUMNS = (
    "SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns"
    " WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite_%'"
)


def stated_format(path: Path) -> int | None:
    """The format number in a file's header, or None if the header is not a journal's."""
    with path.open("rb") as file:
        header = file.read(_APPLICATION.stop)
    is_ours = int.from_bytes(header[_APPLICATION]) == APPLICATION_ID
    return int.from_bytes(header[_NUMBER], signed=True) if is_ours else None


def renumber(copy: Path) -> int | None:
    """Write into a working copy the format number that fits its tables, and return it. None if no number fits."""
    for number in range(FORMAT, 0, -1):
        with copy.open("rb+") as file:
            file.seek(_NUMBER.start)
            file.write(number.to_bytes(4))
        with suppress(Damage, NotAJournal):
            Database.open(copy, "immutable=1").close()
            return number
    return None


def is_all_known(copy: Path, salvage: Salvage) -> bool:
    """Whether this version knows every table, column, operation, event and field in a renumbered copy."""
    with (
        suppress(Damage, NotAJournal),
        closing(Database.open(copy, "immutable=1")) as theirs,
        closing(Database.create(copy)) as ours,
    ):
        if not set(theirs.rows(_COLUMNS)) <= set(ours.rows(_COLUMNS)):
            return False
    entries = (entry for entry, sound in salvage.entries() if sound)
    if not all(_reads_whole(entry.command, Command) and _reads_whole(entry.events, list[Event]) for entry in entries):
        return False
    kinds = {operation.kind for operation, sound in salvage.operations() if sound}
    return bool(kinds) and kinds <= set(get_args(OperationKind))


def _reads_whole(stored: str, shape: Any) -> bool:
    try:
        return _has_every_field(msgspec.json.decode(stored, type=shape), msgspec.json.decode(stored))
    except JSON_ERRORS:
        return False


def _has_every_field(read: Any, stored: Any) -> bool:
    """Whether decoding kept every field of the stored JSON. The decoder silently skips fields that it does not know."""
    if isinstance(read, Struct):
        fields = dict(zip(read.__struct_encode_fields__, msgspec.structs.astuple(read), strict=True))
        keys = stored.keys() - {read.__struct_config__.tag_field}
        return all(key in fields and _has_every_field(fields[key], stored[key]) for key in keys)
    if type(read) is dict:
        return all(map(_has_every_field, cast(dict[str, Any], read).values(), stored.values()))
    return type(read) not in (list, tuple) or all(map(_has_every_field, read, stored))
