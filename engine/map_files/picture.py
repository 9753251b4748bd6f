"""Checking a map's picture, and reducing it to fit in a journal.

Only `map load` imports this, since Pillow is slow to load.
"""

import binascii
from io import BytesIO
from math import floor, sqrt

import msgspec
from PIL import Image

from ...journal.maps import Picture
from ...journal.pictures import hash_of
from ...projections.svg.decoding import JPEG_BLOCK, decoded, opened
from ..geometry.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE, MAX_SOURCE_PIXELS

_QUALITIES = (85, 50, 15)


class UnusablePicture(Exception):
    """A picture cannot be kept. The message says why, such as "it is damaged"."""


def kept_picture(encoded: msgspec.Raw, covers: tuple[float, float]) -> tuple[Picture, bytes]:
    """The picture's record and the bytes to store, from a JSON string of base64.

    A picture that is within the limits is kept byte for byte.
    """
    try:
        data = binascii.a2b_base64(msgspec.json.decode(encoded, type=str).rpartition(",")[2])  # it can be a data URL
        image = _upright(data)
        if len(data) > MAX_PICTURE_BYTES or max(image.size) > MAX_PICTURE_SIDE:
            image, data, covers = _reduced(image, covers)
    except (Image.DecompressionBombError, MemoryError):
        raise _too_large() from None
    except (msgspec.DecodeError, OSError, ValueError, SyntaxError, EOFError):
        raise UnusablePicture("it is damaged, or is no PNG, WebP or JPEG") from None
    return Picture(hash_of(data), image.size, covers), data


def _upright(data: bytes) -> Image.Image:
    file = opened(data)
    if file.width * file.height > MAX_SOURCE_PIXELS:
        raise _too_large()
    return decoded(file)[0]


def _too_large() -> UnusablePicture:
    return UnusablePicture(f"it has more than {MAX_SOURCE_PIXELS // 10**6} million pixels")


def _reduced(image: Image.Image, covers: tuple[float, float]) -> tuple[Image.Image, bytes, tuple[float, float]]:
    """Reduces a picture to a JPEG in which each square is whole blocks, made from that square's pixels alone.

    That way nothing of a hidden square bleeds into a neighbour that players can see. It also returns the size in
    squares that the result covers, which can shrink because a part square at the edge is cut to whole pixels.
    """
    across, down = covers
    per_square = min(image.width / across, image.height / down, MAX_PICTURE_SIDE / max(covers))
    for quality in _QUALITIES:
        while True:
            per_square = max(per_square // JPEG_BLOCK, 1) * JPEG_BLOCK
            size = floor(across * per_square), floor(down * per_square)
            kept = size[0] / per_square, size[1] / per_square
            source = 0, 0, image.width * min(kept[0] / across, 1), image.height * min(kept[1] / down, 1)
            small = _on_white(image.resize(size, Image.Resampling.BOX, source))  # pyright: ignore[reportUnknownMemberType]
            file = BytesIO()
            small.save(file, "JPEG", quality=quality, subsampling="4:4:4")
            if file.tell() <= MAX_PICTURE_BYTES:
                return small, file.getvalue(), kept
            if per_square == JPEG_BLOCK:
                break
            per_square *= sqrt(MAX_PICTURE_BYTES / file.tell())
    raise UnusablePicture(f"it cannot be reduced to {MAX_PICTURE_BYTES // 10**6} MB")


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    return flat
