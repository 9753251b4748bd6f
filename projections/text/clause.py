"""`Clause`: one thing that happened, held in parts so that the log and each part of a recap can word it their own way.

For the clause `Clause(("Vex",), "sneaks", "past", ("Guard 1", "Guard 2"))`:

    the log      Vex sneaks past Guard 1 and Guard 2.
    the rounds   Vex sneaks past Guard 1 and Guard 2 (Sneaking: 3 Hits) and goes unnoticed.
    the story    Vex sneaked past two Guards in the Hall.
"""

from typing import Self

from msgspec import Struct

from ...journal.maps import Square
from ...journal.text import listed
from ..board.rooms import the_room
from ..formatting import square

Names = tuple[str, ...]


class Clause(Struct, frozen=True, gc=False):
    """Who did what, to whom, where, with what result and why. All of its words are in the present tense."""

    who: Names
    """The subjects. If there are none, `phrase` has a subject of its own, as in "The lock gives"."""
    phrase: str
    link: str = ""
    """The word that stands before `others`, such as "past". It is left out when there are no others."""
    others: Names = ()
    room: str = ""
    at: Square | None = None
    result: str = ""
    """A second phrase about the same subject, such as "is full" after "rises to 4"."""
    cause: str = ""
    """Why it happened. Only the GM's events have a cause."""
    state: str = ""
    """What the subject is, if the phrase says no more than that: "alarmed" for "is alarmed"."""
    success: bool | None = None
    """Whether an attempt worked, if the clause is the outcome of one."""
    punctuated: bool = False
    """True if the phrase ends with text that brings its own punctuation, such as a note. It gets no full stop."""

    @classmethod
    def about(cls, piece: str | None, phrase: str, link: str = "", others: Names = ()) -> Self:
        """A clause about one piece or, if `piece` is None, about the whole table."""
        return cls((piece,) if piece else (), phrase, link, others)

    @classmethod
    def being(cls, piece: str, state: str) -> Self:
        """A clause that says what a piece is, as in "Cook is alarmed"."""
        return cls((piece,), f"is {state}", state=state)

    @property
    def what(self) -> tuple[str, str, Names]:
        """What was done and to whom. Clauses that share this can share one sentence."""
        return self.phrase, self.link, self.others

    def predicate(self, others: str = "", *, squares: bool = True) -> str:
        """All that follows the subject, except the cause. `others` replaces the plain list of the objects' names."""
        text = self.phrase
        if self.others:
            text += f" {self.link} " if self.link else " "
            text += others or listed(self.others)
        if self.room:
            text += f" in {the_room(self.room)}"
        if self.at and squares:
            text += f"{',' * bool(self.room)} at {square(self.at)}"
        return f"{text}, and {self.result}" if self.result else text

    def sentence(self) -> str:
        """The clause as the log tells it: a whole sentence, with every part."""
        who, text = self.who, self.predicate()
        if who:
            text = f"{listed(who) if who[1:] else who[0]} {text}"
        if self.cause:
            return f"{text} ({self.cause})."
        return text if self.punctuated or text.endswith((".", "!", "?", "…")) else f"{text}."
