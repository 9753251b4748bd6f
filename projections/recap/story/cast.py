"""`Cast`: what the story knows of each piece at a point in a chapter, such as its kind, state and room."""

from string import digits

from ....journal import events as ev
from ....journal.pieces import AWAY, Gauge, Kind, Labels, Piece
from ...board import Board
from ...board.ladder import Ladder
from ...board.rooms import room_at
from ...formatting import words
from ..reader import BoardView

_FOLLOWED = {ev.Moved, ev.StateChanged, ev.Resolved, ev.Joined, ev.Sighted, ev.Left, ev.Renamed, ev.ConditionChanged}


class Cast:
    """The pieces of one chapter, by name. It follows every event, even those of a line that the GM omitted."""

    def __init__(self, view: BoardView) -> None:
        self.view = view
        self.party: list[str] = []
        """The PCs, including any who are away."""
        self.attendance_changed = True
        """Set when `present` may have changed. Whoever reads `present` clears it."""
        self.renamed: dict[str, str] = {}
        """For each former name, the piece's latest name."""
        self.labels = Labels("")
        self.ladder = Ladder()
        self.kinds: dict[str, Kind] = {}
        self.states: dict[str, str] = {}
        self.rooms: dict[str, str] = {}
        self.things: dict[str, str] = {}
        """Each token, with what it turned out to be. That is empty while it is not known."""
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
            # A PC's room can be unknown at first, since the PC is placed before the fog lifts from it.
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
                self.kinds.setdefault(piece, "npc")  # it is not on the board if it is out of sight again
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
            self.things[name] = _what_it_is(piece, self.labels)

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
        """The rule system's words for what the piece "is" in a state."""
        return self.labels.states.get(self.kinds.get(name, "npc"), {}).get(state, words(state))

    def pool(self, name: str, pool: str) -> Gauge | None:
        """A PC's pool as it stands after the present step."""
        pieces = self.view.party().pieces.values()
        return next((piece.pools.get(pool) for piece in pieces if piece.name == name), None)


def _what_it_is(token: Piece, labels: Labels) -> str:
    """What a token is, such as "the trap", going by a stat that players see only in its present state.

    It is empty for a token with no such stat, such as one that lies face down.
    """
    stats = token.sheets.get(labels.rules, {})
    faces = (str(stats[stat]) for stat, when in labels.shown.items() if stat in stats and when and when == token.state)
    return next((f"the {words(face).rstrip(digits)}" for face in faces), "")
