"""The pages' styles and scripts. Each listener serves only those that it lists."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...projections.svg import assets

_FOLDER = Path(__file__).with_name("static")
_SHARED = ("icon.svg", "base.css", "live.js")
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def asset_routes(*own: str) -> list[Route]:
    files = {name: (_FOLDER / name).read_text(encoding="utf-8") for name in (*_SHARED, *own)}
    files["map.css"], files["map.js"] = assets()
    return [constant_route(f"/static/{name}", text, _TYPES[Path(name).suffix]) for name, text in files.items()]


def constant_route(path: str, text: str, media_type: str, headers: dict[str, str] | None = None) -> Route:
    async def respond(_: Request) -> Response:
        return Response(text, media_type=media_type, headers=headers)

    return Route(path, respond)
