"""Deciding what happens. `Campaign` is the Python API, and the command line's only way in."""

from ..journal.errors import Damage, FileError, FootfallError, Misuse, Refusal
from ..projections.status import Status
from ..projections.timeline import Step
from .campaign import Campaign
from .language.scripts import Script
from .play.table_dice import RollNeeded

__all__ = [
    "Campaign",
    "Damage",
    "FileError",
    "FootfallError",
    "Misuse",
    "Refusal",
    "RollNeeded",
    "Script",
    "Status",
    "Step",
]
