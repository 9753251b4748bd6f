"""Doors and windows on the map: putting them in, swinging them, and locking them."""

from collections.abc import Callable

from msgspec.structs import replace

from ....journal.errors import Refusal
from ....journal.maps import Door, DoorId, door_name
from ....journal.pieces import Piece
from ....journal.text import listed
from ...contract import Flag, Scene, space, verb
from .layout import CORNERS, check_growth, lines_through, make_way
from .rooms import take_from_room

OPEN = Flag("open", "It stands open.")
LOCKED = Flag("locked", "It is locked.")

_ANYONE = ("pc", "npc")


@verb(keys=(CORNERS, OPEN, LOCKED), rolls=False, when="in an encounter")
def door(scene: Scene) -> None:
    """Puts a door between two corners, or on one square of a drawing, in place of whatever is there. Players
    take a `secret door` for wall."""
    _put_in(scene, window=False)


@verb(keys=(CORNERS, OPEN, LOCKED), gives_way=True, rolls=False, when="in an encounter")
def window(scene: Scene) -> None:
    """Puts a window between two corners. Sight always passes it, and pieces only once it is opened. It is numbered
    with the doors."""
    _put_in(scene, window=True)


@verb(name="open", by=_ANYONE, needs_actor=False, places=(space.DOOR,), rolls=False, when="in an encounter")
def open_(scene: Scene) -> None:
    """Opens a door or a window. It takes no Action. A secret one stays secret unless a PC opens it. A PC who tries a
    locked one learns that it is."""
    actor, old = _handled(scene, lambda door_id: _door(scene, door_id).closed)
    if not old.closed and not _finds(scene, actor, old):
        raise _already(old, "open")
    if space.is_locked(scene, old.id):
        if actor and actor.kind == "pc" and not (scene.command.force or (old.tried and not old.secret)):
            return _try_locked(scene, actor, old.id)
        scene.refuse(f"{old.name} is locked.", f"`unlock {old.name}` first.")
    secret = old.secret and not _finds(scene, actor, old)
    return _change(scene, actor, "opens", replace(old, closed=False, locked=False, tried=False, secret=secret))


@verb(by=_ANYONE, needs_actor=False, places=(space.DOOR,), rolls=False, when="in an encounter")
def close(scene: Scene) -> None:
    """Closes a door or a window. `secret close D3` also makes it secret."""
    actor, old = _handled(scene, lambda door_id: not _door(scene, door_id).closed)
    secret = (scene.command.secret and not actor) or (old.secret and not _finds(scene, actor, old))
    new = replace(old, closed=True, secret=secret)
    if new == old:
        raise _already(old, "closed")
    _change(scene, actor, "closes", new)


@verb(by=_ANYONE, needs_actor=False, places=(space.DOOR,), gives_way=True, rolls=False, when="in an encounter")
def lock(scene: Scene) -> None:
    """Closes a door or a window and locks it, which stops everyone. Players learn of the lock by trying it."""
    actor, old = _handled(scene, lambda door_id: not space.is_locked(scene, door_id))
    if old.locked:
        raise _already(old, "locked")
    known = actor is not None and actor.kind == "pc" and not scene.secret
    new = replace(old, closed=True, locked=True, tried=known, secret=old.secret and not known)
    _change(scene, actor, "locks", new)


@verb(by=_ANYONE, needs_actor=False, places=(space.DOOR,), gives_way=True, rolls=False, when="in an encounter")
def unlock(scene: Scene) -> None:
    """Unlocks a door or a window, with no roll. It stays closed."""
    actor, old = _handled(scene, lambda door_id: space.is_locked(scene, door_id))
    if not space.is_locked(scene, old.id):
        raise Refusal(f"{old.name} is not locked.", "Leave this line out.")
    space.come_upon_door(scene, actor, old.id)
    if actor and not _door(scene, old.id).secret:
        scene.act(actor, f"unlocks a {old.kind}")
    space.unlock_door(scene, old.id)


def reveal_door(scene: Scene, typed: str) -> None:
    found = _door(scene, space.door_meant(scene, typed=typed))
    if not found.secret:
        raise Refusal(f"Players already see {found.name}.", "`footfall status` marks the secret doors.", word=typed)
    space.change_door(scene, replace(found, secret=False))


def _put_in(scene: Scene, *, window: bool) -> None:
    """The rule of `door` and `window`."""
    from ...geometry.cuts import for_door, stands_free

    kind = "window" if window else "door"
    typed, *more = lines_through(scene, scene[CORNERS], kind)
    if more:
        raise Refusal(f"A {kind} has two ends.", f"Give two corners, such as `{kind} 5,2 5,3`.")
    if scene[OPEN] and scene[LOCKED]:
        raise Refusal(f"A {kind} cannot be both open and locked.", "Leave one of them out.")
    clearing, new = for_door(space.laid_map(scene), typed)
    new = replace(new, closed=not scene[OPEN], secret=scene.secret, window=window, locked=scene[LOCKED])
    make_way(scene, clearing)
    space.change_door(scene, new)
    if new.fills:
        take_from_room(scene, new.fills)
    check_growth(space.laid_map(scene))
    _check_doorway(scene, new)
    scene.remark(f"That {kind} is {new.name}.")
    if stands_free(space.laid_map(scene), new):
        scene.remark("It stands free of any wall, so pieces can walk round it.")


def _door(scene: Scene, door_id: DoorId) -> Door:
    return space.laid_map(scene).door(door_id)


def _handled(scene: Scene, suits: Callable[[DoorId], bool]) -> tuple[Piece | None, Door]:
    """The line's actor, if any, and the door that the line means. An actor must be next to the door."""
    actor = scene.actor if scene.command.actor else None
    door_id = space.door_meant(scene, actor, suits=suits)
    if actor and not space.is_at_door(scene, actor, door_id):
        scene.refuse(f"{actor.name} is not next to {door_name(door_id)}.", "Leave the name out to move it yourself.")
    return actor, _door(scene, door_id)


def _finds(scene: Scene, actor: Piece | None, door: Door) -> bool:
    """Whether handling a door reveals it, as it does when a PC handles a secret one on a line that is not secret."""
    return door.secret and actor is not None and actor.kind == "pc" and not scene.secret


def _already(door: Door, state: str) -> Refusal:
    return Refusal(f"{door.name} is already {state}.", "Leave this line out.")


def _try_locked(scene: Scene, pc: Piece, door_id: DoorId) -> None:
    scene.system.on_play(scene)
    space.come_upon_door(scene, pc, door_id)
    space.find_locked(scene, pc, door_id)


def _change(scene: Scene, actor: Piece | None, does: str, new: Door) -> None:
    _check_doorway(scene, new)
    if actor is None:
        space.change_door(scene, new)
        return
    # A piece at a door is play, though it takes no Action: it can be seen before the door shuts, or once it opens.
    scene.system.on_play(scene)
    if not new.secret:
        scene.act(actor, f"{does} a {new.kind}")
    space.change_door(scene, new)
    scene.system.on_play(scene)


def _check_doorway(scene: Scene, door: Door) -> None:
    """Refuses to close a door that fills a square while somebody stands there."""
    if door.closed and door.fills:
        people = scene.board.present("pc") + scene.board.present("npc")
        if within := [piece.name for piece in people if piece.at == door.fills]:
            scene.refuse(f"The doorway of {door.name} is taken by {listed(within)}.", "Move them off it first.")
