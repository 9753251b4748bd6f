"""Refusing an option that a table command does not have, before it can be taken for a name or a file."""

import re
from collections.abc import Collection

from ...journal.branches import DASHES
from ...journal.errors import Refusal
from ...journal.shell import QUOTED_ARGUMENT
from ...journal.text import near_misses
from ..language.words import QUOTES

_QUOTED = re.compile(rf"(?<!\S){QUOTED_ARGUMENT.pattern}|[{QUOTES}][^{QUOTES}]*[{QUOTES}]")
_OPTION = re.compile(rf"(?<!\S)([{DASHES}]+)([^\W\d_][\w-]*)")
_NOTE = re.compile(r"(?<!\S)note\s", re.IGNORECASE)
_DELETING = ("d", "D", "delete", "remove", "rm", "discard")
_LIKE = 0.8
"""How similar a word must be to an option, from 0 to 1, to count as a slip for it."""
_LIKE_IN_PROSE = 0.92
"""The stricter limit after a dash that prose also uses: `—dryrun` is a slip, but `—they` is no slip for `--then`."""


def refuse_unknown_options(text: str, known: Collection[str], form: str, *, in_a_line: bool) -> None:
    """Refuse any unknown option in `text`, which follows a command whose usage is `form`.

    A word in quotes is never an option. A line's own words can begin with a dash, and so can anything in a note. There,
    only a word that is close to one of the `known` options is taken for a slip.
    """
    text = _QUOTED.sub('""', text)
    for found in _OPTION.finditer(text):
        typed, dashes, word = found.group(0, 1, 2)
        if typed in known:
            continue
        likeness = _LIKE_IN_PROSE if in_a_line and dashes != "--" else _LIKE
        meant = near_misses(f"--{word}", [option for option in known if option.startswith("--")], likeness)[:1]
        may_be_text = in_a_line and (dashes != "--" or _NOTE.search(text, 0, found.start()))
        if meant or not may_be_text:
            command = form.split()[0]
            raise Refusal(f"{command} has no option {typed}.", _hint(command, word, meant, form), word=typed)


def _hint(command: str, word: str, meant: list[str], form: str) -> str:
    if meant:
        return f"Did you mean {meant[0]}? If it is part of a name or a line, put that in quotes."
    if command == "branch" and word in _DELETING:
        return "`discard NAME` throws a what-if away."
    return f"The form is `{form}`."
