"""The table screen: keystrokes for a routine action, and the time from Enter to the repaint."""

import os
import re
import select
import statistics
import subprocess
import sys
import time
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from footfall.engine import Campaign, Refusal, demos
from footfall.engine.demos import demo_names, demo_script
from footfall.engine.language.parser import ROLL_KEY, parse
from footfall.engine.language.scripts import lines_of
from footfall.engine.language.words import split
from footfall.engine.session import TableSession
from footfall.journal.events import Rolled
from harness import FOOTFALL, Figure

sys.path.append(str(Path(__file__).parent.parent))
from full_table import FIGHT, full_table

FIGHT_DEMO = "evening"


_NOT_ROUTINE = ("note", "init", "remove", "add", "set", "end")
"""The verbs that do not count as routine actions in a fight."""


class Count(NamedTuple):
    verb: str
    keys: int
    in_a_fight: bool


def measure(bench):
    names = [FIGHT_DEMO, *(name for name in demo_names() if name != FIGHT_DEMO)][: bench.size(None, 1)]
    for called, how in ((True, "rolls called as totals"), (False, "every face of every roll typed")):
        counts = [count for name in names for count in keystrokes(bench.folder, name, called)]
        goal = 10 if called else None
        yield _median(f"a routine action, {how}", [c for c in counts if not c.in_a_fight], goal)
        yield _median(f"a line of a fight, {how}", [c for c in counts if c.in_a_fight], goal)
        yield _median(f"one other than `next`, {how}", [c for c in counts if c.in_a_fight and c.verb != "next"], goal)
    counts = [count for count in keystrokes(bench.folder, FIGHT_DEMO, True, letters=3) if count.in_a_fight]
    yield _median("a line of a fight, with three letters of each word", counts, None)

    heist = [f"force {pc} sneak past g3 roll=9" for pc in ("Vex", "Orn", "Ila")] + ["force g2 patrol fast", "round"]
    for work, journal in (("one encounter", bench.evening()), ("a million events", bench.million())):
        seconds = _repaint(bench, bench.copy(journal, "screen"), heist, (80, 24))
        yield Figure(f"From Enter to the repaint, {work}", seconds, most=0.030)
    journal = bench.journal("full-table", lambda: [*full_table("tokens"), *FIGHT[:14]])
    fight = ["next", "hu g5 1", "he g5 1", "mar v prone 2r", "force v sn 4,7 9", "force v sn 2,7 9"]
    for size in ((80, 24), (100, 30)):
        seconds = _repaint(bench, bench.copy(journal, "screen"), fight, size)
        yield Figure(f"From Enter to the repaint, a fight on a map at {size[0]}x{size[1]}", seconds, most=0.030)


def _median(work, counts, goal):
    keys = statistics.median(count.keys for count in counts)
    return Figure(f"Keystrokes for {work} (median of {len(counts)})", keys, most=goal, unit="keys")


# Keystrokes


def keystrokes(folder, demo, called, letters=1):
    """For each action of a demo, the keys of its short form. Played on the screen, that must do what the line does."""
    with (
        Campaign.create(folder / f"{demo}-{called}-{letters}-long.footfall", seed=1) as long,
        Campaign.create(folder / f"{demo}-{called}-{letters}-short.footfall", seed=1) as short,
        chdir(Path(demos.__file__).parent),  # where a demo's map is
    ):
        session = TableSession(short)
        for line in (line.text for line in lines_of(demo_script(demo))):
            line = _with_totals(long, line) if called else line
            shorthand, encounter = session.view.shorthand, session.view.status.encounter
            verb, in_a_fight = shorthand.opened(line)[1].verb, bool(encounter and encounter.order)
            is_routine = verb.name not in _NOT_ROUTINE if in_a_fight else verb.when == "in play"
            key = next((key for key, answer in session.answers.items() if line.endswith(answer)), None)
            typed = key or _shortened(shorthand, line, letters) if is_routine else line
            session.enter(typed)
            assert session.view.story[-1].events == long.do(line).events, (line, typed)
            if is_routine:
                yield Count(verb.name, 1 if key else len(typed) + 1, in_a_fight)


def _with_totals(campaign, line):
    """Rewrite a line to give each roll's total, in place of its faces."""

    def totals(text):
        return [event.total for event in campaign.run(text, dry_run=True).steps[0].events if isinstance(event, Rolled)]

    if amount := re.fullmatch(r"((?:hurt|heal) .*) \S+ dice=\S+", line):
        return f"{amount[1]} {totals(line)[0]}"
    for faces in re.findall(r"(?<=[ .])dice=\S+", line):
        wanted, calls = totals(line), (re.sub(rf"{faces}(?!\S)", f"roll={n}", line, count=1) for n in range(60))
        line = next((call for call in calls if _gives(totals, call) == wanted), line)
    return line


def _gives(function, argument):
    with suppress(Refusal):
        return function(argument)


def _shortened(shorthand, line, letters):
    """Cut each word in turn to its shortest form that gives the same command, keeping at least `letters` letters."""

    def meaning(text):
        command = parse(shorthand.whole(text), shorthand.board, shorthand.lexicon, 0)[0]
        command.dice = {slot: _initials(given) for slot, given in command.dice.items()}
        return command

    words, wanted = [word.raw for word in split(line)], meaning(line)
    for index in [*range(len(words))] * 2:
        for form in sorted(_forms(words[index]), key=len):
            if form.isalpha() and len(form) < min(letters, len(words[index])):
                continue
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
    """Shorten typed faces to their initials, so that `hit,hit,blank` is `hhb`."""
    return "".join(face[0] for face in given.split(",")) if re.fullmatch(r"[a-z]+(,[a-z]+)+", str(given)) else given


# Repainting


def _repaint(bench, journal, lines, size):
    """Time the real program on a terminal, from Enter until the new entry's number has been drawn."""
    with Campaign.open(journal) as campaign:
        newest = campaign.status().entry
    times = []
    with _terminal(FOOTFALL, "play", "-j", journal, size=size) as terminal:
        _wait_for(terminal, f"#{newest} ")
        time.sleep(bench.size(2, 0))  # for the process behind the odds to start
        for number, line in enumerate(lines * bench.size(6, 1), newest + 1):
            os.write(terminal, line.encode())
            while select.select([terminal], [], [], bench.size(0.3, 0.02))[0]:
                os.read(terminal, 1 << 16)
            start = time.perf_counter()
            os.write(terminal, b"\r")
            _wait_for(terminal, f"#{number} ")
            times.append(time.perf_counter() - start)
    return statistics.median(times)


@contextmanager
def _terminal(*command, size):
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": str(size[0]), "LINES": str(size[1])}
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
