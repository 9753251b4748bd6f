"""What both pages show of a board: the heading, the meters, the turn order, the cards and the map."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from msgspec import UNSET
from rich.text import Text

from ...engine import Status, Step
from ...journal.pieces import ALLY, AWAY, HP, side_of
from ...projections.board import Board
from ...projections.board.status import PieceStatus
from ...projections.formatting import words
from ...projections.svg import Drawer, Drawing, action_in, labels_for, ways_in
from ..terminal.render import facts
from ..terminal.render.board import heading, last_seen
from .feed import Parts
from .markup import Drawn, macros

KINDS = ("pc", ALLY, "npc", "token")


def possessions(piece: PieceStatus) -> Iterator[Text]:
    yield from facts.other_pools(piece, pips=False)
    yield from facts.belongings(piece)


class PieceCard(NamedTuple):
    key: str
    """The piece's id, by which its pawn is known too."""
    name: str
    label: str
    piece: PieceStatus
    has_turn: bool
    is_changed: bool
    gm: bool

    @property
    def kind(self) -> str:
        return side_of(self.piece.kind, self.piece.conditions)

    @property
    def marks(self) -> str:
        piece = self.piece
        held = {"turn": self.has_turn, "changed": self.is_changed, "secret": piece.secret, "unseen": piece.unseen}
        held |= {"out": piece.out_of_action or AWAY in piece.conditions}
        return " ".join(mark for mark, holds in held.items() if holds)

    @property
    def hp(self) -> tuple[int, int] | None:
        """For a bar."""
        pool = self.piece.pools.get(HP)
        return (pool.value, pool.max) if pool and pool.max else None

    @property
    def vitals(self) -> list[Text]:
        found = (facts.health(self.piece), facts.actions(self.piece))
        return [fact for fact in found if fact and fact.plain != "unhurt"]

    @property
    def state(self) -> Text:
        return facts.state(self.piece)

    @property
    def conditions(self) -> list[Text]:
        return list(facts.conditions(self.piece))

    @property
    def in_brief(self) -> Iterator[Text]:
        yield from facts.counters(self.piece, pips=False, even_empty=False)
        yield from facts.stealth(self.piece, players=not self.gm)

    @property
    def the_rest(self) -> Iterator[Text]:
        return possessions(self.piece)


class BoardParts:
    """Draws one board after another. For players, give it only their board, status and steps."""

    def __init__(self, *, gm: bool) -> None:
        self._gm, self._parts = gm, macros("board")
        self._cards = Drawn[str, PieceCard](self._parts["card"])
        self.labels: dict[str, str] = {}
        """What stands for each piece on the map, by name."""
        self._names: list[str] = []
        self._drawer = Drawer({}, gm=gm)

    def draw(
        self, board: Board, status: Status, story: Sequence[Step], changed: Container[str] = ()
    ) -> tuple[Parts, Drawing]:
        self._label(status)
        events = [event for step in story[-1:] for event in step.events]
        drawing = self._drawer.draw(board, ways_in(events), action_in(events, board))
        return self._heading(status) | self._roster(board, status, changed), drawing

    def _label(self, status: Status) -> None:
        by_kind = sorted(status.pieces, key=lambda name: KINDS.index(status.pieces[name].kind))
        if (names := [*by_kind, *(name for name in status.last_seen if name not in status.pieces)]) != self._names:
            self._names, self.labels = names, labels_for(names)
            self._drawer = Drawer(self.labels, gm=self._gm)

    def _heading(self, status: Status) -> Parts:
        parts, encounter = self._parts, status.encounter
        name, *about = heading(status) if encounter else [Text("No encounter yet")]
        meters = status.meters.items()
        return {
            "heading": [parts["title"](name, about[:-1] if status.entry is not UNSET else about, status.session)],
            "meters": [parts["meter"](key, words(key), meter, facts.count(meter), self._gm) for key, meter in meters],
            "order": [parts["seat"](name, encounter) for name in encounter.order] if encounter else [],
        }

    def _roster(self, board: Board, status: Status, changed: Container[str]) -> Parts:
        turn = status.encounter and status.encounter.turn
        cards = {
            key: PieceCard(key, name, self.labels[name], status.pieces[name], name == turn, name in changed, self._gm)
            for key, name in ((key, piece.name) for key, piece in board.pieces.items())
        }
        drawn = self._cards(cards)
        roster = {kind: [drawn[key] for key, card in cards.items() if card.kind == kind] for kind in KINDS}
        lost = (self._parts["lost"](name, self.labels[name], at) for name, at in last_seen(status).items())
        return roster | {"lost": list(lost)}
