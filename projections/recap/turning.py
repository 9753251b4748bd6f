"""The turning points: the closest call, the first detection, and each meter as it first fills."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from ...journal import events as ev
from ..board import Board
from ..formatting import words
from ..timeline import Beat
from .chances import likelihood
from .narration import by_action, narrate
from .prose import paragraph
from .scope import Moment

# The kinds of close call, from the least telling up. All but the last rest on public facts alone.
_LOW_ROLL, _SLIP, _RECOVERY, _MARGIN = range(4)


class TurningPoint(Struct):
    title: str
    encounter: str | None
    round: int | None
    text: str
    spoken: str
    """The text without its numbers, to be read aloud."""


class _Scene(NamedTuple):
    """An action, or one and its sequel. `moment` is where the first lies."""

    place: int
    moment: Moment
    beats: list[Beat]

    def then(self, sequel: "_Scene") -> "_Scene":
        return self if sequel.beats is self.beats else self._replace(beats=self.beats + sequel.beats)


class TurningPoints:
    def __init__(self, board: Callable[[], Board]) -> None:
        self._board = board
        self._found: dict[str, _Scene] = {}
        self._slips: dict[str, tuple[int, _Scene]] = {}
        """The PCs who are half found: how far, and how it came about."""
        self._closest: tuple[tuple[float, ...], _Scene] | None = None
        self._passing_rolls: set[int] = set()

    def add(self, place: int, moment: Moment) -> None:
        if moment.closing or ev.EncounterStarted in map(type, moment.step.events):
            self._settle()
            return
        for beats in by_action(moment.step.beats):
            scene, events = _Scene(place, moment, beats), [beat.event for beat in beats]
            for event in events:
                if isinstance(event, ev.StateChanged) and event.piece in moment.stage.pcs:
                    self._state_changed(event, scene)
                elif isinstance(event, ev.MeterMoved):
                    self._meter_moved(event, scene)
            self._weigh_margins(events, scene)
            self._weigh_roll(events, scene)

    def finish(self) -> list[tuple[int, TurningPoint]]:
        """In the order in which they came, each with the place of its moment."""
        self._settle()
        # One roll that got by is no close call unless another did better.
        if self._closest and (self._closest[0][0] > _LOW_ROLL or len(self._passing_rolls) > 1):
            self._found["Closest call"] = self._closest[1]
        in_order = sorted(self._found.items(), key=lambda found: found[1].place)
        return [(scene.place, _turning_point(title, scene)) for title, scene in in_order]

    def _meter_moved(self, move: ev.MeterMoved, scene: _Scene) -> None:
        title = f"{words(move.meter).capitalize()} at its limit"
        if title not in self._found and move.before < move.after == self._board().meters[move.meter].max:
            self._found[title] = scene

    def _state_changed(self, change: ev.StateChanged, scene: _Scene) -> None:
        stage, slip = scene.moment.stage, self._slips.pop(change.piece, None)
        if not stage.worsens(change):
            if slip:
                self._consider((_RECOVERY, slip[0], _cost(scene, change.piece)), slip[1].then(scene))
        elif change.after == stage.states[-1]:
            # Being found may take two lines: the one that went wrong, and the player's answer.
            whole = slip[1].then(scene) if slip and slip[1].place >= scene.place - 1 else scene
            self._found.setdefault("First detection", whole)
        else:
            self._slips[change.piece] = (stage.states.index(change.after), scene)

    def _weigh_margins(self, events: list[ev.Event], scene: _Scene) -> None:
        """Only the GM's steps hold comparisons."""
        stage = scene.moment.stage
        matches = [e for e in events if isinstance(e, ev.Compared) and e.other and {e.piece, e.other} & stage.pcs]
        worsened = any(isinstance(event, ev.StateChanged) and stage.worsens(event) for event in events)
        if matches and not worsened and all(match.won == (match.piece in stage.pcs) for match in matches):
            for match in matches:
                chance = likelihood(match)
                if chance != 1:  # what could not have gone wrong was not close
                    self._consider((_MARGIN, -abs(match.total - match.other_total), -(chance or 1)), scene)

    def _weigh_roll(self, events: list[ev.Event], scene: _Scene) -> None:
        """The lowest roll with which a PC got past someone."""
        action, stage = events[0], scene.moment.stage
        if not (isinstance(action, ev.Acted) and action.link and action.piece in stage.pcs and stage.states):
            return
        own = {type(event): event for event in reversed(events) if getattr(event, "piece", None) == action.piece}
        roll = own.get(ev.Rolled)
        if isinstance(roll, ev.Rolled) and ev.Resolved in own and not own.keys() & {ev.StateChanged, ev.NoticeChanged}:
            self._passing_rolls.add(roll.total)
            rank = (_LOW_ROLL, -roll.total)
            if self._is_closest(rank) and not self._is_found(action.piece, stage.states[-1]):
                self._closest = (rank, scene)

    def _is_found(self, name: str, found: str) -> bool:
        return any((piece.name, piece.state) == (name, found) for piece in self._board().pieces.values())

    def _settle(self) -> None:
        """Those who are still only half found got away with it."""
        for depth, scene in self._slips.values():
            self._consider((_SLIP, depth), scene)
        self._slips.clear()

    def _is_closest(self, rank: tuple[float, ...]) -> bool:
        return self._closest is None or rank > self._closest[0]

    def _consider(self, rank: tuple[float, ...], scene: _Scene) -> None:
        if self._is_closest(rank):
            self._closest = (rank, scene)


def _cost(scene: _Scene, piece: str) -> int:
    changes = (beat.event for beat in scene.beats if isinstance(beat.event, ev.PoolChanged))
    return sum(max(change.before - change.after, 0) for change in changes if change.piece == piece)


def _turning_point(title: str, scene: _Scene) -> TurningPoint:
    step, stage = scene.moment.step, scene.moment.stage
    text, spoken = (paragraph(narrate(scene.beats, stage, numbers=numbers)) for numbers in (True, False))
    ended = [event.round - 1 for event in step.events if isinstance(event, ev.RoundBegan)]
    return TurningPoint(title, step.encounter, ended[0] if ended else step.round, text, spoken)
