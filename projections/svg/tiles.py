"""A map's picture in tiles, for a live page. When the party sees more, only the tiles there are cut and sent again."""

from mmap import ACCESS_READ, mmap
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, NamedTuple

from ...journal.maps import Picture
from .backdrop import Backdrop, Bounds, Cover
from .picture import CutPicture, encoded

if TYPE_CHECKING:
    from PIL.Image import Image

    from .erasing import Edits

_PIXELS = 512
"""About how wide a tile is in the stored picture."""
_OVERLAP = 2
"""How many pixels neighbouring tiles overlap. Without that, a browser draws a hairline between them."""
_BAND = 32
"""How many rows are written to the file at a time. Each band is copied three times on the way, so it is kept thin."""


class _Tile(NamedTuple):
    cover: Cover
    """The cover that the tile was cut with. While that stays the same, its edits need not be worked out again."""
    edits: "Edits"
    """The edits that the cover led to. While they stay the same, the tile need not be cut again."""
    picture: CutPicture | None


class Tiles:
    """Cuts one picture into tiles.

    The pixels are kept in a temporary file, since they take up to 64 MB and few tiles are needed at a time.
    """

    def __init__(self, picture: Picture, stored: bytes) -> None:
        from .decoding import decoded, opened
        from .erasing import Eraser

        image, blocks = decoded(opened(stored))
        self._eraser, self._size = Eraser(picture, image.size, blocks), image.size
        self._latest: dict[Bounds, dict[bool, _Tile]] = {}
        """Each area's latest tiles, by whether anything is hidden, so that the GM's does not replace the players'."""
        self._pixels = TemporaryFile()  # noqa: SIM115
        for top in range(0, image.height, _BAND):
            band = image.crop((0, top, image.width, min(top + _BAND, image.height)))
            self._pixels.write(band.convert("RGBA").tobytes())
        self._pixels.flush()

    def close(self) -> None:
        self._pixels.close()

    def cut(self, backdrop: Backdrop) -> list[CutPicture]:
        """Each tile that has something to show. Its hidden pixels are erased before it is scaled or encoded."""
        cover = Cover.of(backdrop)
        _, _, width, height = self._eraser.on_the_map(cover.size) or (0, 0, 0, 0)
        tiles: list[CutPicture | None] = []
        for top in range(0, height, _PIXELS):
            bottom = min(top + _PIXELS + _OVERLAP, height)
            row = self._eraser.cover_of((0, top, width, bottom), cover)
            for left in range(0, width, _PIXELS) if row.known != 0 else ():
                area = left, top, min(left + _PIXELS + _OVERLAP, width), bottom
                tiles.append(self._tile(area, self._eraser.cover_of(area, row)))
        return list(filter(None, tiles))

    def _tile(self, area: Bounds, cover: Cover) -> CutPicture | None:
        if cover.known == 0:
            return None
        latest, hides = self._latest.setdefault(area, {}), cover.known is not None or bool(cover.secret)
        if hides not in latest or latest[hides].cover != cover:
            edits = self._eraser.edits(area, cover)
            same = [tile.picture for tile in latest.values() if tile.edits == edits]
            latest[hides] = _Tile(cover, edits, same[0] if same else self._encoded(area, edits))
        return latest[hides].picture

    def _encoded(self, area: Bounds, edits: "Edits") -> CutPicture | None:
        image = self._eraser.shown(area, edits, self._read)
        return image.getbbox() and encoded(image, area[:2], self._eraser.across, self._eraser.down)

    def _read(self, area: Bounds) -> "Image":
        from PIL import Image

        with mmap(self._pixels.fileno(), 0, access=ACCESS_READ) as pixels:
            return Image.frombuffer("RGBA", self._size, pixels, "raw", "RGBA", 0, 1).crop(area)  # pyright: ignore[reportArgumentType]
