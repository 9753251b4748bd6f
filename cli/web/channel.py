"""All that one audience is sent: its frames, and the tiles of the picture that it may see."""

import asyncio
from hashlib import sha256

from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...projections.svg import Backdrop, CutPicture
from .feed import Feed, PageFrame
from .pictures import Cutter

_FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}


class Channel:
    """It belongs to the event loop. The GM has one and the players another, and neither can name the other's tiles."""

    def __init__(self, cutter: Cutter) -> None:
        self.feed, self._cutter = Feed(), cutter
        self.tiles: dict[str, CutPicture] = {}
        """By the hash of their own bytes, which says nothing of the rest of the picture."""
        self._backdrop: Backdrop | None = None
        self._is_cut, self._is_stale = asyncio.Event(), asyncio.Event()
        self._is_cut.set()

    @property
    def routes(self) -> list[Route]:
        return [Route("/updates", self.feed.answer), Route("/picture/{name}.webp", self._tile)]

    def show(self, frame: PageFrame, backdrop: Backdrop | None) -> None:
        """A newly seen part of the picture follows when it has been cut."""
        if backdrop != self._backdrop:
            self._backdrop, self.tiles = backdrop, self.tiles if backdrop else {}
            self._is_cut.clear()
            self._is_stale.set()
        self._publish(frame)

    async def picture_cut(self) -> None:
        await self._is_cut.wait()

    async def keep_picture_cut(self) -> None:
        while await self._is_stale.wait():
            self._is_stale.clear()
            tiles = await self._cutter.cut(self._backdrop) if self._backdrop else []
            if not self._is_stale.is_set():  # or it may hold what has been undone meanwhile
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
        return Response(tile.webp, media_type="image/webp", headers=_FOR_GOOD)
