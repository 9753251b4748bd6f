"""What is in view at a real table's size, under every system."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from footfall.cli.terminal.render.fitting import clipped, shortened, wrapped
from footfall.cli.terminal.screen.panes import Panes
from footfall.cli.terminal.screen.replies import Replies
from footfall.engine.rules.registry import system_names
from footfall.engine.session import TableSession
from footfall.journal import events as ev
from full_table import FIGHT, PARTY, full_table

SIZES = [(100, 30), (80, 24)]
CHANGES = (ev.PoolChanged, ev.StateChanged, ev.ConditionChanged, ev.MeterMoved, ev.TurnBegan, ev.RoundBegan)
MAP_ROW = re.compile(r"(?<!\S)(\d+) ([ │║┆_].{47}[ │_])$")


class Screen:
    def __init__(self, table, size):
        self.session, self.replies = TableSession(table.campaign), Replies()
        self.panes, self.size = Panes(self.session, self.replies), size

    def enter(self, line):
        self.replies.clear()
        self.replies.show(reply := self.session.enter(line))
        return reply

    @property
    def rows(self):
        rows = self.panes.rows(self.size[0], self.size[1] - 3)
        rows = ["".join(segment.text for segment in row) for row in rows]
        assert [cell_len(row) for row in rows] == [self.size[0]] * (self.size[1] - 3)
        return rows

    @property
    def squares(self):
        """The character on each square that is drawn, for a map of 24x14 at two columns a square."""
        found = filter(None, map(MAP_ROW.search, self.rows))
        return {(x, int(row[1])): mark for row in found for x, mark in enumerate(row[2][1::2])}

    @property
    def words(self):
        """The rows run together: whole, and then as far as each width that the column beside the map can have."""
        rows = self.rows
        return " ".join(
            " ".join(row[: index_at(row, width)] for width in (self.size[0], 47, 27) for row in rows).split()
        )


def cell_of(rows, name):
    """A PC's row and those that continue it, as far as the next column."""
    y, found = next((y, m) for y, row in enumerate(rows) if (m := re.search(rf"{name[:4]}[^·]*? hp \d", row)))
    left = 40 if cell_len(rows[y][: found.start()]) >= 40 else 0
    width = 40 if any(row.count(" hp ") > 1 for row in rows[:3]) else 47 if cell_len(rows[y]) == 100 else 80
    cells = [row[index_at(row, left) : index_at(row, left + width)] for row in rows[y:]]
    more = next(index for index, cell in enumerate([*cells[1:], "x"], 1) if not cell.startswith("    "))
    return " ".join(" ".join(cells[:more]).split())


def index_at(row, column):
    return len(set_cell_size(row, column))


def check_vitals(screen):
    status, rows = screen.session.view.status, screen.rows
    for name in PARTY:
        cell, piece = cell_of(rows, name), status.pieces[name]
        assert f"hp {piece.pools['hp'].value}/128" in cell
        assert [condition for condition in piece.conditions if condition not in cell] == [], cell
    if status.encounter.turn:
        assert f"{status.encounter.turn}'s turn · next: {status.encounter.up_next}" in screen.words


def check_legend(screen):
    squares, words = screen.squares, screen.words
    for name, piece in screen.session.view.status.pieces.items():
        if piece.at in squares:
            assert f"{squares[piece.at]} {name[:7]}" in words


@pytest.mark.slow
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("rules", system_names())
def test_the_party_the_turn_the_labels_and_every_change_are_in_view(table, rules, size):
    screen = Screen(table.given(*full_table(rules)), size)
    # On the smaller screen, the table of who is hidden from whom takes three of the map's rows.
    assert len(screen.squares) == 24 * (11 if (rules, size) == ("pf2e", (80, 24)) else 14)
    for line in FIGHT:
        step = screen.enter(line)

        check_vitals(screen)
        check_legend(screen)
        words = screen.words
        assert ("G1 G2 G3" in words) == (rules == "pf2e"), line
        assert [beat.text for beat in step.beats if isinstance(beat.event, CHANGES) and beat.text not in words] == []


@pytest.mark.parametrize("size", SIZES)
def test_wounded_npcs_keep_their_numbers_and_the_map_most_of_its_rows(table, size):
    screen = Screen(table.given(*full_table("tokens"), *FIGHT[:14]), size)

    assert all(re.search(rf"Guard {number} (hp )?7/11", screen.words) for number in (1, 2, 3))
    assert len(screen.squares) >= 24 * (14 if size == (100, 30) else 10)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("map_size", ["large", "hidden"])
@pytest.mark.parametrize("line", ["note A bell rings.", "help", "status", "why Vex"])
def test_no_reply_and_no_size_of_map_hides_the_party_or_the_turn(table, size, map_size, line):
    screen = Screen(table.given(*full_table("none"), *FIGHT[:14]), size)
    screen.panes.map_size = map_size
    screen.enter(line)

    assert all(text in screen.words for text in ("hp 9/128", "hp 0/128", "poisoned", "prone", "Guard 1's turn"))


def test_changes_that_no_frame_could_hold_are_paged_under_the_party(table):
    screen = Screen(table.given("start Siege rules=none", "add pc Vex hp=9", "add npc Rat x120 hp=2"), (80, 24))
    screen.enter("hurt npcs 5")

    pages = []
    for _ in range(12):
        pages.append(screen.rows)
        screen.panes.scroll_reply(1)

    assert all("hp 9/9" in page[1] for page in pages)
    told = " ".join(dict.fromkeys(row.strip() for page in pages for row in page[3:]))
    assert [number for number in range(1, 121) if f"Rat {number} goes down." not in told] == []


def test_a_crowd_crops_the_map_until_its_labels_fit(table):
    table.given("start Riot rules=none", "map 24x14", "add pc Vex at=0,7", "add npc Rioter x40")
    screen = Screen(table.given(*(f"place r{n} {n % 20 + 2},{n % 14}" for n in range(1, 41))), (80, 24))

    labels = [mark for mark in screen.squares.values() if mark.isalpha()]

    assert labels
    assert [label for label in labels if not re.search(rf"{label} (Vex|Rio\S+ \d+)", screen.words)] == []


@pytest.mark.parametrize("size", [(1, 4), (9, 5), (20, 6), (40, 12), (60, 20), (79, 23), (120, 40), (200, 60)])
def test_any_terminal_is_filled_exactly(table, size):
    screen = Screen(table.given(*full_table("tokens"), *FIGHT), size)
    for screen.panes.map_size in ("beside", "large", "hidden"):
        assert len(screen.rows) == size[1] - 3


def test_the_gm_is_told_that_players_have_no_map_until_play_begins(table):
    screen = Screen(table.given(*full_table("none")), (80, 24))
    assert (bool(screen.rows), screen.panes.key.plain[:20]) == (True, "Players have no map ")

    screen.enter("Vex move 3,7")
    assert (bool(screen.rows), "Players" in screen.panes.key.plain) == (True, False)


@given(st.lists(st.sampled_from(["hp", "128/128", "4,12", "山田", "é", "17", "Guard"]), max_size=6), st.integers(0, 30))
def test_a_number_is_never_cut_short(words, width):
    text = " ".join(words)
    for short in (clipped(Text(text), width).plain, shortened(text, width)):
        assert cell_len(short) <= width
        assert set(re.findall(r"\d[\d,/]*", short)) <= set(words)


@given(st.text("ab1 山\u0301,", max_size=60), st.integers(4, 30))
def test_wrapping_loses_nothing_and_keeps_within_the_width(text, width):
    lines = [line.plain for line in wrapped(Text(text), width)]

    assert max(map(cell_len, lines), default=0) <= width
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_a_number_stays_on_the_line_of_its_name():
    assert [line.plain for line in wrapped(Text(" seen by Guard 12 too"), 15)] == [" seen by", " Guard 12 too"]
