"""Events as older formats stored them, brought up to date as they are read.

An upcast knows an old event by what it lacks, and leaves a newer one as it is. So a row can be read anywhere: in an
export, in a damaged file or in another copy of the journal.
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


def _with_traits(start: EncounterStarted) -> EncounterStarted:
    """Format 1's labels had no traits."""
    if start.labels.rules not in _TRAITS or start.labels.notable:
        return start
    return replace(start, labels=replace(start.labels, **_TRAITS[start.labels.rules]))


UPCASTS: dict[type, Callable[[Any], Event]] = {
    EncounterStarted: _with_traits,
    MapLaid: old_map_events.laid_with_ids,
    DoorChanged: old_map_events.change_with_id,
    LockFound: old_map_events.lock_with_id,
}


def upcast(events: list[Event]) -> list[Event]:
    if UPCASTS.keys().isdisjoint(map(type, events)):
        return events
    return [UPCASTS[type(event)](event) if type(event) in UPCASTS else event for event in events]
