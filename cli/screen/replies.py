"""The session's latest reply, as it is drawn."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.text import Text

from ...engine import FootfallError, Refusal, Status, Step
from ...engine.history import Amendment, Merge
from ...engine.odds import Odds
from ...engine.queries import Explanation, Findings
from ...engine.session import (
    AskedRoll,
    LookingBack,
    Message,
    Overview,
    Promoted,
    Quit,
    Reply,
    Report,
    Secrets,
    Undid,
    Verbs,
)
from ...projections.diff import Diff
from ...projections.tree import Tree
from ..output import plain
from ..render.amend import amendment_lines
from ..render.board import AllPieces
from ..render.diff import diff_parts
from ..render.errors import error_lines
from ..render.find import findings_lines
from ..render.merge import merge_lines
from ..render.odds import odds_lines
from ..render.reference import verbs_in_full
from ..render.secrets import secrets_lines
from ..render.tree import tree_lines
from ..render.why import explanation_lines
from .help import overview_parts

_MOST_SHORT_LINES = 3
_LOOKING_BACK = "`branch` forks a what-if here, `amend` corrects this line, and Esc returns to the present."


class Replies:
    def __init__(self) -> None:
        self.short: list[Text] = []
        """Shown above the input."""
        self.long: Sequence[RenderableType] = ()
        """Shown in place of the board."""
        self.fault: Refusal | None = None
        """The refusal of the line that is in the input."""
        self.just_played = False
        """Whether the latest step is the reply, and has yet to be drawn."""

    def clear(self) -> None:
        self.short, self.long, self.fault = [], (), None

    def show(self, reply: Reply | None) -> None:
        match reply:
            case None | AskedRoll() | Quit():
                pass  # the foot shows a roll
            case Step():
                self.just_played = True
            case Message() | Promoted():
                self.short = [plain(reply.text)]
            case Undid():
                lines = [plain(line, "bold") for line in reply.lines]
                self.short, self.long = (lines, ()) if len(lines) <= _MOST_SHORT_LINES else ([], lines)
            case _:
                self.long = list(_long_reply(reply))

    def show_error(self, error: FootfallError) -> None:
        """The input shows the line and the word at fault, so the error does not repeat them."""
        self.fault = error if isinstance(error, Refusal) and not error.place else None
        hint = _LOOKING_BACK if isinstance(error, LookingBack) else error.hint
        self.short = error_lines(FootfallError(error.cause, hint) if self.fault else error)

    def forget_error(self, error: FootfallError) -> None:
        """For trouble with the file that has passed, and that a line met too."""
        if self.short[:1] == error_lines(error)[:1]:
            self.short = []


def _long_reply(reply: Report) -> Iterable[RenderableType]:
    match reply:
        case Amendment():
            return amendment_lines(reply)
        case Diff():
            return diff_parts(reply)
        case Explanation():
            return explanation_lines(reply)
        case Findings():
            return findings_lines(reply)
        case Merge():
            return merge_lines(reply)
        case Odds():
            return odds_lines(reply)
        case Overview():
            return overview_parts(reply)
        case Secrets():
            return secrets_lines(reply.untold, everything=reply.everything)
        case Status():
            return [AllPieces(reply)]
        case Tree():
            return tree_lines(reply)
        case Verbs():
            return verbs_in_full(reply.verbs)
