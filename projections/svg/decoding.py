"""Decoding a picture's file into upright pixels of 8 bits a channel, and finding how far compression smeared them."""

import struct
import warnings
from io import BytesIO
from typing import NamedTuple, cast

from PIL import ExifTags, Image, ImageMath
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile

JPEG_BLOCK = 8
"""JPEG compresses each block of this many samples a side by itself."""

_FORMATS = ("PNG", "JPEG", "WEBP")


class Blocks(NamedTuple):
    """The grid of a JPEG's blocks in the upright picture. Each pixel of a block depends on all the others."""

    size: tuple[int, int]
    offset: tuple[int, int]
    """A corner of one block. The grid starts at the file's first pixel, which turning can move to any corner."""
    smoothing: int
    """How many pixels into the next block the decoder blends colours that were stored at a lower resolution."""


class _Turn(NamedTuple):
    """What an EXIF orientation asks for: swap x and y, and then mirror each axis."""

    method: Image.Transpose | None
    swaps: bool = False
    mirrors: tuple[bool, bool] = (False, False)


_TURNS: dict[object, _Turn] = {
    2: _Turn(Image.Transpose.FLIP_LEFT_RIGHT, False, (True, False)),
    3: _Turn(Image.Transpose.ROTATE_180, False, (True, True)),
    4: _Turn(Image.Transpose.FLIP_TOP_BOTTOM, False, (False, True)),
    5: _Turn(Image.Transpose.TRANSPOSE, True, (False, False)),
    6: _Turn(Image.Transpose.ROTATE_270, True, (True, False)),
    7: _Turn(Image.Transpose.TRANSVERSE, True, (True, True)),
    8: _Turn(Image.Transpose.ROTATE_90, True, (False, True)),
}


def opened(data: bytes) -> ImageFile:
    """Reads only the file's header, so that its size can be checked first."""
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of sizes that real maps have
        return Image.open(BytesIO(data), formats=_FORMATS)


def decoded(file: ImageFile) -> tuple[Image.Image, Blocks | None]:
    """The picture as an image viewer shows it, in RGB or RGBA. Only a JPEG has blocks."""
    image = _in_colour(file)
    turn = _turn_of(file)
    if turn.method is not None:
        image = image.transpose(turn.method)
    return image, _blocks_of(file, turn, image.size) if isinstance(file, JpegImageFile) else None


def _turn_of(file: Image.Image) -> _Turn:
    """The turn that a file's EXIF orientation asks for. Damaged EXIF data is ignored, as image viewers ignore it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _TURNS.get(file.getexif().get(ExifTags.Base.Orientation), _Turn(None))
    except (SyntaxError, ValueError, struct.error):
        return _Turn(None)


def _in_colour(file: ImageFile) -> Image.Image:
    has_deep_colour = any(tile[3] == "RGB;16B" for tile in file.tile)
    file.load()
    if has_deep_colour and (clear := file.info.get("transparency")):
        # Pillow keeps the high byte of each pixel, and would compare it with the low byte of the transparent colour.
        file.info["transparency"] = tuple(value >> 8 for value in clear)
    if file.mode.startswith("I"):
        return _from_deep_grey(file)
    mode = "RGBA" if file.has_transparency_data else "RGB"
    return file if file.mode == mode else file.convert(mode)


def _from_deep_grey(file: Image.Image) -> Image.Image:
    """Converts 16-bit grey to RGB. Pillow's own conversion clips values at 255, which turns nearly all greys white."""
    values = file.convert("I")
    values.info = {}
    image = values.point(lambda value: value / 256).convert("L").convert("RGB")  # pyright: ignore[reportUnknownMemberType]
    if (clear := file.info.get("transparency")) is not None:
        alpha = ImageMath.lambda_eval(lambda images: (images["values"] != clear) * 255, values=values)
        image.putalpha(cast(Image.Image, alpha).convert("L"))
    return image


def _blocks_of(file: JpegImageFile, turn: _Turn, size: tuple[int, int]) -> Blocks:
    """A JPEG's grid of blocks. Where colour is stored at half the resolution, as is usual, a block spans 16 pixels."""
    across, down = (JPEG_BLOCK * max(channel[axis] for channel in file.layer) for axis in (1, 2))
    if turn.swaps:
        across, down = down, across
    offset = size[0] % across * turn.mirrors[0], size[1] % down * turn.mirrors[1]
    return Blocks((across, down), offset, smoothing=int(max(across, down) > JPEG_BLOCK))
