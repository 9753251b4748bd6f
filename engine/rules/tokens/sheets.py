"""The stats, pools, meters and options of `tokens`, and the numbers behind them."""

from itertools import pairwise

from msgspec import Struct

from ...contract import Condition, Field, Flag, Gauge, Number, OneOf, PieceRef, Pool, Sheet, Square, Text, Values

ACTIONS_A_ROUND = 2
TOKENS_BY_SIZE = {"tiny": 7, "small": 6, "medium": 5, "large": 4, "huge": 3, "gargantuan": 2, "colossal": 1}
METER_BY_GUARDS = {"elite": 6, "military": 7, "professional": 8, "random": 10}
BANDS = ("melee", "close", "short", "medium", "long", "extreme")
FACES = (
    *("noise1", "noise2", "noise3", "security", "guard", "trap", "treasure"),
    *("lock", "key", "secret_door", "vantage", "shadow", "cover"),
)


class _Bands(Field[str]):
    """The option `bands`: how many squares each of the six range bands reaches."""

    form = "N,N,N,N,N,N"

    def read(self, text: str) -> str:
        parts = text.split(",")
        reaches = [int(part) for part in parts if part.isdecimal() and len(part) < 6]
        if not len(parts) == len(reaches) == len(BANDS) or any(a >= b for a, b in pairwise(reaches)):
            raise self.refusal(text, "Give six rising numbers of squares, such as 1,3,6,12,24,48.")
        return ",".join(map(str, reaches))


GUARDS = OneOf("guards", "professional", METER_BY_GUARDS, "Sets the size of the Suspicion Meter: 6, 7, 8 or 10.")
METER = Number("meter", None, 6, 10, "The size of the Suspicion Meter, in place of `guards`.")
SUSPICION = Number("suspicion", 0, 0, 10, "Where the meter starts, after a poor reconnaissance or high Heat.")
AWARE = Flag("aware", "The guards know that the party is about: PCs start on 0 tokens and `enter`.")
DETECTION_ENDS = Flag("detection_ends", "The first Detection Event ends the encounter.")
STEALTH_TOTAL = OneOf(
    "stealth_total",
    "rolled",
    ("rolled", "static"),
    "What a guard's roll must meet: the PC's latest Hits, or their skill plus attribute.",
    house=True,
)
BAND_SQUARES = _Bands(
    "bands", "1,3,6,12,24,48", "How many squares each range band reaches, from melee to extreme.", house=True
)
NEAR = Number("near", 6, 1, 1000, "A guard with sight is near within this many squares.", house=True)


def _skill(name: str, help: str) -> Number[int]:
    return Number(name, 3, 0, 50, help)


def _attribute(name: str, help: str) -> Number[int]:
    return Number(name, 0, -10, 50, help)


SIZE = OneOf("size", "medium", TOKENS_BY_SIZE, "Gives from 7 tokens (tiny) down to 1 (colossal).")
BONUS_TOKENS = Number("bonus_tokens", 0, 0, 50, "More tokens, from talents.")
STEALTH = _skill("stealth", "Stands in for `hiding` and `sneaking` where they are not given.")
HIDING = Number("hiding", None, 0, 50, "For `hide` and `enter`.")
SNEAKING = Number("sneaking", None, 0, 50, "For `sneak`, `dash` and `distract`.")
OBSERVATION = _skill("observation", "For `observe`.")
SEARCHING = _skill("searching", "For `search`. A guard adds `perception` when it rolls.")
ATHLETICS = _skill("athletics", "For a hard `dash`.")
ACROBATICS = _skill("acrobatics", "For a tricky `dash`.")
LOCKPICKING = _skill("lockpicking", "For `unlock` without a key.")
INTELLIGENCE = _attribute("intelligence", "More dice for hiding, observation and searching.")
AGILITY = _attribute("agility", "More dice for the other skills, and a defence against traps.")
TOUGHNESS = _attribute("toughness", "A defence against traps.")
SPEED = Number("speed", 6, 0, 1000, "Squares in a move at full speed.")
CONCEALMENT = OneOf(
    "concealment", "none", ("none", "cover", "shadow"), "What hides the PC now.", until_moved=True, shown=""
)
SENSE_IMMUNE = Flag("sense_immune", "The Sense power cannot find this PC.", aliases=("droid", "shielded"))

PERCEPTION = _attribute("perception", "Part of the Alertness and Searching pools.")
ALERTNESS = _skill("alertness", "With `perception`, gives Passive Alertness and the Alertness pool.")
DEDUCTION = _skill("deduction", "A distraction needs more Hits than this.")
RANGE = OneOf("range", None, BANDS, "Its range band from the party, for noise.", fleeting=True)
ALERT = Flag("alert", "Adds 2 dice to Alertness rolls.")
SUSPICIOUS = Flag("suspicious", "Adds 1 more Suspicion to a Detection Event.")
CAUTIOUS = Flag("cautious", "Observes a distraction instead of going to it.")
COORDINATED = Flag("coordinated", "Patrols and searches together with another guard.")
PARTNER = PieceRef(
    "partner", ("npc",), "Whom a coordinated guard keeps with. Otherwise they pair off in order.", fleeting=True
)
HOSTILE = Flag("hostile", "Attacks at once in a Detection Event.")
DARKVISION = Flag("darkvision", "Shadow hides nobody from it, by whatever sense or lamp.", aliases=("lantern",))
SENSE = Flag("sense", "While it searches, no concealment or wall hides a PC who is not immune.")

FACE = OneOf("face", "noise1", FACES, "What is under the question mark.", shown="face_up")
NEED = Number("need", None, 1, 100, "The evades that a trap takes (1), or the Hits that a lock does (2).")
ITEM = Text("item", "What a treasure or a key is called as loot. Otherwise it has the token's name.")
KEY = Text("key", "The one item that opens a lock. Otherwise any key found in this encounter does.")

QUALITIES = (ALERT, SUSPICIOUS, CAUTIOUS, COORDINATED, HOSTILE, DARKVISION, SENSE)
_GUARD_STATS = (PERCEPTION, ALERTNESS, SEARCHING, DEDUCTION, SPEED, RANGE, *QUALITIES, PARTNER)


def _tokens(stats: Values, options: Values) -> Gauge:
    most = TOKENS_BY_SIZE[SIZE.of(stats)] + BONUS_TOKENS.of(stats)
    return Gauge(0 if AWARE.of(options) else most, most)


def _suspicion(_: Values, options: Values) -> Gauge:
    size, start = METER.of(options) or METER_BY_GUARDS[GUARDS.of(options)], SUSPICION.of(options)
    if start > size:
        raise SUSPICION.refusal(str(start), f"This meter holds {size}.")
    return Gauge(start, size)


_ACTIONS = Pool(
    "actions",
    "Actions left this round.",
    Gauge(ACTIONS_A_ROUND, ACTIONS_A_ROUND, visibility="gm"),
    ("Action", "Actions"),
    per_turn=True,
)
_MOTIVATION = ("Motivation", "Motivation")

METERS = (
    Pool("suspicion", "Rises each round and with each slip. When it fills, every guard searches.", _suspicion),
    Pool("heat", "The GM moves it, and it carries through the campaign.", Gauge(0, lasting=True)),
)

PC = Sheet(
    stats=(
        *(SIZE, BONUS_TOKENS, STEALTH, HIDING, SNEAKING, OBSERVATION, SEARCHING, ATHLETICS, ACROBATICS),
        *(LOCKPICKING, INTELLIGENCE, AGILITY, TOUGHNESS, SPEED, CONCEALMENT, SENSE_IMMUNE),
    ),
    pools=(
        Pool("tokens", "Stealth Tokens still on their stealth side.", _tokens, ("token", "tokens")),
        Pool("motivation", "Buys dice, or an escape.", Gauge(0), _MOTIVATION),
        _ACTIONS,
    ),
    states={"unseen": "unseen", "spotted": "spotted", "detected": "detected"},
    first_state="unseen",
    conditions=(
        Condition("trapped", "Cannot move until freed.", "is caught in the trap", "is free"),
        Condition("in_combat", "Fights while the others sneak on.", "is in combat", "is out of the fight"),
    ),
)
GUARD = Sheet(
    stats=_GUARD_STATS,
    pools=(Pool("motivation", "Buys an interruption.", Gauge(0, visibility="gm"), _MOTIVATION), _ACTIONS),
    states={
        "slow": "patrolling slowly",
        "fast": "patrolling fast",
        "resting": "resting",
        "observing": "observing",
        "searching": "searching",
        "distracted": "distracted",
        "ko": "knocked out",
    },
    first_state="slow",
    out_of_action=("ko",),
    conditions=(
        Condition("will_search", "Starts searching when a round ends in which it took no Action.", "will search"),
    ),
)
TOKEN = Sheet(
    stats=(FACE, NEED, ITEM, KEY, *_GUARD_STATS),
    states={"face_down": "face down", "face_up": "face up"},
    first_state="face_down",
    conditions=(
        Condition("taken", "Its treasure or key has been collected.", "is taken"),
        Condition("unlocked", "Its lock is open.", "is unlocked", "is locked"),
    ),
)


class PcMemo(Struct, frozen=True, omit_defaults=True):
    """What the rules remember about a PC between lines."""

    total: int | None = None
    """The Hits of the PC's latest enter, hide, sneak or dash, or None if that made no roll."""
    sneaked: bool = False
    """Whether `total` came from a Sneaking roll, and not from a Hiding roll."""
    die: int = 0
    """The face that the Stealth Die shows, from 1, or 0 before the PC's first Action."""
    entered: bool = False
    acted: bool = False
    """Whether the PC has taken an Action under the option `aware`, and so can no longer `enter`."""
    progress: int = 0
    """The Hits so far in a search that takes several rounds."""
    search_began: int = 0
    """The round in which that search began."""
    shelter: str = ""
    """The id of the shadow or cover token that conceals the PC while they stay on `shelter_at`."""
    shelter_at: Square | None = None
    old_keys: tuple[str, ...] = ()
    """The names of the keys that the PC brought from earlier encounters."""
    picking: tuple[float, float, float, float] | None = None
    """The bounds of the door whose lock the PC is picking over several Actions. `picked` holds the Hits so far."""
    picked: int = 0
    ruled_detected: bool = False
    """Whether the GM set the PC to `detected`. The PC then stays so even if no guard knows of them."""
    price: int = 0
    """While a spotted PC has a choice to make, the tokens that `spend` costs."""
    spotters: tuple[str, ...] = ()
    """The ids of the guards and tokens that spotted the PC."""
    own_turn: bool = False
    """Whether the PC was spotted on their own turn, when an Action can pay for an escape."""


class GuardMemo(Struct, frozen=True, omit_defaults=True):
    """What the rules remember about a guard between lines."""

    earlier_stance: str = ""
    """The stance that a distracted guard returns to when the round `distracted_until` ends."""
    distracted_until: int = 0
    idle_round: int = 0
    """The last round in which the guard's turn ended without an Action."""
    heard_round: int = 0
    """The last round in which the guard heard a noise."""
    lead: Square | None = None
    """The square where the guard last heard or saw something."""
    due: bool = False
    """Whether the guard's part of `guards` is waiting for a player to answer a choice."""
    unchecked_way: tuple[Square, ...] | None = None
    """The squares that the guard walked, kept while its checks wait for a player to answer a choice."""
    followed_round: int = 0
    """The last round in which the guard moved along with its partner."""


class LockMemo(Struct, frozen=True, omit_defaults=True):
    """The Hits so far against a lock that takes several Actions to pick."""

    progress: int = 0
