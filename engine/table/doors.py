"""Doors and windows on the map: putting them in, naming them, and swinging them."""

import re

from msgspec.structs import replace

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.maps import Door, Map, Square
from ...projections.formatting import square
from ..contract import Flag, Scene, Text, space, verb
from .maps import CORNERS, check_size, make_room, segments

DOOR = Text("door", "The door or window, as `D3` or by a square next to it. Without one, the piece's nearest.")
OPEN = Flag("open", "It stands open.")

_PINNED = "door_at"
_DOOR_NAME = re.compile(r"d?(\d{1,9})", re.IGNORECASE)


@verb(keys=(CORNERS, OPEN), rolls=False, when="in an encounter")
def door(scene: Scene) -> None:
    """Puts a door between two corners, in place of whatever is there. Players take a `secret door` for wall."""
    _put_in(scene, window=False)


@verb(keys=(CORNERS, OPEN), gives_way=True, rolls=False, when="in an encounter")
def window(scene: Scene) -> None:
    """Puts a window between two corners. Sight always passes it, and pieces only once it is opened. It is numbered
    with the doors."""
    _put_in(scene, window=True)


@verb(name="open", by=("pc", "npc"), needs_actor=False, places=(DOOR,), rolls=False, when="in an encounter")
def open_(scene: Scene) -> None:
    """Opens a door or a window. It takes no Action. A secret one stays secret unless a PC opens it."""
    _swing(scene, closed=False)


@verb(by=("pc", "npc"), needs_actor=False, places=(DOOR,), rolls=False, when="in an encounter")
def close(scene: Scene) -> None:
    """Closes a door or a window. `secret close D3` also makes it secret."""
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


def _put_in(scene: Scene, *, window: bool) -> None:
    from ..geometry import make_opening

    laid = space.laid_map(scene)
    bounds, *more = segments(scene)
    new = Door(bounds, closed=not scene[OPEN], secret=scene.secret, window=window)
    if more:
        raise Refusal(f"A {new.kind} has two ends.", f"Give two corners, such as `{new.kind} 5,2 5,3`.")
    check_size(Map(laid.width, laid.height, doors=(new,)))
    cleared, index, bounds = make_opening(laid, bounds)
    new = replace(new, bounds=bounds)
    check_size(replace(cleared, doors=(*cleared.doors[:index], new, *cleared.doors[index + 1 :])))
    make_room(scene, cleared)
    space.change_door(scene, index, new)
    scene.remark(f"That {new.kind} is D{index + 1}.")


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
    if actor and actor.at and index not in space.terrain(scene).doors_in_reach(actor.at):
        scene.refuse(f"{actor.name} is not next to D{index + 1}.", "Leave the name out to move it yourself.")
    if actor is None:
        space.change_door(scene, index, new)
        return
    # A piece at a door is play, though it takes no Action: it can be seen before the door shuts, or once it opens.
    scene.system.on_play(scene)
    if not new.secret:
        scene.act(actor, f"{'closes' if closed else 'opens'} a {new.kind}")
    space.change_door(scene, index, new)
    scene.system.on_play(scene)


def _door_named(scene: Scene, typed: str) -> int:
    doors = space.laid_map(scene).doors
    if (pinned := scene.command.values.get(_PINNED)) and typed == scene[DOOR]:
        near, typed = [index for index, door in enumerate(doors) if _ends(door) == pinned][:1], str(pinned)
    elif numbered := _DOOR_NAME.fullmatch(typed):
        near = [index for index in range(len(doors)) if index + 1 == int(numbered[1])]
    else:
        near = _nearest_doors(scene, space.square_in(scene, typed))
    if len(near) != 1:
        cause = f"There is {'more than one door' if near else 'no door'} at {typed}."
        raise Refusal(cause, "`footfall status` shows the doors with their numbers.", word=typed)
    return near[0]


def _nearest_doors(scene: Scene, at: Square) -> list[int]:
    land = space.terrain(scene)
    away = {index: land.distance_to_door(at, index) for index in land.doors_in_reach(at)}
    return [index for index in away if away[index] == min(away.values())]


def _ends(door: Door) -> str:
    return " ".join(sorted((square(door.bounds[:2]), square(door.bounds[2:]))))
