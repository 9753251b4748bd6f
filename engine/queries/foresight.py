"""Trying a line on a copy of the board, to see whether it can be played, where it moves, and who would see that."""

from random import Random

from msgspec import Struct

from ...journal.commands import UNWRITTEN
from ...journal.maps import Square
from ...journal.pieces import Piece, is_out_of_action, is_with_party
from ...projections.board import Board
from ..contract import Scene, space
from ..contract.resolving import Past
from ..language.scripts import Line
from ..language.words import clean
from ..play import referee
from ..play.table_dice import TableDice

_SEED = 0
"""The seed for a trial's dice. The rolls are thrown away, and a fixed seed gives the same answer each time."""


class Foresight(Struct, frozen=True):
    ways: list[tuple[Square, ...]] = []
    """The squares that each moving actor would walk, beginning with the one that it stands on."""
    watchers: list[str] = []
    """The names of the opponents who would have sight of some step."""
    watched: list[Square] = []
    """The squares of the steps that they would see."""


def foresee(board: Board, line: str, past: Past) -> Foresight:
    """Try a line without changing the board. It raises the `Refusal` that playing the line would."""
    command = referee.resolve(Line(clean(line)), board, UNWRITTEN)
    if referee.looks_back(command, board):  # it names something from the past, which only a real write looks up
        return Foresight()
    scene = Scene(board.copy(), referee.system_of(board), command, TableDice(command, Random(_SEED)), past)
    referee.play(scene)
    movers = [scene.board.pieces[key] for key in command.actors or (command.actor,) if key and key in scene.ways]
    seen = [
        (watcher.name, glimpse.at)
        for mover in movers
        for watcher in _opponents(scene, mover)
        for glimpse in space.glimpses(scene, watcher, mover)
        if glimpse.sight and glimpse.at
    ]
    return Foresight(
        [_from(start, scene.ways[mover.id]) for mover in movers if (start := board.pieces[mover.id].at)],
        list(dict.fromkeys(name for name, _ in seen)),
        list(dict.fromkeys(at for _, at in seen)),
    )


def _from(start: Square, way: tuple[Square, ...]) -> tuple[Square, ...]:
    """The way with `start` as its first square. That of an NPC who keeps watch as it walks already begins there."""
    return way if way[0] == start else (start, *way)


def _opponents(scene: Scene, mover: Piece) -> list[Piece]:
    others = scene.npcs if is_with_party(mover) else scene.pcs
    return [other for other in others if not is_out_of_action(other, scene.board.labels)]
