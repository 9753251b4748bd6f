"""The board as people and their scripts read it: by name, with nothing to look up."""

from collections.abc import Callable

from msgspec import UNSET, Struct, UnsetType

from ...journal.maps import Map, Square
from ...journal.pieces import TABLE_SHEET, Gauge, Kind, Piece, Session, Value, Wounds, is_out_of_action
from .board import Board, Encounter
from .fog import is_unseen
from .fog_status import FogStatus, fog_status, last_seen
from .ladder import Danger, Ladder
from .rooms import room_at
from .stacks import counts_of
from .turn_order import time_left, up_next

Readout = Callable[[Piece], str]
"""What a rule system would have its GM know of a piece at a glance."""


class GaugeStatus(Struct):
    value: int
    max: int | None
    lasting: bool
    secret: bool
    per_turn: bool
    """Whether the pool counts what is left of a turn, as Actions do."""

    @property
    def level(self) -> str:
        """The value with its maximum, if it has one, such as `21/28`."""
        return str(self.value) if self.max is None else f"{self.value}/{self.max}"


class EncounterStatus(Struct):
    name: str
    rules: str
    round: int
    phase: str
    plain_phase: bool
    """Whether the phase is the ordinary one under these rules, which a heading does not name."""
    outcome: str | None
    minutes: int
    options: dict[str, Value]
    secret: bool
    turn: str | None
    order: list[str]
    up_next: str | None
    """Whose turn `next` would begin."""
    ladder: list[str]
    """The states that a PC can be shown in, from best hidden to found."""


class PieceStatus(Struct):
    kind: Kind
    state: str | None
    meaning: str
    """What the state allows, where the system says."""
    danger: Danger
    """How close a PC is to being found. It is 0 for other pieces."""
    out_of_action: bool
    """Whether the piece is down, or in a state in which it watches nothing and is in nobody's way."""
    pools: dict[str, GaugeStatus]
    wounds: Wounds | None
    """The word by which players know an NPC's hit points."""
    initiative: int | None
    """The piece's initiative, if it is in the turn order. Players get None."""
    conditions: tuple[str, ...]
    secret_conditions: tuple[str, ...]
    timers: dict[str, str]
    """How long each timed condition has left, in words. Players get none."""
    noticed_by: list[str]
    known_by: dict[str, str]
    """What a PC is to each NPC, under rules that have a state for each. Players get none."""
    at: Square | None
    room: str | None
    route: tuple[Square, ...]
    items: list[str]
    """The name of each item or stack that the piece was given."""
    counts: dict[str, int]
    secret_items: list[str]
    stats: dict[str, Value]
    """The stats that the GM gave the piece. Players get only those that they can see."""
    readout: str
    secret: bool
    unseen: bool
    """Whether the piece is out of the party's sight. Players then have only its name, or a token as last seen."""
    known_as: str | None


class Pending(Struct):
    piece: str
    prompt: str
    answers: tuple[str, ...]


class Status(Struct):
    branch: str
    entry: int | UnsetType
    """The number of the entry that the board follows. It is unset for players."""
    session: Session | None
    encounter: EncounterStatus | None
    meters: dict[str, GaugeStatus]
    pieces: dict[str, PieceStatus]
    pending: Pending | None
    """The first of `choices`, if any."""
    choices: list[Pending]
    map: Map | None
    fog: FogStatus | None
    """What the party has seen of the map, or None if there is no fog."""
    last_seen: dict[str, Square]
    """For players, the square where each NPC that is now out of sight was last seen."""


def status_of(board: Board, branch: str, entry: int | None = None, readout: Readout | None = None) -> Status:
    """A board's status, which shares nothing mutable with it.

    For players, give `public_board(board)`, and no entry or readout.
    """
    choices = [Pending(board.pieces[key].name, c.prompt, c.answers) for key, c in board.choices.items()]
    return Status(
        branch=branch,
        entry=UNSET if entry is None else entry,
        session=board.session,
        encounter=board.encounter and _encounter(board.encounter, board),
        meters=_gauges(board.meters),
        pieces={piece.name: piece_status(piece, board, readout) for piece in board.pieces.values()},
        pending=choices[0] if choices else None,
        choices=choices,
        map=board.map,
        fog=board.fog and board.map and fog_status(board.fog, board.map),
        last_seen=last_seen(board) if entry is None else {},
    )


def _known_by(piece: Piece, board: Board) -> dict[str, str]:
    """A PC's state towards each NPC, by the NPC's name and in the board's order."""
    states = piece.known_by
    return {npc.name: states[key] for key, npc in board.pieces.items() if key in states} if states else {}


def _encounter(encounter: Encounter, board: Board) -> EncounterStatus:
    following = up_next(board)
    return EncounterStatus(
        name=encounter.name,
        rules=encounter.labels.rules,
        round=encounter.round,
        phase=encounter.phase,
        plain_phase=encounter.phase in (encounter.labels.plain_phases or ()),
        outcome=encounter.outcome,
        minutes=encounter.minutes,
        options=dict(encounter.options),
        secret=encounter.secret,
        turn=encounter.turn and board.piece(encounter.turn).name,
        order=[board.pieces[key].name for key in encounter.order],
        up_next=following and following.name,
        ladder=[*filter(None, Ladder.of(encounter.labels))],
    )


def _gauges(gauges: dict[str, Gauge], per_turn: tuple[str, ...] = ()) -> dict[str, GaugeStatus]:
    return {
        name: GaugeStatus(gauge.value, gauge.max, gauge.lasting, gauge.visibility != "public", name in per_turn)
        for name, gauge in gauges.items()
    }


def piece_status(piece: Piece, board: Board, readout: Readout | None = None) -> PieceStatus:
    labels = board.labels
    seat = board.encounter and board.encounter.order.get(piece.id)
    stats = {**piece.sheets.get(TABLE_SHEET, {}), **piece.sheets.get(labels.rules, {})}
    return PieceStatus(
        kind=piece.kind,
        state=piece.state or None,
        meaning=labels.meanings.get(piece.state, ""),
        danger=Ladder.of(labels).danger(piece.state) if piece.kind == "pc" else 0,
        out_of_action=is_out_of_action(piece, labels),
        pools=_gauges(piece.pools, labels.per_turn),
        wounds=piece.wounds,
        initiative=seat.initiative if seat and seat.arrival else None,
        conditions=piece.conditions,
        secret_conditions=piece.secret_conditions,
        timers={condition: time_left(timer, board) for condition, timer in piece.timers.items()},
        noticed_by=[board.piece(key).name for key in piece.noticed_by],
        known_by=_known_by(piece, board),
        at=piece.at,
        room=room_at(board.map, piece.at) or None,
        route=piece.route,
        items=[item.name for item in piece.items],
        counts=counts_of(piece.items),
        secret_items=[item.name for item in piece.items if item.secret],
        stats={stat: board.shown(value) for stat, value in stats.items()},
        readout=readout(piece) if readout else "",
        secret=piece.secret,
        unseen=is_unseen(piece, board.fog),
        known_as=piece.known_as or None,
    )
