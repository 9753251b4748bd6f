"""A picture in tiles, for the live pages."""

from contextlib import closing
from io import BytesIO
from itertools import product
from random import Random

import pytest
from PIL import Image

from footfall.journal.fog import Fog
from footfall.journal.maps import Map, Picture
from footfall.projections.board.grid.masks import mask_of, packed
from footfall.projections.svg import Backdrop, Tiles
from painted import picture

SIZE = WIDTH, HEIGHT = 14, 9
SQUARES = list(product(range(WIDTH), range(HEIGHT)))


def backdrop(known, pixels=70):
    stored = Picture("", (WIDTH * pixels, HEIGHT * pixels), SIZE)
    return Backdrop(stored, Map(*SIZE), None if known is None else Fog(known=packed(mask_of(known, WIDTH))))


def cut(image, known, pixels=70):
    with closing(Tiles(backdrop(known, pixels).picture, image)) as tiles:
        return tiles.cut(backdrop(known, pixels))


@pytest.mark.parametrize(("seed", "pixels"), [(0, 70), (1, 128), (2, 37), (3, 100)])
def test_hidden_pixels_change_no_byte(seed, pixels):
    known = Random(seed).sample(SQUARES, 50)
    hidden = set(SQUARES) - set(known)

    one, other = (cut(picture(0, hidden, other, SIZE, pixels), known, pixels) for other in (1, 2))

    assert one == other
    assert one != cut(picture(0, [*hidden, known[0]], 1, SIZE, pixels), known, pixels)


def test_tiles_show_the_known_squares_in_their_places_and_no_others():
    known, shown = set(Random(0).sample(SQUARES, 40)), set()

    for tile in cut(picture(size=SIZE, pixels=70), known):
        image, (left, top, width, height) = Image.open(BytesIO(tile.webp)).convert("RGBA"), tile.box
        for x, y in SQUARES:
            across, down = (x + 0.5 - left) / width, (y + 0.5 - top) / height
            if 0 <= across < 1 and 0 <= down < 1 and image.getpixel((across * image.width, down * image.height))[3]:
                shown.add((x, y))

    assert shown == known


def test_seeing_more_changes_only_the_tiles_there_and_gives_what_a_fresh_cut_does():
    image, west = picture(size=SIZE, pixels=70), [(x, y) for x, y in SQUARES if x < 11]
    with closing(Tiles(backdrop(None).picture, image)) as tiles:
        before, after = tiles.cut(backdrop(west)), tiles.cut(backdrop([*west, (12, 1)]))

        assert (len(after), len(set(after) - set(before))) == (4, 1)
        assert after == cut(image, [*west, (12, 1)])
        assert tiles.cut(backdrop(SQUARES)) == tiles.cut(backdrop(None))
        assert tiles.cut(backdrop([])) == []
