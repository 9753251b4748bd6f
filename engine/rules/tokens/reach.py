"""What a piece can act on from its square. The map decides only between two pieces that are both on it."""

from ...contract import Piece, Scene, space, square


def in_view(scene: Scene, viewer: Piece, piece: Piece) -> bool:
    """On a map it is the viewer's sight that counts, which need not be mutual."""
    return space.sees_now(scene, viewer, piece) if viewer.at and piece.at else space.sees(scene, piece, viewer)


def must_be_next_to(scene: Scene, piece: Piece, other: Piece) -> None:
    if piece.at and other.at and not space.is_next_to(scene, piece.at, other.at):
        scene.refuse(f"{piece.name} is not next to {other.name}.", f"{other.name} is on {square(other.at)}.")


def must_see(scene: Scene, piece: Piece, other: Piece) -> None:
    """For an attack, whose range is a matter for the rules of combat."""
    if piece.at and other.at and not in_view(scene, piece, other):
        scene.refuse(f"{piece.name} has no sight of {other.name}.", "`footfall sight` shows what is in the way.")
