"""Keeping later lines on the doors that they meant, while lines are played again on another board.

A command names a door by its two ends, which is enough when a door only gets another number. But an edit can also move
a door or wall up a part of it, so each door of the old board is paired with the door that it has become on the new one.
"""

from collections.abc import Sequence

from ....journal.commands import Command
from ....journal.events import DoorChanged, EncounterStarted, Event, MapLaid
from ....journal.maps import Door, DoorId, Map
from ....journal.old_map_events import renumbers_doors
from ....projections.board import Board
from ....projections.board.grid.lines import to_line
from ...contract import space


class SameDoors:
    def __init__(self) -> None:
        self._new_ids: dict[DoorId, DoorId] = {}
        """The id on the new board of each door on the old board."""
        self._last_paired: object = None

    def pair(self, old: Board, new: Board) -> None:
        """Pairs each door that has no partner with the door in its place. Call it before each line is played."""
        if not (old.map and new.map) or self._last_paired == (old.map.doors, new.map.doors):
            return
        self._last_paired = old.map.doors, new.map.doors
        by_bounds = {door.bounds: door for door in new.map.doors}
        for door in old.map.doors:
            if not self._partner(door, new.map) and (found := by_bounds.get(door.bounds) or _resized(door, new.map)):
                self._new_ids[door.id] = found.id

    def pair_edited(self, old: Sequence[Event], new: Sequence[Event]) -> None:
        """If a line put in a door both before and after it was edited, those are the same door."""
        for was, now in zip(_doors_put_in(old), _doors_put_in(new), strict=False):
            self._new_ids[was.id] = now.id

    def notice(self, events: Sequence[Event]) -> None:
        """Forgets all pairs if the events, on either board, give the ids to other doors."""
        if any(type(event) in (MapLaid, EncounterStarted) or renumbers_doors(event) for event in events):
            self._new_ids, self._last_paired = {}, None

    def followed(self, command: Command, old: Board, new: Board) -> Command:
        """The command for the new board. A door that is not there is left for the rule to refuse."""
        if not (old.map and (laid := new.map)):
            return command
        self.pair(old, new)
        return space.with_doors_replaced(command, old.map, lambda door: self._partner(door, laid) or door)

    def _partner(self, door: Door, new: Map) -> Door | None:
        return new.find_door(self._new_ids[door.id]) if door.id in self._new_ids else None


def _resized(door: Door, new: Map) -> Door | None:
    """The door that has the same id and overlaps it, as when the other copy of a journal walled up a part of it."""
    from ...geometry.openings import split_along

    other = new.find_door(door.id)
    return other if other and split_along(to_line(door.bounds), to_line(other.bounds)) else None


def _doors_put_in(events: Sequence[Event]) -> list[Door]:
    changes = (event for event in events if isinstance(event, DoorChanged))
    return [change.after for change in changes if not (change.before and change.before.is_same(change.after))]
