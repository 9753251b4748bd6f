"""What the options of `amend` mean, whether a shell has cut them into arguments or they were typed on one line."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ....journal.errors import Refusal
from .edits import OPTIONS, Edit, How

FORM = "[N] [LINE] [--drop] [--before LINE] [--then LINE] [--dry-run]"

_ALSO, _DRY_RUN = "--also", "--dry-run"
_HOW: dict[str, How] = {option: how for how, option in OPTIONS.items()}
_TAKES = dict.fromkeys([*_HOW, _ALSO], "a line") | {OPTIONS["drop"]: "", _DRY_RUN: ""}
_ENTRY = re.compile(r"#?(\d{1,12})(?:\s+|$)")


class AmendRequest(NamedTuple):
    edits: list[Edit]
    dry_run: bool


def edits_from_options(entry: int, line: str | None, options: Iterable[tuple[str, str]]) -> list[Edit]:
    """`line` replaces the entry. Each option comes with its text, as in ("--then", "Vex spend")."""
    edits = [] if line is None else [Edit(entry, "replace", line)]
    return edits + [Edit.read(text) if name == _ALSO else Edit(entry, _HOW[name], text) for name, text in options]


def read_amend(text: str, default_entry: int) -> AmendRequest:
    """From all that follows `amend` on a typed line. An option's text runs to the next option, and needs no quotes."""
    number = _ENTRY.match(text)
    line, options = split_options(text[number.end() :] if number else text, _TAKES, f"amend {FORM}")
    entry = int(number[1]) if number else default_entry
    editing = [(name, given) for name, given in options if name != _DRY_RUN]
    edits = edits_from_options(entry, line or None, editing)
    if not edits:
        raise Refusal("amend needs a correction.", "For example: `amend 41 roll=3`, or `amend 41 --drop`.")
    return AmendRequest(edits, dry_run=editing != options)


def split_options(text: str, takes: Mapping[str, str], form: str) -> tuple[str, list[tuple[str, str]]]:
    """What stands before the first option, and each option with its text. `takes` says what each needs, if anything."""
    first, *parts = re.split(rf"(?:^|\s)({'|'.join(takes)})(?!\S)", text)
    options = list(zip(parts[::2], map(_without_outer_quotes, parts[1::2]), strict=True))
    for name, given in options:
        if bool(given) != bool(takes[name]):
            raise Refusal(f"{name} takes {takes[name] or 'nothing'} after it.", f"The form is `{form}`.")
    return _without_outer_quotes(first), options


def _without_outer_quotes(text: str) -> str:
    """A hint quotes a line as a shell needs it, and may be copied from there."""
    text = text.strip()
    return text[1:-1] if text[:1] in ("'", '"') and text[1:].find(text[0]) == len(text) - 2 else text
