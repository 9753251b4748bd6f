"""Episodes of violence. The story tells a fight as its beginning, who fell, and how hurt the PCs were left."""

from bisect import bisect_left

from msgspec import Struct, field

from ....journal import events as ev
from ....journal.pieces import ALLY, DOWN, HP
from ...text.clause import Clause
from ...text.sentences import condition_phrases
from .actions import Action
from .cast import Cast
from .episodes import Episode, Fall, FightBegan, Happening, Rise, Weight, When, Wounds

_FOLLOWED: set[type] = {ev.ConditionChanged, ev.Joined, ev.PoolChanged}
_READ: set[type] = {
    *(ev.Seated, ev.PhaseChanged, ev.OrderCleared, ev.TimePassed),
    *(ev.PoolChanged, ev.WoundsShown, ev.ConditionChanged, ev.StateChanged),
}
_SCRATCH = 1 / 4
"""A wound that leaves a PC short of less than this part of their hit points is not a key episode."""


class _Bout(Struct):
    """A stretch of violence. It can be a whole fight, or no more than one blow or one fall down the stairs."""

    first: When
    last: When
    where: str = ""
    """The room of the first PC who struck or was struck."""
    seated_in: set[str] = field(default_factory=set[str])
    """The rooms where PCs were as they joined the turn order."""
    declared: bool = False
    """Whether there was a turn order, or a phase of fighting."""
    spread: When | None = None
    """When the fight was declared, if all before that was one blow that felled nobody and hurt no PC."""
    over: bool = False
    foes: dict[str, None] = {}
    fighters: set[str] = field(default_factory=set[str])
    """The pieces that struck or were struck."""
    blows: list[Happening] = []
    falls: list[Fall] = []
    wounds: dict[str, tuple[int, int, int | None]] = {}
    """Each PC's hit points before the bout and after it, and their maximum."""
    tended: When | None = None
    """When any of those hit points last changed."""
    looks: dict[str, str] = {}
    """How hurt each NPC last looked. It is empty for one of whom a featured line has said that."""

    @property
    def is_fight(self) -> bool:
        struck_back = len({blow.who for blow in self.blows}) > 1 and len(self.blows) > 2
        return self.declared or struck_back or bool(self.wounds and self.foes) or len(self.looks) > 1


class Fights:
    def __init__(self, cast: Cast, *, resumed: bool) -> None:
        self._cast = cast
        self._bouts: list[_Bout] = []
        self._fallen: dict[str, Fall] = {}
        self._rises: list[Episode] = []
        self._allies: set[str] = set()
        encounter = cast.view.party().encounter
        self._declared = self._resumed = resumed and encounter is not None and bool(encounter.order)
        self._last_blow: Action | None = None
        """The latest action that had a deed, if that deed was a blow."""

    def is_blow(self, action: Action) -> bool:
        """Whether the deed is done to somebody of the other side, and not just past or near them."""
        deed, cast = action.deed, self._cast
        if deed is None or deed.link or not deed.others or action.notable:
            return False
        sides = {cast.kinds.get(name, "npc") for name in (*deed.who, deed.others[0])}
        return sides == {"pc", "npc"}

    def read(self, action: Action, *, is_blow: bool) -> None:
        cast = self._cast
        if action.deed or ev.TurnBegan in action.kinds or ev.RoundBegan in action.kinds:
            self._last_blow = action if is_blow else None
        for event in action.among(_READ):
            match event:
                case ev.Seated(piece, seat) if seat and cast.is_pc(piece):
                    self._declare(action).seated_in.add(cast.rooms.get(piece, ""))
                case ev.Seated(piece, seat) if seat:
                    self._declare(action)
                    self._involve(action, piece)
                case ev.PhaseChanged(_, after) if after in cast.labels.fight_phases:
                    self._declare(action)
                case ev.OrderCleared() | ev.PhaseChanged() | ev.TimePassed():
                    self._close()
                case ev.PoolChanged(piece, pool) if pool == HP and cast.is_pc(piece):
                    self._wound(event, action)
                case ev.WoundsShown(piece, str(looks)) if looks != "unhurt":
                    self._involve(action, piece).looks[piece] = "" if action.featured else looks
                case ev.ConditionChanged(piece, condition, held) if condition == DOWN:
                    if held:
                        self._fall(piece, condition_phrases(DOWN, cast.labels)[0], action)
                    else:
                        self._rise(piece, action)
                case ev.StateChanged(piece, _, after) if after in cast.labels.out_of_action:
                    self._fall(piece, f"is {cast.label(piece, after)}", action)
                case ev.StateChanged(piece, before) if before in cast.labels.out_of_action:
                    self._rise(piece, action)
                case _:
                    pass
        if action.deed and is_blow:
            for name in (action.actor, *action.deed.others):
                self._involve(action, name).fighters.add(name)
            weight = Weight.FEATURED if action.featured else Weight.NOTABLE
            deed, where = action.take_deed(), cast.rooms.get(action.actor, "")
            self._bouts[-1].blows.append(
                Happening(when=action.when, weight=weight, who=action.deed.who, where=where, deed=deed)
            )

    def follow(self, action: Action) -> None:
        """Keep track of allies and hit points. This is done even for an omitted line, so that the story stays true."""
        for event in action.among(_FOLLOWED):
            match event:
                case ev.ConditionChanged(piece, condition, held) if condition == ALLY:
                    (self._allies.add if held else self._allies.discard)(piece)
                case ev.Joined(piece, record) if ALLY in record.conditions:
                    self._allies.add(piece)
                case ev.PoolChanged(piece, pool, _, after) if pool == HP and self._is_on(action):
                    if was := self._bouts[-1].wounds.get(piece):
                        self._bouts[-1].wounds[piece] = (was[0], after, was[2])
                        self._bouts[-1].tended = action.when
                case _:
                    pass

    def finish(self) -> list[Episode]:
        return [*self._rises, *(episode for bout in self._bouts for episode in self._told(bout))]

    @property
    def broke_out(self) -> bool:
        return any(bout.is_fight for bout in self._bouts)

    def is_in_a_fight(self, episode: Episode) -> bool:
        """Whether an episode is about PCs in the middle of a fight, where it is no news that they are seen."""
        order = episode.when.order
        begun = bisect_left(self._bouts, order, key=lambda bout: bout.first.order)
        latest = self._bouts[begun - 1 : begun]
        return any(order <= one.last.order and one.is_fight and one.fighters >= {*episode.who} for one in latest)

    def _is_on(self, action: Action) -> bool:
        """Whether the latest bout is still going on at this action."""
        if not self._bouts or self._bouts[-1].over:
            return False
        return self._declared or action.when.round - self._bouts[-1].last.round <= 1

    def _close(self) -> None:
        self._declared = False
        if self._bouts:
            self._bouts[-1].over = True

    def _bout(self, action: Action) -> _Bout:
        """The bout that the action belongs to, which is a new one if none is going on."""
        if not self._is_on(action):
            self._bouts.append(_Bout(action.when, action.when, declared=self._declared))
        self._bouts[-1].last = action.when
        return self._bouts[-1]

    def _declare(self, action: Action) -> _Bout:
        """Mark the bout as a declared fight. If the last was already won, or was only an accident, a new one begins."""
        if self._is_on(action):
            foes = self._bouts[-1].foes
            is_won = bool(foes) and self._fallen.keys() >= foes.keys()
            was_a_mishap = not (foes or self._declared)
            if is_won or was_a_mishap:
                self._close()
        bout = self._bout(action)
        if not (bout.declared or bout.falls or bout.wounds) and len(bout.blows) == 1:
            bout.spread = action.when
        bout.declared = self._declared = True
        return bout

    def _involve(self, action: Action, name: str) -> _Bout:
        """Add a piece to the action's bout: an NPC as a foe, and a PC for the room that they are in."""
        bout = self._bout(action)
        if self._cast.is_pc(name):
            bout.where = bout.where or self._cast.rooms.get(name, "")
        elif self._cast.is_npc(name) and name not in self._allies:
            name = next((old for old in bout.foes if self._cast.renamed.get(old) == name), name)
            bout.foes[name] = None
        return bout

    def _wound(self, change: ev.PoolChanged, action: Action) -> None:
        if change.after < change.before and change.piece not in self._involve(action, change.piece).wounds:
            gauge = self._cast.pool(change.piece, HP)
            self._bouts[-1].wounds[change.piece] = (change.before, change.after, gauge and gauge.max)

    def _fall(self, name: str, phrase: str, action: Action) -> None:
        if name in self._fallen:  # a piece can go down and out of action at once
            return
        aimed = action.deed is not None and name in action.deed.others
        fall = Fall(when=action.when, weight=action.weigh(Weight.KEY), who=(name,), phrase=phrase)
        fall.of_the_party = self._cast.is_pc(name) or name in self._allies
        fall.why = action.take_deed() if aimed else None
        if (blow := self._last_blow) and blow.deed and name in blow.deed.others:
            fall.by = blow.actor
        self._fallen[name] = fall
        self._involve(action, name).falls.append(fall)

    def _rise(self, name: str, action: Action) -> None:
        fall = self._fallen.pop(name, None)
        if fall and fall.when.part == action.when.part:
            fall.rose = True
        elif fall or self._cast.is_pc(name):
            self._rises.append(Rise(when=action.when, weight=action.weigh(Weight.KEY), who=(name,)))

    def _told(self, bout: _Bout) -> list[Episode]:
        """A bout's episodes. A fight is summed up, and lesser violence is told blow by blow."""
        fight = bout.is_fight
        told: list[Episode] = [b for b in bout.blows if b.deed and (b.weight == Weight.FEATURED or not fight)]
        if fight:
            when = bout.spread if bout.spread and len(bout.foes) > 1 else bout.first
            rounds, resumed = bout.last.round - when.round + 1, self._resumed and bout is self._bouts[0]
            rounds *= bout.declared and rounds > 2
            where = bout.where or (next(iter(bout.seated_in)) if len(bout.seated_in) == 1 else "")
            began = FightBegan(when=when, who=(*bout.foes,), where=where, rounds=rounds, resumed=resumed)
            fallen = (fall.who[0] for fall in bout.falls if self._fallen.get(fall.who[0]) is fall)
            began.casualties = tuple(filter(self._cast.is_pc, fallen))
            told.insert(0, began)
        for fall in bout.falls:
            if not fight or fall.weight == Weight.FEATURED or fall.when == bout.first:
                fall.by = ""
            else:
                is_a_duel = len(bout.foes) == 1 and len(bout.fighters) == 2
                fall.why, fall.by = None, "" if is_a_duel else fall.by
        told += bout.falls
        for name, looks in bout.looks.items():
            if looks not in ("", DOWN) and name not in self._fallen:
                weight = Weight.MINOR if looks == "hurt" else Weight.NOTABLE
                told.append(Happening(when=bout.last, weight=weight, who=(name,), results=(Clause.being(name, looks),)))
        hurt = {name: wound for name, wound in bout.wounds.items() if 0 < wound[1] < wound[0]}
        grave = {name: w for name, w in hurt.items() if w[1] <= (1 - _SCRATCH) * (w[2] or w[0])}
        if left := {name: wound[1:] for name, wound in (grave or hurt).items()}:
            weight = Weight.KEY if grave else Weight.NOTABLE
            when = max(bout.last, bout.tended or bout.last)
            told.append(Wounds(when=when, weight=weight, who=tuple(left), left=left, in_a_fight=fight))
        return told
