"""What a page shows, and the long polling that keeps every copy of that page up to date.

A page asks for `updates?after=NAME`, where NAME is the frame that it shows. Each answer is a complete HTTP response,
so it also passes through a proxy that holds streams back. live.js is the other half.

    The page names                      The answer
    the latest frame                    waits for the next frame, or is an empty 204 after QUIET_SECONDS
    a recent frame                      the difference from that frame to the latest
    no frame, or one that is not kept   the whole of the latest frame
"""

import asyncio
from contextlib import suppress
from hashlib import sha256

from msgspec import Struct, json
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from ...projections.svg import Drawing, changes
from .limits import MOST_PAGES, QUIET_SECONDS

Parts = dict[str, list[str]]
"""The markup of each item in each named part of a page."""

_FRAMES_KEPT = 16


class PageFrame(Struct, frozen=True):
    parts: Parts = {}
    drawing: Drawing = Drawing()
    state: dict[str, str] = {}
    """Values that the page puts in data- attributes, for its styles and scripts."""


class Feed:
    """The latest frame, and the requests that wait for the next one. It belongs to the event loop.

    Nothing is queued: a page that is slow gets one update, from its last frame to the latest. A frame that equals the
    last one ends no wait, since even an early empty answer would tell players of a secret line.
    """

    def __init__(self) -> None:
        self.frame = PageFrame()
        self._name = _name_of(self.frame)
        self._recent = {self._name: self.frame}
        """The recent frames by name, oldest first."""
        self._updates: dict[str | None, bytes] = {}
        """Encoded updates to the latest frame, by the name of the frame that they start from."""
        self._changed = asyncio.Event()
        self._waiting = 0

    def show(self, frame: PageFrame) -> None:
        if frame == self.frame:
            return
        self.frame, self._name, self._updates = frame, _name_of(frame), {}
        self._recent.pop(self._name, None)
        self._recent[self._name] = frame
        if len(self._recent) > _FRAMES_KEPT:
            del self._recent[next(iter(self._recent))]
        self._changed.set()
        self._changed.clear()

    def close(self) -> None:
        """End every wait, so that the server can stop."""
        self._changed.set()

    async def answer(self, request: Request) -> Response:
        if self._waiting >= MOST_PAGES:
            return PlainTextResponse(f"{MOST_PAGES} pages are open already. Close one.", 503)
        shown = request.query_params.get("after")
        if shown == self._name:
            await self._next_frame()
        if shown == self._name:
            return Response(status_code=204)
        start = shown if shown in self._recent else None
        if start not in self._updates:
            self._updates[start] = _update(self._recent[start] if start else None, self.frame, self._name)
        return Response(self._updates[start], media_type="application/json")

    async def _next_frame(self) -> None:
        """Wait for the next frame, for at most QUIET_SECONDS."""
        self._waiting += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(QUIET_SECONDS):
                    await self._changed.wait()
        finally:
            self._waiting -= 1


def _name_of(frame: PageFrame) -> str:
    """A hash of what the frame shows. Unlike a counter, it tells nothing more, and means the same after a restart."""
    return sha256(json.encode(frame, order="deterministic")).hexdigest()[:20]


def _update(shown: PageFrame | None, latest: PageFrame, name: str) -> bytes:
    """Encode the difference between two frames. An item that the page already has is sent as its old index."""
    before = shown or PageFrame()
    parts: dict[str, list[int | str]] = {}
    for part, items in latest.parts.items():
        if items != before.parts.get(part):
            places = {item: place for place, item in enumerate(before.parts.get(part, ()))}
            parts[part] = [places.get(item, item) for item in items]
    map_changes = changes(before.drawing, latest.drawing)
    return json.encode({"name": name, "whole": not shown, "parts": parts, "map": map_changes, "state": latest.state})
