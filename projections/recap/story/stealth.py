"""Episodes of staying hidden and of being found, for any system that has a ladder of states."""

from collections import Counter

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.pieces import DOWN
from ...text.clause import Clause
from .actions import Action
from .cast import Cast
from .episodes import COMES_UPON, Calm, Episode, Happening, HiddenAgain, Passing, Setback, Weight, When

_CHANGES: set[type] = {ev.StateChanged}
_AT_A_COST = "slips away at a cost"
"""The story's words for an escape that the PC paid for, where the rule's own phrase is vague."""
_UNAIDED = "gets away with it"
"""The story's words for an escape that no deed of the PC's brought about."""
_DEEDS_TO_BE_CALM = 3
"""How many deeds the PCs must get through well hidden for the story to be sure to say so."""


class Stealth:
    def __init__(self, cast: Cast, *, resumed: bool) -> None:
        self._cast = cast
        self._episodes: list[Episode] = []
        self._open_setbacks: dict[str, Setback] = {}
        """The latest setback of each PC who has not recovered."""
        self._recovered: dict[str, HiddenAgain] = {}
        self._counts = Counter[tuple[str, str]]()
        """How often each PC has fallen to each state. The empty state counts escapes."""
        self._calm: list[tuple[When, str]] = []
        """When each deed of a well-hidden PC was, and whose, up to the first trouble."""
        self.exposed = frozenset(pc for pc in cast.present if resumed and cast.ladder.rank(cast.states[pc]))
        """The PCs who were already less than well hidden when the encounter was resumed."""
        self._open_setbacks |= {pc: Setback(when=When(0, -1, 0), who=(pc,), state="", why=None) for pc in self.exposed}
        self._troubled = bool(self._open_setbacks)

    def notice_trouble(self, action: Action) -> None:
        """Note any setback. This is done even for an omitted line, or the story could say that all stayed hidden."""
        self._troubled = self._troubled or any(map(self._worsens, action.among(_CHANGES)))

    def read(self, action: Action) -> None:
        cast = self._cast
        changes = [e for e in action.among(_CHANGES) if type(e) is ev.StateChanged and cast.is_pc(e.piece)]
        why = self._why(action) if changes and any(map(self._worsens, changes)) else None
        for change in changes:
            if self._worsens(change):
                self._fall(change, action, why)
            elif cast.ladder.worsens(change.after, change.before):
                self._recover(change, action)
        if cast.is_pc(action.actor) and cast.ladder.is_best(cast.states[action.actor]):
            self._stay_hidden(action)

    def finish(self, end: When, *, ended: bool, fought: bool) -> list[Episode]:
        for last in (*self._open_setbacks.values(), *self._recovered.values()):
            last.weight = max(last.weight, Weight.NOTABLE)
        self._troubled |= fought
        if not self._calm or (self._troubled and len(self._calm) < _DEEDS_TO_BE_CALM):
            return self._episodes
        who = tuple(dict.fromkeys(name for _, name in self._calm))
        until = "trouble" if self._troubled else "the end" if ended else "now"
        first_part = min(self._calm[-1][0].part, 1)  # the first note sets the scene
        when = end if until == "the end" else next(when for when, _ in self._calm if when.part >= first_part)
        weight = Weight.KEY if len(self._calm) >= _DEEDS_TO_BE_CALM and until != "now" else Weight.MINOR
        state = self._cast.label(who[0], self._cast.ladder[0])
        rounds = self._calm[-1][0].round - self._calm[0][0].round
        manner = self._cast.labels.arrives_as
        calm = Calm(when=when, weight=weight, who=who, state=state, arrives_as=manner, until=until, rounds=rounds)
        return [calm, *self._episodes]

    def _worsens(self, event: ev.Event) -> bool:
        cast = self._cast
        if type(event) is not ev.StateChanged:
            return False
        return cast.is_pc(event.piece) and cast.ladder.worsens(event.before, event.after)

    def _why(self, action: Action) -> Clause | None:
        """The deed behind a setback: what the PC was doing or had stumbled on, or what the NPC was doing."""
        cast = self._cast
        if cast.is_npc(action.actor):
            action.told = True
            return action.deed
        tokens = action.finds
        deed = action.telling_deed
        if action.deed and tokens and not (deed and set(deed.others) - set(tokens)) and not action.featured:
            action.told = True
            return Clause(action.deed.who, COMES_UPON, "", tuple(dict.fromkeys(tokens)))
        return action.take_deed()

    def _fall(self, change: ev.StateChanged, action: Action, why: Clause | None) -> None:
        """Add a setback, or make the PC's last one worse if that was in the same round."""
        pc, cast = change.piece, self._cast
        notices = (e for e in action.events if type(e) is ev.NoticeChanged)
        by = tuple(notice.other for notice in notices if notice.piece == pc and notice.noticed)
        state, slip = cast.label(pc, change.after), self._open_setbacks.get(pc)
        self._recovered.pop(pc, None)
        if slip and _follows_at_once(slip, action, rounds=0):
            # Being found can take two steps: the one that went wrong, and the player's answer.
            self._counts[pc, slip.state] -= 1
            slip.state, slip.by, slip.why = state, by or slip.by, slip.why or why
        else:
            slip = self._open_setbacks[pc] = Setback(when=action.when, who=(pc,), state=state, why=why, by=by)
            slip.where = cast.rooms.get(pc, "")
            self._episodes.append(slip)
        self._counts[pc, state] += 1
        times, found = self._counts[pc, state], cast.ladder.is_found(change.after)
        slip.again = times > 1
        weight = Weight.KEY if found and times == 1 else Weight.NOTABLE if times <= 1 + found else Weight.MINOR
        slip.weight = Weight.FEATURED if slip.weight == Weight.FEATURED else action.weigh(weight)

    def _recover(self, change: ev.StateChanged, action: Action) -> None:
        """Tell that a PC is well hidden again. If that is at once, it is told as an escape from the setback."""
        pc, ladder = change.piece, self._cast.ladder
        if not ladder.is_best(change.after):
            return
        if not (slip := self._open_setbacks.pop(pc, None)):
            self._first_hiding(pc, action)
        elif not action.deed and any(type(e) is ev.ConditionChanged and e.condition == DOWN for e in action.events):
            pass  # the NPC who had found them went down, and that is told instead
        elif not ladder.is_found(change.before) and _follows_at_once(slip, action, rounds=1):
            self._counts[pc, slip.state] -= 1
            self._counts[pc, ""] += 1
            escapes, hunted = self._counts[pc, ""], slip.why is not None and pc not in slip.why.who
            slip.escape, slip.again = self._way_out(pc, action), escapes > 1 + hunted
            weight = Weight.KEY if escapes == 1 else Weight.NOTABLE if escapes <= 3 else Weight.MINOR
            slip.weight = Weight.FEATURED if slip.weight == Weight.FEATURED else action.weigh(weight)
        elif ev.PhaseChanged not in action.kinds:  # a new phase is told instead, of the whole party
            lost = tuple(self._cast.renamed.get(name, name) for name in slip.by if action.actor == pc)
            how = self._way_out(pc, action) if action.actor == pc and _answers(action) else None
            action.told |= bool(lost) and not action.featured
            weight = action.weigh(min(slip.weight, Weight.KEY))
            state = self._cast.label(pc, change.after) if self._cast.labels.secret_as else ""
            self._recovered[pc] = HiddenAgain(
                when=action.when, weight=weight, who=(pc,), how=how, lost=lost, state=state
            )
            self._episodes.append(self._recovered[pc])

    def _first_hiding(self, pc: str, action: Action) -> None:
        """Tell of a PC who hides with no setback before it, as happens under rules in which PCs begin in the open."""
        if action.deed and self._cast.is_pc(action.actor) and not (self._troubled or action.featured):
            deed = replace(action.deed, who=(pc,))
            self._episodes.append(Happening(when=action.when, weight=Weight.NOTABLE, who=deed.who, deed=deed))

    def _way_out(self, pc: str, action: Action) -> Clause:
        """How a PC escaped a setback. A vague deed that spent from a pool is told in the story's own words."""
        if action.deed is None or action.actor != pc:
            return Clause((pc,), _UNAIDED)
        action.told = True
        spent = any(type(e) is ev.PoolChanged and e.piece == pc and e.after < e.before for e in action.events)
        return Clause((pc,), _AT_A_COST) if spent and action.vague else action.deed

    def _stay_hidden(self, action: Action) -> None:
        """Count the deed of a well-hidden PC, and add a minor episode if it took them past somebody."""
        deed = action.deed
        if not self._troubled:
            self._calm.append((action.when, action.actor))
        stirred = ev.StateChanged in action.kinds
        if deed and deed.link == "past" and deed.others and not (action.told or action.featured or stirred):
            phrase = "gets" if " " in deed.phrase else deed.phrase
            passing = Passing(when=action.when, weight=Weight.MINOR, who=deed.who, phrase=phrase, others=deed.others)
            self._episodes.append(passing)


def _answers(action: Action) -> bool:
    """Whether the action is a player's answer to a choice."""
    return any(type(event) is ev.ChoiceChanged and event.choice is None for event in action.events)


def _follows_at_once(slip: Setback, action: Action, *, rounds: int) -> bool:
    return slip.when.part == action.when.part and action.when.round - slip.when.round <= rounds
