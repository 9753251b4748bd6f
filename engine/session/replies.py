"""The short replies to commands, with their wording, which every front end shares."""

from msgspec import Struct

from ...projections.history.undo import Undone
from ..queries.secrets import Secret


class Message(Struct, frozen=True):
    """A sentence or two on what was done."""

    text: str


class Undid(Struct, frozen=True):
    """What `undo` took back, or `redo` restored."""

    steps: list[Undone]
    restored: bool = False

    @property
    def lines(self) -> list[str]:
        verb = "Restored" if self.restored else "Took back"
        return [f"{verb} {_what(step)}: {step.line}" for step in self.steps]


def _what(step: Undone) -> str:
    if step.promotion:
        return "the promotion"
    return "the amend" if step.amend else "the merge" if step.merge else f"#{step.entry}"


class Secrets(Struct, frozen=True):
    """What players have not been told yet."""

    untold: list[Secret]
    everything: bool


class Quit(Struct, frozen=True):
    """The GM asks to leave."""
