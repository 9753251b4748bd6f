"""The board: all that is true of the table after an entry."""

from typing import TypeVar

from msgspec import Struct, json
from msgspec.structs import replace

from ...journal.fog import Fog, FogSetting
from ...journal.maps import Map
from ...journal.pieces import AWAY, Choice, Gauge, Kind, Labels, Piece, PieceId, Seat, Session, Value

NO_RULES = "none"

_Stored = TypeVar("_Stored", bound=Struct)


class Encounter(Struct, gc=False):
    name: str
    number: int
    labels: Labels
    options: dict[str, Value]
    phase: str
    secret: bool = False
    round: int = 1
    minutes: int = 0
    outcome: str | None = None
    order: dict[PieceId, Seat] = {}
    """The turn order, first to last."""
    turn: PieceId | None = None
    place: Seat | None = None
    """The place in the order at which the present turn began. Its piece can have moved in the order or left since."""
    known_turn: PieceId | None = None
    """The last turn that players were told of."""
    known_round: int = 0
    """The round of that turn."""
    known_turn_moved: bool = False
    """Whether players were told of a turn when the latest turn began."""
    fog: FogSetting = "off"


class Board(Struct, gc=False):
    session: Session | None = None
    encounter: Encounter | None = None
    """The latest encounter. It stays on the board after it ends, until the next one begins."""
    meters: dict[str, Gauge] = {}
    pieces: dict[PieceId, Piece] = {}
    gone: dict[PieceId, Piece] = {}
    choices: dict[PieceId, Choice] = {}
    map: Map | None = None
    fog: Fog | None = None
    """None unless fog lies on the map."""

    def copy(self) -> "Board":
        """A copy that events can be folded onto without changing this board. To change it by hand, use `deep_copy`."""
        pieces = {key: replace(piece) for key, piece in self.pieces.items()}
        encounter = self.encounter and replace(self.encounter)
        meters, gone, choices = {**self.meters}, {**self.gone}, {**self.choices}
        return Board(self.session, encounter, meters, pieces, gone, choices, self.map, self.fog)

    @property
    def labels(self) -> Labels:
        return self.encounter.labels if self.encounter else Labels(NO_RULES)

    @property
    def minutes(self) -> int:
        return self.encounter.minutes if self.encounter else 0

    def piece(self, key: PieceId) -> Piece:
        """A piece that is, or in this encounter was, on the board."""
        return self.pieces.get(key) or self.gone[key]

    def shown(self, value: Value) -> Value:
        """A stat's value as people read it. If the value is a piece's id, this is that piece's name."""
        piece = isinstance(value, str) and (self.pieces.get(value) or self.gone.get(value))
        return piece.name if piece else value

    def present(self, kind: Kind) -> list[Piece]:
        return [piece for piece in self.pieces.values() if piece.kind == kind and AWAY not in piece.conditions]


def deep_copy(value: _Stored) -> _Stored:
    """A copy of a board or an event that shares nothing with it. Going through JSON is much quicker than `copy`."""
    return json.decode(json.encode(value), type=type(value))
