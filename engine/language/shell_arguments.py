"""Turning a shell's arguments into a line, and a line into arguments."""

from collections.abc import Sequence

from ...journal.shell import for_shell
from .words import PREFIXES, QUOTES, is_unclosed, keyword, quoted, raw_words, unquoted


def as_arguments(line: str) -> str:
    """Quote each word of a line as one argument for a shell."""
    return " ".join(for_shell(unquoted(word)) for word in raw_words(line))


def join_arguments(arguments: Sequence[str]) -> str:
    """Rebuild the line that several shell arguments mean, now that the shell has taken off their quotes."""
    if len(arguments) == 1:
        return arguments[0]
    parts: list[str] = []
    for index, argument in enumerate(arguments):
        opening = _first_word(parts)
        if opening == "note":
            return " ".join([*parts, *arguments[index:]])
        parts.append(_requoted(argument, opens=not opening, ends=index == len(arguments) - 1))
    return " ".join(parts)


def opens_a_note(arguments: Sequence[str]) -> bool:
    """Whether a line that begins with these shell arguments may be a note, its verb in full or cut short."""
    opening = _first_word(arguments)
    return bool(opening) and "note".startswith(opening)


def _first_word(arguments: Sequence[str]) -> str:
    """Return the first word that is not a prefix."""
    return next((word for word in map(keyword, " ".join(arguments).split()) if word not in PREFIXES), "")


def _requoted(argument: str, *, opens: bool, ends: bool) -> str:
    """Quote an argument of several words, unless it looks like the whole line or brings its own quotes.

    A quote mark that has no partner, as in `10" dagger`, is part of the text.
    """
    key, equals, value = argument.partition("=")
    is_a_line = opens and (ends or equals)
    brings_quotes = not set(QUOTES).isdisjoint(argument) and not is_unclosed(argument)
    if is_a_line or len(argument.split()) < 2 or brings_quotes:
        return argument
    if not equals:
        return quoted(argument)
    scope, dot, name = key.rpartition(".")
    whose = f"{quoted(scope)}." if dot else ""
    return f"{whose}{name}={quoted(value)}"
