"""A piece's pawn on the map. A shape shows its kind and a badge its state, so that nothing depends on colour alone."""

import re
from functools import lru_cache
from math import cos, pi, sin
from typing import Literal, NamedTuple

from ...journal.pieces import Labels, Piece
from ..board.ladder import Danger
from ..formatting import spelled, words
from .labels import width_of
from .marks import badge, caption, grown, text

Shape = Literal["pc", "npc", "ally", "last-seen", "token"]

_HEXAGON = "<path class='body' d='M-50 0-26-44H26L50 0 26 44H-26z'/>"
_BODIES: dict[Shape, str] = {
    "pc": "<circle class='body' r='46'/>",
    **dict.fromkeys(("npc", "ally", "last-seen"), _HEXAGON),
    "token": "<rect class='body' x='-38' y='-38' width='76' height='76' rx='10'/>",
}
_CROSS = "<path class='cross' d='M-38-38 38 38M38-38-38 38'/>"
_DANGER_SIGNS = ("", "?", "!")
_SHARED_SIZE = 0.78
_SHARED_GAP = 36
"""Half the distance between the centres of two pawns that share a square, in hundredths of a square."""
_BEFORE_DIGITS = re.compile(r"(?<=[^\W\d])(?=\d)")


class Face(NamedTuple):
    """What a token is when it lies face up, in words, and whether that is still a secret."""

    words: str
    secret: bool


class Pawn(NamedTuple):
    shape: Shape
    name: str
    label: str
    danger: Danger = 0
    out: bool = False
    """Whether the piece is down, or otherwise out of action."""
    secret: bool = False
    unseen: bool = False
    """Whether the piece is out of the party's sight. Only the GM's map sets this."""
    face: Face | None = None


def face_of(piece: Piece, labels: Labels) -> Face | None:
    """A token's face, made of the stats that players see in one of its states.

    In any other state the face is secret.
    """
    if piece.kind != "token":
        return None
    sheet = piece.sheets.get(labels.rules, {})
    shown = {stat: state for stat, state in labels.shown.items() if state and stat in sheet}
    said = ", ".join(_BEFORE_DIGITS.sub(" ", words(spelled(sheet[stat]))) for stat in shown)
    return Face(said, piece.state not in shown.values()) if shown else None


@lru_cache(4096)
def pawn_markup(pawn: Pawn, place: int = 0, among: int = 1, *, face_above: bool = False) -> str:
    """The SVG of a pawn. Pawns that share a square stand in a ring, in which this is number `place` of `among`."""
    flags = {f"danger{pawn.danger}": pawn.danger, "out": pawn.out, "secret": pawn.secret, "unseen": pawn.unseen}
    classes = " ".join(["pawn", pawn.shape, *(name for name, held in flags.items() if held)])
    size = {3: " long"}.get(width := width_of(pawn.label), " longer" * (width > 3))
    parts = [
        f"<title>{text(pawn.name)}{', last seen here' * (pawn.shape == 'last-seen')}</title>",
        _BODIES[pawn.shape],
        _CROSS * pawn.out,
        f"<text class='letters{size}' y='14'>{text(pawn.label)}</text>",
        badge(_DANGER_SIGNS[pawn.danger], 38, -38) if pawn.danger else "",
        badge("S", -38, -38, "secret") if pawn.secret else "",
    ]
    if face := pawn.face:
        y = -50 if face_above else 72
        parts.append(caption(f"({face.words})", y, "secret") if face.secret else caption(face.words, y))
    return grown(f"<g class='{classes}'{_offset(place, among)}>{''.join(parts)}</g>")


def _offset(place: int, among: int) -> str:
    if among == 1:
        return ""
    angle, radius = 2 * pi * place / among - 0.75 * pi, _SHARED_GAP / sin(pi / among)
    return f" transform='translate({radius * cos(angle):.0f} {radius * sin(angle):.0f})scale({_SHARED_SIZE})'"
