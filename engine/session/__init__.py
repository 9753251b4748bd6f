"""Help with typing a line, all of it read from the rule systems' declarations."""

from .completion import Candidates, candidates, hint
from .shorthand import Shorthand

__all__ = ["Candidates", "Shorthand", "candidates", "hint"]
