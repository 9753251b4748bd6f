"""Episodes that no other reader covers: notable deeds, rooms, finds, meters, arrivals and featured lines."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.pieces import ALLY, DOWN, TABLE_CONDITIONS, Gauge
from ...formatting import duration, gauge_text, meter_name, words
from ...text.clause import Clause
from ...text.map import any_door_clause, reaching_clause
from ...text.sentences import ARRIVALS, condition_clause, condition_phrases, meter_clause, outcome_clause, pool_units
from ..english import is_past_participle
from ..narration import roll_clause
from ..passages import typed
from .actions import Action
from .cast import Cast
from .episodes import APPEARS, SIGHTS, THE_PARTY, Discovery, Episode, Happening, Journey, Weight, When

_MOST_NOTABLE_REPEATS = 2
"""After a notable deed has been told this many times, the next is only minor."""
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
        """The latest journey, which other PCs can still join."""
        self._said = Counter[Clause]()
        """How often each NPC's state and each deed's phrase has come up, since a repeat weighs less."""
        self._meters: dict[str, tuple[int, Gauge, When]] = {}
        """For each lasting meter: its first value, its latest gauge, and when it last moved."""

    def read(self, action: Action, newcomers: set[str], *, under_way: bool) -> None:
        """Read one action. What is done to `newcomers` is only set-up, and play is `under_way` once it has begun."""
        effects: list[tuple[Clause, Weight]] = []
        events = action.among(_READ)
        if ev.Sighted in action.kinds:
            # Sightings are stored first but read last, so that a PC reaches a room before seeing who is there.
            events.sort(key=lambda event: type(event) is ev.Sighted)
        for event in events:
            match event:
                case ev.Moved(piece) if event.room_after and self._cast.is_pc(piece):
                    self._enter(event, action)
                case ev.Resolved(str(piece), phrase) if self._cast.is_pc(piece) and not action.featured:
                    if (named := action.naming_its_find(phrase, self._cast)) != phrase:
                        result, where = Clause((piece,), named), self._cast.rooms.get(piece, "")
                        self._episodes.append(Happening.of(result, action.when, Weight.NOTABLE, where))
                case ev.DoorChanged(before, after) if before and before.secret and not after.secret:
                    self._discover(f"a secret {after.kind}", action, Weight.KEY)
                case ev.LockFound(door=door):
                    self._discover(f"a locked {door.kind}", action, Weight.MINOR)
                case ev.MeterMoved():
                    self._move_meter(event, action)
                case ev.PhaseChanged():
                    self._tell_table_outcome(action, Weight.KEY)
                case ev.Sighted(piece, None, "seen", room=room) if self._cast.is_npc(piece):
                    deed = Clause((THE_PARTY,), SIGHTS, "", (piece,))
                    weight, who = Weight.MINOR, deed.who
                    self._episodes.append(Happening(when=action.when, weight=weight, who=who, where=room, deed=deed))
                case ev.ConditionChanged() | ev.StateChanged() | ev.NoticeChanged():
                    effects += self._effect_on_npc(event, action, newcomers)
                case ev.Joined() | ev.Left() | ev.Renamed():
                    self._change_cast(event, action, newcomers, under_way)
                case _:
                    pass
        for token in action.finds:
            self._discover(token, action, Weight.MINOR)
        if effects or action.notable or action.featured:
            self._tell_deed(action, effects)

    def finish(self) -> list[Episode]:
        for meter, (first, last, when) in self._meters.items():
            if first != last.value:
                self._say(when, Weight.NOTABLE, meter_clause(meter, gauge_text(last), rises=last.value > first))
        return self._episodes

    def take_back(self, piece: str, condition: str) -> None:
        """Leave out the episode in which an NPC or a token has just gained this condition."""
        gained = condition_clause(piece, condition, self._cast.labels)
        gained = _worked_on(gained) if self._cast.is_token(piece) else gained
        for place, episode in reversed(list(enumerate(self._episodes))):
            if type(episode) is Happening and gained in episode.results:
                episode.results = tuple(other for other in episode.results if other != gained)
                if episode.results and not episode.deed:
                    episode.who = episode.results[0].who
                elif not episode.deed:
                    del self._episodes[place]
                return

    def _say(self, when: When, weight: Weight, result: Clause) -> None:
        self._episodes.append(Happening.of(result, when, weight))

    def _enter(self, move: ev.Moved, action: Action) -> None:
        """Begin a journey if no PC has been in the room, or else add the PC to the journey that reached it."""
        room, latest = move.room_after, self._journey
        self._visited.add(move.room_before)
        if move.before is not None and room not in self._visited:
            self._journey = Journey(when=action.when, weight=Weight.NOTABLE, who=(move.piece,), where=room)
            self._episodes.append(self._journey)
        elif latest and latest.where == room and self._can_join(move.piece, latest, action.when):
            latest.who += (move.piece,)
        self._visited.add(room)

    def _can_join(self, pc: str, journey: Journey, when: When) -> bool:
        """Whether a PC is close behind the others and still well hidden, since the story may say that all were."""
        close_behind = when.part == journey.when.part and when.round - journey.when.round <= 1
        return close_behind and pc not in journey.who and not self._cast.ladder.rank(self._cast.states[pc])

    def _discover(self, thing: str, action: Action, weight: Weight) -> None:
        who = (action.actor,) if self._cast.is_pc(action.actor) else ()
        where = self._cast.rooms.get(action.actor, "") if who else ""
        self._episodes.append(
            Discovery(when=action.when, weight=action.weigh(weight), who=who, where=where, things=(thing,))
        )

    def _move_meter(self, move: ev.MeterMoved, action: Action) -> None:
        """Tell at once of a meter that fills. Any other move of a lasting meter is summed up by `finish`."""
        gauge = self._cast.view.party().meters.get(move.meter)
        if gauge and move.before < move.after == gauge.max:
            self._meters.pop(move.meter, None)
            if not self._tell_table_outcome(action, Weight.KEY, after=move):
                self._say(action.when, action.weigh(Weight.KEY), _full(move))
        elif gauge and gauge.lasting and not action.featured:
            first = self._meters[move.meter][0] if move.meter in self._meters else move.before
            self._meters[move.meter] = (first, gauge, action.when)

    def _tell_table_outcome(self, action: Action, weight: Weight, after: ev.Event | None = None) -> bool:
        """Tell the first outcome that is about no piece, such as an alarm, and return whether there was one."""
        events = action.events[action.events.index(after) :] if after else action.events
        rulings = [outcome_clause(event) for event in events if type(event) is ev.Resolved and not event.piece]
        for ruling in rulings[:1]:
            self._say(action.when, action.weigh(weight), ruling)
        return bool(rulings)

    def _effect_on_npc(self, event: ev.Event, action: Action, newcomers: set[str]) -> Iterator[tuple[Clause, Weight]]:
        """Yield what an event did to an NPC or a token, if that is worth telling.

        A change of state counts only if a PC brought it about, since NPCs change state on every turn of their own.
        """
        cast, aimed_at = self._cast, action.deed.others if action.deed else ()
        match event:
            case ev.ConditionChanged(piece, condition, True) if condition == ALLY:
                yield (
                    Clause((piece,), "is with the party" if piece in newcomers else "joins the party's side"),
                    Weight.KEY,
                )
            case ev.ConditionChanged(piece, condition, True, told=True) if cast.is_token(piece):
                yield _worked_on(condition_clause(piece, condition, cast.labels)), Weight.NOTABLE
            case ev.ConditionChanged(piece, condition, True) if cast.is_npc(piece) and self._is_notable(condition):
                yield condition_clause(piece, condition, cast.labels), Weight.KEY
            case ev.NoticeChanged(piece, other, True) if cast.is_pc(other):
                yield Clause.being(piece, "noticed" if other in aimed_at else f"noticed by {typed(other)}"), Weight.KEY
            case ev.StateChanged(piece, before, after, told=True) if cast.is_pc(action.actor) and cast.is_npc(piece):
                states = list(cast.labels.states.get("npc", ()))
                result = Clause.being(piece, cast.label(piece, after))
                unremarkable = after in states[:1] or {before, after} & {*cast.labels.out_of_action}
                found = any(type(other) is ev.StateChanged and cast.is_pc(other.piece) for other in action.events)
                explained = found or (ev.MeterMoved in action.kinds and piece not in aimed_at)
                if not (unremarkable or explained or (action.told and not action.featured)):
                    self._said[result] += 1
                    yield result, Weight.NOTABLE if self._said[result] == 1 else Weight.MINOR
            case _:
                pass

    def _is_notable(self, condition: str) -> bool:
        return condition in self._cast.labels.notable and condition in self._cast.labels.conditions

    def _change_cast(self, event: ev.Event, action: Action, newcomers: set[str], under_way: bool) -> None:
        cast, weigh = self._cast, action.weigh
        match event:
            case ev.Joined(piece, told=True) if cast.is_npc(piece) and (under_way or action.featured):
                self._say(action.when, weigh(Weight.NOTABLE), Clause((piece,), APPEARS))
            case ev.Joined(piece, told=True) if cast.is_pc(piece) and (piece not in newcomers or action.featured):
                self._say(action.when, weigh(Weight.KEY), Clause((piece,), ARRIVALS["pc"]))
            case ev.Left(piece) if cast.is_pc(piece) and piece not in newcomers:
                self._say(action.when, weigh(Weight.KEY), Clause((piece,), "leaves the party"))
            case ev.Left(piece) if action.featured:
                self._say(action.when, Weight.FEATURED, Clause((piece,), "leaves"))
            case ev.Renamed(_, before, after) if before not in after and before not in newcomers:
                deed = Clause((before,), "takes the name" if cast.is_pc(after) else "turns out to be", "", (after,))
                self._episodes.append(Happening(when=action.when, weight=weigh(Weight.KEY), who=deed.who, deed=deed))
            case _:
                pass

    def _tell_deed(self, action: Action, effects: list[tuple[Clause, Weight]]) -> None:
        """Add an episode for the action's deed and its effects, if there is anything to tell."""
        results = [result for result, _ in effects]
        if action.featured:
            results = [*_featured_results(action, self._cast), *results]
        elif action.notable and action.deed and not action.told:
            results += _first_outcome(action)
        deed = action.take_deed() if results or action.notable or action.featured else None
        if not deed and self._cast.is_pc(action.actor) and len(results) == 1 and is_past_participle(results[0].state):
            deed, results = Clause((action.actor,), results[0].state, "", results[0].who), []
        if deed or results:
            weight = action.weigh(max((weight for _, weight in effects), default=Weight.NOTABLE))
            if deed and weight == Weight.NOTABLE:
                self._said[Clause((), deed.phrase)] += 1
                weight = Weight.MINOR if self._said[Clause((), deed.phrase)] > _MOST_NOTABLE_REPEATS else weight
            where = self._cast.rooms.get(action.actor, "") if deed and self._cast.is_pc(action.actor) else ""
            who = deed.who if deed else results[0].who
            happening = Happening(when=action.when, weight=weight, who=who, where=where, deed=deed)
            happening.results = tuple(dict.fromkeys(results))
            self._episodes.append(happening)


def _first_outcome(action: Action) -> Iterator[Clause]:
    """Yield the first outcome that is about the deed's target, or about no piece."""
    aimed_at = action.deed.others if action.deed and not action.deed.link else ()
    for event in action.events:
        if type(event) is ev.Resolved and event.piece in (*aimed_at, None) and not event.found_to_be:
            yield outcome_clause(event)
            return


def _worked_on(gained: Clause) -> Clause:
    """A token gains a condition, such as "unlocked", only when a deed has worked on it. So that is a success."""
    return replace(gained, success=True)


def _full(move: ev.MeterMoved) -> Clause:
    if move.filled and not move.meter.endswith("clock"):
        return Clause((f"The {words(move.meter)} clock",), "fills")
    return Clause((meter_name(move.meter),), "reaches its limit")


def _featured_results(action: Action, cast: Cast) -> Iterator[Clause]:
    """Yield the results of a line that the GM featured, including those that the story would otherwise pass over."""
    for event in action.events:
        match event:
            case ev.Rolled() if not action.deed:
                yield roll_clause(event, typed)
            case ev.Resolved() if action.deed and not event.found_to_be:
                yield outcome_clause(event)
            case ev.Moved() if event.room_after not in ("", event.room_before):
                yield reaching_clause(event, typed)
            case _ if not (action.deed or (action.events[0] is not event and type(action.events[0]) is ev.Paid)):
                yield from _change(event, cast)
            case _:
                pass


def _change(event: ev.Event, cast: Cast) -> Iterator[Clause]:
    """Yield the clause for a changed value, on a featured line that has no deed."""
    match event:
        case ev.PoolChanged(piece, pool, before, after, told=True):
            unit = pool_units(pool, cast.labels)[abs(after - before) != 1]
            yield Clause((piece,), f"{'gains' if after > before else 'loses'} {abs(after - before)} {typed(unit)}")
        case ev.MeterMoved(meter, before, after, filled=False):
            yield meter_clause(meter, after, rises=after > before)
        case ev.StateChanged(piece, _, after, told=True) if (
            not cast.is_pc(piece) and after not in cast.labels.out_of_action
        ):
            yield Clause.being(piece, cast.label(piece, after))
        case ev.ConditionChanged(piece, condition, held, told=True) if (
            cast.is_npc(piece) and condition not in TABLE_CONDITIONS
        ):
            if phrase := condition_phrases(condition, cast.labels)[not held]:
                yield Clause((piece,), phrase)
        case ev.WoundsShown(piece, str(looks)) if looks != DOWN:
            yield Clause.being(piece, looks)
        case ev.DoorChanged(before, after) if before and before.closed != after.closed:
            yield any_door_clause(after, "closed" if after.closed else "opened")
        case ev.TimePassed(before, after):
            yield Clause((THE_PARTY,), f"lets {duration(after - before)} pass")
        case _:
            pass
