"""The boards show who is hidden from whom."""

import re

import pytest

from footfall.cli.terminal.render.board import pieces
from footfall.cli.terminal.render.frame.layout import FrameLayout

PCS = ("Vex", "Orn", "Ila", "Tam", "Bryn", "Sable")
ROOM_AT_80_BY_24 = 21


def full_table(table, *, on_map=False, guards=12):
    table.given("start Crypt rules=pf2e", *["map 20x12", "wall 8,0 8,12"] * on_map)
    table.given(*(f"add pc {name} hp=20 concealed" + f" at=0,{y}" * on_map for y, name in enumerate(PCS)))
    table.given(f"add npc Guard x{guards}", *(f"place g{n + 1} 9,{n}" for n in range(guards * on_map)))
    table.given("set Vex known_by.g1=observed known_by.g2=hidden", f"set Sable known_by.g{guards}=undetected")
    return table.given("mark Orn frightened for=2r").campaign.status()


def marks(lines, pc):
    """What stands under each NPC's label in the PC's row."""
    found, columns = {}, {}
    for line in lines:
        if labels := {label[0]: label.start() for label in re.finditer(r"\bG\d+\b", line)}:
            columns = labels
        elif pc in line.split()[:2]:
            found |= {label: line[column] for label, column in columns.items()}
    return {label: mark for label, mark in found.items() if mark != "·"}


@pytest.mark.parametrize("on_map", [False, True], ids=["without a map", "on a map"])
def test_the_screen_has_every_pair_of_6_pcs_and_12_npcs_at_80_by_24(table, on_map):
    status = full_table(table, on_map=on_map)

    rows = FrameLayout(status, list(table.campaign.log(last=3)), 80).frame(ROOM_AT_80_BY_24).rows
    lines = ["".join(segment.text for segment in row) for row in rows]

    assert len(lines) == ROOM_AT_80_BY_24
    assert [marks(lines[:9], pc) for pc in ("Vex", "Orn", "Sable")] == [{"G1": "O", "G2": "H"}, {}, {"G12": "U"}]
    assert any("frightened" in line for line in lines)


@pytest.mark.parametrize(("width", "guards"), [(100, 12), (40, 12), (24, 12), (80, 40)])
def test_the_whole_board_has_all_who_know_something_at_any_width(table, width, guards):
    status = full_table(table, guards=guards)

    lines = [line.plain for line in pieces(status, width)]

    assert max(map(len, lines)) <= width
    assert (marks(lines, "Vex"), marks(lines, "Sable")) == ({"G1": "O", "G2": "H"}, {f"G{guards}": "U"})


def test_players_get_no_such_table(table):
    full_table(table)

    shown = table.footfall("status", "--players")

    assert "observed" in shown
    assert [word for word in ("G1", "idden", "ndetected", "unnoticed") if word in shown] == []
