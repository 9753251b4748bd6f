"""Changing pieces' ids in stored JSON. Format 1 made ids from entry numbers, so two copies can have the same ids."""

import re
from collections.abc import Mapping
from typing import Any, cast

from ...table.notes import TEXT

_ID = re.compile(r"([\w-]+)(\.\d+(?:#\d+)?)")
"""Matches a piece's id, as its stem and its index. The key of a typed roll can also end in `#2` or the like."""

_IN_EVENTS = {"piece", "other", "others", "during", "id", "noticed_by", "known_by", "bearings", "sheets", "memo"}
"""The fields of events that can hold ids. A stat or a memo can hold one at any depth, so all of it is searched."""
_IN_COMMANDS = {"actor", "actors", "targets", "groups", "scoped", "dice", "source", "places"}

Stems = Mapping[str, str]
"""The new stem for each old one. A stem is the part of a piece's id that comes from its command."""


def in_events(events: list[dict[str, Any]], stems: Stems) -> list[dict[str, Any]]:
    return [_in_record(event, stems) for event in events]


def in_command(command: dict[str, Any], stems: Stems) -> dict[str, Any]:
    changed = {key: _anywhere(value, stems) for key, value in command.items() if key in _IN_COMMANDS}
    if values := command.get("values"):
        changed["values"] = {key: v if key == TEXT.name else _anywhere(v, stems) for key, v in values.items()}
    return command | changed


def _in_record(record: dict[str, Any], stems: Stems) -> dict[str, Any]:
    """Change the ids in an event, or in a piece that an event carries."""
    keys = _IN_EVENTS | {"before", "after"} if record.get("type") == "stat_set" else _IN_EVENTS
    changed = {key: _anywhere(value, stems) for key, value in record.items() if key in keys}
    if "record" in record:
        changed["record"] = _in_record(record["record"], stems)
    if "party" in record:
        changed["party"] = in_events(record["party"], stems)
    return record | changed


def _anywhere(value: object, stems: Stems) -> object:
    if isinstance(value, str):
        found = _ID.fullmatch(value)
        return stems[found[1]] + found[2] if found and found[1] in stems else value
    if isinstance(value, list):
        return [_anywhere(item, stems) for item in cast(list[object], value)]
    if isinstance(value, dict):
        return {_anywhere(k, stems): _anywhere(v, stems) for k, v in cast(dict[str, object], value).items()}
    return value
