"""The moves that NPCs make by themselves: towards a lead, which is a square that the rules pick, or round a patrol."""

from collections.abc import Callable, Collection, Iterable
from itertools import cycle, islice
from math import dist

from ....journal import events as ev
from ....journal.maps import Square
from ....journal.pieces import Piece
from ....journal.text import listed
from ....projections.board.ladder import Ladder
from ...language.fields import Field
from ..scene import Scene
from .doors import held_doors, open_doors_on
from .ground import steps_between, terrain
from .occupancy import in_the_way, opponents_of, standing_on
from .walking import Way, go_along, step_aside


def move_npcs(scene: Scene, speed: Field[int], lead_of: Callable[[Scene, Piece], Square | None] | None = None) -> None:
    """The moving part of the NPCs' turn. Each heads for its lead if it has one, and otherwise patrols.

    A lead on the NPC's own square keeps it there.
    """
    scene.resolve(None, "The guards take their turn")
    for npc in scene.npcs:
        if lead := lead_of and lead_of(scene, npc):
            head_for(scene, npc, lead, scene.stat(npc, speed))
        else:
            patrol(scene, npc, scene.stat(npc, speed))


def say_who_holds(scene: Scene, besides: Collection[Piece] = ()) -> None:
    """Tells the GM which NPCs stand still because they know of an intruder, and the rules have sent them nowhere."""
    idle = (npc for npc in scene.npcs if npc.at and npc.route and npc.id not in scene.ways and npc not in besides)
    if names := [npc.name for npc in idle if knows_of_intruder(scene, npc)]:
        scene.remark(f"Knowing of an intruder, and so not on patrol: {listed(names)}. `NAME move` steers them.")


def quarry_of(scene: Scene, npc: Piece) -> Square | None:
    """The square of the nearest PC that the NPC has noticed."""
    return nearest(npc, [pc.at for pc in scene.pcs if npc.id in pc.noticed_by])


def nearest(npc: Piece, squares: Iterable[Square | None]) -> Square | None:
    """The square that is fewest steps from the NPC, ignoring walls. A tie goes to the first."""
    start = npc.at
    return start and min(filter(None, squares), key=lambda at: steps_between(start, at), default=None)


def knows_of_intruder(scene: Scene, npc: Piece) -> bool:
    ladder = Ladder.of(scene.board.labels)
    return any(npc.id in pc.noticed_by or ladder.rank(pc.known_by.get(npc.id, "")) for pc in scene.pcs)


def head_for(scene: Scene, npc: Piece, goal: Square, speed: int) -> None:
    """Moves an NPC as far towards a square as its speed allows, opening the doors on the way."""
    if not (npc.at and terrain(scene).contains(goal)):  # a lead can date from an earlier, larger map
        return
    _go(scene, npc, _towards(scene, npc, npc.at, goal)[: speed // scene.system.square])
    # Somebody who stands just behind a door keeps the NPC from passing it, but not from opening it.
    if goal in in_the_way(scene, npc) and steps_between(npc.at, goal) == 1:
        way = terrain(scene).route(npc.at, goal, through_doors=True) or ()
        open_doors_on(scene, npc, npc.at, way if len(way) == 1 else ())


def close_in(scene: Scene, npc: Piece, quarry: Square, speed: int) -> None:
    """Moves an NPC towards a square next to its quarry.

    If others got there first, it goes round them and does not queue.
    """
    if (start := npc.at) is None:
        return
    around = [at for ring in islice(terrain(scene).rings(quarry), 1, 2) for at in ring]
    taken = in_the_way(scene, npc)
    free = [at for at in around if at not in taken]
    goal = min(free, key=lambda at: dist(at, start)) if 0 < len(free) < len(around) else quarry
    if start not in around:
        head_for(scene, npc, goal, speed)


def patrol(scene: Scene, npc: Piece, speed: int) -> None:
    """Moves a guard along its route, which is a loop that is stored with the next stop first.

    A guard who knows of an intruder stays put.
    """
    if npc.at is None or not npc.route or knows_of_intruder(scene, npc):
        return
    way, arrivals, reach = list[Square](), list[int](), speed // scene.system.square
    for stop in cycle(npc.route):
        way += _towards(scene, npc, way[-1] if way else npc.at, stop)
        arrivals.append(len(way))
        # A lap with no step in it means that the stops are all one square, or out of reach.
        if len(way) >= reach or arrivals.count(len(way)) > len(npc.route):
            break
    walked = _go(scene, npc, tuple(way[:reach]))
    if passed := sum(arrival <= walked for arrival in arrivals) % len(npc.route):
        scene.emit(ev.RouteSet(npc.id, npc.route[passed:] + npc.route[:passed], told=False))


def _towards(scene: Scene, npc: Piece, start: Square, goal: Square) -> Way:
    blocked = opponents_of(scene, npc)
    return terrain(scene).route_towards(start, goal, blocked=blocked, through_doors=True, besides=held_doors(scene))


def _go(scene: Scene, npc: Piece, way: Way) -> int:
    """Move an NPC, through other NPCs but never onto an occupied square. Returns the number of steps taken."""
    taken = in_the_way(scene, npc) if way and standing_on(scene, way[-1], npc) else ()
    while way and way[-1] in taken:
        way = way[:-1]
    if npc.at and way:
        go_along(scene, npc, way)
        step_aside(scene, npc)
    return len(way)
