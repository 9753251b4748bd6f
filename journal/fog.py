"""What the party has seen of a map, and of the pieces on it."""

from typing import Literal

from msgspec import Struct

from .maps import Door, DoorId, Segment, Square
from .pieces import Piece, PieceId, Record

FogSetting = Literal["on", "off"] | int
"""Whether fog is on. A number means that it is on, and is how many squares a PC can see."""

Knowledge = Literal["seen", "glimpsed", "heard", "named", "lost", "remembered"]
"""How players know of an NPC or a token.

seen        its square is in sight
glimpsed    it has just attacked a PC, from out of sight
heard       it is within earshot, and players have only its name
named       a line has named it, and players have only its name
lost        they knew of it, and have at most where it was last seen
remembered  a token out of sight, which stays on their board as they last saw it
"""

IN_VIEW = ("seen", "glimpsed")
BY_NAME = ("heard", "named")


class Sighting(Record, frozen=True):
    how: Knowledge
    name: str
    """What players called it when `how` last changed."""
    at: Square | None = None
    """Where it last came into view, or went out of sight."""
    token: Piece | None = None
    """For a remembered token, the token as players last saw it."""


class Fog(Struct, frozen=True, omit_defaults=True):
    """What the party sees and remembers. Walls, doors, ground and rooms are as the party last saw them.

    Each `bytes` is a set of squares, as `projections/board/grid/masks.py` encodes it.
    """

    begun: bool = False
    """Until play begins, nothing is seen."""
    sight: bytes = b""
    """The squares that are seen now."""
    sights: dict[PieceId, bytes] = {}
    """The squares that each PC sees. They are kept apart so that a move recomputes only the mover's sight."""
    known: bytes = b""
    """The squares that are seen or remembered."""
    walls: tuple[Segment, ...] = ()
    doors: tuple[Door, ...] = ()
    ground: dict[str, bytes] = {}
    """The squares that are "shadow", "cover" or "solid"."""
    rooms: dict[str, bytes] = {}
    sightings: dict[PieceId, Sighting] = {}
    """How players know of each piece. They know nothing of a piece that is missing from here."""
    sneaking: tuple[PieceId, ...] = ()
    """The NPCs who are unseen wherever they stand, until a PC notices them."""
    seen_as_wall: tuple[DoorId, ...] = ()
    """The secret doors that were put in where players had already seen the picture, and had seen no door."""
