"""Single dice: the faces that they have, and how people type those faces."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from msgspec import Struct

Face = int | str
FaceT = TypeVar("FaceT", bound=Face, covariant=True)

_UNITS = tuple("0123456789")
_TENS = tuple(f"{digit}0" for digit in _UNITS)
_FATE_FACES = {"-": -1, "-1": -1, "0": 0, "+": 1, "+1": 1, "1": 1}


class Die(Protocol[FaceT]):
    @property
    def sides(self) -> Sequence[FaceT]:
        """The die's sides, which are equally likely. The same face may be on several sides."""
        ...

    def read(self, word: str) -> FaceT | None:
        """The face that a typed word means, if there is one."""
        ...

    def split(self, word: str) -> Sequence[str]:
        """Split a typed word that runs several faces together, such as `++-`, into one word for each face."""
        ...

    def describe(self) -> str:
        """A sentence that says which faces can be typed."""
        ...


class NumberDie(Struct, frozen=True):
    name: str
    sides: range

    @property
    def span(self) -> str:
        return f"{self.sides[0]} to {self.sides[-1]}"

    @property
    def is_percentile(self) -> bool:
        return len(self.sides) == 100

    def read(self, word: str) -> int | None:
        if word == "00" and self.is_percentile:  # how percentile dice show 100
            return 100
        # The length is checked first because `int` raises on thousands of digits.
        if word.isdecimal() and len(word) < 20 and int(word) in self.sides:
            return int(word)
        return None

    def split(self, word: str) -> Sequence[str]:
        return (word,)

    def describe(self) -> str:
        pair = ", or give its tens die and its units die, as in 70,3" if self.is_percentile else ""
        return f"A {self.name} shows {self.span}{pair}."


def percentile_face(first: str, second: str) -> str | None:
    """The number that a tens die and a units die show together, typed in either order."""
    units, tens = sorted((first, second), key=len)
    if tens in _TENS and units in _UNITS:
        return str(int(tens) + int(units) or 100)
    return None


class FateDie(NumberDie, frozen=True):
    def read(self, word: str) -> int | None:
        return _FATE_FACES.get(word)

    def split(self, word: str) -> Sequence[str]:
        return (word,) if word.strip("+-0") else tuple(word)

    def describe(self) -> str:
        return "A Fate die shows -1, 0 or 1, which can also be typed as -, 0 or +."


FATE_DIE = FateDie("dF", range(-1, 2))


class SymbolDie(Struct, frozen=True):
    """A die with a word on each side."""

    name: str
    sides: tuple[str, ...]

    def read(self, word: str) -> str | None:
        word = word.casefold()
        faces = {side.casefold(): side for side in self.sides}
        for singular in (word, word.removesuffix("s"), word.removesuffix("es")):
            if singular in faces:
                return faces[singular]
        begun = [face for folded, face in faces.items() if folded.startswith(word)]
        return begun[0] if len(begun) == 1 else None

    def split(self, word: str) -> Sequence[str]:
        is_initials = self.read(word) is None and all(self.read(letter) for letter in set(word))
        return tuple(word) if is_initials else (word,)

    def describe(self) -> str:
        return f"The faces of the {self.name} die are {', '.join(dict.fromkeys(self.sides))}."
