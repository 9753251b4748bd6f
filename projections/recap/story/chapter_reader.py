"""Reading one chapter's steps as episodes, through a reader for each subject, such as fights or loot."""

from collections import Counter

from ....journal import events as ev
from ....journal.pieces import TABLE_CONDITIONS
from ....journal.text import fold_text
from ...history.timeline import Beat, Step
from ...text.clause import Clause
from ...text.sentences import ENDED, deed_clause
from ..reader import BoardView
from .actions import Action, split_by_deed
from .cast import Cast
from .conditions import Conditions
from .episodes import THE_PARTY, Ending, Episode, Happening, Note, Weight, When
from .fights import Fights
from .happenings import Happenings
from .loot import Loot
from .naming import StoryNames, is_named_in, nouns_in, stem_of
from .stealth import Stealth

_NOTES: set[type] = {ev.Noted, ev.Disclosed}
_JOINING_OR_ENDING: set[type] = {ev.Joined, ev.EncounterEnded}
_PLAY = {ev.Acted, ev.Rolled, ev.RoundBegan, ev.TimePassed, ev.Seated}
_CONSEQUENCES = {ev.Acted, ev.RoundBegan, ev.TimePassed, ev.PoolChanged, ev.WoundsShown, ev.Moved, ev.Noted}
"""The events that a condition could have affected."""


class ChapterReader:
    """Reads a chapter: give each step to `add`, then call `finish`. It is `resumed` if the encounter began earlier."""

    def __init__(self, view: BoardView, *, resumed: bool) -> None:
        self.cast = cast = Cast(view)
        self.present: dict[str, None] = {}
        """The PCs who were there for any of the play."""
        self._stealth, self._fights = Stealth(cast, resumed=resumed), Fights(cast, resumed=resumed)
        self._loot, self._conditions, self._happenings = Loot(cast), Conditions(cast), Happenings(cast)
        self._notes: list[Note] = []
        self._ending: Ending | None = None
        self.has_ended = False
        self._when = When(0, 0, 1)
        self._newcomers: set[str] = set()
        """The pieces that were added since the last play or note. What is done to them is only set-up."""
        self._forming_party = not any(map(cast.is_pc, cast.kinds))
        """True until play begins, if the chapter opened with no PCs. Adding a PC is then only set-up."""
        self._under_way = resumed
        self._first_npcs: list[tuple[When, str]] = []
        """The NPCs who were there from the start, each with when it was added."""
        self._fresh_conditions: set[tuple[str, str]] = set()
        """Each piece and condition that was gained since the last event that a condition could have affected."""

    def add(self, step: Step, featured: bool | None) -> When:
        """Read a step, and return how far the chapter has come. `featured` is False for a line that the GM omitted."""
        leader = ""
        for events in split_by_deed(step.events):
            self._when = When(self._when.order + 1, self._when.part, step.round or self._when.round)
            action = Action(self._when, events, set(map(type, events)), None, notable=False, featured=bool(featured))
            self._follow(action)
            if type(acted := events[0]) is ev.Acted and acted.piece:
                leader, action.actor = leader or acted.piece, acted.piece
                action.deed = deed_clause(acted)
                # Each deed holds the verb of the whole line, which does not describe a deed of the other side.
                if self.cast.is_pc(acted.piece) == self.cast.is_pc(leader):
                    action.notable = acted.verb in self.cast.labels.notable
                    action.vague = acted.verb in self.cast.labels.vague
            self._stealth.notice_trouble(action)
            self._fights.follow(action)
            self._take_back(action)
            if featured is not False:
                self._read(action)
                if not _NOTES.isdisjoint(action.kinds):
                    self._read_notes(step.beats, action)
        return self._when

    def finish(self) -> list[Episode]:
        """The chapter's episodes, in the order in which they happened."""
        ending = self._ending
        end = ending.when if ending else self._when
        stealth = self._stealth.finish(end, ended=self.has_ended, fought=self._fights.broke_out)
        episodes = [
            *(one for one in stealth if one.weight == Weight.FEATURED or not self._fights.is_in_a_fight(one)),
            *self._fights.finish(),
            *self._loot.finish(),
            *self._happenings.finish(),
            *self._conditions.episodes,
            *self._notes,
            *([ending] if ending and ending.outcome != ENDED else []),
        ]
        return sorted([*self._meeting(episodes), *episodes], key=lambda episode: episode.when.order)

    def naming(self) -> StoryNames:
        cast = self.cast
        pcs = tuple(filter(cast.is_pc, cast.kinds))
        party = frozenset(cast.renamed.get(name, name) for name in self.present or cast.present)
        nouns, groups = nouns_in(note.text for note in self._notes), Counter(map(stem_of, cast.kinds))
        return StoryNames(pcs, party, cast.things, self._stealth.exposed, nouns, groups)

    def _follow(self, action: Action) -> None:
        """Keep track of who is there and whether play has begun. This is done even for a line that the GM omitted."""
        cast = self.cast
        for event in action.events:
            cast.follow(event)
            if type(event) is ev.Resolved and event.piece and event.found_to_be:
                action.finds.append(event.piece)
        if not _PLAY.isdisjoint(action.kinds):
            self._under_way, self._forming_party = True, False
            self._newcomers.clear()
            if cast.attendance_changed:
                self.present |= dict.fromkeys(cast.present)
                cast.attendance_changed = False
        for event in action.among(_JOINING_OR_ENDING):
            if type(event) is ev.EncounterEnded:
                self.has_ended = event.outcome is not None
            elif type(event) is ev.Joined and (self._forming_party or not cast.is_pc(event.piece)):
                self._newcomers.add(event.piece)
                if not self._under_way and cast.is_npc(event.piece):
                    self._first_npcs.append((self._when, event.piece))

    def _take_back(self, action: Action) -> None:
        """Leave out a condition that ends before anything else happens, since it was a mistake or was overruled."""
        ends_by_itself = ev.TurnBegan in action.kinds and ev.ConditionChanged in action.kinds
        if ends_by_itself or not _CONSEQUENCES.isdisjoint(action.kinds):
            self._fresh_conditions.clear()
        for change in action.among({ev.ConditionChanged}):
            if type(change) is not ev.ConditionChanged or change.condition in TABLE_CONDITIONS or not change.told:
                continue
            key = change.piece, change.condition
            if change.held:
                self._fresh_conditions.add(key)
            elif key in self._fresh_conditions and not action.featured:
                action.events.remove(change)
                self._conditions.take_back(*key)
                self._happenings.take_back(*key)

    def _read(self, action: Action) -> None:
        is_blow = self._fights.is_blow(action)
        self._stealth.read(action)
        self._fights.read(action, is_blow=is_blow)
        self._loot.read(action, self._newcomers)
        self._conditions.read(action, self._newcomers, is_blow=is_blow)
        self._happenings.read(action, self._newcomers, under_way=self._under_way)
        for event in action.among(_JOINING_OR_ENDING):
            if type(event) is ev.EncounterEnded:
                self._ending = Ending(when=action.when, outcome=event.outcome) if event.outcome else None
            elif type(event) is ev.Joined and self.cast.is_pc(event.piece):
                self._newcomers.add(event.piece)

    def _read_notes(self, beats: list[Beat], action: Action) -> None:
        notes = action.among(_NOTES)
        for text in (beat.text for beat in beats if beat.event in notes):
            self._notes.append(Note(when=self._when, weight=action.weigh(Weight.KEY), text=text))
            self._when = self._when._replace(part=self._when.part + 1)
            self._newcomers.clear()

    def _meeting(self, episodes: list[Episode]) -> list[Episode]:
        """An episode that says whom the party met, if the rules have no stealth and nothing else names any of them."""
        named = {name for episode in episodes for name in (*episode.who, getattr(episode, "giver", ""))}
        noted = fold_text(" ".join(episode.text for episode in episodes if isinstance(episode, Note)))
        unnamed = {name: when for when, name in self._first_npcs if name not in named and not is_named_in(noted, name)}
        if self.cast.ladder or not unnamed or len(unnamed) < len(self._first_npcs):
            return []
        deed = Clause((THE_PARTY,), "meets", "", tuple(unnamed))
        return [Happening(when=next(iter(unnamed.values())), weight=Weight.NOTABLE, who=deed.who, deed=deed)]
