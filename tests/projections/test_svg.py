"""The map's drawing, apart from any page."""

from io import BytesIO
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from footfall.journal.fog import Fog
from footfall.journal.maps import Area, Door, Map, Picture
from footfall.journal.pieces import Piece
from footfall.projections.board import Board
from footfall.projections.board.grid.masks import mask_of, packed
from footfall.projections.svg import Backdrop, Drawer, Drawing, changes, cut, labels_for, markup


def drawn(laid, *pieces):
    board = Board(pieces={piece.id: piece for piece in pieces}, map=laid)
    return Drawer(labels_for(piece.name for piece in pieces), gm=True).draw(board)


@pytest.mark.parametrize(
    "labels",
    [
        {"Vex": "Vex", "Dace": "Da", "Sister Ila": "SI", "Guard 1": "G1", "Guard 12": "G12", "Q1": "Q1"},
        {"Guard 1": "Gu1", "Guard 2": "Gu2", "Goblin 1": "Go1", "The Warden": "Wa"},
        {"Dace": "Da", "Dara": "Dr", "Dar": "Dar", "Da": "D2"},
        {"E\u0301loi\u0308se": "E\u0301l", "李小龙": "李小", "👩\u200d🚀": "👩\u200d🚀", "42": "42"},
    ],
)
def test_a_label_comes_from_its_name(labels):
    assert labels_for(labels) == labels


@given(st.lists(st.text("Gguo 12'李", min_size=1, max_size=6), unique=True, max_size=30))
def test_no_two_labels_are_alike(names):
    assert len({label.casefold() for label in labels_for(names).values()}) == len(names)


def test_pieces_on_one_square_stand_apart_with_the_pc_on_top():
    drawing = drawn(Map(4, 4), Piece("p", "Vex", "pc", at=(1, 1)), Piece("t", "Q1", "token", at=(1, 1)))
    pawns = [
        (pawn.findtext("title"), pawn.get("transform"))
        for pawn in ElementTree.fromstring(markup(drawing, "m", "", gm=True).replace(" hidden", "")).iter("g")
        if "pawn" in pawn.get("class", "")
    ]
    assert pawns == [("Q1", "translate(25 25)scale(0.78)"), ("Vex", "translate(-25 -25)scale(0.78)")]


def test_only_ground_that_players_mistake_is_marked_as_secret():
    areas = (Area("shadow", (0, 0), (1, 0)), Area("shadow", (1, 0), (2, 0), secret=True))
    drawing = drawn(Map(4, 2, areas=areas))
    assert drawing.paths["shadow"] == "M0 0h3v1h-3z"
    assert drawing.paths["secret-areas"] == "M2 0 3 0M2 1 3 1M2 0 2 1M3 0 3 1"
    assert "secret" in drawing.sprites["mark:2,0"].markup


def test_a_secret_door_and_an_untried_lock_have_signs():
    doors = (Door((1, 0, 1, 1), secret=True), Door((2, 0, 2, 1), locked=True), Door((3, 0, 3, 1)))
    sprites = drawn(Map(4, 1, doors=doors)).sprites
    assert [(x, "badge secret" in content) for x, _, content in sprites.values()] == [(1, True), (2, True)]


def test_a_move_sends_only_the_new_place_and_a_new_wall_only_itself():
    walls = tuple((x, 0, x, 9) for x in range(40))
    before = drawn(Map(50, 9, walls), Piece("g", "Guard", "npc", at=(1, 1)), Piece("q", "Q1", "token", at=(5, 5)))
    after = drawn(Map(50, 9, (*walls[1:], (45, 0, 45, 9))), Piece("g", "Guard", "npc", at=(2, 1)))
    assert changes(before, after) == {
        "walls": ("M45 0 45 9", "M0 0 0 9"),
        "sprites": {"token:q": None, "npc:g": (2.5, 1.5)},
    }
    assert changes(after, after) == {}
    assert changes(Drawing(), after)["extent"] == (0, 0, 50, 9)


def picture_cut_to(known, hidden_colour, size):
    """A green picture of 6 by 4 squares, in which each pixel that touches a hidden square has another colour."""
    image = Image.new("RGB", size, "green")
    across, down = size[0] / 6, size[1] / 4
    for x, y in {(x, y) for x in range(6) for y in range(4)} - known:
        corners = (int(x * across), int(y * down), int((x + 1) * across - 0.01), int((y + 1) * down - 0.01))
        ImageDraw.Draw(image).rectangle(corners, hidden_colour)
    image.save(stored := BytesIO(), "PNG", icc_profile=hidden_colour.encode())
    backdrop = Backdrop(Picture(hidden_colour, size, (6, 4)), Map(6, 4), Fog(known=packed(mask_of(known, 6))))
    return cut(backdrop, {hidden_colour: stored.getvalue()})


@pytest.mark.parametrize("size", [(60, 40), (101, 67), (1000, 666)])
def test_no_hidden_pixel_changes_a_byte_of_the_picture(size):
    known = {(1, 1), (2, 1), (3, 1), (1, 2)}
    picture = picture_cut_to(known, "red", size)
    assert picture == picture_cut_to(known, "blue", size)
    assert picture.box == pytest.approx((1, 1, 3, 2), abs=0.2)
    shown = Image.open(BytesIO(picture.webp))
    assert shown.getpixel((shown.width // 6, shown.height // 4)) == pytest.approx((0, 128, 0, 255), abs=6)
    assert shown.getpixel((shown.width * 5 // 6, shown.height * 3 // 4))[3] == 0


def test_a_picture_that_is_unseen_or_lost_is_left_out():
    assert picture_cut_to(set(), "red", (60, 40)) is None
    assert cut(Backdrop(Picture("lost", (60, 40), (6, 4)), Map(6, 4)), {}) is None
