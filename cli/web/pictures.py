"""Cutting the map's picture into tiles, in a thread of its own so that no line waits for it."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ...journal.maps import Picture
from ...projections.svg import Backdrop, CutPicture, Tiles

_PICTURES_KEPT = 2
"""The players', and the GM's if a what-if or the past has another."""


class Cutter:
    def __init__(self, read: Callable[[str], Awaitable[bytes | None]]) -> None:
        """`read` gives a stored picture by its hash."""
        self._read, self._thread, self._one_at_a_time = read, ThreadPoolExecutor(1), asyncio.Lock()
        self._kept: dict[Picture, Tiles] = {}

    async def cut(self, backdrop: Backdrop) -> list[CutPicture]:
        """Nothing, for a picture that is lost or cannot be opened: a map is whole without it."""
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
