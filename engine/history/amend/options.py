"""Reading the options of `amend`, whether a shell has split them into arguments or they were typed on one line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ....journal.errors import Refusal
from ....journal.shell import QUOTED_ARGUMENT, from_shell
from .edits import OPTIONS, Edit, How

FORM = "[N] [LINE] [--drop] [--before LINE] [--then LINE] [--dry-run]"

_ALSO, _DRY_RUN, _JOURNAL = "--also", "--dry-run", "-j"
_HOW: dict[str, How] = {option: how for how, option in OPTIONS.items()}
TAKES = dict.fromkeys([*_HOW, _ALSO], "a line") | {OPTIONS["drop"]: "", _DRY_RUN: "", _JOURNAL: "a file"}
_ENTRY = re.compile(r"#?(\d{1,12})(?:\s+|$)")


class AmendRequest(NamedTuple):
    edits: list[Edit]
    dry_run: bool
    journal: str | None = None
    """The file after `-j`, which a command has if it was copied from a hint."""


def edits_from_options(entry: int, line: str | None, options: Iterable[tuple[str, str]]) -> list[Edit]:
    """Make the edits for an entry. `line` replaces it, and each option has its text, as in ("--then", "Vex spend")."""
    edits = [] if line is None else [Edit(entry, "replace", line)]
    return edits + [Edit.read(text) if name == _ALSO else Edit(entry, _HOW[name], text) for name, text in options]


def read_amend(text: str, default_entry: int) -> AmendRequest:
    """Parse all that follows `amend` on a typed line. An option's text runs to the next option, and needs no quotes."""
    number = _ENTRY.match(text)
    line, options = split_options(text[number.end() :] if number else text, TAKES, f"amend {FORM}")
    entry = int(number[1]) if number else default_entry
    editing = [(name, given) for name, given in options if name not in (_DRY_RUN, _JOURNAL)]
    edits = edits_from_options(entry, line or None, editing)
    if not edits:
        raise Refusal("amend needs a correction.", "For example: `amend 41 roll=3`, or `amend 41 --drop`.")
    return AmendRequest(edits, _DRY_RUN in dict(options), dict(options).get(_JOURNAL))


def split_options(text: str, takes: Mapping[str, str], form: str) -> tuple[str, list[tuple[str, str]]]:
    """Return the text before the first option, and each option with its text.

    `takes` describes the text that each option needs, and is empty for an option that needs none.
    """
    first, *parts = _texts_and_options(text, rf"(?:^|\s)({'|'.join(takes)})(?!\S)")
    options = list(zip(parts[::2], parts[1::2], strict=True))
    for name, given in options:
        if bool(given) != bool(takes[name]):
            raise Refusal(f"{name} takes {takes[name] or 'nothing'} after it.", f"The form is `{form}`.")
    return first, options


def _texts_and_options(rest: str, option: str) -> Iterator[str]:
    """Yield texts and options alternately.

    A text that was copied from a hint may be quoted for a shell, and nothing inside its quotes is an option.
    """
    next_option = re.compile(option)
    while True:
        rest = rest.strip()
        quoted = QUOTED_ARGUMENT.match(rest)
        found = next_option.search(rest, quoted.end() if quoted else 0)
        yield from_shell(rest[: found.start()].rstrip() if found else rest)
        if not found:
            return
        yield found[1]
        rest = rest[found.end() :]
