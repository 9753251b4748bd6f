"""Escaping text for Markdown, so that GitHub, Obsidian and Discord show it as typed, and Discord's length limit."""

import re

from ..text.escaping import escape_controls

DISCORD_LIMIT = 2000

# Only what could be markup where it stands is escaped, so that the raw text reads well too.
_MARKUP = re.compile(
    r"""
      [*`\[\]|~$]
    | \\(?![A-Za-z0-9])
    | (?<![A-Za-z0-9])_ | _(?![A-Za-z0-9])
    | <(?!\ )                           # HTML, and Discord's mentions and timestamps
    | &(?=\#?\w+;)
    | (?<![\w&])\# | (?<!\w)\^(?=\w)    # headings, and Obsidian's tags and block ids
    | =(?==) | (?<==)= | %(?=%) | (?<=%)%  # Obsidian's highlights and comments
    | :(?=//) | (?<=\b[Ww]{3})\.        # bare links
    | :(?=[a-z_+-][\w+-]*:)             # emoji
    | ^[-+>=]
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^([0-9]+)([.)])(?= |$)")
# A backslash does not stop a ping, but a zero-width space does.
_MENTION = re.compile(r"@(?=[\w&!])")


def escaped(text: str) -> str:
    """The text with all that could be read as markup escaped. It is safe at the start of a line or within one."""
    text = _MARKUP.sub(r"\\\g<0>", escape_controls(text).strip())
    return _MENTION.sub("@\u200b", _LIST_NUMBER.sub(r"\1\\\2", text))


def discord_length(text: str) -> int:
    """The text's length as Discord counts it, in UTF-16 units, so that an emoji counts twice."""
    return len(text.encode("utf-16-le", "replace")) // 2


def cut_to_fit(text: str) -> str:
    """The text, cut short with an ellipsis if it is too long for one Discord message."""
    if discord_length(text) <= DISCORD_LIMIT:
        return text
    start = text.encode("utf-16-le", "replace")[: 2 * (DISCORD_LIMIT - 2)].decode("utf-16-le", "ignore")
    return start.rstrip("\\") + "…\n"
