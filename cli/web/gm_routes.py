"""The routes of the GM's page. `gate.py` has checked each request before it gets here."""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable
from hashlib import sha256
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
import segno
from msgspec.structs import replace
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ...engine import FootfallError, Refusal
from ...engine.odds import Summary
from ...engine.session import Preview, Question, WouldBeRefused
from ...journal.decoding import JSON_ERRORS
from ...projections.recap import Recap
from ...projections.svg import Drawing, Sprite, assets, image_file, markup
from ..terminal.render.odds import summary_line
from .addresses import Listener
from .assets import asset_routes, constant_route
from .feed import PageFrame
from .gate import POLICY
from .gm.panel import panel_parts
from .gm.previews import preview
from .gm.requests import Given, Play, Steer, Subject, Uploaded
from .gm.uploads import Uploads
from .limits import LARGEST_UPLOAD
from .markup import macros, page
from .table import ServedTable

T = TypeVar("T")

_SCRIPTS = ("gm.js", "requests.js", "input-line.js", "panel.js", "pointer.js", "keys.js", "files.js")
_RECAPS = {
    "recap.html": Recap("html"),
    "recap.md": Recap("md"),
    "recap-brief.md": Recap("md", brief=True),
    "recap-gm.html": Recap("html", gm=True),
}
_ODDS_POLL_SECONDS, _ODDS_POLLS = 0.005, 4_000


class GmRoutes:
    def __init__(self, table: ServedTable, odds: Preview, uploads: Uploads, players: Listener) -> None:
        self._table, self._odds, self._uploads = table, odds, uploads
        self._latest_question: Question | None = None
        own_page = page(
            "gm",
            map=markup(Drawing(), "map", "The map. Arrow keys aim the piece that is picked.", gm=True),
            players_link=players.link,
            other_links=players.other_links,
            qr_code=segno.make_qr(players.link).svg_inline(omitsize=True, light="#fff", title="The players' link"),
            is_shared="//127.0.0.1:" not in players.link,
            largest_upload=LARGEST_UPLOAD,
        )
        self.routes = [
            constant_route("/", own_page, "text/html"),
            *table.gm.routes,
            *asset_routes("gm.css", *_SCRIPTS),
            _json_route("/play", Play, self._play),
            _json_route("/steer", Steer, self._steer),
            _json_route("/preview", Given, self._preview),
            _json_route("/odds", Question, self._odds_of),
            _json_route("/panel", Subject, self._panel),
            Route("/upload", _refusing(self._upload), methods=["PUT"], max_body_size=LARGEST_UPLOAD),
            Route("/download/{name}", _refusing(self._recap)),
            Route("/players-map.svg", self._players_map),
        ]

    async def _play(self, play: Play) -> object:
        if isinstance(play.given, Uploaded):
            self._uploads.leave_out_folders()
        last, frame = await self._table.act(lambda gm: gm.play(play.given, play.seen, self._uploads.folder))
        return _receipt(frame) | {"done": last.error is None, "fault": last.fault_in(play.given)}

    async def _steer(self, steer: Steer) -> object:
        _, frame = await self._table.act(lambda gm: gm.steer(steer))
        return _receipt(frame)

    async def _preview(self, given: Given) -> object:
        return await self._table.ask(lambda gm: preview(gm.session, given))

    async def _panel(self, subject: Subject) -> object:
        return {"parts": await self._table.ask(lambda gm: panel_parts(gm.session, subject))}

    async def _odds_of(self, question: Question) -> object:
        """Wait for the odds of a line. The wait ends as soon as the GM has gone on to another line."""
        self._latest_question, known = question, None
        for _ in range(_ODDS_POLLS):
            self._odds.ask(question)
            if (known := self._odds.known(question)) or self._latest_question != question:
                break
            await asyncio.sleep(_ODDS_POLL_SECONDS)
        return {"parts": {"odds": [_odds_markup(known)] if known else []}}

    async def _upload(self, request: Request) -> Response:
        query = request.query_params
        await self._uploads.take(query.get("name", ""), request, is_first="first" in query)
        return Response(status_code=204)

    async def _recap(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in _RECAPS:
            raise Refusal(f"There is no download “{name}”.", "The Recap menu lists them.")
        text, stem = await self._table.ask(
            lambda gm: (gm.session.campaign.recap(_RECAPS[name]), gm.session.campaign.path.stem)
        )
        saved_as = f"attachment; filename*=UTF-8''{quote(f'{stem}-{name}', errors='replace')}"
        return Response(text, media_type="application/octet-stream", headers={"Content-Disposition": saved_as})

    async def _players_map(self, _: Request) -> Response:
        """The players' map as an SVG file. It is made from their channel, so it holds only what their page does."""
        players = self._table.players
        await players.picture_cut()
        drawing = players.feed.frame.drawing
        if drawing.extent is None:
            return PlainTextResponse("Players have no map yet. It comes when play begins.", 409)
        picture = Sprite(0, 0, "".join(tile.markup(tile.data_address) for tile in players.tiles.values()))
        image = image_file(replace(drawing, sprites=drawing.sprites | {"picture:": picture}))
        style = b64encode(sha256(assets()[0].encode()).digest()).decode()
        own_policy = f"default-src 'none'; img-src data:; style-src 'sha256-{style}'"
        return Response(image, media_type="image/svg+xml", headers={POLICY: own_policy})


def _receipt(frame: PageFrame) -> dict[str, object]:
    """Tells the page the new head at once, since the frame itself comes only with the page's next update."""
    return {key: frame.state[key] for key in ("run", "serial", "head")}


def _odds_markup(known: Summary | WouldBeRefused) -> str:
    if isinstance(known, WouldBeRefused):
        return macros("gm_parts")["would_be_refused"](known.cause)
    return macros("gm_parts")["odds"](summary_line(known))


def _json_route(path: str, kind: Any, answer: Callable[[T], Awaitable[object]]) -> Route:
    decoder = msgspec.json.Decoder[T](kind)

    async def respond(request: Request) -> Response:
        try:
            asked = decoder.decode(await request.body())
        except JSON_ERRORS as error:
            raise Refusal(f"That request cannot be read: {error}.", "Load the page again.") from None
        return Response(msgspec.json.encode(await answer(asked)), media_type="application/json")

    return Route(path, _refusing(respond), methods=["POST"])


def _refusing(respond: Callable[[Request], Awaitable[Response]]) -> Callable[[Request], Awaitable[Response]]:
    """Wrap a handler so that a `FootfallError` becomes a 400 response with the error's words."""

    async def or_refuse(request: Request) -> Response:
        try:
            return await respond(request)
        except (FootfallError, ClientDisconnect) as error:
            return PlainTextResponse(str(error), 400)

    return or_refuse
