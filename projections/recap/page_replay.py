"""What the HTML page needs to replay a chapter: its chart, its last board, and how each step changed the board.

The page is drawn with every piece that ever appears, as it last stood, so it reads without a script.
The script only changes what is there.
"""

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from ...journal import events as ev
from ...journal.maps import Square
from ...journal.pieces import Kind, Piece
from ..board import Board
from ..board.fog import is_unseen
from ..board.fog_status import last_seen
from ..board.ladder import Ladder
from ..formatting import meter_name, words
from ..history.timeline import Beat, Step
from ..players.fog import by_name
from ..svg import LAYERS, labels_for
from ..text.bidi import Isolator, has_rtl
from ..text.escaping import as_json, escape_controls
from .chart import ChartBuilder, Lane
from .page_cards import Appearance, ReplayCard, last_seen_look, meter_look, piece_look
from .page_map import MapRecorder, ReplayMap
from .passages import emphasis_spans
from .piece_phrases import marked
from .reader import Moment, Reader
from .sentences import paragraph

_SET_UP = "The scene is set."
_PLAY = (ev.Acted, ev.Rolled, ev.RoundBegan, ev.MeterMoved, ev.TimePassed, ev.EncounterEnded, ev.TurnBegan)
_SET_APART = {ev.Noted, ev.Disclosed, ev.RoundBegan}
_ALONE = {ev.Moved, ev.TurnBegan}
"""These events are told in a caption only if the step has nothing else to tell."""
_MOST_TICKS = 10
_COLOURS = 5


class Turns(Struct, array_like=True, frozen=True):
    """Whose turn it is, and the turn order. Each piece is given as the number of its card."""

    turn: int | None = None
    order: tuple[int, ...] = ()


class ReplayFrame(Struct, array_like=True, gc=False):
    text: str
    round: int | None
    looks: dict[int, Appearance | None] = {}
    """The appearances that changed, by the number of their card."""
    paths: dict[str, object] = {}
    """How the map changed."""
    turns: Turns | None = None
    """The turn and the order, if they changed in this frame."""


class Replay(Struct):
    frames: int
    last: ReplayFrame
    data: Markup
    cards: list[ReplayCard]
    turns: Turns
    lanes: list[Lane]
    ticks: list[tuple[int, float]]
    """The rounds that are labelled on the chart's axis, each with how far along it begins, in percent."""
    map: ReplayMap | None
    order: Ladder
    """A PC's states from best hidden to found, as the page spells them."""

    @property
    def states(self) -> list[tuple[str, int]]:
        found = {(strip.state, strip.danger) for lane in self.lanes for strip in lane.strips}
        return sorted(found, key=lambda state: (self.order.rank(state[0]), state))

    def numbers_of(self, *kinds: Kind | None) -> list[int]:
        """The numbers of the cards of these kinds, in the order in which they are shown."""

        def place(number: int) -> tuple[int, int, list[str]]:
            card = self.cards[number]
            by_place = card.kind in (None, "pc")
            return kinds.index(card.kind), card.place * by_place, by_name(card.name)

        return sorted((number for number, card in enumerate(self.cards) if card.kind in kinds), key=place)

    def shade(self, state: str) -> int:
        """Which of two shades a state has.

        The first state after the best hidden has 0, and later ones short of found have 1, so that they look different.
        """
        return int(1 < self.order.rank(state) < len(self.order) - 1)

    def colour(self, line: str) -> int:
        """The index of a line's colour. A pool has the same one in every lane."""
        return list(dict.fromkeys(one.name for lane in self.lanes[::-1] for one in lane.lines)).index(line) % _COLOURS

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the known part of the map, or 0 by 0 if there is no map."""
        return self.map.last.extent[2:] if self.map and self.map.last.extent else (0, 0)

    @property
    def paths(self) -> dict[str, str]:
        return self.map.last.paths if self.map else {}

    @property
    def layers(self) -> list[tuple[str, str]]:
        return [(layer, self.paths.get(layer, "")) for layer in LAYERS]


class Recorder:
    """Records the replay of one chapter. `name` is the chapter's anchor on the page."""

    def __init__(self, reader: Reader, name: str, isolate: Isolator, *, gm: bool) -> None:
        self._reader, self._name, self._isolate, self._gm = reader, name, isolate, gm
        self._frames: list[ReplayFrame] = []
        self._cards: dict[tuple[str, Kind | None], tuple[int, ReplayCard]] = {}
        self._chart, self._map = ChartBuilder(), MapRecorder(gm=gm)
        self._board = Board()
        self._last_seen: dict[str, Square] = {}
        self._turns = Turns()
        self._found_to_be: dict[str, str] = {}
        self._looks: dict[str, tuple[object, Appearance]] = {}
        """Each piece's latest look by its id, with what that look was made from."""

    def add(self, moment: Moment, board: Board) -> None:
        """Record a step. All the set-up makes one frame, and a line with nothing to tell joins the frame before it."""
        step = moment.step
        if not self._frames:
            self._frames.append(ReplayFrame(_SET_UP, step.round))
        if (len(self._frames) > 1 or any(map(_is_play, step.events))) and (text := self._caption(moment)):
            self._frames.append(ReplayFrame(text, step.round))
        self._read(step, board)
        self._show_meters(board)
        self._show_pieces(board)
        self._show_turns(board)
        self._map.catch_up(self._reader.untold_backdrop)
        if board.map:
            self._map.add(len(self._frames) - 1, step, board, self._reader.backdrop())
        self._board = board

    def finish(self) -> Replay | None:
        count = len(self._frames)
        if count < 2:
            return None
        cards = [card for _, card in self._cards.values()]
        labels = labels_for(card.name for kind in ("pc", "npc", "token") for card in cards if card.kind == kind)
        for card in cards:
            card.initials = labels[card.name] if card.kind else ""
        self._map.catch_up(self._reader.untold_backdrop)
        drawn = self._map.finish(count, self._name, labels, self._reader.cut_picture)
        for frame, changes in zip(self._frames, drawn.changes if drawn else (), strict=False):
            frame.paths = changes
        order = Ladder(map(words, Ladder.of(self._board.labels)))
        lanes = self._chart.lanes(count)
        return Replay(count, self._frames[-1], self._data(), cards, self._turns, lanes, self._ticks(), drawn, order)

    def _caption(self, moment: Moment) -> str:
        beats = moment.step.beats
        told = paragraph(moment.sentences)
        kinds = _SET_APART if told else _SET_APART | _ALONE
        rest = (marked(self._as_told(beat), beat.secret) for beat in beats if beat.text and type(beat.event) in kinds)
        return escape_controls(" ".join(filter(None, (told, *rest))))

    def _as_told(self, beat: Beat) -> str:
        """An event's text for a caption. Captions have no emphasis, so a note loses its asterisks."""
        if type(beat.event) is not ev.Noted:
            return beat.text
        self._isolate.learn([plain := "".join(text for text, _ in emphasis_spans(beat.text))])
        return plain

    def _data(self) -> Markup:
        data = as_json(self._frames)
        if has_rtl(data):
            data = as_json([_isolated(frame, self._isolate) for frame in self._frames])
        return Markup(data.replace("<", "\\u003c"))

    def _ticks(self) -> list[tuple[int, float]]:
        firsts: dict[int, float] = {}
        for index, frame in enumerate(self._frames):
            if frame.round and frame.round not in firsts:
                firsts[frame.round] = round(100 * index / len(self._frames), 2)
        ticks: list[tuple[int, float]] = []
        for number, place in firsts.items():
            if not ticks or place - ticks[-1][1] >= 100 / _MOST_TICKS:
                ticks.append((number, place))
        return ticks

    def _read(self, step: Step, board: Board) -> None:
        """Record what the board does not show: that a new name is the same PC, and what a token turned out to be."""
        turned: set[str] = set()
        for event in step.events:
            if type(event) is ev.Renamed:
                self._chart.rename(event.before, event.after)
                if event.before != event.after and (old := self._cards.get((event.before, "pc"))):
                    self._show(event.after, "pc", None).place = old[1].place
            elif type(event) is ev.StateChanged:
                self._found_to_be.pop(event.piece, None)
                turned.add(event.piece)
            elif type(event) is ev.Resolved and event.piece in turned and _is_token(event.piece, board):
                self._found_to_be.setdefault(event.piece, event.phrase)

    def _show_meters(self, board: Board) -> None:
        if board.meters == (before := self._board.meters):
            return
        for name in sorted(before.keys() - board.meters.keys()):
            self._show(meter_name(name), None, None)
            self._chart.note_meter(len(self._frames) - 1, meter_name(name), None)
        for name, meter in board.meters.items():
            if meter != before.get(name):
                self._show(meter_name(name), None, meter_look(meter))
                self._chart.note_meter(len(self._frames) - 1, meter_name(name), meter)

    def _show_pieces(self, board: Board) -> None:
        before, frame = self._board.pieces, len(self._frames) - 1
        changed = [piece for key, piece in board.pieces.items() if piece != before.get(key)]
        gone = [old for key, old in before.items() if key not in board.pieces or board.pieces[key].name != old.name]
        resighted = (board.fog and board.fog.sightings) != (self._board.fog and self._board.fog.sightings)
        lost = last_seen(board) if resighted and not self._gm else self._last_seen
        for name in sorted(self._last_seen.keys() - lost.keys()):
            self._show(name, "npc", None)
        for piece in gone:
            self._show(piece.name, piece.kind, None)
            if piece.name not in lost:
                self._chart.note_leaving(frame, piece)
        if gone:  # a look can name other pieces, and one of them may have a new name
            self._looks.clear()
        if resighted or gone:
            changed = list(board.pieces.values())
        for piece in changed:
            look = self._look(piece, board)
            self._show(piece.name, piece.kind, look).piece = piece.id
            self._chart.note_piece(frame, piece, look.danger)
        if resighted:
            for name, at in lost.items():
                if name not in board.pieces:
                    self._show(name, "npc", last_seen_look(at, board)).piece = name
        self._last_seen = lost

    def _look(self, piece: Piece, board: Board) -> Appearance:
        """A piece's look. Every piece is shown again when any comes into view or leaves it, so looks are reused."""
        found_to_be = self._found_to_be.get(piece.name, "")
        source, last = (piece, is_unseen(piece, board.fog), found_to_be), self._looks.get(piece.id)
        if last is None or last[0] != source:
            last = self._looks[piece.id] = source, piece_look(piece, board, found_to_be)
        return last[1]

    def _show_turns(self, board: Board) -> None:
        if (encounter := board.encounter) and (encounter.order or self._turns.order):
            order = {key: self._number(board.pieces[key]) for key in encounter.order}
            turns = Turns(order.get(encounter.turn or ""), tuple(order.values()))
            if turns != self._turns:
                self._frames[-1].turns = self._turns = turns

    def _number(self, piece: Piece) -> int:
        return self._cards[piece.name, piece.kind][0]

    def _show(self, name: str, kind: Kind | None, look: Appearance | None) -> ReplayCard:
        if (name, kind) not in self._cards:
            self._cards[name, kind] = (len(self._cards), ReplayCard(name, kind, place=len(self._cards)))
        number, card = self._cards[name, kind]
        if look != card.look:
            self._frames[-1].looks[number] = card.look = look
        return card


def _is_token(name: str | None, board: Board) -> bool:
    return any(token.name == name for token in board.present("token"))


def _is_play(event: ev.Event) -> bool:
    """Whether an event is play, as opposed to setting up. The first such event ends the opening frame."""
    if isinstance(event, ev.Moved):
        return event.before is not None
    if isinstance(event, ev.ItemMoved | ev.Paid):
        return event.other is not None
    return isinstance(event, _PLAY) or (isinstance(event, ev.PoolChanged) and event.after < event.before)


def _isolated(frame: ReplayFrame, isolate: Isolator) -> ReplayFrame:
    looks = {number: look and look._replace(detail=isolate(look.detail)) for number, look in frame.looks.items()}
    return replace(frame, text=isolate(frame.text), looks=looks)
