"""Telling players an old secret entry, and making public what it put on the board."""

from typing import Literal

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.errors import Refusal
from ...journal.events import Event
from ...journal.pieces import Item, Piece
from ...projections.board import Board
from ...projections.players import hides_something, public_event, seen_as
from ...projections.story import sentence
from ..contract import Scene
from .assignments import reshape
from .doors import reveal_door
from .piece_names import relabel

_STRANGER = "Someone"


def reveal_entry(scene: Scene, number: int) -> None:
    events, then = scene.past.secret_entry(number)
    secrets = [event for event in events if event.visibility == "secret" or hides_something(event)]
    already = len(scene.events)
    untold = [event for event in secrets if not _bring_to_light(scene, event, then)]
    _take_present_names(scene, then)
    if sentences := tuple(filter(None, (_in_players_words(event, then) for event in untold))):
        scene.emit(ev.Disclosed(sentences, _present_title(scene, untold)))
    if len(scene.events) == already:
        raise Refusal(f"Entry {number} has no secret left to show.", "`footfall log` marks what is secret.")


def unmask(scene: Scene, piece: Piece, name: str) -> None:
    """Players come to know a piece by a name. One from the past visits the board, so that this is remembered."""
    if piece.id in scene.board.pieces:
        relabel(scene, piece, piece.name, name)
        return
    scene.emit(ev.Joined(piece.id, replace(piece, noticed_by=(), at=None), visibility="gm", told=False))
    visibility = "gm" if piece.secret else "public"
    scene.emit(ev.Renamed(piece.id, piece.name, piece.name, seen_as(piece), name, visibility=visibility))
    scene.emit(ev.Left(piece.id, visibility="gm", told=False))
    if piece.secret:
        scene.emit(ev.Disclosed((f"{name} was there, unseen.",)))


def show_item(scene: Scene, holder: Piece, item: Item) -> None:
    scene.emit(ev.ItemMoved(holder.id, holder.id, item, replace(item, secret=False)))


def show_pool(scene: Scene, owner: Piece | None, name: str) -> None:
    gauge = (owner.pools if owner else scene.board.meters).get(name)
    if gauge and gauge.visibility == "secret":
        reshape(scene, owner, name, replace(gauge, visibility="public"))


def _bring_to_light(scene: Scene, event: Event, then: Board) -> bool:
    """Make public what the event put on the board, if it is still there. True if it then needs no telling."""
    board = scene.board
    piece = board.pieces.get(getattr(event, "piece", None) or "")
    same_encounter = board.encounter and then.encounter and board.encounter.number == then.encounter.number
    laid = board.map if same_encounter else None
    match event:
        # Players learn the name that it had then, which need not be the one that it has now.
        case ev.Joined(key, record=Piece(name=name)) | ev.Renamed(key, after=name):
            now = _as_it_is_now(scene, key) or then.piece(key)
            if seen_as(now) != now.name and not (now.secret and isinstance(event, ev.Renamed)):
                unmask(scene, now, name)
        case ev.Tracked(owner, name) if piece or not owner:
            show_pool(scene, piece, name)
        case ev.ItemMoved(after=Item(secret=True) as item):
            holder = next((other for other in (piece, *board.pieces.values()) if other and item in other.items), None)
            if holder is None:
                return False
            show_item(scene, holder, item)
            return holder is piece and not holder.secret
        case ev.DoorChanged(after=door) if laid:
            for number, now in enumerate(laid.doors, 1):  # A later wall can have changed its number.
                if now.secret and now.bounds == door.bounds:
                    reveal_door(scene, f"D{number}")
        case ev.AreaMarked(area) if laid and area in laid.areas:
            scene.emit(ev.AreaMarked(replace(area, secret=False)))
        case _:
            return False
    return True


def _present_title(scene: Scene, events: list[Event]) -> Literal["session", "encounter"] | None:
    """Which title that is still in use the events gave, if any."""
    for event in events:
        if isinstance(event, ev.SessionBegan) and event.session == scene.board.session:
            return "session"
        if isinstance(event, ev.EncounterStarted) and event.number == scene.encounter.number:
            return "encounter"
    return None


def _as_it_is_now(scene: Scene, key: str) -> Piece | None:
    return scene.board.pieces.get(key) or scene.board.gone.get(key) or scene.past.last_seen(key)


def _take_present_names(scene: Scene, then: Board) -> None:
    """An old entry is told with the names that players know now, so it gives away no second secret."""
    then.fog = None
    for piece in [*then.pieces.values(), *then.gone.values()]:
        piece.known_as = seen_as(_as_it_is_now(scene, piece.id) or piece) or _STRANGER
        piece.secret = False


def _in_players_words(event: Event, then: Board) -> str:
    if isinstance(event, ev.SessionBegan | ev.EncounterStarted):
        return sentence(event, then.labels)
    if isinstance(event, ev.ItemMoved):
        before, after = (item and replace(item, secret=False) for item in (event.before, event.after))
        event = replace(event, before=before, after=after)
    shown = public_event(replace(event, visibility="public"), then) if event.told else None
    return sentence(shown, then.labels) if shown else ""
