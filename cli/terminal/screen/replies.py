"""The session's latest reply as the table screen shows it, and the list of keys for its help."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from ....engine import FootfallError, Refusal, Step
from ....engine.session import AskedRoll, LookingBack, Message, Promoted, Quit, Reply, Undid
from ...output import plain
from ..render.errors import error_lines
from ..render.reports import report_parts

KEYS = {
    "Tab, Shift+Tab": "Complete the word, and go through the candidates.",
    "↑ ↓": "Earlier lines that begin with what is typed.",
    "1 2 3": "Answer a pending choice, when the input is empty.",
    "Ctrl+N": "The next turn.",
    "Ctrl+Z, Ctrl+Y": "Undo, redo.",
    "PgUp, PgDn": "Step through the timeline, or scroll a reply.",
    "Esc": "Abandon a roll, close a reply, clear the line, return to the present.",
    "F1": "Help for the verb on the line.",
    "F2": "Make the map large, or hide it.",
    "F3": "Change whose rolls are made with real dice.",
    "Ctrl+Q": "Quit.",
}
"""What F1 says of the keys."""

_MOST_SHORT_LINES = 3
_LOOKING_BACK = "`branch` forks a what-if here, `amend` corrects this line, and Esc returns to the present."


class Replies:
    def __init__(self) -> None:
        self.short: list[Text] = []
        """A reply of a few lines, which is shown above the input."""
        self.long: Sequence[RenderableType] = ()
        """A long reply, which is shown in place of the board."""
        self.fault: Refusal | None = None
        """The refusal of the line that is in the input."""
        self.just_played = False
        """Whether the latest step is the reply, and has yet to be drawn."""

    def clear(self) -> None:
        self.short, self.long, self.fault = [], (), None

    def show(self, reply: Reply | None) -> None:
        match reply:
            case None | AskedRoll() | Quit():
                pass  # the panes show a roll that is asked for
            case Step():
                self.just_played = True
            case Message() | Promoted():
                self.short = [plain(reply.text)]
            case Undid():
                lines = [plain(line, "bold") for line in reply.lines]
                self.short, self.long = (lines, ()) if len(lines) <= _MOST_SHORT_LINES else ([], lines)
            case _:
                self.long = list(report_parts(reply, KEYS))

    def show_error(self, error: FootfallError) -> None:
        """Show an error. The input already shows the line and the word at fault, so the error does not repeat them."""
        self.fault = error if isinstance(error, Refusal) and not error.place else None
        hint = _LOOKING_BACK if isinstance(error, LookingBack) else error.hint
        self.short = error_lines(FootfallError(error.cause, hint) if self.fault else error)

    def forget_error(self, error: FootfallError) -> None:
        """Stop showing an error about the file, once that trouble has passed."""
        if self.short[:1] == error_lines(error)[:1]:
            self.short = []
