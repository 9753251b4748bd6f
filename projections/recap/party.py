"""Each PC's part in the story."""

from collections import Counter

from msgspec import Struct, field

from ...journal import events as ev
from ...journal.pieces import AWAY
from ...journal.text import counted, listed
from ..board import Board
from ..formatting import words
from .narration import roll_text
from .prose import quoted, times
from .scope import Moment, Stage


class Part(Struct):
    name: str
    text: str
    """What follows the name in a sentence."""
    actions: int
    rolls: int
    setbacks: dict[str, int]
    """How often the PC fell to each state."""
    loot: list[str]
    """What they gained and still hold."""
    luck: int | None
    """For the GM: the mean percentile of their rolls."""


class _Tally(Struct):
    actions: int = 0
    rolls: int = 0
    best: ev.Rolled | None = None
    setbacks: Counter[str] = field(default_factory=Counter[str])
    loot: list[str] = []
    lucks: list[int] = []

    def deeds(self, away: bool, unfound: bool) -> list[str]:
        deeds: list[str] = []
        if self.rolls == 1 and self.best:
            deeds.append(f"rolls once ({roll_text(self.best)})")
        elif self.rolls:
            deeds.append(f"rolls {times(self.rolls)}{f' (at best {roll_text(self.best)})' if self.best else ''}")
        elif self.actions:
            deeds.append(f"takes {counted(self.actions, 'action')}")
        deeds += [f"is {words(state)} {times(count)}" for state, count in self.setbacks.items()]
        if self.actions and unfound and not self.setbacks:
            deeds.append("is never found out")
        if self.loot:
            deeds.append(f"gains {quoted(self.loot)}")
        return deeds or ["is away" if away else "stays in the background"]


class Party:
    def __init__(self, opening: Board) -> None:
        self._tallies = {pc.name: _Tally() for pc in opening.pieces.values() if pc.kind == "pc"}

    def add(self, moment: Moment) -> None:
        for beat in moment.step.beats:
            event = beat.event
            if isinstance(event, ev.Renamed) and event.before in self._tallies:
                self._tallies = {event.after if k == event.before else k: v for k, v in self._tallies.items()}
            elif isinstance(event, ev.Joined) and event.record.kind == "pc":
                self._tallies.setdefault(event.piece, _Tally())
            elif isinstance(event, ev.ItemMoved):
                self._move_loot(event)
            elif tally := self._tallies.get(getattr(event, "piece", None) or ""):
                _count(tally, event, moment)

    def _move_loot(self, move: ev.ItemMoved) -> None:
        giver, taker = self._tallies.get(move.other or ""), self._tallies.get(move.piece or "")
        if giver and move.before and move.before.name in giver.loot:
            giver.loot.remove(move.before.name)
        if taker and move.after:
            taker.loot.append(move.after.name)

    def finish(self, closing: Board) -> list[Part]:
        away = {piece.name for piece in closing.pieces.values() if AWAY in piece.conditions}
        best_hidden = Stage.of(closing).states[:1]
        unfound = {piece.name for piece in closing.pieces.values() if piece.state in best_hidden}
        return [
            Part(
                name=name,
                text=f"{listed(tally.deeds(name in away, name in unfound))}.",
                actions=tally.actions,
                rolls=tally.rolls,
                setbacks=dict(tally.setbacks),
                loot=tally.loot,
                luck=round(sum(tally.lucks) / len(tally.lucks)) if tally.lucks else None,
            )
            for name, tally in self._tallies.items()
        ]


def _count(tally: _Tally, event: ev.Event, moment: Moment) -> None:
    match event:
        case ev.Acted():
            tally.actions += 1
        case ev.Rolled(_, purpose, _, total):
            tally.rolls += 1
            if purpose and (tally.best is None or total > tally.best.total):
                tally.best = event
            if event.luck is not None:
                tally.lucks.append(event.luck)
        case ev.StateChanged(after=after) if moment.stage.worsens(event):
            tally.setbacks[after] += 1
        case _:
            pass
