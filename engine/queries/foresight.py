"""A line tried on a copy of the board: whether it can be played, the way that it takes, and who has sight of that."""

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
"""The dice are thrown away, and the same ones each time keep the answer steady."""


class Foresight(Struct, frozen=True):
    ways: list[tuple[Square, ...]] = []
    """One for each who acts and moves, from the square where they stand."""
    watchers: list[str] = []
    """Those of the other side who have sight of a step."""
    watched: list[Square] = []
    """Those steps."""


def foresee(board: Board, line: str, past: Past) -> Foresight:
    """It is refused as the line would be. The board is left as it was."""
    command = referee.resolve(Line(clean(line)), board, UNWRITTEN)
    if referee.looks_back(command, board):  # only a real write looks that up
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
    """The way of an NPC who keeps watch as it walks already begins there."""
    return way if way[0] == start else (start, *way)


def _opponents(scene: Scene, mover: Piece) -> list[Piece]:
    others = scene.npcs if is_with_party(mover) else scene.pcs
    return [other for other in others if not is_out_of_action(other, scene.board.labels)]
