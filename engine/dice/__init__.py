"""Dice expressions: parsing them, rolling them, totalling typed faces, and their exact distributions."""

from .die import Face, SymbolDie
from .expression import Dice
from .lexer import purpose_of
from .parser import parse_dice, warnings_about
from .pools import best_of, symbol_pool
from .throwing import Thrown, read_faces, rethrow, throw

__all__ = [
    "Dice",
    "Face",
    "SymbolDie",
    "Thrown",
    "best_of",
    "parse_dice",
    "purpose_of",
    "read_faces",
    "rethrow",
    "symbol_pool",
    "throw",
    "warnings_about",
]
