"""Upcasts: functions that bring an event of an older format up to date as it is read.

An upcast recognises an old event by what it lacks, and leaves a newer one as it is. So it needs no format number, and a
row can be read anywhere: in an export, in a damaged file or in another copy of the journal.
"""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from . import old_map_events
from .events import DoorChanged, EncounterStarted, Event, LockFound, MapLaid

_TRAITS: dict[str, dict[str, tuple[str, ...]]] = {
    "tokens": {"per_turn": ("actions",), "out_of_action": ("ko",), "notable": ("distract", "unlock", "alarm")},
    "states": {"notable": ("pick_lock", "shout")},
    "alert": {"notable": ("recruit",), "fight_phases": ("encounter",)},
}
_STORY_WORDS: dict[str, dict[str, object]] = {
    "tokens": {"vague": ("other", "spend"), "arrives_as": "unseen"},
    "states": {"vague": ("silent", "sneaky", "noisy", "obvious")},
    "alert": {"vague": ("act",), "arrives_as": "undetected"},
    "opposed": {"arrives_as": "unnoticed"},
    "pf2e": {"vague": ("act",), "arrives_as": "unobserved"},
}


def _with_traits(start: EncounterStarted) -> EncounterStarted:
    """Add the traits that format 1 did not store in its labels, for the rule systems that it had."""
    if start.labels.rules not in _TRAITS or start.labels.notable:
        return start
    return replace(start, labels=replace(start.labels, **_TRAITS[start.labels.rules]))


def _with_plain_phases(start: EncounterStarted) -> EncounterStarted:
    """The labels of formats 1 and 2 did not say which phases a heading leaves out."""
    if start.labels.plain_phases is not None:
        return start
    plain = "scene" if start.labels.rules == "none" else "stealth"
    return replace(start, labels=replace(start.labels, plain_phases=(plain,)))


def _with_story_words(start: EncounterStarted) -> EncounterStarted:
    """Add `vague` and `arrives_as`, which the labels of formats 1 and 2 did not have."""
    if start.labels.rules not in _STORY_WORDS or start.labels.vague or start.labels.arrives_as:
        return start
    return replace(start, labels=replace(start.labels, **_STORY_WORDS[start.labels.rules]))


UPCASTS: dict[type, Callable[[Any], Event]] = {
    EncounterStarted: lambda start: _with_story_words(_with_plain_phases(_with_traits(start))),
    MapLaid: old_map_events.laid_with_ids,
    DoorChanged: old_map_events.change_with_id,
    LockFound: old_map_events.lock_with_id,
}


def upcast(events: list[Event]) -> list[Event]:
    if UPCASTS.keys().isdisjoint(map(type, events)):
        return events
    return [UPCASTS[type(event)](event) if type(event) in UPCASTS else event for event in events]
