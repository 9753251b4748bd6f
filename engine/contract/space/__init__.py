"""Where pieces stand and how they get about, as the rules ask it: `space.sees(...)`, `space.walk(...)`."""

from .doors import ARMS_LENGTH, change_door, find_secret_doors, reach_to
from .ground import ground_at, ground_is_secret, laid_map, square_in, squares_in, steps_between, terrain
from .senses import Glimpse, distance, distance_now, glimpses, is_named, sees, sees_now, walled_off, way_of
from .walking import (
    GOAL,
    head_for,
    knows_of_intruder,
    make_room,
    move_npcs,
    nearest,
    patrol,
    plan_way,
    quarry_of,
    standing_on,
    steer,
    walk,
)

__all__ = [
    "ARMS_LENGTH",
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
    "is_named",
    "knows_of_intruder",
    "laid_map",
    "make_room",
    "move_npcs",
    "nearest",
    "patrol",
    "plan_way",
    "quarry_of",
    "reach_to",
    "sees",
    "sees_now",
    "square_in",
    "squares_in",
    "standing_on",
    "steer",
    "steps_between",
    "terrain",
    "walk",
    "walled_off",
    "way_of",
]
