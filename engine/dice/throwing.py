"""Rolling dice, with faces from one of three sources: a random generator, typed text, or an earlier roll."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import floor
from random import Random

from msgspec import Struct

from ...journal.errors import Refusal
from ...journal.text import with_plain_minus
from .die import Die, Face, FaceT, NumberDie, percentile_face
from .expression import Dice


class Thrown(Struct, frozen=True, gc=False):
    """The result of a roll: its total, and every face in the order drawn, including dropped and rerolled ones."""

    faces: tuple[Face, ...]
    total: int


def throw(dice: Dice, rng: Random) -> Thrown:
    source = _RandomFaces([], rng)
    total = dice.roll(source)
    return Thrown(tuple(source.faces), total)


@lru_cache(maxsize=1024)
def read_faces(dice: Dice, typed: str) -> Thrown:
    """Total the faces that somebody rolled by hand, typed with commas or spaces between them.

    Each d100 is read as one number. If that fails, each is read as two: a tens die and a units die.
    """
    try:
        return _read(dice, typed, in_pairs=False)
    except Refusal:
        with suppress(Refusal):
            return _read(dice, typed, in_pairs=True)
        raise


def rethrow(dice: Dice, faces: Sequence[Face], rng: Random) -> Thrown:
    """Throw again, reusing the old faces in order. A die that lacks its old face, or has none, is rolled afresh."""
    source = _RecordedFaces([], iter(faces), rng)
    total = dice.roll(source)
    return Thrown(tuple(source.faces), total)


def _read(dice: Dice, typed: str, *, in_pairs: bool) -> Thrown:
    source = _TypedFaces([], dice, typed, with_plain_minus(typed).replace(",", " ").split()[::-1], in_pairs)
    total = dice.roll(source)
    if source.unread:
        hint = "Give one face for each die, and leave out any bonus."
        raise Refusal(
            f"Rolling {dice.text} takes {_faces(len(source.faces))}, but more were given.",
            f"{hint} {source.percentile.describe()}" if source.percentile else hint,
            word=typed,
        )
    return Thrown(tuple(source.faces), total)


class _RandomFaces(Struct):
    faces: list[Face]
    rng: Random

    def draw(self, die: Die[FaceT], count: int) -> list[FaceT]:
        # `random()` is the quickest method, and the only one that Python keeps the same for a seed.
        sides, rng = die.sides, self.rng
        size = len(sides)
        drawn: list[FaceT] = []
        while count:  # for a handful, setting up a comprehension costs more than the dice do
            drawn.append(sides[floor(rng.random() * size)])
            count -= 1
        self.faces += drawn
        return drawn


class _TypedFaces(Struct):
    faces: list[Face]
    dice: Dice
    typed: str
    unread: list[str]  # the next word is last
    in_pairs: bool
    percentile: NumberDie | None = None
    """The d100, if one has been drawn. A refusal's hint then explains how to type it."""

    def draw(self, die: Die[FaceT], count: int) -> list[FaceT]:
        needed = len(self.faces) + count
        drawn: list[FaceT] = []
        for _ in range(count):
            if not self.unread:
                raise self._too_few(die, needed)
            self.unread += reversed(die.split(self.unread.pop()))
            word = self.unread.pop()
            face = die.read(self._whole(die, word))
            if face is None:
                raise Refusal(f"'{word}' is not a face of {self.dice.text}.", die.describe(), word=word)
            drawn.append(face)
            self.faces.append(face)
        return drawn

    def _whole(self, die: Die[Face], word: str) -> str:
        """The text of one face.

        When reading in pairs, a d100 joins this word with the next, or gives "" if it cannot.
        """
        if not (isinstance(die, NumberDie) and die.is_percentile):
            return word
        self.percentile = die
        if not self.in_pairs:
            return word
        return (percentile_face(word, self.unread.pop()) or "") if self.unread else ""

    def _too_few(self, die: Die[Face], needed: int) -> Refusal:
        if needed > self.dice.size:
            expected = f"at least {_faces(needed)} here"
            hint = "Give the first dice, then one more face for each die that explodes or is rerolled."
        else:
            expected = _faces(self.dice.size)
            hint = f"Give one face for each die. {die.describe()}"
        cause = f"Rolling {self.dice.text} takes {expected}, not {len(self.faces)}."
        return Refusal(cause, hint, word=self.typed)


class _RecordedFaces(Struct):
    faces: list[Face]
    old: Iterator[Face]
    rng: Random

    def draw(self, die: Die[FaceT], count: int) -> list[FaceT]:
        drawn = [self._next(die) for _ in range(count)]
        self.faces += drawn
        return drawn

    def _next(self, die: Die[FaceT]) -> FaceT:
        old = next(self.old, None)
        # Check the type first, because `in` searches a range one item at a time for anything but an integer.
        if isinstance(old, type(die.sides[0])) and old in die.sides:
            return old
        return _RandomFaces([], self.rng).draw(die, 1)[0]


def _faces(count: int) -> str:
    return "1 face" if count == 1 else f"{count or 'no'} faces"
