"""Universal VTT files (.dd2vtt, .uvtt, .df2vtt): JSON with walls, portals and a picture."""

from collections.abc import Iterable
from itertools import pairwise
from math import floor
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct

from ...journal.decoding import JSON_ERRORS
from ...journal.errors import Refusal
from ...journal.maps import Door, Map, Segment
from ...projections.board.grid.lines import DECIMALS, to_line, to_segment
from ..geometry.gaps import with_gaps_closed
from ..geometry.limits import MAX_COORDINATE, MAX_FILE_POINTS, check_limits, check_size
from ..geometry.openings import clipped, merge_overlapping, without_walls_along

_EXPORT_HINT = "Export the map as Universal VTT, which makes a .dd2vtt, .uvtt or .df2vtt file."
_NO_IMAGE = (Raw(b"null"), Raw(b'""'))
_NEARLY_WHOLE = 0.05
"""A last row or column that is short by no more than this, in squares, counts as whole. Exporters round sizes."""

_Coordinate = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class _Point(Struct, frozen=True, gc=False):
    x: _Coordinate
    y: _Coordinate


class _Resolution(Struct):
    map_size: _Point
    map_origin: _Point = _Point(0, 0)


class _Portal(Struct):
    bounds: tuple[_Point, _Point]
    closed: bool = True
    """Whether the portal blocks light. Dungeondraft's windows are the portals that do not."""


class _Export(Struct):
    """The fields that all versions of the format share. The decoder skips the rest."""

    resolution: _Resolution | None = None
    line_of_sight: list[list[_Point]] | None = None
    objects_line_of_sight: list[list[_Point]] | None = None
    portals: list[_Portal] | None = None
    image: Raw = _NO_IMAGE[0]


class LoadedMap(NamedTuple):
    map: Map
    gaps_closed: int = 0
    walls_outside: int = 0
    """How many walls lay wholly outside the picture, as happens when a cropped export keeps its whole level."""
    portals_outside: int = 0
    image: Raw | None = None
    """The picture as the file holds it, unread."""
    covers: tuple[float, float] = (0, 0)
    """The picture's width and height in squares. Part of a square can be left over, beyond the map's edge."""

    @property
    def is_cropped(self) -> bool:
        return self.covers[0] > self.map.width or self.covers[1] > self.map.height


def read_export(data: bytes, name: str) -> LoadedMap:
    """The walls, doors and windows of a Universal VTT file, measured from its picture's top left corner.

    The map is the picture's whole squares. If part of a square were padded to a whole one, the walls would stop short
    of the map's edge, and sight and steps would go round their ends.
    """
    export = _decode(data, name)
    if export.resolution is None:
        raise Refusal(f"{name} is not a Universal VTT map: it has no resolution.", _EXPORT_HINT)
    origin, size = export.resolution.map_origin, export.resolution.map_size
    covers = round(size.x, DECIMALS), round(size.y, DECIMALS)
    width, height = (floor(side + _NEARLY_WHOLE) for side in covers)
    check_size(width, height)

    def placed(a: _Point, b: _Point) -> Segment:
        # Round each wall before it is clipped to the map too, so that walls which share an end still do afterwards.
        return to_segment(to_line((a.x - origin.x, a.y - origin.y, b.x - origin.x, b.y - origin.y)))

    def cut(segments: Iterable[Segment]) -> dict[Segment, Segment | None]:
        return {segment: clipped(segment, (0, 0, width, height)) for segment in segments if segment[:2] != segment[2:]}

    outlines = (export.line_of_sight or []) + (export.objects_line_of_sight or [])
    portals = [(placed(*portal.bounds), portal) for portal in export.portals or []]
    walls = cut(placed(a, b) for outline in outlines for a, b in pairwise(outline))
    openings = cut(bounds for bounds, _ in portals)
    doors = [Door(inside, window=not portal.closed) for bounds, portal in portals if (inside := openings.get(bounds))]
    drawn = _with_doors_let_in(Map(width, height, tuple(dict.fromkeys(filter(None, walls.values()))), tuple(doors)))
    sealed = with_gaps_closed(drawn)
    check_limits(sealed)
    walls_outside, portals_outside = (
        sum(not inside and not clipped(segment, (0, 0, *covers)) for segment, inside in parts.items())
        for parts in (walls, openings)
    )
    image = None if export.image in _NO_IMAGE else export.image
    return LoadedMap(sealed, len(sealed.walls) - len(drawn.walls), walls_outside, portals_outside, image, covers)


def _with_doors_let_in(map: Map) -> Map:
    """The map with overlapping doors joined, and with the walls cut away wherever there is a door."""
    check_limits(map)  # before the costly part
    doors = merge_overlapping(map.doors)
    return Map(map.width, map.height, without_walls_along(map.walls, [door.bounds for door in doors]), doors)


def _decode(data: bytes, name: str) -> _Export:
    if not data.lstrip().startswith(b"{"):
        raise Refusal(f"{name} is not a Universal VTT map.", _EXPORT_HINT)
    # Each point opens a brace and the picture's base64 has none, so this refuses before the costly part.
    if data.count(b"{") > MAX_FILE_POINTS:
        raise Refusal(f"{name} has more than the limit of {MAX_FILE_POINTS:,} points.", "Export a smaller level.")
    try:
        return msgspec.json.decode(data, type=_Export)
    except JSON_ERRORS as error:
        raise Refusal(f"{name} is damaged, or is not a Universal VTT map ({error}).", _EXPORT_HINT) from None
