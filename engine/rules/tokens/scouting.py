"""What a PC learns by observing, or from a vantage point, besides the Question Tokens."""

from ...contract import Piece, Scene, Score, listed, space
from .reach import in_view
from .senses import conscious_guards


def learn_patrols(scene: Scene, viewer: Piece) -> None:
    for guard in conscious_guards(scene):
        if viewer.at and guard.at and in_view(scene, viewer, guard):
            space.show_patrol(scene, guard)


def find_hiding_places(scene: Scene, pc: Piece, hits: Score) -> None:
    """The shadow and cover in sight, no farther than the Hits."""
    if start := pc.at:
        squares = space.secret_ground_in_sight(scene, pc)
        found = [at for at in squares if hits.meets(space.steps_between(start, at))]
        if kinds := sorted({space.ground_at(scene, at) for at in found} - {""}):
            scene.resolve(pc, f"finds {listed(kinds)} to hide in")
        space.show_ground(scene, found)


def spot_secret_guards(scene: Scene, pc: Piece, hits: Score) -> None:
    for guard in scene.npcs:
        if guard.secret and in_view(scene, pc, guard):
            squares = space.distance(scene, guard, pc)
            if squares is not None and hits.meets(squares):
                scene.remark(f"That is enough to spot {guard.name}, whom `reveal` shows to players.")
