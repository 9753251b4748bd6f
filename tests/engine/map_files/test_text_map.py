from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footfall.engine import Refusal
from footfall.engine.geometry import terrain_of
from footfall.engine.geometry.rooms import walkable_from
from footfall.engine.map_files.text_map import read_drawing
from footfall.journal.maps import Area
from footfall.projections.board.grid.strips import squares_of
from footfall.projections.board.rooms import room_at
from support import FIXTURES

CHAPEL = (FIXTURES / "maps/chapel.txt").read_text(encoding="utf-8")


def read(text):
    return read_drawing(text.encode(), "map.txt")


def test_each_character_becomes_what_it_stands_for():
    laid = read("#+#L#\n~~%.S\n##=##")

    assert (laid.width, laid.height, laid.walls) == (5, 3, ())
    assert list(squares_of(laid.solid)) == [(0, 0), (2, 0), (4, 0), (0, 2), (1, 2), (3, 2), (4, 2)]
    assert laid.areas == (Area("shadow", (0, 1), (1, 1)), Area("cover", (2, 1), (2, 1)))
    assert [(door.fills, door.locked, door.secret, door.window) for door in laid.doors] == [
        ((1, 0), False, False, False),
        ((3, 0), True, False, False),
        ((4, 1), False, True, False),
        ((2, 2), False, False, True),
    ]
    assert [door.bounds for door in laid.doors[1:3]] == [(3, 0.5, 4, 0.5), (4.5, 1, 4.5, 2)]


@pytest.mark.parametrize(
    "saved",
    [
        CHAPEL.replace("\n", "\r\n"),
        CHAPEL.replace("\n", "\r"),
        "\ufeff" + CHAPEL,
        "\n  \n\t\n" + CHAPEL + "\n\n",
        CHAPEL.rstrip(),
        CHAPEL.replace("\n", "   \n"),
        CHAPEL.replace(".", " "),
        CHAPEL.replace(".", "\N{NO-BREAK SPACE}"),
        "\n".join(row.rstrip(".") for row in CHAPEL.splitlines()),
        CHAPEL.replace("\n\n", "\n\n\n").replace("Nave\n", "Nave\n\n"),
        CHAPEL.replace("v Vestry", "  V\tVestry").replace("n Long Nave", "n = “Long  Nave”").replace("r Rel", "r: Rel"),
        CHAPEL.replace("v Ves", "v) Ves").replace("n Long", "n — Long").replace("r Rel", "r. Rel"),
        CHAPEL.replace("v Ves", "v -> Ves").replace("n Long", "n -- Long").replace("r Rel", "r—Rel"),
    ],
)
def test_a_drawing_as_people_save_it_gives_the_same_map(saved):
    assert read(saved) == read(CHAPEL)


def test_a_row_of_spaces_within_the_drawing_is_floor():
    assert read("###\n   \n###") == read("###\n...\n###")


@pytest.mark.parametrize(
    ("text", "cause", "hint"),
    [
        ("\n###\n#.?", "the unknown character “?” at row 3, column 3 (square 2,1)", "`#` wall"),
        ("#|#\n#-X", "“|” at row 1, column 2 (square 1,0), the unknown character “-” at row 2, column 2", "`#` wall"),
        ("###\n#\t#", "a tab at row 2, column 2", "spaces or dots"),
        ("###\t\n###", "a tab at row 1, column 4", "spaces or dots"),
        ("#\u200b#", "U+200B at row 1, column 2", "`#` wall"),
        ("#k#\nk Kitchen", "“K” at row 2, column 3", "Leave a blank line"),
        ("#k#\nk kitchen", "“k” at row 1, column 2", "Leave a blank line"),
        ("#k#j\n\nk Kitchen", "“j” at row 1, column 4 (square 3,0), and no line names that room", "`j Kitchen`"),
        ("#k#\n\nk Kitchen\nj Hall", "Row 4 of map.txt names Hall, but the drawing has no “j”", "Put that letter"),
        ("#k#\n\nk Kitchen\nk Hall", "Rows 3 and 4 of map.txt both name", "a letter of its own"),
        ("###\n\n###", "Row 3 of map.txt comes after a blank line", "with dots"),
        ("#k#\n\nk D1", "Row 3 of map.txt: After `to=` or `at=`, “D1”", "another name"),
        ("#k#\n\nk Kit\x1b[2Jchen", "control character", "Leave that out"),
        (" \n\n", "is empty", "`#` wall"),
        ("#" * 501, "501x1 is too large", "500 squares"),
        ("#.\n" * 700_000, "too large for a drawing", "2 MB"),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_a_fault_is_refused_with_its_place(text, cause, hint):
    with pytest.raises(Refusal) as caught:
        read(text)

    assert cause in caught.value.cause
    assert hint in caught.value.hint


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(encoding):
    with pytest.raises(Refusal, match="UTF-8"):
        read_drawing("#c#\n\nc Café".encode(encoding), "map.txt")


def test_letters_in_one_open_space_share_it_and_letters_with_one_name_make_one_room():
    laid = read("a....b#c#.\n\na Bar\nb Snug\nc bar")

    assert [room_at(laid, (x, 0)) for x in range(10)] == [*["Bar"] * 3, *["Snug"] * 3, "", "Bar", "", ""]


@given(st.text("#.+LS=~%ab \n\r\tK-", max_size=60))
def test_any_text_is_a_map_or_a_refusal(text):
    try:
        laid = read(text + "\n\na Attic")
    except Refusal as refusal:
        assert refusal.hint
    else:
        assert [room.name for room in laid.rooms][-1] == "Attic"


@pytest.mark.parametrize("seed", range(15))
def test_closed_doors_and_solid_squares_seal_what_they_enclose(seed):
    random, side = Random(seed), 16
    rows = ["".join(random.choices("#+LS=.", (8, 1, 1, 1, seed % 2, 16), k=side)) for _ in range(side)]
    laid = read("\n".join(rows))
    land = terrain_of(laid)
    floor = {(x, y) for y, row in enumerate(rows) for x, character in enumerate(row) if character == "."}

    for start in random.sample(sorted(floor), 12):
        enclosed, waiting = {start}, [start]
        for x, y in waiting:
            onward = {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} & floor - enclosed
            enclosed |= onward
            waiting += onward

        assert {at for ring in land.rings(start) for at in ring} == set(walkable_from(laid, start)) == enclosed
        assert seed % 2 or land.seen_from(start) <= enclosed
