"""An error as its cause and its hint, with the word at fault pointed out."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from ....engine import FootfallError, Refusal, word_span
from ....projections.text.escaping import escape_controls
from ...output import plain

_POINTED_WIDTH = 200


def error_lines(error: FootfallError) -> list[Text]:
    place = f"{error.place}: " if isinstance(error, Refusal) and error.place else ""
    lines = [Text.assemble(("Error: ", "bold red"), plain(place + error.cause))]
    if isinstance(error, Refusal) and 0 < len(error.line) <= _POINTED_WIDTH and (place or error.word):
        lines += _pointed_at(error)
    first, *more = error.hint.split("\n")
    if first:
        lines += [Text.assemble(("Hint: ", "bold cyan"), plain(first)), *map(plain, more)]
    return lines


def _pointed_at(refusal: Refusal) -> Iterator[Text]:
    """The line, with carets under the word at fault."""
    yield plain(f"  {refusal.line}")
    if span := word_span(refusal):
        start, end = span
        indent = cell_len(escape_controls(refusal.line[:start]))
        width = cell_len(escape_controls(refusal.line[start:end]))
        yield Text(f"  {' ' * indent}{'^' * width}", "red")
