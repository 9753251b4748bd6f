"""Work on the whole history: amend, merge, audit and recover."""

from typing import TYPE_CHECKING

from ..lazy import lazy_exports

__all__ = [
    "Amendment",
    "Audit",
    "ChangedLine",
    "Discarded",
    "Edit",
    "Merge",
    "Promoted",
    "Recovery",
    "Stopped",
    "Verdict",
    "command_for",
    "edits_between",
    "edits_from_options",
    "not_on_branch",
]

if TYPE_CHECKING:
    from .amend.apply import Amendment, not_on_branch
    from .amend.edits import Edit, command_for, edits_between
    from .amend.options import edits_from_options
    from .amend.outcomes import ChangedLine
    from .amend.stops import Stopped
    from .audit import Audit, Verdict
    from .merge.apply import Merge
    from .recover import Recovery
    from .what_ifs import Discarded, Promoted
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            ".amend.apply": ["Amendment", "not_on_branch"],
            ".amend.edits": ["Edit", "command_for", "edits_between"],
            ".amend.options": ["edits_from_options"],
            ".amend.outcomes": ["ChangedLine"],
            ".amend.stops": ["Stopped"],
            ".audit": ["Audit", "Verdict"],
            ".merge.apply": ["Merge"],
            ".what_ifs": ["Discarded", "Promoted"],
            ".recover": ["Recovery"],
        },
    )
