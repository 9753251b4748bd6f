"""Work on the whole history: amend, audit and recover."""

from typing import TYPE_CHECKING

from ..lazy import lazy_exports

__all__ = [
    "Amendment",
    "Audit",
    "ChangedLine",
    "Edit",
    "Recovery",
    "Stopped",
    "Verdict",
    "command_for",
    "edits_between",
    "edits_from_options",
    "for_shell",
    "not_on_branch",
]

if TYPE_CHECKING:
    from .amend.apply import Amendment, Stopped, not_on_branch
    from .amend.edits import Edit, command_for, edits_between, for_shell
    from .amend.options import edits_from_options
    from .amend.outcomes import ChangedLine
    from .audit import Audit, Verdict
    from .recover import Recovery
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            ".amend.apply": ["Amendment", "Stopped", "not_on_branch"],
            ".amend.edits": ["Edit", "command_for", "edits_between", "for_shell"],
            ".amend.options": ["edits_from_options"],
            ".amend.outcomes": ["ChangedLine"],
            ".audit": ["Audit", "Verdict"],
            ".recover": ["Recovery"],
        },
    )
