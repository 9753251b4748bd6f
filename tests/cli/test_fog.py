"""Fog on the terminal's map."""

import io
from textwrap import dedent

from rich.console import Console

from footfall.cli.terminal.render.map.draw import draw_map

HOUSE = (
    *("start House rules=none", "map 6x2", "wall 2,0 2,2", "wall 4,0 4,2", "door 2,0 2,1", "area shadow 5,0"),
    *("add pc Vex at=1,0", "add npc Cook at=3,1"),
)


def drawn(table, **options):
    console = Console(file=io.StringIO(), width=60)
    console.print(draw_map(table.campaign.status(**options), 60))
    return console.file.getvalue()


def test_the_gm_is_told_that_play_has_not_begun(table):
    table.given(*HOUSE)
    assert "until play begins" in table.footfall("status")
    assert "?" not in drawn(table)

    table.when("begin")

    assert "until play begins" not in table.footfall("status")


def test_the_gms_map_marks_what_is_unseen(table):
    table.given(*HOUSE, "Vex open", "Vex close")

    assert drawn(table).startswith(
        dedent("""\
            0   1   2   3   4   5
                  ╷       ╷
        0   ·  Ve ║D1   · │ ?  ░?░
                  │       │
        1   ·   · │ ·  Co │ ?   ?
        """)
    )
    assert "? unseen by the party" in drawn(table)


def test_players_have_what_they_see_what_they_remember_and_nothing_else(table):
    table.given(*HOUSE, "Vex open", "Vex close", "Cook move to=2,0")

    assert drawn(table, players=True) == dedent("""\
            0   1   2   3   4   5
                  ╷       ╷
        0   ·  Ve ║ .   . │
                  │       │
        1   ·   · │ .   ? │
                  ╵       ╵
        Ve Vex 1,0
        ║ closed door   . out of sight   ? last seen
        """)
