"""Playing a plan from a cache. The same board, line and answers from the dice always lead to the same result.

For each position, which is a line's index and a whole board, the cache holds what follows each sequence of answers:

    ()       a question: Vex's total?
    (2,)     a question: does the guard's roll meet 2?
    (2, 0)   a transition: what was observed, and the next position
    (2, 1)   not met yet, so the rules are run

A cached question draws from the generator just as the rules would have, so the cache never changes a run.
"""

from random import Random
from typing import NamedTuple

import msgspec

from ...projections.board import Board
from ..dice import Dice
from ..odds.joint_rolls import Split
from ..odds.symbolic_dice import RandomChooser
from .runner import END, Runner
from .tally import Observation

CAPACITY = 200_000
"""The most questions, transitions, pieces and boxes to cache, at some hundreds of bytes each. Then it is emptied."""

_Answers = tuple[int, ...]
_encode = msgspec.json.Encoder().encode


class _Position(NamedTuple):
    line_index: int
    board: Board
    after: "dict[_Answers, Split | Dice | _Transition]"


class _Transition(NamedTuple):
    observations: tuple[Observation, ...]
    position: _Position


class CachedRunner:
    def __init__(self, runner: Runner, board: Board, capacity: int = CAPACITY) -> None:
        self._runner, self._board, self._capacity = runner, board, capacity
        self._empty()

    def run(self, rng: Random) -> tuple[Observation, ...]:
        """Play the plan once."""
        if self._size + self._runner.cached > self._capacity:
            self._empty()
        position, chooser = self._start, RandomChooser(rng)
        observations: list[Observation] = []
        while position.line_index != END:
            observed, position = self._transition(position, chooser)
            observations += observed
        return tuple(observations)

    def _transition(self, position: _Position, chooser: RandomChooser) -> _Transition:
        answers: _Answers = ()
        while (cached := position.after.get(answers)) is not None:
            if isinstance(cached, _Transition):
                return cached
            answers += (chooser.choose(cached) if isinstance(cached, Split) else chooser.throw(cached),)
        return self._run_rules(position, answers, chooser)

    def _run_rules(self, position: _Position, drawn: _Answers, chooser: RandomChooser) -> _Transition:
        recorder = _ReplayingChooser(drawn, chooser)
        attempt = self._runner.attempt(position.board, position.line_index, recorder)
        transition = _Transition(attempt.observations, self._position(attempt.next_index, attempt.board))
        position.after.update(recorder.questions)
        position.after[recorder.answers] = transition
        self._size += len(recorder.questions) + 1
        return transition

    def _position(self, line_index: int, board: Board) -> _Position:
        alike = self._positions.setdefault((line_index, _rough_hash(board)), [])
        for position in alike:
            if position.board == board:
                return position
        alike.append(_Position(line_index, board, {}))
        self._size += len(board.pieces) + 1
        return alike[-1]

    def _empty(self) -> None:
        self._positions: dict[tuple[int, int], list[_Position]] = {}
        self._size = 0
        self._runner.forget()
        self._start = self._position(0, self._board)


def _rough_hash(board: Board) -> int:
    """A hash of the parts of a board that dice commonly change.

    Hashing the whole board with its map would take longer than playing the line. The hash also separates boards that
    differ only in the order of their pieces or choices, since that order matters to the rules.
    """
    now = board.encounter
    return hash(_encode((board.pieces, board.meters, board.choices, now and (now.order, now.round, now.minutes))))


class _ReplayingChooser:
    """A chooser that repeats the answers already drawn, then draws new ones and records their questions."""

    def __init__(self, drawn: _Answers, chooser: RandomChooser) -> None:
        self._drawn, self._chooser = drawn, chooser
        self.answers: _Answers = ()
        self.questions: dict[_Answers, Split | Dice] = {}

    def choose(self, split: Split) -> int:
        return self._answer(split)

    def throw(self, dice: Dice) -> int:
        return self._answer(dice)

    def _answer(self, question: Split | Dice) -> int:
        if len(self.answers) < len(self._drawn):
            answer = self._drawn[len(self.answers)]
        else:
            self.questions[self.answers] = question
            answer = self._chooser.choose(question) if isinstance(question, Split) else self._chooser.throw(question)
        self.answers += (answer,)
        return answer
