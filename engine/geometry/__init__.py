"""Map geometry: who sees whom, how far apart they are, and how to walk between them."""

from .limits import check_growth, check_limits, check_segment
from .sight import Blocked, Clear
from .squares import distance, off_the_map, parse_square
from .terrain import Terrain, terrain_of
from .viewpoints import CORNER_NAMES, OWN_POINT

__all__ = [
    "CORNER_NAMES",
    "OWN_POINT",
    "Blocked",
    "Clear",
    "Terrain",
    "check_growth",
    "check_limits",
    "check_segment",
    "distance",
    "off_the_map",
    "parse_square",
    "terrain_of",
]
