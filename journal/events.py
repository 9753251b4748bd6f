"""The one vocabulary of events that every rule system speaks.

Events carry outcomes, never instructions. Pieces appear only in the fields of `PIECE_FIELDS`, and a
rule's phrases hold no names, so the player view can leave a piece out without reading any text.
"""

from typing import Literal

from msgspec import Raw, Struct

from .fog import FogSetting, Knowledge
from .maps import Area, Door, DoorId, Map, Room, Segment, Square, Strips, WallId
from .pieces import (
    Bearing,
    Choice,
    Gauge,
    Item,
    Labels,
    Modifier,
    Piece,
    PieceId,
    Seat,
    Session,
    Timer,
    Value,
    Visibility,
    Wounds,
)

PIECE_FIELDS = ("piece", "other", "others", "during")


class BaseEvent(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    visibility: Visibility = "public"
    told: bool = True
    """False for bookkeeping that the story passes over."""


class GmEvent(BaseEvent, frozen=True, kw_only=True):
    visibility: Visibility = "gm"


# The course of play


class SessionBegan(BaseEvent, frozen=True, tag="session_began"):
    session: Session


class EncounterStarted(BaseEvent, frozen=True, tag="encounter_started"):
    """An encounter began. The event carries all that is brought forward, so that a replay can begin here."""

    name: str
    number: int
    labels: Labels
    phase: str
    options: dict[str, Value]
    party: tuple[Piece, ...]
    meters: dict[str, Gauge]
    session: Session | None = None
    secret: bool = False
    fog: FogSetting = "off"


class EncounterEnded(BaseEvent, frozen=True, tag="encounter_ended"):
    outcome: str | None
    """How the encounter ended. None opens it again."""
    cause: str = ""


class RoundBegan(BaseEvent, frozen=True, tag="round_began"):
    round: int


class PhaseChanged(BaseEvent, frozen=True, tag="phase_changed"):
    before: str
    after: str
    cause: str = ""


class TimePassed(BaseEvent, frozen=True, tag="time_passed"):
    """Game time moved on. The values are minutes since the encounter began."""

    before: int
    after: int


class Seated(BaseEvent, frozen=True, tag="seated"):
    """A piece takes a place in the turn order or, with None, gives it up."""

    piece: PieceId
    seat: Seat | None


class TurnBegan(BaseEvent, frozen=True, tag="turn_began"):
    """A piece's turn began. If `piece` is None, it is nobody's turn."""

    piece: PieceId | None


class OrderCleared(BaseEvent, frozen=True, tag="order_cleared"):
    pass


# Who is on the board


class Joined(BaseEvent, frozen=True, tag="joined"):
    piece: PieceId
    record: Piece


class Left(BaseEvent, frozen=True, tag="left"):
    piece: PieceId


class Renamed(BaseEvent, frozen=True, tag="renamed"):
    """A piece's name changed, or what players call it. `seen_before` and `seen_after` are their names for it."""

    piece: PieceId
    before: str
    after: str
    seen_before: str | None
    seen_after: str | None
    disguise: str = ""
    """What players will call the piece once it is revealed, if it is still secret."""


# What happened


class Acted(BaseEvent, frozen=True, tag="acted"):
    """A piece did something. Its sentence is `piece`, `phrase`, `link`, `others`, in that order.

    If there is a `link`, such as "past", the sentence also makes sense without the link and the others.
    """

    piece: PieceId | None
    verb: str
    phrase: str
    others: tuple[PieceId, ...] = ()
    link: str = ""


class Resolved(BaseEvent, frozen=True, tag="resolved"):
    """The result of an action, where no changed value shows it. `others` are the pieces that it was against."""

    piece: PieceId | None
    phrase: str
    others: tuple[PieceId, ...] = ()
    success: bool | None = None
    """Whether the attempt worked, if the phrase says so."""
    found_to_be: str = ""
    """What the piece has turned out to be, such as "a trap", if that is what the phrase says."""


class Rolled(BaseEvent, frozen=True, tag="rolled"):
    """Dice were rolled, against `others` if any. `called` is a result that a player gave instead of the faces."""

    piece: PieceId | None
    purpose: str
    dice: str
    total: int
    source: Literal["typed", "generated"]
    faces: tuple[int | str, ...] = ()
    called: int | None = None
    modifiers: tuple[Modifier, ...] = ()
    unit: str = ""
    others: tuple[PieceId, ...] = ()
    luck: int | None = None
    """The percentile of the result among all that these dice can give."""
    during: PieceId | None = None
    """On a line with several actors, the actor whose action made this other piece roll."""


class Compared(GmEvent, frozen=True, tag="compared"):
    """A piece's number was compared with another piece's, or with a difficulty."""

    piece: PieceId | None
    label: str
    total: int
    other: PieceId | None
    other_label: str
    other_total: int
    won: bool
    rule: str
    modifiers: tuple[Modifier, ...] = ()
    other_modifiers: tuple[Modifier, ...] = ()
    chance: float | None = None
    """The probability of a win before any die was rolled."""


class Noted(BaseEvent, frozen=True, tag="noted"):
    text: str


class Disclosed(BaseEvent, frozen=True, tag="disclosed"):
    """What players learn of an earlier secret entry, in the words that they hear."""

    sentences: tuple[str, ...]
    title_of: Literal["session", "encounter"] | None = None
    """Which title is disclosed, if that entry gave the current session or encounter a secret one."""


class Overruled(GmEvent, frozen=True, tag="overruled"):
    how: Literal["set", "force"]
    what: str
    because: str = ""


class Remarked(GmEvent, frozen=True, tag="remarked"):
    """A remark to the GM about the line."""

    text: str


class Featured(GmEvent, frozen=True, tag="featured"):
    """The GM puts a line into the recap's story, or leaves it out. The command's `entry` says which."""

    line: str
    featured: bool


# Values


class PoolChanged(BaseEvent, frozen=True, tag="pool_changed"):
    piece: PieceId
    pool: str
    before: int
    after: int
    cause: str = ""


class MeterMoved(BaseEvent, frozen=True, tag="meter_moved"):
    meter: str
    before: int
    after: int
    cause: str = ""
    filled: bool = False
    """True if this move fills a clock that the GM made."""


class Tracked(BaseEvent, frozen=True, tag="tracked"):
    """A piece's pool was set up or redefined. If `piece` is None, it is one of the table's meters."""

    piece: PieceId | None
    name: str
    gauge: Gauge


class Untracked(BaseEvent, frozen=True, tag="untracked"):
    piece: PieceId | None
    name: str


class Paid(BaseEvent, frozen=True, tag="paid"):
    """`other` paid the piece an amount. This only tells the story: each pool changes by an event of its own."""

    piece: PieceId
    other: PieceId
    pool: str
    amount: int


class WoundsShown(BaseEvent, frozen=True, tag="wounds_shown"):
    """Players see how an NPC is faring."""

    piece: PieceId
    wounds: Wounds | None


class StateChanged(BaseEvent, frozen=True, tag="state_changed"):
    piece: PieceId
    before: str
    after: str
    cause: str = ""


class ConditionChanged(BaseEvent, frozen=True, tag="condition_changed"):
    piece: PieceId
    condition: str
    held: bool
    cause: str = ""
    secret: bool = False
    """Whether the condition itself is kept from players."""


class TimerSet(GmEvent, frozen=True, tag="timer_set"):
    piece: PieceId
    condition: str
    timer: Timer | None
    minutes: int = 0
    """The timer's length, if it was given in game time."""


class NoticeChanged(BaseEvent, frozen=True, tag="notice_changed"):
    """Whether `other` has noticed the piece."""

    piece: PieceId
    other: PieceId
    noticed: bool


class KnownChanged(GmEvent, frozen=True, tag="known_changed"):
    """The piece's state towards each of `others` changed. `state` is empty if they no longer keep watch."""

    piece: PieceId
    others: tuple[PieceId, ...]
    state: str
    cause: str = ""


class ItemMoved(BaseEvent, frozen=True, tag="item_moved"):
    """The piece gains the item and `other` loses it. Either may be nobody."""

    piece: PieceId | None
    other: PieceId | None
    before: Item | None
    after: Item | None
    left: int = 0
    """How many of the same item `other` still holds."""
    left_unknown: int = 0
    """If players knew of the item, how many more `other` holds that they do not know of."""


class ChoiceChanged(BaseEvent, frozen=True, tag="choice_changed"):
    piece: PieceId
    choice: Choice | None


class StatSet(GmEvent, frozen=True, tag="stat_set"):
    piece: PieceId
    sheet: str
    stat: str
    before: Value | None
    after: Value | None
    cause: str = ""


class BearingSet(GmEvent, frozen=True, tag="bearing_set"):
    """An NPC's or a token's bearing was set towards the PC `other`, or towards the whole party if that is None."""

    piece: PieceId
    other: PieceId | None
    bearing: Bearing


class MemoKept(GmEvent, frozen=True, tag="memo_kept"):
    piece: PieceId
    memo: Raw


# The map


class MapLaid(BaseEvent, frozen=True, tag="map_laid"):
    map: Map


class WallsBuilt(BaseEvent, frozen=True, tag="walls_built"):
    """The new walls take the map's next ids, in order."""

    walls: tuple[Segment, ...]


class MapCut(BaseEvent, frozen=True, tag="map_cut"):
    """Walls, doors and solid squares were taken away along some lines, by `erase` or to make way for something new."""

    along: tuple[Segment, ...]
    walls_left: dict[WallId, tuple[Segment, ...]] = {}
    """What is left of each wall that was cut. The first part keeps the wall's id, and the others take new ones."""
    doors_left: dict[DoorId, Door | None] = {}
    """What is left of each door that was cut. If a door was cut in two, its second part is here under a new id."""
    solid: Strips = ()
    """The squares that are solid no longer."""
    walls: dict[int, tuple[Segment, ...]] = {}
    """Only formats 1 and 2 have this, `doors`, and the `index` of the events below. See `old_map_events.py`."""
    doors: dict[int, Door | None] = {}


class DoorChanged(BaseEvent, frozen=True, tag="door_changed"):
    """`after` replaces the door that has its id. With no `before`, it is a new door."""

    before: Door | None
    after: Door
    rooms: tuple[str, ...] = ()
    """The names of the rooms that the door joins, for the GM."""
    index: int | None = None


class LockFound(BaseEvent, frozen=True, tag="lock_found"):
    """A PC tried a door, and it was locked. `door` is as it now stands, with `tried` set."""

    piece: PieceId
    door: Door
    index: int | None = None


class RoomNamed(GmEvent, frozen=True, tag="room_named"):
    """`room` replaces the room that has its id, or is a new one. A room with no squares is taken off the map."""

    room: Room
    index: int | None = None


class AreaMarked(BaseEvent, frozen=True, tag="area_marked"):
    area: Area


class Moved(BaseEvent, frozen=True, tag="moved"):
    """`way` holds the squares between the two. `after` is None for a piece taken off the map."""

    piece: PieceId
    before: Square | None
    after: Square | None
    way: tuple[Square, ...] = ()
    room_before: str = ""
    room_after: str = ""
    """The names of the rooms that `before` and `after` lie in, if any."""


class RouteSet(GmEvent, frozen=True, tag="route_set"):
    piece: PieceId
    route: tuple[Square, ...]


class RouteShown(BaseEvent, frozen=True, tag="route_shown"):
    """Players learn a patrol, as it is at this moment."""

    piece: PieceId
    route: tuple[Square, ...]


class Uncovered(GmEvent, frozen=True, tag="uncovered"):
    """The GM takes the fog from a piece, a room or, with neither, the whole map. What comes of it is a `FogEvent`."""

    piece: PieceId | None = None
    room: str = ""


# What the party has seen


class FogEvent(BaseEvent, frozen=True):
    """A change in what the party sees. These are worked out from a line's events after its rule has run.

    No rule makes one, and none counts as an outcome of the line.
    """


class FogFell(FogEvent, frozen=True, tag="fog_fell"):
    """Fog covered a new map. `others` are the NPCs whom players have already been told of."""

    others: tuple[PieceId, ...] = ()


class PlayBegan(FogEvent, frozen=True, tag="play_began"):
    pass


class FogLifted(FogEvent, frozen=True, tag="fog_lifted"):
    pass


class RoomUncovered(FogEvent, frozen=True, tag="room_uncovered"):
    room: str


class SightChanged(FogEvent, frozen=True, tag="sight_changed"):
    """A PC's field of view changed. `squares` is all that the PC now sees."""

    piece: PieceId
    squares: Strips = ()


class ViewChanged(FogEvent, frozen=True, tag="view_changed"):
    """The map as players know it changed. Each set of squares toggles those squares in the matching set of `Fog`."""

    uncovered: Strips = ()
    walls: tuple[Segment, ...] = ()
    walls_gone: tuple[Segment, ...] = ()
    doors: tuple[Door, ...] = ()
    doors_gone: tuple[Door, ...] = ()
    ground: dict[str, Strips] = {}
    rooms: dict[str, Strips] = {}


class Sighted(FogEvent, frozen=True, tag="sighted"):
    """A change in how players know of a piece. `at` and `room` are where it came into view, or went out of sight."""

    piece: PieceId
    before: Knowledge | None = None
    after: Knowledge | None = None
    at: Square | None = None
    room: str = ""


class SeenMoving(FogEvent, frozen=True, tag="seen_moving"):
    """The party saw only part of a move. `squares` is that part."""

    piece: PieceId
    squares: tuple[Square, ...]


class DoorSeenChanging(FogEvent, frozen=True, tag="door_seen_changing"):
    before: Door
    after: Door


class Reported(FogEvent, frozen=True, tag="reported"):
    """`reveal` disclosed something about pieces that the fog hides. `sentences` are the words that players hear."""

    sentences: tuple[str, ...]


class SneakChanged(FogEvent, frozen=True, tag="sneak_changed"):
    piece: PieceId
    sneaking: bool


Event = (
    SessionBegan
    | EncounterStarted
    | EncounterEnded
    | RoundBegan
    | PhaseChanged
    | TimePassed
    | Seated
    | TurnBegan
    | OrderCleared
    | Joined
    | Left
    | Renamed
    | Acted
    | Resolved
    | Rolled
    | Compared
    | Noted
    | Disclosed
    | Overruled
    | Remarked
    | Featured
    | PoolChanged
    | MeterMoved
    | Tracked
    | Untracked
    | Paid
    | WoundsShown
    | StateChanged
    | ConditionChanged
    | TimerSet
    | NoticeChanged
    | KnownChanged
    | ItemMoved
    | ChoiceChanged
    | StatSet
    | BearingSet
    | MemoKept
    | MapLaid
    | WallsBuilt
    | MapCut
    | DoorChanged
    | LockFound
    | RoomNamed
    | AreaMarked
    | Moved
    | RouteSet
    | RouteShown
    | Uncovered
    | FogFell
    | PlayBegan
    | FogLifted
    | RoomUncovered
    | Reported
    | SightChanged
    | ViewChanged
    | Sighted
    | SeenMoving
    | DoorSeenChanging
    | SneakChanged
)


def pieces_in(event: Event) -> list[PieceId]:
    """Every piece that an event is about."""
    named = (getattr(event, "piece", None), getattr(event, "other", None), *getattr(event, "others", ()))
    return list(filter(None, named))
