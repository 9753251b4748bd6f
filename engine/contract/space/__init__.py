"""Where pieces stand and how they get about, as the rules ask it: `space.sees(...)`, `space.walk(...)`."""

from .doors import change_door, find_secret_doors
from .ground import ground_at, ground_is_secret, laid_map, square_in, squares_in, steps_between, terrain
from .neighbours import close_in, is_next_to
from .scouting import secret_ground_in_sight, show_ground, show_patrol
from .senses import Glimpse, distance, distance_now, glimpses, is_named, sees, sees_now, walled_off, way_of
from .walking import (
    GOAL,
    free_squares,
    head_for,
    knows_of_intruder,
    move_npcs,
    nearest,
    patrol,
    plan_way,
    quarry_of,
    standing_on,
    steer,
    step_aside,
    walk,
    way_to,
)

__all__ = [
    "GOAL",
    "Glimpse",
    "change_door",
    "close_in",
    "distance",
    "distance_now",
    "find_secret_doors",
    "free_squares",
    "glimpses",
    "ground_at",
    "ground_is_secret",
    "head_for",
    "is_named",
    "is_next_to",
    "knows_of_intruder",
    "laid_map",
    "move_npcs",
    "nearest",
    "patrol",
    "plan_way",
    "quarry_of",
    "secret_ground_in_sight",
    "sees",
    "sees_now",
    "show_ground",
    "show_patrol",
    "square_in",
    "squares_in",
    "standing_on",
    "steer",
    "step_aside",
    "steps_between",
    "terrain",
    "walk",
    "walled_off",
    "way_of",
    "way_to",
]
