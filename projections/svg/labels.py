"""A short label for each piece, and no two alike: Gu1 and Go1 for Guard 1 and Goblin 1."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from unicodedata import category, east_asian_width

_NUMBERED = re.compile(r"(.*?)\s*((?<![0-9])[0-9]{1,3})?", re.DOTALL)
_ARTICLE = re.compile(r"^(the|an?) (?=.)", re.IGNORECASE)
_JOINER = "\u200d"
_ROOM = 3


def labels_for(names: Iterable[str]) -> dict[str, str]:
    """The label for each name. Earlier names choose first, and the members of a numbered group share their letters."""
    groups: dict[tuple[str, bool], dict[str, str]] = {}
    for name in names:
        stem, number = _split(name)
        groups.setdefault((stem, bool(number)), {})[name] = number
    initials = Counter(_initial(stem) for stem, numbered in groups if numbered)
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for (stem, numbered), members in groups.items():
        alone = initials[_initial(stem)] == 1
        for name, number in members.items():
            choices = (letters + number for letters in _abbreviations(stem, numbered, alone))
            labels[name] = next(label for label in choices if label.casefold() not in taken)
            taken.add(labels[name].casefold())
    return labels


def width_of(text: str) -> int:
    """The width of a text, counted in Latin letters."""
    return sum(2 if east_asian_width(letter[0]) in "WF" else 1 for letter in _letters(text))


def _split(name: str) -> tuple[str, str]:
    match = _NUMBERED.fullmatch(name)
    stem, number = match.groups("") if match else (name, "")
    return _ARTICLE.sub("", stem), number


def _initial(stem: str) -> str:
    return "".join(_words(stem)[0][:1]).casefold()


def _abbreviations(stem: str, numbered: bool, alone: bool) -> Iterator[str]:
    """An endless series of abbreviations, the best first.

    `alone` is true if no other numbered group has its initial.
    """
    words = _words(stem)
    first, *rest = [letter for word in words for letter in word] or [""]
    if numbered and alone:
        yield first
    if len(words) > 1:
        yield first + words[-1][0]
    if not numbered and width_of(whole := first + "".join(rest)) <= _ROOM:
        yield whole
    yield from (first + letter for letter in rest)
    yield from (f"{first}{number}{'·' * numbered}" for number in count(2))


def _words(stem: str) -> list[list[str]]:
    """The words of a name, each as a list of its letters and digits.

    A name that has none keeps its other characters.
    """
    words = [_letters(word) for word in stem.split()]
    plain = [kept for word in words if (kept := [letter for letter in word if letter[0].isalnum()])]
    return plain or words or [[]]


def _letters(word: str) -> list[str]:
    """Splits a word into letters. An accent stays with its letter, and a joined emoji stays whole."""
    letters: list[str] = []
    for character in word:
        if letters and (category(character) in ("Mn", "Mc", "Me", "Cf") or letters[-1].endswith(_JOINER)):
            letters[-1] += character
        else:
            letters.append(character)
    return letters
