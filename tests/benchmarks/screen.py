"""The table screen: keystrokes for a routine action, and the time from Enter to the repaint."""

import os
import re
import select
import statistics
import subprocess
import time
from contextlib import contextmanager, suppress

from footfall.engine import Campaign, Refusal
from footfall.engine.demos import demo_names, demo_script
from footfall.engine.language.parser import ROLL_KEY, parse
from footfall.engine.language.scripts import lines_of
from footfall.engine.language.words import split
from footfall.engine.session import TableSession
from footfall.journal.events import Rolled
from harness import FOOTFALL, Figure


def measure(bench):
    names = demo_names()[: bench.size(None, 1)]
    for called, work in ((True, "rolls called as totals"), (False, "every face of every roll typed")):
        counts = [count for name in names for count in keystrokes(bench.folder, name, called)]
        work = f"Keystrokes for a routine action, {work} (median of {len(counts)})"
        yield Figure(work, statistics.median(counts), most=10 if called else None, unit="keys")
    for work, journal in (("one encounter", bench.evening()), ("a million events", bench.million())):
        yield Figure(f"From Enter to the repaint, {work}", _repaint(bench, bench.copy(journal, "screen")), most=0.030)


# Keystrokes


def keystrokes(folder, demo, called):
    """For each action of a demo, the keys of its short form. Played on the screen, that must do what the line does."""
    with (
        Campaign.create(folder / f"{demo}-{called}-long.footfall", seed=1) as long,
        Campaign.create(folder / f"{demo}-{called}-short.footfall", seed=1) as short,
    ):
        session = TableSession(short)
        for line in (line.text for line in lines_of(demo_script(demo))):
            line = _with_totals(long, line) if called else line
            verb = session.view.shorthand.opened(line)[1].verb
            key = next((key for key, answer in session.answers.items() if line.endswith(answer)), None)
            typed = key or _shortened(session.view.shorthand, line) if verb.when == "in play" else line
            session.enter(typed)
            assert session.view.story[-1].events == long.do(line).events, (line, typed)
            if verb.when == "in play":
                yield 1 if key else len(typed) + 1


def _with_totals(campaign, line):
    """The line as it goes when each roll's total is called out, in place of its faces."""

    def totals(text):
        return [event.total for event in campaign.run(text, dry_run=True).steps[0].events if isinstance(event, Rolled)]

    for faces in re.findall(r"(?<=[ .])dice=\S+", line):
        wanted, calls = totals(line), (re.sub(rf"{faces}(?!\S)", f"roll={n}", line, count=1) for n in range(60))
        line = next((call for call in calls if _gives(totals, call) == wanted), line)
    return line


def _gives(function, argument):
    with suppress(Refusal):
        return function(argument)


def _shortened(shorthand, line):
    """Each word in turn becomes its shortest form that still gives the same command."""

    def meaning(text):
        command = parse(shorthand.whole(text), shorthand.board, shorthand.lexicon, 0)[0]
        command.dice = {slot: _initials(given) for slot, given in command.dice.items()}
        return command

    words, wanted = [word.raw for word in split(line)], meaning(line)
    for index in [*range(len(words))] * 2:
        for form in sorted(_forms(words[index]), key=len):
            trial = [*words[:index], form, *words[index + 1 :]]
            if _gives(meaning, " ".join(trial)) == wanted:
                words = trial
                break
    return " ".join(filter(None, words))


def _forms(word):
    key, equals, value = word.partition("=")
    if not equals:
        return dict.fromkeys(["", *_beginnings(word), *(start + word[-1] for start in _beginnings(word))])
    scope, dot, name = key.rpartition(".")
    values = [str(_initials(value))] if ROLL_KEY.fullmatch(name) else _beginnings(value)
    scopes = [form for form in _forms(scope) if form] or [""]
    return [*values, *(f"{s}{dot}{k}={v}" for s in scopes for k in _beginnings(name) for v in values)]


def _beginnings(word):
    return [word[:length] for length in range(1, len(word) + 1)]


def _initials(given):
    """`hit,hit,blank` is `hhb`."""
    return "".join(face[0] for face in given.split(",")) if re.fullmatch(r"[a-z]+(,[a-z]+)+", str(given)) else given


# Repainting


def _repaint(bench, journal):
    """The real program on a terminal of 80x24, until the new entry's number has been drawn."""
    with Campaign.open(journal) as campaign:
        newest = campaign.status().entry
    lines = [f"{pc} sneak past g3 roll=9" for pc in ("Vex", "Orn", "Ila")] + ["g2 patrol fast", "round"]
    times = []
    with _terminal(FOOTFALL, "play", "-j", journal) as terminal:
        _wait_for(terminal, f"#{newest} ")
        time.sleep(bench.size(2, 0))  # for the process behind the odds to start
        for number, line in enumerate(lines * bench.size(6, 1), newest + 1):
            os.write(terminal, f"force {line}".encode())
            while select.select([terminal], [], [], bench.size(0.3, 0.02))[0]:
                os.read(terminal, 1 << 16)
            start = time.perf_counter()
            os.write(terminal, b"\r")
            _wait_for(terminal, f"#{number} ")
            times.append(time.perf_counter() - start)
    return statistics.median(times)


@contextmanager
def _terminal(*command):
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        try:
            yield ours
        finally:
            process.kill()
            os.close(theirs)
            os.close(ours)


def _wait_for(terminal, text):
    drawn = b""
    while text.encode() not in drawn:
        assert select.select([terminal], [], [], 30)[0], f"{text} was never drawn: {drawn[-2000:]}"
        drawn += os.read(terminal, 1 << 16)
