"""Whether one piece or square sees another, and why."""

from msgspec import Struct

from ...journal.errors import Refusal
from ...journal.maps import Square, door_name
from ...journal.pieces import DOWN, Piece
from ...journal.text import counted, listed
from ...projections.formatting import square
from ..contract import Scene, space
from ..geometry import CORNER_NAMES, OWN_POINT, Blocked, Clear
from ..language.names import Names

_WALLS_NAMED = 3
_DOWN = "One who is down sees nothing."


class Sight(Struct):
    sees: bool
    distance: int | None
    """The distance in `unit`, which is that of the rules in play."""
    unit: str
    squares: int | None
    why: str


def sight(scene: Scene, a: str, b: str) -> Sight:
    names = Names(scene.board)
    first, second = _piece_meant(names, a), _piece_meant(names, b)
    if first and second and not (first.at and second.at):
        if first.kind == "pc" and second.kind != "pc":
            return _as_set(scene, watcher=second, pc=first)
        if second.kind == "pc" and first.kind != "pc":
            return _as_set(scene, watcher=first, pc=second)
    land = space.terrain(scene)
    start, end = _square_of(scene, first, a), _square_of(scene, second, b)
    found, steps = land.explain_sight(start, end), land.distance(start, end)
    is_down = first is not None and DOWN in first.conditions
    return Sight(
        sees=isinstance(found, Clear) and not is_down,
        distance=steps * scene.system.square,
        unit=scene.system.unit,
        squares=steps,
        why=_DOWN if is_down else _why(found, square(start), square(end)),
    )


def _piece_meant(names: Names, typed: str) -> Piece | None:
    """The piece that a word names, or None if the word is a square."""
    return None if "," in typed and not names.candidates(typed) else names.find(typed)


def _square_of(scene: Scene, piece: Piece | None, typed: str) -> Square:
    if piece is None:
        return space.square_in(scene, typed)
    if piece.at is None:
        raise Refusal(f"{piece.name} is not on the map.", "`place NAME x,y` puts a piece there.")
    return piece.at


def _as_set(scene: Scene, watcher: Piece, pc: Piece) -> Sight:
    """The answer for pieces that are not both on a map, from the bearing that the GM has set."""
    as_set = f"They are not both on a map, so this is as the GM has set it for {watcher.name}."
    return Sight(
        sees=space.sees(scene, watcher, pc) and DOWN not in watcher.conditions,
        distance=space.distance(scene, watcher, pc),
        unit=scene.system.unit,
        squares=None,
        why=_DOWN if DOWN in watcher.conditions else as_set,
    )


def _why(found: Clear | Blocked, a: str, b: str) -> str:
    if a == b:
        return "A square always sees itself."
    return _why_clear(found, a, b) if isinstance(found, Clear) else _why_blocked(found, a, b)


def _why_clear(found: Clear, a: str, b: str) -> str:
    eye = found.eye if found.eye == OWN_POINT else f"{found.eye} corner"
    if found.targets[1:]:
        why = f"From the {eye} of {a}, the lines to the {listed(found.targets)} of {b} are clear."
    else:
        why = f"{_what_counts(b, found.targets)} The line to it from the {eye} of {a} is clear."
    windows = listed(f"the window {door_name(door)}" for door in found.windows)
    return f"{why} Sight passes through {windows}." if windows else why


def _why_blocked(found: Blocked, a: str, b: str) -> str:
    cut = [_what_counts(at, points) for at, points in ((a, found.eyes), (b, found.targets)) if points != CORNER_NAMES]
    if not (found.eyes and found.targets):
        return " ".join(cut)
    walls = [f"the wall from {square(wall[:2])} to {square(wall[2:])}" for wall in found.walls[:_WALLS_NAMED]]
    if more := len(found.walls) - len(walls):
        walls.append(counted(more, "more wall"))
    doors = [f"the closed door {door_name(door)}" for door in found.doors]
    point = "point" if cut else "corner"
    lines = f"clear lines to two {point}s" if found.targets[1:] else f"a clear line to the {found.targets[0]}"
    return " ".join([*cut, f"No {point} of {a} has {lines} of {b}.", f"In the way: {listed(doors + walls)}."])


def _what_counts(at: str, points: tuple[str, ...]) -> str:
    if not points:
        return f"Walls leave no room to stand in the middle of {at}."
    return f"A wall or door cuts through {at}, so only its {listed(points)} {'count' if points[1:] else 'counts'}."
