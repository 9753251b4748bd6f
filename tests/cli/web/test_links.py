"""Starting and stopping, and how long each link lasts."""

import os
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest

from served import PATIENCE, Stream, after_running, serve_command, served, with_state_in

pytestmark = pytest.mark.slow


def refusal(journal, *options):
    done = subprocess.run(
        serve_command(journal, *options),
        env=with_state_in(journal.parent / "state"),
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    assert (done.returncode, done.stdout, "Hint:" in done.stderr) == (1, "", True), done.stderr
    return done.stderr


def test_the_players_link_lasts_until_it_is_renewed_and_the_gms_does_not(table):
    path = table.campaign.path
    with served(path) as first:
        pass
    with served(path) as second:
        assert second.players_link == first.players_link
        assert urlsplit(second.gm_link).query != urlsplit(first.gm_link).query
    with served(path, "--new-link") as third:
        assert httpx.get(first.players_link, trust_env=False).status_code == 403
        assert third.players.get("").status_code == 200


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_the_link_is_kept_for_its_owner_alone_and_not_by_the_journal(tmp_path, tmp_path_factory, table):
    state = tmp_path_factory.mktemp("state")
    before = table.campaign.path.read_bytes()
    with served(table.campaign.path, state=state) as server:
        (kept,) = state.glob("footfall/*")

    assert urlsplit(server.players_link).path.strip("/") in kept.read_text()
    assert (kept.stat().st_mode & 0o777, kept.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert (list(tmp_path.iterdir()), table.campaign.path.read_bytes()) == ([table.campaign.path], before)


@pytest.mark.parametrize(
    "damaged", [b"{", b'{"token":"\xff"}', b'{"more":' + b"[" * 100_000], ids=["cut", "bytes", "deep"]
)
def test_a_damaged_link_is_named_and_can_be_renewed(table, tmp_path, damaged):
    with served(table.campaign.path):
        next(tmp_path.glob("state/footfall/*")).write_bytes(damaged)

    assert "--new-link" in refusal(table.campaign.path)
    with served(table.campaign.path, "--new-link") as server:
        assert server.players.get("").status_code == 200


def test_a_port_in_use_is_named_and_the_link_stays(table):
    with served(table.campaign.path) as server, socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]

        assert f"Port {port} is in use." in refusal(table.campaign.path, "--port", port, "--new-link")
        assert f"Port {urlsplit(server.players_link).port} is in use." in refusal(table.campaign.path)


@pytest.mark.parametrize("url", ["ftp://table.example", "https://", "https://a b", "https://a:x", "http://u@a/?q"])
def test_what_is_no_address_is_refused(table, url):
    assert "is no address" in refusal(table.campaign.path, "--players-url", url)


def test_a_missing_journal_is_refused(tmp_path):
    assert "There is no journal" in refusal(tmp_path / "none.footfall")


def test_a_tunnel_is_admitted_to_the_players_page_alone(table):
    with served(table.campaign.path) as direct:
        pass
    with served(table.campaign.path, "--players-url", "HTTPS://Table.example:443/") as server:
        tunnel = {"Host": "table.example", "Origin": "https://table.example"}

        assert server.players_link == f"https://table.example{urlsplit(direct.players_link).path}"
        assert httpx.get(direct.players_link, headers=tunnel, trust_env=False).status_code == 200
        assert server.gm.get("", headers=tunnel).status_code == 403


@pytest.mark.skipif(os.name == "nt" or os.uname().sysname != "Linux", reason="it needs a second loopback address")
@pytest.mark.parametrize("options", [(), ("--share",)], ids=str)
def test_only_the_players_page_is_shared_and_only_when_asked(table, options):
    def listens_beyond_localhost(link):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.2", urlsplit(link).port)) == 0

    with served(table.campaign.path, *options) as server:
        assert list(map(listens_beyond_localhost, (server.gm_link, server.players_link))) == [False, bool(options)]


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_stops_it_quietly_with_pages_open_and_no_token_is_logged(server):
    streams = Stream(server.gm), Stream(server.players)
    server.players.get("nothing")

    assert all(stream.state["map"] for stream in streams)
    assert server.stop() == (0, "")


@pytest.mark.skipif(os.name == "nt", reason="it has no such signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_uploads_are_removed_however_it_is_stopped(table, tmp_path, monkeypatch, name):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    program = after_running("import signal\nsignal.signal(signal.SIGHUP, signal.SIG_DFL)")
    with served(table.campaign.path, program=program) as server:
        server.gm.put("upload", params={"name": "a.txt"}, content=b"secret note x").raise_for_status()
        assert [file.name for file in temporary.glob("*/*")] == ["a.txt"]

        server.process.send_signal(signal.Signals[name])

        assert (server.process.wait(PATIENCE), list(temporary.iterdir())) == (0, [])


@pytest.mark.skipif(os.name == "nt", reason="it has no nohup")
def test_under_nohup_it_outlives_the_terminal(table):
    program = after_running("import signal\nsignal.signal(signal.SIGHUP, signal.SIG_IGN)")
    with served(table.campaign.path, program=program) as server:
        server.process.send_signal(signal.SIGHUP)

        assert server.play("note Still here.")["done"]
        assert "Still here." in Stream(server.players).text("story")


FAILING_ACCEPT = """
import asyncio, socket
asyncio.events.new_event_loop = None  # the system's default loop, which on Windows would stop listening
accept, failures = socket.socket.accept, [ConnectionAbortedError()]
def accept_or_fail(self):
    if failures:
        raise failures.pop()
    return accept(self)
socket.socket.accept = accept_or_fail
"""


def test_it_still_listens_after_an_accept_has_failed(table):
    with served(table.campaign.path, program=after_running(FAILING_ACCEPT)) as server:
        assert httpx.get(server.gm_link, trust_env=False).status_code == 200


FORBIDDEN_PORTS = """
import errno, socket
create_server, refusals = socket.create_server, [PermissionError(errno.EACCES, "Forbidden")] * 3
def create_or_refuse(address):
    if address[1] and refusals:
        raise refusals.pop()
    return create_server(address)
socket.create_server = create_or_refuse
"""


def test_a_port_that_the_system_forbids_is_skipped(table):
    with served(table.campaign.path, program=after_running(FORBIDDEN_PORTS)) as server:
        assert server.players.get("").status_code == 200


def printed(journal, *options, **how):
    command = [word for word in serve_command(journal, *options, **how) if word != "--json"]
    environment = with_state_in(journal.parent / "state") | {"PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as process:
        lines = []
        while "Ctrl-C" not in "".join(lines):
            lines.append(process.stdout.readline() or pytest.fail("It ended."))
        process.terminate()
    return lines


def hosts_in(lines):
    return [urlsplit(line.strip()).hostname for line in lines if line.startswith("  http")]


def test_it_prints_both_links_and_a_qr_code(table):
    lines = printed(table.campaign.path)

    assert sum("█" in line for line in lines) > 12
    assert hosts_in(lines) == ["127.0.0.1"] * 2


BEHIND_A_VPN = """
import ifaddr
from footfall.cli.web import addresses
adapters = {
    "lo": "127.0.0.1", "VPN": "10.8.0.2", "Wi-Fi [home]": "192.168.1.20", "unplugged": "169.254.3.4",
    "public": "1.2.3.4", "mesh": "100.100.1.2", "IPv6": ("fd00::1", 0, 0),
}
ifaddr.get_adapters = lambda: [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 8, name)]) for name, ip in adapters.items()]
addresses._address_on_network = lambda: "10.8.0.2"
addresses._EVERY_NETWORK = "127.0.0.1"
"""


def test_sharing_also_lists_the_other_private_addresses(table):
    path, program = table.campaign.path, after_running(BEHIND_A_VPN)

    lines = printed(path, "--share", program=program)

    assert hosts_in(lines) == ["10.8.0.2", "192.168.1.20", "100.100.1.2", "127.0.0.1"]
    assert "(Wi-Fi [home])" in "".join(lines)
    assert hosts_in(printed(path, program=program)) == ["127.0.0.1"] * 2
    with served(path, "--share", program=program) as server:
        assert server.players_link.replace("10.8.0.2", "192.168.1.20") in server.gm.get("").text
