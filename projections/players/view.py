"""What players may know. Everything that they see is made from what this module returns.

Each result is built afresh from the fields listed here, so a new field or event stays hidden until it is
added. A piece's id is the name by which players know it. No cause is ever passed on: it could be a secret.

An event is stamped secret as it happens. Whether fog hides it is read here, from the board just after it.
"""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.events import Event
from ...journal.fog import BY_NAME
from ...journal.maps import Map
from ...journal.pieces import Choice, Gauge, Item, Modifier, Piece, PieceId, Seat, Session, is_known_item
from ...journal.text import listed
from ..board import Board, Encounter
from ..board.fog import is_unseen, knowledge_of
from .fog import by_name, known_name, known_pieces, public_fog, public_fog_event
from .map import public_door, public_map, public_move, public_square
from .states import public_labels, public_state

UNNAMED_ENCOUNTER = "A new scene"
_SOME_SEAT = Seat(0, 0)
"""The seat that players get for every piece. A real seat would tell them how many unseen pieces came before it."""


def seen_as(piece: Piece) -> str | None:
    return None if piece.secret else piece.known_as or piece.name


def public_board(board: Board) -> Board:
    return _board(board, _piece)


class PublicBoards:
    """A quicker `public_board`, for each step of a replay.

    The boards that it returns share the pieces that did not change, so do not change them.
    """

    def __init__(self) -> None:
        self._built: dict[PieceId, tuple[Piece, Piece]] = {}
        self._setting: object = None

    def __call__(self, board: Board) -> Board:
        # Beyond its own fields, a piece's public form rests on the rules, and on how players know those who noticed it.
        names = [(piece.kind, piece.name, piece.known_as, piece.secret) for piece in board.pieces.values()]
        if (setting := (board.labels, board.fog and board.fog.sightings, names)) != self._setting:
            self._built, self._setting = {}, setting
        return _board(board, self._piece)

    def _piece(self, piece: Piece, board: Board) -> Piece:
        built = self._built.get(piece.id)
        if built is None or built[0] != piece:
            built = self._built[piece.id] = (replace(piece), _piece(piece, board))
        return built[1]


def _board(board: Board, public_piece: Callable[[Piece, Board], Piece]) -> Board:
    known = known_pieces(board, board.fog) if board.fog else board.pieces.values()
    pieces = [public_piece(piece, board) for piece in known if not piece.secret]
    encounter = board.encounter and _encounter(board.encounter, board)
    turn = encounter and encounter.turn
    choices = {name: _choice(choice) for key, choice in board.choices.items() if (name := _name(key, board))}
    return Board(
        session=board.session and _session(board.session),
        encounter=encounter,
        meters=_gauges(board.meters),
        pieces={piece.id: piece for piece in pieces},
        gone={turn: Piece(turn, turn, "npc")} if turn and all(piece.id != turn for piece in pieces) else {},
        choices=choices,
        map=board.map and public_map(board.map, board.fog),
        fog=board.fog and public_fog(board, board.fog),
    )


def public_titles(board: Board) -> tuple[Session | None, str | None]:
    """The session and the encounter's name, as players know them."""
    return board.session and _session(board.session), board.encounter and _title(board.encounter)


def public_event(event: Event, board: Board) -> Event | None:
    """The players' form of an event, given the board just after it."""
    if type(event) is ev.TurnBegan:
        return _turn_began(event, board)
    if event.visibility != "public":
        return None
    if isinstance(event, ev.FogEvent):
        return public_fog_event(event, board)
    if board.fog and _is_about_the_unseen(event, board):
        return None
    if isinstance(event, ev.ItemMoved):
        return _item_moved(event, board)
    piece = getattr(event, "piece", None)
    if piece is None:
        return _about_table(event, None, board)
    name = _known_name(piece, board) if isinstance(event, ev.Renamed | ev.Left) else _name(piece, board)
    return _about_piece(event, name, board) if name else None


def hides_something(event: Event) -> bool:
    """Whether players get only a part of this public event, as when a piece joins in disguise."""
    match event:
        case ev.Joined(record=record):
            return bool(record.known_as)
        case ev.Renamed(after=after, seen_after=seen):
            return seen != after
        case ev.ItemMoved(after=after):
            return after is not None and after.secret
        case ev.SessionBegan(session):
            return session.secret
        case ev.EncounterStarted(secret=secret):
            return secret
        case _:
            return False


def _is_about_the_unseen(event: Event, board: Board) -> bool:
    """Whether the event is aimed only at pieces that the fog hides. A PC's roll against them is still public."""
    match event:
        case ev.Acted(others=others, link=""):
            return bool(others) and not _objects(event, board)
        case ev.Resolved(others=others):
            return bool(others) and not any(_known_name(other, board) for other in others)
        case _:
            return False


def _about_piece(event: Event, name: str, board: Board) -> Event | None:
    told = event.told
    match event:
        case ev.Joined(piece):
            return ev.Joined(name, _piece(board.piece(piece), board), told=told)
        case ev.Renamed(piece, seen_before=None):
            return ev.Joined(name, _piece(board.piece(piece), board))
        case ev.Renamed(seen_before=str(before)) if before != name:
            return ev.Renamed(name, before=before, after=name, seen_before=before, seen_after=name)
        case ev.Left():
            return ev.Left(name)
        case ev.PoolChanged(_, pool, before, after):
            return ev.PoolChanged(name, pool, before, after, told=told)
        case ev.StateChanged(piece, before, after):
            before, after = (public_state(board.piece(piece), state, board.labels) for state in (before, after))
            return None if before == after else ev.StateChanged(name, before, after, told=told)
        case ev.Seated(_, seat):
            return ev.Seated(name, seat and _SOME_SEAT, told=told)
        case ev.WoundsShown(_, wounds):
            return ev.WoundsShown(name, wounds, told=told)
        case ev.Paid(_, other, pool, amount) if payer := _name(other, board):
            return ev.Paid(name, payer, pool, amount)
        case ev.ConditionChanged(_, condition, held, secret=False):
            return ev.ConditionChanged(name, condition, held, told=told)
        case ev.NoticeChanged(_, other, noticed) if noticer := _name(other, board):
            return ev.NoticeChanged(name, noticer, noticed, told=told)
        case ev.ChoiceChanged(_, choice):
            return ev.ChoiceChanged(name, choice and _choice(choice), told=told)
        case ev.StatSet(_, sheet, stat, before, after):
            return ev.StatSet(name, sheet, stat, before, after, visibility="public", told=told)
        case ev.Moved():
            return public_move(name, event, board)
        case ev.LockFound(door=door) if not door.secret:
            return ev.LockFound(name, public_door(door))
        case ev.RouteShown(_, route):
            return ev.RouteShown(name, route, told=told)
        case _:
            return _about_table(event, name, board)


def _about_table(event: Event, name: str | None, board: Board) -> Event | None:
    """The players' form of the events that need not be about a piece."""
    match event:
        case ev.Acted(_, verb, phrase, _, link):
            return ev.Acted(name, verb, phrase, _objects(event, board), link)
        case ev.Resolved(_, phrase):
            return ev.Resolved(name, phrase, success=event.success, found_to_be=event.found_to_be)
        case ev.Rolled():
            return _roll(event, name)
        case ev.Noted(text):
            return ev.Noted(text)
        case ev.Disclosed(sentences):
            return ev.Disclosed(sentences)
        case ev.Tracked(_, pool, gauge):
            return ev.Tracked(name, pool, _gauge(gauge), told=event.told)
        case ev.Untracked(_, pool):
            return ev.Untracked(name, pool)
        case ev.MeterMoved(meter, before, after, filled=filled):
            return ev.MeterMoved(meter, before, after, filled=filled)
        case ev.OrderCleared():
            return ev.OrderCleared(told=event.told)
        case ev.SessionBegan(session):
            return ev.SessionBegan(_session(session))
        case ev.EncounterStarted():
            return _start(public_board(board))
        case ev.EncounterEnded(outcome):
            return ev.EncounterEnded(outcome)
        case ev.RoundBegan(number):
            return ev.RoundBegan(number)
        case ev.PhaseChanged(before, after):
            return ev.PhaseChanged(before, after)
        case ev.TimePassed(before, after):
            return ev.TimePassed(before, after)
        case ev.MapLaid(laid):
            return ev.MapLaid(Map(laid.width, laid.height))
        case ev.DoorChanged(before, after) if before and before.is_same(after) and not (after.secret or board.fog):
            shown = ev.DoorChanged(public_door(before), public_door(after))
            return None if shown.before == shown.after else shown
        case _:
            return None


def _name(key: PieceId | None, board: Board) -> str | None:
    """The name that players know a piece by, or None if they cannot see it."""
    piece = board.piece(key) if key else None
    return seen_as(piece) if piece and not is_unseen(piece, board.fog) else None


def _known_name(key: PieceId | None, board: Board) -> str | None:
    """As `_name`, but it also gives the name of a piece that players only hear, or have been told of."""
    piece = board.piece(key) if key else None
    return seen_as(piece) if piece and knowledge_of(piece, board.fog) in BY_NAME else _name(key, board)


def _objects(act: ev.Acted, board: Board) -> tuple[str, ...]:
    name_of = _known_name if act.piece and board.piece(act.piece).kind == "pc" else _name
    return tuple(name for other in act.others if (name := name_of(other, board)))


def _names(pieces: Iterable[PieceId], board: Board) -> tuple[str, ...]:
    return tuple(name for piece in pieces if (name := _name(piece, board)))


def _piece(piece: Piece, board: Board) -> Piece:
    name, labels = piece.known_as or piece.name, board.labels
    sheet, state = piece.sheets.get(labels.rules, {}), public_state(piece, piece.state, labels)
    shown = {stat: sheet[stat] for stat, when in labels.shown.items() if stat in sheet and when in ("", state)}
    conditions = tuple(held for held in piece.conditions if held not in piece.secret_conditions)
    noticed_by = _names(piece.noticed_by, board)
    if board.fog:  # these are sorted, since their order would tell players of what happened out of sight
        conditions, noticed_by = tuple(sorted(conditions)), tuple(sorted(noticed_by, key=by_name))
    return Piece(
        id=name,
        name=name,
        kind=piece.kind,
        state=state,
        pools=_gauges(piece.pools),
        conditions=conditions,
        noticed_by=noticed_by,
        items=tuple(_item(item) for item in piece.items if is_known_item(item, piece)),
        sheets={labels.rules: shown} if shown else {},
        at=public_square(piece.at, board),
        route=piece.known_route,
        wounds=piece.wounds or ("unhurt" if piece.kind == "npc" else None),
    )


def _item(item: Item) -> Item:
    return Item(item.name, count=item.count)


def _choice(choice: Choice) -> Choice:
    """A choice as players get it. The GM's prompt is replaced, since its price would give away a guard's number."""
    return Choice(f"{listed(choice.answers, 'or').capitalize()}?", choice.answers)


def _gauge(gauge: Gauge) -> Gauge:
    return Gauge(gauge.value, gauge.max, gauge.lasting)


def _gauges(gauges: dict[str, Gauge]) -> dict[str, Gauge]:
    return {name: _gauge(gauge) for name, gauge in gauges.items() if gauge.visibility == "public"}


def _session(session: Session) -> Session:
    return Session(session.number, "" if session.secret else session.title)


def _title(encounter: Encounter) -> str:
    return UNNAMED_ENCOUNTER if encounter.secret else encounter.name


def _encounter(encounter: Encounter, board: Board) -> Encounter:
    names = _names(filter(board.pieces.__contains__, encounter.order), board)
    order = {name: Seat(-index, 0) for index, name in enumerate(names)}
    turn, place = _turn(encounter, board)
    return Encounter(
        name=_title(encounter),
        number=encounter.number,
        labels=public_labels(encounter.labels),
        options={},
        phase=encounter.phase,
        round=encounter.round,
        minutes=encounter.minutes,
        outcome=encounter.outcome,
        order=order,
        turn=turn,
        place=place,
    )


def _turn(encounter: Encounter, board: Board) -> tuple[str | None, Seat | None]:
    """The last turn that players were told of, and its place in their order. Its piece can be out of sight by now."""
    key, fog = encounter.known_turn, board.fog
    if key is None or (key not in board.pieces and key not in board.gone):
        return None, None
    lost = fog and key in fog.sightings and is_unseen(board.piece(key), fog)
    name = known_name(key, board, fog) if fog and lost else _name(key, board)
    seat = encounter.order.get(key)
    if name is None or seat is None:
        return name if lost else None, None
    up_to_it = _names((other for other, held in encounter.order.items() if held.rank <= seat.rank), board)
    return name, Seat(1 - len(up_to_it), 0)


def _turn_began(event: ev.TurnBegan, board: Board) -> Event | None:
    """Players are told when their own turn marker moves, which the fold works out. A hidden turn can move it too."""
    encounter = board.encounter
    if encounter is None or not encounter.known_turn_moved:
        return None
    return ev.TurnBegan(_name(encounter.known_turn, board), told=event.told)


def _start(public: Board) -> Event | None:
    encounter, party = public.encounter, tuple(public.pieces.values())
    return encounter and ev.EncounterStarted(
        name=encounter.name,
        number=encounter.number,
        labels=encounter.labels,
        phase=encounter.phase,
        options={},
        party=party,
        meters=public.meters,
        session=public.session,
    )


def _roll(roll: ev.Rolled, name: str | None) -> Event:
    modifiers = tuple(Modifier(m.cause, m.value, m.dice) for m in roll.modifiers if not m.secret)
    # The dice are left out of a roll that a player called as a total, since their number can depend on a secret.
    dice = roll.dice if roll.called is None else ""
    return ev.Rolled(
        piece=name,
        purpose=roll.purpose,
        dice=dice,
        total=roll.total,
        source=roll.source,
        faces=roll.faces,
        called=roll.called,
        modifiers=modifiers,
        unit=roll.unit,
    )


def _item_moved(moved: ev.ItemMoved, board: Board) -> Event | None:
    """The players' form of a hand-over. They are told of an item if they knew that the giver had it, or now see it."""
    before, after = moved.before, moved.after
    if moved.piece == moved.other:  # the item was there all along, and has come to light
        holder, shown = _known_name(moved.piece, board), after and not after.secret and _item(after)
        return ev.ItemMoved(holder, holder, shown, shown) if holder and shown else None
    taker, giver = _name(moved.piece, board), _name(moved.other, board)
    knew_it = bool(giver and before and is_known_item(before, board.piece(moved.other or "")))
    sees_it = bool(taker and after and is_known_item(after, board.piece(moved.piece or "")))
    is_a_gift = knew_it and board.piece(moved.other or "").kind == "pc"
    lost = _item(before) if giver and before and not before.secret and (knew_it or sees_it) else None
    gained = _item(after) if taker and after and not after.secret and (sees_it or is_a_gift) else None
    if not lost and not gained:
        return None
    return ev.ItemMoved(taker if gained else None, giver if lost else None, lost, gained, moved.left if knew_it else 0)
