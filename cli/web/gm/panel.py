"""The panel for what the GM has picked, and the squares that guards can see."""

from contextlib import suppress

from msgspec.structs import replace

from ....engine import FootfallError
from ....engine.queries import watched_squares
from ....engine.session import TableSession, door_offers, piece_offers, short_lock_timeout
from ....projections.description import describe
from ....projections.svg import watched_markup
from ..feed import Parts
from ..markup import macros
from .requests import Subject

_GROUPS = {"party": "The party", "npcs": "All the NPCs"}


def panel_parts(session: TableSession, subject: Subject) -> Parts:
    panel: list[str] = []
    with suppress(FootfallError), short_lock_timeout():
        panel = _panel(session, subject)
    return {"panel": panel, "sight": _sight(session, subject)}


def _panel(session: TableSession, subject: Subject) -> list[str]:
    parts, view = macros("gm_parts"), session.view
    board, is_live = view.shorthand.board, not view.looking_back
    if step := next((step for step in view.timeline if step.entry == subject.entry), None):
        is_secret = any(beat.is_still_secret and beat.event.visibility == "secret" for beat in step.beats)
        return [parts["entry"](step, session.campaign.rolls(subject.entry), is_secret)]
    if door := board.map and board.map.find_door(subject.door):
        offers = door_offers(session, subject.door) if is_live else []
        return [parts["door"](door), parts["verbs"](offers)]
    if piece := board.pieces.get(subject.piece):
        description = describe(view.status.pieces[piece.name])
        title = parts["piece"](piece.name, description.about("whereabouts", "other_pools", "belongings"))
    elif subject.piece in _GROUPS:
        title = parts["group"](_GROUPS[subject.piece])
    else:
        return []
    return [title, parts["verbs"](piece_offers(session, subject.piece) if is_live else [])]


def _sight(session: TableSession, subject: Subject) -> list[str]:
    """The overlay of squares that the picked NPC can see or, if none is picked, that any NPC can see."""
    status, picked = session.view.status, session.view.shorthand.board.pieces.get(subject.piece)
    if not (subject.sight and status.map):
        return []
    pieces = {picked.name: status.pieces[picked.name]} if picked and picked.kind == "npc" else status.pieces
    return [watched_markup(watched_squares(replace(status, pieces=pieces)), status.map)]
