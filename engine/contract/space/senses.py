"""Who sees whom, and how far off: from the map where both stand on it, or else as the GM has said."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product, starmap
from typing import TYPE_CHECKING, NamedTuple

from ....journal.maps import Square
from ....journal.pieces import PARTY, Bearing, Piece
from ..scene import Scene
from .ground import ground_at, steps_between, terrain

if TYPE_CHECKING:
    from ...geometry.layout import Walk

_UNKNOWN = Bearing()


class Glimpse(NamedTuple):
    """Distance and sight between a watcher and a PC, at one step of a move."""

    distance: int | None
    sight: bool
    ground: str = ""
    """Either "shadow" or "cover", if the PC's square is marked so."""
    at: Square | None = None
    """The PC's square, if both are on the map."""


def way_of(scene: Scene, piece: Piece) -> tuple[Square, ...]:
    """The squares that a piece has crossed on this line, or else the one that it stands on."""
    return scene.ways.get(piece.id) or ((piece.at,) if piece.at else ())


def glimpses(scene: Scene, watcher: Piece, pc: Piece) -> Iterable[Glimpse]:
    """A glimpse for every pair of squares that the watcher and the PC have been on during this line."""
    if not (watcher.at and pc.at):
        bearing = _bearing(watcher, pc)
        return (Glimpse(bearing.distance, bearing.sight),)
    land, unit = terrain(scene), scene.system.square
    (posts, _), (way, _) = walks = _walk_of(scene, watcher), _walk_of(scene, pc)
    steps = [(at, ground_at(scene, at) if land.map.areas else "") for at in way]
    return (
        Glimpse(land.distance(post, at) * unit, sight, ground, at)
        for (post, (at, ground)), sight in zip(product(posts, steps), land.sights_along(*walks), strict=True)
    )


def in_range(scene: Scene, watcher: Piece, pc: Piece, hearing: int | None) -> list[Glimpse]:
    """The glimpses at which the watcher could notice the PC.

    On a map, those are the glimpses with sight or within `hearing`. All of them count if `hearing` is None, or if the
    line names either piece. Off the map the watcher is in range, unless the line names only other pieces.
    """
    targets = scene.command.targets
    named = watcher.id in targets or pc.id in targets
    if watcher.at and pc.at:
        steps = glimpses(scene, watcher, pc)
        return [one for one in steps if named or hearing is None or one.sight or (one.distance or 0) <= hearing]
    return [glimpse_now(scene, watcher, pc)] if named or not targets else []


def glimpse_now(scene: Scene, watcher: Piece, pc: Piece) -> Glimpse:
    """The glimpse from where both stand now. The PC's ground counts even if the watcher is off the map."""
    ground = ground_at(scene, pc.at) if pc.at else ""
    if not (watcher.at and pc.at):
        bearing = _bearing(watcher, pc)
        return Glimpse(bearing.distance, bearing.sight, ground)
    land = terrain(scene)
    return Glimpse(land.distance(watcher.at, pc.at) * scene.system.square, land.sees(watcher.at, pc.at), ground, pc.at)


def sees(scene: Scene, watcher: Piece, pc: Piece) -> bool:
    """Whether the watcher sees the PC at any step of this line."""
    if not (watcher.at and pc.at):
        return _bearing(watcher, pc).sight
    return any(terrain(scene).sights_along(_walk_of(scene, watcher), _walk_of(scene, pc)))


def sees_now(scene: Scene, watcher: Piece, pc: Piece) -> bool:
    """Whether the watcher sees the PC from where both stand now."""
    return terrain(scene).sees(watcher.at, pc.at) if watcher.at and pc.at else _bearing(watcher, pc).sight


def walled_off(scene: Scene, watcher: Piece, pc: Piece) -> bool:
    """Whether both are on the map, and it gives the watcher no sight at any step on this line."""
    return bool(watcher.at and pc.at) and not sees(scene, watcher, pc)


def is_named(scene: Scene, watcher: Piece) -> bool:
    """Whether the line names the watcher, as in `past G`. It can then notice, whatever the map says."""
    return watcher.id in scene.command.targets


def distance(scene: Scene, watcher: Piece, pc: Piece) -> int | None:
    """The least distance between the two during this line, in the system's unit."""
    if not (watcher.at and pc.at):
        return _bearing(watcher, pc).distance
    return _fewest_steps(way_of(scene, watcher), way_of(scene, pc)) * scene.system.square


def distance_now(scene: Scene, watcher: Piece, pc: Piece) -> int | None:
    """The distance between the two as they stand now, in the system's unit."""
    if not (watcher.at and pc.at):
        return _bearing(watcher, pc).distance
    return steps_between(watcher.at, pc.at) * scene.system.square


@lru_cache(maxsize=2**14)
def _fewest_steps(way: tuple[Square, ...], other: tuple[Square, ...]) -> int:
    """The least distance between two ways. Cached, because odds play a line hundreds of times."""
    from ...geometry import distance

    return min(starmap(distance, product(way, other)))


def _walk_of(scene: Scene, piece: Piece) -> "Walk":
    way, opened = way_of(scene, piece), scene.opened.items()
    if len(way) == 1 or not opened:
        return way, ()
    return way, tuple([(door, way.index(at)) for door, (opener, at) in opened if opener == piece.id and at in way])


def _bearing(watcher: Piece, pc: Piece) -> Bearing:
    """The sight and distance that the GM has set for the watcher, towards this PC or else towards the party."""
    return watcher.bearings.get(pc.id) or watcher.bearings.get(PARTY, _UNKNOWN)
