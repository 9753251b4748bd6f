import sqlite3
from contextlib import closing

from footfall.engine import Campaign
from footfall.journal.journal import Journal
from footfall.projections.board import Board
from footfall.projections.history.replay import SNAPSHOT_EVERY, board_at, fold_entry, replay, visit

LONG_SCENE = ["start Vault rules=tokens", "add pc Vex", "track Vex steps=0", *["set Vex steps+=1"] * 3 * SNAPSHOT_EVERY]


def steps_at(path, entry):
    with Campaign.open(path) as fresh:
        return fresh.status(at=entry).pieces["Vex"].pools["steps"].value


def test_every_entry_of_a_long_encounter_replays_to_its_own_board(table):
    table.given(*LONG_SCENE)

    entries = range(3, len(LONG_SCENE) + 1)

    assert [steps_at(table.campaign.path, entry) for entry in entries] == [entry - 3 for entry in entries]


def test_a_snapshot_that_was_tampered_with_is_passed_over(table):
    table.given(*LONG_SCENE)
    with sqlite3.connect(table.campaign.path) as connection:
        assert connection.execute("UPDATE snapshots SET board = replace(board, 'Vex', 'Hex')").rowcount == 3
    connection.close()

    assert steps_at(table.campaign.path, len(LONG_SCENE)) == 3 * SNAPSHOT_EVERY


def test_a_replay_follows_its_own_branch_through_interleaved_entries(table):
    campaign = table.given(*LONG_SCENE[:3]).campaign
    campaign.branch("tens")
    for _ in range(4):
        for branch, step in (("main", 1), ("tens", 10)):
            campaign.switch(branch)
            table.given(*[f"set Vex steps+={step}"] * 35)

    assert {name: steps_at(campaign.path, head) for name, head in campaign.branches().items()} == {
        "main": 140,
        "tens": 1400,
    }


def passers_by(count):
    visits = (line for n in range(count) for line in (f"add npc Walker{n}", f"remove Walker{n}"))
    return ["start Market rules=none", *visits]


def test_pieces_that_come_and_go_grow_the_file_in_proportion(tmp_path):
    sizes = []
    for count in (400, 3200):
        with Campaign.create(tmp_path / f"{count}.footfall") as campaign:
            campaign.run("\n".join(passers_by(count)), tell=0)
            sizes.append(campaign.path.stat().st_size)

    assert sizes[1] < 9 * sizes[0]


def test_a_board_between_sparse_snapshots_is_that_of_a_whole_replay(table):
    campaign = table.given(*passers_by(900)).campaign

    with closing(Journal.open(campaign.path)) as journal:
        assert len(journal.database.rows("SELECT entry FROM snapshots")) < 10
        for entry in (*range(1, 1802, 75), 400, 600, 800, 1200, 1599, 1600):
            assert board_at(journal, entry) == replay(journal, journal.entries.lineage(entry), Board())
    assert campaign.audit().replays.ok


def test_scattered_entries_are_visited_with_the_boards_that_each_has_alone(table):
    campaign = table.given(*LONG_SCENE[:150], "start Inn rules=alert", *LONG_SCENE[3:40]).campaign
    campaign.branch("aside", at=20)
    table.given(*["set Vex steps+=10"] * 30)

    with closing(Journal.open(campaign.path)) as journal:
        entries = map(journal.entries.get, range(2, campaign.status().entry, 7))
        for entry, board in visit(journal, entries):
            assert board == board_at(journal, entry.parent)
            fold_entry(board, entry, entry.decode_events())
