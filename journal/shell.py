"""Commands that Footfall prints: quoting their arguments for a shell, and reading them when they are pasted back."""

import os
import re
import shlex

_NEEDS_NO_QUOTES = re.compile(r"[\w./:=+-]+")
_VARIABLE_NAME = re.compile(r"(?<=%)([\w=]+)(?=[^%:]*[%:])")
_BACKSLASHES_BEFORE_A_QUOTE = re.compile(r'(\\+)(?="|\Z)')

_IN_CMD_QUOTES = r'"((?:[^"]|"")*+)"'
_CMD_ARGUMENT = rf'{_IN_CMD_QUOTES}(?:(?<=%")[\w=]+{_IN_CMD_QUOTES})*'
_SH_ARGUMENT = r"""'[^']*'(?:"'"'[^']*')*"""
QUOTED_ARGUMENT = re.compile(rf"(?:{_CMD_ARGUMENT}|{_SH_ARGUMENT})(?!\S)")
"""Matches one argument as it is quoted for either sh or cmd.exe."""


def for_shell(text: str) -> str:
    """Quote one argument for this system's shell."""
    return for_cmd(text) if os.name == "nt" else for_sh(text)


def for_sh(text: str) -> str:
    """Quote one argument for sh. Double quotes are used where they are safe, since every shell knows them."""
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    return shlex.quote(text) if set(text) & set('"$`\\!') else f'"{text}"'


def for_cmd(text: str) -> str:
    """Quote one argument for cmd.exe.

    It expands %NAME% even between quotes, so the name is left outside them, as in "a %"NAME"% b".
    """
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    parts = _VARIABLE_NAME.split(text)
    parts[::2] = map(_in_cmd_quotes, parts[::2])
    return "".join(parts)


def _in_cmd_quotes(text: str) -> str:
    """Put text in double quotes, and double each quote within it.

    A backslash would not do: cmd.exe takes the quote after it as the closing one, and obeys an & that follows.
    """
    return '"' + _BACKSLASHES_BEFORE_A_QUOTE.sub(r"\1\1", text).replace('"', '""') + '"'


def from_shell(argument: str) -> str:
    """The text of one quoted argument. Anything else is returned as it is."""
    if not QUOTED_ARGUMENT.fullmatch(argument):
        return argument
    if argument.startswith("'"):
        return shlex.split(argument)[0]
    return re.sub(_IN_CMD_QUOTES, lambda part: _out_of_cmd_quotes(part[1]), argument)


def _out_of_cmd_quotes(text: str) -> str:
    return _BACKSLASHES_BEFORE_A_QUOTE.sub(lambda run: run[0][::2], text.replace('""', '"'))
