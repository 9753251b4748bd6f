"""A map drawn in a text file: one character for each square, then a blank line and the rooms' names.

#######
#k.+.h#      k Kitchen
#######      h Great Hall
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from string import ascii_lowercase, digits
from typing import Literal, NamedTuple
from unicodedata import normalize

from msgspec.structs import replace

from ...journal.errors import Refusal
from ...journal.maps import Area, Door, Map, Room, Square
from ...journal.text import fold_text, listed
from ...projections.board.grid.strips import rectangles, squares_of, strips_of
from ..geometry.limits import MAX_DRAWING_BYTES, check_limits, check_size
from ..geometry.openings import line_across
from ..geometry.rooms import room_name, shared_out

_SOLID = "#"
_GROUNDS: dict[str, Literal["shadow", "cover"]] = {"~": "shadow", "%": "cover"}
_NOWHERE = (0, 0, 0, 0)
_DOORS = {
    "+": Door(_NOWHERE),
    "L": Door(_NOWHERE, locked=True),
    "S": Door(_NOWHERE, secret=True),
    "=": Door(_NOWHERE, window=True),
}
_SPACES = " \N{NO-BREAK SPACE}"
_FLOOR = {".", *_SPACES, *_GROUNDS}

_KEY = (
    "Draw with `#` wall, `.` floor, `~` shadow, `%` cover, `+` door, `L` locked door, `S` secret door, `=` window,"
    " and a small letter or a digit in each room."
)
_BLANK_LINE = "Leave a blank line between the drawing and the rooms' names."
_NAMING = re.compile(r"""\s*(\w)(?:\s*[-–—:=>→]+\s+|[:=—]|[.)]?\s+)(["“„'‘]?\w.*)""")
_MOST_FAULTS_NAMED = 5


class _Row(NamedTuple):
    number: int
    """The line's number in the file, counted from 1 as an editor does."""
    text: str


def read_drawing(data: bytes, file: str) -> Map:
    if len(data) > MAX_DRAWING_BYTES:
        raise Refusal(f"{file} is too large for a drawing.", f"The limit is {MAX_DRAWING_BYTES // 10**6} MB.")
    rows, namings = _parts(_decoded(data, file), file)
    width, height = max(len(row.text) for row in rows), len(rows)
    _check_characters(rows, file)
    check_size(width, height)
    drawn = defaultdict[str, list[Square]](list)
    for y, row in enumerate(rows):
        for x, character in enumerate(row.text.ljust(width)):
            drawn[character].append((x, y))
    areas = [Area(kind, *corners) for mark, kind in _GROUNDS.items() for corners in rectangles(drawn[mark])]
    rooms = _rooms(drawn, _names(namings, file), rows, file)
    laid = Map(width, height, (), _doors(drawn), tuple(areas), strips_of(drawn[_SOLID]), rooms)
    check_limits(laid)
    return laid


def _decoded(data: bytes, file: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        hint = "Save a drawing as plain text, with the encoding UTF-8. Export any other map as Universal VTT."
        raise Refusal(f"{file} is not a Universal VTT map, and not a drawing in UTF-8 text.", hint)
    return normalize("NFC", text)


def _parts(text: str, file: str) -> tuple[list[_Row], list[_Row]]:
    """Splits the text into the drawing's rows and the lines that name rooms.

    A row of spaces is floor if the drawing goes on below it.
    """
    lines = [_Row(number, line) for number, line in enumerate(text.splitlines(), 1)]
    written = [index for index, line in enumerate(lines) if line.text.strip()]
    if not written:
        raise Refusal(f"{file} is empty.", _KEY)
    first = last = written[0]
    for index in written[1:]:
        between = lines[last + 1 : index]
        if between and (_NAMING.fullmatch(lines[index].text) or not all(line.text for line in between)):
            break
        last = index
    rows = [_Row(number, line.rstrip(_SPACES)) for number, line in lines[first : last + 1]]
    return rows, [lines[index] for index in written if index > last]


def _is_room_mark(character: str) -> bool:
    return character in digits or character in ascii_lowercase or (character.isalpha() and character.islower())


def _place(rows: Sequence[_Row], square: Square) -> str:
    x, y = square
    return f"row {rows[y].number}, column {x + 1} (square {x},{y})"


def _check_characters(rows: list[_Row], file: str) -> None:
    """Refuses a drawing with unknown characters, and names each one once, where it first appears."""
    unknown: dict[str, Square] = {}
    for y, row in enumerate(rows):
        for character in sorted(set(row.text) - _FLOOR - {_SOLID, *_DOORS, *unknown}, key=row.text.index):
            if not _is_room_mark(character):
                unknown[character] = (row.text.index(character), y)
    if not unknown:
        return
    faults = [f"{_described(character)} at {_place(rows, square)}" for character, square in unknown.items()]
    if faults[_MOST_FAULTS_NAMED:]:
        faults[_MOST_FAULTS_NAMED:] = ["more"]
    character, (_, y) = next(iter(unknown.items()))
    hint = "A tab has no set width: use spaces or dots." if character == "\t" else _KEY
    raise Refusal(f"{file} has {listed(faults)}.", _BLANK_LINE if _looks_like_naming(rows, y) else hint)


def _looks_like_naming(rows: Sequence[_Row], y: int) -> bool:
    return y > 0 and all(_NAMING.fullmatch(row.text) for row in rows[y:])


def _described(character: str) -> str:
    if character == "\t":
        return "a tab"
    shown = f"“{character}”" if character.isprintable() else f"U+{ord(character):04X}"
    return f"the unknown character {shown}"


def _doors(drawn: dict[str, list[Square]]) -> tuple[Door, ...]:
    """The drawing's doors, in reading order."""
    doors = {square: door for mark, door in _DOORS.items() for square in drawn[mark]}
    is_wall = {*drawn[_SOLID], *doors}.__contains__
    in_order = squares_of(strips_of(doors))
    return tuple(replace(doors[square], bounds=line_across(square, is_wall), fills=square) for square in in_order)


def _names(namings: list[_Row], file: str) -> dict[str, _Row]:
    """The room's name for each letter, with the row of the file that gave it."""
    names: dict[str, _Row] = {}
    for number, line in namings:
        naming = _NAMING.fullmatch(line)
        if not (naming and _is_room_mark(mark := naming[1].lower())):
            hint = "A blank line ends the drawing, so draw an empty row with dots. Names follow, such as `k Kitchen`."
            raise Refusal(f"Row {number} of {file} comes after a blank line, and is not a room's name.", hint)
        if mark in names:
            cause = f"Rows {names[mark].number} and {number} of {file} both name the room “{mark}”."
            raise Refusal(cause, "Give each room a letter of its own.")
        try:
            names[mark] = _Row(number, room_name(re.sub('["“”„‟]', "", naming[2])))
        except Refusal as refusal:
            raise Refusal(f"Row {number} of {file}: {refusal.cause}", refusal.hint) from None
    return names


def _rooms(drawn: dict[str, list[Square]], names: dict[str, _Row], rows: list[_Row], file: str) -> tuple[Room, ...]:
    """The rooms, each made of the floor nearest to its letters. Letters that are given the same name make one room."""
    marks = {square: mark for mark, squares in drawn.items() if _is_room_mark(mark) for square in squares}
    for (x, y), mark in marks.items():
        if mark not in names:
            hint = _BLANK_LINE if _looks_like_naming(rows, len(rows) - 1) else f"Add one, such as `{mark} Kitchen`."
            raise Refusal(f"{file} has “{mark}” at {_place(rows, (x, y))}, and no line names that room.", hint)
    for mark, (number, name) in names.items():
        if mark not in drawn:
            cause = f"Row {number} of {file} names {name}, but the drawing has no “{mark}”."
            raise Refusal(cause, "Put that letter on one of the room's squares.")
    spelled = {fold_text(name): name for _, name in reversed(names.values())}
    squares = {spelled[fold_text(name)]: list[Square]() for _, name in names.values()}
    floor = {square for character in _FLOOR for square in drawn[character]}
    for square, mark in shared_out(floor, marks).items():
        squares[spelled[fold_text(names[mark].text)]].append(square)
    return tuple(Room(name, strips_of(own)) for name, own in squares.items())
