"""Playing a plan by the rules. Each attempt is its next line, or the policy's answer to a choice that it leaves."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from random import Random
from typing import NamedTuple

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...projections.board import Board
from ..contract.scene import Past
from ..language.scripts import Line
from ..language.words import quoted
from ..odds.joint_rolls import SplitCache
from ..odds.scenes import SymbolicScene
from ..odds.symbolic_dice import Chooser, SymbolicDice
from ..play.referee import NoChoice, lexicon_of, play, resolve, system_of, verb_of
from .tally import NO_LINE, Observation, after_line, after_run

BLOCK = 32
"""Runs share a generator in blocks of this many, since seeding one costs more than a short run."""
MOST_RUNS = 10**9
END = -1
"""The index that follows a run's last attempt."""


class LineAttempt(NamedTuple):
    board: Board
    """After it."""
    next_index: int
    observations: tuple[Observation, ...]
    line: Line | None = None
    """Missing at the end of the run, and for an answer that was passed over."""
    command: Command | None = None
    """Missing if the line could not be read."""
    dice: SymbolicDice | None = None
    refusal: Refusal | None = None

    @property
    def played(self) -> bool:
        return self.dice is not None and self.refusal is None


class Runner:
    """It changes no board that it is given. `first_id` is a command id above all those in the journal."""

    def __init__(self, lines: Sequence[Line], policy: Sequence[str], past: Past, first_id: int) -> None:
        self._lines, self._policy, self._past, self._first_id = lines, policy, past, first_id
        self.forget()

    def forget(self) -> None:
        """Empty its caches."""
        self._splits, self._commands = SplitCache(), CommandCache()

    @property
    def cached(self) -> int:
        """How many boxes and commands they hold."""
        return self._splits.boxes + len(self._commands)

    def run(self, board: Board, chooser: Chooser) -> Iterator[tuple[int, LineAttempt]]:
        """Each attempt of one run, with the index of the line that the plan had reached."""
        index = 0
        while index != END:
            attempt = self.attempt(board, index, chooser)
            yield index, attempt
            board, index = attempt.board, attempt.next_index

    def attempt(self, board: Board, index: int, chooser: Chooser) -> LineAttempt:
        """Play whatever comes next, when the plan has reached the line with that index."""
        # An answer that is refused moves the index on, so that even at the plan's end it is not tried for ever.
        if board.choices and index <= len(self._lines) and not self._plan_answers(board, index):
            return self._answer_by_policy(board, index, chooser)
        if index >= len(self._lines):
            return LineAttempt(board, END, tuple(after_run(board)))
        return self._play(board, self._lines[index], index, chooser)

    def _answer_by_policy(self, board: Board, index: int, chooser: Chooser) -> LineAttempt:
        key, choice = next(iter(board.choices.items()))
        answer = next((answer for answer in self._policy if answer in choice.answers), choice.answers[0])
        attempt = self._play(board, Line(f"{quoted(board.pieces[key].name)} {answer}"), index, chooser)
        if not attempt.played:
            return attempt
        return attempt._replace(next_index=index, observations=(Observation("policy", answer), *attempt.observations))

    def _play(self, board: Board, line: Line, index: int, chooser: Chooser) -> LineAttempt:
        command = dice = None
        try:
            command = self._commands.resolve(line, board, self._first_id + index)
            dice = SymbolicDice(command, self._splits, chooser)
            scene = SymbolicScene(board.copy(), system_of(board), command, dice, self._past)
            play(scene)
        except Refusal as refusal:
            bare = lexicon_of(board).verbs["pc"].get(line.text.casefold())
            if isinstance(refusal, NoChoice) or (command is None and bare and bare.answers):
                return LineAttempt(board, index + 1, (Observation("passed", line_index=index),))
            unplayable = Observation("unplayable", refusal.cause, line_index=index)
            return LineAttempt(board, index + 1, (unplayable,), line, command, dice, refusal)
        verb = verb_of(command, board)
        observations = after_line(scene, NO_LINE if verb and verb.answers else index, rolled=bool(dice.made))
        return LineAttempt(scene.board, index + 1, tuple(observations), line, command, dice)

    def _plan_answers(self, board: Board, start: int) -> bool:
        """Whether the plan has an answer of its own before any line that would have to wait."""
        for index in range(start, len(self._lines)):
            try:
                command = self._commands.resolve(self._lines[index], board, self._first_id + index)
            except Refusal:
                return False
            verb = verb_of(command, board)
            if verb is None or (verb.when == "in play" and not verb.answers):
                return False
            if verb.answers and command.actor in board.choices:
                return True
        return False


_how_it_is_named = attrgetter("id", "kind", "name", "known_as", "former_names")


class CommandCache:
    """A cache of resolved lines. It keeps only a system's verb, with no group and no map in play.

    Any other line can depend on more of the board than the key holds.
    """

    def __init__(self) -> None:
        self._kept: dict[object, Command] = {}

    def __len__(self) -> int:
        return len(self._kept)

    def resolve(self, line: Line, board: Board, command_id: int) -> Command:
        if board.map:
            return resolve(line, board, command_id)
        key = (line.text, command_id, _what_words_mean(board))
        command = self._kept.get(key)
        if command is None:
            command = resolve(line, board, command_id)
            if command.rules and not command.groups:
                self._kept[key] = command
        return command


def _what_words_mean(board: Board) -> object:
    """The verbs, the names, and the answers that can be typed without a name."""
    here, gone = tuple(map(_how_it_is_named, board.pieces.values())), tuple(map(_how_it_is_named, board.gone.values()))
    return board.labels.rules, here, gone, tuple([(key, choice.answers) for key, choice in board.choices.items()])


def block_generator(seed: int, run: int) -> Random:
    """For the block that holds a run, counted from 0. The block's runs must draw on it in order."""
    return Random(seed * MOST_RUNS + run // BLOCK)
