"""Map geometry: who sees whom, how far apart they are, and how to walk between them."""

from .limits import check_limits
from .sight import Blocked, Clear
from .squares import distance, parse_square
from .terrain import Terrain, terrain_of
from .uvtt import load_map

__all__ = [
    "Blocked",
    "Clear",
    "Terrain",
    "check_limits",
    "distance",
    "load_map",
    "parse_square",
    "terrain_of",
]
