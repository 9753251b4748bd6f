"""Telling the words of a note from options, when a shell has cut the line into arguments.

    footfall do -j a.footfall note use --json here --json
                └─ options ─┘      └─── words ───┘ └ option

Options stand before the note or at its very end. What could be either is refused.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import typer
from typer.core import TyperOption

from ..engine import opens_a_note
from ..journal.files import SUFFIX
from ..journal.text import listed
from .help import HelpCommand
from .output import show_notice

_END_OF_OPTIONS = "--"
_JOURNAL = ("-j", "--journal")


class LineCommand(HelpCommand):
    """A command whose last argument is a line to store."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:  # parsing is resilient during shell completion
            parameters = self.get_params(ctx)
            options = [each for each in parameters if isinstance(each, TyperOption)]
            takes_value = {name: not option.is_flag for option in options for name in option.opts}
            args = _with_note_last(args, _Options(takes_value), before_line=len(parameters) - len(options) - 1)
        return super().parse_args(ctx, args)


class _Options:
    def __init__(self, takes_value: Mapping[str, bool]) -> None:
        self.takes_value = takes_value

    def length(self, arguments: Sequence[str], at: int) -> int:
        """How many arguments the option at position `at` takes up, or 0 if that argument is no option."""
        name, equals, _ = (argument := arguments[at]).partition("=")
        if argument in self.takes_value:
            return 1 + self.takes_value[argument]
        return int(bool(equals and self.takes_value.get(name)) or _names_a_journal([argument]))

    def start_of_last(self, arguments: Sequence[str]) -> int:
        """The position at which the options at the end of the arguments begin."""
        starts = {len(arguments)}
        for at in reversed(range(len(arguments))):
            if (length := self.length(arguments, at)) and at + length in starts:
                starts.add(at)
        return min(starts)


def _with_note_last(arguments: list[str], options: _Options, before_line: int) -> list[str]:
    """Reorder the arguments as the options, `--`, then the line's words. A line that is no note stays as it is."""
    first, words, at = list[str](), list[str](), 0
    while not opens_a_note(words[before_line:]):
        if at >= len(arguments) or arguments[at] == _END_OF_OPTIONS:
            return arguments
        length = options.length(arguments, at) or int(arguments[at].startswith("-j"))  # no note has begun yet
        (first if length else words).extend(taken := arguments[at : at + (length or 1)])
        at += len(taken)
    end = at + options.start_of_last(arguments[at:])
    text, last = arguments[at:end], arguments[end:]
    _refuse_if_ambiguous(text, last, options)
    if kept := [f"“{word}”" for place, word in enumerate(text) if options.length(text, place)]:
        show_notice(f"Taken as part of the note: {listed(kept)}. Options go before the line or at its very end.")
    return [*first, *last, _END_OF_OPTIONS, *words, *text]


def _refuse_if_ambiguous(text: list[str], last: list[str], options: _Options) -> None:
    doubtful = [word for place, word in enumerate(text) if _names_a_journal(text[place : place + 2])]
    doubtful += [word for word in text[-1:] if word in options.takes_value]  # its value may have been forgotten
    doubtful += last[:1] if text[-1:] == [_END_OF_OPTIONS] else []
    doubtful += [word for word in last if text and word in ("--help", "--drop")]  # either would lose the whole note
    if doubtful:
        raise typer.BadParameter(
            f"“{doubtful[0]}” could be an option or a word of the note."
            " Put an option before the line, or put the whole line in quotes."
        )


def _names_a_journal(arguments: Sequence[str]) -> bool:
    """Whether the arguments begin by naming a journal.

    `-j FILE`, `-jFILE` and `--journal=FILE` do, but `-j for` and `-just` do not.
    """
    option, *rest = arguments
    attached = option.removeprefix("--journal=") if option.startswith("--") else option.removeprefix("-j")
    file = "".join(rest) if option in _JOURNAL else attached if attached != option else ""
    return file.lower().endswith(SUFFIX) or os.path.isfile(file)  # noqa: PTH113 (Path fails on a long word)
