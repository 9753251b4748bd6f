"""The open journal behind both pages. One thread owns it, so the event loop never waits for a line or the disk."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ...engine import Campaign, FootfallError, Physical
from ...engine.session import TableSession, short_lock_timeout
from ...projections.svg import Backdrop, backdrop_of
from .channel import Channel, PictureCutter
from .feed import PageFrame
from .gm.session import GmSession
from .gm.view import GmView
from .players import PlayersView

T = TypeVar("T")

POLL_SECONDS = 0.025
_TURNS_TO_SEND = 2
"""How many turns of the event loop an answer takes: in one a waiting request wakes, and in the next it writes."""


class ServedTable:
    """Runs work on the journal's thread, and then sends each page what has changed. Players' pages come first."""

    def __init__(self) -> None:
        self._loop, self._thread = asyncio.get_running_loop(), ThreadPoolExecutor(1)
        self._cutter = PictureCutter(lambda hash: self.ask(lambda gm: _picture(gm, hash)))
        self.gm, self.players = Channel(self._cutter), Channel(self._cutter)
        self._gm_view, self._players_view = GmView(), PlayersView()

    async def open(self, journal: Path, dice: Physical) -> None:
        await self._loop.run_in_executor(self._thread, self._open, journal, dice)

    async def close(self) -> list[str]:
        """Close the journal, and return the notices that the GM has not yet seen."""
        await asyncio.to_thread(self._cutter.close)
        with self._thread:
            return await self.ask(GmSession.close)

    async def ask(self, question: Callable[[GmSession], T]) -> T:
        """Run work that changes nothing on a page, and return its result."""
        return await self._loop.run_in_executor(self._thread, question, self._gm_session)

    async def act(self, action: Callable[[GmSession], T]) -> tuple[T, PageFrame]:
        """Run work that may change the pages. Returns its result, and the GM's frame after it."""
        return await self.ask(lambda gm: (action(gm), self._show_gm()))

    async def keep_up(self) -> None:
        """Keep up with other programs that write to the journal. This runs until it is cancelled."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self.ask(self._poll)

    # These methods run on the journal's thread.

    def _open(self, journal: Path, dice: Physical) -> None:
        campaign = Campaign.open(journal)
        self._gm_session, self._audience = GmSession(TableSession(campaign, dice)), campaign.audience()
        self._gm_session.session.on_done = self._show_players
        self._send(self.players, self._players_view.frame(self._audience), self._audience.backdrop)
        self._show_gm()

    def _poll(self, gm: GmSession) -> None:
        self._show_players()
        if gm.poll():
            self._show_gm()

    def _show_players(self) -> None:
        """Send players their new frame, if any. While the file cannot be read, they keep the last board."""
        with suppress(FootfallError), short_lock_timeout():
            if self._audience.catch_up():
                self._send(self.players, self._players_view.frame(self._audience), self._audience.backdrop)

    def _show_gm(self) -> PageFrame:
        frame = self._gm_view.frame(self._gm_session)
        self._send(self.gm, frame, backdrop_of(self._gm_session.session.view.shorthand.board, gm=True))
        return frame

    def _send(self, channel: Channel, frame: PageFrame, backdrop: Backdrop | None) -> None:
        """Publish a frame, and wait until the pages are answered. Working on would hold them up through the GIL."""

        async def show() -> None:
            channel.show(frame, backdrop)
            for _ in range(_TURNS_TO_SEND):
                await asyncio.sleep(0)

        asyncio.run_coroutine_threadsafe(show(), self._loop).result()


def _picture(gm: GmSession, hash: str) -> bytes | None:
    with suppress(FootfallError):
        return gm.session.campaign.picture(hash)
    return None
