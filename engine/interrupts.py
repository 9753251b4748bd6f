"""Keeping Ctrl-C from the processes that Footfall starts, each of which would print a traceback."""

import signal
import threading
from collections.abc import Generator
from contextlib import contextmanager


@contextmanager
def ignoring_ctrl_c() -> Generator[None]:
    """A process that is started within this block ignores Ctrl-C, even while it starts up."""
    in_charge = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if in_charge else None
    try:
        yield
    finally:
        if in_charge:
            signal.signal(signal.SIGINT, handler)
