"""Slots: the parts of a line in their order, each with its meaning.

    secret     Vex    sneak      past       g1     fast       roll=3
    Verbatim   Name   Verbatim   Verbatim   Name   Argument   TypedRoll

The parser gives the slots of a line beside its command, and the speller makes slots from a command. Completion and
forms use them too. `written` is the one place where slots become text, so nothing else decides where quotes go.
"""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from ...journal.commands import Group
from ...journal.pieces import Piece
from .fields import Field
from .words import QUOTES, Operator, in_quotes, quoted

Quoting = Callable[[str], str]
"""How names are written: `bare_if_possible`, `quoted` (if they have a space) or `in_quotes` (always)."""


class Slot(Struct, frozen=True, gc=False):
    text: str
    """The word, name or value, without quotes."""
    typed: str = ""
    """The GM's own words for the whole slot. Empty if the slot was not typed, or its words were filled out."""
    key: str = ""
    """What stands before the `=`, if anything does."""
    field: Field[object] | None = None
    """The verb's field that the slot gives a value to, if it is known."""
    pieces: Sequence[Piece] = ()
    """The pieces that the slot names."""

    def written(self, quote: Quoting) -> str:
        raise NotImplementedError


class Verbatim(Slot, frozen=True):
    """Text that is never quoted: a prefix, a verb, a flag, a link such as `past`, or the text of a note."""

    def written(self, quote: Quoting) -> str:
        return self.text


class Name(Slot, frozen=True):
    """The full name of a piece, which is written in full however it was typed."""

    def written(self, quote: Quoting) -> str:
        if not self.key:
            return quote(self.text)
        return f"{self.key}={in_quotes(self.text) if quote is in_quotes else quoted(self.text)}"


class Argument(Slot, frozen=True):
    """A value, with or without a key. It keeps the words that it was typed in."""

    owner: str = ""
    """The name before the dot, as in `Vex.to=3,4`."""
    op: Operator = "="

    def written(self, quote: Quoting) -> str:
        return self.typed or self._spelled()

    def _spelled(self) -> str:
        owner = f"{quoted(self.owner)}." if self.owner else ""
        return f"{owner}{self.key}{self.op}{quoted(self.text)}" if self.key else quoted(self.text)


class TypedRoll(Argument, frozen=True):
    """Faces or a total. Its key and its roller's name are written in full however they were typed."""

    def written(self, quote: Quoting) -> str:
        return self._spelled()


def written(slots: Iterable[Slot], quote: Quoting = in_quotes) -> str:
    """Join slots into a line. Names go in quotes by default, so that a piece called Party is never the group."""
    return " ".join([slot.written(quote) for slot in slots])


def bare_if_possible(name: str) -> str:
    """Leave a name unquoted even if it has spaces, which the parser allows for the name of a piece."""
    return name if set(name).isdisjoint(f"={QUOTES}") else quoted(name)


def name_slot(piece: Piece, key: str = "") -> Name:
    return Name(piece.name, "", key, None, (piece,))


def group_slot(group: Group, typed: str = "", members: Sequence[Piece] = ()) -> Verbatim:
    return Verbatim(f"{group.of} {quoted(group.stem)}" if group.stem else group.of, typed, pieces=members)


def typed_roll(given: str | int, occurrence: int = 1, owner: str = "", typed: str = "") -> TypedRoll:
    """Make the slot for a total, as `roll=`, or for faces, as `dice=`. A roller's second roll is `roll2=`."""
    key = f"{'roll' if isinstance(given, int) else 'dice'}{occurrence if occurrence > 1 else ''}"
    return TypedRoll(str(given), typed, key, owner=owner)
