"""What both pages show of a board: the heading, the meters, the turn order, the cards and the map."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ...engine import Status, Step
from ...journal.pieces import ALLY, AWAY, side_of
from ...projections.board import Board
from ...projections.board.status import PieceStatus
from ...projections.description import (
    Description,
    PieceFact,
    describe,
    encounter_facts,
    encounter_title,
    last_seen_places,
    level_text,
)
from ...projections.formatting import words
from ...projections.svg import Drawer, Drawing, action_in, labels_for, ways_in
from .feed import Parts
from .markup import MarkupCache, macros

KINDS = ("pc", ALLY, "npc", "token")
_NO_ENCOUNTER = "No encounter yet"


class PieceCard(NamedTuple):
    """All that a piece's card is drawn from. A card is drawn again only when this changes."""

    key: str
    """The piece's id, which also names its pawn on the map."""
    name: str
    label: str
    piece: PieceStatus
    has_turn: bool
    is_changed: bool

    @property
    def kind(self) -> str:
        return side_of(self.piece.kind, self.piece.conditions)

    @property
    def marks(self) -> str:
        """The CSS classes that set the card apart."""
        piece = self.piece
        held = {"turn": self.has_turn, "changed": self.is_changed, "secret": piece.secret, "unseen": piece.unseen}
        held |= {"out": piece.out_of_action or AWAY in piece.conditions}
        return " ".join(mark for mark, holds in held.items() if holds)


def _card_facts(description: Description) -> list[tuple[str, PieceFact]]:
    """The facts on a card in order, each with its CSS class. `unhurt` is left out, being true of nearly every NPC."""
    groups = (
        ("vital", [fact for fact in description.about("health", "actions") if fact.words != "unhurt"]),
        ("tag", description.conditions()),
        ("fact", description.counters(even_empty=False) + description.about("stealth")),
        ("fact rest", description.about("other_pools", "belongings")),
        ("fact", [replace(fact, tone="plain") for fact in description.of_kind("out_of_sight")]),
    )
    return [(css_class, fact) for css_class, facts in groups for fact in facts]


class BoardParts:
    """Draws the parts of a page that show a board. For players, give it only their board, status and steps."""

    def __init__(self, *, gm: bool) -> None:
        self._gm, self._parts = gm, macros("board")
        self._cards = MarkupCache[str, PieceCard](self._card)
        self.labels: dict[str, str] = {}
        """Each piece's label on the map, by name."""
        self._names: list[str] = []
        self._drawer = Drawer({}, gm=gm)

    def draw(
        self, board: Board, status: Status, story: Sequence[Step], changed: Container[str] = ()
    ) -> tuple[Parts, Drawing]:
        self._label(status)
        events = [event for step in story[-1:] for event in step.events]
        drawing = self._drawer.draw(board, ways_in(events), action_in(events, board))
        return self._heading(status) | self._roster(board, status, changed), drawing

    def _card(self, card: PieceCard) -> str:
        description = describe(card.piece, players=not self._gm)
        hp = next((fact.gauge for fact in description.about("health")), None)
        return self._parts["card"](card, description.state.text, hp, _card_facts(description), self._gm)

    def _label(self, status: Status) -> None:
        by_kind = sorted(status.pieces, key=lambda name: KINDS.index(status.pieces[name].kind))
        if (names := [*by_kind, *(name for name in status.last_seen if name not in status.pieces)]) != self._names:
            self._names, self.labels = names, labels_for(names)
            self._drawer = Drawer(self.labels, gm=self._gm)

    def _heading(self, status: Status) -> Parts:
        parts, encounter = self._parts, status.encounter
        title, about = (encounter_title(encounter), encounter_facts(encounter)) if encounter else (_NO_ENCOUNTER, [])
        meters = status.meters.items()
        return {
            "heading": [parts["title"](title, about, status.session)],
            "meters": [parts["meter"](key, words(key), meter, level_text(meter), self._gm) for key, meter in meters],
            "order": [parts["seat"](name, encounter) for name in encounter.order] if encounter else [],
        }

    def _roster(self, board: Board, status: Status, changed: Container[str]) -> Parts:
        turn = status.encounter and status.encounter.turn
        cards = {
            key: PieceCard(key, name, self.labels[name], status.pieces[name], name == turn, name in changed)
            for key, name in ((key, piece.name) for key, piece in board.pieces.items())
        }
        drawn = self._cards(cards)
        roster = {kind: [drawn[key] for key, card in cards.items() if card.kind == kind] for kind in KINDS}
        lost = (self._parts["lost"](name, self.labels[name], at) for name, at in last_seen_places(status).items())
        return roster | {"lost": list(lost)}
