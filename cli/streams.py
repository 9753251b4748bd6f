"""The standard streams, which may be closed, full or no longer read."""

import errno
import io
import os
import sys
from collections.abc import Iterable
from typing import TextIO


class OutputLost(Exception):
    """Standard output failed. This is not an `OSError`, so that no handler takes it for a fault in another file."""

    def __init__(self, error: OSError) -> None:
        super().__init__("it is closed" if error.errno == errno.EBADF else error.strerror or str(error))
        # Windows gives EINVAL for a pipe whose other end is closed.
        self.reader_left = error.errno in (errno.EPIPE, errno.EINVAL, errno.ECONNRESET)


class _GuardedStream:
    """Wraps an output stream. After a failure all output is discarded, so that Python's last flush cannot fail too."""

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
    """Redirect a stream to the null device, with whatever it has not yet flushed."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def guard_streams() -> None:
    """From here on, a failure of standard output raises `OutputLost`, and one of standard error does nothing."""
    sys.stdin = sys.stdin or _closed_stream("r")
    out, errors = sys.stdout or _closed_stream("w"), sys.stderr or _closed_stream("w")
    for stream in (out, errors):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.stdout, sys.stderr = _GuardedStream(out, essential=True), _GuardedStream(errors, essential=False)


def _closed_stream(mode: str) -> io.TextIOWrapper:
    """A replacement for a closed stream, which reads as empty and refuses writes.

    It occupies the stream's file descriptor, so that no real file is given that number.
    """
    return io.TextIOWrapper(io.FileIO(os.open(os.devnull, os.O_RDONLY), mode, closefd=False), encoding="utf-8")
