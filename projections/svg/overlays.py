"""The overlays of the GM's live map: a handle on each door, a planned way, and who has sight."""

from collections.abc import Iterable, Sequence

from ...journal.maps import Door, Map, Square
from ..board.grid.masks import mask_of, strips_in
from .layers import boxes, through
from .marks import badge, caption, grown, middle_of

_RING = "<circle class='watcher' r='66'/>"
_HATCHING = (
    "<pattern id='watched' width='.35' height='1' patternUnits='userSpaceOnUse' patternTransform='rotate(-45)'>"
    "<rect width='.35' height='1'/><path d='M.1 0v1'/></pattern>"
)


def door_handles(laid: Map) -> list[str]:
    return [_handle(door) for door in laid.doors]


def watched_markup(squares: Iterable[Square], laid: Map) -> str:
    """The squares that guards see. They are hatched, so that they show on any picture."""
    ground = boxes(strips_in(mask_of(squares, laid.width), laid.width))
    return f"<g class='watched'>{_HATCHING}<path fill='url(#watched)' d='{ground}'/></g>"


def steps_markup(steps: Iterable[Square]) -> str:
    """A sign on each step of a way that is in somebody's sight."""
    signs = (f"<g transform='translate({x}.5 {y}.5)'>{grown(badge('!', kind='seen'))}</g>" for x, y in steps)
    return f"<g>{''.join(signs)}</g>"


def way_markup(way: Sequence[Square], kind: str, *, corners: bool = False) -> str:
    """A path that ends in a ring. It runs through the squares' centres or, with `corners`, their top left corners."""
    (x, y), shift = way[-1], " transform='translate(-.5 -.5)'" * corners
    ring = f"<circle cx='{x}.5' cy='{y}.5' r='{0.15 if corners else 0.42}'/>"
    return f"<g class='{kind}'{shift}><path d='{through(way)}'/>{ring}</g>"


def sight_markup(watcher: Square) -> str:
    """A ring round a piece that has sight."""
    x, y = watcher
    return f"<g transform='translate({x}.5 {y}.5)'>{grown(_RING)}</g>"


def _handle(door: Door) -> str:
    """A door's click target. Once it is picked, a click plays its `data-line`, which a locked or secret door lacks."""
    x, y = middle_of(door)
    verb = "close" if not door.closed else "" if door.locked or door.secret else "open"
    line = f" data-line='{verb} {door.name}'" if verb else ""
    title = f"{door.name}. Click it twice to {verb} it." if verb else door.name
    ends = " ".join(f"{end:g}" for end in door.bounds)
    return (
        f"<g class='handle' data-door='{door.id}'{line}><title>{title}</title>"
        f"<path d='M{ends}'/><g transform='translate({x:g} {y:g})'>{grown(caption(door.name, -22))}</g></g>"
    )
