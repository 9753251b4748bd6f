"""Lines on a 60x60 map with 800 walls, 20 guards and 6 PCs, what a picture costs, and how building a map grows."""

import base64
from functools import partial
from io import BytesIO
from itertools import cycle
from math import isqrt
from random import Random
from string import ascii_lowercase
from time import process_time

from PIL import Image
from sight import SIDE, seeded_map
from tables import typed, write_export

from footfall.engine import Campaign
from footfall.engine.geometry import terrain_of
from footfall.engine.map_files.loading import load_map
from harness import Figure, command, forget_maps
from scripts import PARTY, SYSTEMS

GUARDS = 20
STOPS = 4
LINE_GOAL = 0.05
GROWTH_GOAL = 15
PICTURE_BYTES = 30_000_000

_MOVES = {"tokens": "dash", "alert": "sneak", "states": "move", "opposed": "sneak"}
_WELL_HIDDEN = {"tokens": "stealth=20", "states": "state=hidden dc=30"}
_NOISE = ["Vex noise roll=8", *(f"set g{n} will_search" for n in range(1, GUARDS + 1))]


def measure(bench):
    plain, painted = _export(bench, "plain", 0), _export(bench, "painted", bench.size(PICTURE_BYTES, 1000))
    for system in bench.size(SYSTEMS, ["tokens"]):
        script, goal = _encounter(system, plain)
        journal = bench.journal(f"map-{system}", script.copy)
        yield _line(bench, journal, f"`{system}`: a move", f"Vex {_MOVES[system]} to={goal}")
        yield _line(bench, journal, f"`{system}`: the guards' turn", "guards")
    hunt = bench.journal("map-hunt", lambda: [*_encounter("tokens", plain)[0], *_NOISE])
    yield _line(bench, hunt, "`tokens`: the guards' turn, all heading for a noise", "guards")

    drawn = bench.journal("map-drawn", lambda: _drawn_encounter(bench))
    yield _line(bench, drawn, "`tokens`: a move towards a far room, in a drawing,", "Vex dash to=Cell z")

    bare = bench.journal("map-none", lambda: _cast("tokens"))
    mapped = bench.journal("map-tokens", lambda: _encounter("tokens", plain)[0])
    pictured = bench.journal("map-painted", lambda: _encounter("tokens", painted)[0])
    without, with_map, with_picture = bench.race([command(path, "status") for path in (bare, mapped, pictured)])
    yield Figure("`status` with the 60x60 map", with_map, "the same pieces and no map", without)
    yield Figure("`status` after loading a map with a 30 MB picture", with_picture, "no picture", with_map, most=1.1)
    notes = [command(bench.copy(path, path.stem + "-noted"), "do", "note rain") for path in (mapped, pictured)]
    without, with_picture = bench.race(notes)
    yield Figure("`do` after loading a map with a 30 MB picture", with_picture, "no picture", without, most=1.1)
    yield Figure("`map load` of a 30 MB picture", _building(bench, ["start Keep rules=none", f"map load {painted}"]))
    yield from _growth(bench)


def _growth(bench):
    scripts = {
        "`wall` lines": (8000, lambda count: [_wall(*_cell(n, 2)) for n in range(count)]),
        "`door` lines, each in a wall": (2000, lambda count: _cells(count, _wall, _door)),
        "`erase` lines, each in a wall": (2000, lambda count: _cells(count, _wall, _erase)),
        "`room` lines": (2000, lambda count: _cells(count, _box, _room)),
        "rooms, each typed with its walls and door": (2000, lambda count: _cells(count, _furnished)),
        "rooms and doors in a drawing": (1800, lambda count: [f"map load {_drawing(bench, count)}"]),
    }
    for work, (most, lines) in scripts.items():
        counts = bench.size(most, 20), bench.size(most, 20) // 10
        many, few = (_building(bench, ["start Keep rules=none", "map 300x300", *lines(count)]) for count in counts)
        yield Figure(f"{most:,} {work}", many, "a tenth as many", few, most=GROWTH_GOAL)


def _building(bench, script):
    def play():
        with Campaign.create(bench.folder / "built.footfall") as campaign:
            campaign.run("\n".join(script), tell=0)

    return bench.seconds(play, 3, partial((bench.folder / "built.footfall").unlink, missing_ok=True), process_time)


def _cell(number, side=5):
    """The top left corner of a square cell. They fill a map of 300x300 row by row."""
    row, column = divmod(number, 300 // (side + 1))
    return column * (side + 1), row * (side + 1)


def _cells(count, *steps):
    """The lines that build the cells. Each step is done for all the cells before the next step."""
    return [step(*_cell(number)) for step in steps for number in range(count)]


def _wall(x, y):
    return f"wall {x},{y} {x + 2},{y}"


def _door(x, y):
    return f"door {x + 1},{y} {x + 2},{y}"


def _erase(x, y):
    return f"erase {x + 1},{y} {x + 2},{y}"


def _box(x, y):
    return f"wall {x},{y} {x + 5},{y} {x + 5},{y + 5} {x},{y + 5} {x},{y}"


def _room(x, y):
    return f"room Cell {x}-{y} {x},{y}"


def _furnished(x, y):
    return "\n".join(step(x, y) for step in (_box, _door, _room))


def _drawn_encounter(bench):
    lines = [*_cast("tokens"), f"map load {_drawing(bench, 225, across=15)}"]
    lines += [f"place {name} Cell a" for name in PARTY] + [f"set {name} stealth=20" for name in PARTY]
    return [*lines, *(f"place g{n} Cell {ascii_lowercase[n + 4]}" for n in range(1, GUARDS + 1)), "begin"]


def _drawing(bench, rooms, across=20):
    """A text map of 3x3 cells, each with a door to the next. There are too few letters, so rooms share them."""
    rows, marks = ["####" * across + "#"], cycle(ascii_lowercase)
    for _ in range(max(rooms // across, 2)):
        middle = "".join(f".{next(marks)}.+" for _ in range(across))
        rows += ["#..." * across + "#", f"#{middle}", "#..." * across + "#", "####" * (across - 1) + "##+##"]
    used = sorted(set("".join(rows)) & set(ascii_lowercase))
    (path := bench.folder / f"cells-{rooms}.txt").write_text("\n".join([*rows, "", *(f"{m} Cell {m}" for m in used)]))
    return path


def _line(bench, journal, work, line):
    """Time a line from cold: the journal is opened and replayed, and the map made ready, as in a new process."""

    def play():
        with Campaign.open(bench.folder / "copy.footfall", seed=1) as campaign:
            campaign.do(line)
            assert not campaign.board().choices, "the line stopped early, for a choice"

    return Figure(
        f"{work} on the 60x60 map",
        bench.seconds(play, clock=process_time, before=partial(_forget, bench, journal)),
        most=LINE_GOAL,
    )


def _forget(bench, journal):
    bench.copy(journal)
    forget_maps()


def _export(bench, name, picture_bytes):
    picture = base64.b64encode(_noise(picture_bytes)).decode()
    return write_export(bench.folder / f"{name}.dd2vtt", seeded_map(), picture)


def _noise(size):
    """A PNG of about so many bytes. Noise is the hardest picture to reduce."""
    side, file = isqrt(size // 3), BytesIO()
    if side:
        Image.frombytes("RGB", (side, side), Random(0).randbytes(side * side * 3)).save(file, "PNG", compress_level=0)
    return file.getvalue()


def _cast(system):
    return [f"start Keep rules={system}", *(f"add pc {name}" for name in PARTY), f"add npc Guard x{GUARDS}"]


def _encounter(system, export):
    """The script, and a square six steps from Vex. Each patrol's stops lie anywhere on the map."""
    land, random = terrain_of(load_map(export).map), Random(3)
    squares = [(x, y) for x in range(SIDE) for y in range(SIDE)]
    random.shuffle(squares)
    start = squares.pop()
    goal = next(square for square in squares if len(land.route(start, square) or ()) == 6)
    free = (typed(at) for at in squares if at != goal and land.route(start, at, through_doors=True))
    lines = [*_cast(system), f"map load {export}", f"place Vex {typed(start)}"]
    lines += [f"place {name} {next(free)}" for name in PARTY[1:]]
    lines += [f"route g{n} {' '.join(next(free) for _ in range(STOPS))}" for n in range(1, GUARDS + 1)]
    lines += [f"set {name} {_WELL_HIDDEN[system]}" for name in PARTY if system in _WELL_HIDDEN]
    return lines, typed(goal)
