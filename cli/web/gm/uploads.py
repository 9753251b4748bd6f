"""Files from the GM's page. They are kept until the next ones come, and the journal copies what it needs."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self
from unicodedata import normalize

from starlette.requests import Request

from ....engine import Refusal
from ....journal.files import reporting
from ..limits import MOST_UPLOADS

_NAMES_A_FILE = re.compile(
    r"""(?P<before> \W* (?:(?:secret|force)\s+)* (?:map\s+load|include) \s+ (?:"|“)? )
        .* [/\\] (?P<name> [^/\\]+? ) (?P<after> (?:"|”)? \s* )""".encode(),
    re.IGNORECASE | re.VERBOSE,
)


class Uploads:
    def __init__(self) -> None:
        self._temporary = TemporaryDirectory(prefix="footfall-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._temporary.cleanup()

    async def take(self, name: str, request: Request, *, is_first: bool) -> None:
        """Store one uploaded file. The first file of a batch replaces all the earlier ones."""
        if not name.isprintable() or name.strip(". ") == "" or not set(name).isdisjoint('/\\:"“”'):
            raise Refusal(f"A file cannot be called “{name}” here.", "Rename it, with no quotes, colons or slashes.")
        with reporting(name, "keep"):
            for earlier in list(self.folder.iterdir()) if is_first else ():
                earlier.unlink()
            if len(list(self.folder.iterdir())) >= MOST_UPLOADS:
                raise Refusal(f"At most {MOST_UPLOADS} files can be sent together.", "Send fewer.")
            with (self.folder / normalize("NFC", name)).open("wb") as file:  # lines are normalised to NFC too
                async for chunk in request.stream():
                    file.write(chunk)

    def leave_out_folders(self) -> None:
        """Remove folders from the file names in uploaded scripts.

        A script can name `maps/manor.txt`, but a browser sends only `manor.txt`.
        """
        files = list(self.folder.iterdir())
        names = {file.name.encode() for file in files}

        def without_folder(line: bytes) -> bytes:
            found = _NAMES_A_FILE.fullmatch(line)
            return found["before"] + found["name"] + found["after"] if found and found["name"] in names else line

        for script in (file for file in files if files[1:] and not file.suffix.lower().endswith("vtt")):
            with reporting(script.name, "keep"):
                script.write_bytes(b"".join(map(without_folder, script.read_bytes().splitlines(keepends=True))))
