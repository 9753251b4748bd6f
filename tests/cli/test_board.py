"""The plain board of `status`."""

import pytest
from rich.cells import cell_len

from full_table import FIGHT, PARTY, full_table

BRAWL = (
    *("start Brawl rules=none", "add pc Vex hp=12", "add npc Thug x2 hp=10", "add npc Tobin ally hp=4"),
    *("Vex init roll=17", "all Thug init t1.roll=12 t2.roll=3", "next", "track Vex temp=3", "give Vex Arrow x20"),
    *("mark Vex poisoned for=3r", "secret mark Vex cursed", "hurt t1 10", "hurt t2 6", "mark t2 drunk for=90m"),
)


def board(table, *arguments):
    return [" ".join(line.split()) for line in table.footfall("status", *arguments).splitlines()]


def test_the_gm_has_the_order_the_numbers_and_the_time_left(table):
    assert board(table.given(*BRAWL)) == [
        "Brawl · round 1 · entry 14",
        "",
        "Turn order",
        "» Vex (17) · Thug 1 (12) · next: Thug 2 (3)",
        "Party",
        "»Vex hp 12/12 temp 3 · poisoned until round 4 · cursed [secret] · has Arrow x20",
        "Allies",
        "Tobin hp 4/4 ally",
        "NPCs",
        "Thug 1 hp 0/10 down",
        "Thug 2 hp 4/10 drunk for 1 hour and 30 minutes",
    ]


def test_players_have_a_word_for_an_npcs_wounds(table):
    assert board(table.given(*BRAWL), "--players")[3:] == [
        "» Vex · Thug 1 · next: Thug 2",
        "Party",
        "»Vex hp 12/12 temp 3 · poisoned · has Arrow x20",
        "Allies",
        "Tobin unhurt ally",
        "NPCs",
        "Thug 1 down",
        "Thug 2 badly hurt drunk",
    ]


def test_the_gm_is_told_that_players_have_no_map_until_play_begins(table):
    notice = "Players have no map until play begins"
    table.given("start Hall rules=none", "map 6x3", "add pc Vex at=0,0")
    assert [notice in table.footfall("status", *who) for who in ([], ["--players"])] == [True, False]

    table.given("Vex move 1,1")
    assert notice not in table.footfall("status")


def test_players_have_where_an_npc_was_last_seen(table):
    table.given("start Hall rules=none", "map 6x3", "wall 3,0 3,3", "add pc Vex at=0,0", "add npc Guard at=2,1")
    table.given("round", "place Guard 5,1")

    assert "Guard at 5,1 · out of sight" in board(table)
    assert board(table, "--players")[2:6] == ["Party", "Vex at 0,0", "Last seen", "Guard at 2,1"]


@pytest.mark.parametrize("columns", [40, 80, 140])
def test_nothing_is_cut_short_at_any_width(table, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    shown = table.given(*full_table("tokens"), *FIGHT[:11]).footfall("status")
    words = " ".join(shown.split())

    assert max(map(cell_len, shown.splitlines())) <= columns
    assert all(f"{name} hp " in words for name in PARTY)
    assert "…" not in shown


def test_each_piece_has_its_room(table):
    table.given("start Inn rules=none", "map 6x3", "wall 3,0 3,3", "room Kitchen 0,0", "add pc Vex at=1,1")

    assert "Vex in the Kitchen at 1,1" in board(table)
