"""Erasing every pixel of a picture that could give away something hidden, for both the live tiles and the recap."""

from collections.abc import Callable, Iterable
from math import ceil, floor

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from ...journal.maps import Picture, Segment
from ..board.grid.masks import box, strips_in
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


class Eraser:
    """Erases from one stored picture.

    An `area` is measured in its pixels, and a mask is 255 on the pixels it selects.
    """

    def __init__(self, picture: Picture, size: tuple[int, int], blocks: Blocks | None) -> None:
        self._size, self._covers = size, picture.covers
        self.across, self.down = size[0] / picture.covers[0], size[1] / picture.covers[1]
        """Pixels to a square."""
        self._blocks = blocks or Blocks((1, 1), (0, 0), min(_SOFT_EDGE, int(self.across) // 16))
        self._smear = _ROUGHNESS + max(self._blocks.size) + self._blocks.smoothing
        """The most pixels that can be erased along with a shape, on each side of it."""

    def on_the_map(self, size: tuple[int, int]) -> Bounds | None:
        """The area of the picture that a map of this size covers. None if a square has less than a pixel."""
        return self._area_of((0, 0, *size)) if min(self.across, self.down) >= 1 else None

    def cover_of(self, area: Bounds, cover: Cover) -> Cover:
        """All of the cover that `shown` depends on for this area."""
        doors = self._doors_in(area, cover)
        return cover.within(self._squares_of(_around([area, *map(self._surroundings, doors)]), REACH))

    def shown(self, area: Bounds, cover: Cover, read: Callable[[Bounds], Image.Image]) -> Image.Image:
        """An area, with its secret doors painted over and all that is hidden transparent. `read` gives RGBA pixels."""
        image = read(area)
        for door in self._doors_in(area, cover):
            around = self._surroundings(door)
            near = self.cover_of(around, cover)
            secret = self._mask(around, shapes=map(strip_of, near.secret))
            usable = ImageChops.invert(ImageChops.lighter(self._hidden(around, near), secret))
            surroundings = Surroundings(read(around), usable, around[:2], (self.across, self.down))
            patch = paint_over(door, near.models, surroundings, self._smear)
            image.paste(patch, (around[0] - area[0], around[1] - area[1]), self._mask(around, shapes=[strip_of(door)]))
        if cover.known is not None:
            image.paste(0, mask=self._hidden(area, cover))
        return image

    def _doors_in(self, area: Bounds, cover: Cover) -> tuple[Segment, ...]:
        return lines_within(self._squares_of(area, ceil(HALF_WIDTH)), cover.secret)

    def _surroundings(self, door: Segment) -> Bounds:
        (left, right), (top, bottom) = sorted(door[::2]), sorted(door[1::2])
        margin = SURROUNDINGS + self._smear / min(self.across, self.down)
        return self._area_of((left - margin, top - margin, right + margin, bottom + margin))

    def _hidden(self, area: Bounds, cover: Cover) -> Image.Image:
        if cover.known is None:
            return self._mask(area)
        (width, height), (left, top, right, bottom) = cover.size, self._squares_of(area)
        squares = box((max(left, 0), max(top, 0)), (min(right, width) - 1, min(bottom, height) - 1), width)
        unknown = [(x, y, x + length, y + 1) for x, y, length in strips_in(squares & ~cover.known, width)]
        cropped = [(width, 0, *self._covers), (0, height, *self._covers)]
        return self._mask(area, [*unknown, *cropped], behind_walls(cover, squares))

    def _mask(self, area: Bounds, rectangles: Iterable[Segment] = (), shapes: Iterable[Polygon] = ()) -> Image.Image:
        """Every pixel of the area whose stored colour can depend on what is painted in the rectangles and shapes."""
        (block_width, block_height), (offset_x, offset_y), smoothing = self._blocks
        # The mask is drawn with a margin, and starts at the corner of a block.
        left, top = area[0] - self._smear, area[1] - self._smear
        left, top = left - (left - offset_x) % block_width, top - (top - offset_y) % block_height
        mask = Image.new("L", (area[2] + self._smear - left, area[3] + self._smear - top))
        pen = ImageDraw.Draw(mask)
        for shape in shapes:
            corners = [(floor(x * self.across) - left, floor(y * self.down) - top) for x, y in shape]
            pen.polygon(corners, 255)
            pen.line([*corners, corners[0]], 255)
        _grow(mask, _ROUGHNESS)
        for rectangle in rectangles:
            if rectangle[0] < rectangle[2] and rectangle[1] < rectangle[3]:
                x1, y1, x2, y2 = self._area_of(rectangle)
                mask.paste(255, (x1 - left, y1 - top, x2 - left, y2 - top))
        mask = _in_whole_blocks(mask, block_width, block_height)
        _grow(mask, smoothing)
        return mask.crop((area[0] - left, area[1] - top, area[2] - left, area[3] - top))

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


def _grow(mask: Image.Image, pixels: int) -> None:
    """Widen a mask on every side. A box blur and a threshold do what `MaxFilter` does, many times as fast."""
    if pixels and (drawn := mask.getbbox()):
        area = drawn[0] - pixels, drawn[1] - pixels, drawn[2] + pixels, drawn[3] + pixels
        mask.paste(_any(mask.crop(area).filter(ImageFilter.BoxBlur(pixels))), area)


def _in_whole_blocks(mask: Image.Image, width: int, height: int) -> Image.Image:
    """Widens a mask to whole blocks.

    The axes are averaged one at a time, since one pixel in a block could round to 0.
    """
    if width == height == 1:
        return mask
    blocks = _any(_any(mask.reduce((width, 1))).reduce((1, height)))
    return blocks.resize((blocks.width * width, blocks.height * height), Image.Resampling.NEAREST)  # pyright: ignore[reportUnknownMemberType]


def _any(mask: Image.Image) -> Image.Image:
    return mask.point(_ANY)  # pyright: ignore[reportUnknownMemberType]
