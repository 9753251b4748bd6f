"""One turn of a plan: its next line, or else the policy's answer to a choice that the plan leaves open."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.errors import Refusal
from ...projections.board import Board
from ..contract import Verb
from ..contract.scene import Past, Scene
from ..language.scripts import Line
from ..language.words import quoted
from ..odds.forks import Forks
from ..odds.unsettled import Guide, UnsettledDice
from ..play.referee import NoChoice, lexicon_of, play, resolve, system_of

OVER = -1
"""The place after a plan's last turn."""
ANSWER = -1
"""In place of a line's index. What an answer leads to is the doing of the line that brought the choice."""


class Mark(NamedTuple):
    """Something about a run that is worth counting."""

    kind: Literal["drop", "found", "rise", "full", "unplayable", "passed", "policy", "state", "meter", "outcome"]
    name: str = ""
    value: int | str = ""
    line: int = ANSWER


class Turn(NamedTuple):
    next: int
    marks: tuple[Mark, ...]
    line: Line | None = None
    command: Command | None = None
    """Missing if the line could not be read."""
    dice: UnsettledDice | None = None
    refusal: Refusal | None = None

    @property
    def played(self) -> bool:
        """If not, the board must be discarded."""
        return self.dice is not None and self.refusal is None


class Course:
    def __init__(self, lines: Sequence[Line], policy: Sequence[str], past: Past) -> None:
        self.lines, self._policy, self._past = lines, policy, past
        self.forks = Forks()

    def turn(self, board: Board, at: int, command_id: int, guide: Guide) -> Turn:
        """Play onto the board whatever comes next, when the plan has got as far as line `at`."""
        if board.choices and at <= len(self.lines) and not self._plan_answers(board, at):
            key, choice = next(iter(board.choices.items()))
            answer = next((answer for answer in self._policy if answer in choice.answers), choice.answers[0])
            turn = self._play(board, Line(f"{quoted(board.pieces[key].name)} {answer}"), at, command_id, guide)
            return turn._replace(next=at, marks=(Mark("policy", answer), *turn.marks)) if turn.played else turn
        if at >= len(self.lines):
            return Turn(OVER, tuple(_ending(board)))
        return self._play(board, self.lines[at], at, command_id, guide)

    def _play(self, board: Board, line: Line, at: int, command_id: int, guide: Guide) -> Turn:
        command = dice = None
        try:
            command = resolve(line, board, command_id)
            dice = UnsettledDice(command, self.forks, guide)
            scene = Scene(board, system_of(board), command, dice, self._past)
            answering = bool(board.choices) and _verb(board, command).answers
            play(scene)
        except Refusal as refusal:
            bare = lexicon_of(board).verbs["pc"].get(line.text.casefold())
            if isinstance(refusal, NoChoice) or (command is None and bare and bare.answers):
                return Turn(at + 1, (Mark("passed", line=at),))
            return Turn(at + 1, (Mark("unplayable", refusal.cause, line=at),), line, command, dice, refusal)
        return Turn(at + 1, tuple(_troubles(scene, ANSWER if answering else at, bool(dice.made))), line, command, dice)

    def _plan_answers(self, board: Board, at: int) -> bool:
        """Whether the plan has an answer of its own before any line that would have to wait."""
        for index in range(at, len(self.lines)):
            verb = None
            with suppress(Refusal):
                command = resolve(self.lines[index], board, 0)
                verb = _verb(board, command)
                if verb.answers and command.actor in board.choices:
                    return True
            if verb is None or (verb.when == "in play" and not verb.answers):
                break
        return False


def _verb(board: Board, command: Command) -> Verb:
    return lexicon_of(board).verbs[board.pieces[command.actor].kind if command.actor else None][command.verb]


def _troubles(scene: Scene, line: int, rolled: bool) -> Iterator[Mark]:
    """A line goes wrong when it leaves a PC less hidden, or when its dice raise a meter."""
    board, kinds = scene.board, list(map(type, scene.events))
    if ev.EncounterStarted in kinds:
        return  # what it changed belongs to a board that is gone
    ladder = list(board.labels.states.get("pc", ()))
    for event in scene.events:
        if type(event) is ev.StateChanged and (piece := board.piece(event.piece)).kind == "pc":
            if ladder.index(event.after) > ladder.index(event.before):
                yield Mark("drop", piece.name, event.after, line)
            if event.after == ladder[-1]:
                yield Mark("found", piece.name)
        elif type(event) is ev.MeterMoved and event.after > event.before:
            if rolled:
                yield Mark("rise", event.meter, line=line)
            if event.after == board.meters[event.meter].max:
                # The line that ends a round has moved the board on to the next.
                ended = ev.RoundBegan in kinds
                yield Mark("full", event.meter, board.encounter.round - ended if board.encounter else 0)


def _ending(board: Board) -> Iterator[Mark]:
    ladder = list(board.labels.states.get("pc", ()))
    for pc in board.present("pc"):
        yield Mark("state", pc.name, pc.state)
        if [pc.state] == ladder[-1:]:
            yield Mark("found", pc.name)
    for name, meter in board.meters.items():
        yield Mark("meter", name, meter.value)
    if board.encounter and board.encounter.outcome:
        yield Mark("outcome", board.encounter.outcome)
