"""Where pieces stand and how they get about, as the rules ask it: `space.sees(...)`, `space.walk(...)`."""

from .doors import change_door, find_secret_doors
from .ground import ground_at, ground_is_secret, laid_map, square_in, squares_in, steps_between, terrain
from .senses import Glimpse, distance, distance_now, glimpses, sees, way_of
from .walking import GOAL, head_for, move_npcs, patrol, plan_way, quarry_of, standing_on, steer, walk

__all__ = [
    "GOAL",
    "Glimpse",
    "change_door",
    "distance",
    "distance_now",
    "find_secret_doors",
    "glimpses",
    "ground_at",
    "ground_is_secret",
    "head_for",
    "laid_map",
    "move_npcs",
    "patrol",
    "plan_way",
    "quarry_of",
    "sees",
    "square_in",
    "squares_in",
    "standing_on",
    "steer",
    "steps_between",
    "terrain",
    "walk",
    "way_of",
]
