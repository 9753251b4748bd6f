"""Pathfinding: a shortest route, with straight runs preferred to zigzags."""

from itertools import pairwise
from math import dist

from ...journal.maps import Square
from ...projections.board.grid.steps import Heading
from .squares import distance
from .step_grid import Region, StepGrid

Route = tuple[Square, ...]
"""The squares entered, in order. The start is not one of them."""

_STRAIGHT: tuple[Heading, ...] = ((1, 0), (0, 1), (-1, 0), (0, -1))
_DIAGONAL: tuple[Heading, ...] = ((1, 1), (-1, 1), (-1, -1), (1, -1))


def route(grid: StepGrid, start: Square, goal: Square, blocked: frozenset[Square]) -> Route | None:
    """A shortest route that enters no `blocked` square, or None if there is none."""
    avoid = grid.region(blocked - {start})
    if grid.holds(avoid, goal):
        return None
    straight = _straight_route(start, goal)
    if not grid.region(straight) & avoid and all(
        grid.allows(a, (b[0] - a[0], b[1] - a[1])) for a, b in pairwise((start, *straight))
    ):
        return straight
    return _detour(grid, start, goal, avoid)


def route_towards(grid: StepGrid, start: Square, goal: Square, blocked: frozenset[Square]) -> Route:
    """The route to the goal or, if that cannot be reached, to the nearest square that can."""
    if (way := route(grid, start, goal, blocked)) is not None:
        return way
    return route(grid, start, _nearest_reachable(grid, start, goal, grid.region(blocked - {start})), blocked) or ()


def route_to_nearest(
    grid: StepGrid, start: Square, goals: frozenset[Square], blocked: frozenset[Square]
) -> Route | None:
    """The route to the goal that is fewest steps away. A tie goes to the goal that is nearest as the crow flies."""
    soonest = _first_meeting(grid, grid.region([start]), grid.region(goals), grid.region(blocked - {start}))
    goal = min(sorted(grid.squares(soonest)), key=lambda square: dist(square, start), default=None)
    return goal and route(grid, start, goal, blocked)


def _nearest_reachable(grid: StepGrid, start: Square, goal: Square, avoid: Region) -> Square:
    """The goal if it can be reached, or else the best square on which to stop short of it."""
    origin = grid.region([start])
    reachable = sum(grid.waves(origin, avoid))  # No two waves share a square, so their sum is their union.
    # Where only pieces are in the way, nearness is counted on foot: the far side of a wall is not near.
    nearest = _first_meeting(grid, grid.region([goal]), reachable)
    if not nearest:
        ring = _first_meeting(grid.without_walls, grid.region([goal]), reachable)
        gaps = {(x, y): (x - goal[0]) ** 2 + (y - goal[1]) ** 2 for x, y in grid.squares(ring)}
        least = min(gaps.values())
        nearest = grid.region(square for square, gap in gaps.items() if gap == least)
    soonest = _first_meeting(grid, origin, nearest, avoid)
    return min(grid.squares(soonest), key=lambda square: dist(square, start))


def _first_meeting(grid: StepGrid, source: Region, target: Region, avoid: Region = 0) -> Region:
    """The squares of the target that are fewest steps from the source, if any can be reached."""
    return next((wave & target for wave in grid.waves(source, avoid) if wave & target), 0)


def _straight_route(start: Square, goal: Square) -> Route:
    """The squares nearest to the straight line."""
    (x, y), run, rise, steps = start, goal[0] - start[0], goal[1] - start[1], distance(start, goal)
    return tuple((x + round(run * n / steps), y + round(rise * n / steps)) for n in range(1, steps + 1))


def _detour(grid: StepGrid, start: Square, goal: Square, avoid: Region) -> Route | None:
    """Search breadth first from the goal until a wave reaches the start, then follow the waves back."""
    # A neighbour is at most one wave away, so the number of its wave modulo 3 tells whether it is nearer.
    # Three regions therefore do for a maze of any length.
    waves, origin = [0, 0, 0], grid.region([start])
    for length, wave in enumerate(grid.waves(grid.region([goal]), avoid)):
        waves[length % 3] |= wave
        if wave & origin:
            break
    else:
        return None

    walked: list[Square] = []
    (x, y), heading = start, (0, 0)
    for remaining in reversed(range(length)):
        heading = _best_heading(grid, (x, y), heading, waves[remaining % 3], goal)
        x, y = x + heading[0], y + heading[1]
        walked.append((x, y))
    return tuple(walked)


def _best_heading(grid: StepGrid, square: Square, last: Heading, nearer: Region, goal: Square) -> Heading:
    """The heading of the next step into `nearer`.

    It prefers a straight step, and then the last heading, because diagonals cost no more and a route would otherwise
    zigzag.
    """
    x, y = square

    def onward(headings: tuple[Heading, ...]) -> list[Heading]:
        return [
            (dx, dy) for dx, dy in headings if grid.allows(square, (dx, dy)) and grid.holds(nearer, (x + dx, y + dy))
        ]

    choices = onward(_STRAIGHT) or onward(_DIAGONAL)
    return last if last in choices else min(choices, key=lambda step: dist((x + step[0], y + step[1]), goal))
