"""Commands: lines with their names resolved to ids, so that they can be decided again after a piece is renamed."""

from base64 import urlsafe_b64encode
from typing import Literal

from msgspec import Struct

from .maps import Map, Segment, Square
from .pieces import PieceId, Record, Value

UNWRITTEN = 0
"""The id of a command that is tried out but never stored. No piece on a board has an id made from it."""


class Change(Record, frozen=True):
    """A `key=value` whose meaning depends on the board, such as a stat. `text` is None for a bare flag."""

    key: str
    text: str | None = None
    op: Literal["=", "+=", "-="] = "="


class Group(Record, frozen=True):
    """A group that a line named: `party`, `npcs` or `all Guard`.

    It is stored so that an amend or a merge can work out its members again on the new board.
    """

    of: Literal["party", "npcs", "all"]
    stem: str = ""
    """The name after `all`, without its number, such as "Guard"."""
    members: tuple[PieceId, ...] = ()
    acts: bool = False
    """True if the members are actors of the line, and False if they are its targets."""


class Place(Record, frozen=True):
    """What a word such as the one after `to=` meant: a room, a door or a piece."""

    room: str = ""
    square: Square | None = None
    """A square of the room, by which the room is found if an amend renames it."""
    door: Segment | None = None
    piece: PieceId | None = None


class Command(Struct, omit_defaults=True, gc=False):
    id: int
    """The number of the entry that first held this command. An amend keeps the id."""
    verb: str
    rules: str = ""
    """The rule system that declares the verb. It is empty for the verbs that every table has."""
    actor: PieceId | None = None
    """The piece that acts. If several do, this is the first, or while a rule runs the one that it runs for."""
    actors: dict[PieceId, dict[str, Value]] = {}
    """All the actors in order, if a group or several pieces act. Each has its own values, as in `Vex.to=3,4`."""
    targets: tuple[PieceId, ...] = ()
    groups: tuple[Group, ...] = ()
    values: dict[str, Value] = {}
    scoped: dict[PieceId, dict[str, Value]] = {}
    """Values given for one piece, as in `G1.blinded`."""
    changes: tuple[Change, ...] = ()
    dice: dict[str, str | int] = {}
    """Typed faces or a called result, by who rolled."""
    map: Map | None = None
    places: dict[str, Place] = {}
    """What each word that names a place meant, keyed by the word as it was typed."""
    source: PieceId | None = None
    """The piece that `like=` or `again` meant. Format 1's commands have none, and look the name up."""
    secret: bool = False
    force: bool = False
    uid: str = ""
    """A random id, by which a merge recognises this line in another copy. Format 1's commands have none."""
    typed: str = ""
    """The line as the GM typed it, if an amend or a merge has since spelled it again with other names."""

    def piece_id(self, index: int) -> PieceId:
        """The id of one of the pieces that this command makes."""
        return f"{self.uid or self.id}.{index}"


def uid_from(data: bytes) -> str:
    """An 8-character uid, made from the first 48 bits of random or hashed data."""
    return urlsafe_b64encode(data[:6]).decode()


def roll_slot(who: str, occurrence: int) -> str:
    """The key of a typed roll in `Command.dice`. `occurrence` is 2 for the same roller's `roll2=`, and so on."""
    return who if occurrence == 1 else f"{who}#{occurrence}"


def roller_in(slot: str) -> str:
    return slot.partition("#")[0]
