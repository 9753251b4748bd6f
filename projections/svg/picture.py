"""A map's picture, cut down to what its viewer may see. Pillow is loaded only when there is a picture to cut."""

from base64 import b64encode
from io import BytesIO
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from ...journal.pictures import Pictures
from .backdrop import Backdrop, Cover

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_PIXELS = 2400
"""The longest side of a picture that is sent, in pixels."""
_MOST_TO_A_SQUARE = 80
"""The most pixels to a square that are sent."""
_QUALITY = 72


class CutPicture(NamedTuple):
    webp: bytes
    box: tuple[float, float, float, float]
    """The picture's x, y, width and height on the map, in squares."""

    @property
    def data_address(self) -> str:
        """The picture as a data URL, for a page that must be a single file."""
        return f"data:image/webp;base64,{b64encode(self.webp).decode()}"

    def markup(self, address: str) -> str:
        """The SVG element that shows the picture. `address` is the URL from which the page gets `webp`."""
        x, y, width, height = self.box
        place = f"x='{x:g}' y='{y:g}' width='{width:g}' height='{height:g}'"
        return f"<image {place} preserveAspectRatio='none' href='{address}'/>"


def cut(backdrop: Backdrop, pictures: Pictures) -> CutPicture | None:
    """The part of a picture that its viewer may see. None if the picture is lost, or none of it may be shown.

    Hidden pixels are erased first, so that no cropping, scaling or encoding can depend on them.
    """
    from .decoding import decoded, opened
    from .erasing import Eraser

    stored, cover = pictures.get(backdrop.picture.hash), Cover.of(backdrop)
    if stored is None or cover.known == 0:
        return None
    whole, blocks = decoded(opened(stored))
    eraser = Eraser(backdrop.picture, whole.size, blocks)
    if (area := eraser.on_the_map(cover.size)) is None:
        return None
    image = eraser.shown(area, eraser.edits(area, cover), lambda part: whole.crop(part).convert("RGBA"))
    shown = image.getbbox()
    return shown and encoded(image.crop(shown), shown[:2], eraser.across, eraser.down)


def encoded(image: "Image", corner: tuple[int, int], across: float, down: float) -> CutPicture:
    """Scales an image down and encodes it as WebP.

    `corner` is where it lies in the stored picture, which has `across` by `down` pixels to a square.
    """
    box = corner[0] / across, corner[1] / down, image.width / across, image.height / down
    longest_side = min(_MOST_PIXELS, ceil(max(image.size) * _MOST_TO_A_SQUARE / across))
    image.info.clear()  # the stored file's metadata is not for players
    image.thumbnail((longest_side, longest_side))
    image.save(webp := BytesIO(), "WEBP", quality=_QUALITY, method=2)
    return CutPicture(webp.getvalue(), box)
