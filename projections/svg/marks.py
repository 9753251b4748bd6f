"""Words and signs on the map: rooms' names, locks, secrets and patrols. They keep their size as the map shrinks."""

from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import NamedTuple

from ...journal.maps import Door, Map, Room, Square
from ..board.grid.strips import holds
from ..text.bidi import isolated
from ..text.escaping import escape_controls
from .layers import secret_ground, through

LOCK = "<path d='M-11-2h3v-5a8 8 0 0 1 16 0v5h3v15h-22zM-4-2h8v-5a4 4 0 0 0-8 0z' fill-rule='evenodd'/>"


class Sprite(NamedTuple):
    """SVG markup, and the point on the map at which its origin is placed."""

    x: float
    y: float
    markup: str


def text(words: str) -> str:
    """A user's words, made safe to put in SVG."""
    return isolated(escape(escape_controls(words)))


def grown(markup: str) -> str:
    """Wraps markup so that it stays legible when the map is small. Inside the wrapper, a square is 100 units."""
    return f"<g class='grown'>{markup}</g>"


def caption(words: str, y: int = 12, kind: str = "") -> str:
    return f"<text class='{f'words {kind}'.strip()}' y='{y}'>{text(words)}</text>"


def badge(sign: str, x: int = 0, y: int = 0, kind: str = "") -> str:
    content = sign if sign == LOCK else f"<text y='11'>{sign}</text>"
    return f"<g class='{f'badge {kind}'.strip()}' transform='translate({x} {y})'><circle r='21'/>{content}</g>"


def map_marks(laid: Map) -> dict[str, Sprite]:
    marks = {f"room:{room.name}": _name_of(room, laid) for room in laid.rooms}
    for door in laid.doors:
        if signs := "".join(_signs(door)):
            x, y = middle_of(door)
            marks[f"mark:{x},{y}"] = Sprite(x, y, grown(signs))
    secret = secret_ground(laid)
    for x, y, _ in secret:
        if not holds(secret, (x, y - 1)):
            marks[f"mark:{x},{y}"] = Sprite(x + 0.25, y + 0.25, grown(badge("S", kind="secret")))
    return marks


@lru_cache(1024)
def patrol(route: tuple[Square, ...], name: str, label: str) -> Sprite:
    """A line from stop to stop, with the piece's label at each."""
    stops = (f"<g transform='translate({x}.5 {y}.5)'>{grown(caption(label))}</g>" for x, y in dict.fromkeys(route))
    line = f"<path d='{through(route)}{'z' * (len(route) > 2)}'/>"
    return Sprite(0, 0, f"<g class='patrol'><title>The patrol of {text(name)}</title>{line}{''.join(stops)}</g>")


def _signs(door: Door) -> Iterator[str]:
    """The badges on a door. A lock that no PC has tried is drawn as a secret."""
    apart = 22 * (door.secret and door.locked)
    if door.secret:
        yield badge("S", -apart, kind="secret")
    if door.locked:
        yield badge(LOCK, apart, kind="" if door.tried else "secret")


def middle_of(door: Door) -> tuple[float, float]:
    x1, y1, x2, y2 = door.bounds
    return round((x1 + x2) / 2, 2), round((y1 + y2) / 2, 2)


def _name_of(room: Room, laid: Map) -> Sprite:
    """A room's name, placed away from the pieces: along its first long row, or on a solid wall above that."""
    longest = max(length for _, _, length in room.squares)
    x, y, length = next(strip for strip in room.squares if 2 * strip[2] > longest)
    walled = holds(laid.solid, (x + length // 2, y - 1))
    return Sprite(x + length / 2, y + (-0.25 if walled else 0.3), grown(caption(room.name, kind="room")))
