"""`Action`: one deed with what followed from it, which is the unit in which the story reads play."""

from msgspec import Struct

from ....journal import events as ev
from ...text.clause import Clause
from ..english import definite
from .cast import Cast
from .episodes import Weight, When


class Action(Struct):
    """One piece's deed with what followed from it, or the events of a line that has no deed."""

    when: When
    events: list[ev.Event]
    kinds: set[type]
    """The types of the action's events."""
    deed: Clause | None
    notable: bool
    """Whether the rule system says that the deed is worth telling even if nothing comes of it."""
    featured: bool
    vague: bool = False
    """Whether the rule system says that the deed's phrase would tell a story nothing."""
    told: bool = False
    """Set once an episode has taken the deed, so that no other tells it again."""
    actor: str = ""
    finds: list[str] = []
    """The tokens that the action identified, and that no episode has told of yet."""

    def among(self, kinds: set[type]) -> list[ev.Event]:
        """The events of these types. Most actions have none, and `kinds` shows that without a search."""
        return [] if kinds.isdisjoint(self.kinds) else [event for event in self.events if type(event) in kinds]

    @property
    def telling_deed(self) -> Clause | None:
        """The deed, unless it says too little to explain anything."""
        deed = self.deed
        says_something = deed and (deed.others or self.notable) and not self.vague
        return deed if self.featured or says_something else None

    def take_deed(self) -> Clause | None:
        """The deed for an episode to tell, or None if it says too little or another episode has taken it."""
        deed = None if self.told else self.telling_deed
        self.told |= deed is not None
        return deed

    def naming_its_find(self, phrase: str, cast: Cast) -> str:
        """The phrase with "a trap" for "the trap", if this action found that trap.

        The find then needs no sentence of its own, so it is taken out of `finds`.
        """
        for token in self.finds:
            if definite(thing := cast.things[token]) in phrase:
                self.finds.remove(token)
                return phrase.replace(definite(thing), thing)
        return phrase

    def weigh(self, weight: Weight) -> Weight:
        """The given weight, or `FEATURED` if the GM featured the line."""
        return Weight.FEATURED if self.featured else weight


def split_by_deed(events: list[ev.Event]) -> list[list[ev.Event]]:
    """Split a line's events so that each `acted` event begins a new list."""
    split: list[list[ev.Event]] = []
    for event in events:
        if not split or type(event) is ev.Acted:
            split.append([])
        split[-1].append(event)
    return split
