"""What a terminal really shows, through a terminal device and an emulator."""

import os

import pytest

from footfall.cli.terminal.screen.panes import Panes
from footfall.cli.terminal.screen.replies import Replies
from footfall.engine.session import TableSession
from full_table import FIGHT, PARTY, full_table
from terminal import footfall_in_terminal

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="there is no terminal device")]

SIZES = [(100, 30), (80, 24)]


def drawn_afresh(table, size):
    rows = Panes(TableSession(table.campaign), Replies()).rows(size[0], size[1] - 3)
    return ["".join(segment.text for segment in row).rstrip() for row in rows]


@pytest.mark.parametrize("size", SIZES)
def test_a_row_holds_its_own_numbers_and_nothing_of_the_frame_before(table, size):
    table.given("start Vault rules=tokens", "add pc Orn motivation=1", "track Orn hp=28/28 gold=5 init=17 poisoned=3")
    with footfall_in_terminal("play", "-j", table.campaign.path, size=size) as terminal:
        assert terminal.row_with("▸▸").split()[:3] == ["*Orn", "hp", "28/28"]
        terminal.row_with("F1 help")
        terminal.type("start Inn rules=none\r")

        wanted = " Orn hp 28/28  gold 5 · init 17 · poisoned 3"
        assert terminal.shows(lambda rows: rows[1] == wanted), terminal.rows


@pytest.mark.slow
@pytest.mark.parametrize(("size", "resized"), [SIZES, SIZES[::-1]])
def test_after_each_line_of_a_fight_and_a_resize_it_shows_what_a_fresh_screen_would(table, size, resized):
    table.given(*full_table("tokens"))
    with footfall_in_terminal("play", "-j", table.campaign.path, size=size) as terminal:
        terminal.row_with("F1 help")
        for entry, line in enumerate(
            (*FIGHT, "force Vex sneak to=5,7 roll=9", "close D1"), table.campaign.status().entry + 1
        ):
            terminal.type(f"{line}\r")
            terminal.row_with(f"#{entry} ")

            wanted = drawn_afresh(table, size)
            assert terminal.shows(lambda rows, wanted=wanted: rows[:-3] == wanted), "\n".join(terminal.rows)

        terminal.resize(*resized)
        wanted = drawn_afresh(table, resized)
        assert terminal.shows(lambda rows: rows[:-3] == wanted), "\n".join(terminal.rows)


@pytest.mark.parametrize("size", [*SIZES, (50, 16)])
def test_the_players_screen_fits_its_terminal_and_keeps_the_party_in_view(table, size):
    table.given(*full_table("tokens"), *FIGHT[:10])
    with footfall_in_terminal("status", "--players", "--watch", "-j", table.campaign.path, size=size) as terminal:
        terminal.row_with("prone.")
        table.given("hurt npcs 3", "hurt Orn 2")
        terminal.row_with("to 7 hp")

        shown = "\n".join(terminal.rows)
        assert not terminal.has_scrolled
        assert "hp 7/128" in terminal.row_with("Orn  ")
        assert shown.count("/128") == len(PARTY)
        assert not any(secret in shown for secret in ("Assassin", "8/11", "#"))
