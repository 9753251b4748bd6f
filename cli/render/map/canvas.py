"""A part of the map as rows of characters.

It is first marked out in half squares, so that each corner, side and centre has a place of its own:

    corner side corner        ┌───┐
    side  centre side    ->   │ V ║
    corner side corner        └───┘
"""

from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from ....journal.maps import Door, Map, Square
from ....projections.grid.sides import Spot, sides_of

FLOOR, WATCHED, STOP, POST = "·", "×", "◇", "▪"
GROUND = {"shadow": "░", "cover": "#", "open": " "}
DOORS = {
    "door": {"closed": "═║", "open": "┄┆", "secret": "SS", "secret, open": "ss"},
    "window": {"closed": "╌╎", "open": "‥:", "secret": "SS", "secret, open": "ss"},
}
"""Each lying, then upright."""

_JOINTS = f"{POST}╵╶└╷│┌├╴┘─┴┐┤┬┼"
"""By the sum of a corner's arms: 1 up, 2 right, 4 down and 8 left."""
_ARMS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_ROUNDED = str.maketrans("└┌┘┐", "╰╭╯╮")
_LOW_WALL = "_"


class Ink(NamedTuple):
    text: str
    style: str = ""


class Scale(NamedTuple):
    """The characters that a square takes, with its walls."""

    columns: int
    rows: int

    @property
    def room(self) -> int:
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
    return "closed" if door.closed else "open"


class Canvas:
    def __init__(self, laid: Map, viewport: Viewport, scale: Scale) -> None:
        self._map, self._viewport, self._scale = laid, viewport, scale
        self._lines: dict[Spot, Ink] = {}
        self._squares: dict[Square, list[Ink]] = {}
        self._written: set[Square] = set()
        self._paint_ground()
        self._build_walls()

    def dot(self, squares: Collection[Square], ink: Ink) -> None:
        """Put one character in the middle of each square, over its ground."""
        for at in squares:
            if at in self._squares:
                self._squares[at][(self._scale.room - 1) // 2] = ink

    def write(self, at: Square, ink: Ink) -> None:
        if at in self._squares:
            start = (self._scale.room - len(ink.text)) // 2
            self._squares[at][start : start + len(ink.text)] = [Ink(letter, ink.style) for letter in ink.text]
            self._written.add(at)

    def number_doors(self) -> None:
        """Each number goes on a square beside its door that has nothing else written on it."""
        for number, door in enumerate(self._map.doors, 1):
            label = next((text for text in (f"D{number}", str(number)) if len(text) <= self._scale.room), None)
            beside = (at for u, v in sides_of(door.bounds) for at in ((u // 2, v // 2), ((u - 1) // 2, (v - 1) // 2)))
            free = next((at for at in beside if at in self._squares and at not in self._written), None)
            if label and free:
                self.write(free, Ink(label, door_style(door)))

    def rows(self) -> Iterator[tuple[int | None, list[Ink]]]:
        """Each with the number of the row of squares that it shows, if it shows one."""
        ys = self._viewport.ys
        if self._scale.rows == 1:
            yield None, self._folded([Ink(" ")] * len(self._row(2 * ys.start)), 2 * ys.start)
            yield from ((y, self._folded(self._row(2 * y + 1), 2 * y + 2)) for y in ys)
        else:
            yield from ((v // 2 if v % 2 else None, self._row(v)) for v in range(2 * ys.start, 2 * ys.stop + 1))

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
        doors = {spot: door for door in self._map.doors for spot in sides_of(door.bounds)}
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
        """With one row for each square, the wall below it is drawn low on that same row."""
        below, folded = self._row(v), row.copy()
        for column, ink in enumerate(below):
            corner = column % self._scale.columns == 0
            if ink.text == " " or (corner and ink.text in "╵╷│"):
                continue
            low = ink if ink.style or ink.text == POST else Ink(_LOW_WALL)
            # A door matters more than the ground, and a wall shows beside whatever covers it.
            if row[column].text in (" ", FLOOR) or (ink.style and row[column].text in (WATCHED, *GROUND.values())):
                folded[column] = low
            elif not corner and folded[column - 1].text in (" ", _LOW_WALL):
                folded[column - 1] = low
            if not corner and folded[column] is row[column]:
                folded[column] = Ink(row[column].text, f"{row[column].style} underline")
        return folded


def _ends(spot: Spot) -> tuple[Spot, Spot]:
    u, v = spot
    return (u - u % 2, v - v % 2), (u + u % 2, v + v % 2)


def door_style(door: Door) -> str:
    return "bold magenta" if door.secret else "cyan" if door.window else "yellow"
