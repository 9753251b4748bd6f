"""Properties that every system must have on a map, checked over seeded play on seeded maps.

Each property is also shown to fail when a fault is put in on purpose.
"""

from collections import Counter
from itertools import pairwise, product
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import pytest

from footfall.engine import Refusal
from footfall.engine.contract import Scene, space
from footfall.engine.contract.scores import Score
from footfall.engine.contract.space import occupancy, ways
from footfall.engine.geometry import Terrain, terrain_of
from footfall.engine.language.scripts import Line
from footfall.engine.play import referee
from footfall.engine.play.table_dice import TableDice
from footfall.journal import events as ev
from footfall.journal.commands import roll_slot
from footfall.projections.board import Board
from footfall.projections.board.folds import FOLDS
from footfall.projections.board.ladder import Ladder
from footfall.projections.formatting import square

SYSTEMS = ("tokens", "alert", "states", "opposed", "dnd", "pf2e", "none")
WITH_CHECKS = SYSTEMS[:-1]
GAMES, LINES = 16, 90
FEWEST = 10
"""A property fails if fewer than this many cases exercised it."""

WIDTH, HEIGHT, SEALED_FROM = 12, 5, 9
"""A wall with no door seals off the columns from `SEALED_FROM` on."""
PCS, NPCS, SECRET = ("Vex", "Orn"), ("Gil", "Hob", "Ida"), "Ida"
FACES = ("key", "trap", "guard", "shadow", "noise2")
GUARD_ACTIONS = {
    "patrols slowly": "patrol slow",
    "patrols fast": "patrol fast",
    "searches": "search",
    "pursues": "search",
}
HIDING_ROLLS = ("Stealth", "Sneaking", "Hiding", "Subtlety")

LINES_OF = {
    "tokens": (
        *("{pc} sneak to={near}", "{pc} dash to={near}", "{pc} hide", "{pc} observe", "{pc} distract {npc}"),
        *("{pc} touch {token}", "{pc} take Chest", "{pc} unlock Hasp", "{pc} attack {npc} ko"),
        *("{npc} patrol to={near}", "{npc} search to={near}", "{npc} notice", "{npc} attack {pc}"),
        *("round", "guards") * 2,
    ),
    "alert": (
        *("{pc} sneak to={near}", "{pc} sneak to={near} spend=1", "{pc} act", "{pc} hide bank", "{pc} stealth hiding"),
        *("{npc} move to={near}", "{npc} calm", "{npc} recruit Gil", "wait 10m", "{pc} escape", "fight"),
    ),
    "states": (
        *("{pc} move to={near}", "{pc} move to={near} cover=total", "{pc} hide", "{pc} hide cover=total"),
        *("{pc} whisper", "{pc} shout", "{pc} attack {npc}", "{npc} move to={near}", "{npc} perceive", "{pc} done"),
    ),
    "opposed": ("{pc} sneak to={near}", "{pc} sneak invisible", "{npc} sneak to={near}", "{npc} move to={near}"),
    "dnd": (
        *("{pc} hide", "{pc} hide cover=total", "{pc} sneak to={near}", "{pc} sneak to={near} light=dark") * 2,
        *("{pc} shout", "{pc} attack {npc}", "{npc} move to={near}", "{npc} search"),
    ),
    "pf2e": (
        *("{pc} hide", "{pc} hide concealed", "{pc} sneak to={near}", "{pc} sneak cover=standard") * 2,
        *("{pc} move to={near}", "{pc} step", "{pc} act", "{pc} speak", "{pc} strike {npc}"),
        *("{npc} move to={near}", "{npc} seek", "{npc} point {pc}"),
    ),
    "none": ("{pc} move to={near}", "{npc} move to={near}"),
}
TABLE_LINES = (*("guards", "round", "{pc} open D1", "{npc} close D1", "{pc} back") * 3, "{pc} away")


class Played(NamedTuple):
    line: str
    before: Board
    events: list
    after: Board


def decided(board, line, rng, dice=None):
    """Decide one line on a board, with no journal. A refusal is raised."""
    command = referee.resolve(Line(line), board, 0)
    command.uid = f"{rng.getrandbits(32):x}"
    command.dice |= dice or {}
    events, after = referee.decide(board, command, TableDice(command, rng), past=None), board.copy()
    for event in events:
        FOLDS.get(type(event), lambda *_: None)(after, event)
    return Played(line, board, events, after)


def opening(system, rng):
    split, gap = rng.randint(3, 6), rng.randrange(HEIGHT)
    yield from (f"start Trial rules={system}", f"map {WIDTH}x{HEIGHT}", f"wall {SEALED_FROM},0 {SEALED_FROM},{HEIGHT}")
    yield from (f"wall {split},0 {split},{rng.choice((3, HEIGHT))}", f"door {split},{gap} {split},{gap + 1}")
    by_the_door = (f"{split - 1},{gap}", f"{split},{gap}")
    shuffled = map(square, rng.sample(list(product(range(WIDTH), range(HEIGHT))), WIDTH * HEIGHT))
    squares = (at for at in shuffled if at not in by_the_door)
    yield from (f"area {ground} {next(squares)} {next(squares)}" for ground in rng.sample(("shadow", "cover"), 1))
    yield from (f"add pc {name} at={at}" for name, at in zip(PCS, (by_the_door[0], next(squares)), strict=True))
    for name in NPCS:
        at = by_the_door[1] if name == NPCS[0] else next(squares)
        yield f"{'secret ' * (name == SECRET)}add npc {name} at={at}"
        columns = range(SEALED_FROM) if int(at.split(",")[0]) < SEALED_FROM else range(SEALED_FROM, WIDTH)
        if rng.random() < 0.7:
            yield f"route {name} {rng.choice(columns)},{rng.randrange(HEIGHT)} {at}"
    if system == "tokens":
        yield from (f"add token Q{n} face={face} at={next(squares)}" for n, face in enumerate(FACES))
        yield f"add token Chest face=treasure state=face_up at={by_the_door[0]}"
        yield f"add token Hasp face=lock state=face_up at={by_the_door[0]}"


def next_line(system, board, rng):
    """A random line, usually a legal one. It never uses `set`, `place`, `force` or `past`, which overrule the map."""
    if board.encounter.outcome:
        return "set outcome=none"
    for key, choice in board.choices.items():
        return f"{board.pieces[key].name} {rng.choice(choice.answers)}"
    form = rng.choice(LINES_OF[system] if rng.random() < 0.6 else TABLE_LINES)
    pc, npc = (named(board, rng.choice(names)) for names in (PCS, NPCS))
    x, y = (npc if form.startswith("{npc}") else pc).at
    near = min(max(x + rng.randint(-3, 3), 0), WIDTH - 1), min(max(y + rng.randint(-2, 2), 0), HEIGHT - 1)
    tokens = sorted(board.present("token"), key=lambda token: space.steps_between(token.at, pc.at))
    return form.format(pc=pc.name, npc=npc.name, near=square(near), token=tokens and rng.choice(tokens[:2]).name)


def named(board, name):
    return next(piece for piece in board.pieces.values() if piece.name == name)


def games(system):
    """Play the seeded games, and give each line that was accepted."""
    for seed in range(GAMES):
        rng, board = Random(seed), Board()
        for line in opening(system, rng):
            board = decided(board, line, rng).after
        for _ in range(LINES):
            try:
                played = decided(board, next_line(system, board, rng), rng)
            except Refusal:
                continue
            yield played
            board = played.after


def holds(system, check):
    """Check a property on every line of the games. `check` returns how many cases of it a line exercised."""
    tried = sum(check(played) for played in games(system))
    if tried < FEWEST:
        pytest.fail(f"The property was tried only {tried} times.")


def of_type(played, kind):
    return [event for event in played.events if isinstance(event, kind)]


def is_sealed(at):
    return at[0] >= SEALED_FROM


# The properties


def nothing_out_of_reach_is_handled(played):
    """A door or a token that is handled is on the next square, and a guard who is fought is in sight."""
    tried, board, land = 0, played.before, terrain_of(played.before.map)
    for act in of_type(played, ev.Acted):
        actor, others = board.pieces.get(act.piece), [board.pieces.get(key) for key in act.others]
        if act.verb in ("open", "close"):
            x, y, *_ = board.map.doors[0].bounds
            assert actor.at[0] in (x - 1, x) and abs(actor.at[1] - y) <= 1, played.line
        elif act.verb in ("touch", "take", "unlock") and actor and actor.kind == "pc":
            assert space.steps_between(actor.at, others[0].at) <= 1, played.line
            assert is_sealed(actor.at) == is_sealed(others[0].at), played.line
        elif act.verb == "attack" and board.labels.rules == "tokens" and played.line.startswith(actor.name):
            assert land.sees(actor.at, others[0].at), played.line
        else:
            continue
        tried += 1
    return tried


def no_square_is_shared(played):
    board = played.after
    standing = [
        one for one in board.present("pc") + board.present("npc") if one.state not in board.labels.out_of_action
    ]
    assert max(Counter(piece.at for piece in standing).values()) == 1, played.line
    return bool(of_type(played, ev.Moved))


def nobody_walks_across_a_sealing_wall(played):
    for move in (moves := of_type(played, ev.Moved)):
        for a, b in pairwise((move.before, *move.way, move.after)):
            assert space.steps_between(a, b) == 1 and is_sealed(a) == is_sealed(b), played.line
    return len(moves)


def nobody_sees_across_a_sealing_wall(played):
    """No NPC sees a PC through the wall. Under most rules it can hear one, and the wall then counts as cover."""
    board, rules, tried = played.after, played.after.labels.rules, 0

    def apart(a, b):
        return is_sealed(board.piece(a).at) != is_sealed(board.piece(b).at)

    for pc, npc in product(board.present("pc"), board.present("npc")):
        if apart(pc.id, npc.id):
            tried += 1
            assert not terrain_of(board.map).sees(npc.at, pc.at), played.line
            assert pc.known_by.get(npc.id) != "observed", played.line
            if rules in ("tokens", "opposed"):
                assert npc.id not in pc.noticed_by and pc.id not in npc.noticed_by, played.line
    for roll in of_type(played, ev.Rolled):
        causes = {modifier.cause for modifier in roll.modifiers}
        if rules == "alert" and all(apart(roll.piece, other) for other in roll.others):
            assert "covered" in causes and "close" not in causes, played.line
        elif rules == "states" and roll.purpose == "Perception" and all(apart(roll.piece, pc.id) for pc in pcs(board)):
            assert "total cover" in causes, played.line
    return tried


def pcs(board):
    return [piece for piece in board.pieces.values() if piece.kind == "pc"]


def states_agree_with_notice(played):
    """Nobody awake has noticed a PC who is best hidden, and somebody has noticed one who is found.

    Under `dnd` a PC who fails to hide, or shouts, is `seen` even with nobody about.
    """
    board, tried = played.after, 0
    ladder = Ladder.of(board.labels)
    for pc in pcs(board):
        noticers = [key for key in pc.noticed_by if board.piece(key).state not in board.labels.out_of_action]
        noticers += [key for key, state in pc.known_by.items() if not ladder.is_best(state)]
        assert not (noticers and ladder.is_best(pc.state)), played.line
        gave_up = played.line.split()[1:2] in (["hide"], ["shout"]) and board.labels.rules == "dnd"
        if ladder.is_found(pc.state) and played.before.pieces[pc.id].state != pc.state and not gave_up:
            assert noticers, played.line
        tried += bool(noticers)
    return tried


def exposure(board, pc):
    """How exposed the PC is after the worst answer to each pending choice, since a choice leaves that open."""
    while board.choices:
        key, choice = next(iter(board.choices.items()))
        board = decided(board, f"{board.pieces[key].name} {choice.answers[-1]}", Random(0)).after
    return Ladder.of(board.labels).rank(board.pieces[pc].state)


def called(rolls):
    """Turn recorded rolls into typed dice, to replay a line. Stats here are 0 or count dice, so they add no bonus."""
    made, dice = Counter(), {}
    for roll in rolls:
        slot = slot_of(roll)
        made[slot] += 1
        dice[roll_slot(slot, made[slot])] = roll.total - sum(m.value for m in roll.modifiers if not m.dice)
    return dice


def slot_of(roll):
    """The key under which a roll is typed. A token's noise names a PC, but is not one of the PC's own rolls."""
    return "noise" if roll.purpose == "noise" else roll.piece


def failing_never_helps(played):
    """The worst roll leaves a PC no better hidden than before, or than the best roll, even after paying."""
    rolls, board, tried = of_type(played, ev.Rolled), played.before, 0
    worst = 0 if board.labels.rules == "tokens" else -50
    for pc in () if board.choices else pcs(board):
        purposes = [roll.purpose for roll in rolls if slot_of(roll) == pc.id]
        for slot in [roll_slot(pc.id, n) for n, purpose in enumerate(purposes, 1) if purpose in HIDING_ROLLS]:
            failed, won = (decided(board, played.line, Random(0), called(rolls) | {slot: n}) for n in (worst, 50))
            assert exposure(failed.after, pc.id) >= exposure(won.after, pc.id), played.line
            if of_type(failed, ev.Compared):  # a roll against nobody cannot fail
                assert exposure(after_paying(failed.after, pc), pc.id) >= exposure(board, pc.id), played.line
            tried += 1
    return tried


def after_paying(board, pc):
    can_pay = pc.id in board.choices and "spend" in board.choices[pc.id].answers
    return decided(board, f"{pc.name} spend", Random(0)).after if can_pay else board


def by_hand(played, npc):
    """The NPC's own line that does what it did on `guards`, or None if it had already had its turn."""
    after = played.after.pieces[npc.id]
    if played.before.labels.rules != "tokens":
        return f"{npc.name} move to={square(after.at)}"
    if npc.state == "ko" or npc.pools["actions"].value < npc.pools["actions"].max:
        return None
    phrase = next((act.phrase for act in of_type(played, ev.Acted) if act.piece == npc.id), None)
    return f"{npc.name} {GUARD_ACTIONS[phrase]} to={square(after.at)}" if phrase else f"{npc.name} notice"


def guards_is_its_parts(played):
    """`guards` has the same result as each NPC's own line with the same way and rolls, up to the first choice.

    Under `alert` and `opposed` one roll of a PC's serves for all NPCs, so turns with two such NPCs are compared
    with the PC's own line instead.
    """
    if played.line != "guards" or of_type(played, ev.DoorChanged) or _a_secret_gave_way(played):
        return 0
    rolls, board = of_type(played, ev.Rolled), played.before
    if board.labels.rules in ("alert", "opposed") and any(roll.others[1:] for roll in rolls):
        return _one_roll_serves_for_all(played, rolls)
    for npc in board.present("npc"):
        moves = [move for move in of_type(played, ev.Moved) if move.piece == npc.id]
        way = tuple(step for move in moves for step in (*move.way, move.after))
        if board.choices or board.encounter.outcome or not (line := by_hand(played, npc)):
            continue
        with patch.object(ways, "way_to", return_value=way):  # `to=` alone would take the shortest
            step = decided(board, line, Random(0), called(rolls))
        for made in of_type(step, ev.Rolled):
            used = next((roll for roll in rolls if roll.piece == made.piece), None)
            assert used, f"`{line}` makes a roll that `guards` did not"
            rolls.remove(used)
        board = step.after
    for roll in rolls[:] if board.labels.rules == "pf2e" else ():  # those who Seek do so once all have moved
        board = decided(board, f"{board.piece(roll.piece).name} seek", Random(0), called([roll])).after
        rolls.remove(roll)
    assert (rolls, outcome(board)) == ([], outcome(played.after))
    return bool(of_type(played, ev.Rolled)) or board.labels.rules in ("dnd", "none")


def _a_secret_gave_way(played):
    """Whether a patrol ended on a square that the secret piece then left, which a steered move cannot do."""
    moves, secret = of_type(played, ev.Moved), named(played.before, SECRET)
    left = {move.before for move in moves if move.piece == secret.id}
    return any(move.after in left for move in moves if move.piece != secret.id)


def _one_roll_serves_for_all(played, rolls):
    board = played.before.copy()
    for npc in board.present("npc"):
        npc.at = played.after.pieces[npc.id].at
    verb = "hide" if board.labels.rules == "alert" else "sneak"
    for roll in [roll for roll in rolls if roll.others]:
        line = " ".join([board.piece(roll.piece).name, verb, *(board.piece(key).name for key in roll.others)])
        board = decided(board, line, Random(0), called(rolls[rolls.index(roll) :])).after
    assert outcome(board) == outcome(played.after)
    return 1


def outcome(board):
    """The parts of a board to compare. Actions are left out, because `guards` uses them all up."""
    pieces = {
        piece.name: (
            piece.at,
            piece.state,
            {*piece.noticed_by},
            piece.known_by,
            {*piece.conditions},
            piece.pools | {"actions": None},
        )
        for piece in board.pieces.values()
    }
    return pieces, board.meters, board.choices


PROPERTIES = {
    nothing_out_of_reach_is_handled: SYSTEMS,
    no_square_is_shared: SYSTEMS,
    nobody_walks_across_a_sealing_wall: SYSTEMS,
    nobody_sees_across_a_sealing_wall: SYSTEMS,
    states_agree_with_notice: WITH_CHECKS,
    failing_never_helps: WITH_CHECKS,
    guards_is_its_parts: SYSTEMS,
}


def _upside_down(score, total=Score.total):
    return 20 - total(score) if score.piece and score.piece.kind == "pc" else total(score)


def _guards_with_a_slip(scene, play=referee.play):
    """A deliberate fault: the guards' turn also moves every PC."""
    play(scene)
    if scene.command.verb == "guards":
        scene.events += [ev.Moved(pc.id, pc.at, (0, 0)) for pc in scene.pcs]


def _never_found(scene, piece, state, *cause, set_state=Scene.set_state, **how):
    """A deliberate fault: a PC stays in the best hidden state whatever happens."""
    best = Ladder.of(scene.board.labels)[0]
    set_state(scene, piece, best if piece.kind == "pc" else state, *cause, **how)


FAULTS = {
    nothing_out_of_reach_is_handled: (Terrain, "doors_in_reach", lambda land, _: [door.id for door in land.map.doors]),
    no_square_is_shared: (occupancy, "standing", lambda *_: []),
    nobody_walks_across_a_sealing_wall: (Terrain, "route", lambda _, start, goal, **__: (goal,)),
    nobody_sees_across_a_sealing_wall: (Terrain, "sees", lambda *_: True),
    states_agree_with_notice: (Scene, "set_state", _never_found),
    failing_never_helps: (Score, "total", _upside_down),
    guards_is_its_parts: (referee, "play", _guards_with_a_slip),
}
CASES = [
    pytest.param(check, system, id=f"{check.__name__}-{system}")
    for check, systems in PROPERTIES.items()
    for system in systems
]


@pytest.mark.slow
@pytest.mark.parametrize(("check", "system"), CASES)
def test_it_holds(check, system):
    holds(system, check)


@pytest.mark.parametrize(("check", "system"), CASES)
def test_it_fails_under_a_fault(check, system, monkeypatch):
    monkeypatch.setattr(*FAULTS[check])

    with pytest.raises(AssertionError):
        holds(system, check)


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_sort_of_line_is_accepted_in_these_games(system):
    accepted = Counter(word for played in games(system) for word in played.line.split()[:2])
    verbs = {form.split()[form.startswith("{")] for form in (*LINES_OF[system], *TABLE_LINES)}

    assert {verb for verb in verbs if accepted[verb] < 2} == set()
