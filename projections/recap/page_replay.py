"""What the HTML page needs to replay a chapter: its chart, its last board, and how each step changed the board.

The page is drawn with every piece that ever appears, as it last stood, so it reads without a script.
The script only changes what is there.
"""

from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from ...journal import events as ev
from ...journal.maps import Map
from ...journal.pieces import AWAY, Kind, Piece
from ..board import Board
from ..escaping import as_json, escape_controls
from ..formatting import words
from ..ladder import Ladder
from ..map_svg import LAYERS, layers, trail
from ..status import PieceStatus, status_of
from ..timeline import Step
from .chapters import Chapter
from .chart import Lane, LaneBuilder
from .content import ContentBuilder
from .narration import narrate
from .reader import Moment
from .sentences import names, paragraph
from .where_things_stand import level, pool_text, state_text

_SET_UP = "The scene is set."
_PLAY = (ev.Acted, ev.Rolled, ev.RoundBegan, ev.MeterMoved, ev.TimePassed, ev.EncounterEnded)
_MOST_TICKS = 10
_COLOURS = 5


class Appearance(NamedTuple):
    """A piece or a meter in one frame. A meter's `state` is its level, and its `danger` how full it is, in percent."""

    state: str
    danger: int
    detail: str = ""
    at: tuple[int, int] | None = None


class Card(Struct):
    name: str
    kind: Kind | None
    """None for a meter."""
    look: Appearance | None = None

    @property
    def initials(self) -> str:
        first, *rest = self.name.split() or [""]
        return first[:1] + rest[-1][: 3 if rest[-1].isdecimal() else 1] if rest else first[:3]


class Frame(Struct, array_like=True):
    text: str
    round: int | None
    looks: dict[int, Appearance | None] = {}
    """The appearances that changed, by the number of their card."""
    paths: dict[str, str] = {}
    """The layers of the map that changed."""


class Replay(Struct):
    frames: int
    last: Frame
    data: Markup
    cards: list[Card]
    lanes: list[Lane]
    ticks: list[tuple[int, float]]
    """Some rounds, with how far along the chart each begins, in percent."""
    size: tuple[int, int]
    """Of the map, or 0 by 0."""
    paths: dict[str, str]
    order: Ladder
    """A PC's states, as the page spells them."""

    @property
    def states(self) -> list[tuple[str, int]]:
        found = {(strip.state, strip.danger) for lane in self.lanes for strip in lane.strips}
        return sorted(found, key=lambda state: (self.order.rank(state[0]), state))

    def shade(self, state: str) -> int:
        """1 for the states between best hidden and found, except the first of them, so that they look different."""
        return int(1 < self.order.rank(state) < len(self.order) - 1)

    def colour(self, line: str) -> int:
        """The index of a line's colour. A pool has the same one in every lane."""
        return list(dict.fromkeys(one.name for lane in self.lanes[::-1] for one in lane.lines)).index(line) % _COLOURS

    @property
    def layers(self) -> list[tuple[str, str]]:
        return [(layer, self.paths.get(layer, "")) for layer in LAYERS]


def replays_of(builder: ContentBuilder) -> Callable[[Chapter], Replay | None]:
    """Go through the play, and return a way to look up the replay of each chapter that has one."""
    done: dict[int, Replay | None] = {}
    chapter, recorder = builder.chapters.current, _Recorder()
    for moment in builder.moments():
        if builder.chapters.current is not chapter:
            done[chapter.number] = recorder.finish()
            chapter, recorder = builder.chapters.current, _Recorder()
        if chapter.name and not moment.closing:
            recorder.add(moment, builder.reader.board())
    done[chapter.number] = recorder.finish()
    return lambda chapter: done.get(chapter.number)


class _Recorder:
    def __init__(self) -> None:
        self._frames: list[Frame] = []
        self._cards: dict[tuple[str, Kind | None], tuple[int, Card]] = {}
        self._lanes: dict[tuple[str, Kind | None], LaneBuilder] = {}
        self._board = Board()
        self._size = (0, 0)
        self._paths: dict[str, str] = {}

    def add(self, moment: Moment, board: Board) -> None:
        """All the setting up makes one frame, and a line with nothing to tell joins the frame before it."""
        step = moment.step
        if not self._frames:
            self._frames.append(Frame(_SET_UP, step.round))
        if (len(self._frames) > 1 or any(map(_is_play, step.events))) and (text := _caption(moment)):
            self._frames.append(Frame(text, step.round))
            self._draw({"trail": _trails(step)})
        self._show_meters(board)
        self._show_pieces(board)
        if board.map is not self._board.map and board.map:
            self._show_map(board.map)
        self._board = board

    def finish(self) -> Replay | None:
        count = len(self._frames)
        if count < 2:
            return None
        in_order = sorted(self._lanes.items(), key=lambda item: (item[0][1] == "pc", item[0][1] == "npc"))
        lanes = [lane for _, lane_builder in in_order if (lane := lane_builder.lane(count)).lines or lane.strips]
        data = as_json(self._frames).replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")
        cards = [card for _, card in self._cards.values()]
        order = Ladder(map(words, Ladder.of(self._board.labels)))
        last, ticks = self._frames[-1], self._ticks()
        return Replay(count, last, Markup(data), cards, lanes, ticks, self._size, self._paths, order)

    def _ticks(self) -> list[tuple[int, float]]:
        firsts: dict[int, float] = {}
        for index, frame in enumerate(self._frames):
            if frame.round:
                firsts.setdefault(frame.round, round(100 * index / len(self._frames), 2))
        ticks: list[tuple[int, float]] = []
        for number, place in firsts.items():
            if not ticks or place - ticks[-1][1] >= 100 / _MOST_TICKS:
                ticks.append((number, place))
        return ticks

    def _show_meters(self, board: Board) -> None:
        if board.meters == self._board.meters:
            return
        for name, meter in status_of(Board(meters=board.meters), "").meters.items():
            title, full = words(name).capitalize(), 100 * meter.value // meter.max if meter.max else -1
            self._show(title, None, Appearance(level(meter), full, "secret" if meter.secret else ""))
            self._note(title, None, {title: meter.value}, meter.max or 0)

    def _show_pieces(self, board: Board) -> None:
        before = self._board.pieces
        changed = {key: piece for key, piece in board.pieces.items() if piece != before.get(key)}
        gone = [old for key, old in before.items() if key not in board.pieces or board.pieces[key].name != old.name]
        for piece in gone:
            self._show(piece.name, piece.kind, None)
            if piece.kind == "pc":
                self._note(piece.name, "pc", {}).states.note(len(self._frames) - 1, None)
        # Only changed pieces need a status. The rest go in `gone`, so that `noticed_by` can still name them.
        shown = status_of(replace(board, pieces=changed, gone=board.gone | board.pieces, choices={}), "").pieces
        for name, piece in shown.items():
            self._show(name, piece.kind, _appearance(piece, board))
            if piece.kind == "pc":
                self._note_pc(name, piece)
        if any(piece.kind == "npc" and piece.pools for piece in (*gone, *changed.values())):
            self._note("NPCs, in all", "npc", _pools_in_all(board.present("npc")))

    def _note_pc(self, name: str, pc: PieceStatus) -> None:
        pools = {words(pool): gauge.value for pool, gauge in pc.pools.items()}
        lane_builder = self._note(name, "pc", pools, max((gauge.max or 0 for gauge in pc.pools.values()), default=0))
        state = (words(pc.state), pc.danger) if pc.state and AWAY not in pc.conditions else None
        lane_builder.states.note(len(self._frames) - 1, state)

    def _show_map(self, laid: Map) -> None:
        self._size = (max(self._size[0], laid.width), max(self._size[1], laid.height))
        self._draw(layers(laid))

    def _show(self, name: str, kind: Kind | None, look: Appearance | None) -> None:
        number, card = self._cards.setdefault((name, kind), (len(self._cards), Card(name, kind)))
        if look != card.look:
            self._frames[-1].looks[number] = card.look = look

    def _note(self, name: str, kind: Kind | None, values: dict[str, int], most: int = 0) -> LaneBuilder:
        lane_builder = self._lanes.get((name, kind)) or self._lanes.setdefault((name, kind), LaneBuilder(name))
        lane_builder.note(len(self._frames) - 1, values, most)
        return lane_builder

    def _draw(self, paths: dict[str, str]) -> None:
        for layer, path in paths.items():
            if path != self._paths.get(layer, ""):
                self._frames[-1].paths[layer] = self._paths[layer] = path


def _is_play(event: ev.Event) -> bool:
    return isinstance(event, _PLAY) or (isinstance(event, ev.Moved) and event.before is not None)


def _caption(moment: Moment) -> str:
    beats = moment.step.beats
    told = paragraph(narrate(beats, moment.context))
    set_apart = ev.Noted | ev.Disclosed | ev.RoundBegan if told else ev.Noted | ev.Disclosed | ev.RoundBegan | ev.Moved
    apart = (beat for beat in beats if beat.text and isinstance(beat.event, set_apart))
    rest = (f"{beat.text} (secret)" if beat.secret else beat.text for beat in apart)
    return escape_controls(" ".join(filter(None, (told, *rest))))


def _trails(step: Step) -> str:
    moves = (event for event in step.events if isinstance(event, ev.Moved))
    return "".join(trail((move.before, *move.way, move.after)) for move in moves if move.before and move.after)


def _appearance(piece: PieceStatus, board: Board) -> Appearance:
    pools = (pool_text(pool, gauge, board.labels) for pool, gauge in piece.pools.items() if gauge.value or gauge.max)
    state = words(piece.state or "") if piece.kind == "pc" else state_text(piece, board.labels)
    details = [
        "secret" if piece.secret else "",
        *pools,
        *map(words, piece.conditions),
        f"noticed by {names(piece.noticed_by)}" if piece.noticed_by else "",
        *(f"“{item}”" for item in piece.items),
    ]
    return Appearance(state, piece.danger, escape_controls(" · ".join(filter(None, details))), piece.at)


def _pools_in_all(pieces: list[Piece]) -> dict[str, int]:
    totals: dict[str, int] = {}
    for piece in pieces:
        for pool, gauge in piece.pools.items():
            totals[words(pool)] = totals.get(words(pool), 0) + gauge.value
    return totals
