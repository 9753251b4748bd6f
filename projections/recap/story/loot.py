"""Episodes of what was won, lost and paid."""

from ....journal import events as ev
from ....journal.pieces import HP, Gauge, Item
from ...text.clause import Clause
from .actions import Action
from .cast import Cast
from .episodes import Episode, Payment, Transfer, Weight, When

_MOVES: set[type] = {ev.ItemMoved, ev.Paid}
_COUNTS: set[type] = {ev.PoolChanged}
_NOT_HOLDINGS = {HP, "temp", "init", "initiative"}
"""Names that GMs give to pools of their own which count nothing that is owned."""
_SMALL_CHANGE = 10
"""A change in a PC's money that is smaller than this is minor."""


def is_holding(pool: str, gauge: Gauge) -> bool:
    """Whether a pool counts something that is owned, as gold does.

    The GM names such pools freely, so this goes by the name. In old journals a pool could also stand for a condition,
    as in `poisoned=3`.
    """
    return gauge.lasting and gauge.max is None and pool not in _NOT_HOLDINGS and not pool.endswith(("ed", "prone"))


class Loot:
    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._episodes: list[Episode] = []
        self._last_deed: Action | None = None
        self._stacks: set[str] = set()
        """The items that have come several at a time, such as arrows. Using one up is no news."""
        self._purses: dict[tuple[str, str], tuple[int, int, When]] = {}
        """For each PC and pool: its value before the first change, the sum of the changes, and when the last was."""

    def read(self, action: Action, newcomers: set[str]) -> None:
        """Read one action. What `newcomers` are given counts as the kit that they came with."""
        cast, paid = self._cast, False
        for event in action.among(_MOVES):
            match event:
                case ev.ItemMoved(str(taker), giver, after=Item(name=name, count=count)) if taker == giver:
                    shown = Transfer(when=action.when, who=(taker,), giver=taker, things={name: count})
                    self._episodes.append(shown)
                case ev.ItemMoved(taker, giver) if action.featured or cast.is_pc(taker) or cast.is_pc(giver):
                    self._move(event, action, is_kit=taker in newcomers and not giver)
                case ev.Paid(payee, payer, pool, amount):
                    within = cast.is_pc(payee) == cast.is_pc(payer)
                    weight = action.weigh(Weight.MINOR if within else Weight.KEY)
                    self._episodes.append(
                        Payment(when=action.when, weight=weight, who=(payee,), payer=payer, pool=pool, amount=amount)
                    )
                    paid = True
                case _:
                    pass
        if not (paid or action.featured):
            self._count(action, newcomers)
        if action.deed:
            self._last_deed = action

    def finish(self) -> list[Episode]:
        for (pc, pool), (held, change, when) in self._purses.items():
            if change > 0 or -change >= max(_SMALL_CHANGE, held / 2):
                weight = Weight.KEY if abs(change) >= _SMALL_CHANGE else Weight.MINOR
                self._episodes.append(Payment(when=when, weight=weight, who=(pc,), payer="", pool=pool, amount=change))
        return self._episodes

    def _count(self, action: Action, newcomers: set[str]) -> None:
        """Add up the changes to PCs' money, which `finish` tells as one sum each."""
        cast = self._cast
        for event in action.among(_COUNTS):
            if type(event) is not ev.PoolChanged or event.pool in cast.labels.units or event.piece in newcomers:
                continue
            if (
                cast.is_pc(event.piece)
                and (gauge := cast.pool(event.piece, event.pool))
                and is_holding(event.pool, gauge)
            ):
                held, change, _ = self._purses.get((event.piece, event.pool), (event.before, 0, None))
                self._purses[event.piece, event.pool] = (held, change + event.after - event.before, action.when)

    def _move(self, move: ev.ItemMoved, action: Action, *, is_kit: bool) -> None:
        cast, item = self._cast, move.after or move.before
        if item is None:
            return
        taker, giver = move.piece or "", "" if cast.is_token(move.other) else move.other or ""
        if item.count > 1:
            self._stacks.add(item.name)
        used_up = not taker and (item.name in self._stacks or self._still_holds(giver, item.name))
        if used_up and not action.featured:
            return
        routine = is_kit or (item.name in self._stacks and cast.is_pc(giver) and cast.is_pc(taker))
        weight = Weight.MINOR if routine else Weight.KEY if cast.is_pc(taker) != cast.is_pc(giver) else Weight.NOTABLE
        taken = action.deed is not None and action.actor == taker
        action.told |= taken
        transfer = Transfer(
            when=action.when, weight=action.weigh(weight), who=(taker,) if taker else (), giver=giver, things={}
        )
        transfer.things[item.name], transfer.kit, transfer.some_kept = item.count, is_kit, move.left > 0
        transfer.source = "".join(action.deed.others[:1]) if taken and action.deed else ""
        if not (giver or routine):
            transfer.how = None if taken else self._rewarded_deed(taker, action)
            transfer.where = cast.rooms.get(taker, "") if taken or transfer.how else ""
        self._episodes.append(transfer)

    def _still_holds(self, name: str, item: str) -> bool:
        pieces = self._cast.view.party().pieces.values()
        return any(held.name == item for piece in pieces if piece.name == name for held in piece.items)

    def _rewarded_deed(self, taker: str, action: Action) -> Clause | None:
        """The taker's deed just before they were given an item, since the GM is likely to be rewarding that deed."""
        last = self._last_deed
        if not (last and last.deed and last.actor == taker and last.when.order == action.when.order - 1):
            return None
        is_idle = last.deed.link == "from" or any(map(self._cast.is_token, last.deed.others))
        return last.take_deed() if last.notable or not is_idle else None
