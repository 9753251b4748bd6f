"""Map geometry: who sees whom, how far apart they are, and how to walk between them."""

from .limits import check_limits
from .openings import make_opening, wall_up
from .sight import Blocked, Clear
from .squares import distance, parse_square
from .terrain import Terrain, terrain_of
from .uvtt import load_map
from .viewpoints import CORNER_NAMES, OWN_POINT

__all__ = [
    "CORNER_NAMES",
    "OWN_POINT",
    "Blocked",
    "Clear",
    "Terrain",
    "check_limits",
    "distance",
    "load_map",
    "make_opening",
    "parse_square",
    "terrain_of",
    "wall_up",
]
