"""Jinja templates, built in or the GM's own. All run in a sandbox, and all that they print is escaped."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from traceback import extract_tb
from typing import Any, Self

import jinja2
from jinja2.filters import do_indent
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from ...journal.errors import FileError, Refusal
from ...journal.files import creating, reporting
from ...journal.text import listed
from ..text.bidi import Isolator
from ..text.escaping import escape_controls
from .markdown import escaped
from .passages import Passage, emphasis_spans

BUILT_IN = Path(__file__).with_name("templates")
_COPY_HINT = "`footfall recap --copy-templates DIR` gives you ours to start from."


def built_in_names() -> list[str]:
    return sorted(path.name for path in BUILT_IN.iterdir() if path.suffix in (".j2", ".css", ".js"))


def copy_templates(folder: Path) -> list[Path]:
    """Copy the built-in templates into a folder, for a GM to change. Nothing is written over."""
    copies = [folder / name for name in built_in_names()]
    with reporting(folder, "write to"):
        if taken := [str(copy) for copy in copies if copy.exists()]:
            raise FileError(f"{taken[0]} already exists.", "Choose a new folder: Footfall never writes over it.")
        folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as all_written:
        for copy in copies:
            all_written.enter_context(creating(copy)).write_bytes((BUILT_IN / copy.name).read_bytes())
    return copies


class Templates:
    def __init__(self, folder: Path | str | None, *, html: bool = False) -> None:
        self._folder = None if folder is None else _checked(Path(folder))
        self.isolate = Isolator()
        ours = jinja2.FileSystemLoader(BUILT_IN)
        theirs = [jinja2.FileSystemLoader(self._folder, encoding="utf-8-sig")] if self._folder else []
        self._environment = ImmutableSandboxedEnvironment(
            loader=jinja2.ChoiceLoader([*theirs, ours, jinja2.PrefixLoader({"footfall": ours})]),
            autoescape=html,
            finalize=self._isolated_html if html else _in_markdown,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters.update(_HTML_FILTERS if html else _MARKDOWN_FILTERS)

    def fill(self, name: str, **values: object) -> Iterator[str]:
        try:
            yield from self._environment.get_template(name).generate(values)
        except Exception as error:  # a template is a program, and can fail in any way
            if self._folder is None:
                raise
            raise Refusal(f"{self._place(name, error)} cannot be used: {_reason(error)}", _COPY_HINT) from error

    def _isolated_html(self, value: object) -> object:
        shown = _in_html(value)
        return self.isolate(shown) if type(shown) is str else shown

    def _place(self, name: str, error: Exception) -> str:
        """Say where in the GM's template an error arose. Jinja puts its templates' lines into the traceback."""
        frames = [frame for frame in extract_tb(error.__traceback__) if Path(frame.filename).parent == self._folder]
        return f"Line {frames[-1].lineno} of {frames[-1].filename}" if frames else f"The template {name}"


def _checked(folder: Path) -> Path:
    with reporting(folder, "read"):
        held = {path.name for path in folder.iterdir()}
    if held.isdisjoint(built_in_names()):
        raise FileError(f"{folder} holds none of {listed(built_in_names())}.", _COPY_HINT)
    return folder


def _reason(error: Exception) -> str:
    reason = f"there is no {error.name}" if isinstance(error, jinja2.TemplateNotFound) else str(error)
    return f"{(reason or type(error).__name__).rstrip('.')}."


class _Markdown(Markup):
    """Text that is ready to print as Markdown. Jinja's own `Markup` is ready for HTML, and so is escaped as text."""

    __slots__ = ()

    @classmethod
    def escape(cls, s: Any, /) -> Self:
        """Escape text for Markdown. `Markup` calls this on all that is added to it, so the outer spaces are kept."""
        if isinstance(s, cls):
            return s
        text = str(s)
        before, words, after = text.partition(text.strip()) if text.strip() else (text, "", "")
        return cls(before + escaped(words) + after)


def _indented(text: str, *arguments: Any, **options: Any) -> str:
    """The `indent` filter for Markdown. Jinja's own would return `Markup`, which would then be escaped again."""
    indented = do_indent(str(text), *arguments, **options)
    return _Markdown(indented) if isinstance(text, _Markdown) else indented


def _in_markdown(value: object) -> object:
    return value if isinstance(value, _Markdown | int | float) else "" if value is None else escaped(str(value))


def _in_html(value: object) -> object:
    return value if isinstance(value, Markup | int | float) else "" if value is None else escape_controls(str(value))


def _as_html(value: object) -> Markup:
    return Markup.escape(_in_html(value))


def _forced_markdown(value: object) -> Markup:
    return _Markdown(escaped(str(value)))


def _forced_html(value: object) -> Markup:
    return Markup.escape(escape_controls(str(value)))


def _markdown_emphasis(note: object) -> Markup:
    spans = ((_Markdown.escape(text), marked) for text, marked in emphasis_spans(str(note).strip()))
    return _Markdown("".join(f"*{text}*" if marked else text for text, marked in spans))


def _html_emphasis(note: object) -> Markup:
    spans = ((_as_html(text), marked) for text, marked in emphasis_spans(str(note)))
    return Markup("".join(f"<em>{text}</em>" if marked else text for text, marked in spans))


def _markdown_prose(passage: Passage) -> Markup:
    return _markdown_emphasis(passage.text) if passage.kind == "note" else _forced_markdown(passage.text)


def _html_prose(passage: Passage) -> Markup:
    """A passage as HTML. Typed text is isolated, so that a right-to-left name cannot reorder its sentence."""
    if passage.kind == "note":
        return Markup(f"<bdi>{_html_emphasis(passage.text)}</bdi>")
    spans = ((_as_html(text), marked) for text, marked in passage.spans())
    return Markup("".join(f"<bdi>{text}</bdi>" if marked else text for text, marked in spans))


_MARKDOWN_FILTERS = {
    "emphasis": _markdown_emphasis,
    "prose": _markdown_prose,
    "safe": _Markdown,
    "e": _Markdown.escape,
    "escape": _Markdown.escape,
    "forceescape": _forced_markdown,
    "indent": _indented,
}
_HTML_FILTERS = {
    "emphasis": _html_emphasis,
    "prose": _html_prose,
    "e": _as_html,
    "escape": _as_html,
    "forceescape": _forced_html,
}
