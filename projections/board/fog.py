"""How each fog event changes the `Fog`, and what the fog says of a piece. The board's fold calls these."""

from functools import reduce

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.fog import IN_VIEW, Fog, Knowledge, Sighting
from ...journal.maps import Map, Strips
from ...journal.pieces import Piece
from .grid.masks import mask_of_strips, packed, unpacked
from .grid.visible_walls import beside

_AS = " as "
"""Joins an id and a name in the key of an old sighting.

Players keep such a sighting when its piece takes another name or leaves out of their sight.
"""


def knowledge_of(piece: Piece, fog: Fog | None) -> Knowledge | None:
    """How the fog lets players know of a piece. It takes no account of secrets: a secret piece stays hidden anyway."""
    if fog is None or piece.kind == "pc":
        return "seen"
    sighting = fog.sightings.get(piece.id)
    return sighting and sighting.how


def is_unseen(piece: Piece, fog: Fog | None) -> bool:
    """Whether the fog hides what this piece does from players."""
    return knowledge_of(piece, fog) not in IN_VIEW


def fallen(told_of: list[Piece]) -> Fog:
    return Fog(sightings={piece.id: Sighting("lost", piece.known_as or piece.name) for piece in told_of})


def with_sight(fog: Fog, change: ev.SightChanged, width: int) -> Fog:
    sights = {key: squares for key, squares in fog.sights.items() if key != change.piece}
    if change.squares:
        sights[change.piece] = packed(mask_of_strips(change.squares, width))
    sight = reduce(int.__or__, map(unpacked, sights.values()), 0)
    return replace(fog, sight=packed(sight), sights=sights, known=packed(unpacked(fog.known) | sight))


def with_view(fog: Fog, change: ev.ViewChanged, width: int) -> Fog:
    def toggled(squares: bytes, strips: Strips) -> bytes:
        return packed(unpacked(squares) ^ mask_of_strips(strips, width)) if strips else squares

    def layers(before: dict[str, bytes], changes: dict[str, Strips]) -> dict[str, bytes]:
        after = before | {name: toggled(before.get(name, b""), strips) for name, strips in changes.items()}
        return {name: squares for name, squares in after.items() if squares}

    walls = fog.walls
    if gone := set(change.walls_gone):
        walls = tuple(wall for wall in walls if wall not in gone)
    return replace(
        fog,
        known=toggled(fog.known, change.uncovered),
        walls=walls + change.walls,
        doors=(*(door for door in fog.doors if door not in change.doors_gone), *change.doors)
        if change.doors_gone
        else fog.doors + change.doors,
        ground=layers(fog.ground, change.ground),
        rooms=layers(fog.rooms, change.rooms),
    )


def with_sighting(fog: Fog, sighted: ev.Sighted, piece: Piece) -> Fog:
    sightings, name = dict(fog.sightings), piece.known_as or piece.name
    last = sightings.pop(piece.id, None)
    if sighted.after:  # the name belongs to this piece again, so any old sighting under it is dropped
        sightings = {key: other for key, other in sightings.items() if not (_AS in key and other.name == name)}
    if last and last.how == "named" and sighted.after is None:
        # Players were not told that the piece is gone, so they keep its name.
        sightings[piece.id + _AS + name] = replace(last, name=name)
    elif last and last.token and sighted.after == "lost":
        sightings[piece.id] = Sighting("lost", last.name)
    elif sighted.after:
        at = sighted.at if sighted.before in IN_VIEW or sighted.after in IN_VIEW else last and last.at
        token = replace(piece, at=at) if sighted.after == "remembered" else None
        sightings[piece.id] = Sighting(sighted.after, name, at, token)
    return replace(fog, sightings=sightings)


def with_new_face(fog: Fog, piece: Piece) -> Fog:
    """The fog after a piece takes a new disguise out of sight.

    To players it is now a stranger, and the square where it was last seen stays with its old name.
    """
    last = fog.sightings.get(piece.id)
    if last is None or last.how != "lost" or not (piece.secret or piece.known_as not in ("", last.name)):
        return fog
    sightings = {key: sighting for key, sighting in fog.sightings.items() if key != piece.id}
    return replace(fog, sightings={**sightings, piece.id + _AS + last.name: last})


def with_sneaker(fog: Fog, change: ev.SneakChanged) -> Fog:
    others = tuple(key for key in fog.sneaking if key != change.piece)
    return replace(fog, sneaking=(*others, change.piece) if change.sneaking else others)


def with_door(fog: Fog, change: ev.DoorChanged, laid: Map) -> Fog:
    """Note a door that is made secret in a stretch of wall that players have seen.

    Its part of the picture is not painted over, since the change of paint would show them where the door is.
    """
    door = change.after
    if door.secret == bool(change.before and change.before.secret):
        return fog
    others = tuple(key for key in fog.seen_as_wall if key != door.id)
    is_seen = beside(door, laid) & unpacked(fog.known)
    was_a_door = any(seen.bounds == door.bounds for seen in fog.doors)
    return replace(fog, seen_as_wall=(*others, door.id) if door.secret and is_seen and not was_a_door else others)
