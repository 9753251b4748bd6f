"""Running the two listeners until Ctrl-C, or until the terminal is closed."""

import asyncio
import gc
import signal
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from socket import socket

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from ...engine import Physical
from ...engine.session import Preview
from .addresses import Listener
from .gate import GmGate, PlayersGate
from .gm.uploads import Uploads
from .gm_routes import GmRoutes
from .limits import LARGEST_REQUEST, MOST_CONNECTIONS, STALLED_SECONDS
from .players import players_routes
from .table import ServedTable

_GRACE_SECONDS = 0.5
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
"""The signals are listed by name, since only Unix has SIGHUP (a closed terminal) and only Windows has SIGBREAK."""


def serve(journal: Path, gm: Listener, players: Listener, dice: Physical, on_ready: Callable[[], None]) -> list[str]:
    """Serve both pages until stopped. Returns the notices that the GM has not yet seen."""

    async def run(preview: Preview, uploads: Uploads, stopped: asyncio.Event) -> list[str]:
        table = ServedTable()
        await table.open(journal, dice)
        own = GmRoutes(table, preview, uploads, players).routes
        as_players = Mount("/players", routes=players_routes(table.players, framed=True))
        apps: dict[socket, ASGIApp] = {
            gm.socket: GmGate(Starlette(routes=[*own, as_players], max_body_size=LARGEST_REQUEST), gm),
            players.socket: PlayersGate(Starlette(routes=players_routes(table.players), max_body_size=0), players),
        }
        await _until_stopped(table, apps, on_ready, stopped)
        return await table.close()

    with (
        # Windows' default loop stops listening for good after one failed accept (CPython issue 93821).
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
        # A closing terminal can send SIGHUP twice, so signals are caught until the uploads have been removed.
        _stop_signal(runner.get_loop()) as stopped,
        Preview(journal) as preview,
        Uploads() as uploads,
    ):
        return runner.run(run(preview, uploads, stopped))


async def _until_stopped(
    table: ServedTable, apps: dict[socket, ASGIApp], on_ready: Callable[[], None], stopped: asyncio.Event
) -> None:
    servers = {listening: _Server(app) for listening, app in apps.items()}
    channels = (table.players, table.gm)
    async with asyncio.TaskGroup() as tasks:
        chores = [tasks.create_task(channel.keep_picture_cut()) for channel in channels]
        chores.append(tasks.create_task(table.keep_up()))
        await table.players.picture_cut()
        for listening, server in servers.items():
            tasks.create_task(server.serve([listening]))
        gc.freeze()  # Without this, a full garbage collection now and then scans every module, and holds up a line.
        on_ready()
        await stopped.wait()
        for chore in chores:
            chore.cancel()
        for channel in channels:
            channel.feed.close()
        for server in servers.values():
            server.should_exit = True


@contextmanager
def _stop_signal(loop: asyncio.AbstractEventLoop) -> Generator[asyncio.Event]:
    stopped = asyncio.Event()

    def stop(*_: object) -> None:
        loop.call_soon_threadsafe(stopped.set)

    def stops_us(kind: signal.Signals) -> bool:
        is_under_nohup = kind.name == "SIGHUP" and signal.getsignal(kind) is signal.SIG_IGN
        return kind.name in _STOP_SIGNALS and not is_under_nohup

    earlier = {kind: signal.signal(kind, stop) for kind in filter(stops_us, signal.Signals)}
    try:
        yield stopped
    finally:
        for kind, handler in earlier.items():
            signal.signal(kind, handler)


class _Connection(H11Protocol):
    """A connection with limits. uvicorn's own takes any number, and never closes one that has stalled."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        super().connection_made(transport)
        self._check_later()
        if len(self.connections) > MOST_CONNECTIONS:
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_check.cancel()
        super().connection_lost(exc)

    def _progress(self) -> tuple[object, bool, int]:
        """The latest request, whether it is still being answered, and how many bytes wait to be sent."""
        return self.cycle, bool(self.cycle) and not self.cycle.response_complete, self.transport.get_write_buffer_size()

    def _check_later(self) -> None:
        self._next_check = self.loop.call_later(STALLED_SECONDS, self._close_if_stalled, self._progress())

    def _close_if_stalled(self, earlier: tuple[object, bool, int]) -> None:
        _, is_being_answered, unsent = now = self._progress()
        if now == earlier and (unsent or not is_being_answered):
            self.transport.abort()  # `close` would wait for the unsent bytes to be read
        else:
            self._check_later()


class _Server(uvicorn.Server):
    """The uvicorn server of one listener. It keeps no access log, since that would hold the tokens."""

    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            http=_Connection,
            ws="none",
            lifespan="off",
            interface="asgi3",
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            date_header=False,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        """Stop the server. Connections are cut after a short grace, but a line that is being played is finished."""

        def cut_off() -> None:
            for connection in list(self.server_state.connections):
                connection.transport.abort()

        asyncio.get_running_loop().call_later(_GRACE_SECONDS, cut_off)
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Generator[None]:
        """Leave signals alone, since `_stop_signal` handles them for both servers."""
        yield
