"""A chapter's steps as actions, each with what is known of the pieces at that point."""

from string import digits

from msgspec import Struct

from ....journal import events as ev
from ....journal.pieces import AWAY, Gauge, Kind, Labels, Piece
from ...board import Board
from ...board.ladder import Ladder
from ...board.rooms import room_at
from ...formatting import words
from ...text.clause import Clause
from ..english import definite
from ..reader import BoardView
from .episodes import Weight, When

_FOLLOWED = {ev.Moved, ev.StateChanged, ev.Resolved, ev.Joined, ev.Sighted, ev.Left, ev.Renamed, ev.ConditionChanged}


class Cast:
    """The pieces of one chapter, by name. It follows every event, even those of a line that the GM omitted."""

    def __init__(self, view: BoardView) -> None:
        self.view = view
        self.party: list[str] = []
        self.attendance_changed = True
        self.renamed: dict[str, str] = {}
        """The latest name of each piece that has had another."""
        self.labels = Labels("")
        self.ladder = Ladder()
        self.kinds: dict[str, Kind] = {}
        self.states: dict[str, str] = {}
        self.rooms: dict[str, str] = {}
        self.things: dict[str, str] = {}
        """Each token, and what it turned out to be if that is known."""
        self._away: set[str] = set()
        self._take_stock(view.board())

    @property
    def present(self) -> list[str]:
        return [name for name in self.party if name not in self._away]

    def _take_stock(self, board: Board) -> None:
        self.labels, self.ladder = board.labels, Ladder.of(board.labels)
        for piece in board.pieces.values():
            if piece.name not in self.kinds:
                self._meet(piece.name, piece)
            # A PC is placed before the fog lifts from their room.
            self.rooms[piece.name] = self.rooms.get(piece.name) or room_at(board.map, piece.at)

    def follow(self, event: ev.Event) -> None:
        if type(event) not in _FOLLOWED:
            return
        self.attendance_changed |= type(event) in (ev.Joined, ev.ConditionChanged, ev.Renamed)
        match event:
            case ev.Moved(piece):
                self.rooms[piece] = event.room_after
            case ev.StateChanged(piece, _, after):
                self.states[piece] = after
            case ev.Resolved(str(piece), found_to_be=thing) if thing:
                self.things[piece] = thing
            case ev.Joined(piece, record):
                self._meet(piece, record)
            case ev.Sighted(piece) if piece not in self.kinds:
                self._take_stock(self.view.board())
                self.kinds.setdefault(piece, "npc")  # it has gone out of sight again
            case ev.Left(piece) if piece in self.party:
                self.party.remove(piece)
            case ev.Renamed(_, before, after) if before != after:
                self._rename(before, after)
            case ev.ConditionChanged(piece, condition, held) if condition == AWAY:
                (self._away.add if held else self._away.discard)(piece)
            case _:
                pass

    def _meet(self, name: str, piece: Piece) -> None:
        self.kinds[name], self.states[name] = piece.kind, piece.state
        if AWAY in piece.conditions:
            self._away.add(name)
        if piece.kind == "pc" and name not in self.party:
            self.party.append(name)
        elif piece.kind == "token":
            self.things[name] = what_it_is(piece, self.labels)

    def _rename(self, before: str, after: str) -> None:
        self.kinds[after] = self.kinds.get(before, "npc")
        for known in (self.states, self.rooms, self.things):
            if before in known:
                known[after] = known[before]
        self.renamed = {old: after if new == before else new for old, new in self.renamed.items()} | {before: after}
        self.party = [after if name == before else name for name in self.party]
        if before in self._away:
            self._away.add(after)

    def is_pc(self, name: str | None) -> bool:
        return self.kinds.get(name or "") == "pc"

    def is_token(self, name: str | None) -> bool:
        return self.kinds.get(name or "") == "token"

    def is_npc(self, name: str | None) -> bool:
        return bool(name) and self.kinds.get(name or "", "npc") == "npc"

    def label(self, name: str, state: str) -> str:
        """What the piece "is" in that state."""
        return self.labels.states.get(self.kinds.get(name, "npc"), {}).get(state, words(state))

    def pool(self, name: str, pool: str) -> Gauge | None:
        """As it stands after the present step."""
        pieces = self.view.party().pieces.values()
        return next((piece.pools.get(pool) for piece in pieces if piece.name == name), None)


class Action(Struct):
    """One piece's deed with what followed from it, or the events of a line that has no deed."""

    when: When
    events: list[ev.Event]
    kinds: set[type]
    """The types of its events."""
    deed: Clause | None
    notable: bool
    featured: bool
    vague: bool = False
    """Whether the rule system says that the deed's phrase would tell a story nothing."""
    told: bool = False
    """Set once an episode has taken the deed."""
    actor: str = ""
    finds: list[str] = []
    """The tokens that it turned up, and that no episode has told of yet."""

    def among(self, kinds: set[type]) -> list[ev.Event]:
        """Most actions have none of the events that a reader looks for, and this finds that out quickly."""
        return [] if kinds.isdisjoint(self.kinds) else [event for event in self.events if type(event) in kinds]

    @property
    def telling_deed(self) -> Clause | None:
        """The deed, unless it says too little to explain anything."""
        deed = self.deed
        says_something = deed and (deed.others or self.notable) and not self.vague
        return deed if self.featured or says_something else None

    def take_deed(self) -> Clause | None:
        deed = None if self.told else self.telling_deed
        self.told |= deed is not None
        return deed

    def naming_its_find(self, phrase: str, cast: Cast) -> str:
        """A trap that is found by being caught in it needs no sentence of its own."""
        for token in self.finds:
            if definite(thing := cast.things[token]) in phrase:
                self.finds.remove(token)
                return phrase.replace(definite(thing), thing)
        return phrase

    def weigh(self, weight: Weight) -> Weight:
        return Weight.FEATURED if self.featured else weight


def what_it_is(token: Piece, labels: Labels) -> str:
    """From a stat that players see in this state alone. Empty for a token that has none, as one face down."""
    stats = token.sheets.get(labels.rules, {})
    faces = (str(stats[stat]) for stat, when in labels.shown.items() if stat in stats and when and when == token.state)
    return next((f"the {words(face).rstrip(digits)}" for face in faces), "")


def split_by_deed(events: list[ev.Event]) -> list[list[ev.Event]]:
    split: list[list[ev.Event]] = []
    for event in events:
        if not split or type(event) is ev.Acted:
            split.append([])
        split[-1].append(event)
    return split
