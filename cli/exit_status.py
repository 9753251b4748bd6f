"""How a command ends. A failing status means that nothing was changed, so a script can always try again."""

import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from ..journal.commits import Commits, watching_commits
from ..journal.errors import FootfallError
from .streams import OutputLost, discard, guard_streams

_FAILED, _INTERRUPTED = 1, 130
_DONE_ANYWAY = "Done and saved, so do not give the command again. Its reply could not be shown in full"


class _CtrlC:
    """Handles Ctrl-C. It never interrupts a commit, and after a commit the first press lets the reply finish."""

    def __init__(self, commits: Commits) -> None:
        self._commits, self._presses = commits, 0
        self.raised = False
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a job in the background ignores it
            signal.signal(signal.SIGINT, self._pressed)

    def _pressed(self, *_: object) -> None:
        self._presses += 1
        if not (self._commits.under_way or (self._commits.made and self._presses == 1)):
            self.raised = True
            raise KeyboardInterrupt


def exit_status_of(command: Callable[[], None]) -> int | str:
    """Run a command and return its exit status. Whatever went wrong is said on standard error."""
    guard_streams()
    commits = Commits()
    ctrl_c = _CtrlC(commits)
    sys.unraisablehook = _unless_ctrl_c
    try:
        try:
            with watching_commits(commits):
                return _finish(command)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except BaseException as error:
        # Python can wrap an interrupt in another error, as when it comes while a class is being made.
        interrupted = ctrl_c.raised or isinstance(error, KeyboardInterrupt)
        return _stopped(commits) if interrupted else _failed(error, commits)


def _finish(command: Callable[[], None]) -> int | str:
    status = 0
    try:
        command()
    except SystemExit as end:
        status = end.code or 0
    if status == _INTERRUPTED:  # typer turns Ctrl-C into this status
        raise KeyboardInterrupt
    sys.stdout.flush()
    return status


def _stopped(commits: Commits) -> int:
    discard(sys.stdout)  # a flush could block on a slow reader, and Ctrl-C is now ignored
    print(f"{_DONE_ANYWAY}: it was stopped." if commits.made else "Stopped. Nothing was written.", file=sys.stderr)
    return 0 if commits.made else _INTERRUPTED


def _failed(error: BaseException, commits: Commits) -> int:
    with suppress(OutputLost):
        sys.stdout.flush()
    if isinstance(error, FootfallError):
        _show(error)
    elif not isinstance(error, OutputLost):
        sys.excepthook(type(error), error, error.__traceback__)
    elif not (commits.made or error.reader_left):
        hint = "Check where it is sent, and the space left there."
        _show(FootfallError(f"Cannot write to standard output: {error}.", hint))
    if commits.made:
        why = f": standard output failed ({error})" if isinstance(error, OutputLost) else ""
        print(f"{_DONE_ANYWAY}{why}.", file=sys.stderr)
    return 0 if commits.made else _FAILED


def _show(error: FootfallError) -> None:
    from .output import show_unwrapped
    from .terminal.render.errors import error_lines

    show_unwrapped(error_lines(error))


def _unless_ctrl_c(lost: "sys.UnraisableHookArgs") -> None:
    """Report an error that Python cannot raise, such as one in a finaliser, unless it is only Ctrl-C."""
    if not isinstance(lost.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(lost)
