"""Episodes of all else: notable deeds, places, discoveries, meters, and who came and went."""

import re
from collections import Counter
from collections.abc import Iterator

from ....journal import events as ev
from ....journal.pieces import ALLY, Gauge
from ...formatting import gauge_text, words
from ...text.sentences import condition_phrases
from ..passages import typed
from .actions import Action, Cast, turned_out
from .episodes import APPEARS, SIGHTS, THE_PARTY, Deed, Discovery, Episode, Fact, Happening, Journey, Weight, When
from .featured import featured_facts

_ENOUGH_OF_A_DEED = 2
_DONE_TO = re.compile(r"is \w+ed")
"""A state that can be told as a deed: "Vex alarmed the Cook"."""
_READ: set[type] = {
    *(ev.Moved, ev.Resolved, ev.DoorChanged, ev.LockFound, ev.MeterMoved, ev.PhaseChanged),
    *(ev.ConditionChanged, ev.StateChanged, ev.NoticeChanged, ev.Joined, ev.Left, ev.Renamed, ev.Sighted),
}


class Happenings:
    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._episodes: list[Episode] = []
        self._visited: set[str] = set()
        self._journey: Journey | None = None
        """The latest, which other PCs can still join."""
        self._said = Counter[Fact]()
        self._meters: dict[str, tuple[int, Gauge, When]] = {}
        """Each lasting meter's first value, its latest, and when it last moved."""

    def read(self, action: Action, newcomers: set[str], *, under_way: bool) -> None:
        results: list[tuple[Fact, Weight]] = []
        # A PC reaches a room before anybody is seen there, though the fog stores it the other way round.
        for event in sorted(action.among(_READ), key=lambda event: type(event) is ev.Sighted):
            match event:
                case ev.Moved(piece) if event.room_after and self._cast.is_pc(piece):
                    self._enter(event, action)
                case ev.Resolved(str(piece), phrase) if self._cast.is_pc(piece) and not action.featured:
                    if (named := action.naming_its_find(phrase, self._cast)) != phrase:
                        fact, where = Fact((piece,), named), self._cast.rooms.get(piece, "")
                        self._episodes.append(Happening.of(fact, action.when, Weight.NOTABLE, where))
                case ev.DoorChanged(before, after) if before and before.secret and not after.secret:
                    self._discover(f"a secret {after.kind}", action, Weight.KEY)
                case ev.LockFound(door=door):
                    self._discover(f"a locked {door.kind}", action, Weight.MINOR)
                case ev.MeterMoved():
                    self._move_meter(event, action)
                case ev.PhaseChanged():
                    self._tell_rulings(action, Weight.KEY)
                case ev.Sighted(piece, None, "seen", room=room) if self._cast.is_npc(piece):
                    deed = Deed((THE_PARTY,), SIGHTS, "", (piece,))
                    weight, who = Weight.MINOR, deed.who
                    self._episodes.append(Happening(when=action.when, weight=weight, who=who, where=room, deed=deed))
                case ev.ConditionChanged() | ev.StateChanged() | ev.NoticeChanged():
                    results += self._effect_on_npc(event, action, newcomers)
                case ev.Joined() | ev.Left() | ev.Renamed():
                    self._change_cast(event, action, newcomers, under_way)
                case _:
                    pass
        for token in action.finds:
            self._discover(token, action, Weight.MINOR)
        if results or action.notable or action.featured:
            self._tell_deed(action, results)

    def finish(self) -> list[Episode]:
        for meter, (first, last, when) in self._meters.items():
            if first != last.value:
                phrase = f"{'rises' if last.value > first else 'falls'} to {gauge_text(last)}"
                self._say(when, Weight.NOTABLE, Fact((_title(meter),), phrase))
        return self._episodes

    def take_back(self, piece: str, condition: str) -> None:
        """Leave out that an NPC or a token has just gained this condition."""
        fact = Fact((piece,), condition_phrases(condition, self._cast.labels)[0])
        for place, episode in reversed(list(enumerate(self._episodes))):
            if type(episode) is Happening and fact in episode.facts:
                episode.facts = tuple(other for other in episode.facts if other != fact)
                if episode.facts and not episode.deed:
                    episode.who = episode.facts[0].who
                elif not episode.deed:
                    del self._episodes[place]
                return

    def _say(self, when: When, weight: Weight, fact: Fact) -> None:
        self._episodes.append(Happening.of(fact, when, weight))

    def _enter(self, move: ev.Moved, action: Action) -> None:
        room, latest = move.room_after, self._journey
        self._visited.add(move.room_before)
        if move.before is not None and room not in self._visited:
            self._journey = Journey(when=action.when, weight=Weight.NOTABLE, who=(move.piece,), where=room)
            self._episodes.append(self._journey)
        elif latest and latest.where == room and self._can_join(move.piece, latest, action.when):
            latest.who += (move.piece,)
        self._visited.add(room)

    def _can_join(self, pc: str, journey: Journey, when: When) -> bool:
        """Not one who has been noticed, since the story may say that they all got there unseen."""
        close_behind = when.part == journey.when.part and when.round - journey.when.round <= 1
        return close_behind and pc not in journey.who and not self._cast.ladder.rank(self._cast.states[pc])

    def _discover(self, thing: str, action: Action, weight: Weight) -> None:
        who = (action.actor,) if self._cast.is_pc(action.actor) else ()
        where = self._cast.rooms.get(action.actor, "") if who else ""
        self._episodes.append(
            Discovery(when=action.when, weight=action.weigh(weight), who=who, where=where, things=(thing,))
        )

    def _move_meter(self, move: ev.MeterMoved, action: Action) -> None:
        gauge = self._cast.view.party().meters.get(move.meter)
        if gauge and move.before < move.after == gauge.max:
            self._meters.pop(move.meter, None)
            if not self._tell_rulings(action, Weight.KEY, after=move):
                self._say(action.when, action.weigh(Weight.KEY), _full(move))
        elif gauge and gauge.lasting and not action.featured:
            first = self._meters[move.meter][0] if move.meter in self._meters else move.before
            self._meters[move.meter] = (first, gauge, action.when)

    def _tell_rulings(self, action: Action, weight: Weight, after: ev.Event | None = None) -> bool:
        """What the rules said of the whole table, such as that the alarm is out."""
        events = action.events[action.events.index(after) :] if after else action.events
        rulings = [Fact((), event.phrase) for event in events if type(event) is ev.Resolved and not event.piece]
        for ruling in rulings[:1]:
            self._say(action.when, action.weigh(weight), ruling)
        return bool(rulings)

    def _effect_on_npc(self, event: ev.Event, action: Action, newcomers: set[str]) -> Iterator[tuple[Fact, Weight]]:
        """Only what a PC brought about: NPCs change their ways on every turn of their own."""
        cast, aimed_at = self._cast, action.deed.others if action.deed else ()
        match event:
            case ev.ConditionChanged(piece, condition, True) if condition == ALLY:
                yield (
                    Fact((piece,), "is with the party" if piece in newcomers else "joins the party's side"),
                    Weight.KEY,
                )
            case ev.ConditionChanged(piece, condition, True, told=True) if cast.is_token(piece):
                yield Fact((piece,), condition_phrases(condition, cast.labels)[0]), Weight.NOTABLE
            case ev.ConditionChanged(piece, condition, True) if cast.is_npc(piece) and self._is_notable(condition):
                yield Fact((piece,), condition_phrases(condition, cast.labels)[0]), Weight.KEY
            case ev.NoticeChanged(piece, other, True) if cast.is_pc(other):
                yield Fact((piece,), "is noticed" if other in aimed_at else f"is noticed by {typed(other)}"), Weight.KEY
            case ev.StateChanged(piece, before, after, told=True) if cast.is_pc(action.actor) and cast.is_npc(piece):
                states = list(cast.labels.states.get("npc", ()))
                fact = Fact((piece,), f"is {cast.label(piece, after)}")
                unremarkable = after in states[:1] or {before, after} & {*cast.labels.out_of_action}
                found = any(type(other) is ev.StateChanged and cast.is_pc(other.piece) for other in action.events)
                explained = found or (ev.MeterMoved in action.kinds and piece not in aimed_at)
                if not (unremarkable or explained or (action.told and not action.featured)):
                    self._said[fact] += 1
                    yield fact, Weight.NOTABLE if self._said[fact] == 1 else Weight.MINOR
            case _:
                pass

    def _is_notable(self, condition: str) -> bool:
        return condition in self._cast.labels.notable and condition in self._cast.labels.conditions

    def _change_cast(self, event: ev.Event, action: Action, newcomers: set[str], under_way: bool) -> None:
        cast, weigh = self._cast, action.weigh
        match event:
            case ev.Joined(piece, told=True) if cast.is_npc(piece) and (under_way or action.featured):
                self._say(action.when, weigh(Weight.NOTABLE), Fact((piece,), APPEARS))
            case ev.Joined(piece, told=True) if cast.is_pc(piece) and (piece not in newcomers or action.featured):
                self._say(action.when, weigh(Weight.KEY), Fact((piece,), "joins the party"))
            case ev.Left(piece) if cast.is_pc(piece) and piece not in newcomers:
                self._say(action.when, weigh(Weight.KEY), Fact((piece,), "leaves the party"))
            case ev.Left(piece) if action.featured:
                self._say(action.when, Weight.FEATURED, Fact((piece,), "leaves"))
            case ev.Renamed(_, before, after) if before not in after and before not in newcomers:
                deed = Deed((before,), "takes the name" if cast.is_pc(after) else "turns out to be", "", (after,))
                self._episodes.append(Happening(when=action.when, weight=weigh(Weight.KEY), who=deed.who, deed=deed))
            case _:
                pass

    def _tell_deed(self, action: Action, results: list[tuple[Fact, Weight]]) -> None:
        facts = [fact for fact, _ in results]
        if action.featured:
            facts = [*featured_facts(action, self._cast), *facts]
        elif action.notable and action.deed and not action.told:
            facts += _verdicts(action)
        deed = action.take_deed() if facts or action.notable or action.featured else None
        if not deed and self._cast.is_pc(action.actor) and len(facts) == 1 and _DONE_TO.fullmatch(facts[0].phrase):
            deed, facts = Deed((action.actor,), facts[0].phrase.removeprefix("is "), "", facts[0].who), []
        if deed or facts:
            weight = action.weigh(max((weight for _, weight in results), default=Weight.NOTABLE))
            if deed and weight == Weight.NOTABLE:
                self._said[Fact((), deed.phrase)] += 1
                weight = Weight.MINOR if self._said[Fact((), deed.phrase)] > _ENOUGH_OF_A_DEED else weight
            where = self._cast.rooms.get(action.actor, "") if deed and self._cast.is_pc(action.actor) else ""
            who = deed.who if deed else facts[0].who
            happening = Happening(when=action.when, weight=weight, who=who, where=where, deed=deed)
            happening.facts = tuple(dict.fromkeys(facts))
            self._episodes.append(happening)


def _verdicts(action: Action) -> Iterator[Fact]:
    """What the rules said of a deed's target, or of the deed."""
    aimed_at = action.deed.others if action.deed and not action.deed.link else ()
    for event in action.events:
        if type(event) is ev.Resolved and event.piece in (*aimed_at, None) and not turned_out(event.phrase):
            yield Fact((event.piece,) if event.piece else (), event.phrase)
            return


def _full(move: ev.MeterMoved) -> Fact:
    if move.filled and not move.meter.endswith("clock"):
        return Fact((f"The {words(move.meter)} clock",), "fills")
    return Fact((_title(move.meter),), "reaches its limit")


def _title(meter: str) -> str:
    return words(meter).capitalize()
