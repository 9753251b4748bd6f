"""Playing one run of a plan by the rules, an attempt at a time."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from random import Random
from typing import NamedTuple

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...projections.board import Board
from ..contract.resolving import Past
from ..language.scripts import Line
from ..language.words import quoted
from ..odds.joint_rolls import SplitCache
from ..odds.scenes import SymbolicScene
from ..odds.symbolic_dice import Chooser, SymbolicDice
from ..play.referee import NoChoice, lexicon_of, play, resolve, system_of, verb_of
from .tally import NO_LINE, Observation, after_line, after_run

BLOCK = 32
"""Each block of this many runs shares a random generator, because seeding one takes longer than a short run."""
MOST_RUNS = 10**9
END = -1
"""The `next_index` of a run's last attempt."""


class LineAttempt(NamedTuple):
    """One step of a run: the plan's next line, the policy's answer to a choice, or the end of the run."""

    board: Board
    """The board after the attempt."""
    next_index: int
    observations: tuple[Observation, ...]
    line: Line | None = None
    """The line that was tried. It is None at the end of the run, and for an answer that was skipped."""
    command: Command | None = None
    """The line's command, or None if the line could not be parsed."""
    dice: SymbolicDice | None = None
    refusal: Refusal | None = None

    @property
    def played(self) -> bool:
        return self.dice is not None and self.refusal is None


class Runner:
    """Plays a plan's lines on copies of the boards that it is given.

    `first_id` is a command id above all those in the journal.
    """

    def __init__(self, lines: Sequence[Line], policy: Sequence[str], past: Past, first_id: int) -> None:
        self._lines, self._policy, self._past, self._first_id = lines, policy, past, first_id
        self.forget()

    def forget(self) -> None:
        """Empty the caches of splits and commands."""
        self._splits, self._commands = SplitCache(), CommandCache()

    @property
    def cached(self) -> int:
        """How many boxes and commands the caches hold."""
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
        # A refused answer moves the index on, so `index <= len(...)` stops it being retried for ever at the plan's end.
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
        """Whether the plan answers a pending choice itself, before any line that the choice would block."""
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
    """A cache of resolved lines, keyed by the parts of the board that decide what a line's words mean.

    It keeps only a system's own verbs, with no group and no map. Other lines can depend on more than the key holds.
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
    """The parts of a board that give words their meaning: the rules, the pieces' names, and the pending answers."""
    here, gone = tuple(map(_how_it_is_named, board.pieces.values())), tuple(map(_how_it_is_named, board.gone.values()))
    return board.labels.rules, here, gone, tuple([(key, choice.answers) for key, choice in board.choices.items()])


def block_generator(seed: int, run: int) -> Random:
    """The random generator for the block that holds a run, counted from 0.

    It depends only on the seed and the block, so any process gets the same numbers. The runs must draw from it in
    order.
    """
    return Random(seed * MOST_RUNS + run // BLOCK)
