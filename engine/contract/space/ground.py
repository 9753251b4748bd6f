"""The map in play, and its squares.

Geometry is imported late, since most encounters have no map and it slows start-up.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

from ....journal.errors import Refusal
from ....journal.maps import Map, Square
from ..scene import Scene

if TYPE_CHECKING:
    from ...geometry import Terrain

_STEPS_ROUND_A_CORNER = 2


def laid_map(scene: Scene) -> Map:
    if scene.board.map is None:
        raise Refusal("There is no map.", "Lay one with `map 20x15` or `map load FILE`.")
    return scene.board.map


def terrain(scene: Scene) -> "Terrain":
    return _terrain_maker()(laid_map(scene))


@cache
def _terrain_maker() -> Callable[[Map], "Terrain"]:
    """Imports `terrain_of` once. Running the import statement on each call would cost more than a sight check."""
    from ...geometry import terrain_of

    return terrain_of


def square_in(scene: Scene, typed: str) -> Square:
    """Reads a typed square, and refuses one that is off the map."""
    from ...geometry import off_the_map, parse_square

    x, y = found = parse_square(typed)
    laid = laid_map(scene)
    if not (0 <= x < laid.width and 0 <= y < laid.height):
        raise off_the_map(laid, found)
    return found


def squares_in(scene: Scene, typed: str) -> list[Square]:
    return [square_in(scene, word) for word in typed.split()]


def steps_between(a: Square, b: Square) -> int:
    from ...geometry import distance

    return distance(a, b)


def is_next_to(scene: Scene, at: Square, other: Square) -> bool:
    """Whether a piece on one square can touch the other square.

    It can reach round a corner, but not through a wall or a closed door or window.
    """
    if steps_between(at, other) > 1:
        return False
    land = terrain(scene)
    way = land.route(at, other) if land.sees(at, other) else None
    return way is not None and len(way) <= _STEPS_ROUND_A_CORNER


def ground_at(scene: Scene, at: Square | None) -> str:
    """How a square is marked: "shadow", "cover", or an empty string."""
    area = terrain(scene).area_at(at) if at else None
    return area.kind if area and area.kind != "open" else ""


def ground_is_secret(scene: Scene, squares: Iterable[Square]) -> bool:
    """Whether a secret area covers any of the squares. If so, players must not be told that it caused a modifier."""
    return any((area := terrain(scene).area_at(at)) and area.secret for at in squares)
