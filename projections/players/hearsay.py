"""Telling players in words of a change to a piece that they cannot see."""

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.events import Event
from ...journal.pieces import Labels
from ..text.sentences import sentence

STRANGER = "Someone"
"""What players hear in place of a name that they must not learn."""


def in_words(event: Event, name: str | None, labels: Labels) -> str:
    """The sentence for an event about one piece, which is called `name` or, without one, “Someone”."""
    named = {field: name or STRANGER for field in ev.PIECE_FIELDS if getattr(event, field, None)}
    return sentence(replace(event, **named), labels)
