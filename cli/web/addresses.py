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
"""These ports are below the range of ephemeral ports, so the same one is likely to be free next week."""
_PORTS_TRIED = 20
_EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"
_TOKEN_LENGTH = 20


class Listener(NamedTuple):
    socket: socket.socket
    token: str
    hosts: frozenset[str]
    """The Host headers that the listener accepts, besides its own address."""
    link: str
    other_links: Mapping[str, str] = {}
    """The page's links at this machine's other addresses, each with the name of its network adapter."""


class _SavedLink(msgspec.Struct):
    """The players' link as it is saved between runs, so that their bookmarks keep working."""

    port: Annotated[int, msgspec.Meta(ge=1, le=65_535)]
    token: Annotated[str, msgspec.Meta(pattern=f"^[{_EASY_TO_TYPE}]{{{_TOKEN_LENGTH}}}$")]


class _PortUnavailable(Refusal):
    """The port is in use or forbidden. Windows forbids whole ranges, which it keeps for Hyper-V."""


@contextmanager
def listeners(
    journal: Path, port: int, *, share: bool, players_url: str | None, new_link: bool
) -> Generator[tuple[Listener, Listener]]:
    """Open the GM's listener and the players'. If either cannot be opened, the players' saved link is unchanged."""
    tunnel = _tunnel(players_url) if players_url else None
    with ExitStack() as open_sockets:
        hint = "If `footfall serve` is running already, use that. Otherwise choose another port, or any with --port 0."
        own = open_sockets.enter_context(_listening(_THIS_MACHINE, port, hint))
        port, token = own.getsockname()[1], secrets.token_urlsafe(32)
        gm = Listener(own, token, frozenset([f"localhost:{port}"]), f"http://{_THIS_MACHINE}:{port}/?token={token}")

        theirs, saved = _players_socket(journal, _EVERY_NETWORK if share else _THIS_MACHINE, new_link=new_link)
        open_sockets.enter_context(theirs)
        _save_link(journal, saved)
        host = f"{_address_on_network() if share else _THIS_MACHINE}:{saved.port}"
        base = tunnel or f"http://{host}"
        hosts = frozenset([f"localhost:{saved.port}", host, urlsplit(base).netloc])
        link, addresses = f"{base}/{saved.token}/", _private_addresses() if share else {}
        others = {f"http://{address}:{saved.port}/{saved.token}/": adapter for address, adapter in addresses.items()}
        others.pop(link, None)
        yield gm, Listener(theirs, saved.token, hosts, link, others)


def _tunnel(typed: str) -> str:
    """Normalise a tunnel's address as a browser does: in lower case, and without the scheme's default port."""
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
    # without this, a short update can be delayed by 40 ms
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listening


def _players_socket(journal: Path, host: str, *, new_link: bool) -> tuple[socket.socket, _SavedLink]:
    """Listen on the players' saved port, or make a new link.

    That keeps the old port if it can, since a tunnel may lead there.
    """
    hint = "It is that of the players' link. Stop any other `footfall serve` of this journal, or give --new-link."
    saved = _read_link(journal, unless_damaged=new_link)
    if saved and not new_link:
        return _listening(host, saved.port, hint), saved
    token = "".join(secrets.choice(_EASY_TO_TYPE) for _ in range(_TOKEN_LENGTH))
    for port in _ports_to_try(saved):
        with suppress(_PortUnavailable):
            return _listening(host, port, hint), _SavedLink(port, token)
    raise Refusal("No port was free for the players' page.", "Try again.")


def _ports_to_try(saved: _SavedLink | None) -> Iterator[int]:
    yield from [saved.port] if saved else []
    yield from (secrets.choice(_PLAYERS_PORTS) for _ in range(_PORTS_TRIED))


def state_file(journal: Path, kind: str) -> Path:
    """The path of a file of settings for one journal.

    It is in the user's state folder, because the journal's own folder gets synced and sent to others.
    """
    name = sha256(os.fsencode(journal.resolve())).hexdigest()[:32]
    return user_state_path("footfall", appauthor=False) / f"{kind}-{name}.json"


def _read_link(journal: Path, *, unless_damaged: bool) -> _SavedLink | None:
    path = state_file(journal, "link")
    try:
        with reporting(path, "read"):
            return msgspec.json.decode(path.read_bytes(), type=_SavedLink) if path.exists() else None
    except JSON_ERRORS:
        if unless_damaged:
            return None
        raise FileError(f"{path} held the players' link, and is damaged.", "--new-link makes another.") from None


def _save_link(journal: Path, link: _SavedLink) -> None:
    path = state_file(journal, "link")
    with reporting(path.parent, "make"):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.chmod(0o600)
        draft.write_bytes(msgspec.json.encode(link))


def _address_on_network() -> str:
    """The address from which this machine reaches the network. Connecting a UDP socket finds it, and sends nothing."""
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
    """Whether an address is private.

    Unlike `address.is_private`, this includes 100.64.0.0/10, which Tailscale and some hotspots use.
    """
    return not (address.is_global or address.is_loopback or address.is_link_local or address.is_unspecified)
