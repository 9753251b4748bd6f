"""The things on the table, as events carry them."""

from collections.abc import Container
from typing import Literal

from msgspec import Raw, Struct
from msgspec.structs import replace

from .maps import Square

PieceId = str
"""Given by the command that made the piece, and never changed. Names are only labels."""

Kind = Literal["pc", "npc", "token"]
Value = int | str | bool

Visibility = Literal["public", "secret", "gm"]
"""Players see what is public, and what is secret once it is revealed. They never see the rest."""

NO_MEMO = Raw(b"{}")
PARTY = "party"
HP = "hp"
TABLE_SHEET = "table"
"""The sheet of the stats that a piece has under any rules."""

AWAY, DOWN, ALLY = TABLE_CONDITIONS = "away", "down", "ally"

Wounds = Literal["unhurt", "hurt", "badly hurt", "down"]


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Gauge(Record, frozen=True):
    """A piece's pool or the table's meter. A lasting one carries through the campaign."""

    value: int
    max: int | None = None
    lasting: bool = False
    visibility: Visibility = "public"


def lasting(gauges: dict[str, Gauge]) -> dict[str, Gauge]:
    return {name: gauge for name, gauge in gauges.items() if gauge.lasting}


class Item(Record, frozen=True):
    """One thing, or a stack of them."""

    name: str
    key: bool = False
    secret: bool = False
    count: int = 1
    veiled: bool = False
    """Whether it is secret only because it would tell players who its holder is."""
    known: bool = False
    """Whether players know that an NPC or a token holds it. They know of a PC's items without this."""

    def is_like(self, other: "Item") -> bool:
        return replace(self, count=other.count) == other


class Seat(Record, frozen=True):
    """A place in the turn order."""

    initiative: int
    arrival: int
    """Counts up from 1 as seats are taken, and settles ties. It is 0 for players, whose seats give only the order."""

    @property
    def rank(self) -> tuple[int, int]:
        """The lowest goes first."""
        return -self.initiative, self.arrival


class Timer(Record, frozen=True):
    """When a condition ends: at a minute of game time, as a round begins, or at a place in the turn order."""

    minute: int | None = None
    round: int | None = None
    other: PieceId | None = None
    """Whose place it waits for: in that round or, without one, when it next comes up."""
    seat: Seat | None = None
    """That place, in case the piece leaves the order."""
    through_turn: bool = False
    """Whether it lasts until that turn ends."""
    begun: bool = False
    """Whether that turn has begun."""


class Bearing(Record, frozen=True):
    """How an NPC or a token lies towards a PC, in the rule system's unit."""

    distance: int | None = None
    sight: bool = False


class Modifier(Record, frozen=True):
    """One cause that moved a total or, with `dice`, the number of dice."""

    cause: str
    value: int
    dice: bool = False
    secret: bool = False


class Choice(Record, frozen=True):
    """A question that play waits on. Each answer is a verb."""

    prompt: str
    answers: tuple[str, ...]


class Piece(Struct, omit_defaults=True, gc=False):
    """The fold replaces a piece's fields and never changes them in place, so a shallow copy is a copy."""

    id: PieceId
    name: str
    kind: Kind
    state: str = ""
    pools: dict[str, Gauge] = {}
    conditions: tuple[str, ...] = ()
    noticed_by: tuple[PieceId, ...] = ()
    items: tuple[Item, ...] = ()
    sheets: dict[str, dict[str, Value]] = {}
    """The stats that the GM gave, by rule system."""
    bearings: dict[str, Bearing] = {}
    """By PC, or towards the whole `PARTY`."""
    at: Square | None = None
    route: tuple[Square, ...] = ()
    memo: Raw = NO_MEMO
    """The rule system's own bookkeeping."""
    secret: bool = False
    known_as: str = ""
    former_names: tuple[str, ...] = ()
    """Those of this encounter, so that an old name does not pass to a neighbour."""
    known_route: tuple[Square, ...] = ()
    """Its patrol as players last learnt it."""
    timers: dict[str, Timer] = {}
    """By condition."""
    secret_conditions: tuple[str, ...] = ()
    """Those of its conditions that players are not told of."""
    wounds: Wounds | None = None
    """What players know of an NPC's hit points. With none it looks unhurt, so they cannot tell whether it has any."""
    known_by: dict[PieceId, str] = {}
    """A PC's state towards each NPC who keeps watch, under rules that have one for each."""


class Labels(Record, frozen=True):
    """A rule system's words, copied into each encounter so that no projection needs the system."""

    rules: str
    states: dict[Kind, dict[str, str]] = {}
    """What a piece "is" in each state. A PC's run from best hidden to found."""
    meanings: dict[str, str] = {}
    conditions: dict[str, tuple[str, str]] = {}
    """What is said when each begins and when it ends."""
    units: dict[str, tuple[str, str]] = {}
    """The singular and plural of what a pool counts."""
    shown: dict[str, str] = {}
    """The stats that players see, each in one state of its piece or, if that is empty, in all."""
    per_turn: tuple[str, ...] = ()
    """The pools that count what is left of a turn."""
    out_of_action: tuple[str, ...] = ()
    """The states in which a piece watches nothing, and is in nobody's way."""
    notable: tuple[str, ...] = ()
    """The verbs that a recap tells even when nothing comes of them, and the conditions that it tells of NPCs."""
    fight_phases: tuple[str, ...] = ()
    plain_phases: tuple[str, ...] | None = None
    """The phases that a heading does not name. Formats 1 and 2 stored none, and an upcast fills them in."""
    towards: dict[str, str] = {}
    """Where a PC has a state towards each NPC: what stands before the NPC's name in each, such as "hidden from"."""
    secret_as: str = ""
    """If set, players learn only whether a PC is found. In every other state, the PC "is" this to them."""


def held_by(piece: Piece) -> list[str]:
    """Its conditions, and the flags of every sheet, since a timed flag can outlast its rules."""
    flags = (stat for stats in piece.sheets.values() for stat, value in stats.items() if value is True)
    return [*piece.conditions, *flags]


def is_known_item(item: Item, holder: Piece) -> bool:
    """Whether players who see the holder also see the item. What an NPC or a token holds is the GM's at first."""
    return not item.secret and (item.known or holder.kind == "pc")


def keeps_watch(piece: Piece) -> bool:
    """Whether it has a part in the rules' checks, as an observer or as one who hides."""
    return not piece.conditions or all(condition not in piece.conditions for condition in TABLE_CONDITIONS)


def side_of(kind: Kind, conditions: Container[str]) -> Kind | Literal["ally"]:
    """Boards list an ally apart from the other NPCs."""
    return ALLY if kind == "npc" and ALLY in conditions else kind


def is_with_party(piece: Piece) -> bool:
    return piece.kind == "pc" or ALLY in piece.conditions


def is_out_of_action(piece: Piece, labels: Labels) -> bool:
    """Whether it watches nothing, and is in nobody's way."""
    return DOWN in piece.conditions or piece.state in labels.out_of_action


class Session(Record, frozen=True):
    number: int
    title: str = ""
    secret: bool = False
