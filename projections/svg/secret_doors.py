"""Painting over a secret door with the wall beside it.

A stretch of a nearby wall is laid along the door, turned if need be. Only pixels that players may see are copied, so a
stretch can have holes, which the next stretch fills. Points and directions are complex numbers, measured in squares.
"""

from cmath import phase
from collections.abc import Iterable, Iterator, Sequence
from math import ceil, radians
from typing import NamedTuple

from PIL import Image, ImageChops, ImageStat

from ...journal.maps import Segment
from .backdrop import Bounds
from .behind_walls import Polygon

HALF_WIDTH = 0.25
"""How far to each side of its line a door is taken to be painted, in squares."""
SURROUNDINGS = 2.5
"""How far from a door, in squares, its replacement can come from."""

_LONGEST_STRETCH = 1.0
"""The longest stretch to copy. One square repeats in step with a floor's tiles or a painted grid."""
_SHORTEST_STRETCH = 0.1
"""A run of wall that is shorter than this, in squares, is not copied."""
_MOST_WALLS = 8
"""How many runs of wall are tried for one door."""
_SHARPEST_BEND = radians(60)
"""A wall that turns by more than this at a door's end makes a corner."""


class Surroundings(NamedTuple):
    """The part of the picture around a door."""

    image: Image.Image
    usable: Image.Image
    """A mask of the pixels that are neither hidden nor part of any secret door."""
    corner: tuple[int, int]
    """Where the image lies in the whole picture, in pixels."""
    scale: tuple[float, float]
    """Pixels to a square, across and down."""


class _Stretch(NamedTuple):
    """A straight run of the picture, to be copied along a door."""

    start: complex
    along: complex
    """The stretch's direction, as a unit vector. It continues the door's direction along the wall, round any corner."""
    length: float

    def pixels(self, to_a_square: float) -> int:
        return max(round(self.length * to_a_square), 1)


def strip_of(door: Segment) -> Polygon:
    """The rectangle of the picture in which a door is taken to be painted."""
    start, end = _ends(door)
    aside = (end - start) / abs(end - start) * 1j * HALF_WIDTH
    return tuple((corner.real, corner.imag) for corner in (start - aside, end - aside, end + aside, start + aside))


def paint_over(door: Segment, walls: Sequence[Segment], around: Surroundings, margin: int, area: Bounds) -> Image.Image:
    """An image for an area of the picture, with wall along the door's strip and for `margin` pixels round it."""
    start, end = _ends(door)
    along, pixels = (end - start) / abs(end - start), max(around.scale)
    # The wall is put together in a level band, and then turned into place.
    edge = 2 * ceil(margin * pixels / min(around.scale))
    middle = ceil(HALF_WIDTH * pixels) + edge
    size = ceil(abs(end - start) * pixels) + 2 * edge, 2 * middle
    band, holes = Image.new("RGBA", size, _average_colour(around)), Image.new("1", size, 255)

    def fill(stretch: _Stretch, side: int, lefts: Iterable[int]) -> None:
        """Copy a stretch into the band's remaining holes, once at each of `lefts`."""
        aside, length = stretch.along * 1j * side / pixels, stretch.pixels(pixels)
        to_picture = _to_pixels(stretch.start - aside * middle, stretch.along / pixels, aside, around)
        paint, usable = (_transformed(image, (length, size[1]), to_picture) for image in (around.image, around.usable))
        for left in lefts:
            filled = ImageChops.logical_and(usable, holes.crop((left, 0, left + length, size[1])))
            band.paste(paint, (left, 0), filled)
            holes.paste(0, (left, 0), filled)

    # The margin runs past the door's ends. Where the wall stops there, as at a corner, a stub of wall would give the
    # door away, so the margin takes what is painted one square further on.
    if not _wall_goes_on(start, -along, walls):
        fill(_Stretch(start - along * (1 + edge / pixels), along, edge / pixels), 1, [0])
    if not _wall_goes_on(end, along, walls):
        fill(_Stretch(end + along, along, edge / pixels), 1, [size[0] - edge])
    for stretch, side in _attempts(door, walls):
        length = stretch.pixels(pixels)
        fill(stretch, side, range(edge % length - length, size[0], length))
    across, down = around.scale
    corner = complex(area[0] / across, area[1] / down)
    origin = (corner - start) / along * pixels + complex(edge, middle)
    frame = origin, pixels / across / along, 1j * pixels / down / along
    return _transformed(band, (area[2] - area[0], area[3] - area[1]), frame)


def _attempts(door: Segment, walls: Sequence[Segment]) -> Iterator[tuple[_Stretch, int]]:
    """The stretches to copy, from the nearest and straightest walls first.

    A wall is tried where it is nearest the door, and then further on, where the door's own strip leaves no hole. Each
    stretch comes first with 1, and later with -1, which means that it is mirrored to swap its two sides.
    """
    start, end = _ends(door)
    heading = (end - start) / abs(end - start)
    ranked: list[tuple[float, list[_Stretch]]] = []
    runs = [(joint, *run) for joint in (start, end) for run in _runs_from(joint, walls)]
    for joint, near, far in runs:
        away, whole = (far - near) / abs(far - near), abs(far - near)
        length = min(whole, _LONGEST_STRETCH)
        along, first = (away, near) if joint == end else (-away, near + away * length)
        shifts = dict.fromkeys(min(shift * _LONGEST_STRETCH, whole - length) for shift in (0, 1, 0.5))
        rank = round(abs(near - joint) + abs(along - heading) - length, 2)
        ranked.append((rank, [_Stretch(first + away * shift, along, length) for shift in shifts]))
    ranked.sort(key=lambda each: each[0])
    return ((stretch, side) for side in (1, -1) for _, stretches in ranked[:_MOST_WALLS] for stretch in stretches)


def _wall_goes_on(joint: complex, heading: complex, walls: Sequence[Segment]) -> bool:
    """Whether a wall carries on from a door's end in about the door's direction, as a straight or curved wall does."""
    runs = (far - near for near, far in _runs_from(joint, walls) if abs(near - joint) < _SHORTEST_STRETCH)
    return any(abs(phase(run / heading)) < _SHARPEST_BEND for run in runs)


def _runs_from(joint: complex, walls: Sequence[Segment]) -> Iterator[tuple[complex, complex]]:
    """For each nearby wall, the runs from its point that is nearest to a door's end, out to its own ends."""
    for start, end in map(_ends, walls):
        near = start + (end - start) * min(max(((joint - start) / (end - start)).real, 0), 1)
        if abs(near - joint) < SURROUNDINGS:
            yield from ((near, far) for far in (start, end) if abs(far - near) >= _SHORTEST_STRETCH)


def _average_colour(around: Surroundings) -> tuple[int, ...]:
    """The colour for pixels that no wall can fill, as where a door stands alone.

    Leaving those pixels transparent would show where the door is.
    """
    if not around.usable.getbbox():
        return 0, 0, 0, 0
    return tuple(map(round, ImageStat.Stat(around.image, around.usable).mean))


def _ends(line: Segment) -> tuple[complex, complex]:
    return complex(*line[:2]), complex(*line[2:])


_Frame = tuple[complex, complex, complex]
"""Where a new image's top left corner lies in an old one, and where its steps right and down lead, in pixels."""


def _to_pixels(origin: complex, right: complex, down: complex, around: Surroundings) -> _Frame:
    x, y = around.scale
    origin, right, down = (complex(point.real * x, point.imag * y) for point in (origin, right, down))
    return origin - complex(*around.corner), right, down


def _transformed(image: Image.Image, size: tuple[int, int], frame: _Frame) -> Image.Image:
    """Moves an image into a frame. Each new pixel copies one old pixel, so a mask that is moved alike still fits."""
    origin, right, down = frame
    matrix = right.real, down.real, origin.real, right.imag, down.imag, origin.imag
    return image.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.NEAREST)
