"""One open table, for any front end. `TableSession` takes what the GM types, and answers in structs."""

from typing import TYPE_CHECKING

from ..lazy import lazy_exports

__all__ = [
    "STEPS_KEPT",
    "AskedRoll",
    "Candidates",
    "LookingBack",
    "Message",
    "Overview",
    "Preview",
    "Promoted",
    "Question",
    "Quit",
    "Reading",
    "Reply",
    "Report",
    "Secrets",
    "Shorthand",
    "TableSession",
    "Undid",
    "Verbs",
    "View",
    "WouldBeRefused",
    "candidates",
    "hint",
    "idle_pieces",
    "is_wounded",
    "stirred_pieces",
]

if TYPE_CHECKING:
    from .commands import Reply, Report
    from .completion import Candidates, candidates, hint
    from .help import Overview, Verbs
    from .idle import idle_pieces, is_wounded, stirred_pieces
    from .preview import Preview, WouldBeRefused
    from .reading import Question, Reading
    from .replies import Message, Promoted, Quit, Secrets, Undid
    from .rolls import AskedRoll
    from .shorthand import Shorthand
    from .table_session import LookingBack, TableSession
    from .view import STEPS_KEPT, View
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            ".commands": ["Reply", "Report"],
            ".completion": ["Candidates", "candidates", "hint"],
            ".help": ["Overview", "Verbs"],
            ".idle": ["idle_pieces", "is_wounded", "stirred_pieces"],
            ".preview": ["Preview", "WouldBeRefused"],
            ".reading": ["Question", "Reading"],
            ".replies": ["Message", "Promoted", "Quit", "Secrets", "Undid"],
            ".rolls": ["AskedRoll"],
            ".shorthand": ["Shorthand"],
            ".table_session": ["LookingBack", "TableSession"],
            ".view": ["STEPS_KEPT", "View"],
        },
    )
