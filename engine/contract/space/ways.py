"""Planning a move. A move to a square must get all the way, and a move to a named place goes as far as it can."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, Protocol, Unpack

from ....journal.errors import Refusal
from ....journal.maps import Square, door_name
from ....journal.pieces import Piece
from ....journal.text import counted, listed
from ....projections.board.grid.strips import holds
from ....projections.formatting import square
from ...language.places import Places
from ..scene import Scene
from .doors import doors_on, held_doors, is_locked
from .ground import laid_map, square_in, terrain
from .occupancy import opponents_of, standing, standing_on
from .places import Goal, goal_named, next_to_piece
from .walking import Way, go_along

if TYPE_CHECKING:
    from ...geometry.terrain import PassableDoors

GOAL = Places("to", "On a map, the square to move to, or a room, a door or a piece to move towards.")

_STEPS_ROUND_OTHERS = 2
"""How many extra steps a piece takes to reach a free square next to a door or a piece. Beyond that, it waits behind."""


class _Router(Protocol):
    def __call__(self, *, blocked: Collection[Square] = (), **passing: "Unpack[PassableDoors]") -> Way | None: ...


def plan_way(scene: Scene, piece: Piece, speed: int | None) -> Way:
    """The steps to the line's `to=`, if it has one. `speed` is in the system's unit."""
    if not scene[GOAL]:
        return ()
    goal = goal_named(scene, scene[GOAL], piece)
    if goal is None:
        at = square_in(scene, scene[GOAL])
        companions = [other for other in standing_on(scene, at, piece) if other.id in scene.command.actors]
        if not companions:
            return way_to(scene, piece, at, speed)
        goal = next_to_piece(scene, companions[0].id, piece)  # a group cannot all stand on one square
    return _way_towards(scene, piece, goal, _reach(scene, speed))


def way_to(scene: Scene, piece: Piece, goal: Square, speed: int | None) -> Way:
    """The steps to a square. The way leads through a closed door only if no open way is short enough."""
    start, reach = _start(piece), _reach(scene, speed)
    for other in standing_on(scene, goal, piece) if goal != start else ():
        scene.refuse(f"{other.name} is already on {square(goal)}.", "Choose another square.")
    route: _Router = partial(terrain(scene).route, start, goal)
    way = route()
    if way is None or not _fits(way, reach):
        route = partial(route, through_doors=True, besides=held_doors(scene))
        way = route()
    if way is None:
        if holds(laid_map(scene).solid, goal):
            scene.refuse(f"{square(goal)} is solid wall.", "Choose another square.")
            return (goal,)
        way = _forced_way(scene, piece, route, square(goal)) or (goal,)
    if reach is not None and len(way) > reach:
        hint = f"{piece.name} can get as far as {square(way[reach - 1])}." if reach else ""
        steps = counted(len(way), "step")
        scene.refuse(f"{square(goal)} is out of reach: it is {steps} away, and this move allows {reach}.", hint)
    return _round_opponents(scene, piece, way, route, lambda detour: _fits(detour, reach))


def walk(scene: Scene, piece: Piece, way: Way, *, sneaking: bool = False) -> None:
    """Moves a piece along a way, and says how far it still has to go.

    An NPC keeps watch from its first square too, unless it is `sneaking`.
    """
    go_along(scene, piece, way, sneaking=sneaking)
    say_what_is_left(scene, piece)


def steer(scene: Scene, piece: Piece, speed: int | None) -> None:
    """Moves a piece to the line's `to=`, with no roll."""
    scene.act(piece, "moves")
    walk(scene, piece, plan_way(scene, piece, speed))


def say_what_is_left(scene: Scene, piece: Piece) -> None:
    """Tells the GM how far the actor still is from a named goal."""
    if not (scene[GOAL] and piece.at and piece.id == scene.command.actor):
        return
    goal = goal_named(scene, scene[GOAL], piece)
    if goal and (rest := _router(scene, piece.at, goal, goal.squares)()):
        scene.remark(f"{piece.name} is {counted(len(rest), 'step')} short of {goal.name}.")


def _way_towards(scene: Scene, piece: Piece, goal: Goal, reach: int | None) -> Way:
    start = _start(piece)
    if start in goal.squares:
        if goal.piece != piece.id:  # as in `party sneak to=Vex`
            scene.remark(f"{piece.name} is already {'in' if goal.is_room else 'next to'} {goal.name}.")
        return ()
    taken = {other.at for other in standing(scene, piece)}
    route, to_free = (_router(scene, start, goal, squares) for squares in (goal.squares, goal.squares - taken))
    way, free_way = route(), to_free()
    if way is None:
        return _stopping_short(_forced_way(scene, piece, route, goal.name) or _anywhere_in(goal, taken), reach, taken)
    if free_way and (goal.is_room or len(free_way) <= len(way) + _STEPS_ROUND_OTHERS):
        route, way = to_free, free_way
    # Going round an opponent is worth it if the piece still arrives or, on a longer journey, loses a move at most.
    longest = None if reach is None else reach if len(way) <= reach else len(way) + reach
    stop = partial(_stopping_short, reach=reach, taken=taken)
    return _round_opponents(scene, piece, way, route, lambda detour: _fits(detour, longest), stop)


def _router(scene: Scene, start: Square, goal: Goal, squares: frozenset[Square]) -> _Router:
    """A route finder to some of a goal's squares. If the goal is a door, no route goes through that door."""
    shut = [*held_doors(scene), *([] if goal.door is None else [goal.door])]
    return partial(terrain(scene).route_to_nearest, start, squares, through_doors=True, besides=shut)


def _stopping_short(way: Way, reach: int | None, taken: Collection[Square | None]) -> Way:
    """As much of a way as the reach allows, less any last squares that are taken."""
    way = way[:reach]
    while way and way[-1] in taken:
        way = way[:-1]
    return way


def _anywhere_in(goal: Goal, taken: set[Square | None]) -> Way:
    return tuple(sorted(goal.squares - taken)[:1])


def _round_opponents(
    scene: Scene,
    piece: Piece,
    way: Way,
    route: _Router,
    will_do: Callable[[Way], bool],
    walked: Callable[[Way], Way] = tuple,
) -> Way:
    """The part of a way that is walked.

    If an opponent is on it, a detour is used instead, provided that it `will_do`.
    """
    opponents = opponents_of(scene, piece)
    if opponents.keys().isdisjoint(way[: len(walked(way)) + 1]):
        return walked(way)
    if (detour := route(blocked=opponents)) and will_do(detour):
        return walked(detour)
    if passed := [opponents[step].name for step in walked(way)[:-1] if step in opponents]:
        scene.remark(f"There is no way round, so {piece.name} squeezes past {listed(passed)}.")
    return walked(way)


def _forced_way(scene: Scene, piece: Piece, route: _Router, goal: str) -> Way | None:
    """Refuses a move that has no way, and says why.

    Under `force` it returns a way through locks and windows, or None if even that has none.
    """
    locks = partial(route, through_doors=True, through_locks=True, besides=())
    if way := locks() or locks(through_windows=True):
        _refuse_doors(scene, piece, way, goal)
        return way
    crossed = doors_on(scene, _start(piece), locks(through_windows=True, through_secrets=True) or ())
    secret = next((door for door in crossed.values() if door.secret and door.closed), None)
    hint = "" if secret is None else f"A closed secret door counts as wall until you `open {secret.name}`."
    scene.refuse(f"Walls leave {piece.name} no way to {goal}.", hint)
    return None


def _refuse_doors(scene: Scene, piece: Piece, way: Way, goal: str) -> None:
    """Refuses a move by naming the locked doors and closed windows on its way."""
    crossed = doors_on(scene, _start(piece), way)
    shut = {
        door.name: f"{'locked' if is_locked(scene, door.id) else 'closed'} {door.kind}"
        for door in crossed.values()
        if is_locked(scene, door.id) or (door.closed and door.window)
    }
    by_kind = {kind: [name for name in shut if shut[name] == kind] for kind in shut.values()}
    doors = listed(f"the {kind}{'s' if names[1:] else ''} {listed(names)}" for kind, names in by_kind.items())
    first, kind = next(iter(shut.items()))
    hint = f"`{'unlock' if kind.startswith('locked') else 'open'} {first}` first, or go `to={first}`."
    held = (f"{lock.name} holds {door_name(door)}. " for door, lock in held_doors(scene).items() if door in crossed)
    scene.refuse(f"{piece.name}'s way to {goal} is shut by {doors}.", "".join(held) + hint)


def _start(piece: Piece) -> Square:
    if piece.at is None:
        raise Refusal(f"{piece.name} is not on the map.", "Put them there first: `place NAME x,y`.")
    return piece.at


def _reach(scene: Scene, speed: int | None) -> int | None:
    """A speed as a number of steps."""
    return None if speed is None else speed // scene.system.square


def _fits(way: Way, reach: int | None) -> bool:
    return reach is None or len(way) <= reach
