"""An oracle for odds. It plays a line with the dice of real play for every face of every die, and counts the boards.

It shares nothing with `engine/odds/`, so it also checks how odds read a result from a line's events.
"""

from collections import defaultdict
from fractions import Fraction
from random import Random
from unittest.mock import patch

import pytest

from footfall.engine import Refusal
from footfall.engine.contract import Scene
from footfall.engine.dice import throwing
from footfall.engine.language.scripts import Line
from footfall.engine.play.referee import play, resolve, system_of
from footfall.engine.play.table_dice import TableDice
from footfall.journal.events import Rolled


class TooManyWays(Exception):
    pass


class Walk:
    """Runs `work` once for every way in which its calls of `pick` can go."""

    def each(self, work, most=None):
        """Yield what `work` returns on each way, with that way's chance."""
        self.waiting, self.most, self.done = [[]], most, 0
        while self.waiting:
            self.given, self.taken, self.chance, self.ways = self.waiting.pop(), [], Fraction(1), 1
            self.done += 1
            yield work(), self.chance

    def all(self, work):
        found = defaultdict(Fraction)
        for value, chance in self.each(work):
            found[value] += chance
        return dict(found)

    def pick(self, weights):
        depth = len(self.taken)
        self.ways *= len(weights)
        if self.most and max(self.ways, self.done) > self.most:
            raise TooManyWays
        if depth >= len(self.given):
            self.waiting += [[*self.taken, other] for other in range(1, len(weights))]
        self.taken.append(self.given[depth] if depth < len(self.given) else 0)
        self.chance *= Fraction(weights[self.taken[-1]], sum(weights))
        return self.taken[-1]

    def choose(self, split):
        return self.pick(split.weights)


def every_face(board, command, most=None):
    """For each way that the dice can fall, the resulting scene or refusal, with its chance."""
    walk = Walk()

    def draw(source, die, count):
        faces = list(dict.fromkeys(die.sides))
        drawn = [faces[walk.pick([die.sides.count(face) for face in faces])] for _ in range(count)]
        source.faces += drawn
        return drawn

    def work():
        scene = Scene(board.copy(), system_of(board), command, TableDice(command, Random()), None)
        try:
            play(scene)
        except Refusal as refusal:
            return refusal
        return scene

    with patch.object(throwing._RandomFaces, "draw", draw):
        return list(walk.each(work, most))


def check_odds(campaign, line, most=None):
    """Assert that the line's odds are exact and right. Returns whether its result depends on the dice."""
    board = campaign.board()
    try:
        plays = every_face(board, resolve(Line(line), board, 0), most)
    except Refusal as unreadable:
        plays = [(unreadable, 1)]
    if all(isinstance(played, Refusal) for played, _ in plays):
        with pytest.raises(Refusal):
            campaign.odds(line)
        return False
    expected = defaultdict(lambda: defaultdict(Fraction))
    for played, chance in plays:
        for what, value in _observe(board, played):
            expected[what][value] += chance
    odds = campaign.odds(line)
    assert odds.exact, line
    for what in {*expected, ("choices",), ("refused",), ("totals",)}:
        claimed = _claimed(odds, board, *what)
        assert claimed == expected[what], f"{line}: odds give {claimed} for {what}, not {dict(expected[what])}"
    return any(chance < 1 for chances in expected.values() for chance in chances.values())


def _observe(before, played):
    """Each value that was on the board before the line, as it is afterwards, and any new choice, refusal or total."""
    refused = isinstance(played, Refusal)
    after = before if refused else played.board
    if refused:
        yield ("refused",), played.cause
    elif played.command.verb in ("roll", "init") and len(played.command.actors) < 2:
        yield from ((("totals",), event.total) for event in played.events if isinstance(event, Rolled))
    for name in before.meters:
        yield ("meter", name), after.meters[name].value
    for key, piece in before.pieces.items():
        if piece.state:
            yield ("state", key), after.piece(key).state
        for name in piece.pools:
            yield ("pool", key, name), after.piece(key).pools[name].value
        if (choice := after.choices.get(key)) and choice != before.choices.get(key):
            yield ("choices",), f"{piece.name} chooses: {choice.prompt}"


def _claimed(odds, board, kind, key=None, name=None):
    """The chance of each value according to the odds. A value that the odds leave out is taken to be unchanged."""
    if kind in ("choices", "refused", "totals"):
        return getattr(odds, kind)
    if kind == "meter":
        return odds.meters[key].after if key in odds.meters else {board.meters[key].value: 1}
    piece = board.pieces[key]
    if kind == "state":
        return odds.states if piece.name == odds.pc else odds.others.get(piece.name, {piece.state: 1})
    spread = odds.pools.get(piece.name, {}).get(name)
    return spread.after if spread else {piece.pools[name].value: 1}
