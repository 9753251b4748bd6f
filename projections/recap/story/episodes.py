"""Episodes: the things that a story can tell, before they are worded. Their phrases are in the present tense."""

from enum import IntEnum
from typing import Literal, NamedTuple, Self

from msgspec import Struct

from ...text.clause import Clause, Names

APPEARS, COMES_UPON, SIGHTS = "appears", "comes upon", "catches sight of"
"""The phrases of clauses that the story makes itself, and treats specially when it chooses and words them."""
THE_PARTY = "the party"
"""Used in place of a name, to mean all of the PCs."""


class Weight(IntEnum):
    """How much an episode is worth telling."""

    MINOR = 0
    """Told only if the chapter has little else."""
    NOTABLE = 1
    """Told unless the chapter has too many."""
    KEY = 2
    """Always told."""
    FEATURED = 3
    """Always told, and never merged with another."""


class When(NamedTuple):
    """A place in a chapter."""

    order: int
    """How many actions the chapter has had."""
    part: int
    """How many notes the chapter has had. Nothing is merged across a note, which may speak of what came before."""
    round: int


class Episode(Struct, kw_only=True):
    when: When
    weight: Weight = Weight.KEY
    who: Names = ()
    where: str = ""
    """The name of the room, if there is one to tell."""


class Note(Episode, kw_only=True):
    text: str


class Happening(Episode, kw_only=True):
    """A deed and its results. Either can be missing."""

    deed: Clause | None = None
    results: tuple[Clause, ...] = ()

    @classmethod
    def of(cls, result: Clause, when: When, weight: Weight, where: str = "") -> Self:
        return cls(when=when, weight=weight, who=result.who, where=where, results=(result,))


class Calm(Episode, kw_only=True):
    """The PCs stayed in their best-hidden state."""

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
    """PCs went to rooms where no PC had been. `where` is the last room, and `through` has those before it."""

    through: Names = ()
    arrives_as: str = ""
    """A word such as "unseen", if they stayed well hidden on the way."""


class Discovery(Episode, kw_only=True):
    """The party found some tokens or doors."""

    things: Names


class Setback(Episode, kw_only=True):
    """PCs fell to a less hidden state."""

    state: str
    why: Clause | None
    """The deed that brought it about, which can be the PC's or an NPC's."""
    by: Names = ()
    """The NPCs who noticed them."""
    escape: Clause | None = None
    """How they recovered, if they did so at once."""
    again: bool = False
    times: int = 1


class HiddenAgain(Episode, kw_only=True):
    """PCs got back to their best-hidden state some time after a setback."""

    how: Clause | None
    """The deed that did it, if it was the player's answer to a choice."""
    lost: Names
    """The NPCs who had found the PC, if the PC's own deed shook them off."""
    state: str = ""
    """What players are told that the PC is, under rules that do not let them know whether the PC is hidden."""


class Transfer(Episode, kw_only=True):
    """`who` gets things from `giver`, and either can be nobody. If both are the same, a secret item was revealed."""

    giver: str
    things: dict[str, int]
    """Each item's name and count."""
    how: Clause | None = None
    """The deed that won the things."""
    source: str = ""
    """The token from which the things were picked up."""
    kit: bool = False
    """Whether the things are what a new PC came with."""
    some_kept: bool = False
    """Whether the giver still has more of the same."""
    price: "Payment | None" = None


class Payment(Episode, kw_only=True):
    """`payer` pays `who`. With no payer, `who` gained the amount or, if it is negative, lost it."""

    payer: str
    pool: str
    amount: int


class FightBegan(Episode, kw_only=True):
    """A fight began. `who` holds the party's foes."""

    rounds: int
    """How long the fight lasted. It is 0 unless that is known and worth telling."""
    resumed: bool
    """Whether the fight began in an earlier session."""
    casualties: Names = ()
    """The PCs who were still down at its end."""
    implied: bool = False
    """True if the first blow has just been told, so that the fight needs no sentence of its own."""
    just_named: bool = False
    """Whether the sentence before lists the same foes."""


class Fall(Episode, kw_only=True):
    """Pieces went down, or were put out of action."""

    phrase: str
    why: Clause | None = None
    by: str = ""
    """The piece that had just struck them, in a fight."""
    rose: bool = False
    """Whether they got up again before the next note."""
    of_the_party: bool = False


class Rise(Episode, kw_only=True):
    """Pieces got up, whose fall was told before a note or in an earlier chapter."""


class Wounds(Episode, kw_only=True):
    """PCs were left hurt."""

    left: dict[str, tuple[int, int | None]]
    """Each PC's hit points afterwards, and their maximum."""
    in_a_fight: bool


class Ending(Episode, kw_only=True):
    """The encounter ended, with the outcome that the GM typed."""

    outcome: str
