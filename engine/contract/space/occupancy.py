"""Who stands on which square, and whose way that blocks."""

from collections.abc import Iterator
from itertools import islice

from ....journal.maps import Square
from ....journal.pieces import Piece, is_out_of_action, is_with_party
from ..scene import Scene
from .ground import terrain


def standing(scene: Scene, besides: Piece) -> list[Piece]:
    """The other PCs and NPCs who take up a square, which is all who are present and not out of action."""
    people, labels = scene.board.present("pc") + scene.board.present("npc"), scene.board.labels
    return [other for other in people if other.id != besides.id and not is_out_of_action(other, labels)]


def standing_on(scene: Scene, at: Square, besides: Piece) -> list[Piece]:
    # A square is seldom shared, and this is much quicker to ask than `standing`.
    if not [other for other in scene.board.pieces.values() if other.at == at and other.id != besides.id]:
        return []
    return [other for other in standing(scene, besides) if other.at == at]


def in_the_way(scene: Scene, mover: Piece) -> dict[Square, Piece]:
    """The occupied squares. A secret piece never blocks a public one, since the detour would give it away."""
    return {other.at: other for other in standing(scene, mover) if other.at and (mover.secret or not other.secret)}


def opponents_of(scene: Scene, mover: Piece) -> dict[Square, Piece]:
    """The pieces in the way that do not let the mover through, by square. An ally is on the party's side."""
    return {at: other for at, other in in_the_way(scene, mover).items() if is_with_party(other) != is_with_party(mover)}


def free_squares(scene: Scene, piece: Piece, speed: int | None = None) -> Iterator[set[Square]]:
    """The free squares around a piece, ring by ring: its own, then those one step away, and so on up to its speed."""
    taken = {other.at for other in standing(scene, piece)}
    rings = terrain(scene).rings(piece.at) if piece.at else ()
    for ring in islice(rings, None if speed is None else speed // scene.system.square + 1):
        yield {at for at in ring if at not in taken}
