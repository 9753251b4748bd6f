"""The contract that every rule system must keep, checked on random lines drawn from the system's declaration."""

from contextlib import suppress
from itertools import count
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brute_force import TooManyWays, check_odds
from footfall.engine import Campaign, Refusal
from footfall.engine.contract import DiceField, Duration, Flag, Number, PieceRef, Squares
from footfall.engine.language.grammar import key_usage
from footfall.engine.odds.joint_rolls import Roll
from footfall.engine.rules.registry import system_named
from footfall.journal.events import Acted, ConditionChanged, NoticeChanged, Resolved, Rolled
from footfall.journal.pieces import held_by, keeps_watch
from support import slow_except

SYSTEMS = ("tokens", "alert", "states", "opposed", "dnd", "pf2e", "none", "candles")
GAMES, LINES = 2, 60
UNCERTAIN_LINES, MOST_WAYS = 8, 450
"""The oracle checks `UNCERTAIN_LINES` lines that depend on dice. It skips any with over `MOST_WAYS` outcomes."""
SMALL_DICE = ("1d3", "2d2")

SECRET = "Lurker"
CAST = {"Vex": "pc", "Orn": "pc", "Gil": "npc", "Hob": "npc", SECRET: "npc", "Q1": "token", "Q2": "token"}
WIDTH, HEIGHT = 7, 5
SQUARES = [f"{x},{y}" for x in range(WIDTH) for y in range(HEIGHT)]
MAP = (f"map {WIDTH}x{HEIGHT}", "wall 3,0 3,4", "door 3,1 3,2", "area shadow 0,0 1,1", "area cover 5,3 6,4")


class Writer:
    """Writes random lines that the parser accepts. The rules may still refuse them."""

    def __init__(self, system, rng, on_map, numbers=(-1, 6)):
        self.system, self.rng, self.on_map, self.numbers = system, rng, on_map, numbers

    def opening(self):
        options = [self.stat(option) for option in self.some(self.system.options, 0.3)]
        yield " ".join([f"start Trial rules={self.system.name}", *options])
        yield from MAP if self.on_map else ()
        for (name, kind), square in zip(CAST.items(), self.rng.sample(SQUARES, len(CAST)), strict=True):
            stats = [stat for stat in self.system.sheet(kind).stats if not isinstance(stat, PieceRef)]
            yield " ".join(["secret" * (name == SECRET), "add", kind, name, *map(self.stat, self.some(stats, 0.4))])
            yield f"track {name} hp=3/3"
            if self.on_map:
                yield f"place {name} {square}"
            if self.on_map and kind == "npc":
                yield f"route {name} {' '.join(self.rng.sample(SQUARES, 2))}"

    def line(self, board):
        if board.encounter.outcome and self.chance(0.7):
            return "set outcome=none"
        if board.choices and self.chance(0.7):
            key, choice = self.rng.choice(list(board.choices.items()))
            return f"{board.pieces[key].name} {self.rng.choice(choice.answers)}"
        write = self.rng.choices((self.verb, self.overrule, self.table_line, self.fight_line), (6, 2, 2, 3))[0]
        return " ".join([*self.some(("secret", "force"), 0.1), write(board)])

    def verb(self, board):
        verb = self.rng.choice([verb for verb in self.system.verbs if not verb.answers])
        words = [self.name(verb.by) if verb.by else "", verb.name, *map(self.value, verb.places)]
        if targets := verb.targets:
            wanted = self.rng.randint(targets.least, targets.most or 2)
            words += dict.fromkeys(self.name(targets.kinds) for _ in range(wanted))
        for key in verb.keys:
            is_goal = isinstance(key, Squares)
            if key.required or self.chance(0.7 * self.on_map if is_goal else 0.15):
                words.append(self.stat(key) if "=" in key_usage(key) or isinstance(key, Flag) else self.value(key))
        words += [f"{self.name(('npc',))}.{self.stat(key)}" for key in self.some(verb.scoped, 0.1)]
        words += [f"{self.name(('pc',))}.{self.stat(key)}" for key in self.some(verb.pc_keys, 0.1)]
        words += [f"roll={self.rng.randint(0, 12)}"] * (verb.rolls and self.chance(0.3))
        return " ".join(words)

    def overrule(self, board):
        piece = self.rng.choice(list(board.pieces.values()))
        sheet, number = self.system.sheet(piece.kind), self.rng.randint(0, 8)
        changes = [
            *map(self.stat, sheet.stats),
            *(f"{pool}{self.rng.choice(('=', '+=', '-=', '.max='))}{number // 2}" for pool in piece.pools),
            *(f"state={state}" for state in sheet.states),
            *(f"{condition.name}={self.rng.choice(('yes', 'no'))}" for condition in sheet.conditions),
            *(f"known_by.{self.name(('npc',))}={state}" for state in sheet.towards),
            *([f"noticed_by={self.name(('npc',))}"] if piece.kind == "pc" else [f"sight distance={number}"] * 5),
        ]
        of_table = [*(f"{meter}={number}" for meter in board.meters), *(f"phase={p}" for p in self.system.phases)]
        return (
            f"set {self.rng.choice(of_table)}" if self.chance(0.2) else f"set {piece.name} {self.rng.choice(changes)}"
        )

    def table_line(self, board):
        pc, npc = self.name(("pc",)), self.name(("npc",))
        comings = (f"{pc} away", f"{pc} back", f"{pc} back", f"remove {self.name(CAST.values())}")
        return self.rng.choice(("round",) * 8 + (f"{pc} done", f"{npc} done", "wait 7m", *comings))

    def fight_line(self, board):
        name, other = self.name(("pc", "npc")), self.name(("pc", "npc"))
        sheet = self.system.sheet(CAST[name])
        theirs = [part.name for part in (*sheet.conditions, *(stat for stat in sheet.stats if isinstance(stat, Flag)))]
        ending = self.rng.choice(("", "for=1r", "for=5m", f"until={other}.start", f"until={other}.end"))
        marked = f"mark {name} {self.rng.choice(('dazed', 'down', *theirs))} {ending}"
        sides = f"set {self.name(('npc',))} ally={self.rng.choice(('yes', 'no'))}"
        wounds = (f"hurt {name} 1d4", f"heal {name} 1d4")
        return self.rng.choice(("next", "next", "next", f"{name} init", f"{name} init", marked, sides, *wounds))

    def stat(self, field):
        return f"{field.name}={self.value(field)}"

    def value(self, field):
        match field:
            case Number():
                return str(min(max(self.rng.randint(*self.numbers), field.low), field.high))
            case PieceRef():
                return self.name(field.kinds)
            case Squares():
                return self.rng.choice(SQUARES)
            case DiceField():
                return self.rng.choice(("1d20", "3d6", "2d8kh1"))
            case Duration():
                return "15m"
            case _:
                return self.rng.choice(field.choices or [field.default or "something"])

    def name(self, kinds):
        return self.rng.choice([name for name, kind in CAST.items() if kind in kinds])

    def some(self, items, share):
        return [item for item in items if self.chance(share)]

    def chance(self, share):
        return self.rng.random() < share


def play(campaign, line):
    """Play a line, and check that it gives a result or else a refusal that changes nothing."""
    before = campaign.board(), campaign.version
    try:
        return campaign.do(line)
    except Refusal:
        assert (campaign.board(), campaign.version) == before, line
        return None


def check_board(campaign, system):
    board = campaign.board()
    pools = [gauge for piece in board.pieces.values() for gauge in piece.pools.values()]
    for gauge in (*board.meters.values(), *pools):
        assert 0 <= gauge.value <= (gauge.value if gauge.max is None else gauge.max)
    for piece in board.pieces.values():
        assert piece.state in (system.sheet(piece.kind).states or ("",))
        assert set(piece.noticed_by) <= set(board.pieces)
        check_known_by(piece, board, system)
        assert set(piece.timers) <= set(held_by(piece))
    assert set(board.encounter.order) <= set(board.pieces)
    assert board.encounter.turn in (None, *board.encounter.order)
    assert board.encounter.phase in system.phases
    assert campaign.status().pieces.keys() == {piece.name for piece in board.pieces.values()}
    assert campaign.board() == board, "a readout changed the board"


def check_known_by(piece, board, system):
    """Check that a PC in play has a state towards each NPC who keeps watch, and that their own is the most exposed."""
    ladder = list(system.sheet(piece.kind).towards)
    watchers = {key for key, npc in board.pieces.items() if npc.kind == "npc" and keeps_watch(npc) and ladder}
    assert set(piece.known_by) <= watchers
    assert set(piece.known_by) == watchers or "away" in piece.conditions
    assert piece.state == max(piece.known_by.values(), key=ladder.index, default=piece.state)


def check_phrases(step):
    phrases = [beat.event.phrase for beat in step.beats if isinstance(beat.event, Acted | Resolved)]
    assert [phrase for phrase in phrases for name in CAST if name in phrase] == []


def check_the_fallen(line, before, step):
    """Check that no ally or piece that is down makes a roll or notices anybody, unless the GM overrules."""
    if {"force", "set", "init", "roll"} & set(line.split()):
        return
    idle = {piece.name for piece in before.pieces.values() if {"down", "ally"} & set(piece.conditions)}
    idle -= {event.piece for event in step.events if isinstance(event, ConditionChanged)}
    assert idle.isdisjoint(event.piece for event in step.events if isinstance(event, Rolled)), line
    assert idle.isdisjoint(e.other for e in step.events if isinstance(e, NoticeChanged) and e.noticed), line


def play_a_game(path, system, rng, on_map, lines=LINES):
    writer = Writer(system, rng, on_map)
    with Campaign.create(path, seed=rng.getrandbits(32)) as campaign:
        campaign.run("\n".join(writer.opening()), tell=0)
        boards = [campaign.board()]
        for _ in range(lines):
            if step := play(campaign, line := writer.line(boards[-1])):
                check_the_fallen(line, boards[-1], step)
                check_board(campaign, system)
                check_phrases(step)
                boards.append(campaign.board())
    assert len(boards) > lines // 5, "too few lines were accepted to show anything"

    with Campaign.open(path) as reopened:
        assert reopened.board() == boards[-1]
        report = reopened.audit()
        assert (report.intact.ok, report.replays.ok, report.rules_agree.ok) == (True, True, True)
        assert SECRET not in repr([list(reopened.log(players=True)), reopened.status(players=True)])
        while len(boards) > 1:
            steps = rng.randint(1, len(boards) - 1)
            reopened.undo(steps)
            del boards[-steps:]
            assert reopened.board() == boards[-1]


@pytest.mark.parametrize("on_map", slow_except([False, True], False), ids=["without a map", "on a map"])
@pytest.mark.parametrize("name", SYSTEMS)
def test_any_play_stays_in_bounds_replays_and_undoes(name, on_map, installed, tmp_path):
    paths = (tmp_path / f"{number}.footfall" for number in count())

    @settings(max_examples=GAMES)
    @given(st.randoms(use_true_random=True))
    def any_game(rng):
        play_a_game(next(paths), system_named(name), rng, on_map)

    with installed():
        any_game()


class SmallDiceWriter(Writer):
    """Gives every skill a low value, so that the faces of most lines can be counted."""

    def __init__(self, system, rng, highest):
        super().__init__(system, rng, on_map=False, numbers=(0, highest))

    def opening(self):
        yield from super().opening()
        for name, kind in CAST.items():
            skills = [stat for stat in self.system.sheet(kind).stats if isinstance(stat, Number | DiceField)]
            yield from (f"set {name} {self.stat(stat)}" for stat in skills if stat.default)
            yield from [f"set {name} sight distance=1"] * (kind == "npc")

    def verb(self, board):
        """Pick a verb. For a system with no dice of its own, half the picks are the table's `roll`."""
        has_dice = any(verb.rolls for verb in self.system.verbs)
        return super().verb(board) if has_dice or self.chance(0.5) else f"roll {self.rng.choice(SMALL_DICE)}"

    def value(self, field):
        return self.rng.choice(SMALL_DICE) if isinstance(field, DiceField) else super().value(field)


def check_odds_in_games(folder, system):
    """Play some games, and check each line's odds before it is played, unless it has too many dice to count."""
    uncertain, rng = 0, Random(0)
    for game in range(20):
        writer = SmallDiceWriter(system, rng, highest=1 + game % 3)
        with Campaign.create(folder / f"{game}.footfall", seed=game) as campaign:
            campaign.run("\n".join(writer.opening()), tell=0)
            for _ in range(LINES):
                line = writer.line(campaign.board())
                with suppress(TooManyWays):
                    uncertain += check_odds(campaign, line, MOST_WAYS)
                if uncertain == UNCERTAIN_LINES:
                    return
                play(campaign, line)
    pytest.fail("the dice decided too few lines to show anything")


@pytest.mark.parametrize("name", SYSTEMS)
def test_exact_odds_agree_with_counting_every_face(name, installed, tmp_path):
    with installed():
        check_odds_in_games(tmp_path, system_named(name))


@pytest.mark.parametrize("name", SYSTEMS)
def test_the_oracle_fails_when_odds_are_off_by_one(name, installed, tmp_path, monkeypatch):
    roll = Roll.__init__
    monkeypatch.setattr(Roll, "__init__", lambda self, weights, bonus: roll(self, weights, bonus + 1))
    with installed(), pytest.raises(AssertionError, match="odds give"):
        check_odds_in_games(tmp_path, system_named(name))
