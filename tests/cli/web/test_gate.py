"""Who gets in, and what is refused."""

import socket
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from footfall.cli.web import limits
from served import PATIENCE, Stream, eventually, served, with_limits

GM_PATHS = ("", "updates", "static/gm.js", "download/recap-gm.html", "players-map.svg", "players/", "players/updates")
GM_POSTS = ("play", "steer", "preview", "odds", "panel")
A_LINE = {"given": {"type": "typed", "text": "note Let in."}, "seen": ""}


def visit(url, method="GET", **options):
    return httpx.request(method, url, trust_env=False, **options)


def players_token(server):
    return urlsplit(server.players_link).path.strip("/")


@pytest.mark.parametrize("path", GM_PATHS)
def test_the_gms_listener_gives_nothing_without_the_gms_token(quiet, path):
    url, cookie = f"{quiet.gm.base_url}{path}", next(iter(quiet.gm.cookies))
    attempts = [{}, {"params": {"token": "é"}}, {"params": {"token": players_token(quiet)}}]
    attempts.append({"headers": {"Cookie": f"{cookie}={players_token(quiet)}"}})

    assert [visit(url, **attempt).status_code for attempt in attempts] == [403] * 4


@pytest.mark.parametrize("path", ["", "updates", "static/players.js", "wrong/", "wrong/updates"])
def test_the_players_listener_gives_nothing_without_their_token(quiet, path):
    refused = visit(f"http://{urlsplit(quiet.players_link).netloc}/{path}")

    assert (refused.status_code, "Ask your GM" in refused.text) == (403, True)


def test_the_players_listener_has_no_route_of_the_gms_even_for_the_gm(quiet):
    cookie = {"Cookie": "; ".join(map("=".join, quiet.gm.cookies.items()))}
    got = [quiet.players.get(path, headers=cookie) for path in GM_PATHS[2:]]
    got += [quiet.players.post(path, headers=cookie) for path in (*GM_POSTS, "upload")]

    assert {response.status_code for response in got} == {404}


def test_players_cannot_fetch_a_tile_of_the_gms(quiet):
    own, theirs = Stream(quiet.gm).until("picture", "href"), Stream(quiet.players)
    hidden = set(own.pictures()) - set(theirs.pictures())

    assert hidden
    assert {(quiet.gm.get(tile).status_code, quiet.players.get(tile).status_code) for tile in hidden} == {(200, 404)}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
    ids=str,
)
def test_another_name_or_site_is_refused_though_it_has_the_token(quiet, headers):
    played = quiet.gm.post("play", json=A_LINE | {"seen": quiet.head()}, headers=headers)

    assert [played.status_code, quiet.players.get("", headers=headers).status_code] == [403, 403]


def test_the_players_page_cannot_play_through_the_gms_browser(quiet):
    origin = {"Origin": f"http://{urlsplit(quiet.players_link).netloc}"}

    assert quiet.gm.post("play", json=A_LINE | {"seen": quiet.head()}, headers=origin).status_code == 403


def test_a_link_can_be_followed_from_a_chat_and_without_its_last_slash(quiet):
    chat = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}

    assert visit(quiet.players_link.rstrip("/"), headers=chat, follow_redirects=True).url == quiet.players_link
    assert visit(quiet.gm_link, headers=chat).status_code == 200


def test_every_response_has_a_strict_policy_and_no_referrer(quiet):
    for response in (quiet.gm.get(""), quiet.players.get(""), quiet.players.get("nothing"), visit(quiet.gm.base_url)):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["Referrer-Policy"] == "no-referrer"
    assert "HttpOnly; SameSite=Strict" in visit(quiet.gm_link).headers["Set-Cookie"]


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[1]", b'{"given": {"type": "typed", "text": "\\ud800"}}'])
@pytest.mark.parametrize("path", ["play", "steer", "preview", "odds"])
def test_a_request_that_cannot_be_read_is_refused(quiet, path, body):
    refused = quiet.gm.post(path, content=body)

    assert (refused.status_code, "cannot be read" in refused.text) == (400, True)


@pytest.mark.parametrize("path", GM_POSTS)
def test_a_deeply_nested_request_is_refused(quiet, path):
    refused = quiet.gm.post(path, content=b'{"more":' + b"[" * 90_000)

    assert (refused.status_code, "cannot be read" in refused.text) == (400, True)


def test_a_long_line_is_refused_by_its_limit_and_a_huge_one_unread(quiet):
    assert quiet.play("note " + "x" * 20_000)["done"] is False
    assert "The limit is 10,000" in Stream(quiet.gm).text("report")
    assert quiet.gm.post("play", content=b" " * (limits.LARGEST_REQUEST + 1)).status_code == 413


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(quiet):
    host, (cookie,) = urlsplit(quiet.gm_link).netloc, quiet.gm.cookies.items()
    head = f"Host: {host}\r\nCookie: {'='.join(cookie)}\r\nContent-Length: {limits.LARGEST_UPLOAD + 1}"
    with socket.create_connection(host.split(":"), PATIENCE) as connection:
        connection.sendall(f"PUT /upload?name=a.txt HTTP/1.1\r\n{head}\r\n\r\n".encode())

        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize("name", ["../up.txt", "a/b.txt", "..", "", "c:\\x.txt", 'a"b.txt', "a\nb", "x" * 300])
def test_an_upload_is_refused_a_name_that_is_no_plain_file_name(quiet, name):
    assert quiet.gm.put("upload", params={"name": name}, content=b"note x").status_code == 400


def test_too_many_files_at_once_are_refused(quiet):
    names = [{"name": "0.txt", "first": ""}, *({"name": f"{number + 1}.txt"} for number in range(limits.MOST_UPLOADS))]

    assert [quiet.gm.put("upload", params=name).status_code for name in names] == [204] * limits.MOST_UPLOADS + [400]


def connect(sockets, link):
    return sockets.enter_context(socket.create_connection(urlsplit(link).netloc.split(":"), PATIENCE))


def request_for(link, path):
    url = urlsplit(link)
    return f"GET {url.path}{path} HTTP/1.1\r\nHost: {url.netloc}\r\n\r\n".encode()


@pytest.mark.slow
def test_past_the_limit_of_pages_one_is_refused_and_the_gm_plays_on(table):
    with served(table.campaign.path, program=with_limits(QUIET_SECONDS=600)) as server, ExitStack() as sockets:
        shown = server.players.get("updates").json()["name"]
        pages = [connect(sockets, server.players_link) for _ in range(limits.MOST_PAGES)]
        for page in pages:
            page.sendall(request_for(server.players_link, f"updates?after={shown}"))

        eventually(lambda: server.players.get("updates").status_code == 503)

        assert server.play("note Still here.")["done"]
        assert {page.recv(12) for page in pages} == {b"HTTP/1.1 200"}


@pytest.mark.slow
def test_past_the_limit_of_connections_one_is_closed_and_the_gm_plays_on(server):
    with ExitStack() as sockets:
        *_, last = (connect(sockets, server.players_link) for _ in range(limits.MOST_CONNECTIONS + 1))

        assert last.recv(1) == b""
        assert server.play("note Still here.")["done"]


def stop_reading(sockets, link):
    """A connection that asks for more than the system's buffers take, and reads none of it."""
    connection = connect(sockets, link)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    connection.sendall(request_for(link, "static/map.js") * 500)
    return connection


@pytest.mark.slow
def test_a_page_that_reads_nothing_holds_up_nobody(server):
    with ExitStack() as sockets:
        stop_reading(sockets, server.players_link)
        watching = Stream(server.players)

        assert server.play("note Still here.")["done"]

        watching.until("story", "Still here.")
        assert server.stop()[1] == ""


def stop_asking(sockets, link):
    connection = connect(sockets, link)
    connection.sendall(request_for(link, "static/icon.svg"))
    connection.recv(12)
    connection.sendall(b"GET /")
    return connection


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads the system's list of sockets")
@pytest.mark.parametrize("stall", [connect, stop_asking, stop_reading])
def test_a_connection_that_stalls_is_closed_quietly_and_one_that_waits_for_the_game_is_not(table, stall):
    def is_held(connection):
        """Whether a process still owns the server's end. A socket that has none has the inode 0."""
        ends = [f"0100007F:{port:04X}" for port in (urlsplit(server.players_link).port, connection.getsockname()[1])]
        rows = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
        return any(row[1:3] == ends and row[9] != "0" for row in rows)

    with served(table.campaign.path, program=with_limits(STALLED_SECONDS=1)) as server, ExitStack() as sockets:
        waiting, stalled = Stream(server.players), stall(sockets, server.players_link)
        eventually(lambda: is_held(stalled))

        eventually(lambda: not is_held(stalled))

        table.when("note Still here.")
        waiting.until("story", "Still here.")
        assert server.stop() == (0, "")
