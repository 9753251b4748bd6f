"""The standard streams, which may be closed, full or no longer read."""

import errno
import io
import os
import sys
from collections.abc import Iterable
from typing import TextIO


class OutputLost(Exception):
    """Standard output failed. It is no `OSError`, so nothing on the way takes it for trouble with another file."""

    def __init__(self, error: OSError) -> None:
        super().__init__("it is closed" if error.errno == errno.EBADF else error.strerror or str(error))
        # Windows gives EINVAL for a pipe whose other end is closed.
        self.reader_left = error.errno in (errno.EPIPE, errno.EINVAL, errno.ECONNRESET)


class _Guarded:
    """Once it has failed, what follows is thrown away, so that Python's own last flush cannot fail too."""

    def __init__(self, stream: TextIO, *, essential: bool) -> None:
        self._stream, self._essential = stream, essential

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            self._give_up(error)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        discard(self._stream)
        if self._essential:
            raise OutputLost(error) from error


def discard(stream: TextIO) -> None:
    """Send what it holds, and all that follows, to nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def guard_streams() -> None:
    """From here on, a failure of standard output raises `OutputLost`, and one of standard error does nothing."""
    sys.stdin = sys.stdin or _stand_in("r")
    out, errors = sys.stdout or _stand_in("w"), sys.stderr or _stand_in("w")
    for stream in (out, errors):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.stdout, sys.stderr = _Guarded(out, essential=True), _Guarded(errors, essential=False)


def _stand_in(mode: str) -> io.TextIOWrapper:
    """For a closed stream: it is empty, and refuses writes. It takes the stream's number, so no real file can."""
    return io.TextIOWrapper(io.FileIO(os.open(os.devnull, os.O_RDONLY), mode, closefd=False), encoding="utf-8")
