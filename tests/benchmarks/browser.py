"""The browser table, in Chromium, on the usual table with a picture of the largest size that a journal keeps."""

import base64
import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from tables import play_on, table

from footfall.engine import Campaign
from harness import Figure

sys.path.append(str(Path(__file__).parent.parent))
from gm_page import GmPage, opened
from painted import picture
from served import CHROMIUM, LAPTOP, PHONE, Stream, served

PAGES = 50
TURNS = 20

# The server notes the time of each commit's end in a file. Nothing else in it is changed.
_NOTING_COMMITS = """
import contextlib, time, footfall.journal.database as database
from footfall.cli.main import main
committing, log = database.committing, open({log!r}, "w", buffering=1)
@contextlib.contextmanager
def noted():
    with committing():
        yield
    print(time.time(), file=log)
database.committing = noted
if __name__ == "__main__":
    main()
"""
# The page notes when each update with a line of the story arrives, and when the frame that shows it is drawn.
_NOTING_UPDATES = """
window.updates = [];
const now = () => (performance.timeOrigin + performance.now()) / 1000;
const parse = JSON.parse;
JSON.parse = (text) => {
  const arrived = now();
  if (/"(story|timeline)":/.test(text)) requestAnimationFrame(() => updates.push([arrived, now()]));
  return parse(text);
};
addEventListener("pointerup", () => (window.released = now()), true);
"""
# Many pages that poll, in a process of their own. They do the least that they can, since they share the server's cores.
_CROWD = r"""
import asyncio, re, sys, urllib.parse
async def page(url):
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    name = ""
    while True:
        writer.write(f"GET {url.path}updates?after={name} HTTP/1.1\r\nHost: {url.netloc}\r\n\r\n".encode())
        if length := re.search(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n")):
            if not name:
                print(flush=True)
            name = re.match(rb'{"name":"(\w+)', await reader.readexactly(int(length[1])))[1].decode()
async def crowd(link, count):
    await asyncio.gather(*(page(urllib.parse.urlsplit(link)) for _ in range(int(count))))
asyncio.run(crowd(*sys.argv[1:]))
"""


def measure(bench):
    if CHROMIUM is None:
        return
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        for times in bench.size((1, 10), (0.2,)):
            yield from _at_a_table(bench, browser, times, "" if times <= 1 else "Ten times the table: ")


def _journal(bench, times):
    script = table(bench, "states", times).script
    export = Path(script[1].removeprefix("map load "))
    laid = json.loads(export.read_text())
    side = laid["resolution"]["map_size"]["x"]
    laid["image"] = base64.b64encode(picture(size=(side, side), pixels=bench.size(4096, 512) // side)).decode()
    (painted := export.with_stem(f"{export.stem}-painted")).write_text(json.dumps(laid))
    path = bench.journal(f"browser-{times}", lambda: [script[0], f"map load {painted}", *script[2:]])
    with Campaign.open(path, seed=1) as campaign:
        play_on(campaign, bench.size(150, 3))
    return path


def _at_a_table(bench, browser, times, prefix):
    journal, log, faults = _journal(bench, times), bench.folder / "commits.txt", []
    with served(journal, program=("-c", _NOTING_COMMITS.format(log=str(log)))) as server, ExitStack() as pages:
        sent = server.all_for_players()
        size = sum(len(body) for path, (_, body) in sent.items() if not path.startswith("picture/"))
        yield Figure(f"{prefix}What a player loads before the picture", size / 1000, most=100, unit="kB")

        phone = pages.enter_context(opened(browser, server.players_link, faults, _NOTING_UPDATES, **PHONE))
        wire, moves = Stream(server.players), _moves(journal, bench.size(TURNS, 2))
        Stream(server.gm).until("picture", "href")

        def delays(write):
            """Time a write from the disk to the socket, to the page's script, and to the page's next frame."""
            for line in moves():
                shown, latest = phone.evaluate("updates.length"), wire.parts["story"]
                on_disk = write(line)
                phone.wait_for_function(f"() => updates.length > {shown}", polling=50)
                while wire.parts["story"] is latest:
                    wire.next()
                yield [at - on_disk for at in (wire.arrived, *phone.evaluate("updates.at(-1)"))]
                # a pause like that between two moves, in which the picture's tiles arrive
                time.sleep(bench.size(0.4, 0))

        def by_the_gm(line):
            assert server.play(line)["done"]
            return float(log.read_text().split()[-1])

        def by_another_program(line):
            with Campaign.open(journal) as campaign:
                campaign.do(line)
                return time.time()

        socket, script, screen = map(median, zip(*delays(by_the_gm), strict=True))
        yield Figure(f"{prefix}A move, from the disk to a player's socket", socket, most=0.005)
        yield Figure(f"{prefix}The same, to the page's script", script)
        yield Figure(f"{prefix}The same, to the page's next frame", screen, most=0.022)
        slowest = max(socket for socket, *_ in delays(by_another_program))
        yield Figure(f"{prefix}A move from another program, to the socket, at the slowest", slowest, most=0.1)
        phone.close()

        alone = _replies(server, moves)
        crowd = bench.size(PAGES, 2)
        pages.enter_context(_polling(server, crowd))
        yield Figure(f"{prefix}The GM's move with {PAGES} pages open", _replies(server, moves), "with one", alone)
        gm = GmPage(pages.enter_context(opened(browser, server.gm_link, faults, _NOTING_UPDATES, **LAPTOP)))
        yield from _clicks(bench, gm, server, journal, prefix)
        if sys.platform == "linux":
            yield from _memory(server, f"{prefix}The server, with {crowd} pages")
    assert not faults, faults


@contextmanager
def _polling(server, pages):
    command = [sys.executable, "-c", _CROWD, server.players_link, str(pages)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as crowd:
        try:
            assert all(crowd.stdout.readline() for _ in range(pages))
            yield
            assert crowd.poll() is None, "A page was dropped."
        finally:
            crowd.terminate()


def _moves(journal, count):
    """Vex walks on into the fog, a step or two at a time."""

    def moves():
        for number in range(count):
            with Campaign.open(journal) as campaign:
                status = campaign.status()
            (x, y), way = status.pieces["Vex"].at, 1 if number < count / 2 else -1
            yield f"force Vex move to={(x + 2 * way) % status.map.width},{y}"

    return moves


def _replies(server, moves):
    taken = []
    for line in moves():
        seen, start = server.head(), time.perf_counter()
        assert server.play(line, seen)["done"]
        taken.append(time.perf_counter() - start)
        time.sleep(0.1)
    return median(taken)


def _clicks(bench, gm, server, journal, prefix):
    def drawn(name):
        shown = gm.page.evaluate("updates.length")
        gm.press(name).page.wait_for_function(f"() => updates.length > {shown}", polling=50)
        time.sleep(bench.size(0.4, 0))
        return gm.page.evaluate("updates.at(-1)[1] - released")

    taken = [[drawn(name) for name in ("Guards", "Undo", "Round")] for _ in range(bench.size(5, 1))]
    for name, seconds in zip(("Guards", "Undo", "Round"), zip(*taken, strict=True), strict=True):
        yield Figure(f"{prefix}A click on {name}, to the GM's next frame", median(seconds), most=0.3)
    with Campaign.open(journal) as campaign:
        vex = next(piece for piece in campaign.board().pieces.values() if piece.name == "Vex")
    squares = iter((max(vex.at[0] - across, 0), max(vex.at[1] - down, 0)) for across in range(4) for down in (1, 2))
    requests = {
        "The way under a dragged piece": ("preview", lambda: {"type": "dropped", "piece": vex.id, "at": next(squares)}),
        "A piece's verbs, and the guards' sight": ("panel", lambda: {"piece": vex.id, "sight": True}),
    }
    for work, (path, body) in requests.items():
        seconds = bench.seconds(lambda path=path, body=body: server.gm.post(path, json=body()).raise_for_status())
        yield Figure(prefix + work, seconds, most=0.3)


def _memory(server, work):
    def megabytes(process, key):
        lines = Path(f"/proc/{process}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(key)) / 1024

    own = server.process.pid
    helpers = Path(f"/proc/{own}/task/{own}/children").read_text().split()
    yield Figure(f"{work}, at its peak", megabytes(own, "VmHWM"), most=150, unit="MB")
    together = sum(megabytes(process, "VmRSS") for process in (own, *helpers))
    yield Figure(f"{work}, now, with the process for odds", together, most=150, unit="MB")
