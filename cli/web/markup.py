"""HTML for the pages. Templates escape all that they print, and can also show the terminal's reports."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import jinja2
from markupsafe import Markup, escape
from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from ...engine import in_quotes
from ...projections.text.bidi import Isolator
from ...projections.text.escaping import escape_controls

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_COLUMNS = 72
_CONSOLE = Console(width=_COLUMNS, markup=False, emoji=False, highlight=False)
_isolated = Isolator()


def as_text(text: str) -> Markup:
    """Users' text as HTML: escaped, with right-to-left runs isolated so that they cannot reorder their neighbours."""
    return escape(_isolated(escape_controls(text)))


def with_code(text: str) -> Markup:
    """A message as HTML, with the text between backticks set as code."""
    runs = text.split("`") if text.count("`") % 2 == 0 else [text]
    return Markup().join(
        Markup("<code>{}</code>").format(as_text(run)) if odd % 2 else as_text(run) for odd, run in enumerate(runs)
    )


def in_span(text: str, classes: str) -> Markup:
    """Users' text inside a span with these classes, or with no span if there are none."""
    return Markup("<span class='{}'>{}</span>").format(classes, as_text(text)) if classes else as_text(text)


def styled(text: Text) -> Markup:
    """Terminal text as HTML. Its styles become classes, since the pages allow no inline style."""
    return _spans(text.render(_CONSOLE)) if text.spans else _span(text.plain, _CONSOLE.get_style(text.style or "none"))


def in_columns(parts: Iterable[RenderableType]) -> Markup:
    """Terminal output as HTML for a `<pre>`, laid out as it would be on a terminal."""
    lines = (line for part in parts for line in _CONSOLE.render_lines(part, pad=False))
    return Markup("\n").join(map(_spans, lines))


def page(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.html.j2").render(values)


@cache
def macros(template: str) -> Mapping[str, Callable[..., str]]:
    """The macros of a template, by name. Each draws one element."""
    module = _templates().get_template(f"{template}.html.j2").module
    return {name: partial(_plain, macro) for name, macro in vars(module).items()}


class MarkupCache(Generic[K, V]):
    """Draws keyed items as markup, and reuses the markup of each item that is the same as on the last call."""

    def __init__(self, draw: Callable[[V], str]) -> None:
        self._draw = draw
        self._last: dict[K, tuple[V, str]] = {}

    def __call__(self, things: Mapping[K, V]) -> dict[K, str]:
        last = self._last
        self._last = {
            key: last[key] if key in last and last[key][0] == thing else (thing, self._draw(thing))
            for key, thing in things.items()
        }
        return {key: drawn for key, (_, drawn) in self._last.items()}


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters: dict[str, Any] = {each.__name__: each for each in (as_text, with_code, in_span, styled, in_quotes)}
    templates.filters.update(filters)
    return templates


def _plain(macro: Callable[..., Markup], *arguments: object, **named: object) -> str:
    return str(macro(*arguments, **named))


def _spans(segments: Iterable[Segment]) -> Markup:
    return Markup().join(_span(segment.text, segment.style) for segment in Segment.simplify(segments))


def _span(text: str, style: Style | None) -> Markup:
    return in_span(text, _classes(style) if style else "")


@cache
def _classes(style: Style) -> str:
    marks = (mark for mark in ("bold", "dim", "italic", "reverse") if getattr(style, mark))
    return " ".join([*marks, *([style.color.name] if style.color else [])])
