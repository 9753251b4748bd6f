"""Markdown, such as a recap, for reading in the terminal."""

import sys

from ....projections.text.escaping import escape_controls
from ...output import console

_READING_WIDTH = 100


def show_markdown(text: str) -> None:
    """Laid out on a terminal, and as it is into a pipe."""
    lines = (f"{escape_controls(line)}\n" for line in text.removesuffix("\n").split("\n"))
    if not console().is_terminal:
        sys.stdout.writelines(lines)
        return
    from rich.markdown import Markdown

    console().print(Markdown("".join(lines), hyperlinks=False), width=min(console().width, _READING_WIDTH))
