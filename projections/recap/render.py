"""Rendering a recap in the format that was asked for."""

from collections import deque
from collections.abc import Iterator

from ...journal.journal import Journal
from ...journal.operations import Operation
from ..text.escaping import as_json
from .content import Content, ContentBuilder
from .json_csv import csv_chunks, json_chunks
from .markdown import DISCORD_LIMIT, cut_to_fit, discord_length
from .reader import Reader
from .request import Recap

_UNLIMITED = 10**9
_BRIEF_SIZES = ((40, DISCORD_LIMIT), *((room, 280) for room in (40, 25, 16, 12, 9, 7, 5, 4, 3, 2, 1)), (1, 100))
"""The sizes to try for a brief recap, as items to a list and characters to an item. The first that fits is used."""


def render_chunks(journal: Journal, position: Operation, request: Recap) -> Iterator[str]:
    """The recap in chunks of text, so that a long one need not be held in memory."""
    if request.format == "csv":
        return csv_chunks(Reader(journal, position, request), position.branch, request.gm)
    builder = ContentBuilder(journal, position, request)
    if request.format != "json":
        return _from_template(builder, request)
    if request.short:
        return iter([as_json({"text": "".join(_from_template(builder, request))}), "\n"])
    return json_chunks(builder, position.branch)


def _from_template(builder: ContentBuilder, request: Recap) -> Iterator[str]:
    from .templating import Templates

    templates = Templates(request.templates, html=request.format == "html")
    if request.format == "html":
        from .page import page_values

        return templates.fill("recap.html.j2", **page_values(builder, request, templates.isolate))
    content = _whole_content(builder)
    name = "previously.md.j2" if request.previously else "brief.md.j2" if request.brief else "recap.md.j2"
    if not request.brief:
        return templates.fill(name, recap=content, room=_UNLIMITED, length=_UNLIMITED)
    text = ""
    for room, length in _BRIEF_SIZES:
        text = "".join(templates.fill(name, recap=content, room=room, length=length))
        if discord_length(text) <= DISCORD_LIMIT:
            break
    return iter([cut_to_fit(text)])


def _whole_content(builder: ContentBuilder) -> Content:
    deque(builder.moments(), maxlen=0)
    return builder.finish()
