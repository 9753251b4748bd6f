"""What the phrases of `resolved` events meant in formats 1 and 2, which stored a phrase and nothing about it.

This is the only place where a fact is read out of such a phrase. The tables describe journals that already exist, so
they do not change when a rule's words do.
"""

from collections.abc import Callable

from msgspec.structs import replace

from .commands import Command
from .events import Event, Resolved

_SYSTEMS = ("", "tokens", "states", "dnd")
"""The rule systems that used these phrases. The empty name is that of the verbs of every table."""
_SUCCESSES = ("The lock gives", "finds it", "succeeds", "stays hidden")
_FAILURES = (
    *("The lock holds", "stays locked", "finds nothing", "has not found it yet", "fails", "fails to hide"),
    *("does not get away", "The distraction fails", "The noise carries nowhere"),
)
_TOKEN_FACES = (
    *("something a little noisy", "something noisy", "something very noisy", "a security system", "a guard", "a trap"),
    *("treasure", "a lock", "a key", "a secret door", "a vantage point", "a patch of shadow", "good cover"),
)
_FIELDS: dict[str, dict[str, object]] = {
    **{phrase: {"success": True} for phrase in _SUCCESSES},
    **{phrase: {"success": False} for phrase in _FAILURES},
    **{f"turns out to be {thing}": {"found_to_be": thing} for thing in _TOKEN_FACES},
}


def with_meanings(events: list[Event], command: Callable[[], Command]) -> list[Event]:
    """Fill in `success` and `found_to_be` where an entry's events lack them, unless a plug-in's verb made them."""
    for place, event in enumerate(events):
        if type(event) is Resolved and _lacks_meaning(event) and command().rules in _SYSTEMS:
            events[place] = replace(event, **_FIELDS[event.phrase])
    return events


def _lacks_meaning(event: Resolved) -> bool:
    return event.phrase in _FIELDS and event.success is None and not event.found_to_be
