"""The labels that stand for pieces on the map, and the legend under it."""

from collections.abc import Iterable, Iterator
from itertools import chain
from string import ascii_lowercase, ascii_uppercase, digits

from msgspec import UNSET
from msgspec.structs import replace
from rich.cells import cell_len
from rich.text import Text

from .....journal.maps import Door, Map
from .....journal.text import counted
from .....projections.board.grid.steps import sides_of
from .....projections.board.rooms import room_at
from .....projections.board.status import PieceStatus, Status
from .....projections.description import SECRET, describe
from .....projections.formatting import square
from ....output import plain
from ..fitting import clipped, packed
from .canvas import DOORS, GROUND, ROOM_STYLE, STOP, WATCHED_INK, Ink, door_state, door_style
from .fog import fog_key

_SECRET_MARK = "*"
_UNLETTERED = "@"
_PC_STYLES = ("bold green", "bold yellow", "bold red")
_KINDS = ("pc", "npc", "token")
_MOST_DOORS = _MOST_ROOMS = 24
_GAP = "   "


def labels(status: Status, room: int, *, off_the_map: bool = False) -> dict[str, Ink]:
    """A unique label of at most `room` characters for each piece on the map, by name.

    PCs choose first. With `off_the_map`, every piece gets one.
    """
    placed = [(name, piece) for kind in _KINDS for name, piece in status.pieces.items() if piece.kind == kind]
    found, taken = dict[str, Ink](), set("".join(DOORS["door"].values()))
    for name, piece in placed:
        if piece.at or off_the_map:
            mark = _SECRET_MARK if piece.secret and room > 1 else ""
            choices = (label + mark for label in _labels_for(name, piece, room - len(mark)))
            found[name] = Ink(next((label for label in choices if label not in taken), _UNLETTERED), _style(piece))
            taken.add(found[name].text)
    return found


def legend(status: Status, laid: Map, inks: dict[str, Ink], width: int) -> list[Text]:
    """The legend's lines, most important first: the pieces, the key and the notes."""
    pieces = [_entry(ink, _about("" if name == ink.text else name, status.pieces[name])) for name, ink in inks.items()]
    return [*_packed(pieces, width), *_packed(key(status, laid, False), width), *_packed(notes(status, laid), width)]


def notes(status: Status, laid: Map) -> Iterator[Text]:
    """Notes on what the drawing cannot show: patrols and rooms, and for the GM doors and secret areas."""
    for_the_gm = chain(_doors(laid), _secret_areas(laid)) if status.entry is not UNSET else ()
    return chain(for_the_gm, _patrols(status), _rooms(laid))


def _labels_for(name: str, piece: PieceStatus, room: int) -> Iterator[str]:
    """Yield possible labels, best first: `G2` for Guard 2, `Ve` for Vex. Of one-letter labels, PCs get capitals."""
    letters = [letter for letter in name if letter.isalnum() and cell_len(letter) == 1]
    first, last_word = "".join(letters[:1]), name.split()[-1]
    if room > 1 and letters:
        number = name[len(name.rstrip(digits)) :]
        if number and len(number) < room:
            yield first + number
        if " " in name and last_word[0] in letters:
            yield first + last_word[0]
        yield from (first + letter for letter in letters[1:] if not number)
        yield from (first + letter for letter in chain([""], ascii_lowercase))
    initials = [first, *(word[0] for word in name.split()[1:] if word[0] in letters and word[0].isalpha())]
    yield from ((initial.upper() if piece.kind == "pc" else initial.lower())[:1] for initial in initials if initial)
    # A PC's spare letters come from the end of the alphabet, where they are seldom another's initial.
    yield from ascii_uppercase[::-1] if piece.kind == "pc" else ascii_lowercase + ascii_uppercase


def _style(piece: PieceStatus) -> str:
    if piece.secret:
        return "bold magenta"
    if piece.kind == "pc":
        return f"{_PC_STYLES[piece.danger]} reverse"
    return "dim" if piece.out_of_action else "bold red" if piece.kind == "npc" else "bold cyan"


def _about(name: str, piece: PieceStatus) -> str:
    """A piece's entry in the legend: its name, its square, its state if it is out of action, and any secret mark."""
    description = describe(piece)
    squares = (fact.value for fact in description.of_kind("square"))
    state = description.state.name if piece.out_of_action else ""
    marks = (fact.text for fact in description.of_kind("hidden_piece"))
    return " ".join(filter(None, (name, *squares, state, *marks)))


def key(status: Status, laid: Map, watched: bool) -> Iterator[Text]:
    """The map's key: what each mark on it means."""
    present = {(door.kind, door_state(door)): door for door in laid.doors}
    for kind, marks in DOORS.items():
        for state in marks:
            if door := present.get((kind, state)):
                yield _entry(Ink(marks[state][1], door_style(door)), f"{state} {kind}".replace(",", ""))
    for kind, style in (("shadow", "blue"), ("cover", "green")):
        if any(area.kind == kind for area in laid.areas):
            yield _entry(Ink(GROUND[kind], style), kind)
    if any(piece.route for piece in status.pieces.values()):
        yield _entry(Ink(STOP, "red"), "patrol stop")
    yield from (_entry(ink, meaning) for ink, meaning in fog_key(status))
    if watched:
        yield _entry(WATCHED_INK, "in a guard's sight")


def _doors(laid: Map) -> Iterator[Text]:
    for door in laid.doors[:_MOST_DOORS]:
        what = f"{door_state(door)}, locked" if door.secret and door.locked else door_state(door)
        what += " window" if door.window else ""
        where = f"at {square(door.fills)}" if door.fills else f"by {_square_by(door, laid)}"
        yield plain(f"{door.name} {what} {where}", "magenta" if door.secret else "dim")
    if len(laid.doors) > _MOST_DOORS:
        yield Text("`open x,y` names any other door by a square next to it", "dim")


def _square_by(door: Door, laid: Map) -> str:
    u, v = sides_of(door.bounds)[0]
    return square((min(u // 2, laid.width - 1), min(v // 2, laid.height - 1)))


def _secret_areas(laid: Map) -> Iterator[Text]:
    for place, area in enumerate(laid.areas):
        if area.secret and replace(area, secret=False) not in laid.areas[place:]:
            yield Text(f"{area.kind} {square(area.first)} to {square(area.last)} {SECRET}", "magenta")


def _patrols(status: Status) -> Iterator[Text]:
    for name, piece in status.pieces.items():
        if piece.route:
            rooms = [room_at(status.map, stop) for stop in piece.route]
            stops = (
                room if room and rooms.count(room) == 1 else square(at)
                for at, room in zip(piece.route, rooms, strict=True)
            )
            yield plain(f"{name} patrols {' → '.join(stops)}", "dim")


def _rooms(laid: Map) -> Iterator[Text]:
    """List each room with a square in it, because on the map its name can be cut short or missing."""
    for room in laid.rooms[:_MOST_ROOMS]:
        x, y, length = room.squares[len(room.squares) // 2]
        yield Text.assemble(plain(room.name, ROOM_STYLE), (f" {square((x + length // 2, y))}", "dim"))
    if more := len(laid.rooms[_MOST_ROOMS:]):
        yield Text(f"and {counted(more, 'more room')}", "dim")


def _entry(ink: Ink, meaning: str) -> Text:
    return Text.assemble(ink, " ", plain(meaning))


def _packed(entries: Iterable[Text], width: int) -> list[Text]:
    """Put as many entries on each line as fit. An entry that is longer than a line is cut short."""
    return packed((clipped(entry, width) for entry in entries), width, _GAP)
