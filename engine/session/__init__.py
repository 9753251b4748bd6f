"""One open table, for any front end. `TableSession` takes what the GM types, and answers in structs."""

from typing import TYPE_CHECKING

from ..lazy import lazy_exports

__all__ = [
    "STEPS_KEPT",
    "AskedRoll",
    "Candidates",
    "Control",
    "Filled",
    "Form",
    "LookingBack",
    "Message",
    "Offer",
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
    "door_offers",
    "dropped",
    "form_of",
    "hint",
    "idle_pieces",
    "is_wounded",
    "line_of",
    "piece_offers",
    "short_lock_timeout",
    "stirred_pieces",
    "table_offers",
    "way_past",
]

if TYPE_CHECKING:
    from ..history.what_ifs import Promoted
    from .commands import Reply, Report
    from .completion import Candidates, candidates, hint
    from .forms import Control, Filled, Form, form_of, line_of
    from .idle import idle_pieces, is_wounded, stirred_pieces
    from .offers import Offer, door_offers, dropped, piece_offers, table_offers, way_past
    from .preview import Preview, WouldBeRefused
    from .reading import Question, Reading
    from .replies import Message, Overview, Quit, Secrets, Undid, Verbs
    from .rolls import AskedRoll
    from .table_session import LookingBack, TableSession, short_lock_timeout
    from .view import STEPS_KEPT, View
    from .vocabulary import Shorthand
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "..history.what_ifs": ["Promoted"],
            ".commands": ["Reply", "Report"],
            ".completion": ["Candidates", "candidates", "hint"],
            ".forms": ["Control", "Filled", "Form", "form_of", "line_of"],
            ".idle": ["idle_pieces", "is_wounded", "stirred_pieces"],
            ".offers": ["Offer", "door_offers", "dropped", "way_past", "piece_offers", "table_offers"],
            ".preview": ["Preview", "WouldBeRefused"],
            ".reading": ["Question", "Reading"],
            ".replies": ["Message", "Overview", "Quit", "Secrets", "Undid", "Verbs"],
            ".rolls": ["AskedRoll"],
            ".table_session": ["LookingBack", "TableSession", "short_lock_timeout"],
            ".view": ["STEPS_KEPT", "View"],
            ".vocabulary": ["Shorthand"],
        },
    )
