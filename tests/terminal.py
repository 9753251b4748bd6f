"""A program on a real terminal device, and an emulator that shows what a person would see there."""

import os
import select
import signal
import struct
import subprocess
import sys
import time
from contextlib import contextmanager

import pyte


class Terminal:
    def __init__(self, device, process, columns, lines):
        self._device, self._process = device, process
        self._screen = pyte.HistoryScreen(columns, lines)
        self._stream = pyte.ByteStream(self._screen)

    @property
    def rows(self):
        """The text of each row of the screen. A wide character takes two cells, and the second is empty."""
        cells, columns = self._screen.buffer, range(self._screen.columns)
        return ["".join(cells[y][x].data for x in columns).rstrip() for y in range(self._screen.lines)]

    @property
    def has_scrolled(self):
        return bool(self._screen.history.top)

    def type(self, text):
        os.write(self._device, text.encode())

    def resize(self, columns, lines):
        import signal

        _set_size(self._device, columns, lines)
        self._screen.resize(lines, columns)
        self._process.send_signal(signal.SIGWINCH)

    def shows(self, test):
        """Wait until the screen's rows pass the test. False if they have not after 30 seconds."""
        deadline = time.monotonic() + 30
        while not test(self.rows):
            if not select.select([self._device], [], [], max(deadline - time.monotonic(), 0))[0]:
                return False
            self._stream.feed(os.read(self._device, 1 << 16))
        return True

    def row_with(self, text):
        assert self.shows(lambda rows: any(text in row for row in rows)), "\n".join(self.rows)
        return next(row for row in self.rows if text in row)


@contextmanager
def footfall_in_terminal(*arguments, size):
    ours, theirs = os.openpty()
    _set_size(ours, *size)
    environment = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES")}
    environment |= {"TERM": "xterm-256color", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "footfall.cli", *map(str, arguments)]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(command, **streams, env=environment, preexec_fn=_hear_ctrl_c) as process:
        try:
            yield Terminal(ours, process, *size)
        finally:
            process.kill()
            os.close(theirs)
            os.close(ours)


def _hear_ctrl_c():
    """Restore Ctrl-C in the child. Tests that run as a shell's background job ignore it, and it would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _set_size(device, columns, lines):
    import fcntl
    import termios

    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))
