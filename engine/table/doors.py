"""Doors on the map: putting them in, naming them, and swinging them."""

import re

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.maps import Door, Map
from ...projections.formatting import square
from ...projections.walls import with_gap
from ..contract import Flag, Scene, Text, space, verb
from .maps import CORNERS, check_size, segments

DOOR = Text("door", "The door, as `D3` or by a square next to it. Without one, the piece's nearest.")
OPEN = Flag("open", "It stands open.")

_PINNED = "door_at"
_DOOR_NAME = re.compile(r"d?(\d{1,9})", re.IGNORECASE)


@verb(keys=(CORNERS, OPEN), rolls=False, when="in an encounter")
def door(scene: Scene) -> None:
    """Puts a door between two corners, in place of any wall there. Players take a `secret door` for wall."""
    laid = space.laid_map(scene)
    bounds, *more = segments(scene)
    if more:
        raise Refusal("A door has two ends.", "Give two corners, such as `door 5,2 5,3`.")
    new = Door(bounds, closed=not scene[OPEN], secret=scene.secret)
    cut = replace(laid, walls=with_gap(laid.walls, bounds))
    check_size(replace(cut, doors=(*laid.doors, new)))
    if cut != laid:
        scene.emit(ev.MapLaid(cut, visibility="gm", told=False))
    index = next((index for index, old in enumerate(laid.doors) if _ends(old) == _ends(new)), len(laid.doors))
    space.change_door(scene, index, new)
    scene.remark(f"That door is D{index + 1}.")


@verb(name="open", by=("pc", "npc"), needs_actor=False, places=(DOOR,), rolls=False, when="in an encounter")
def open_(scene: Scene) -> None:
    """Opens a door. It takes no Action. A secret door stays secret unless a PC opens it."""
    _swing(scene, closed=False)


@verb(by=("pc", "npc"), needs_actor=False, places=(DOOR,), rolls=False, when="in an encounter")
def close(scene: Scene) -> None:
    """Closes a door. `secret close D3` also makes a door of a loaded map secret."""
    _swing(scene, closed=True)


def pin_door(command: Command, laid: Map | None) -> None:
    """Keep where a numbered door is, since an amend that adds or drops an earlier door changes the numbers."""
    numbered = _DOOR_NAME.fullmatch(DOOR.of(command.values))
    if laid and numbered and 1 <= int(numbered[1]) <= len(laid.doors):
        command.values[_PINNED] = _ends(laid.doors[int(numbered[1]) - 1])


def reveal_door(scene: Scene, typed: str) -> None:
    index = _door_named(scene, typed)
    found = space.laid_map(scene).doors[index]
    if not found.secret:
        raise Refusal(f"Players already see D{index + 1}.", "`footfall status` marks the secret doors.", word=typed)
    space.change_door(scene, index, replace(found, secret=False))


def _swing(scene: Scene, *, closed: bool) -> None:
    actor = scene.actor if scene.command.actor else None
    if scene[DOOR]:
        index = _door_named(scene, scene[DOOR])
    elif actor and actor.at:
        index = _door_named(scene, square(actor.at))
    else:
        raise Refusal("Which door?", "Name it, such as `open D3`. `footfall status` shows their numbers.")
    old = space.laid_map(scene).doors[index]
    hidden = scene.command.secret and closed and not actor
    found = actor is not None and actor.kind == "pc" and not scene.secret
    new = replace(old, closed=closed, secret=hidden or (old.secret and not found))
    if new == old:
        raise Refusal(f"D{index + 1} is already {'closed' if closed else 'open'}.", "Leave this line out.")
    if actor and actor.at and space.reach_to(actor.at, old) > space.ARMS_LENGTH:
        scene.refuse(f"{actor.name} is not next to D{index + 1}.", "Leave the name out to move it yourself.")
    if actor and not new.secret:
        scene.act(actor, "closes a door" if closed else "opens a door")
    space.change_door(scene, index, new)


def _door_named(scene: Scene, typed: str) -> int:
    doors = space.laid_map(scene).doors
    if (pinned := scene.command.values.get(_PINNED)) and typed == scene[DOOR]:
        near, typed = [index for index, door in enumerate(doors) if _ends(door) == pinned][:1], str(pinned)
    elif numbered := _DOOR_NAME.fullmatch(typed):
        near = [index for index in range(len(doors)) if index + 1 == int(numbered[1])]
    else:
        at = space.square_in(scene, typed)
        least = min([space.ARMS_LENGTH, *(space.reach_to(at, door) for door in doors)])
        near = [index for index, door in enumerate(doors) if space.reach_to(at, door) == least]
    if len(near) != 1:
        cause = f"There is {'more than one door' if near else 'no door'} at {typed}."
        raise Refusal(cause, "`footfall status` shows the doors with their numbers.", word=typed)
    return near[0]


def _ends(door: Door) -> str:
    return " ".join(sorted((square(door.bounds[:2]), square(door.bounds[2:]))))
