"""The GM's control of the fog: its setting, the start of play, and what `reveal` uncovers."""

import re

from ....journal import events as ev
from ....journal.commands import Command
from ....journal.errors import Refusal
from ....journal.events import Event
from ....journal.fog import FogSetting
from ....journal.pieces import Piece
from ....journal.text import fold_text
from ....projections.board import Board
from ....projections.board.fog import is_unseen
from ...contract import Scene, System, Text, verb
from ...contract.resolving import LineContext
from ...language.fields import by_name
from ...language.names import Names

FARTHEST = 500
FOG = Text("fog", "`off` shows players all of a map but its secrets. A number is how many squares the party can see.")
MAP_FOG = Text("map_fog", "The same as `fog`, under rules that have an option of that name.")

_WHOLE_MAP = "map"
_REVEAL = re.compile(r"""\s*rev(?:e|ea|eal)?\s+["“]?(.+?)["”]?\s*""", re.IGNORECASE)
_WORDS: dict[str, FogSetting] = {"on": "on", "yes": "on", "true": "on", "off": "off", "no": "off", "false": "off"}


@verb(gives_way=True, rolls=False, when="in an encounter")
def begin(scene: Scene) -> None:
    """Says that the map is set up, so that players see what the party sees. A PC's first move does so too."""
    scene.remark("Play begins." if scene.board.map else "There is no map yet, so there is no fog to lift.")


def has_own_fog(system: System) -> bool:
    """Whether the rule system declares an option called `fog`. If so, `fog=` is its option and not the table's."""
    return FOG.name in by_name(system.options)


def setting_of(command: Command, system: System) -> FogSetting:
    """The fog setting of a `start` command. One that was played before there was fog has none, which means off."""
    given = ("" if has_own_fog(system) else FOG.of(command.values)) or MAP_FOG.of(command.values) or "off"
    typed = given.casefold()
    if typed in _WORDS:
        return _WORDS[typed]
    if typed.isascii() and typed.isdecimal() and len(typed) <= len(str(FARTHEST)) and int(typed) <= FARTHEST:
        return int(typed)
    hint = f"Write `fog=off`, or how many squares the party can see, up to {FARTHEST}: `fog=6`."
    raise Refusal(f"fog cannot be “{given}”.", hint, word=given)


def record_fog_default(command: Command, context: LineContext) -> None:
    """Write the default setting into a `start` command.

    A `start` that was played before there was fog has no setting, and stays without fog when an amend rewords it.
    """
    old = context.in_place_of
    if not (old and old.verb == command.verb and MAP_FOG.name not in old.values):
        command.values.setdefault(MAP_FOG.name, "on")


def uncover_piece(scene: Scene, piece: Piece) -> bool:
    """Takes the fog from a piece. Returns False for a PC, or if there is no map."""
    if piece.kind == "pc" or scene.board.map is None:
        return False
    scene.emit(ev.Uncovered(piece.id, told=False))
    return True


def place_revealed(line: str, board: Board) -> str:
    """The room, or the word `map`, that a `reveal` line names with all its words. Empty if it names something else.

    A room needs no quotes, and wins over a piece's short name, so `reveal Kitchen` does not mean the Kitchen Maid. But
    `reveal map` does mean a secret Mapmaker, because that mistake gives away less.
    """
    found = _REVEAL.fullmatch(line) if board.map else None
    if not found or (room := _room_called(found[1], board)) is None:
        return ""
    for piece in Names(board).candidates(found[1]):
        is_its_name = fold_text(found[1]) in (fold_text(piece.name), fold_text(piece.known_as))
        if is_its_name or (not room and (piece.secret or piece.known_as)):
            return ""
    return room or _WHOLE_MAP


def uncover_place(scene: Scene, typed: str) -> bool:
    """Takes the fog from the room with that full name, or from the whole map for `map`.

    Returns False for any other name.
    """
    if (room := _room_called(typed, scene.board)) is not None:
        scene.emit(ev.Uncovered(room=room, told=False))
    return room is not None


def _room_called(typed: str, board: Board) -> str | None:
    """The name of the room that was typed, an empty string for the word `map`, or else None."""
    if board.map is None:
        return None
    rooms = {_WHOLE_MAP: ""} | {fold_text(room.name): room.name for room in board.map.rooms}
    name = " ".join(fold_text(typed).split())
    return rooms.get(name, rooms.get(name.removeprefix("the ")))


def check_news(board: Board, events: list[Event]) -> None:
    """Refuse a newly typed `reveal` of a piece that is in plain view.

    The rule does not, so that an amend which brings the piece into view sooner is not stopped by it.
    """
    for event in events:
        if type(event) is ev.Uncovered and event.piece and not is_unseen(board.pieces[event.piece], board.fog):
            name = board.pieces[event.piece].known_as or board.pieces[event.piece].name
            raise Refusal(f"Players already see {name}.", "`footfall status` marks what is secret or unseen.")
