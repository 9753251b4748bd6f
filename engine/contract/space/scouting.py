"""What a PC who studies the map learns for the players: patrols, and ground that was secret."""

from collections.abc import Collection

from ....journal import events as ev
from ....journal.maps import Area, Square
from ....journal.pieces import Piece
from ....projections.board.grid.strips import rectangles
from ..scene import Scene
from .ground import laid_map, terrain


def show_patrol(scene: Scene, npc: Piece) -> None:
    """Players learn the route as it is now, and nothing of any later change. A secret NPC's stays secret."""
    if not npc.secret and sorted(npc.route) != sorted(npc.known_route):
        scene.emit(ev.RouteShown(npc.id, npc.route))


def secret_ground_in_sight(scene: Scene, viewer: Piece) -> list[Square]:
    """The squares that a piece sees, and whose marking players do not."""
    if viewer.at is None or not any(area.secret for area in laid_map(scene).areas):
        return []
    land = terrain(scene)
    return [at for at in sorted(land.seen_from(viewer.at)) if (area := land.area_at(at)) and area.secret]


def show_ground(scene: Scene, squares: Collection[Square]) -> None:
    """Only these squares come to light, however far their areas run."""
    areas = {at: area for at in squares if (area := terrain(scene).area_at(at))}
    for kind in ("shadow", "cover", "open"):
        for first, last in rectangles({at for at, area in areas.items() if area.kind == kind}):
            scene.emit(ev.AreaMarked(Area(kind, first, last)))
