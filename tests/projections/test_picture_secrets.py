"""What players get of a map's picture: nothing from behind a wall, no secret door, and all of it the right way up."""

import base64
import json
import re
import struct
import zlib
from contextlib import closing
from io import BytesIO
from itertools import count, pairwise, product
from math import cos, dist, pi, sin
from random import Random

import pytest
from PIL import ExifTags, Image, ImageChops, ImageDraw, ImageOps

from footfall.engine import Campaign
from footfall.engine.map_files import picture as stored_picture
from footfall.journal.journal import Journal
from footfall.projections.history.replay import board_at
from footfall.projections.recap import Recap
from footfall.projections.svg import Tiles, backdrop_of, cut, erasing

pytestmark = pytest.mark.slow

SIZE, PIXELS = (10, 7), 61
"""A square is no whole number of JPEG blocks, and the picture is two tiles wide."""
RED, GREEN, GREY, WHITE = (255, 0, 0), (0, 160, 0), (90, 90, 90), (255, 255, 255)


def saved(image, format="PNG", orientation=1, **options):
    """A file that a viewer shows as `image`."""
    undoing = {6: 8, 8: 6}.get(orientation, orientation)
    image, exif = image.copy(), Image.Exif()
    image.getexif()[ExifTags.Base.Orientation], exif[ExifTags.Base.Orientation] = undoing, orientation
    ImageOps.exif_transpose(image).save(file := BytesIO(), format, **{"exif": exif} | options)
    return file.getvalue()


def painted(*shapes, size=SIZE):
    """Green, with polygons on it. Each shape is a colour and its corners, in squares."""
    image = Image.new("RGB", [round(side * PIXELS) for side in size], GREEN)
    for colour, corners in shapes:
        ImageDraw.Draw(image).polygon([(x * PIXELS, y * PIXELS) for x, y in corners], colour)
    return image


def rectangle(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


class Game:
    """A journal with a map, whose picture can be asked for in both ways that players get it."""

    def __init__(self, folder, image, lines, walls=(), doors=(), windows=(), fog="on", size=SIZE):
        def points(corners):
            return [{"x": x, "y": y} for x, y in corners]

        export = {
            "resolution": {"map_size": points([size])[0]},
            "line_of_sight": [points(wall) for wall in walls],
            "portals": [{"bounds": points(ends), "closed": ends in doors} for ends in (*doors, *windows)],
            "image": base64.b64encode(image).decode(),
        }
        folder.mkdir()
        (folder / "map.uvtt").write_text(json.dumps(export))
        self.path, self.campaign = folder / "game.footfall", Campaign.create(folder / "game.footfall")
        self.play(f"start Keep rules=none fog={fog}", f'map load "{folder / "map.uvtt"}"', *lines)

    def play(self, *lines):
        for line in lines:
            self.campaign.do(line)
        return self

    def backdrop(self, gm=False):
        with closing(Journal.open(self.path)) as journal:
            return backdrop_of(board_at(journal, journal.branches.find("main").head), gm=gm)

    def tiles(self):
        picture = self.backdrop().picture
        return closing(Tiles(picture, self.campaign.picture(picture.hash)))

    def pictures(self, gm=False):
        """The live page's tiles, and the recap's one picture."""
        backdrop = self.backdrop(gm)
        with closing(Journal.open(self.path)) as journal, self.tiles() as tiles:
            return tiles.cut(backdrop), [cut(backdrop, journal.pictures)]

    def shows(self, *points, gm=False):
        """The colour at each point, or None where nothing is shown."""
        live, recap = ([colour_at(point, pictures) for point in points] for pictures in self.pictures(gm))
        assert live == recap
        return live


def colour_at(point, pictures):
    for picture in pictures:
        image, (left, top, width, height) = Image.open(BytesIO(picture.webp)).convert("RGBA"), picture.box
        across, down = (point[0] - left) / width, (point[1] - top) / height
        if 0 <= across < 1 and 0 <= down < 1:
            *colour, alpha = image.getpixel((across * image.width, down * image.height))
            near = [known for known in (RED, GREEN, GREY, WHITE) if dist(known, colour) < 40]
            return (*near, tuple(colour))[0] if alpha else None
    return None


@pytest.fixture
def game(tmp_path):
    games, numbers = [], count()

    def game(*arguments, **options):
        games.append(Game(tmp_path / str(next(numbers)), *arguments, **options))
        return games[-1]

    yield game
    for each in games:
        each.campaign.close()


# The same bytes, over seeded walls

FILES = {
    "PNG": {},
    "JPEG 4:4:4": {"format": "JPEG", "subsampling": "4:4:4"},
    "JPEG 4:2:0": {"format": "JPEG", "subsampling": "4:2:0"},
    "JPEG 4:2:2, turned": {"format": "JPEG", "subsampling": "4:2:2", "progressive": True, "orientation": 7},
}


def seeded_room(random):
    """The corners of a room round square 4,3. A third of all rooms have their corners on half squares."""
    sides, step = random.randint(4, 9), random.choice([0.001, 0.001, 0.5])
    rays = [(2 * pi * (side + random.random() / 2) / sides, random.uniform(1.9, 2.9)) for side in range(sides)]
    corners = [(4.5 + reach * cos(angle), 3.5 + reach * sin(angle)) for angle, reach in rays]
    return list(dict.fromkeys(tuple(round(round(value / step) * step, 3) for value in corner) for corner in corners))


def pixels_inside(corners):
    """A mask of the pixels whose centres are inside a polygon."""
    mask = Image.new("L", [side * PIXELS for side in SIZE])
    for row in range(mask.height):
        y, sides = (row + 0.5) / PIXELS, pairwise([*corners, corners[0]])
        xs = sorted(x1 + (x2 - x1) * (y - y1) / (y2 - y1) for (x1, y1), (x2, y2) in sides if (y1 < y) != (y2 < y))
        for left, right in zip(xs[::2], xs[1::2], strict=True):
            mask.paste(255, (round(left * PIXELS), row, round(right * PIXELS), row + 1))
    return mask


def with_noise(seed, mask):
    def noise(seed):
        return Image.frombytes("RGB", mask.size, Random(seed).randbytes(3 * mask.width * mask.height))

    return Image.composite(noise(seed), noise(0), mask)


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("seed", range(6))
def test_paint_behind_a_wall_or_on_a_secret_door_changes_no_byte(game, seed, file):
    random, standing = Random(seed), ["inside", "outside", "no fog"][seed % 3]
    room = seeded_room(random)
    (x1, y1), (x2, y2) = door = room[:2]
    aside = [0.25 * length / dist(*door) for length in (y1 - y2, x2 - x1)]
    strip = [
        (x + side * aside[0], y + side * aside[1])
        for (x, y), side in zip(door + door[::-1], (1, 1, -1, -1), strict=True)
    ]
    behind = {"inside": ImageChops.invert(pixels_inside(room)), "outside": pixels_inside(room)}
    secret = ImageChops.lighter(pixels_inside(strip), behind.get(standing, pixels_inside(strip)))
    posts = ["4,3"] if standing == "inside" else ["0,0", "9,0", "0,6", "9,6"]
    lines = ["secret close D1", *(f"add pc P{n} at={at}" for n, at in enumerate(posts)), "begin"]
    # Walls that cross those of the room leave parts of them out of the remembered plan.
    clutter = [[(x + random.uniform(-0.6, 0.6), y + random.uniform(-0.6, 0.6)) for _ in "ab"] for x, y in room[3:]]
    plan = {"walls": [[*room, room[0]], *clutter], "doors": [door], "fog": "off" if standing == "no fog" else "on"}

    one, other = (game(saved(with_noise(paint, secret), **FILES[file]), lines, **plan) for paint in (1, 2))

    assert one.pictures() == other.pictures()
    underfoot = [int(value) + 0.5 for value in posts[0].split(",")]
    assert all(colour_at(underfoot, pictures) for pictures in one.pictures())


# Walls, doors and windows

SLANT = [(4.1, 0), (4.45, 7)]
"""It runs through the squares of column 4, and their centres are to its east."""
WEST_OF_IT, EAST_OF_IT = (4.1, 3.5), (4.45, 3.5)


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["add pc Vex at=8,3"], [None, GREEN]),
        (["add pc Vex at=8,3", "add pc Orn at=1,3"], [GREEN, GREEN]),
        (["add pc Vex at=8,3", "begin", "place Vex 1,3"], [GREEN, GREEN]),
        (["add pc Vex at=0,0", "wall 1,0 1,7", "room East 8,3", "begin", "reveal East"], [None, GREEN]),
    ],
    ids=["from one side", "from both", "remembered", "revealed"],
)
def test_a_square_with_a_wall_through_it_shows_the_sides_that_are_known(game, lines, shown):
    assert game(saved(painted()), [*lines, "begin"], [SLANT]).shows(WEST_OF_IT, EAST_OF_IT) == shown


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_a_wall_that_was_seen_from_both_sides_leaves_no_seam(game, format):
    both = game(saved(painted(), format), ["add pc Vex at=8,3", "add pc Orn at=1,3", "begin"], [SLANT])

    assert both.pictures() == both.pictures(gm=True)


@pytest.mark.parametrize(
    "wall", [[(4.5, 0), (4.5, 7)], [(1, 0), (8, 7)], [(3.333, 0), (5.666, 7)], [(3.334, 0), (5.667, 7)]], ids=str
)
@pytest.mark.parametrize("post", ["0,3", "9,3"])
def test_a_wall_through_the_middle_of_a_square_hides_its_far_side(game, wall, post):
    far = (4.9, 3.5) if post == "0,3" else (4.1, 3.5)

    assert game(saved(painted()), [f"add pc Vex at={post}", "begin"], [wall]).shows(far) == [None]


OFF_GRID = {"walls": [[(4.3, 0), (4.3, 3)], [(4.3, 4), (4.3, 7)]]}
GAP = [(4.3, 3), (4.3, 4)]


def test_a_door_hides_what_is_behind_it_until_it_is_opened_and_a_window_does_not(game):
    lines = ["add pc Vex at=5,3", "begin"]
    door, window = (game(saved(painted()), lines, **OFF_GRID, **{kind: [GAP]}) for kind in ("doors", "windows"))

    assert (door.shows(WEST_OF_IT), window.shows(WEST_OF_IT)) == ([None], [GREEN])
    assert door.play("open D1", "close D1").shows(WEST_OF_IT) == [GREEN]


@pytest.mark.parametrize("change", ["open D1", "erase D1", "wall 4,0 5,7", "secret close D1"])
def test_a_change_that_nobody_sees_changes_no_byte(game, change):
    lines = ["wall 9,0 9,7", "add pc Vex at=6,3", "begin", "place Vex 9,3"]
    left = game(saved(painted((RED, rectangle(4.1, 3, 4.5, 4)))), lines, **OFF_GRID, doors=[GAP])
    before = left.pictures()

    assert left.play(change).pictures() == before


def test_the_replay_covers_what_was_behind_a_wall_until_the_party_goes_there(game):
    lines = ["add pc Vex at=8,3", "begin", "Vex move to=7,3", "Vex move to=0,6"]

    page = game(saved(painted()), lines, [[(4.3, 0), (4.3, 6)]]).campaign.recap(Recap("html"))

    covered, *_, uncovered = re.findall(r'"behind-walls":\s*(\[.*?\]|".*?")', page)
    assert "4.00 1.00" in covered and "4.30 1.00" in covered
    assert uncovered == '""'


# Secret doors


@pytest.mark.parametrize("fog", ["on", "off"])
@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize("lean", [0, 0.5], ids=["upright", "slanted"])
def test_a_secret_door_looks_like_the_wall_beside_it_until_it_is_revealed(game, fog, format, lean):
    def at(aside, y):
        return 4 + aside + lean * (y - 3), y

    def band(top, bottom):
        return [at(-0.24, top), at(0.24, top), at(0.24, bottom), at(-0.24, bottom)]

    image = saved(painted((GREY, band(0, 7)), (RED, band(3.1, 3.9))), format, quality=95, subsampling="4:4:4")
    lines = ["add pc Vex at=8,3", "add pc Orn at=0,3", "begin", "secret close D1"]
    keep = game(image, lines, [[at(0, 0), at(0, 7)]], doors=[[at(0, 3), at(0, 4)]], fog=fog)
    points = [at(aside, y) for aside in (-0.1, 0.1) for y in (3.3, 3.5, 3.7)]

    assert keep.shows(*points, at(0.42, 3.5)) == [*[GREY] * 6, GREEN]
    assert keep.shows(*points, gm=True) == [RED] * 6
    assert keep.play("reveal door=D1").shows(*points) == [RED] * 6


def test_a_secret_door_across_a_passage_takes_the_wall_round_the_corner(game):
    walls = [[(0, y), (10, y)] for y in (3, 4)]
    image = painted(*((GREY, rectangle(0, y - 0.2, 10, y + 0.2)) for y in (3, 4)), (RED, rectangle(4.8, 3, 5.2, 4)))

    passage = game(saved(image), ["secret door 5,3 5,4", "add pc Vex at=1,3", "begin"], walls)

    assert passage.shows((4.88, 3.5), (4.7, 3.5), (5.1, 3.5)) == [GREY, GREEN, None]


@pytest.mark.parametrize("door", ["4,3 4,4", "4,4 4,3"])
@pytest.mark.parametrize("corner", [3, 4])
def test_a_secret_door_at_a_corner_leaves_no_stub_of_wall_past_it(game, door, corner):
    far, past = (0, 4.15) if corner == 4 else (7, 2.85)
    image = saved(painted((GREY, rectangle(3.76, min(far, corner), 4.24, max(far, corner)))), "JPEG", quality=95)

    keep = game(image, [f"secret door {door}"], [[(4, far), (4, corner), (0, corner)]], fog="off")

    assert keep.shows((4, 3.5), (4, past)) == [GREY, GREEN]


@pytest.mark.parametrize("x", [0, 10])
@pytest.mark.parametrize("fog", ["on", "off"])
def test_a_secret_door_may_lie_on_the_pictures_edge(game, x, fog):
    lines = ["secret close D1", "add pc Vex at=5,3", "begin"]

    keep = game(saved(painted()), lines, doors=[[(x, 3), (x, 4)]], fog=fog)

    assert keep.shows((5.5, 3.5)) == [GREEN]


def test_a_secret_door_with_no_wall_near_it_leaves_no_hole(game):
    alone = game(saved(painted((RED, rectangle(4.8, 3, 5.2, 4)))), ["secret door 5,3 5,4"], fog="off")

    assert alone.shows((5, 3.5)) == [GREEN]


def test_walls_behind_a_secret_door_change_no_byte(game):
    image = saved(with_noise(0, pixels_inside(rectangle(0, 0, 1, 1))))
    lines, passage = ["secret close D1", "add pc Vex at=8,3", "begin"], [[(0, y), (4.3, y)] for y in (3, 4)]

    one, other = (game(image, lines, OFF_GRID["walls"] + more, doors=[GAP]) for more in ([], passage))

    assert one.pictures() == other.pictures()


@pytest.mark.parametrize(
    "then",
    [["Vex move to=7,3"], [], ["start Cellar rules=none", "note Dark"], ["map 5x5"]],
    ids=["a move", "nothing", "another encounter", "another map"],
)
def test_a_door_that_is_made_secret_is_not_in_the_recaps_page(game, then):
    images = (saved(painted((colour, rectangle(4.1, 3.1, 4.5, 3.9)))) for colour in (RED, GREY))
    lines = ["add pc Vex at=8,3", "Vex move to=8,4", "secret close D1", *then]

    one, other = (
        game(image, lines, **OFF_GRID, doors=[GAP], fog="off").campaign.recap(Recap("html")) for image in images
    )

    assert "data:image/webp" in one
    assert one == other


# What is kept from one cut to the next


@pytest.mark.parametrize("file", ["PNG", "JPEG 4:2:0"])
def test_tiles_that_follow_a_game_are_those_of_a_fresh_cut(game, file):
    walls = [[(8.3, 0), (8.3, 3)], [(8.3, 4), (8.3, 7)], [(5, 2.2), (8.3, 2.6)], [(2, 0), (2.4, 7)]]
    image = saved(with_noise(0, pixels_inside(rectangle(0, 0, 1, 1))), **FILES[file])
    keep = game(image, ["secret close D1", "add pc Vex at=0,0", "begin"], walls, doors=[[(8.3, 3), (8.3, 4)]])
    lines = ["place Vex 6,5", "place Vex 6,0", "secret door 7,5 7,6", "place Vex 9,3", "reveal door=D1"]

    with keep.tiles() as tiles:
        for line in lines:
            keep.play(line)
            for gm in (True, False):
                assert tiles.cut(keep.backdrop(gm)) == keep.pictures(gm)[0], line


def test_a_secret_door_is_painted_once_when_it_is_seen_and_not_for_moves_far_from_it(game, monkeypatch):
    doors, paint_over = [], erasing.paint_over
    monkeypatch.setattr(erasing, "paint_over", lambda door, *rest: doors.append(door) or paint_over(door, *rest))
    lines = ["wall 1,0 1,7", "wall 2,0 2,7", "wall 4,0 4,7", "secret door 8,3 8,4", "add pc Vex at=0,0", "begin"]
    keep, counts = game(saved(painted()), lines, [[(8, 0), (8, 7)]]), []

    with keep.tiles() as tiles:
        for square in ("1,0", "6,3", "2,0"):
            tiles.cut(keep.play(f"place Vex {square}").backdrop())
            counts.append(len(doors))

    assert counts == [0, 1, 1]


# Kinds of file

CORNERS = list(product((0.5, 9.5), (0.5, 6.5)))


@pytest.fixture(params=["as it came", "reduced"])
def storage(request, monkeypatch):
    if request.param == "reduced":
        monkeypatch.setattr(stored_picture, "MAX_PICTURE_SIDE", 400)
    return request.param


@pytest.mark.parametrize(("format", "orientation"), [*product(["JPEG"], range(1, 9)), ("PNG", 6), ("WEBP", 8)])
def test_a_picture_is_turned_as_its_exif_says(game, storage, format, orientation):
    image = painted((RED, rectangle(0, 0, 2, 2)), (GREY, rectangle(8, 0, 10, 2)))

    keep = game(saved(image, format, orientation), [], fog="off")

    assert keep.shows(*CORNERS) == [RED, GREEN, GREY, GREEN]
    assert keep.campaign.status().map.picture.pixels == ((400, 280) if storage == "reduced" else image.size)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0nonsense", b"Exif\0\0II*\0", b"Exif\0\0II*\0\x08\0\0\0\xff\xff\x12\x01"])
def test_damaged_exif_is_ignored(game, format, exif):
    assert game(saved(painted(), format, exif=exif), [], fog="off").shows((1, 1)) == [GREEN]


@pytest.mark.parametrize(
    ("format", "mode", "grey", "clear"),
    [
        *(("PNG", "I;16", 90 * 257, 90 * 257 + 1), ("PNG", "L", 90, 7), ("PNG", "RGB", GREY, RED)),
        *(("PNG", "LA", (90, 255), (0, 0)), ("PNG", "RGBA", (*GREY, 255), (0, 0, 0, 0)), ("PNG", "P", 1, 0)),
        *(
            ("WEBP", "RGBA", (*GREY, 255), (0, 0, 0, 0)),
            ("JPEG", "L", 90, None),
            ("JPEG", "CMYK", (0, 0, 0, 165), None),
        ),
    ],
)
def test_every_mode_keeps_its_tones_and_its_transparency(game, storage, format, mode, grey, clear):
    image = Image.new(mode, painted().size, grey)
    if mode == "P":
        image.putpalette([*RED, *GREY])
    if clear is not None:
        image.paste(Image.new(mode, (100, 100), clear))
    options = {} if clear is None or "A" in mode else {"transparency": clear}

    shown = game(saved(image, format, **options), [], fog="off").shows((5, 5), (0.5, 0.5))

    assert shown == [GREY, GREY if clear is None else WHITE if storage == "reduced" else None]


def test_a_png_of_16_bit_colour_keeps_its_transparent_colour(game):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    clear, grey = (struct.pack(">3H", *[value] * 3) for value in (0x105A, 0x5A10))
    header, rows = struct.pack(">IIBBBBB", 200, 140, 16, 2, 0, 0, 0), (b"\0" + clear * 100 + grey * 100) * 140
    chunks = map(chunk, (b"IHDR", b"tRNS", b"IDAT", b"IEND"), (header, clear, zlib.compress(rows), b""))

    assert game(b"\x89PNG\r\n\x1a\n" + b"".join(chunks), [], fog="off").shows((2, 2), (8, 2)) == [None, GREY]


def test_a_picture_with_part_squares_lines_up_with_the_grid_and_ends_with_the_map(game, storage):
    size = (8.7, 4.4)
    keep = game(saved(painted((RED, rectangle(7, 3, 8, 4)), size=size)), [], fog="off", size=size)

    inside, outside = [(7.1, 3.1), (7.9, 3.9)], [(6.9, 3.5), (7.5, 2.9), (8.1, 3.5), (7.5, 4.1)]
    assert keep.shows(*inside, *outside) == [RED, RED, GREEN, GREEN, None, None]
