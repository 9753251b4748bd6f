"""What the GM's pages or the players' are sent: frames, and the tiles of the map's picture that they may see."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from hashlib import sha256

from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...journal.maps import Picture
from ...projections.svg import Backdrop, CutPicture, Tiles
from .feed import Feed, PageFrame

_CACHE_FOREVER = {"Cache-Control": "private, max-age=31536000, immutable"}
_PICTURES_KEPT = 2
"""One picture is kept for the players, and one for the GM, who can be looking at a what-if or the past."""


class PictureCutter:
    """Cuts the map's picture into tiles, in a thread of its own so that no line waits for it."""

    def __init__(self, read: Callable[[str], Awaitable[bytes | None]]) -> None:
        """`read` returns a stored picture, given its hash."""
        self._read, self._thread, self._one_at_a_time = read, ThreadPoolExecutor(1), asyncio.Lock()
        self._kept: dict[Picture, Tiles] = {}

    async def cut(self, backdrop: Backdrop) -> list[CutPicture]:
        """Returns no tiles for a picture that is lost or cannot be opened, since a map is usable without it."""
        in_thread, picture = asyncio.get_running_loop().run_in_executor, backdrop.picture
        async with self._one_at_a_time:
            tiles = self._kept.pop(picture, None)
            if tiles is None and (stored := await self._read(picture.hash)):
                with suppress(OSError):
                    tiles = await in_thread(self._thread, Tiles, picture, stored)
            if tiles is None:
                return []
            self._kept[picture] = tiles
            if len(self._kept) > _PICTURES_KEPT:
                self._kept.pop(next(iter(self._kept))).close()
            return await in_thread(self._thread, tiles.cut, backdrop)

    def close(self) -> None:
        self._thread.shutdown()
        for tiles in self._kept.values():
            tiles.close()


class Channel:
    """The frames and tiles of one audience.

    Use it only on the event loop. The GM and the players each have a channel, so neither can ask for the other's tiles.
    """

    def __init__(self, cutter: PictureCutter) -> None:
        self.feed, self._cutter = Feed(), cutter
        self.tiles: dict[str, CutPicture] = {}
        """The tiles, each named by the hash of its own bytes, which gives away nothing of the rest of the picture."""
        self._backdrop: Backdrop | None = None
        self._is_cut, self._is_stale = asyncio.Event(), asyncio.Event()
        self._is_cut.set()

    @property
    def routes(self) -> list[Route]:
        return [Route("/updates", self.feed.answer), Route("/picture/{name}.webp", self._tile)]

    def show(self, frame: PageFrame, backdrop: Backdrop | None) -> None:
        """Publish a frame at once. If more of the picture has been seen, its tiles follow when they have been cut."""
        if backdrop != self._backdrop:
            self._backdrop, self.tiles = backdrop, self.tiles if backdrop else {}
            self._is_cut.clear()
            self._is_stale.set()
        self._publish(frame)

    async def picture_cut(self) -> None:
        """Wait until the tiles match the latest frame."""
        await self._is_cut.wait()

    async def keep_picture_cut(self) -> None:
        """Cut the picture again whenever the visible part of it changes. This runs until it is cancelled."""
        while await self._is_stale.wait():
            self._is_stale.clear()
            tiles = await self._cutter.cut(self._backdrop) if self._backdrop else []
            if not self._is_stale.is_set():  # stale tiles could show what has been undone since
                self.tiles = {sha256(tile.webp + repr(tile.box).encode()).hexdigest()[:20]: tile for tile in tiles}
                self._publish(self.feed.frame)
                self._is_cut.set()

    def _publish(self, frame: PageFrame) -> None:
        picture = [tile.markup(f"picture/{name}.webp") for name, tile in self.tiles.items()]
        self.feed.show(replace(frame, parts=frame.parts | {"picture": picture}))

    async def _tile(self, request: Request) -> Response:
        tile = self.tiles.get(request.path_params["name"])
        if tile is None:
            raise HTTPException(404)
        return Response(tile.webp, media_type="image/webp", headers=_CACHE_FOREVER)
