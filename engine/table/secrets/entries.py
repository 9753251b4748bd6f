"""Telling players an old secret entry, and making public what it put on the board."""

from typing import Literal

from msgspec.structs import replace

from ....journal import events as ev
from ....journal.errors import Refusal
from ....journal.events import Event
from ....journal.pieces import Item, Piece
from ....projections.board import Board
from ....projections.history.namings import Naming, disguises_in, is_visit
from ....projections.players.hearsay import STRANGER
from ....projections.players.view import hides_something, public_event, seen_as
from ....projections.text.sentences import sentence
from ...contract import Scene
from ..map.doors import reveal_door
from .showing import as_it_is_now, show_item, show_pool, unmask, unseen_presence


class AlreadyTold(Refusal):
    """Players have been told this entry before, perhaps in another copy of the journal."""


def reveal_entry(scene: Scene, number: int, about: Piece | None) -> None:
    """Reveal a secret entry: all of it or, with `about`, only that piece's part in it."""
    events, then = scene.past.secret_entry(number)
    if about:
        events = [event for event in events if about.id in ev.pieces_in(event)]
    secrets = [e for e in events if (e.visibility == "secret" or hides_something(e)) and not is_visit(e)]
    already = len(scene.events)
    in_words = [event for event in secrets if not _bring_to_light(scene, event, then)]
    untold = [event for event in in_words if not scene.past.is_told(number, ev.pieces_in(event))]
    _take_present_names(scene, untold, then)
    if sentences := tuple(filter(None, (_in_players_words(event, then) for event in untold))):
        scene.emit(ev.Disclosed(sentences, _present_title(scene, untold)))
    if len(scene.events) == already:
        hint = "`footfall secrets` lists what is left, each with its line."
        if untold != in_words:
            raise AlreadyTold(f"Players have already been told the secret of entry {number}.", hint)
        raise Refusal(f"Entry {number} has no secret{f' about {about.name}' if about else ''} left to show.", hint)


def _bring_to_light(scene: Scene, event: Event, then: Board) -> bool:
    """Make public what the event put on the board, if it is still there.

    Returns True if that is enough, and False if the event must also be told in words.
    """
    board = scene.board
    piece = board.pieces.get(getattr(event, "piece", None) or "")
    laid = board.map if _is_same_encounter(board, then) else None
    match event:
        case ev.Joined() | ev.Renamed():
            return _bring_name_to_light(scene, Naming(0, event), then)
        case ev.Tracked(owner, name) if piece or not owner:
            show_pool(scene, piece, name)
        case ev.ConditionChanged(_, condition, True, secret=True) if piece and condition in piece.conditions:
            scene.show_condition(piece, condition)
            return not piece.secret
        case ev.ItemMoved(after=Item(secret=True) as item):
            holder = next((other for other in (piece, *board.pieces.values()) if other and item in other.items), None)
            if holder is None:
                return False
            show_item(scene, holder, item)
            return holder is piece and not holder.secret
        case ev.DoorChanged(after=door) if laid:
            for now in laid.doors:
                if now.secret and now.bounds == door.bounds:
                    reveal_door(scene, now.name)
        case ev.AreaMarked(area) if laid and area in laid.areas:
            scene.emit(ev.AreaMarked(replace(area, secret=False)))
        case _:
            return False
    return True


def _bring_name_to_light(scene: Scene, naming: Naming, then: Board) -> bool:
    """Tell players the name that a piece had at a secret entry, and nothing of how it has come back since.

    Returns True if the entry needs no telling in words.
    """
    key, is_arrival = naming.event.piece, isinstance(naming.event, ev.Joined)
    now = as_it_is_now(scene, key) or then.piece(key)
    is_back = key in scene.board.pieces and now.kind != "pc" and not _is_same_encounter(scene.board, then)
    if naming.is_secret and now.secret:
        if is_arrival and not is_back:
            unmask(scene, now, now.known_as or naming.name)
        return not (is_arrival and is_back)
    if not naming.disguise:
        if now.known_as and not is_back:
            unmask(scene, now, naming.name)
        return True
    disguises = disguises_in(scene.past.namings(now))
    fates = {disguise.fate for disguise in disguises for its in disguise.namings if its.event == naming.event}
    if "worn" in fates and not now.secret:
        unmask(scene, now, naming.name)
        return True
    return fates == {"dropped"}


def _is_same_encounter(board: Board, then: Board) -> bool:
    return (board.encounter and board.encounter.number) == (then.encounter and then.encounter.number)


def _present_title(scene: Scene, events: list[Event]) -> Literal["session", "encounter"] | None:
    """Whether the events gave the title of the present session or of the present encounter, if either."""
    for event in events:
        if isinstance(event, ev.SessionBegan) and event.session == scene.board.session:
            return "session"
        if isinstance(event, ev.EncounterStarted) and event.number == scene.encounter.number:
            return "encounter"
    return None


def _take_present_names(scene: Scene, events: list[Event], then: Board) -> None:
    """Rename the pieces on the old board to names that players know, so that telling it reveals no second secret."""
    then.fog = None
    for key in {key for event in events for key in ev.pieces_in(event)}:
        was = then.piece(key)
        was.known_as = _name_to_tell(was, as_it_is_now(scene, key) or was, _is_same_encounter(scene.board, then))
        was.secret = False


def _name_to_tell(was: Piece, now: Piece, same_encounter: bool) -> str:
    """The name by which to tell of a piece's past.

    It is the name that players know now, unless that would show two disguises to be the same person.
    """
    if seen_as(now) == now.name and (was.secret or not was.known_as or same_encounter):
        return now.name
    if not was.secret:
        return was.known_as or was.name
    is_same_face = same_encounter or now.known_as in (was.name, was.known_as)
    return now.known_as if is_same_face and not now.secret else STRANGER


def _in_players_words(event: Event, then: Board) -> str:
    match event:
        case ev.SessionBegan() | ev.EncounterStarted():
            return sentence(event, then.labels)
        case ev.Joined() | ev.Renamed():
            naming = Naming(0, event)
            if naming.is_secret:
                return unseen_presence(naming.disguise or naming.name)
            return f"{naming.disguise} was {naming.name}."
        case ev.ItemMoved():
            before, after = (item and replace(item, secret=False, known=True) for item in (event.before, event.after))
            event = replace(event, before=before, after=after)
        case ev.ConditionChanged():
            event = replace(event, secret=False)
        case ev.TurnBegan():
            return ""  # a turn that is over is no news
        case _:
            pass
    shown = public_event(replace(event, visibility="public"), then) if event.told else None
    return sentence(shown, then.labels) if shown else ""
