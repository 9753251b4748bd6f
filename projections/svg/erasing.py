"""Erasing every pixel of a picture that could give away something hidden, for both the live tiles and the recap."""

from collections.abc import Callable, Iterator
from math import ceil, floor
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw

from ...journal.maps import Picture, Segment
from ..board.grid.masks import strips_in
from .backdrop import Bounds, Cover, lines_within
from .behind_walls import REACH, Polygon, behind_walls
from .decoding import Blocks
from .secret_doors import HALF_WIDTH, SURROUNDINGS, Surroundings, paint_over, strip_of

_SOFT_EDGE = 3
"""How many pixels paint is taken to bleed in a file that is not a JPEG. Less is used where squares are small."""
_ROUGHNESS = 2
"""How far, in pixels, a polygon as Pillow draws it can fall short of the pixels that the true shape touches."""
_ANY = [0] + [255] * 255
"""A lookup table that turns any trace in a mask into a whole pixel."""

_Read = Callable[[Bounds], Image.Image]
"""A function that gives a new RGBA image of an area of the stored picture."""


class _Region(NamedTuple):
    """A part of the picture, measured in squares."""

    rectangles: tuple[Segment, ...] = ()
    shapes: tuple[Polygon, ...] = ()


class _Repair(NamedTuple):
    """All that decides how one secret door is painted over."""

    door: Segment
    models: tuple[Segment, ...]
    """The nearby walls whose paint can be copied."""
    unusable: _Region
    """The part of the door's surroundings that must not be copied, because it is hidden or is a secret door."""


class _Patch(NamedTuple):
    """The paint that covers one secret door."""

    repair: _Repair
    image: Image.Image
    mask: Image.Image
    corner: tuple[int, int]


class Edits(NamedTuple):
    """What to change in one area of a picture. Equal edits give equal pixels, since `shown` is told nothing else."""

    repairs: tuple[_Repair, ...]
    hidden: _Region


class Eraser:
    """Erases from one stored picture.

    An `area` is a rectangle in the picture's pixels, and a mask is 255 on the pixels it selects.
    """

    def __init__(self, picture: Picture, size: tuple[int, int], blocks: Blocks | None) -> None:
        self._size, self._covers = size, picture.covers
        self.across, self.down = size[0] / picture.covers[0], size[1] / picture.covers[1]
        """The picture's pixels to a square, across and down."""
        self._blocks = blocks or Blocks((1, 1), (0, 0), min(_SOFT_EDGE, int(self.across) // 16))
        self._smear = _ROUGHNESS + max(self._blocks.size) + self._blocks.smoothing
        """The most pixels that can be erased along with a shape, on each side of it."""
        self._patches: dict[Segment, _Patch] = {}
        """The latest patch of each door. Several tiles can share a door, and most moves leave its patch as it was."""

    def on_the_map(self, size: tuple[int, int]) -> Bounds | None:
        """The area of the picture that a map of this size covers. None if a square has less than a pixel."""
        return self._area_of((0, 0, *size)) if min(self.across, self.down) >= 1 else None

    def cover_of(self, area: Bounds, cover: Cover) -> Cover:
        """The part of the cover that `edits` needs for this area."""
        doors = self._doors_in(area, cover)
        return cover.within(
            self._squares_of(_around([area, *(self._near(door, SURROUNDINGS) for door in doors)]), REACH)
        )

    def edits(self, area: Bounds, cover: Cover) -> Edits:
        """Work out which secret doors to paint over in an area, and what to erase there. It reads no pixels."""
        repairs = tuple(self._repair(door, cover) for door in self._doors_in(area, cover))
        return Edits(repairs, self._hidden(area, cover))

    def shown(self, area: Bounds, edits: Edits, read: _Read) -> Image.Image:
        """The area's pixels, with its secret doors painted over and all that is hidden made transparent."""
        image = read(area)
        for repair in edits.repairs:
            if (patch := self._patches.get(repair.door)) is None or patch.repair != repair:
                patch = self._patches[repair.door] = self._patch(repair, read)
            image.paste(patch.image, (patch.corner[0] - area[0], patch.corner[1] - area[1]), patch.mask)
        if any(edits.hidden):
            image.paste(0, mask=self._mask(area, edits.hidden))
        return image

    def _doors_in(self, area: Bounds, cover: Cover) -> Iterator[Segment]:
        """The secret doors whose patches reach into the area, except where fog would hide all of the patch anyway."""
        for door in lines_within(self._squares_of(area, ceil(HALF_WIDTH)), cover.secret):
            shared = _overlap(area, self._near(door, HALF_WIDTH))
            if shared and (cover.known is None or cover.known & cover.mask_of(self._squares_of(shared))):
                yield door

    def _repair(self, door: Segment, cover: Cover) -> _Repair:
        around = self._near(door, SURROUNDINGS)
        squares = self._squares_of(around, ceil(HALF_WIDTH))
        rectangles, shapes = self._hidden(around, cover.within(self._squares_of(around, REACH)))
        strips = map(strip_of, lines_within(squares, cover.secret))
        return _Repair(door, lines_within(squares, cover.models), _Region(rectangles, (*shapes, *strips)))

    def _patch(self, repair: _Repair, read: _Read) -> _Patch:
        around, strip = self._near(repair.door, SURROUNDINGS), self._near(repair.door, HALF_WIDTH)
        usable = ImageChops.invert(self._mask(around, repair.unusable))
        surroundings = Surroundings(read(around), usable, around[:2], (self.across, self.down))
        image = paint_over(repair.door, repair.models, surroundings, self._smear, strip)
        return _Patch(repair, image, self._mask(strip, _Region(shapes=(strip_of(repair.door),))), strip[:2])

    def _near(self, door: Segment, squares: float) -> Bounds:
        """The area that lies within some squares of a door, widened by the most that a mask can smear."""
        (left, right), (top, bottom) = sorted(door[::2]), sorted(door[1::2])
        margin = squares + self._smear / min(self.across, self.down)
        return self._area_of((left - margin, top - margin, right + margin, bottom + margin))

    def _hidden(self, area: Bounds, cover: Cover) -> _Region:
        """What fog hides in and beside an area: unknown squares, what is off the map, and what is behind walls."""
        if cover.known is None:
            return _Region()
        (width, height), squares = cover.size, cover.mask_of(self._squares_of(area))
        unknown = [(x, y, x + length, y + 1) for x, y, length in strips_in(squares & ~cover.known, width)]
        margins = (width, 0, *self._covers), (0, height, *self._covers)
        off_the_map = (margin for margin in margins if margin[0] < margin[2] and margin[1] < margin[3])
        return _Region((*unknown, *off_the_map), tuple(behind_walls(cover, squares)))

    def _mask(self, area: Bounds, region: _Region) -> Image.Image:
        """A mask of every pixel of the area whose stored colour can depend on what is painted in the region."""
        (block_width, block_height), (offset_x, offset_y), smoothing = self._blocks
        # The mask is drawn with a margin, and starts at the corner of a block.
        left, top = area[0] - self._smear, area[1] - self._smear
        left, top = left - (left - offset_x) % block_width, top - (top - offset_y) % block_height
        mask = Image.new("L", (area[2] + self._smear - left, area[3] + self._smear - top))
        pen = ImageDraw.Draw(mask)
        for shape in region.shapes:
            corners = [(floor(x * self.across) - left, floor(y * self.down) - top) for x, y in shape]
            pen.polygon(corners, 255)
            pen.line([*corners, corners[0]], 255)
        _grow(mask, _ROUGHNESS)
        for x1, y1, x2, y2 in map(self._area_of, region.rectangles):
            mask.paste(255, (x1 - left, y1 - top, x2 - left, y2 - top))
        mask = _in_whole_blocks(mask, block_width, block_height)
        _grow(mask, smoothing)
        mask = mask.crop((area[0] - left, area[1] - top, area[2] - left, area[3] - top))
        return mask.convert("1", dither=Image.Dither.NONE)  # Pillow pastes ten times as fast through a 1-bit mask

    def _area_of(self, squares: Segment) -> Bounds:
        """The picture's pixels that a rectangle touches."""
        (width, height), (across, down), (left, top, right, bottom) = self._size, self._covers, squares
        first = max(floor(left * width / across), 0), max(floor(top * height / down), 0)
        return *first, min(ceil(right * width / across), width), min(ceil(bottom * height / down), height)

    def _squares_of(self, area: Bounds, margin: int = 0) -> Bounds:
        """The squares that can smear into an area, and a margin of further squares."""
        left, top, right, bottom = area
        first = floor((left - self._smear) / self.across) - margin, floor((top - self._smear) / self.down) - margin
        return (
            *first,
            ceil((right + self._smear) / self.across) + margin,
            ceil((bottom + self._smear) / self.down) + margin,
        )


def _around(areas: list[Bounds]) -> Bounds:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _overlap(one: Bounds, other: Bounds) -> Bounds | None:
    (left, top), (right, bottom) = map(max, one[:2], other[:2]), map(min, one[2:], other[2:])
    return (left, top, right, bottom) if left < right and top < bottom else None


def _grow(mask: Image.Image, pixels: int) -> None:
    """Widen a mask on every side, by joining it to shifted copies of itself. `MaxFilter` is many times slower."""
    if not (pixels and (drawn := mask.getbbox())):
        return
    area = drawn[0] - pixels, drawn[1] - pixels, drawn[2] + pixels, drawn[3] + pixels
    # The mask is moved up and left, and then spread right and down by twice as much, in steps that double.
    part, spread = mask.crop((drawn[0], drawn[1], drawn[2] + 2 * pixels, drawn[3] + 2 * pixels)), 0
    while step := min(spread + 1, 2 * pixels - spread):
        for x, y in (step, 0), (0, step):
            part = ImageChops.lighter(part, part.crop((-x, -y, part.width - x, part.height - y)))
        spread += step
    mask.paste(part, area)


def _in_whole_blocks(mask: Image.Image, width: int, height: int) -> Image.Image:
    """Widen a mask to whole blocks.

    The axes are averaged one at a time, since one pixel in a block could round to 0.
    """
    if width == height == 1:
        return mask
    blocks = _any(_any(mask.reduce((width, 1))).reduce((1, height)))
    return blocks.resize((blocks.width * width, blocks.height * height), Image.Resampling.NEAREST)  # pyright: ignore[reportUnknownMemberType]


def _any(mask: Image.Image) -> Image.Image:
    return mask.point(_ANY)  # pyright: ignore[reportUnknownMemberType]
