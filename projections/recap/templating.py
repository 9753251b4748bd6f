"""Jinja templates, built in or the GM's own. All run in a sandbox, and all that they print is escaped."""

from collections.abc import Iterator
from pathlib import Path
from traceback import extract_tb

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from ...journal.errors import FileError, Refusal
from ...journal.files import creating, reporting
from ...journal.text import listed
from ..escaping import escape_controls
from .markdown import escaped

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
    for copy in copies:
        with creating(copy) as draft:
            draft.write_bytes((BUILT_IN / copy.name).read_bytes())
    return copies


class Templates:
    def __init__(self, folder: Path | str | None, *, html: bool = False) -> None:
        self._folder = None if folder is None else _checked(Path(folder))
        ours = jinja2.FileSystemLoader(BUILT_IN)
        theirs = [jinja2.FileSystemLoader(self._folder, encoding="utf-8-sig")] if self._folder else []
        self._environment = ImmutableSandboxedEnvironment(
            loader=jinja2.ChoiceLoader([*theirs, ours, jinja2.PrefixLoader({"footfall": ours})]),
            autoescape=html,
            finalize=_in_html if html else _in_markdown,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )

    def fill(self, name: str, **values: object) -> Iterator[str]:
        try:
            yield from self._environment.get_template(name).generate(values)
        except Exception as error:  # a template is a program, and can fail in any way
            if self._folder is None:
                raise
            raise Refusal(f"{self._place(name, error)} cannot be used: {_reason(error)}", _COPY_HINT) from error

    def _place(self, name: str, error: Exception) -> str:
        """Jinja puts the lines of its templates into the traceback."""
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


def _in_markdown(value: object) -> object:
    return value if isinstance(value, Markup | int | float) else "" if value is None else escaped(str(value))


def _in_html(value: object) -> object:
    return value if isinstance(value, Markup | int | float) else "" if value is None else escape_controls(str(value))
