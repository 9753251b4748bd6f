"""Fog on the map. A square that the party has never seen is blank for players, and marked for the GM."""

from collections.abc import Iterator

from msgspec import UNSET

from .....engine import Status
from .canvas import REMEMBERED, UNSEEN, Canvas, Ink

_UNSEEN_INK = Ink(UNSEEN, "bright_black")
_REMEMBERED_INK = Ink(REMEMBERED, "bright_black")
_LAST_SEEN_INK = Ink(UNSEEN, "red")


def veil(canvas: Canvas, status: Status) -> None:
    """Draw the fog. The GM's map stays clear until play begins, since during set-up every square is unseen."""
    if (fog := status.fog) is None:
        return
    if status.entry is UNSET:
        canvas.mark_floor(lambda at: {"unknown": Ink(" "), "remembered": _REMEMBERED_INK}.get(fog.at(at)))
    elif fog.begun:
        canvas.mark_floor(lambda at: _UNSEEN_INK if fog.at(at) == "unknown" else None)


def mark_last_seen(canvas: Canvas, status: Status) -> None:
    canvas.dot(status.last_seen.values(), _LAST_SEEN_INK)


def fog_key(status: Status) -> Iterator[tuple[Ink, str]]:
    if (fog := status.fog) is None:
        return
    if status.entry is not UNSET:
        if fog.begun and fog.has("unknown"):
            yield _UNSEEN_INK, "unseen by the party"
        return
    if fog.has("remembered"):
        yield _REMEMBERED_INK, "out of sight"
    if status.last_seen:
        yield _LAST_SEEN_INK, "last seen"
