"""A summary of each PC: actions, rolls, setbacks, loot and luck."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct, field
from msgspec.structs import replace

from ...journal import events as ev
from ...journal.pieces import AWAY, Item
from ...journal.text import counted, listed
from ..board import Board
from ..board.ladder import Ladder
from ..board.stacks import counts_of, stack_text
from ..formatting import words
from ..players.view import seen_as
from .english import times
from .narration import roll_text
from .reader import Moment

_COUNTED = {ev.Renamed, ev.Joined, ev.ItemMoved, ev.Acted, ev.Rolled, ev.StateChanged}


class PcSummary(Struct):
    name: str
    text: str
    """The rest of a sentence that begins with the PC's name."""
    actions: int
    rolls: int
    setbacks: dict[str, int]
    """How often the PC fell to each state."""
    loot: list[str]
    """The items that the PC gained and still holds."""
    luck: int | None
    """The mean percentile of the PC's rolls. Only the GM's recap has it."""


class _PcCounts(Struct):
    """What has been counted for one PC so far."""

    actions: int = 0
    rolls: int = 0
    best: ev.Rolled | None = None
    """The highest roll that had a purpose."""
    setbacks: Counter[str] = field(default_factory=Counter[str])
    loot: list[Item] = []
    """The items that the PC gained and still holds, in the order in which they came."""
    lucks: list[int] = []

    def predicates(self, away: bool, hidden: bool) -> list[str]:
        predicates: list[str] = []
        if self.rolls == 1 and self.best:
            predicates.append(f"rolls once ({roll_text(self.best)})")
        elif self.rolls:
            predicates.append(f"rolls {times(self.rolls)}{f' (at best {roll_text(self.best)})' if self.best else ''}")
        elif self.actions:
            predicates.append(f"takes {counted(self.actions, 'action')}")
        predicates += [f"is {words(state)} {times(count)}" for state, count in self.setbacks.items()]
        if self.actions and hidden and not self.setbacks:
            predicates.append("is never found out")
        if self.loot:
            predicates.append(f"gains {_stacks(self.loot)}")
        return predicates or ["is away" if away else "stays in the background"]


class PcSummaries:
    """Counts what each PC does, moment by moment."""

    def __init__(self, opening: Board) -> None:
        self._counts = {pc.name: _PcCounts() for pc in opening.pieces.values() if pc.kind == "pc"}

    def add(self, moment: Moment) -> None:
        for beat in moment.step.beats:
            event = beat.event
            if type(event) not in _COUNTED:
                continue
            if isinstance(event, ev.Renamed) and event.before in self._counts:
                self._counts = {event.after if k == event.before else k: v for k, v in self._counts.items()}
            elif isinstance(event, ev.Joined) and event.record.kind == "pc":
                self._counts.setdefault(event.piece, _PcCounts())
            elif isinstance(event, ev.ItemMoved):
                self._move_loot(event)
            elif counts := self._counts.get(getattr(event, "piece", None) or ""):
                _count(counts, event, moment)

    def _move_loot(self, move: ev.ItemMoved) -> None:
        giver, taker = self._counts.get(move.other or ""), self._counts.get(move.piece or "")
        if giver and move.before:
            giver.loot = list(_without(move.before, giver.loot))
        if taker and move.after:
            taker.loot.append(move.after)

    def haul(self, closing: Board, *, under_way: bool) -> str:
        """A sentence on the party's loot. It can open a recap, so it holds only what players know of."""
        pcs = ((seen_as(pc), self._counts[pc.name]) for pc in closing.pieces.values() if pc.name in self._counts)
        known = ((name, [item for item in counts.loot if not item.secret]) for name, counts in pcs if name)
        hauls = listed(f"{_stacks(loot)} ({name})" for name, loot in known if loot)
        return hauls and f"{'So far the party has' if under_way else 'The party comes away with'} {hauls}."

    def finish(self, closing: Board) -> list[PcSummary]:
        away = {piece.name for piece in closing.pieces.values() if AWAY in piece.conditions}
        ladder = Ladder.of(closing.labels)
        hidden = {piece.name for piece in closing.pieces.values() if ladder.is_best(piece.state)}
        return [
            PcSummary(
                name=name,
                text=f"{listed(counts.predicates(name in away, name in hidden))}.",
                actions=counts.actions,
                rolls=counts.rolls,
                setbacks=dict(counts.setbacks),
                loot=[item.name for item in counts.loot],
                luck=round(sum(counts.lucks) / len(counts.lucks)) if counts.lucks else None,
            )
            for name, counts in self._counts.items()
        ]


def _without(lost: Item, loot: list[Item]) -> Iterator[Item]:
    """The loot that is left after a stack is lost from it."""
    left = lost.count
    for item in loot:
        taken = min(left, item.count) if item.is_like(lost) else 0
        left -= taken
        if taken < item.count:
            yield replace(item, count=item.count - taken)


def _stacks(loot: list[Item]) -> str:
    return listed(
        stack_text(f"“{name}”", count) + " (secret)" * secret
        for secret in (False, True)
        for name, count in counts_of(item for item in loot if item.secret == secret).items()
    )


def _count(counts: _PcCounts, event: ev.Event, moment: Moment) -> None:
    match event:
        case ev.Acted():
            counts.actions += 1
        case ev.Rolled(_, purpose, _, total):
            counts.rolls += 1
            if purpose and (counts.best is None or total > counts.best.total):
                counts.best = event
            if event.luck is not None:
                counts.lucks.append(event.luck)
        case ev.StateChanged(after=after) if moment.context.worsens(event):
            counts.setbacks[after] += 1
        case _:
            pass
