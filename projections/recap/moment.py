"""One line of play, as every part of a recap is given it."""

from functools import cached_property

from msgspec import Struct

from ..history.timeline import Step
from .narration import NarrationContext, narrate
from .sentences import Sentence


class Moment(Struct, frozen=True, dict=True):
    """A step with its context."""

    step: Step
    context: NarrationContext
    public: Step
    """The step as players know it, even in the GM's recap. It can be empty."""
    date: str = ""
    """Empty for a step of which players know nothing."""
    featured: bool | None = None
    """True if the GM featured its line, and False if they omitted it."""
    featured_in_public: bool | None = None
    """The same, but a secret line is never featured for players."""
    closing: bool = False
    """The part of a `start` line that ends the encounter before it. The board already shows the next one."""

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Kept, since both the rounds and the replay's caption tell them."""
        return narrate(self.step.beats, self.context)
