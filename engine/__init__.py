"""Deciding what happens. `Campaign` is the Python API, and a front end's only way in.

Every command loads the names that are exported here. Names that only some commands need are in the packages `session`,
`history`, `queries`, `odds` and `simulation`.
"""

from ..journal.errors import Damage, FileError, FootfallError, Misuse, Refusal
from ..journal.operations import MAIN
from ..journal.progress import Progress
from ..journal.shell import for_shell
from ..projections.board import NO_RULES
from ..projections.board.status import Status
from ..projections.history.timeline import Beat, Step
from ..projections.history.undo import Undone
from .campaign import Campaign
from .language.scripts import Script, is_include, lines_of
from .language.shell_arguments import as_arguments, join_arguments, opens_a_note
from .language.words import (
    LONGEST_LINE,
    in_quotes,
    quoted,
    unquoted,
    word_span,
)
from .play.append import Run
from .play.table_dice import Physical, RollNeeded

__all__ = [
    "LONGEST_LINE",
    "MAIN",
    "NO_RULES",
    "Beat",
    "Campaign",
    "Damage",
    "FileError",
    "FootfallError",
    "Misuse",
    "Physical",
    "Progress",
    "Refusal",
    "RollNeeded",
    "Run",
    "Script",
    "Status",
    "Step",
    "Undone",
    "as_arguments",
    "for_shell",
    "in_quotes",
    "is_include",
    "join_arguments",
    "lines_of",
    "opens_a_note",
    "quoted",
    "unquoted",
    "word_span",
]
