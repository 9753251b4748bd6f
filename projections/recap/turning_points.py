"""The turning points: the closest call, the first detection, and each meter as it first fills."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from ...journal import events as ev
from ..board import Board
from ..board.ladder import Ladder
from ..formatting import meter_name
from ..history.timeline import Beat
from .narration import by_action, likelihood, narrate
from .reader import Moment
from .sentences import paragraph

# The kinds of close call, from the weakest to the strongest. Only the last needs facts that players do not have.
_LOW_ROLL, _SLIP, _RECOVERY, _MARGIN = range(4)
_DECISIVE = {ev.StateChanged, ev.MeterMoved, ev.Compared, ev.Resolved}


class TurningPoint(Struct):
    title: str
    encounter: str | None
    round: int | None
    text: str
    spoken: str
    """The text without its numbers, to be read aloud."""


class _Candidate(NamedTuple):
    """What could be a turning point: an action, perhaps with the later action that settled it."""

    place: int
    """The index of the first action's moment in the recap."""
    moment: Moment
    beats: list[Beat]

    def then(self, sequel: "_Candidate") -> "_Candidate":
        return self if sequel.beats is self.beats else self._replace(beats=self.beats + sequel.beats)


class TurningPoints:
    """Looks for the turning points, moment by moment. A slip is a PC's fall to a state short of being found."""

    def __init__(self, board: Callable[[], Board]) -> None:
        self._board = board
        self._found: dict[str, _Candidate] = {}
        """The turning points that are settled, by title."""
        self._slips: dict[str, tuple[int, _Candidate]] = {}
        """For each PC who has slipped and not recovered: the rank of their state, and the action that led to it."""
        self._closest: tuple[tuple[float, ...], _Candidate] | None = None
        """The closest call so far, after its rank. A rank begins with the kind of call, and a higher one is closer."""
        self._passing_rolls: set[int] = set()
        """The totals with which PCs got past somebody."""

    def add(self, place: int, moment: Moment) -> None:
        if moment.closing or ev.EncounterStarted in map(type, moment.step.events):
            self._close_slips()
            return
        if _DECISIVE.isdisjoint(map(type, moment.step.events)):
            return
        for beats in by_action(moment.step.beats):
            candidate, events = _Candidate(place, moment, beats), [beat.event for beat in beats]
            for event in events:
                if isinstance(event, ev.StateChanged) and event.piece in moment.context.pcs:
                    self._state_changed(event, candidate)
                elif isinstance(event, ev.MeterMoved):
                    self._meter_moved(event, candidate)
            self._consider_margins(events, candidate)
            self._consider_roll(events, candidate)

    def finish(self) -> list[TurningPoint]:
        """The turning points, in the order in which they happened."""
        self._close_slips()
        # A low roll is a close call only if there was a higher one to compare it with.
        if self._closest and (self._closest[0][0] > _LOW_ROLL or len(self._passing_rolls) > 1):
            self._found["Closest call"] = self._closest[1]
        in_order = sorted(self._found.items(), key=lambda found: found[1].place)
        return [_turning_point(title, candidate) for title, candidate in in_order]

    def _meter_moved(self, move: ev.MeterMoved, candidate: _Candidate) -> None:
        title = f"{meter_name(move.meter)} at its limit"
        if title not in self._found and move.before < move.after == self._board().meters[move.meter].max:
            self._found[title] = candidate

    def _state_changed(self, change: ev.StateChanged, candidate: _Candidate) -> None:
        context, slip = candidate.moment.context, self._slips.pop(change.piece, None)
        if not context.worsens(change):
            if slip:
                self._consider((_RECOVERY, slip[0], _cost(candidate, change.piece)), slip[1].then(candidate))
        elif context.ladder.is_found(change.after):
            # Being found may take two lines: the one that went wrong, and the player's answer.
            whole = slip[1].then(candidate) if slip and slip[1].place >= candidate.place - 1 else candidate
            self._found.setdefault("First detection", whole)
        else:
            self._slips[change.piece] = (context.ladder.rank(change.after), candidate)

    def _consider_margins(self, events: list[ev.Event], candidate: _Candidate) -> None:
        """Consider a contest that the party won narrowly. Only the GM's steps hold the comparisons for this."""
        context = candidate.moment.context
        matches = [e for e in events if isinstance(e, ev.Compared) and e.other and {e.piece, e.other} & context.pcs]
        worsened = any(isinstance(event, ev.StateChanged) and context.worsens(event) for event in events)
        if matches and not worsened and all(match.won == (match.piece in context.pcs) for match in matches):
            for match in matches:
                chance = likelihood(match)
                if chance != 1:  # what could not have gone wrong was not close
                    self._consider((_MARGIN, -abs(match.total - match.other_total), -(chance or 1)), candidate)

    def _consider_roll(self, events: list[ev.Event], candidate: _Candidate) -> None:
        """Consider a roll with which a PC got past somebody. The lowest such roll is the closest call."""
        action, context = events[0], candidate.moment.context
        if not (isinstance(action, ev.Acted) and action.link and action.piece in context.pcs and context.ladder):
            return
        own = {type(event): event for event in reversed(events) if getattr(event, "piece", None) == action.piece}
        roll = own.get(ev.Rolled)
        if isinstance(roll, ev.Rolled) and ev.Resolved in own and not own.keys() & {ev.StateChanged, ev.NoticeChanged}:
            self._passing_rolls.add(roll.total)
            rank = (_LOW_ROLL, -roll.total)
            if self._is_closest(rank) and not self._is_found(action.piece, context.ladder):
                self._closest = (rank, candidate)

    def _is_found(self, name: str, ladder: Ladder) -> bool:
        return any(piece.name == name and ladder.is_found(piece.state) for piece in self._board().pieces.values())

    def _close_slips(self) -> None:
        """At the end of an encounter, each slip that got no worse counts as a close call."""
        for depth, candidate in self._slips.values():
            self._consider((_SLIP, depth), candidate)
        self._slips.clear()

    def _is_closest(self, rank: tuple[float, ...]) -> bool:
        return self._closest is None or rank > self._closest[0]

    def _consider(self, rank: tuple[float, ...], candidate: _Candidate) -> None:
        if self._is_closest(rank):
            self._closest = (rank, candidate)


def _cost(candidate: _Candidate, piece: str) -> int:
    """How much the piece spent from its pools."""
    changes = (beat.event for beat in candidate.beats if isinstance(beat.event, ev.PoolChanged))
    return sum(max(change.before - change.after, 0) for change in changes if change.piece == piece)


def _turning_point(title: str, candidate: _Candidate) -> TurningPoint:
    step, public, context = candidate.moment.step, candidate.moment.public, candidate.moment.context
    text, spoken = (paragraph(narrate(candidate.beats, context, numbers=numbers)) for numbers in (True, False))
    ended = [event.round - 1 for event in step.events if isinstance(event, ev.RoundBegan)]
    return TurningPoint(title, public.encounter, ended[0] if ended else step.round, text, spoken)
