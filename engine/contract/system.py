"""How a rule system declares itself. Parsing, help, completion and its reference page all come from this."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from msgspec import Struct

from ...journal.commands import Command
from ...journal.events import Event
from ...journal.pieces import Gauge, Kind, Labels, Piece, PieceId, Value
from ...projections.board import Board
from ..language.fields import Field, by_name
from ..language.grammar import ANY_KIND, Grammar, Targets
from .resolving import LineContext

if TYPE_CHECKING:
    from .scene import Scene

Values = Mapping[str, Value]
Rule = Callable[["Scene"], None]
When = Literal["any time", "in an encounter", "in play"]
"""When a verb can be used. One that is "in play" needs an open encounter, and no choice may be waiting."""


def _nothing(*_: object) -> None:
    pass


def _never(_: Command) -> bool:
    return False


class Verb(Grammar, frozen=True, kw_only=True):
    rule: Rule
    when: When = "in play"
    sneaks: bool = False
    """Whether an NPC who uses it is, on a map, out of players' sight until a PC notices it."""
    stance: str = ""
    """The state that it puts its actor in. A piece that is dragged in that state moves by this verb."""
    even_when_down: bool = False
    """Whether a piece that is down can still use it in play."""

    read_whole: Callable[[str, Board], dict[str, Value] | None] | None = None
    """Reads a form of the line that the parser cannot. It returns the command's values, or None for any other line."""
    resolve: Callable[[Command, LineContext], None] | None = None
    """Writes into the parsed command what its words mean now, or refuses the line."""
    unresolve: Callable[[Command, LineContext], None] | None = None
    """Undoes `resolve` on a copy of the command, with the names that things have now, so that it can be spelled."""
    looks_back: Callable[[Command], bool] = _never
    """Whether a command can depend on more than the present board, so that an amend must always decide it again."""
    check_typed: Callable[[Board, list[Event]], None] = _nothing
    """Can refuse a newly typed line, given the board before it and its events. A replayed line is not checked."""


class _Shape(TypedDict, total=False):
    name: str
    aliases: tuple[str, ...]
    by: tuple[Kind, ...]
    needs_actor: bool
    places: tuple[Field[object], ...]
    targets: Targets
    keys: tuple[Field[object], ...]
    scoped: tuple[Field[object], ...]
    pc_keys: tuple[Field[object], ...]
    rest: Field[object]
    last: Field[object]
    elsewhere: Field[object]
    in_full: bool
    gives_way: bool
    open_keys: str
    rolls: bool
    side_rolls: tuple[str, ...]
    own_roll: str
    answers: bool
    when: When
    sneaks: bool
    stance: str
    even_when_down: bool
    read_whole: Callable[[str, Board], dict[str, Value] | None]
    resolve: Callable[[Command, LineContext], None]
    unresolve: Callable[[Command, LineContext], None]
    looks_back: Callable[[Command], bool]
    check_typed: Callable[[Board, list[Event]], None]


def verb(**shape: Unpack[_Shape]) -> Callable[[Rule], Verb]:
    """Declare a rule as a verb. The function gives it its name, and the docstring is its help."""

    def declare(rule: Rule) -> Verb:
        help = " ".join((rule.__doc__ or "").split())
        return Verb(**{"name": rule.__name__, **shape}, help=help, rule=rule)  # pyright: ignore[reportArgumentType]

    return declare


class Pool(Struct, frozen=True):
    """A pool of a piece, or a meter of the table."""

    name: str
    help: str
    start: Gauge | Callable[[Values, Values], Gauge]
    """Its value at the start, or a function that gives it from the piece's stats and the encounter's options."""
    units: tuple[str, str] | None = None
    per_turn: bool = False
    """Whether it counts what is left of a turn. The board shows it first, and `why` passes over it."""

    def gauge(self, stats: Values, options: Values) -> Gauge:
        return self.start if isinstance(self.start, Gauge) else self.start(stats, options)


class Condition(Struct, frozen=True):
    name: str
    help: str
    begins: str
    """What the story says after the piece's name when the condition begins, such as "is surprised"."""
    ends: str = ""


class Sheet(Struct, frozen=True, dict=True):
    """What one kind of piece has under a system."""

    stats: tuple[Field[object], ...] = ()
    pools: tuple[Pool, ...] = ()
    states: dict[str, str] = {}
    """Each state, with the words that follow "is" for it. A PC's states are in order from best hidden to found."""
    first_state: str = ""
    conditions: tuple[Condition, ...] = ()
    out_of_action: tuple[str, ...] = ()
    """The states in which the piece watches nothing, and is in nobody's way."""
    sneaks: bool = False
    """Whether an NPC can be noticed by PCs, as a PC always can by NPCs."""
    towards: dict[str, str] = {}
    """Gives a PC a state towards each NPC, with the words for each state before an NPC's name, such as "hidden from".

    The PC's own state is then the most exposed of those.
    """
    secret_as: str = ""
    """Keeps all of a PC's states but the last from players. They get no state, and hear that the PC "is" this."""

    def __post_init__(self) -> None:
        named = (self.first_state, *self.out_of_action) if self.states or self.first_state else self.out_of_action
        for state in named:
            if state not in self.states:
                raise ValueError(f"a sheet names the state “{state}”, which is not among its states")
        if self.towards and self.towards.keys() != self.states.keys():
            raise ValueError("a sheet's `towards` must have words for each of its states, and no others")
        if self.secret_as and not self.states:
            raise ValueError("a sheet with `secret_as` needs states")

    @cached_property
    def fields(self) -> dict[str, Field[object]]:
        return by_name(self.stats)

    @cached_property
    def until_moved(self) -> tuple[Field[object], ...]:
        return tuple(stat for stat in self.stats if stat.until_moved)


def _no_readout(*_: object) -> str:
    return ""


def _no_locks(*_: object) -> Sequence[Piece]:
    return ()


def _same_dice(scene: "Scene", piece: Piece, dice: str) -> str:
    return dice


_BLANK = Sheet()
_USUAL_PHASE = "stealth"


class System(Struct, frozen=True, kw_only=True, dict=True):
    name: str
    title: str
    credit: tuple[str, ...] = ()
    """Paragraphs that the licence of its rules asks for. Its reference ends with them."""
    verbs: tuple[Verb, ...] = ()
    sheets: dict[Kind, Sheet] = {}
    options: tuple[Field[object], ...] = ()
    meters: tuple[Pool, ...] = ()
    phases: tuple[str, ...] = (_USUAL_PHASE,)
    meanings: dict[str, str] = {}
    """What each state allows, in words for the board."""
    notable: tuple[str, ...] = ()
    """The verbs that a recap tells even when nothing comes of them, and the conditions that it tells of NPCs."""
    fight_phases: tuple[str, ...] = ()
    """The phases that a recap tells as a fight."""
    vague: tuple[str, ...] = ()
    """The verbs whose phrases would tell a story nothing, such as "does something"."""
    arrives_as: str = ""
    """The story's word for how well-hidden PCs come to a room, as in "reached the Vault unseen"."""
    plain_phases: tuple[str, ...] = (_USUAL_PHASE,)
    """The phases that go without saying, so that a board's heading does not name them."""
    unit: str = "squares"
    square: int = 1
    """How many units a square of the map spans."""
    hearing: int = 0
    """The distance, in the system's units, within which players hear an NPC that they cannot see."""
    fight_outcomes: tuple[str, ...] = ()
    """The endings that mean a fight. After one, `init` opens the encounter again with all in their places."""

    on_join: Callable[["Scene", Piece], None] = _nothing
    on_leave: Callable[["Scene", Piece], None] = _nothing
    """Called after a piece is removed, a PC goes away, or an NPC goes down or joins the party's side."""
    on_down: Callable[["Scene", Piece], None] = _nothing
    """Called after a piece goes down or gets up."""
    on_set: Callable[["Scene", Piece | None, str, Value | None], None] = _nothing
    """Called after the GM sets a key of a piece or of the table, with the value that the key had before."""
    on_play: Rule = _nothing
    """Called before and after each line of play: a verb of the system's, `done`, `round` or a piece's `open`."""
    on_sight: Callable[["Scene", Collection[PieceId] | None], None] | None = None
    """Called after any line that can change who sees whom.

    It is given the pieces that came, moved, got up or had their `sight` set, or None if the map changed.
    """
    on_done: Callable[["Scene", Piece], None] = _nothing
    on_round: Rule = _nothing
    """Called at the end of a round, before the round's number goes up."""
    on_wait: Rule = _nothing
    on_end: Rule = _nothing
    locks: Callable[["Scene"], Sequence[Piece]] = _no_locks
    """Returns the pieces that keep the door beside them locked."""
    on_unlock: Callable[["Scene", Piece], None] = _nothing
    """Called with such a piece when its door is unlocked."""
    initiative: Callable[["Scene", Piece, str], str] = _same_dice
    """The dice that a piece rolls for `init` now, given its usual ones."""
    readout: Callable[["Scene", Piece], str] = _no_readout
    """What the GM needs to know of a piece at a glance. It must change nothing."""

    def sheet(self, kind: Kind) -> Sheet:
        return self.sheets.get(kind, _BLANK)

    @cached_property
    def answers(self) -> dict[Kind, tuple[str, ...]]:
        """The words with which each kind of piece can answer a choice."""
        verbs = [verb for verb in self.verbs if verb.answers]
        return {
            kind: tuple(word for verb in verbs if kind in verb.by for word in (verb.name, *verb.aliases))
            for kind in ANY_KIND
        }

    @cached_property
    def labels(self) -> Labels:
        sheets = self.sheets.values()
        return Labels(
            rules=self.name,
            states={kind: sheet.states for kind, sheet in self.sheets.items()},
            meanings=self.meanings,
            conditions={c.name: (c.begins, c.ends) for sheet in sheets for c in sheet.conditions},
            units={pool.name: pool.units for sheet in sheets for pool in sheet.pools if pool.units},
            shown={stat.name: stat.shown for sheet in sheets for stat in sheet.stats if stat.shown is not None},
            per_turn=tuple({pool.name: None for sheet in sheets for pool in sheet.pools if pool.per_turn}),
            out_of_action=tuple({state: None for sheet in sheets for state in sheet.out_of_action}),
            notable=self.notable,
            fight_phases=self.fight_phases,
            plain_phases=self.plain_phases,
            vague=self.vague,
            arrives_as=self.arrives_as,
            towards=self.sheet("pc").towards,
            secret_as=self.sheet("pc").secret_as,
        )
