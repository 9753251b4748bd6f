"""Runs `footfall serve` in a process of its own, and talks to it over HTTP as its pages do."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from queue import Queue
from threading import Thread

import httpx

CHROMIUM = shutil.which("chromium")
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1440, "height": 860}}
PATIENCE = 30
"""How many seconds to wait for something before the test fails."""


def serve_command(journal, *options, program=("-m", "footfall.cli")):
    return [sys.executable, *program, "serve", "--json", "-j", str(journal), "--port", "0", *map(str, options)]


def after_running(code):
    """A `program` for `served` that runs this code, and then Footfall."""
    return "-c", f"{code}\nfrom footfall.cli.main import main\nmain()"


def with_limits(**limits):
    """A `program` for `served` with other values in cli/web/limits.py."""
    return after_running(f"from footfall.cli.web import limits\nvars(limits).update({limits})")


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.02)


def with_state_in(folder):
    return {**os.environ, "XDG_STATE_HOME": str(folder), "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder)}


class Served:
    def __init__(self, process):
        self.process, links = process, json.loads(process.stdout.readline() or sys.exit(process.stderr.read()))
        self.gm_link, self.players_link = links["gm"], links["players"]
        self.gm = httpx.Client(base_url=self.gm_link.partition("?")[0], timeout=PATIENCE, trust_env=False)
        self.players = httpx.Client(base_url=self.players_link, timeout=PATIENCE, trust_env=False)
        self.gm.get(self.gm_link).raise_for_status()

    def head(self):
        return self.gm.post("steer", json={"what": "close"}).json()["head"]

    def play(self, line, seen=None):
        return self.gm.post("play", json={"given": {"type": "typed", "text": line}, "seen": seen or self.head()}).json()

    def all_for_players(self):
        """The headers and body of everything that a newly opened players' page is sent, by path."""
        page = Stream(self.players)
        paths = ["", *re.findall(r'"(static/[\w.]+)"', self.players.get("").text), "static/live.js", "static/map.js"]
        got = {path: self.players.get(path).raise_for_status() for path in [*paths, *page.pictures()]}
        return {"updates": ([], page.received[0].encode())} | {
            path: (got[path].headers.raw, got[path].content) for path in got
        }

    def stop(self):
        """Stop the server, and return its exit status and whatever else it printed."""
        self.process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        return self.process.wait(PATIENCE), self.process.stdout.read() + self.process.stderr.read()


@contextmanager
def served(journal, *options, state=None, **how):
    """Run a server until the block ends. `state` is the folder that it takes for the user's state folder."""
    environment = with_state_in(state or journal.parent / "state")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(serve_command(journal, *options, **how), env=environment, **pipes) as process:
        try:
            server = Served(process)
            with server.players:
                yield server
            server.gm.close()
        finally:
            process.terminate()


class Stream:
    """A page's updates as they come, and the page that they add up to. It polls as live.js does."""

    def __init__(self, client):
        self.parts, self.state, self.received, self._updates = {}, {}, [], Queue()
        Thread(target=self._poll, args=(client,), daemon=True).start()
        self.next()

    def _poll(self, client):
        name = ""
        with suppress(httpx.HTTPError, RuntimeError):  # the server has stopped, or the client has been closed
            while True:
                answer = client.get("updates", params={"after": name}).raise_for_status()
                if answer.content:
                    self._updates.put((time.time(), answer.text))
                    name = answer.json()["name"]

    def next(self):
        self.arrived, data = self._updates.get(timeout=PATIENCE)
        self.received.append(data)
        update = json.loads(data)
        for name, items in update["parts"].items():
            self.parts[name] = [self.parts[name][item] if isinstance(item, int) else item for item in items]
        self.state = update["state"]
        return update

    def until(self, part, text):
        while text not in self.text(part):
            self.next()
        return self

    def text(self, part):
        return "".join(self.parts[part])

    def pictures(self):
        return re.findall(r"href='([^']+)'", self.text("picture"))
