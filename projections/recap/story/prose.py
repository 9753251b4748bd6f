"""Joining the story's statements into sentences and paragraphs, so that it flows and nothing is said twice."""

from collections import Counter
from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct

from ..english import PastPredicate, ordinal
from ..passages import Passage, plain
from .naming import capitalised

_SHAREABLE_VERBS = ("got", "gained")
"""These need not be said twice in a sentence: "Orn got a rope, and Vex a key"."""
_BE = ("was", "were")
_SHORT_PARAGRAPH, _LONG_PARAGRAPH = 2, 4
"""In sentences. No paragraph is split off that would be shorter than the first."""


class Placed(NamedTuple):
    """A passage, with the `When.order` of the first action that it tells."""

    order: int
    passage: Passage


class Pause(IntEnum):
    """How strong a break there is in the play before a sentence."""

    NONE = 0
    ROUND = 1
    """A new round has begun. A long paragraph can end here."""
    SCENE = 2
    """A fight has begun or ended. Even a short paragraph can end here."""


class _ProseSentence(Struct):
    subject: str
    """The subject is empty if the sentence was stated whole."""
    predicates: list[PastPredicate]
    can_go_on: bool
    """Whether the sentence is short enough to take another predicate."""
    order: int
    pause: Pause
    parallels: list[str] = []
    """Further subjects with their objects, which share the verb: "Vex a key" in "Orn got a rope, and Vex a key"."""

    def __str__(self) -> str:
        *most, last = self.predicates
        then = f"and {last.verb} then{last.rest}" if last.verb in _BE else f"{'and ' * (len(most) > 1)}then {last}"
        told = ", ".join([*map(str, most), then]) if most else str(last)
        told = ", ".join([told, *self.parallels[:-1], *(f"and {one}" for one in self.parallels[-1:])])
        text = capitalised(f"{self.subject} {told}".strip())
        return text if plain(text).endswith((".", "!", "?")) else f"{text}."

    def shares_verb(self, predicate: PastPredicate) -> bool:
        """Whether the predicate could be added to this sentence without its verb."""
        return predicate.verb in _SHAREABLE_VERBS and [one.verb for one in self.predicates] == [predicate.verb]


class Prose:
    """Collects the statements and notes of one chapter. `finish` gives them as passages."""

    def __init__(self) -> None:
        self._passages: list[Placed] = []
        self._sentences: list[_ProseSentence] = []
        self._said = Counter[tuple[str, str]]()
        """How often each subject and predicate has been said, so that a repeat can say "again"."""
        self._order, self._pause = 0, Pause.NONE

    def move_on(self, order: int, pause: Pause) -> None:
        """Set the place in the play of what is said next, and the break that comes before it."""
        self._order, self._pause = order, pause

    def say(self, subject: str, predicate: PastPredicate) -> None:
        """Add a statement. It joins the sentence before if that is short, and has the same subject or verb."""
        if (times := self._count(subject, str(predicate))) > 1:
            predicate = predicate.plus(" again" if times == 2 else f" for the {ordinal(times)} time")
        last, short = self._sentences[-1] if self._sentences else None, "," not in str(predicate)
        if last is None or not last.can_go_on or self._pause == Pause.SCENE:
            self._add(subject, predicate, can_go_on=short)
        elif last.subject == subject and short and not last.parallels and last.shares_verb(predicate):
            self.extend(f" and{predicate.rest}")
        elif last.subject == subject and not last.parallels and (short or len(last.predicates) == 1):
            last.can_go_on = short and len(last.predicates) < 2 and " and " not in f"{predicate}{last.predicates[0]}"
            last.predicates.append(predicate)
        elif last.predicates == [predicate] and not (last.parallels or " and " in f"{subject} {predicate}"):
            self.extend(f", and so {predicate.verb if predicate.verb in _BE else 'did'} {subject}")
        elif short and last.subject != subject and last.shares_verb(predicate):
            last.parallels.append(f"{subject}{predicate.rest}")
        else:
            self._add(subject, predicate, can_go_on=short)

    def state(self, sentence: str) -> None:
        """Add a whole sentence, which is joined to no other."""
        if (times := self._count("", sentence)) > 1:
            sentence += " once more" if times == 2 else f", for the {ordinal(times)} time"
        self._add("", PastPredicate("", sentence), can_go_on=False)

    def extend(self, ending: str) -> None:
        """Add words to the end of the last sentence, and close it."""
        last = self._sentences[-1]
        last.predicates[-1], last.can_go_on = last.predicates[-1].plus(ending), False

    def quote(self, note: str) -> None:
        """End the paragraph, and add one of the GM's notes."""
        self._end_paragraphs()
        self._passages.append(Placed(self._order, Passage("note", note)))

    def finish(self) -> list[Placed]:
        self._end_paragraphs()
        return self._passages

    def _count(self, subject: str, predicate: str) -> int:
        self._said[subject, predicate] += 1
        return self._said[subject, predicate]

    def _add(self, subject: str, predicate: PastPredicate, *, can_go_on: bool) -> None:
        self._sentences.append(_ProseSentence(subject, [predicate], can_go_on, self._order, self._pause))
        self._pause = Pause.NONE

    def _end_paragraphs(self) -> None:
        """Split the sentences so far into paragraphs, at pauses in the play where possible."""
        enough_before = {Pause.NONE: 2 * _LONG_PARAGRAPH, Pause.ROUND: _LONG_PARAGRAPH, Pause.SCENE: _SHORT_PARAGRAPH}
        paragraphs: list[list[_ProseSentence]] = []
        for index, sentence in enumerate(self._sentences):
            enough_left = len(self._sentences) - index >= _SHORT_PARAGRAPH
            if not paragraphs or (len(paragraphs[-1]) >= enough_before[sentence.pause] and enough_left):
                paragraphs.append([])
            paragraphs[-1].append(sentence)
        self._passages += (Placed(one[0].order, Passage.of(" ".join(map(str, one)))) for one in paragraphs)
        self._sentences = []
