"""Trials under faults. The tests run each in a quick form, and `history.py` runs them in full.

Each returns a count of what happened, and fails an assertion if a promise is broken.
"""

import multiprocessing
import os
import sqlite3
import time
from collections import Counter
from contextlib import suppress
from itertools import count, islice, repeat
from pathlib import Path
from random import Random

from footfall.engine import Campaign, FootfallError

KILLS_PER_JOURNAL = 20
_MOST_STATEMENTS = 120


def _processes():
    """A context that forks with Footfall loaded, if it can, since starting Python takes longer than a trial."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["footfall.engine", "footfall.engine.history.amend.apply", "footfall.engine.rules.none"]
    )
    return context


def lines_in(campaign):
    return [step.line for step in campaign.log()]


# Kills


def _step(number, lines):
    """The write to make, and the lines that it leads to: one line, a script, an amend or an undo."""
    new = [f"note {number} {part} {'x' * (number % 7 * 900)}".strip() for part in "abc"]
    match number % 6:
        case 1:
            return lambda campaign: campaign.run("\n".join(new)), [*lines, *new]
        case 3 if lines:
            return lambda campaign: campaign.amend(f"{campaign.status().entry} {new[0]}"), [*lines[:-1], new[0]]
        case 5 if lines:
            return lambda campaign: campaign.undo(), lines[:-1]
        case _:
            return lambda campaign: campaign.do(new[0]), [*lines, new[0]]


def _write_until_killed(path, first, last_statement, pipe):
    connect, statements = sqlite3.connect, repeat(None)

    def connect_and_count(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda _: next(statements) == last_statement and os._exit(1))
        return connection

    sqlite3.connect = connect_and_count  # a campaign connects again when its file changes
    with Campaign.open(path) as campaign:
        lines, statements = lines_in(campaign), count(1)
        pipe.send(None)
        for number in count(first):
            write, lines = _step(number, lines)
            write(campaign)
            pipe.send(number)


def _rollback_file_time(path):
    """When the rollback file was last written.

    SQLite makes it at a transaction's first write. One from an earlier kill can stay until the next.
    """
    file = Path(f"{path}-journal")
    return file.stat().st_mtime_ns if file.exists() else None


def kills(folder, times, seed):
    """Half the writers die just before a chosen SQL statement. Half are killed at a random moment, as in a commit."""
    rng, context, seen = Random(seed), _processes(), Counter()
    for trial in range(times):
        if trial % KILLS_PER_JOURNAL == 0:
            path, lines, number = folder / f"killed-{trial}.footfall", [], 0
            Campaign.create(path).close()
        left_over = _rollback_file_time(path)
        ours, theirs = context.Pipe(duplex=False)
        last_statement = rng.randint(1, _MOST_STATEMENTS) if trial % 2 else 0
        writer = context.Process(target=_write_until_killed, args=(path, number, last_statement, theirs))
        writer.start()
        theirs.close()
        ours.recv()
        if not last_statement:
            time.sleep(rng.uniform(0, 0.04))
            writer.kill()
        writer.join()
        with suppress(EOFError, BrokenPipeError), ours:
            while True:
                number = ours.recv()
                lines, number = _step(number, lines)[1], number + 1
                seen["acknowledged"] += 1
        seen["inside a transaction"] += _rollback_file_time(path) not in (None, left_over)
        with Campaign.open(path) as campaign:
            found = lines_in(campaign)
            if found != lines:  # it was killed after its commit, and before it reported that
                lines, number = _step(number, lines)[1], number + 1
                seen["committed, unacknowledged"] += 1
            assert found == lines, f"kill {trial}"
            assert campaign.audit().damage is None, f"kill {trial}"
        seen["kills"] += 1
    return seen


# Writers


def _write_lines(path, writer, lines, together):
    with Campaign.open(path) as campaign:
        together.wait()
        for line in range(lines):
            campaign.do(f'set count+=1 because="{writer}.{line}"')


def writers(folder, processes, lines):
    """Each line adds 1 to a meter, so its event shows the state that it was decided against."""
    path, context = folder / "writers.footfall", _processes()
    with Campaign.create(path) as campaign:
        campaign.do("track count=0")
        together = context.Barrier(processes)
        team = [context.Process(target=_write_lines, args=(path, n, lines, together)) for n in range(processes)]
        for writer in team:
            writer.start()
        audits = 0
        while any(writer.is_alive() for writer in team):
            assert campaign.audit().damage is None
            audits += 1
        assert [writer.exitcode for writer in team] == [0] * processes
        steps = list(islice(campaign.log(), 1, None))
        reasons = [step.events[0].because for step in steps]
        for writer in range(processes):
            assert [r for r in reasons if r.startswith(f"{writer}.")] == [f"{writer}.{n}" for n in range(lines)]
        assert [(step.events[-1].before, step.events[-1].after) for step in steps] == [
            (n, n + 1) for n in range(processes * lines)
        ]
        assert campaign.audit().rules_agree.ok
    return Counter({"lines": len(steps), "audits meanwhile": audits})


# Damage


def played(path, rounds=6):
    """A journal with two encounters, a secret, a long note, a what-if, an amend and an undo."""
    with Campaign.create(path, seed=1) as campaign:
        campaign.run("add pc Vex\nstart Vault rules=alert\nadd npc G1\nsecret add npc Spy\ngive Vex Ring")
        campaign.run(f"note {'long ' * 1900}\n" + "Vex sneak past G1 roll=12\nround\nnote rain\n" * rounds)
        campaign.branch("greedy")
        campaign.run("Vex act past G1 roll=1\nnote caught")
        campaign.switch("main")
        campaign.run("start Roof rules=tokens\nadd npc Dog like=G1\nVex sneak past Dog roll=5\nround\nVex other")
        campaign.amend(f"{campaign.status().entry - 2} roll=4")
        campaign.run("reveal 4\nnote dawn")
        campaign.undo()
    return path


def _exported(campaign):
    campaign.export(campaign.path.with_suffix(".jsonl"))
    return campaign.path.with_suffix(".jsonl").read_bytes()


def _then_status(change):
    return lambda campaign: change(campaign) and campaign.status()


COMMANDS = {
    "status": Campaign.status,
    "status --players": lambda campaign: campaign.status(players=True),
    "status --at": lambda campaign: campaign.status(at=8),
    "log": lambda campaign: [step.json() for step in campaign.log()],
    "why": lambda campaign: campaign.why(7),
    "recap": Campaign.recap,
    "diff": lambda campaign: campaign.diff("main", "greedy"),
    "tree": Campaign.tree,
    "export": _exported,
    "redo": _then_status(Campaign.redo),
    "do": _then_status(lambda campaign: campaign.do("set Vex tokens=1")),
    "amend": _then_status(lambda campaign: campaign.amend("5 give Vex Key")),
    "undo": _then_status(Campaign.undo),
    "switch": _then_status(lambda campaign: campaign.switch("greedy")),
}


def _answers(path):
    """Each command's answer, or its error. Writes build on each other, so they end at the first that fails."""
    answers = {}
    with suppress(FootfallError), Campaign.open(path, seed=1) as campaign:
        answers["audit"] = campaign.audit().damage is None
        for name, command in COMMANDS.items():
            try:
                answers[name] = command(campaign)
            except FootfallError as error:
                assert error.cause and error.hint
                if name in ("redo", "do", "amend", "undo"):
                    break
    return answers


def _entries(path):
    with Campaign.open(path) as campaign:
        return {row[0]: row[1:] for row in campaign._journal.database.rows("SELECT number, line, events FROM entries")}


class Damaging:
    """Tries damaged copies of one journal against the answers of the sound one."""

    def __init__(self, folder):
        self.sound = played(folder / "sound.footfall").read_bytes()
        self._path, self._recovered = folder / "damaged.footfall", folder / "recovered.footfall"
        self._path.write_bytes(self.sound)
        self._entries, self._right = _entries(self._path), _answers(self._path)
        assert self._right.keys() == {"audit", *COMMANDS}
        self.seen = Counter()

    def flips(self, times, seed):
        """Most of a small file is empty space, so most flips aim at bytes in use, and many at the pages' headers."""
        rng, size = Random(seed), int.from_bytes(self.sound[16:18])
        used = [at for at, byte in enumerate(self.sound) if byte]
        headers = [at for at in range(len(self.sound)) if at % size < (120 if at < size else 24)]
        for _ in range(times):
            at = rng.choice(rng.choice((used, used, headers, range(len(self.sound)))))
            mask = rng.choice((1 << rng.randrange(8), 255))
            self.check(self.flipped(at, mask), f"byte {at} ^ {mask}")
        return self.seen

    def flipped(self, at, mask=255):
        return self.sound[:at] + bytes([self.sound[at] ^ mask]) + self.sound[at + 1 :]

    def cuts(self, times, seed):
        for length in Random(seed).sample(range(len(self.sound)), times):
            self.check(self.sound[:length], f"cut at {length}")
        return self.seen

    def check(self, data, what):
        try:
            self._path.write_bytes(data)
            self._check_recovery(data)
            answers = _answers(self._path)
            clean = answers.pop("audit", False)
            wrong = [name for name in answers if answers[name] != self._right[name]]
            assert not wrong, wrong
        except Exception as error:
            error.add_note(what)
            raise
        self.seen["files"] += 1
        self.seen["audited as damaged"] += not clean

    def _check_recovery(self, data):
        self._recovered.unlink(missing_ok=True)
        try:
            recovery = Campaign.recover(self._path, self._recovered)
        except FootfallError:
            assert len(data) < len(self.sound), "no flipped byte may stop it"
            assert not self._recovered.exists()
            return
        assert self._path.read_bytes() == data
        with Campaign.open(self._recovered) as campaign:
            assert campaign.audit().damage is None
            for branch in campaign.branches():
                assert len(list(campaign.log(branch=branch))) <= recovery.kept
                campaign.status(branch=branch)
            campaign.tree()
            campaign.recap()
        kept = _entries(self._recovered)
        assert kept.items() <= self._entries.items() and len(kept) == recovery.kept
        listed = {number for left in recovery.left for number in range(left.first, left.last + 1)}
        assert not listed & kept.keys()
        assert listed | kept.keys() == self._entries.keys() or recovery.end_in_doubt
        self.seen["recovered whole"] += kept == self._entries
