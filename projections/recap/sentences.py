"""Sentences of several clauses in the present tense: merging repeats, listing names and making paragraphs."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from ...journal.text import listed
from .english import in_a_sentence, plural, times, with_full_stop

_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})")
_LOOK_BACK = 8
"""How many earlier sentences a new one is compared with, to find one that it can merge with."""
_PARAGRAPH_LENGTH = 520


class Predicate(Struct):
    """What a sentence says of its subjects with one verb."""

    phrase: str
    asides: list[str] = []
    """Rolls, costs and causes, which go in brackets after the phrase."""
    joiner: str = "and"
    """The word that joins it to the predicate before: "and", "but" or "then"."""


class Sentence(Struct):
    """Subjects and what is said of them. If there are no subjects, the one predicate is the whole sentence."""

    subjects: list[str]
    predicates: list[Predicate]
    mark: str = ""
    """Why players do not know of this, if they do not: "secret" or "unseen"."""
    routine: bool = False
    """Whether the sentence may move past other routine ones to merge with its like, as an NPC's usually may."""
    times: int = 1
    """How many times in a row it happened."""
    opens: bool = False
    """Whether a paragraph may begin with this sentence."""
    results: list["Sentence"] = []
    """What this did to other pieces. Each is told after a semicolon."""

    def __str__(self) -> str:
        return with_full_stop(self.text())

    def text(self, *, within_another: bool = False) -> str:
        """The sentence without its full stop. Within another sentence, an opening article has no capital."""
        text = names(self.subjects)
        for index, predicate in enumerate(self.predicates):
            if index:
                text += self._joint(index)
            if self.subjects:
                text += f" {plural(predicate.phrase) if len(self.subjects) > 1 else predicate.phrase}"
            else:
                text += in_a_sentence(predicate.phrase) if within_another else predicate.phrase
            text += f" ({'; '.join(predicate.asides)})" if predicate.asides else ""
        if self.times > 1:
            text += f", {times(self.times)}"
        if self.mark:
            text += f" ({self.mark})"
        return "; ".join([text, *(result.text() for result in self.results)])

    def _joint(self, index: int) -> str:
        """The comma or word that stands before the predicate at this index."""
        before, predicate, *after = self.predicates[index - 1 : index + 2]
        if after and after[0].joiner == predicate.joiner == "and":
            return ","
        needs_pause = predicate.joiner == "then" or (index > 1 and " and " in before.phrase)
        return f"{',' * needs_pause} {predicate.joiner}"


def names(pieces: list[str]) -> str:
    """The names as a list, in which a run of four or more is shortened: "Clerk and Guard 1 to Guard 6"."""
    if len(pieces) < 2:
        return "".join(pieces)
    runs: list[list[str]] = []
    for name in in_order(pieces):
        last = _NUMBERED.fullmatch(runs[-1][-1]) if runs else None
        if last and name == f"{last[1]}{int(last[2]) + 1}":
            runs[-1].append(name)
        else:
            runs.append([name])
    return listed(name for run in runs for name in (run if len(run) < 4 else [f"{run[0]} to {run[-1]}"]))


def in_order(pieces: list[str]) -> list[str]:
    """The names with each numbered group brought together and sorted, at the place of its first member."""
    groups: dict[str, list[tuple[int, str]]] = {}
    for name in pieces:
        numbered = _NUMBERED.fullmatch(name)
        groups.setdefault(numbered[1] if numbered else name, []).append((int(numbered[2]) if numbered else 0, name))
    return [name for group in groups.values() for _, name in sorted(group)]


def merge_into(told: list[Sentence], new: Sentence) -> None:
    """Add a copy of a sentence to `told`, or merge it with an earlier one that it repeats or carries on."""
    if not (told and new.subjects and (_join_alike(told, new) or _carry_on(told[-1], new))):
        told.append(replace(new))


def _join_alike(told: list[Sentence], new: Sentence) -> bool:
    """Merge with a recent sentence that says the same, by adding subjects or by counting a repeat, if possible."""
    for old in told[: -_LOOK_BACK - 1 : -1]:
        alike = (old.predicates, old.results, old.mark) == (new.predicates, new.results, new.mark)
        if alike and old is told[-1] and old.subjects == new.subjects:
            old.times += 1
            return True
        if not set(old.subjects).isdisjoint(new.subjects):
            return False
        if alike and old.subjects and old.times == 1:
            old.subjects = old.subjects + new.subjects
            return True
        if not (old.routine and new.routine):
            return False
    return False


def _carry_on(old: Sentence, new: Sentence) -> bool:
    """Add the new predicates to the old sentence after "then", if both have the same subjects."""
    same = (old.subjects, old.mark, old.times) == (new.subjects, new.mark, 1)
    if not same or old.results or any(predicate.joiner == "then" for predicate in old.predicates):
        return False
    first, *rest = new.predicates
    old.predicates = [*old.predicates, Predicate(first.phrase, first.asides, "then"), *rest]
    old.routine, old.results = False, new.results
    return True


def merged(sentences: Iterable[Sentence]) -> list[Sentence]:
    told: list[Sentence] = []
    for sentence in sentences:
        merge_into(told, sentence)
    return told


def paragraph(sentences: Iterable[Sentence]) -> str:
    return " ".join(map(str, merged(sentences)))


def paragraphs(told: list[Sentence]) -> list[str]:
    """Split sentences into paragraphs of about equal length, which average under `_PARAGRAPH_LENGTH`."""
    texts = list(map(str, told))
    length = sum(map(len, texts))
    even = length / (length // _PARAGRAPH_LENGTH + 1)
    split: list[list[str]] = []
    so_far = 0
    for sentence, text in zip(told, texts, strict=True):
        if not split or (sentence.opens and so_far + len(text) / 2 > even * len(split)):
            split.append([])
        split[-1].append(text)
        so_far += len(text)
    return [" ".join(part) for part in split]


def as_one_sentence(opening: str, told: list[Sentence]) -> Sentence:
    """Several sentences as one: "As the round ends, Clerk rests and Suspicion rises to 3"."""
    clauses = [one.text(within_another=True) for one in told]
    has_lists = any(" and " in clause or ", " in clause for clause in clauses)
    return Sentence([], [Predicate(f"{opening}, {'; '.join(clauses) if has_lists else listed(clauses)}")])
