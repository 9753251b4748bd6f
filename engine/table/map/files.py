"""`map load`: copying a file's map into the command, and what the reply says of it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ....journal.commands import Command
from ....journal.maps import Map
from ....journal.text import counted, listed
from ...contract import Text, Values
from ...contract.resolving import LineContext

SOURCE = Text("source", "`load FILE` for a drawing or a Universal VTT file, or a size such as `20x15`.", required=True)

_LOAD = re.compile(r"load\s+(.+)", re.IGNORECASE)
_COUNTS = ("gaps_closed", "walls_outside", "portals_outside")
_NO_PICTURE = "picture_left_out"
_CROPPED = "cropped"
_MOST_NAMED = 8


def load_named_file(command: Command, context: LineContext) -> None:
    """Copy the map of a `map load FILE` line into its command. A line that is only tried does not read the picture."""
    if not (load := _LOAD.fullmatch(SOURCE.of(command.values))):
        return
    from ...map_files.loading import load_map

    loaded, keep_picture = load_map(context.line.file(load[1])), context.keep_picture
    command.map = loaded.map
    command.values.update({count: getattr(loaded, count) for count in _COUNTS})
    if loaded.is_cropped:
        command.values[_CROPPED] = "{:g} by {:g}".format(*loaded.covers)
    if keep_picture and loaded.image is not None:
        from ...map_files.picture import UnusablePicture, kept_picture

        try:
            picture, data = kept_picture(loaded.image, loaded.covers)
        except UnusablePicture as why:
            command.values[_NO_PICTURE] = str(why)
        else:
            keep_picture(data)
            command.map = replace(loaded.map, picture=picture)


def remarks_on(laid: Map, values: Values) -> Iterator[str]:
    """The sentences that describe a loaded map to the GM. A map that came from no file has none."""
    counts = [count for key in _COUNTS if isinstance(count := values.get(key), int)]
    if counts:
        yield _contents(laid, *counts)
    if size := values.get(_CROPPED):
        yield f"The file is {size} squares, so the strip beyond the last whole square is cropped."
    if why := values.get(_NO_PICTURE):
        yield f"Its picture is left out, since {why}."
    elif laid.picture:
        yield "Its picture is kept, at {} by {} pixels.".format(*laid.picture.pixels)
    if free := _free_doors(laid):
        yield f"{_some(free)} {'stand' if free[1:] else 'stands'} free of any wall."


def _contents(laid: Map, gaps_closed: int, walls_outside: int, portals_outside: int) -> str:
    windows, solid = sum(door.window for door in laid.doors), sum(length for _, _, length in laid.solid)
    parts = [
        f"{counted(solid, 'square')} of wall" if solid else counted(len(laid.walls), "wall"),
        counted(len(laid.doors) - windows, "door"),
        counted(windows, "window"),
    ]
    if laid.rooms:
        parts.append(f"{counted(len(laid.rooms), 'room')}: {_some([room.name for room in laid.rooms])}")
    text = f"It has {listed(parts)}."
    if gaps_closed:
        text += f" Closing hairline gaps made {gaps_closed} of the walls."
    if walls_outside or portals_outside:
        outside = (
            f"{counted(walls_outside, 'wall')} and {counted(portals_outside, 'door or window', 'doors or windows')}"
        )
        text += f" Left out, since they lay outside the picture: {outside}."
    return text


def _free_doors(laid: Map) -> list[str]:
    """The names of the doors in a text map that meet no wall, which are probably typing mistakes.

    A free door from a map editor was placed by eye, so it is not reported.
    """
    from ...geometry.cuts import stands_free

    return [door.name for door in laid.doors if door.fills and stands_free(laid, door)]


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)
