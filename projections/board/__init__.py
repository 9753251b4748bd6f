"""The board, how each event changes it, and the forms in which it is read and compared."""

from .board import NO_RULES, Board, Encounter, deep_copy

__all__ = ["NO_RULES", "Board", "Encounter", "deep_copy"]
