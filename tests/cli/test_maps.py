import io
from textwrap import dedent

import pytest
from rich.cells import cell_len
from rich.console import Console

from footfall.cli.output import console
from footfall.cli.terminal.render.map.draw import draw_grid, draw_map
from support import FIXTURES, in_shell

CELL = (
    *("start Cell rules=tokens fog=off", "map 6x3", "wall 1,0 6,0 6,3 1,3 1,0", "wall 4,0 4,3"),
    *("door 1,1 1,2 open", "door 2,3 3,3", "secret door 4,0 4,1", "area shadow 2,0 3,0", "area cover 0,2"),
    *("add pc Vex at=0,0", "add npc Guard x1", "route g1 3,1 3,2", "secret add npc Spy at=5,2"),
)


def drawn(table, width, *, players=False):
    console = Console(file=io.StringIO(), width=width)
    console.print(draw_map(table.campaign.status(players=players), width))
    return console.file.getvalue()


def on_the_screen(table, width, height=None, *, players=False, watched=True, **options):
    """The grid with the guards' sight, and its rows as text."""
    status = table.campaign.status(players=players)
    grid = draw_grid(status, status.map, width, height, watched=watched, **options)
    return grid, ["".join(segment.text for segment in row) for row in grid.rows]


def test_the_gm_sees_everything(table):
    table.given(*CELL)

    assert drawn(table, 60) == dedent("""\
            0   1   2   3   4   5
              ┌───────────┬───────┐
        0  Ve │ ·  ░░░ ░░░SD3   · │
              │           │       │
        1   · ┆D1   ·  G1 │ ·   · │
              │           │       │
        2  %%%│ ·  D2   ◇ │ ·  Sp*│
              └────═══────┴───────┘
        Ve Vex 0,0   G1 Guard 1 3,1   Sp* Spy 5,2 [secret]
        ║ closed door   ┆ open door   S secret door   ░ shadow
        % cover   ◇ patrol stop
        D1 open by 1,1   D2 closed by 2,2   D3 secret by 4,0
        Guard 1 patrols 3,1 → 3,2
        """)


def test_players_see_wall_for_a_secret_door_and_no_numbers_routes_or_secret_pieces(table):
    table.given(*CELL)

    assert drawn(table, 60, players=True) == dedent("""\
            0   1   2   3   4   5
              ┌───────────┬───────┐
        0  Ve │ ·  ░░░ ░░░│ ·   · │
              │           │       │
        1   · ┆ ·   ·  G1 │ ·   · │
              │           │       │
        2  %%%│ ·   ·   · │ ·   · │
              └────═══────┴───────┘
        Ve Vex 0,0   G1 Guard 1 3,1
        ║ closed door   ┆ open door   ░ shadow   % cover
        """)


def test_the_screen_marks_the_squares_in_a_guards_sight(table):
    _, rows = on_the_screen(table.given(*CELL), 60, players=True)

    assert [row.rstrip() for row in rows if "×" in row] == [
        "0  Ve │ ×  ░×░ ░×░│ ·   · │",
        "1   × ┆ ×   ×  G1 │ ·   · │",
        "2  %%%│ ×   ×   × │ ·   · │",
    ]


def test_windows_have_marks_of_their_own_and_players_see_wall_for_a_secret_one(table):
    table.given("start Shop rules=none fog=off", "map 2x3")
    table.given("window 1,0 1,1", "window 1,1 1,2 open", "secret window 1,2 1,3")

    assert "S secret window" in drawn(table, 60)
    assert drawn(table, 60, players=True) == dedent("""\
            0   1
              ╷
        0   · ╎ ·
              │
        1   · : ·
              │
        2   · │ ·
              ╵
        ╎ closed window   : open window
        """)


def test_a_short_pane_gets_one_row_for_each_square(table):
    table.given(*CELL)

    assert "".join(f"{row.rstrip()}\n" for row in on_the_screen(table, 30, 5, watched=False)[1]) == dedent("""\
           0  1  2  3  4  5
             ________________
        0  Ve│·  ░░ ░░SD3 · │
        1  · ┆D1 ·  G1│·  · │
        2  %%│__═D2_◇_│___s*│
        """)


def test_slanted_and_fractional_walls_are_drawn_where_they_stop_a_step(table):
    table.given("start Gate rules=none", f"map load {FIXTURES / 'maps/gatehouse.dd2vtt'}")

    assert drawn(table, 36) == dedent("""\
           0  1  2  3  4  5  6  7  8  9

        0  ·  ·  ·  ·  ·  ·  ·  ·  ·  ·
             ┌───────────┬─────╮
        1  · │·  ·  ·  · │·  · │·  ·  ·
             │           │     ╰──╮
        2  · │·  ·  ·  · │·  ·  · │·  ·
             │           │        ╰──╮
        3  · │·  ·  ·  · ║D2 ·  ·  · │·
             │           │           │
        4  · │·  ·  ·  · │·  ·  ·  · │·
             │           │  ╭─────╮  ├──╴
        5  · │·  ·  ·  · │· │·  · │· │·
             │           │  ╰──┬──╯  │
        6  · │·  ·  ·  · │·  · │·  · │·
             └──────╌╌───┴─────┴─────┘
        7  ·  ·  ·  D1 ·  ·  ·  ·  ·  ·

        ║ closed door   ╎ closed window
        D1 closed window by 3,7
        D2 closed by 5,3
        """)


def test_a_knocked_out_guard_watches_nothing(table):
    table.given(*CELL, "set g1 state=ko", "remove Spy")

    assert not any("×" in row for row in on_the_screen(table, 60)[1])


def test_a_large_map_is_cropped_around_the_focus_or_else_the_party(table):
    table.given("start Plain rules=none", "map 200x200", "add pc Vex at=150,150", "add npc Guard at=3,3")

    grid, _ = on_the_screen(table, 42, 15)

    assert (grid.cropped, list(grid.labels)) == ("Cropped: 141,144 to 158,156 of 200x200", ["Vex"])
    assert on_the_screen(table, 42, 15, focus="Guard")[0].cropped == "Cropped: 0,0 to 17,12 of 200x200"


@pytest.mark.parametrize("width", [1, 7, 20, 33, 80, 140])
@pytest.mark.parametrize("height", [4, 9, 24, 70])
def test_it_keeps_within_its_room(table, width, height):
    table.given("start Hall rules=none", "map 30x20", "add npc Guard x60", "add pc 忍者 at=1,1", "door 0,0 1,0")
    table.given(*(f"place g{n} {n % 30},{n % 19}" for n in range(1, 61)))

    _, rows = on_the_screen(table, width, height)

    assert len(rows) <= height
    assert max(map(cell_len, [*rows, *drawn(table, width).splitlines()])) <= width


def test_pieces_with_like_names_get_labels_of_their_own(table):
    table.given("start Hall rules=none", "map 4x1", "add pc Vex at=0,0", "add pc Vera at=1,0", "add npc Vel at=2,0")

    assert "Ve Vex 0,0   Vr Vera 1,0   Vl Vel 2,0" in drawn(table, 60)


def test_a_name_is_never_markup(table):
    table.given("start Hall rules=none", "map 2x1", 'add pc "[red]Vex" at=0,0')

    assert "[red]Vex 0,0" in drawn(table, 60)


def test_status_draws_the_map(table):
    table.given(*CELL)

    assert drawn(table, console().width) in table.footfall("status")


CHAPEL = ("start Chapel rules=none fog=off", f"map load {FIXTURES / 'maps/chapel.txt'}", "add pc Vex at=1,1")


def test_a_drawing_has_solid_walls_with_its_doors_in_them_and_its_rooms_named(table):
    table.given(*CHAPEL, "add npc Verger", "route Verger Nave Vestry")

    assert drawn(table, 72) == dedent("""\
            0   1   2   3   4   5   6   7   8   9  10  11  12  13  14  15  16

        0  ███████████████████████████████████████████████████████████████████
           ███             ███                             ███             ███
        1  ███ Ve  Vestry  ███  ·   ·   ·   ·   ·   ·   ·  ███  Reliquary  ███
           ███             ███                             ███             ███
        2  ███  ·   ◇   ·   ║  D1   ·   ·  Vr   Long Nave   S  D2   ·   ·  ███
           ███             ███                             ███             ███
        3  ███ ░░░ ░░░  ·  ███  ·   ·   ·   ·   ·   ·   ·  ███  ·   ·   ·  ███
           ███             ███                             ███             ███
        4  ████████╌╌╌█████████████LLL████████████████████████████████████████

        5   ·   ·  D3   Graveyard  D4   ·   ·   ·   ·   ·   ·   ·   ·   ·   ·

        6   ·   ·   ·   ·  %%% %%%  ·   ·   ·   ·   ·   ·   ·   ·   ·   ·   ·

        Ve Vex 1,1   Vr Verger 8,2
        ║ closed door   L locked door   S secret door   ╎ closed window
        ░ shadow   % cover   ◇ patrol stop
        D1 closed at 4,2   D2 secret at 12,2   D3 closed window at 2,4
        D4 locked at 6,4   Verger patrols Long Nave → Vestry   Vestry 2,2
        Long Nave 8,2   Reliquary 14,2   Graveyard 8,6
        """)


def test_in_a_narrow_terminal_a_drawing_takes_one_row_for_each_of_its_own(table):
    table.given(*CHAPEL)

    assert drawn(table, 40, players=True) == dedent("""\
           0   2   4   6   8   10  12  14

        0  █████████████████████████████████
        1  █ V · · █ · · · · · · · █ · · · █
        2  █ Vest… ║ · Long Nave · █ Reli… █
        3  █ ░ ░ · █ · · · · · · · █ · · · █
        4  ████╌███████═████████████████████
        5  · · · · · · Graveyard · · · · · ·
        6  · · · · % % · · · · · · · · · · ·
        V Vex 1,1
        ║ closed door   ╎ closed window
        ░ shadow   % cover
        Vestry 2,2   Long Nave 8,2
        Reliquary 14,2   Graveyard 8,6
        """)


def test_a_name_in_wide_characters_leaves_the_walls_in_line(table):
    table.given("start Inn rules=none fog=off", "map 5x2", "wall 0,0 5,0 5,2 0,2 0,0", "room 台所 1,1")

    rows = drawn(table, 60).splitlines()[1:6]

    assert "台所" in "".join(rows)
    assert len(set(map(cell_len, rows))) == 1


def test_a_dry_run_draws_the_map_and_lists_every_line_that_it_would_refuse(table, tmp_path):
    (script := tmp_path / "prep.txt").write_text("\n".join([*CHAPEL, "wall 0,0 40,0", "place Vex Crypt", "lock D1"]))

    result = in_shell(f'footfall run "{script}" --dry-run -j "{table.campaign.path}"')

    assert (result.returncode, list(table.campaign.log())) == (1, [])
    assert "D1 locked at 4,2" in result.stdout
    errors = [line.rpartition("prep.txt, ")[2] for line in result.stderr.splitlines() if line.startswith("Error")]
    assert errors == [
        "line 4: The wall from 0,0 to 40,0 leaves the map.",
        "line 5: “Crypt” is not a square, and names no room, door or piece.",
        "Error: 2 of 6 lines would be refused.",
    ]


def test_a_guards_sight_does_not_hide_a_drawn_window(table):
    table.given("start Chapel rules=tokens", *CHAPEL[1:], "add npc Verger at=2,6")

    assert any("█╌╌╌█" in row for row in on_the_screen(table, 72)[1])


def test_a_guards_sight_does_not_hide_a_rooms_name(table):
    table.given("start Chapel rules=tokens", *CHAPEL[1:], "add npc Verger at=5,1")

    assert any("Long Nave" in row and "×" in row and "█" in row for row in on_the_screen(table, 80)[1])
