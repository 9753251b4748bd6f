"""Where the two pages are: their sockets, their tokens and their links."""

import errno
import os
import secrets
import socket
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

import msgspec
from platformdirs import user_state_path

from ...engine import FileError, Refusal
from ...journal.decoding import JSON_ERRORS
from ...journal.files import replacing, reporting

_THIS_MACHINE, _EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
_PLAYERS_PORTS = range(20_000, 30_000)
"""Below those that a system hands out for passing use, so that the port is still free next week."""
_PORTS_TRIED = 20
_EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"
_TOKEN_LENGTH = 20


class Listener(NamedTuple):
    socket: socket.socket
    token: str
    hosts: frozenset[str]
    """The names that it answers to, besides its own address."""
    link: str
    other_links: Mapping[str, str] = {}
    """The same page at this machine's other addresses: by link, the name of the network adapter."""


class _KeptLink(msgspec.Struct):
    port: Annotated[int, msgspec.Meta(ge=1, le=65_535)]
    token: Annotated[str, msgspec.Meta(pattern=f"^[{_EASY_TO_TYPE}]{{{_TOKEN_LENGTH}}}$")]


class _PortUnavailable(Refusal):
    """It is in use, or the system forbids it, as Windows does whole ranges that it keeps for Hyper-V."""


@contextmanager
def listeners(
    journal: Path, port: int, *, share: bool, players_url: str | None, new_link: bool
) -> Generator[tuple[Listener, Listener]]:
    """The GM's and the players'. If either cannot be had, the players' link stays as it was."""
    tunnel = _tunnel(players_url) if players_url else None
    with ExitStack() as open_sockets:
        hint = "If `footfall serve` is running already, use that. Otherwise choose another port, or any with --port 0."
        own = open_sockets.enter_context(_listening(_THIS_MACHINE, port, hint))
        port, token = own.getsockname()[1], secrets.token_urlsafe(32)
        gm = Listener(own, token, frozenset([f"localhost:{port}"]), f"http://{_THIS_MACHINE}:{port}/?token={token}")

        theirs, kept = _players_socket(journal, _EVERY_NETWORK if share else _THIS_MACHINE, new_link=new_link)
        open_sockets.enter_context(theirs)
        _keep(journal, kept)
        host = f"{_address_on_network() if share else _THIS_MACHINE}:{kept.port}"
        base = tunnel or f"http://{host}"
        hosts = frozenset([f"localhost:{kept.port}", host, urlsplit(base).netloc])
        link, addresses = f"{base}/{kept.token}/", _private_addresses() if share else {}
        others = {f"http://{address}:{kept.port}/{kept.token}/": adapter for address, adapter in addresses.items()}
        others.pop(link, None)
        yield gm, Listener(theirs, kept.token, hosts, link, others)


def _tunnel(typed: str) -> str:
    """As a browser will send it: in lower case, and without a port that goes without saying."""
    with suppress(ValueError):
        url = urlsplit(typed.strip() if "//" in typed else f"https://{typed.strip()}")
        usual_port = {"http": 80, "https": 443}.get(url.scheme)
        if usual_port and url.hostname and not (url.username or url.query or url.fragment or " " in url.netloc):
            host = url.netloc.lower().removesuffix(f":{usual_port}") if url.port else url.netloc.lower()
            return f"{url.scheme}://{host.encode('idna').decode()}{url.path.rstrip('/')}"
    raise Refusal(f"“{typed}” is no address for the players' page.", "Give the tunnel's, as https://table.example.")


def _listening(host: str, port: int, hint: str) -> socket.socket:
    try:
        listening = socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise _PortUnavailable(f"Port {port} is in use.", hint) from None
        if error.errno == errno.EACCES:
            raise _PortUnavailable(f"This computer does not let Footfall use port {port}.", hint) from None
        raise Refusal(f"Footfall cannot listen on port {port}: {os.strerror(error.errno or 0)}.", hint) from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or a short update can wait for 40 ms
    return listening


def _players_socket(journal: Path, host: str, *, new_link: bool) -> tuple[socket.socket, _KeptLink]:
    """A new link keeps the old port if it can, since a tunnel may lead there."""
    hint = "It is that of the players' link. Stop any other `footfall serve` of this journal, or give --new-link."
    kept = _kept(journal, unless_damaged=new_link)
    if kept and not new_link:
        return _listening(host, kept.port, hint), kept
    token = "".join(secrets.choice(_EASY_TO_TYPE) for _ in range(_TOKEN_LENGTH))
    for port in _ports_to_try(kept):
        with suppress(_PortUnavailable):
            return _listening(host, port, hint), _KeptLink(port, token)
    raise Refusal("No port was free for the players' page.", "Try again.")


def _ports_to_try(kept: _KeptLink | None) -> Iterator[int]:
    yield from [kept.port] if kept else []
    yield from (secrets.choice(_PLAYERS_PORTS) for _ in range(_PORTS_TRIED))


def state_file(journal: Path, kind: str) -> Path:
    """In the user's own folder and never beside the journal, which gets synced and sent to others."""
    name = sha256(os.fsencode(journal.resolve())).hexdigest()[:32]
    return user_state_path("footfall", appauthor=False) / f"{kind}-{name}.json"


def _kept(journal: Path, *, unless_damaged: bool) -> _KeptLink | None:
    path = state_file(journal, "link")
    try:
        with reporting(path, "read"):
            return msgspec.json.decode(path.read_bytes(), type=_KeptLink) if path.exists() else None
    except JSON_ERRORS:
        if unless_damaged:
            return None
        raise FileError(f"{path} held the players' link, and is damaged.", "--new-link makes another.") from None


def _keep(journal: Path, link: _KeptLink) -> None:
    path = state_file(journal, "link")
    with reporting(path.parent, "make"):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.chmod(0o600)
        draft.write_bytes(msgspec.json.encode(link))


def _address_on_network() -> str:
    """The one that the system would send from. Connecting a datagram socket only asks that, and sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # an address that is reserved for examples
        return probe.getsockname()[0]
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def _private_addresses() -> dict[str, str]:
    """This machine's IPv4 addresses on private networks, each with its adapter's name."""
    import ifaddr  # importing it starts a process to find the C library, so only --share pays for that

    return {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_private(IPv4Address(ip.ip))
    }


def _is_private(address: IPv4Address) -> bool:
    """Unlike `address.is_private`, it takes in 100.64.0.0/10, which Tailscale and some hotspots use."""
    return not (address.is_global or address.is_loopback or address.is_link_local or address.is_unspecified)
