"""A loaded map's picture, checked and reduced to what a journal keeps. Only a `map load` imports this, for Pillow."""

import binascii
import warnings
from io import BytesIO
from math import sqrt

import msgspec
from PIL import Image

from ...journal.maps import Picture
from ...journal.pictures import hash_of
from .limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE, MAX_SOURCE_PIXELS

_FORMATS = ("PNG", "WEBP", "JPEG")
_BLOCK = 8
"""JPEG compresses each block of this many pixels a side by itself."""
_QUALITIES = (85, 50, 15)


class UnusablePicture(Exception):
    """Its text says why, such as "it is damaged"."""


def kept_picture(encoded: msgspec.Raw, covers: tuple[float, float]) -> tuple[Picture, bytes]:
    """`encoded` is a JSON string of base64. A picture that is within the limits is kept byte for byte."""
    try:
        data = binascii.a2b_base64(msgspec.json.decode(encoded, type=str).rpartition(",")[2])  # it can be a data URL
        image = _opened(data)
        if len(data) > MAX_PICTURE_BYTES or max(image.size) > MAX_PICTURE_SIDE:
            image, data = _reduced(image, covers)
    except (Image.DecompressionBombError, MemoryError):
        raise _too_large() from None
    except (msgspec.DecodeError, OSError, ValueError, SyntaxError, EOFError):
        raise UnusablePicture("it is damaged, or is no PNG, WebP or JPEG") from None
    return Picture(hash_of(data), image.size, covers), data


def _opened(data: bytes) -> Image.Image:
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of sizes that real maps have
        image = Image.open(BytesIO(data), formats=_FORMATS)
        if image.width * image.height > MAX_SOURCE_PIXELS:
            raise _too_large()
        image.load()
    return image


def _too_large() -> UnusablePicture:
    return UnusablePicture(f"it has more than {MAX_SOURCE_PIXELS // 10**6} million pixels")


def _reduced(image: Image.Image, covers: tuple[float, float]) -> tuple[Image.Image, bytes]:
    """Each square becomes whole JPEG blocks, made from its own pixels alone.

    So no trace of a square bleeds into its neighbours, which players may see while it is still hidden.
    """
    across, down = covers
    per_square = min(image.width / across, image.height / down, MAX_PICTURE_SIDE / max(covers))
    image = image if image.mode in ("RGB", "RGBA") else image.convert("RGBA")
    for quality in _QUALITIES:
        while True:
            per_square = max(per_square // _BLOCK, 1) * _BLOCK
            size = max(round(across * per_square), 1), max(round(down * per_square), 1)
            small = _on_white(image.resize(size, Image.Resampling.BOX))  # pyright: ignore[reportUnknownMemberType]
            file = BytesIO()
            small.save(file, "JPEG", quality=quality, subsampling="4:4:4")
            if file.tell() <= MAX_PICTURE_BYTES:
                return small, file.getvalue()
            if per_square == _BLOCK:
                break
            per_square *= sqrt(MAX_PICTURE_BYTES / file.tell())
    raise UnusablePicture(f"it cannot be reduced to {MAX_PICTURE_BYTES // 10**6} MB")


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    return flat
