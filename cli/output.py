"""Writing to the terminal. People's words go out as `Text` made by `plain`, so they are never markup or control."""

import re
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.text import Text

from ..journal.errors import FootfallError, Refusal
from ..journal.operations import MAIN
from ..journal.progress import Progress
from ..projections.escaping import as_json, escape_controls

_POINTED_WIDTH = 200


@cache
def console(*, errors: bool = False) -> Console:
    return Console(stderr=errors, markup=False, emoji=False, highlight=False)


def plain(text: str, style: str = "") -> Text:
    return Text(escape_controls(text), style)


def show(*parts: RenderableType) -> None:
    for part in parts:
        if isinstance(part, str):
            show_lines([plain(part)])
        elif isinstance(part, Text):
            show_lines([part])
        else:
            console().print(part)


def show_lines(lines: Iterable[Text], *, errors: bool = False) -> None:
    """Into a pipe, lines go unwrapped and unstyled, which suits `grep` and is far quicker."""
    out = console(errors=errors)
    if not out.is_terminal:
        out.file.writelines(f"{line.plain}\n" for line in lines)
        return
    for line in lines:
        indent = min(len(line.plain) - len(line.plain.lstrip()), out.width // 2)
        for part in line[indent:].wrap(out, out.width - indent):
            out.print(" " * indent, part, sep="", soft_wrap=True)


def show_json(data: object) -> None:
    print(as_json(data))


def show_json_list(items: Iterable[object]) -> None:
    """One item at a time, so a long list takes no memory."""
    opening = "["
    for item in items:
        sys.stdout.write(f"{opening}{as_json(item)}")
        opening = ",\n"
    print("[]" if opening == "[" else "]")


def what_if(branch: str) -> Text:
    return plain(f"What-if “{branch}”: the real game is on {MAIN}.", "bold magenta")


def show_branch(branch: str, *, errors: bool = False) -> None:
    """Off main, every reply says so. Beside JSON or a document, it does on standard error."""
    if branch.casefold() != MAIN:
        show_lines([what_if(branch)], errors=errors)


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


def word_span(refusal: Refusal) -> tuple[int, int] | None:
    """Where in its line a refusal's word stands: as a whole word if possible, and the last such."""
    if not refusal.word:
        return None
    word = re.escape(refusal.word)
    for pattern in (rf"(?<!\w){word}(?!\w)", word):
        if found := list(re.finditer(pattern, refusal.line, re.IGNORECASE)):
            return found[-1].span()
    return None


def show_error(error: FootfallError) -> None:
    for line in error_lines(error):
        console(errors=True).print(line, soft_wrap=True)


@contextmanager
def progress_bar(label: str) -> Generator[Progress]:
    """Shown only on a terminal."""
    if not console(errors=True).is_terminal:
        yield lambda done, total: None
        return
    from rich.progress import Progress as Bar

    with Bar(console=console(errors=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
