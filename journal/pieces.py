"""The things on the table, as events carry them."""

from collections.abc import Container
from typing import Literal

from msgspec import Raw, Struct
from msgspec.structs import replace

from .maps import Square

PieceId = str
"""A piece's id. The command that makes the piece gives it, and it never changes. Names are only labels."""

Kind = Literal["pc", "npc", "token"]
Value = int | str | bool

Visibility = Literal["public", "secret", "gm"]
"""Players see what is public, and what is secret once it is revealed. They never see the rest."""

NO_MEMO = Raw(b"{}")
PARTY = "party"
HP = "hp"
TABLE_SHEET = "table"
"""The key in `Piece.sheets` for the stats that a piece has under any rules."""

AWAY, DOWN, ALLY = TABLE_CONDITIONS = "away", "down", "ally"

Wounds = Literal["unhurt", "hurt", "badly hurt", "down"]


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """The base of the immutable values that events and commands hold."""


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
    """Whether the item is secret only because it would tell players who its disguised holder is."""
    known: bool = False
    """Whether players know that an NPC or a token holds it. They know of a PC's items without this."""

    def is_like(self, other: "Item") -> bool:
        return replace(self, count=other.count) == other


class Seat(Record, frozen=True):
    """A place in the turn order."""

    initiative: int
    arrival: int
    """The order in which seats were taken, from 1, which settles ties. It is always 0 on the players' board."""

    @property
    def rank(self) -> tuple[int, int]:
        """The key by which seats are sorted. The lowest goes first."""
        return -self.initiative, self.arrival


class Timer(Record, frozen=True):
    """When a condition ends: at a minute of game time, as a round begins, or at a place in the turn order."""

    minute: int | None = None
    round: int | None = None
    other: PieceId | None = None
    """The piece whose turn ends the timer: its turn in `round`, or its next turn if `round` is None."""
    seat: Seat | None = None
    """That piece's seat, which is kept in case the piece leaves the order."""
    through_turn: bool = False
    """Whether the condition lasts until the end of that turn, instead of its start."""
    begun: bool = False
    """Whether that turn has begun."""


class Bearing(Record, frozen=True):
    """An NPC's or a token's distance from a PC, in the rule system's unit, and whether it has the PC in sight."""

    distance: int | None = None
    sight: bool = False


class Modifier(Record, frozen=True):
    """One adjustment to a roll, with its cause. It changes the total or, if `dice` is set, the number of dice."""

    cause: str
    value: int
    dice: bool = False
    secret: bool = False


class Choice(Record, frozen=True):
    """A question that play waits on. Each answer is a verb."""

    prompt: str
    answers: tuple[str, ...]


class Piece(Struct, omit_defaults=True, gc=False):
    """A PC, an NPC or a token.

    The fold replaces its fields and never mutates their values, so a shallow copy is safe.
    """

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
    """The piece's bearings, keyed by a PC's id or by `PARTY`."""
    at: Square | None = None
    route: tuple[Square, ...] = ()
    memo: Raw = NO_MEMO
    """The rule system's own bookkeeping."""
    secret: bool = False
    known_as: str = ""
    former_names: tuple[str, ...] = ()
    """The piece's earlier names in this encounter, so that an old name is never matched to a similar piece."""
    known_route: tuple[Square, ...] = ()
    """The piece's patrol as players last learnt it."""
    timers: dict[str, Timer] = {}
    """When each timed condition ends."""
    secret_conditions: tuple[str, ...] = ()
    """The conditions that players are not told of."""
    wounds: Wounds | None = None
    """What players know of an NPC's hit points. None looks unhurt, so they cannot tell whether it has hit points."""
    known_by: dict[PieceId, str] = {}
    """A PC's state towards each NPC who keeps watch, under rules that have one for each."""


class Labels(Record, frozen=True):
    """A rule system's words, copied into each encounter so that no projection needs the system."""

    rules: str
    states: dict[Kind, dict[str, str]] = {}
    """What a piece "is" in each state. A PC's states are in order, from best hidden to found."""
    meanings: dict[str, str] = {}
    conditions: dict[str, tuple[str, str]] = {}
    """What is said when each begins and when it ends."""
    units: dict[str, tuple[str, str]] = {}
    """The singular and plural of what a pool counts."""
    shown: dict[str, str] = {}
    """The stats that players see, each with the state in which they see it. An empty state means every state."""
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
    """The words before an NPC's name for each state that a PC can have towards it, such as "hidden from"."""
    secret_as: str = ""
    """If set, players learn only whether a PC is found. In every other state, the PC "is" this to them."""
    vague: tuple[str, ...] = ()
    """The verbs whose phrases would tell a story nothing, such as "does something"."""
    arrives_as: str = ""
    """The story's word for how well-hidden PCs come to a room, as in "reached the Vault unseen"."""


def held_by(piece: Piece) -> list[str]:
    """A piece's conditions, and the flags on all its sheets, since a timed flag can outlast a change of rules."""
    flags = (stat for stats in piece.sheets.values() for stat, value in stats.items() if value is True)
    return [*piece.conditions, *flags]


def is_known_item(item: Item, holder: Piece) -> bool:
    """Whether players who see the holder also see the item. What an NPC or a token holds is the GM's at first."""
    return not item.secret and (item.known or holder.kind == "pc")


def keeps_watch(piece: Piece) -> bool:
    """Whether a piece takes part in the rules' checks, either as an observer or as one who hides."""
    return not piece.conditions or all(condition not in piece.conditions for condition in TABLE_CONDITIONS)


def side_of(kind: Kind, conditions: Container[str]) -> Kind | Literal["ally"]:
    """The heading under which a board lists a piece: its kind, except that allies are apart from the other NPCs."""
    return ALLY if kind == "npc" and ALLY in conditions else kind


def is_with_party(piece: Piece) -> bool:
    return piece.kind == "pc" or ALLY in piece.conditions


def is_out_of_action(piece: Piece, labels: Labels) -> bool:
    """Whether a piece watches nothing, and is in nobody's way."""
    return DOWN in piece.conditions or piece.state in labels.out_of_action


class Session(Record, frozen=True):
    number: int
    title: str = ""
    secret: bool = False
