"""Replay, bulk append and one durable commit."""

import gc
import sqlite3
from random import Random

import msgspec

from footfall.engine import Campaign
from footfall.engine.play.writer import Writer
from footfall.journal.entries import ROOT
from footfall.journal.journal import Journal
from footfall.projections.board import Board
from footfall.projections.board.status import status_of
from footfall.projections.history.replay import board_at, replay
from harness import Figure
from peer import Peer, twin_of
from scripts import campaign_script

COMMITS = 500


def measure(bench):
    journal = Journal.open(bench.journal("season", lambda: campaign_script(bench.size(120, 4), bench.size(300, 40))))
    lineage = journal.entries.lineage(journal.operations.current().head)
    entries = [(e.line, e.decode_command(), e.decode_events()) for e in journal.entries.read(lineage)]
    twins = [twin_of(event) for *_, events in entries for event in events]

    gc.disable()  # the peer makes many more objects than we do, and would pay for every collection

    def clear():
        for path in bench.folder.glob("scratch.*"):
            path.unlink()

    def peer_appends():
        peer = Peer(bench.folder / "scratch.db")
        peer.append(twins)
        peer.close()

    stored, written, theirs = bench.race(
        [lambda: _store(bench, entries), lambda: _write(bench, entries), peer_appends], before=clear
    )
    yield Figure("Bulk append: encode, hash and store", stored, "eventsourcing", theirs, 1 / 2)
    yield Figure("The same, also read back, folded and indexed", written, "eventsourcing", theirs)

    peer = Peer(bench.folder / "scratch.db")
    assert status_of(peer.replay(), "") == status_of(replay(journal, lineage, Board()), "")
    works = [lambda: replay(journal, lineage, Board()), peer.replay, peer.replay_changes]
    ours, theirs, theirs_skipping = bench.race(works, repeat=25)
    yield Figure(f"Replay of {len(twins):,} events in all four systems", ours, "eventsourcing", theirs, 1 / 5)
    yield Figure(
        "The same, the peer skipping events that change nothing", ours, "eventsourcing", theirs_skipping, 1 / 5
    )
    peer.close()
    journal.close()
    gc.enable()
    yield from _one_commit(bench)


def _store(bench, entries):
    with Journal.building(bench.folder / "scratch.footfall") as journal:
        rows, encode = [ROOT], msgspec.json.encode
        for number, (line, command, events) in enumerate(entries, 1):
            content = ("", line, encode(command).decode(), encode(events).decode())
            rows.append(rows[-1].child(number, rows[-1].hash, content, False))
        journal.entries.add(rows[1:])


def _write(bench, entries):
    with Journal.building(bench.folder / "scratch.footfall") as journal:
        writer = Writer(journal, ROOT, Board(), Random())
        for entry in entries:
            writer.write(*entry)
        writer.flush()


def _one_commit(bench):
    bare = sqlite3.connect(bench.folder / "bare.db", isolation_level=None)
    bare.executescript("PRAGMA page_size=8192; PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON; CREATE TABLE lines (a)")

    def floor():
        bare.execute("BEGIN IMMEDIATE")
        bare.execute("INSERT INTO lines VALUES (?)", ["x" * 500])
        bare.execute("COMMIT")

    journal = Journal.open(bench.copy(bench.evening(), "commits"))
    last = journal.entries.get(journal.operations.current().head)
    line, board = (last.line, last.decode_command(), last.decode_events()), board_at(journal, last.number)
    writer = Writer(journal, last, board, Random())

    def commit():
        with journal.transaction():
            writer.write(*line)
            writer.flush()
            journal.operations.record("append", "main", writer.head.number)

    with Campaign.open(bench.copy(bench.evening())) as campaign:
        stored, ours, theirs = bench.race([commit, lambda: campaign.do("Vex roll 1d20"), floor], repeat=COMMITS)
    bare.close()
    journal.close()
    yield Figure("One durable commit: an entry, its index and its operation", stored, "bare sqlite3", theirs, 1.3)
    yield Figure("A whole `Campaign.do`: also parsed, decided and told", ours, "bare sqlite3", theirs)
