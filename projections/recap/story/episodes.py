"""Episodes: who did what, to whom, where and why. Phrases are the rules' own, in the present tense."""

from enum import IntEnum
from typing import Literal, NamedTuple, Self

from msgspec import Struct

from ...text.clause import Clause, Names

APPEARS, COMES_UPON, SIGHTS = "appears", "comes upon", "catches sight of"
THE_PARTY = "the party"
"""Stands among names for all of the PCs."""


class Weight(IntEnum):
    MINOR = 0
    """Told where there is little else."""
    NOTABLE = 1
    KEY = 2
    """Always told."""
    FEATURED = 3
    """Always told, and never merged with another."""


class When(NamedTuple):
    order: int
    """Counts the actions of a chapter."""
    part: int
    """Counts its notes. Nothing is joined across a note, since the note may speak of what came before it."""
    round: int


class Episode(Struct, kw_only=True):
    when: When
    weight: Weight = Weight.KEY
    who: Names = ()
    where: str = ""
    """A room."""


class Note(Episode, kw_only=True):
    text: str


class Happening(Episode, kw_only=True):
    """A deed and what came of it. Either can be missing."""

    deed: Clause | None = None
    results: tuple[Clause, ...] = ()

    @classmethod
    def of(cls, result: Clause, when: When, weight: Weight, where: str = "") -> Self:
        return cls(when=when, weight=weight, who=result.who, where=where, results=(result,))


class Calm(Episode, kw_only=True):
    """The PCs stayed in their best state."""

    state: str
    arrives_as: str
    """The rule system's word for reaching a room in that state, if it has one."""
    until: Literal["trouble", "the end", "now"]
    rounds: int
    """How many whole rounds passed before any trouble."""


class Passing(Episode, kw_only=True):
    """The PCs got past some NPCs, and nothing came of it."""

    phrase: str
    others: Names


class Journey(Episode, kw_only=True):
    """To rooms where no PC had been. `where` is the last."""

    through: Names = ()
    arrives_as: str = ""
    """Such as "unseen", if they came there so."""


class Discovery(Episode, kw_only=True):
    things: Names


class Setback(Episode, kw_only=True):
    """A fall to a worse state. With `escape`, the PC recovered at once."""

    state: str
    why: Clause | None
    by: Names = ()
    escape: Clause | None = None
    again: bool = False
    times: int = 1


class HiddenAgain(Episode, kw_only=True):
    how: Clause | None
    """For a slip that had got no worse."""
    lost: Names
    """Those who had found the PC, if it was the PC's own deed that shook them off."""
    state: str = ""
    """All that can be said of the PC, where players cannot know whether they are in the clear."""


class Transfer(Episode, kw_only=True):
    """`who` gets things from `giver`. Either can be nobody. If they are the same, a secret has come out."""

    giver: str
    things: dict[str, int]
    how: Clause | None = None
    source: str = ""
    """The token that they were picked up from."""
    kit: bool = False
    """Whether a new PC came with them."""
    some_kept: bool = False
    """Whether the giver has more of them."""
    price: "Payment | None" = None


class Payment(Episode, kw_only=True):
    """Without `payer`, an amount that `who` gained or, if it is negative, lost."""

    payer: str
    pool: str
    amount: int


class FightBegan(Episode, kw_only=True):
    """`who` are the foes."""

    rounds: int
    """0 unless it is known and worth telling."""
    resumed: bool
    casualties: Names = ()
    """The PCs whom it left down."""
    implied: bool = False
    """Whether its first blow has been told, and says as much."""
    just_named: bool = False
    """Whether the sentence before it lists the same foes."""


class Fall(Episode, kw_only=True):
    phrase: str
    why: Clause | None = None
    by: str = ""
    """Who had just struck them, in a fight."""
    rose: bool = False
    of_the_party: bool = False


class Rise(Episode, kw_only=True):
    """Of somebody whose fall lies before a note, or in an earlier chapter."""


class Wounds(Episode, kw_only=True):
    """What each PC was left on, and their maximum."""

    left: dict[str, tuple[int, int | None]]
    in_a_fight: bool


class Ending(Episode, kw_only=True):
    outcome: str
