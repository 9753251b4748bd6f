"""Episodes of the conditions that PCs gain and lose."""

from collections import Counter

from ....journal import events as ev
from ....journal.pieces import TABLE_CONDITIONS
from ...formatting import words
from ...text.clause import Clause
from ...text.sentences import condition_phrases
from ..passages import typed
from .actions import Action
from .cast import Cast
from .episodes import Episode, Happening, Weight

_CHANGES: set[type] = {ev.ConditionChanged}


class Conditions:
    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self.episodes: list[Episode] = []
        self._begun: dict[tuple[str, str], Happening | None] = {}
        """For each PC and condition gained in this chapter: the episode that tells it, or None if none does."""
        self._times = Counter[tuple[str, str]]()

    def read(self, action: Action, newcomers: set[str], *, is_blow: bool) -> None:
        cast = self._cast
        for change in action.among(_CHANGES):
            if type(change) is not ev.ConditionChanged or change.condition in TABLE_CONDITIONS:
                continue
            if not (cast.is_pc(change.piece) and change.told):
                continue
            of_the_rules = change.condition in cast.labels.conditions
            if not change.held:
                self._end(change, action, of_the_rules=of_the_rules)
            elif not action.featured and (change.piece in newcomers or (is_blow and of_the_rules)):
                self._begun[change.piece, change.condition] = None  # it is set-up, or is implied by the blow
            else:
                self._begin(change, action, of_the_rules=of_the_rules)

    def take_back(self, piece: str, condition: str) -> None:
        """Leave out the episode in which a PC gained this condition."""
        if begun := self._begun.pop((piece, condition), None):
            self.episodes = [episode for episode in self.episodes if episode is not begun]
            self._times[piece, condition] -= 1

    def _phrases(self, condition: str) -> tuple[str, str]:
        """What is said when a condition begins and ends. The name of one that the GM made up is marked as typed."""
        labels = self._cast.labels
        return condition_phrases(condition if condition in labels.conditions else typed(words(condition)), labels)

    def _begin(self, change: ev.ConditionChanged, action: Action, *, of_the_rules: bool) -> None:
        key, (begins, ends) = (change.piece, change.condition), self._phrases(change.condition)
        self._times[key] += 1
        result = Clause((change.piece,), action.naming_its_find(begins, self._cast))
        weight = action.weigh(Weight.KEY if ends and self._times[key] == 1 else Weight.MINOR)
        where = self._cast.rooms.get(change.piece, "") if of_the_rules else ""
        self._begun[key] = begun = Happening.of(result, action.when, weight, where) if begins else None
        self.episodes += filter(None, [begun])

    def _end(self, change: ev.ConditionChanged, action: Action, *, of_the_rules: bool) -> None:
        """Tell that a condition ends. For one of the GM's own, its beginning says so: "was cursed for a time"."""
        key, (_, ends) = (change.piece, change.condition), self._phrases(change.condition)
        from_before = key not in self._begun and not of_the_rules
        begun = self._begun.pop(key, None)
        if begun and not (of_the_rules or action.featured or begun.weight == Weight.FEATURED):
            begun.weight, begun.results = Weight.MINOR, (Clause(begun.who, f"{begun.results[0].phrase} for a time"),)
        elif ends and (begun or from_before or action.featured):
            weight = action.weigh(min(begun.weight, Weight.KEY) if begun else Weight.NOTABLE)
            ended = Happening.of(Clause((change.piece,), ends), action.when, weight)
            if action.deed and not action.told and of_the_rules:
                ended.deed, action.told = action.deed, True
                ended.results = () if action.actor == change.piece else ended.results
            self.episodes.append(ended)
