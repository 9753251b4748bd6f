"""Who gets in. Every request to either listener passes here first, and every response gets its safety headers."""

from abc import ABC, abstractmethod
from secrets import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .addresses import Listener

POLICY = "Content-Security-Policy"

_OWN_ONLY = ("script-src", "style-src", "img-src", "connect-src", "frame-src")


def policy(*, framed: bool = False) -> str:
    """The Content Security Policy. With `framed`, a page of the same listener may show this one in an iframe."""
    own = "".join(f"{kind} 'self'; " for kind in _OWN_ONLY)
    ancestors = "self" if framed else "none"
    return f"default-src 'none'; {own}base-uri 'none'; form-action 'none'; frame-ancestors '{ancestors}'"


_HEADERS = {
    POLICY: policy(),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _Gate(ABC):
    def __init__(self, app: ASGIApp, listener: Listener) -> None:
        self._app, self._listener = app, listener

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (_HEADERS | self._more_headers(request)).items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._refuse_other_sites(request) or self._refuse_without_token(request) or self._app
        await app(scope, receive, with_headers)

    @abstractmethod
    def _refuse_without_token(self, request: HTTPConnection) -> Response | None: ...

    def _more_headers(self, request: HTTPConnection) -> dict[str, str]:
        return {}

    def _is_token(self, given: str) -> bool:
        return compare_digest(given.encode(errors="replace"), self._listener.token.encode())

    def _refuse_other_sites(self, request: HTTPConnection) -> Response | None:
        """Refuse a request with a foreign Host or origin, as DNS rebinding or a cross-site request would send."""
        headers, hosts = request.headers, {"{}:{}".format(*request.scope["server"]), *self._listener.hosts}
        if headers.get("host", "").lower() not in hosts:
            return _refused("Footfall does not answer to that name. A tunnel's address needs --players-url.")
        origin, site = headers.get("origin"), headers.get("sec-fetch-site", "none")
        # Under our referrer policy, some browsers give our own pages the origin "null".
        is_ours = origin is None or origin.partition("://")[2] in hosts or (origin, site) == ("null", "same-origin")
        follows_a_link = request.scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        if not is_ours or not (site in ("none", "same-origin") or follows_a_link):
            return _refused("Footfall takes no requests from other sites.")
        return None


class GmGate(_Gate):
    """Lets in the GM. The link's token is stored in a cookie, and the page then removes it from the address bar."""

    @property
    def _cookie(self) -> str:
        """The cookie's name. Cookies ignore ports, so the name holds the port to keep two servers apart."""
        return f"footfall-{urlsplit(self._listener.link).port}"

    def _has_link(self, request: HTTPConnection) -> bool:
        return request.scope["path"] == "/" and self._is_token(request.query_params.get("token", ""))

    def _refuse_without_token(self, request: HTTPConnection) -> Response | None:
        if self._has_link(request) or self._is_token(request.cookies.get(self._cookie, "")):
            return None
        return _refused("This page needs the GM's link, which is new each time. `footfall serve` has printed it.")

    def _more_headers(self, request: HTTPConnection) -> dict[str, str]:
        cookie = f"{self._cookie}={self._listener.token}; HttpOnly; SameSite=Strict; Path=/"
        return {"Set-Cookie": cookie} if self._has_link(request) else {}


class PlayersGate(_Gate):
    """Lets in players. The token begins every path, so a bookmark keeps working and no cookie is needed."""

    def _refuse_without_token(self, request: HTTPConnection) -> Response | None:
        token, slash, _ = request.scope["path"].removeprefix("/").partition("/")
        if not self._is_token(token):
            return _refused("This link is not, or is no longer, the one for this table. Ask your GM for it.")
        request.scope["root_path"] = f"/{token}"
        return None if slash else RedirectResponse(f"{token}/")


def _refused(why: str) -> Response:
    return PlainTextResponse(why, 403)
