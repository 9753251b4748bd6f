"""Reading a map's file: a Universal VTT export, or a drawing."""

from codecs import BOM_UTF8
from pathlib import Path
from stat import S_ISREG

from ...journal.errors import Refusal
from ..geometry.limits import MAX_FILE_BYTES
from .text_map import read_drawing
from .uvtt import LoadedMap, read_export

_EXPORTS = (".dd2vtt", ".uvtt", ".df2vtt")


def load_map(path: Path) -> LoadedMap:
    data = _read(path).removeprefix(BOM_UTF8)
    if path.suffix.lower() in _EXPORTS or data[:1024].lstrip().startswith(b"{"):
        return read_export(data, path.name)
    return LoadedMap(read_drawing(data, path.name))


def _read(path: Path) -> bytes:
    try:
        status = path.stat()
        if not S_ISREG(status.st_mode):
            raise Refusal(f"{path} is not a file.", "Name a drawing, or a .dd2vtt, .uvtt or .df2vtt file.")
        if status.st_size > MAX_FILE_BYTES:
            raise Refusal(
                f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.",
                "Export it with fewer pixels per square.",
            )
        return path.read_bytes()
    except (FileNotFoundError, ValueError):  # ValueError is for a name that no file can have.
        raise Refusal(f"There is no file {path}.", "Check its name and folder.") from None
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.", "Check its name and permissions.") from None
