"""Putting what is said into sentences and paragraphs, so that it flows and nothing is said twice."""

import re
from collections import Counter
from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct

from ..passages import Passage, plain
from .english import ordinal
from .naming import capitalised

_OBTAINS = re.compile("got (?!past |up |away )|gained ")
_BE = ("was", "were")
_SHORTEST, _LONG = 2, 4
"""In sentences, of a paragraph that stands beside another."""


class Placed(NamedTuple):
    """A passage, and the order of the first action that it tells."""

    order: int
    passage: Passage


class Pause(IntEnum):
    NONE = 0
    ROUND = 1
    """A long paragraph can end here."""
    SCENE = 2
    """Any paragraph can."""


class _Sentence(Struct):
    subject: str
    predicates: list[str]
    can_go_on: bool
    order: int
    pause: Pause
    parallels: list[str] = []
    """Further subjects with their objects, which share its verb: "Orn got a rope, and Vex a key"."""

    def __str__(self) -> str:
        *most, last = self.predicates
        verb, _, rest = last.partition(" ")
        then = f"and {verb} then {rest}" if verb in _BE else f"{'and ' * (len(most) > 1)}then {last}"
        told = ", ".join([*most, then]) if most else last
        told = ", ".join([told, *self.parallels[:-1], *(f"and {one}" for one in self.parallels[-1:])])
        text = capitalised(f"{self.subject} {told}".strip())
        return text if plain(text).endswith((".", "!", "?")) else f"{text}."


class Prose:
    def __init__(self) -> None:
        self._passages: list[Placed] = []
        self._sentences: list[_Sentence] = []
        self._said = Counter[tuple[str, str]]()
        self._order, self._pause = 0, Pause.NONE

    def move_on(self, order: int, pause: Pause) -> None:
        self._order, self._pause = order, pause

    def say(self, subject: str, predicate: str) -> None:
        """It joins the sentence before, if that is a short one with the same subject or the same verb."""
        self._said[subject, predicate] += 1
        if (times := self._said[subject, predicate]) > 1:
            predicate += " again" if times == 2 else f" for the {ordinal(times)} time"
        last, short = self._sentences[-1] if self._sentences else None, "," not in predicate
        if last is None or not last.can_go_on or self._pause == Pause.SCENE:
            self._add(subject, predicate, can_go_on=short)
        elif last.subject == subject and short and not last.parallels and (verb := _shared_verb(last, predicate)):
            self.extend(f" and {predicate.removeprefix(verb)}")
        elif last.subject == subject and not last.parallels and (short or len(last.predicates) == 1):
            last.can_go_on = short and len(last.predicates) < 2 and " and " not in predicate + last.predicates[0]
            last.predicates.append(predicate)
        elif last.predicates == [predicate] and not (last.parallels or " and " in f"{subject} {predicate}"):
            verb = predicate.split()[0]
            self.extend(f", and so {verb if verb in _BE else 'did'} {subject}")
        elif short and last.subject != subject and (verb := _shared_verb(last, predicate)):
            last.parallels.append(f"{subject} {predicate.removeprefix(verb)}")
        else:
            self._add(subject, predicate, can_go_on=short)

    def state(self, sentence: str) -> None:
        self._said["", sentence] += 1
        if (times := self._said["", sentence]) > 1:
            sentence += " once more" if times == 2 else f", for the {ordinal(times)} time"
        self._add("", sentence, can_go_on=False)

    def extend(self, ending: str) -> None:
        self._sentences[-1].predicates[-1] += ending
        self._sentences[-1].can_go_on = False

    def quote(self, note: str) -> None:
        self._end_paragraphs()
        self._passages.append(Placed(self._order, Passage("note", note)))

    def finish(self) -> list[Placed]:
        self._end_paragraphs()
        return self._passages

    def _add(self, subject: str, predicate: str, *, can_go_on: bool) -> None:
        self._sentences.append(_Sentence(subject, [predicate], can_go_on, self._order, self._pause))
        self._pause = Pause.NONE

    def _end_paragraphs(self) -> None:
        paragraphs: list[list[_Sentence]] = []
        for index, sentence in enumerate(self._sentences):
            enough = {Pause.ROUND: _LONG, Pause.SCENE: _SHORTEST}.get(sentence.pause, 2 * _LONG)
            if not paragraphs or (len(paragraphs[-1]) >= enough and len(self._sentences) - index >= _SHORTEST):
                paragraphs.append([])
            paragraphs[-1].append(sentence)
        self._passages += (Placed(one[0].order, Passage.of(" ".join(map(str, one)))) for one in paragraphs)
        self._sentences = []


def _shared_verb(sentence: _Sentence, predicate: str) -> str:
    """One that need not be said again."""
    verb = _OBTAINS.match(predicate)
    alike = verb and all(one.startswith(verb[0]) and _OBTAINS.match(one) for one in sentence.predicates)
    return verb[0] if verb and alike and len(sentence.predicates) == 1 else ""
