"""The usual table, which is 60x60 with 800 walls, 6 PCs and 12 patrols, and larger ones of the same kind."""

import json
from math import sqrt
from random import Random
from typing import NamedTuple

from sight import ROOM, SIDE, seeded_map

from footfall.engine import Campaign, Refusal
from footfall.engine.geometry import terrain_of
from footfall.engine.map_files.loading import load_map
from scripts import GUARDS, PARTY, SYSTEMS, campaign_script

STOPS = 4
PATROL_REACH = 15
MOVES = {"tokens": "sneak", "alert": "sneak", "states": "move", "opposed": "sneak"}
_HIDING = {"tokens": "set party stealth=6", "states": "set party state=hidden dc=18"}


class Table(NamedTuple):
    script: list[str]
    """The lines that set the table up and begin play, under fog. Each PC is near a patrol, so there are rolls."""
    goal: str
    """A free square that Vex can reach in one move."""


def table(bench, system, times=1, pcs=6, seed=11):
    """The usual table under one rule system. `times` multiplies the squares, the walls and the patrols."""
    side, random = ROOM * round(SIDE * sqrt(times) / ROOM), Random(seed)
    export = write_export(bench.folder / f"table-{side}-{seed}.dd2vtt", seeded_map(seed, side))
    land, taken = terrain_of(load_map(export).map), set()

    def free_near(at, least, most):
        rings = [ring for ring, _ in zip(land.rings(at), range(most + 1), strict=False)]
        square = random.choice([square for ring in rings[least:] or rings for square in ring if square not in taken])
        taken.add(square)
        return square

    def post():
        while not land.route(at := (random.randrange(side), random.randrange(side)), (at[0] // 2, at[1] // 2)):
            pass
        return free_near(at, 0, 1)

    party = [*PARTY, *(f"Hero{number}" for number in range(len(PARTY), pcs))]
    posts = [post() for _ in range(max(round(GUARDS * times), len(party)))]
    squares = [free_near(at, 2, 4) for at in posts[: len(party)]]
    lines = [f"start Keep rules={system}", f"map load {export}", f"add npc Guard x{len(posts)} hp=11"]
    lines += [f"add pc {name} hp=20 at={typed(at)}" for name, at in zip(party, squares, strict=True)]
    for number, at in enumerate(posts, 1):
        stops = [at, *(free_near(at, 5, PATROL_REACH) for _ in range(STOPS - 1))]
        lines.append(f"route g{number} {' '.join(map(typed, stops))}")
    lines += [_HIDING[system]] if system in _HIDING else []
    return Table([*lines, "begin"], typed(free_near(squares[0], 2, 2)))


def evenings(bench):
    """A hundred evenings of 300 lines in all four systems. The last goes on at the usual table, with patrols moving."""
    path = bench.folder / "evenings.footfall"
    if not path.exists():
        bench.journal("evenings", lambda: _with_doom(campaign_script(bench.size(300, 4), bench.size(100, 20))))
        with Campaign.open(path, seed=1) as campaign:
            start, *script = table(bench, SYSTEMS[2], bench.size(1, 0.2)).script
            placed = (f"place {line.split()[2]} {line.split('=')[-1]}" if "add pc" in line else line for line in script)
            campaign.run("\n".join([start, *placed]), tell=0)
            play_on(campaign, bench.size(300, 5))
    return path


def _with_doom(script):
    """Add a secret meter that rises all through the campaign, which is the worst case for `find --players`."""
    for number, line in enumerate(script):
        yield line
        if line.startswith("start"):
            yield "secret track doom=0"
        elif number % 10 == 9 and not line.startswith("session"):
            yield "set doom+=1"


def play_on(campaign, count, seed=5):
    """Play moves and the guards' turns, until `count` more lines have been played."""
    random, last = Random(seed), campaign.status().entry + count
    while (status := campaign.status()).entry < last:
        name = random.choice(PARTY)
        goal = typed([max(at + random.randint(-3, 3), 0) for at in status.pieces[name].at])
        move = f"force {name} {MOVES[status.encounter.rules]} to={goal}"
        line = random.choice([move, move, move, "force guards", "force round", f"{name} roll 1d20"])
        try:
            campaign.do(f"{status.pending.piece} {status.pending.answers[-1]}" if status.pending else line)
        except Refusal:
            campaign.do("note No way.")


def write_export(path, laid, image=""):
    """Write a map as a Universal VTT file. An open door becomes an arch, since an open portal loads as a window."""

    def points(segment):
        return [{"x": x, "y": y} for x, y in (segment[:2], segment[2:])]

    export = {
        "resolution": {"map_size": {"x": laid.width, "y": laid.height}},
        "line_of_sight": [points(wall) for wall in laid.walls],
        "portals": [{"bounds": points(door.bounds), "closed": True} for door in laid.doors if door.closed],
        "image": image,
    }
    path.write_text(json.dumps(export))
    return path


def typed(square):
    return f"{square[0]},{square[1]}"
