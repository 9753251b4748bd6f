"""A part of the map as rows of characters.

It is first marked out in half squares, so that each corner, side and centre has a place of its own:

    corner side corner        ┌───┐
    side  centre side    ->   │ V ║
    corner side corner        └───┘
"""

from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size, split_graphemes

from .....journal.maps import Door, Map, Room, Square
from .....projections.board.grid.steps import Spot, sides_of, squares_beside
from .....projections.board.grid.strips import squares_within

FLOOR, WATCHED, STOP, POST, SOLID = "·", "×", "◇", "▪", "█"
UNSEEN, REMEMBERED = "?", "."
_BARE = (" ", FLOOR, UNSEEN, REMEMBERED)
GROUND = {"shadow": "░", "cover": "%", "open": " "}
DOORS = {
    "door": {"closed": "═║", "open": "┄┆", "locked": "LL", "secret": "SS", "secret, open": "ss"},
    "window": {"closed": "╌╎", "open": "‥:", "locked": "LL", "secret": "SS", "secret, open": "ss"},
}
"""The two characters for a door in each state: in a horizontal wall, and in a vertical one."""

_JOINTS = f"{POST}╵╶└╷│┌├╴┘─┴┐┤┬┼"
"""The character for a corner, indexed by the sum of the walls that meet there: 1 up, 2 right, 4 down and 8 left."""
_ARMS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_ROUNDED = str.maketrans("└┌┘┐", "╰╭╯╮")
_LOW_WALL = "_"
_SHORTEST_NAME = 3
ROOM_STYLE = "italic"


class Ink(NamedTuple):
    """Some characters and their style."""

    text: str
    style: str = ""


SOLID_INK = Ink(SOLID, "bright_black")
WATCHED_INK = Ink(WATCHED, "red")


class Scale(NamedTuple):
    """How many columns and rows of characters one square takes, with its walls."""

    columns: int
    rows: int

    @property
    def room(self) -> int:
        """How many characters fit inside a square, between its walls."""
        return self.columns - 1


class Viewport(NamedTuple):
    """The squares that are drawn."""

    xs: range
    ys: range

    def holds(self, at: Square) -> bool:
        return at[0] in self.xs and at[1] in self.ys


def door_state(door: Door) -> str:
    if door.secret:
        return "secret" if door.closed else "secret, open"
    return "locked" if door.locked else "closed" if door.closed else "open"


class Canvas:
    def __init__(self, laid: Map, viewport: Viewport, scale: Scale) -> None:
        self._map, self._viewport, self._scale = laid, viewport, scale
        self._lines: dict[Spot, Ink] = {}
        self._squares: dict[Square, list[Ink]] = {}
        self._written: set[Square] = set()
        self._paint_ground()
        self._build_walls()
        self._fill_squares()

    def dot(self, squares: Collection[Square], ink: Ink) -> None:
        """Put one character in the middle of each square. It covers the ground, but no door or label."""
        for at in squares:
            if at in self._squares and at not in self._written:
                self._squares[at][(self._scale.room - 1) // 2] = ink

    def mark_floor(self, ink_at: Callable[[Square], Ink | None]) -> None:
        """Mark the middle of squares that have nothing on them. Ground and a guard's sight still show beside it."""
        middle = (self._scale.room - 1) // 2
        free = (FLOOR, GROUND["shadow"], GROUND["cover"]) if self._scale.room > 1 else (FLOOR,)
        for at, cells in self._squares.items():
            if cells[middle].text in free and (ink := ink_at(at)):
                cells[middle] = ink
            elif cells[middle].text == WATCHED and cells[-1].text == " " and (ink := ink_at(at)):
                cells[-1] = ink

    def write(self, at: Square, ink: Ink) -> None:
        if at in self._squares:
            start = (self._scale.room - len(ink.text)) // 2
            self._squares[at][start : start + len(ink.text)] = [Ink(letter, ink.style) for letter in ink.text]
            self._written.add(at)

    def number_doors(self) -> None:
        """Write each door's number on a square beside it that has nothing else written on it."""
        for door in self._map.doors:
            label = next((text for text in (door.name, str(door.id)) if len(text) <= self._scale.room), None)
            free = next((at for at in squares_beside(door) if at in self._squares and at not in self._written), None)
            if label and free:
                self.write(free, Ink(label, door_style(door)))

    def name_rooms(self) -> None:
        """Write each room's name on bare floor, as near its middle as fits. A name that does not fit is cut short.

        Only where it needs to does it cover the marks of a guard's sight, and it then takes their colour.
        """
        for room in self._map.rooms:
            needed = -(-(cell_len(room.name) + 1) // self._scale.columns)
            stretches = list(self._stretches(room, (" ", FLOOR)))
            if all(len(stretch) < needed for stretch in stretches):
                stretches += self._stretches(room, (" ", FLOOR, WATCHED))
            if stretches:
                self._write_along(room.name, stretches, needed)

    def rows(self) -> Iterator[tuple[int | None, list[Ink]]]:
        """Yield each row of characters, with the y of the squares that it shows, or None for a row of walls."""
        ys = self._viewport.ys
        if self._scale.rows == 1:
            yield None, self._folded([Ink(" ")] * len(self._row(2 * ys.start)), 2 * ys.start)
            yield from ((y, self._folded(self._row(2 * y + 1), 2 * y + 2)) for y in ys)
        else:
            yield from ((v // 2 if v % 2 else None, self._row(v)) for v in range(2 * ys.start, 2 * ys.stop + 1))

    def _stretches(self, room: Room, marks: tuple[str, ...]) -> Iterator[list[Square]]:
        """Yield the room's horizontal runs of squares that hold only these marks and have no wall between them."""
        xs, ys = self._viewport
        top, bottom = max(ys[0], room.squares[0][1]), min(ys[-1], room.squares[-1][1])
        stretch: list[Square] = []
        for x, y in squares_within(room.squares, (xs[0], top), (xs[-1], bottom)):
            if stretch and (stretch[-1] != (x - 1, y) or (2 * x, 2 * y + 1) in self._lines):
                yield stretch
                stretch = []
            if all(ink.text in marks for ink in self._squares[x, y]):
                stretch.append((x, y))
        if stretch:
            yield stretch

    def _write_along(self, name: str, stretches: list[list[Square]], needed: int) -> None:
        rows = [stretch[0][1] for stretch in stretches]
        columns, middle = self._scale.columns, (min(rows) + max(rows)) / 2
        best = max(stretches, key=lambda stretch: (min(len(stretch), needed), -abs(stretch[0][1] - middle)))
        squares = best[max(len(best) - needed, 0) // 2 :][:needed]
        width = len(squares) * columns - 1
        if width < min(cell_len(name), _SHORTEST_NAME):
            return
        cells = _cells(name, width)
        for (x, y), start in zip(squares, range(0, width, columns), strict=True):
            is_watched = WATCHED_INK in self._squares[x, y]
            part = cells[start : start + columns - 1]
            self._squares[x, y] = [Ink(ink.text, f"{ink.style} red") for ink in part] if is_watched else part
            if start:
                self._lines[2 * x, 2 * y + 1] = cells[start - 1]

    def _fill_squares(self) -> None:
        """Draw a text map's solid squares and the doors among them, and fill the gaps between such squares."""
        xs, ys = self._viewport
        solid = set(squares_within(self._map.solid, (xs[0] - 1, ys[0] - 1), (xs.stop, ys.stop)))
        doors = {door.fills: door for door in self._map.doors if door.fills}
        for at in solid & self._squares.keys():
            self._squares[at] = [SOLID_INK] * self._scale.room
        for at in doors.keys() & self._squares.keys():
            upright = doors[at].bounds[0] == doors[at].bounds[2]
            ink = Ink(DOORS[doors[at].kind][door_state(doors[at])][upright], door_style(doors[at]))
            self._squares[at] = [Ink(" ") if upright else ink] * self._scale.room
            self.dot([at], ink)
        self._written |= solid | doors.keys()
        for x, y in solid:
            for dx, dy in _ARMS:
                if (x + dx, y + dy) in solid or (x + dx, y + dy) in doors:
                    self._lines[2 * x + 1 + dx, 2 * y + 1 + dy] = SOLID_INK
            if {(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= solid:
                self._lines[2 * x + 2, 2 * y + 2] = SOLID_INK

    def _paint_ground(self) -> None:
        xs, ys = self._viewport
        self._squares = {at: [Ink(" ")] * self._scale.room for at in product(xs, ys)}
        self.dot(self._squares, Ink(FLOOR, "dim"))
        for area in self._map.areas:
            (left, top), (right, bottom) = area.first, area.last
            across, down = (
                range(max(left, xs.start), min(right + 1, xs.stop)),
                range(max(top, ys.start), min(bottom + 1, ys.stop)),
            )
            ink = Ink(GROUND[area.kind], "magenta" if area.secret else "blue" if area.kind == "shadow" else "green")
            squares = list(product(across, down))
            self._squares.update((at, [ink] * self._scale.room) for at in squares)
            if area.kind == "open":
                self.dot(squares, Ink(FLOOR, "dim"))

    def _build_walls(self) -> None:
        shut, slanted = set[Spot](), set[Spot]()
        for wall in self._map.walls:
            sides = sides_of(wall)
            shut.update(sides)
            if wall[0] != wall[2] and wall[1] != wall[3]:
                slanted.update(sides)
        doors = {spot: door for door in self._map.doors if not door.fills for spot in sides_of(door.bounds)}
        shut.update(doors)
        for u, v in shut:
            if (u + v) % 2:
                self._lines[u, v] = Ink("│" if v % 2 else "─")
        for u, v in {corner for spot in shut for corner in _ends(spot)}:
            arms = [(u + du, v + dv) for du, dv in _ARMS]
            joint = _JOINTS[sum(1 << place for place, arm in enumerate(arms) if arm in shut)]
            self._lines[u, v] = Ink(joint if slanted.isdisjoint(arms) else joint.translate(_ROUNDED))
        for (u, v), door in doors.items():
            self._lines[u, v] = Ink(DOORS[door.kind][door_state(door)][v % 2], door_style(door))

    def _row(self, v: int) -> list[Ink]:
        xs, row, gap = self._viewport.xs, list[Ink](), Ink(" ")
        for x in xs:
            row.append(self._lines.get((2 * x, v), gap))
            row += self._squares[x, v // 2] if v % 2 else [self._lines.get((2 * x + 1, v), gap)] * self._scale.room
        return [*row, self._lines.get((2 * xs.stop, v), gap)]

    def _folded(self, row: list[Ink], v: int) -> list[Ink]:
        """Merge the wall below a row of squares into that row, for the scale that has one row for each square."""
        below, folded = self._row(v), row.copy()
        for column, ink in enumerate(below):
            corner = column % self._scale.columns == 0
            if ink.text in (" ", SOLID) or (corner and ink.text in "╵╷│"):
                continue
            low = ink if ink.style or ink.text == POST else Ink(_LOW_WALL)
            # A door matters more than the ground, and a wall shows beside whatever covers it.
            if row[column].text in _BARE or (ink.style and row[column].text in (WATCHED, *GROUND.values())):
                folded[column] = low
            elif not corner and folded[column - 1].text in (" ", _LOW_WALL):
                folded[column - 1] = low
            if not corner and folded[column] is row[column]:
                folded[column] = Ink(row[column].text, f"{row[column].style} underline")
        return folded


def _cells(name: str, width: int) -> list[Ink]:
    """Centre a name, or else its last word, in `width` cells. A wide character is followed by an empty cell."""
    last_word = name.split()[-1]
    whole = (text for text in (name, last_word) if min(cell_len(name), _SHORTEST_NAME) <= cell_len(text) <= width)
    text = next(whole, f"{set_cell_size(name, width - 1)}…")
    cells = [Ink(" ")] * ((width - cell_len(text)) // 2)
    for start, end, size in split_graphemes(text)[0]:
        cells += [Ink(text[start:end], ROOM_STYLE), *[Ink("", ROOM_STYLE)] * (size - 1)]
    return cells + [Ink(" ")] * (width - len(cells))


def _ends(spot: Spot) -> tuple[Spot, Spot]:
    """The two corners at the ends of a side."""
    u, v = spot
    return (u - u % 2, v - v % 2), (u + u % 2, v + v % 2)


def door_style(door: Door) -> str:
    return "bold magenta" if door.secret else "cyan" if door.window else "yellow"
