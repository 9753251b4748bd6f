"""Scripts: files of lines, with the scripts that they include written out in place."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ...journal.errors import FileError, Refusal
from ...journal.files import reporting
from .words import RARE_LINE_ENDS, unquoted, without_invisibles

LARGEST_SCRIPT = 50_000_000
MOST_LINES = 1_000_000
MOST_INCLUDES = 1_000
DEEPEST_INCLUDE = 20

_INCLUDE = re.compile(r"((?:(?:secret|force)\s+)*)include\s+(.+)", re.IGNORECASE)


class Script(NamedTuple):
    text: str
    path: Path | None = None
    """The script's file. Files that its lines name are looked for beside it."""

    @classmethod
    def read(cls, path: Path) -> "Script":
        with reporting(path, "read the script"), path.open("rb") as file:
            return cls.of_stream(file, str(path))._replace(path=path)

    @classmethod
    def of_stream(cls, stream: BinaryIO, name: str) -> "Script":
        data = stream.read(LARGEST_SCRIPT + 1)
        if len(data) > LARGEST_SCRIPT:
            raise FileError(f"{name} is larger than {LARGEST_SCRIPT // 10**6} MB.", "Split it into several scripts.")
        try:
            return cls(data.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise FileError(f"{name} is not UTF-8 text.", "Save it again with the encoding UTF-8.") from error


class Line(NamedTuple):
    text: str
    number: int = 0
    """The line's number in its script, or 0 for a line that was typed alone."""
    path: Path | None = None

    @property
    def place(self) -> str:
        if not self.number:
            return ""
        return f"{self.path}, line {self.number}" if self.path else f"Line {self.number}"

    def file(self, typed: str) -> Path:
        """Find a file that the line names: beside its script if it is there, or else in the working folder."""
        path = Path(unquoted(typed).strip())
        with reporting(path, "find"):
            if path.parts[:1] == ("~",):
                return path.expanduser()
            beside = self.path.parent / path if self.path else path
            return beside if beside.exists() or not path.exists() else path

    def blame(self, refusal: Refusal) -> Refusal:
        """Add this line's text and place to a refusal that has none."""
        refusal.line, refusal.place = refusal.line or self.text, refusal.place or self.place
        return refusal


def lines_of(script: Script) -> list[Line]:
    open_files = (script.path.resolve(),) if script.path else ()
    return _Expansion().expand(_numbered(script, ""), open_files)


def lines_and_faults(script: Script) -> list[Line | Refusal]:
    """Return a script's lines as `lines_of` does, but with a refusal in place of each include that cannot be read."""
    faults: list[tuple[int, Refusal]] = []
    open_files = (script.path.resolve(),) if script.path else ()
    lines: list[Line | Refusal] = [*_Expansion(faults).expand(_numbered(script, ""), open_files)]
    for place, refusal in reversed(faults):
        lines.insert(place, refusal)
    return lines


def is_include(text: str) -> bool:
    return bool(_as_include(text))


def lines_meant_by(text: str, folder: Path | None = None) -> list[Line]:
    """Return the line itself or, for `include`, the lines of its script. Files are looked for first in `folder`."""
    return _Expansion().expand([Line(text, path=folder and folder / "typed")], ())


def _as_include(text: str) -> re.Match[str] | None:
    """Match an `include` line. Text with a line end inside does not match, and is refused when it is played."""
    lines = without_invisibles(text).strip().splitlines()
    return _INCLUDE.fullmatch(lines[0]) if len(lines) == 1 else None


def _numbered(script: Script, prefix: str) -> Iterator[Line]:
    # `splitlines` would do, but would hold all the lines of a huge script before the limit could refuse it.
    text = re.sub(f"[{RARE_LINE_ENDS}]", "\n", script.text.replace("\r\n", "\n").replace("\r", "\n"))
    for number, raw in enumerate(io.StringIO(text), 1):
        line = raw.strip().removeprefix("\ufeff").lstrip()
        if without_invisibles(line).lstrip()[:1] not in ("", "#"):
            yield Line(prefix + line, number, script.path)


class _Expansion:
    """Writes out a script's includes. The limits apply to the script and all that it includes, together."""

    def __init__(self, faults: list[tuple[int, Refusal]] | None = None) -> None:
        """If `faults` is given, a file that cannot be read is skipped, and noted there with the number of lines before
        it.
        """
        self._lines: list[Line] = []
        self._faults = faults
        self._includes = count(1)

    def expand(self, lines: Iterable[Line], open_files: tuple[Path, ...]) -> list[Line]:
        for line in lines:
            if include := _as_include(line.text):
                self._include(line, include[1], include[2], open_files)
            elif len(self._lines) == MOST_LINES:
                raise Refusal(f"The script has more than {MOST_LINES:,} lines.", "Split it into several.")
            else:
                self._lines.append(line)
        return self._lines

    def _include(self, line: Line, prefix: str, typed: str, open_files: tuple[Path, ...]) -> None:
        try:
            path = line.file(typed)
            script = Script.read(path)
        except FileError as error:
            refusal = line.blame(Refusal(error.cause, error.hint, word=typed))
            if self._faults is None:
                raise refusal from error
            self._faults.append((len(self._lines), refusal))
            return
        except ValueError as error:
            raise line.blame(Refusal("That is no file name.", "Check the path.", word=typed)) from error
        if path.resolve() in open_files:
            raise line.blame(Refusal(f"{path} includes itself.", "Take that `include` out.", word=typed))
        if len(open_files) >= DEEPEST_INCLUDE or next(self._includes) > MOST_INCLUDES:
            hint = f"The limit is {MOST_INCLUDES:,} in all, {DEEPEST_INCLUDE} deep."
            raise line.blame(Refusal("There are too many includes.", hint))
        self.expand(_numbered(script, prefix), (*open_files, path.resolve()))
