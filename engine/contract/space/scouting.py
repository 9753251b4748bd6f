"""Showing players what a PC learns by studying the map: patrols, and secret shadow or cover."""

from collections.abc import Collection

from ....journal import events as ev
from ....journal.maps import Area, Square
from ....journal.pieces import Piece
from ....projections.board.grid.strips import rectangles
from ..scene import Scene
from .ground import laid_map, terrain


def show_patrol(scene: Scene, npc: Piece) -> None:
    """Shows players an NPC's route as it is now, and nothing of any later change. A secret NPC's route stays secret."""
    if not npc.secret and sorted(npc.route) != sorted(npc.known_route):
        scene.emit(ev.RouteShown(npc.id, npc.route))


def secret_ground_in_sight(scene: Scene, viewer: Piece) -> list[Square]:
    """The squares that a piece sees, and that lie in a secret area."""
    if viewer.at is None or not any(area.secret for area in laid_map(scene).areas):
        return []
    land = terrain(scene)
    return [at for at in sorted(land.seen_from(viewer.at)) if (area := land.area_at(at)) and area.secret]


def show_ground(scene: Scene, squares: Collection[Square]) -> None:
    """Shows players the ground of these squares only, however far their areas extend."""
    areas = {at: area for at in squares if (area := terrain(scene).area_at(at))}
    for kind in ("shadow", "cover", "open"):
        for first, last in rectangles({at for at, area in areas.items() if area.kind == kind}):
            scene.emit(ev.AreaMarked(Area(kind, first, last)))
