"""How the lines and the board came out differently, after an amend or a merge."""

import re
from collections import Counter
from collections.abc import Callable, Hashable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ....journal.events import DoorChanged, Event, FogEvent, Remarked, Rolled
from ....journal.maps import NO_ID
from ....journal.old_map_events import is_renumbering_remark
from ....projections.board import Board
from ....projections.board.diff import Row, compare, renames
from ....projections.board.status import status_of
from ....projections.history.timeline import Beat, Step
from ....projections.text.map import door_change
from ...play.table_dice import RollKey, keyed

_DOOR_NAME = re.compile(r"\bD\d+\b")

Why = Literal[
    "edited",
    "inserted",
    "dropped",
    "choice gone",
    "already told",
    "follows from the edit",
    "rules changed",
    "edit and rules",
]

Telling = tuple[list[Event], Step]
"""A line's events, and their story."""


class ChangedLine(Struct):
    """A line that came out differently. `was` and `now` hold only the sentences that differ."""

    old_entry: int | None
    entry: int | None
    line: str
    why: Why
    was: list[str]
    now: list[str]
    rolls_needed: list[str]
    """The rolls for which Footfall threw dice that the line did not have before."""
    rolls_unused: list[str]
    made_public: bool = False
    """Whether players now see something that was kept from them."""


def changed_line(line: str, why: Why, old: Telling | None, new: Telling | None) -> ChangedLine:
    old_beats, new_beats = (_outcomes(side[1]) if side else [] for side in (old, new))
    old_rolls, new_rolls = (_rolls(side) if side else {} for side in (old, new))
    hidden = _sentences(old_beats, secret=True) - _sentences(old_beats, secret=False)
    return ChangedLine(
        old[1].entry if old else None,
        new[1].entry if new else None,
        line,
        why,
        was=_only_in(old_beats, new_beats),
        now=_only_in(new_beats, old_beats),
        rolls_needed=[new_rolls[key][1] for key in newly_thrown(old[0] if old else [], new[0] if new else [])],
        rolls_unused=[text for key, (_, text) in old_rolls.items() if key not in new_rolls],
        made_public=bool(hidden & _sentences(new_beats, secret=False)),
    )


def board_changes(before: Board, after: Board) -> list[Row]:
    """The values that differ between two boards. A piece that is on only one of them gets a single row."""
    rows = [row for row in compare(status_of(before, ""), status_of(after, ""), renames(before, after)) if row.differs]
    one_sided = {row.subject for row in rows if row.what == "state" and None in (row.left, row.right)}
    rows = [row for row in rows if row.what == "state" or row.subject not in one_sided]
    return renumbered_doors(before, after) + rows


def renumbered_doors(before: Board, after: Board, what: str = "door numbers") -> list[Row]:
    """One row, labelled `what`, for the doors that are on both boards under different numbers, if there are any."""
    if not (before.map and after.map):
        return []
    now = {door.bounds: door.name for door in after.map.doors}
    names = {door.name: now[door.bounds] for door in before.map.doors if now.get(door.bounds, door.name) != door.name}
    return [Row("", what, ", ".join(names), ", ".join(names.values()), differs=True)] if names else []


def pending_on(board: Board) -> str | None:
    pending = status_of(board, "").pending
    return pending and f"{pending.piece}: {pending.prompt}"


def newly_thrown(old: list[Event], new: list[Event]) -> list[RollKey]:
    """The generated rolls that hold a face which was not recorded."""
    recorded = {key: roll.faces for key, roll in keyed(old).items()}
    return [
        key
        for key, roll in keyed(new).items()
        if roll.source == "generated" and roll.faces != recorded.get(key, ())[: len(roll.faces)]
    ]


def _outcomes(step: Step) -> list[Beat]:
    return [beat for beat in step.beats if not (isinstance(beat.event, FogEvent) or is_renumbering_remark(beat.event))]


def _rolls(telling: Telling) -> dict[RollKey, tuple[Rolled, str]]:
    events, step = telling
    texts = [beat.text for beat in step.beats if isinstance(beat.event, Rolled)]
    return {key: (roll, text) for (key, roll), text in zip(keyed(events).items(), texts, strict=True)}


def _sentences(beats: list[Beat], *, secret: bool) -> set[str]:
    return {beat.text for beat in beats if beat.text and beat.secret == secret}


def _only_in(beats: list[Beat], others: list[Beat]) -> list[str]:
    """The sentences that the other side lacks. One that differs only in a door's number is no change."""
    ours, theirs = ([beat for beat in side if beat.text] for side in (beats, others))
    ours, theirs = _unmatched(ours, theirs, _text), _unmatched(theirs, ours, _text)
    return [beat.text for beat in _unmatched(ours, theirs, _without_door_numbers)]


def _unmatched(beats: list[Beat], others: list[Beat], key: Callable[[Beat], Hashable]) -> list[Beat]:
    matches, left = Counter(map(key, others)), list[Beat]()
    for beat in beats:
        matches[key(beat)] -= 1
        if matches[key(beat)] < 0:
            left.append(beat)
    return left


def _text(beat: Beat) -> str:
    return beat.text


def _without_door_numbers(beat: Beat) -> Hashable:
    """What a beat says, apart from the numbers of doors. The GM's own words, as in a note, count in full."""
    match beat.event:
        case DoorChanged(after=door, rooms=rooms):
            return door_change(beat.event), replace(door, id=NO_ID), rooms
        case Remarked(text):  # a remark, such as "That door is D3.", is stored only as text
            return _DOOR_NAME.sub("D", text)
        case _:
            return beat.text
