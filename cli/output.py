"""Writing to the terminal. Users' text goes through `plain`, so it is never read as markup or control codes."""

import sys
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from functools import cache

from rich.console import Console, RenderableType
from rich.text import Text

from ..engine import MAIN, Progress
from ..projections.text.escaping import as_json, escape_controls

_READING_WIDTH = 100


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
    """Print lines, wrapped to the terminal.

    A pipe gets them unwrapped and unstyled, which suits `grep` and is far quicker.
    """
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
    """Print a JSON list one item at a time, so that a long list is never held in memory."""
    opening = "["
    for item in items:
        sys.stdout.write(f"{opening}{as_json(item)}")
        opening = ",\n"
    print("[]" if opening == "[" else "]")


def show_result(json: bool, data: object, sentence: str) -> None:
    if json:
        show_json(data)
    else:
        show(sentence)


def show_unwrapped(lines: Iterable[Text]) -> None:
    """Print lines on standard error without wrapping them, so that a command in them can be copied whole."""
    for line in lines:
        console(errors=True).print(line, soft_wrap=True)


def notice_lines(notice: str) -> list[Text]:
    return [plain(line, "bold yellow") for line in notice.split("\n")]


def show_notice(notice: str) -> None:
    """Print a notice about the journal's file. It goes to standard error, so that it never spoils JSON."""
    show_unwrapped(notice_lines(notice))


def what_if(branch: str) -> Text:
    return plain(f"What-if “{branch}”: the real game is on {MAIN}.", "bold magenta")


def show_branch(branch: str, *, errors: bool = False) -> None:
    """Say which what-if a reply is about, unless it is about main. Beside JSON or a document, give `errors`."""
    if branch.casefold() != MAIN:
        show_lines([what_if(branch)], errors=errors)


@contextmanager
def progress_bar(label: str) -> Generator[Progress]:
    """Yield a function that reports progress. The bar is drawn only if standard error is a terminal."""
    if not console(errors=True).is_terminal:
        yield lambda done, total: None
        return
    from rich.progress import Progress as Bar

    with Bar(console=console(errors=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def show_markdown(text: str) -> None:
    """Print Markdown. A terminal gets it laid out for reading, and a pipe gets the source."""
    lines = (f"{escape_controls(line)}\n" for line in text.removesuffix("\n").split("\n"))
    if not console().is_terminal:
        sys.stdout.writelines(lines)
        return
    from rich.markdown import Markdown

    console().print(Markdown("".join(lines), hyperlinks=False), width=min(console().width, _READING_WIDTH))
