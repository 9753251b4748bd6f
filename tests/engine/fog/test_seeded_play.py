"""Seeded play on seeded maps, in every system: players get what the party has seen, and not a byte more.

Each map is a house of rooms, sketched or, for odd seeds, drawn. To its east lies a wing with no way in,
which is too far off to be heard.
"""

import shutil
from contextlib import suppress
from itertools import product
from random import Random
from string import ascii_lowercase

import pytest
from msgspec.structs import replace
from players_view import for_players

from footfall.engine import Campaign, Refusal
from footfall.engine.geometry import distance, parse_square, terrain_of
from footfall.engine.rules.registry import BUILT_IN
from footfall.journal import events as ev
from footfall.projections.board.grid.steps import sides_of
from footfall.projections.board.grid.strips import squares_of
from served import served

pytestmark = pytest.mark.slow

SEEDS = range(2)
LINES = 40
ROOM, ACROSS, DOWN = 4, 4, 3
WIDTH, HEIGHT = ROOM * ACROSS, ROOM * DOWN
WING = WIDTH + 5
PCS, NPCS = ("Vex", "Orn"), ("Abe", "Bea", "Cy", "Dot")
MOVES = {"tokens": "dash", "alert": "sneak", "opposed": "sneak", "dnd": "sneak", "pf2e": "sneak"}
NPC_MOVES = {"tokens": ["patrol fast"], "opposed": ["move", "sneak"]}
STEALTH = {"dnd": ("{pc} hide", "{pc} hide", "{npc} search"), "pf2e": ("{pc} hide", "{pc} move", "{npc} seek")}
DOOR_VERBS = ("open", "close")
DULL = "states.perception=-100 opposed.wisdom=-100 dnd.perception=-100 pf2e.perception=-100"


def typed(square):
    return f"{square[0]},{square[1]}"


def house(random):
    """Its lines, and the stretches of wall that have no opening."""
    lines, plain = [f"map {WING + 4}x{HEIGHT}", f"wall {WIDTH},0 {WIDTH},{HEIGHT}"], []
    for x, y, (dx, dy) in product(range(0, WIDTH, ROOM), range(0, HEIGHT, ROOM), ((0, 1), (1, 0))):
        if x if dy else y:
            corners = [typed((x + dx * step, y + dy * step)) for step in range(ROOM + 1)]
            gap = random.randrange(1, ROOM - 1)
            lines += [f"wall {corners[0]} {corners[gap]}", f"wall {corners[gap + 1]} {corners[-1]}"]
            opening = random.choice(["door {}", "door {}", "door {} open", "", "window {}", "secret door {} open"])
            lines.append(opening.format(f"{corners[gap]} {corners[gap + 1]}"))
            plain.append(f"{corners[0]} {corners[1]}")
    for _ in range(3):
        x, y = random.randrange(0, WIDTH, ROOM) + 1, random.randrange(0, HEIGHT, ROOM) + 1
        lines += [f"wall {x},{y} {x + 1},{y + 2}", f"area {random.choice(['shadow', 'cover'])} {x},{y} {x + 2},{y}"]
    return lines, plain


def drawn_house(random, path):
    """The same, as a drawing. Its walls take up the last row and column of each room."""
    rows = [["."] * (WING + 4) for _ in range(HEIGHT)]
    for x, y in product(range(WIDTH), range(HEIGHT)):
        places = sorted((x % ROOM, y % ROOM))
        if places[1] < ROOM - 1:
            rows[y][x] = (
                ascii_lowercase[x // ROOM + y // ROOM * ACROSS] if places == [0, 0] else random.choice("....~%")
            )
        else:
            is_doorway = places[0] == 1 and x < WIDTH - 1 and y < HEIGHT - 1
            rows[y][x] = random.choice("++.+=LS") if is_doorway else "#"
    names = (f"{letter} Room {letter.upper()}" for letter in ascii_lowercase[: ACROSS * DOWN])
    path.write_text("\n".join([*map("".join, rows), "", *names]), encoding="utf-8")
    return [f'map load "{path}"'], []


def next_line(random, system, status):
    if status.pending:
        return f"{status.pending.piece} {random.choice(status.pending.answers)}"
    pc, npc = random.choice(PCS), random.choice(NPCS)

    def near(name):
        x, y = status.pieces[name].at
        return typed((min(abs(x + random.randint(-4, 4)), WIDTH - 1), min(abs(y + random.randint(-4, 4)), HEIGHT - 1)))

    return random.choice(
        [
            *[f"{pc} {MOVES.get(system, 'move')} to={near(pc)}"] * 6,
            f"{npc} {random.choice(NPC_MOVES.get(system, ['move']))} to={near(npc)}",
            *(form.format(pc=pc, npc=npc) for form in STEALTH.get(system, ())),
            *(f"{pc} open", f"{pc} close", f"{npc} open", f"{npc} close", f"place {npc} {near(pc)}"),
            *("guards", "guards", "round", "next", f"hurt {random.choice([pc, npc])} 4", f"heal {pc} max"),
        ]
    )


def play(campaign, system, seed):
    """Returns the walls that have no opening."""
    random = Random(f"{system} {seed}")
    lines, plain = drawn_house(random, campaign.path.with_name("house.txt")) if seed % 2 else house(random)
    floor = [(x, y) for x, y in product(range(WIDTH), range(HEIGHT)) if max(x % ROOM, y % ROOM) < ROOM - 1]
    squares = map(typed, random.sample(floor, 30))
    lines += [f"add pc {name} at={next(squares)} hp=6" for name in PCS]
    lines += [f"add npc {name} at={next(squares)} hp=9" for name in NPCS]
    lines += [f"force route {name} {next(squares)} {next(squares)}" for name in NPCS]
    lines += [f"add token Q{number} at={next(squares)}" for number in (1, 2)]
    lines += [f"{name} init" for name in (*PCS, *NPCS)]
    campaign.run("\n".join([f"start House rules={system} fog={random.choice(['on', 'on', 4])}", *lines]), tell=0)
    for _ in range(LINES):
        with suppress(Refusal):
            campaign.do(next_line(random, system, campaign.status()))
    return plain


@pytest.fixture(scope="module", params=product(BUILT_IN, SEEDS), ids=str)
def played(request, tmp_path_factory):
    system, seed = request.param
    with Campaign.create(tmp_path_factory.mktemp("fog") / "played.footfall", seed=seed) as campaign:
        yield campaign, play(campaign, system, seed)


def in_sight(status, reach, laid=None):
    """From the GM's board alone, one pair of squares at a time."""
    laid = laid or status.map
    land = terrain_of(replace(laid, doors=tuple(replace(d, closed=d.closed or d.secret) for d in laid.doors)))
    posts = [piece.at for piece in status.pieces.values() if piece.kind == "pc" and not piece.out_of_action]
    squares = product(range(WIDTH), range(HEIGHT))
    return {at for at in squares if any(distance(post, at) <= reach and land.sees(post, at) for post in posts)}


def reach_of(campaign):
    setting = campaign.board().encounter.fog
    return WING if setting == "on" else setting


def in_play(campaign):
    return [(step, status) for step, status in campaign.replay() if status.fog and status.fog.begun]


def test_players_have_what_is_in_sight_and_remember_the_rest(played):
    campaign, _ = played
    reach, ever = reach_of(campaign), set()

    for step, status in in_play(campaign):
        shown, sight = campaign.status(at=step.entry, players=True), in_sight(status, reach)
        sneaking = campaign.board(at=step.entry).fog.sneaking
        ever |= sight
        assert set(shown.fog.squares("seen")) == sight, step.line
        assert not ever.intersection(shown.fog.squares("unknown"))
        for key, piece in campaign.board(at=step.entry).pieces.items():
            if piece.kind == "npc" and piece.at in sight and key not in sneaking:
                assert shown.pieces[piece.name].at == piece.at, step.line
            elif piece.kind == "npc" and piece.name in shown.pieces and shown.pieces[piece.name].at:
                assert campaign.board(at=step.entry).fog.sightings[key].how == "glimpsed", step.line

    assert len(in_play(campaign)) > 3


def test_players_have_the_walls_of_the_squares_that_they_know_and_no_others(played):
    campaign, _ = played
    laid, shown = campaign.status().map, campaign.status(players=True)
    unknown = set(shown.fog.squares("unknown"))
    solid = {*squares_of(laid.solid), *(door.fills for door in laid.doors if door.secret and door.fills)}
    assert set(squares_of(shown.map.solid)) == solid - unknown
    assert {room.name: set(squares_of(room.squares)) for room in shown.map.rooms} == {
        room.name: known for room in laid.rooms if (known := set(squares_of(room.squares)) - unknown)
    }

    def on_the_grid(walls):
        return {side for wall in walls if wall[0] == wall[2] or wall[1] == wall[3] for side in sides_of(wall)}

    known = {*shown.fog.squares("seen"), *shown.fog.squares("remembered")}
    sides = {(2 * x + 1 + dx, 2 * y + 1 + dy) for x, y in known for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1))}
    walls = (*laid.walls, *(door.bounds for door in laid.doors if door.secret and not door.fills))
    slanted = {at for at in known if terrain_of(laid).layout.index.inside(at)}
    maybe = {(2 * x + 1 + dx, 2 * y + 1 + dy) for x, y in slanted for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1))}
    assert on_the_grid(walls) & sides - maybe <= on_the_grid(shown.map.walls) <= on_the_grid(walls) & sides


def unseen_lines(campaign, plain, random):
    """Edits that no PC can have seen: lasting ones in the wing and inside walls, and passing ones in the house."""
    reach, steps = reach_of(campaign), in_play(campaign)
    first_piece = next(step.entry for step in campaign.log() if step.line.startswith("add"))
    # `Vex open` means the nearest door, so no secret one may be put where that was typed.
    doorways = [
        status.pieces[step.line.split()[0]].at
        for step, status in campaign.replay()
        if step.line.partition(" ")[2] in DOOR_VERBS
    ]
    plain = [wall for wall in plain if all(distance(parse_square(wall.split()[0]), at) > 1 for at in doorways)]
    lasting = [
        *(f"wall {WING},0 {WING},{HEIGHT}", f"wall {WING},5 {WING + 4},5", f"door {WING + 1},5 {WING + 2},5"),
        *(f"area shadow {WING},0 {WING + 2},3", *(f"secret door {wall}" for wall in plain[::3])),
        *(f"add npc Zed hp=3 {DULL}", f"route Zed {WING},0 {WING + 3},9", f"add token Zq at={WING},1"),
    ]
    edits = [f"before {first_piece} {line}" for line in lasting]
    for step, status in random.sample(steps, min(len(steps), 8)):
        shown, sight = campaign.status(at=step.entry, players=True), in_sight(status, reach)
        if status.encounter.outcome:
            continue
        lines = ["Zed roll 1d6", "give Zed Dagger", f"place Zed {WING + 2},{random.randrange(HEIGHT)}"]
        for name in (name for name in NPCS if name not in shown.pieces):
            lines += [f"place {name} {WING + 3},11", f"place {name} {typed(status.pieces[name].at)}"]
            lines += [f"mark {name} dizzy", f"unmark {name} dizzy", f"give {name} Pie", f"{name} drop Pie"]
        for number, door in enumerate(status.map.doors):
            swung = (*status.map.doors[:number], replace(door, closed=not door.closed), *status.map.doors[number + 1 :])
            x, y = map(int, door.bounds[:2])
            far = all(distance((x, y), at) > 1 for at in sight)
            is_free = not door.locked and all(piece.at != door.fills for piece in status.pieces.values())
            if (
                far
                and is_free
                and random.random() < 0.2
                and in_sight(status, reach, replace(status.map, doors=swung)) == sight
            ):
                lines += [f"{verb} D{number + 1}" for verb in ("open", "close")[:: 1 if door.closed else -1]]
        edits += [f"after {step.entry} {line}" for line in lines]
    return edits


def what_the_party_went_through(campaign):
    kinds = ev.Rolled | ev.Moved | ev.StateChanged | ev.PoolChanged
    events = (event for step in campaign.log() for event in step.events)
    own = (e for e in events if isinstance(e, ev.MeterMoved) or (isinstance(e, kinds) and e.piece in PCS))
    own = (e for e in own if not (isinstance(e, ev.Rolled) and e.visibility == "gm"))
    return [replace(event, others=()) if isinstance(event, ev.Rolled) else event for event in own]


def test_what_no_pc_has_seen_changes_no_byte(played, tmp_path):
    campaign, plain = played

    with Campaign.open(shutil.copy(campaign.path, tmp_path), seed=1) as other:
        other.amend(unseen_lines(campaign, plain, Random(0)))

        assert what_the_party_went_through(other) == what_the_party_went_through(campaign)
        assert for_players(other, ("z", "pie", *NPCS)) == for_players(campaign, ("z", "pie", *NPCS))
        assert other.audit().rules_agree.ok
        with served(other.path) as secretive, served(campaign.path) as usual:
            assert secretive.all_for_players() == usual.all_for_players()
