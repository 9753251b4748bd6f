"""Who has noticed whom: setting it by hand, and updating it after a line that changes sight."""

from collections.abc import Callable, Collection

from ...journal import events as ev
from ...journal.commands import Change
from ...journal.errors import Refusal
from ...journal.pieces import TABLE_CONDITIONS, Piece, PieceId
from ...projections.board.ladder import Ladder
from ..contract import Scene
from ..language.grammar import KIND_NAMES
from ..language.groups import read_list
from ..language.names import Names
from ..language.words import keyword

NOTICED_BY, KNOWN_BY = "noticed_by", "known_by"

_OF_THE_MAP = {ev.MapLaid, ev.WallsBuilt, ev.MapCut, ev.DoorChanged, ev.AreaMarked}
_OF_A_PIECE = {ev.Joined, ev.Moved, ev.BearingSet, ev.ConditionChanged}


def follow_sight(scene: Scene, on_sight: Callable[[Scene, Collection[PieceId] | None], None], first_event: int) -> None:
    changed = set[PieceId]()
    for event in scene.events[first_event:]:
        if type(event) in _OF_THE_MAP:
            on_sight(scene, None)
            return
        if type(event) in _OF_A_PIECE and (
            type(event) is not ev.ConditionChanged or event.condition in TABLE_CONDITIONS
        ):
            changed.add(ev.pieces_in(event)[0])
    if changed:
        on_sight(scene, changed)


def follow_known(scene: Scene, first_event: int) -> None:
    """Set each PC's own state to the most exposed of their states towards NPCs.

    This is done once, at the end of the line, so that players see none of the states in between.
    """
    changed = {event.piece: None for event in scene.events[first_event:] if type(event) is ev.KnownChanged}
    for pc in filter(None, map(scene.board.pieces.get, changed)):
        sheet, held = scene.system.sheet("pc"), set(pc.known_by.values())
        scene.set_state(pc, max(held, key=Ladder(sheet.states).rank, default=sheet.first_state))


def assign_noticers(scene: Scene, piece: Piece, change: Change) -> None:
    named = [other.id for other in read_list(Names(scene.board), change.text or "").pieces]
    for other in scene.board.pieces.values():
        if other.id in named and (other.kind == "pc") == (piece.kind == "pc"):
            hint = f"Name the {'NPCs' if piece.kind == 'pc' else 'PCs'} who have noticed."
            raise Refusal(f"{other.name} is {KIND_NAMES[other.kind]}.", hint, word=change.text or "")
        if other.id in named or change.op == "=":
            scene.set_noticed(piece, other, other.id in named and change.op != "-=")


def is_known_by(key: str) -> bool:
    return key.partition(".")[0] == KNOWN_BY


def known_by_key(name: str) -> str:
    return f"{KNOWN_BY}.{keyword(name).replace(' ', '_')}"


def observers_named(scene: Scene, key: str) -> list[Piece]:
    """The NPCs that a key such as `known_by.G1` names."""
    hint = f"Write {KNOWN_BY}.NAME=STATE for one NPC, or state=STATE for all."
    in_full = [piece for piece in scene.board.pieces.values() if known_by_key(piece.name) == key.replace(" ", "_")]
    named = in_full or read_list(Names(scene.board), key.partition(".")[2].replace("_", " ")).pieces
    if not named:
        raise Refusal(f"{KNOWN_BY} needs the name of an NPC.", hint, word=key)
    for piece in named:
        if piece.kind != "npc":
            raise Refusal(f"{piece.name} is {KIND_NAMES[piece.kind]}.", hint, word=key)
    if not (watching := scene.watching(named)):
        raise Refusal(f"{named[0].name} keeps no watch.", "One who is down or an ally knows of nobody.", word=key)
    return watching
