"""What the tests share: a table to play at, and the reader of the worked cases in `fixtures/cases`."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from footfall.cli.app import build_app
from footfall.engine import Campaign, Refusal, Script

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"


class Table:
    """A campaign, with the words of a given / when / then test."""

    def __init__(self, path, seed=0):
        self.campaign = Campaign.create(path, seed=seed)

    def given(self, *lines):
        self.campaign.run("\n".join(lines), tell=0)
        return self

    def play(self, path):
        self.campaign.run(Script.read(path), tell=0)
        return self

    def told_to_players(self):
        return " ".join(step.text for step in self.campaign.log(players=True))

    def when(self, line):
        return self.campaign.do(line)

    def then(self, expectations, *, players=False):
        """Assert on the status, as in `Vex.tokens=4 suspicion.max=8 G1.has=will_search`. See `fixtures/README.md`."""
        status = self.campaign.status(players=players)
        wanted = dict.fromkeys(tuple(word.split("=", 1)) for word in _words(expectations))
        assert [(path, _look_up(status, path, value)) for path, value in wanted] == list(wanted)

    def refuses(self, line, saying):
        """Assert that the line is refused with a hint, in a message that holds `saying`, and that nothing changes."""
        assert saying.strip(), f"Say which refusal `{line}` should meet."
        before = self.campaign.status(), self.campaign.version
        with pytest.raises(Refusal) as caught:
            self.campaign.do(line)
        assert saying in str(caught.value), caught.value
        assert caught.value.hint
        assert (self.campaign.status(), self.campaign.version) == before
        return caught.value

    def entry(self, text):
        """The first entry of this branch whose line holds the text."""
        return next(step.entry for step in self.campaign.log() if text in step.line)

    def footfall(self, *arguments, **options):
        """Run a command in this process, and return what it printed. A `FootfallError` is raised as it is."""
        arguments = [*map(str, arguments)]
        end_of_options = arguments.index("--") if "--" in arguments else len(arguments)
        arguments[end_of_options:end_of_options] = ["-j", str(self.campaign.path)]
        result = CliRunner().invoke(build_app(arguments[:1]), arguments, catch_exceptions=False, **options)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, *arguments):
        return json.loads(self.footfall(*arguments, "--json"))

    def play_case(self, lines):
        for line in lines:
            mark, _, rest = line.partition(" ")
            if mark in ("?", "?p"):
                self.then(rest, players=mark == "?p")
            elif mark in ("+", "-"):
                assert (rest in self.told_to_players()) == (mark == "+"), (line, self.told_to_players())
            elif mark == "@":
                a, b, answer = _words(rest)
                assert self.campaign.sight(a, b).sees == {"yes": True, "no": False}[answer], line
            elif mark == "!":
                refused, cause = _with_cause(rest)
                refusal = self.refuses(refused, cause)
                assert cause in refusal.cause, refusal
            elif mark == ">":
                self.footfall(*self._arguments(rest))
            elif mark == ">!":
                refused, cause = _with_cause(rest)
                before = self.campaign.status()
                with pytest.raises(Refusal) as caught:
                    self.footfall(*self._arguments(refused))
                assert cause in caught.value.cause, caught.value
                assert self.campaign.status() == before
            else:
                self.when(line)

    def _arguments(self, text):
        return [self.entry(word[1:]) if word.startswith("@") else word for word in _words(text)]


def slow_except(values, *quick):
    """Parameters for a long trial. All but the `quick` ones are marked slow, so the quick set still runs it once."""
    return [pytest.param(value, marks=() if value in quick else pytest.mark.slow) for value in values]


def in_shell(command, **variables):
    """Run a command as if it were pasted into this system's shell: cmd.exe on Windows, and otherwise sh."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, **variables}
    return subprocess.run(command, shell=True, env=environment, capture_output=True, encoding="utf-8")


def cases_in(path):
    """The lines of each case, by its title."""
    text = path.read_text(encoding="utf-8").replace("load maps/", f"load {FIXTURES}/maps/")
    blocks = ("\n" + text).split("\n== ")[1:]
    return {title: list(filter(None, lines)) for title, *lines in map(str.splitlines, blocks)}


def dice_rows():
    """The rows of `dice.tsv`: expression, faces, and either a total or `refused => words of the cause`."""
    rows = [row.split("\t") for row in (FIXTURES / "dice.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    totals = [(*row[:2], int(row[2])) for row in rows if not row[2].startswith("refused")]
    refusals = [(*row[:2], _with_cause(row[2])[1]) for row in rows if row[2].startswith("refused")]
    return totals, refusals


def _with_cause(text):
    refused, _, cause = text.partition(" => ")
    assert cause.strip(), f"Say which refusal `{refused}` should meet: end it with ` => words of the cause`."
    return refused, cause.strip()


def _words(text):
    lexer = shlex.shlex(text, posix=True)
    lexer.quotes, lexer.commenters, lexer.whitespace_split = '"', "", True
    return list(lexer)


def _look_up(status, path, wanted):
    subject, *rest = path.split(".")
    if subject in status.pieces:
        return _of_piece(status.pieces[subject], rest, wanted)
    if subject in status.meters:
        return _of_gauge(status.meters[subject], rest)
    if subject == "branch":
        return status.branch
    if subject == "pending":
        return "yes" if status.pending else "no"
    if subject == "order":
        return ",".join(status.encounter.order)
    if not hasattr(status.encounter, subject):
        return "gone"
    return str(getattr(status.encounter, subject) or "none")


def _of_piece(piece, path, wanted):
    match path:
        case []:
            return "here"
        case ["has" | "lacks" as test]:
            return wanted if (wanted in piece.conditions) == (test == "has") else piece.conditions
        case ["noticed_by" | "items" as names]:
            return ",".join(sorted(getattr(piece, names)))
        case ["counts", item]:
            return str(piece.counts.get(item, 0))
        case ["known_by", npc]:
            return piece.known_by.get(npc, "gone")
        case ["timers", condition]:
            return piece.timers.get(condition, "none")
        case ["stats", stat]:
            return str(piece.stats.get(stat, "none")).lower()
        case ["wounds"]:
            return piece.wounds or "none"
        case ["at"]:
            return ",".join(map(str, piece.at or ()))
        case ["room"]:
            return piece.room or ""
        case ["state" | "kind" | "readout" as field]:
            return str(getattr(piece, field))
        case [pool, *rest]:
            return _of_gauge(piece.pools[pool], rest) if pool in piece.pools else "gone"


def _of_gauge(gauge, path):
    return str(gauge.max if path == ["max"] else gauge.value)
