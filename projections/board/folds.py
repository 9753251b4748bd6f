"""How each event changes the board. The fold clamps nothing, expires nothing and rolls nothing."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.fog import IN_VIEW, Fog
from ...journal.maps import Map
from ...journal.old_map_events import renumbered, renumbers_doors, room_with_id
from ...journal.pieces import PARTY, Gauge, Item, PieceId
from . import fog, map_changes
from .board import Board, Encounter
from .turn_order import takes_turns


def _encounter(board: Board) -> Encounter:
    if board.encounter is None:
        raise LookupError("no encounter")
    return board.encounter


def _map(board: Board) -> Map:
    if board.map is None:
        raise LookupError("no map")
    return board.map


def _fog(board: Board) -> Fog:
    if board.fog is None:
        raise LookupError("no fog")
    return board.fog


def _session_began(board: Board, event: ev.SessionBegan) -> None:
    board.session = event.session


def _encounter_started(board: Board, event: ev.EncounterStarted) -> None:
    board.session = event.session
    board.encounter = Encounter(event.name, event.number, event.labels, event.options, event.phase, event.secret)
    board.encounter.fog = event.fog
    board.meters = {**event.meters}
    board.pieces = {piece.id: replace(piece) for piece in event.party}
    board.gone, board.choices, board.map, board.fog = {}, {}, None, None


def _encounter_ended(board: Board, event: ev.EncounterEnded) -> None:
    _encounter(board).outcome = event.outcome


def _round_began(board: Board, event: ev.RoundBegan) -> None:
    _encounter(board).round = event.round


def _phase_changed(board: Board, event: ev.PhaseChanged) -> None:
    _encounter(board).phase = event.after


def _time_passed(board: Board, event: ev.TimePassed) -> None:
    _encounter(board).minutes = event.after


def _seated(board: Board, event: ev.Seated) -> None:
    encounter = _encounter(board)
    seats = {key: seat for key, seat in encounter.order.items() if key != event.piece}
    if event.seat:
        seats[board.pieces[event.piece].id] = event.seat
    encounter.order = dict(sorted(seats.items(), key=lambda seated: seated[1].rank))


def _turn_began(board: Board, event: ev.TurnBegan) -> None:
    """During a hidden piece's turn, the players' marker stays where it was.

    If that turn opens a round, the marker goes on to the first piece that they see. So players get a new round with
    its first turn, as they would without the hidden piece, and are not told of that turn again when it really begins.
    """
    encounter = _encounter(board)
    encounter.turn, encounter.place = event.piece, encounter.order[event.piece] if event.piece else None
    before = encounter.known_turn, encounter.known_round
    if event.visibility == "public" and not (event.piece and fog.is_unseen(board.pieces[event.piece], board.fog)):
        _tell_turn(encounter, event.piece)
    elif event.piece and encounter.known_turn and encounter.known_round != encounter.round:
        seen = (p for p in map(board.piece, encounter.order) if not (p.secret or fog.is_unseen(p, board.fog)))
        _tell_turn(encounter, next((piece.id for piece in seen if takes_turns(piece, board)), None))
    encounter.known_turn_moved = (encounter.known_turn, encounter.known_round) != before


def _tell_turn(encounter: Encounter, piece: PieceId | None) -> None:
    encounter.known_turn, encounter.known_round = piece, encounter.round if piece else 0


def _order_cleared(board: Board, event: ev.OrderCleared) -> None:
    encounter = _encounter(board)
    encounter.order, encounter.turn, encounter.place = {}, None, None
    _tell_turn(encounter, None)


def _joined(board: Board, event: ev.Joined) -> None:
    board.gone.pop(event.piece, None)
    board.pieces[event.piece] = replace(event.record)
    board.fog = board.fog and fog.with_new_face(board.fog, event.record)


def _left(board: Board, event: ev.Left) -> None:
    board.gone[event.piece] = board.pieces.pop(event.piece)


def _renamed(board: Board, event: ev.Renamed) -> None:
    piece = board.pieces[event.piece]
    if event.before != event.after:
        piece.former_names += (event.before,)
    piece.name, piece.secret = event.after, event.seen_after is None
    piece.known_as = event.seen_after if event.seen_after and event.seen_after != event.after else event.disguise
    if event.seen_after != event.seen_before:
        board.fog = board.fog and fog.with_new_face(board.fog, piece)
    if event.seen_before is None and not piece.secret:
        # A revealed piece goes last, or its place on the board would tell players how long it had been there.
        board.pieces[piece.id] = board.pieces.pop(piece.id)


def _disclosed(board: Board, event: ev.Disclosed) -> None:
    if event.title_of == "encounter":
        _encounter(board).secret = False
    elif event.title_of == "session" and board.session:
        board.session = replace(board.session, secret=False)


def _pool_changed(board: Board, event: ev.PoolChanged) -> None:
    piece = board.pieces[event.piece]
    piece.pools = pools = piece.pools.copy()
    old = pools[event.pool]
    pools[event.pool] = Gauge(event.after, old.max, old.lasting, old.visibility)


def _meter_moved(board: Board, event: ev.MeterMoved) -> None:
    old = board.meters[event.meter]
    board.meters[event.meter] = Gauge(event.after, old.max, old.lasting, old.visibility)


def _tracked(board: Board, event: ev.Tracked) -> None:
    gauges = board.meters
    if event.piece:
        piece = board.pieces[event.piece]
        piece.pools = gauges = piece.pools.copy()
    if event.name in gauges and gauges[event.name].visibility != event.gauge.visibility:
        del gauges[event.name]  # a revealed pool goes last, or its place would tell players how long it had been there
    gauges[event.name] = event.gauge


def _untracked(board: Board, event: ev.Untracked) -> None:
    gauges = board.meters
    if event.piece:
        piece = board.pieces[event.piece]
        piece.pools = gauges = piece.pools.copy()
    del gauges[event.name]


def _wounds_shown(board: Board, event: ev.WoundsShown) -> None:
    board.pieces[event.piece].wounds = event.wounds


def _state_changed(board: Board, event: ev.StateChanged) -> None:
    board.pieces[event.piece].state = event.after


def _condition_changed(board: Board, event: ev.ConditionChanged) -> None:
    piece = board.pieces[event.piece]
    if piece.secret_conditions or event.secret:
        # A revealed condition goes last, or its place would tell players how long it had been there.
        piece.conditions = _with(piece.conditions, event.condition, False)
        piece.secret_conditions = _with(piece.secret_conditions, event.condition, event.held and event.secret)
    piece.conditions = _with(piece.conditions, event.condition, event.held)


def _timer_set(board: Board, event: ev.TimerSet) -> None:
    piece = board.pieces[event.piece]
    timers = {condition: timer for condition, timer in piece.timers.items() if condition != event.condition}
    piece.timers = {**timers, event.condition: event.timer} if event.timer else timers


def _notice_changed(board: Board, event: ev.NoticeChanged) -> None:
    piece = board.pieces[event.piece]
    piece.noticed_by = _with(piece.noticed_by, event.other, event.noticed)


def _known_changed(board: Board, event: ev.KnownChanged) -> None:
    piece = board.pieces[event.piece]
    if event.state:
        piece.known_by = piece.known_by | dict.fromkeys(event.others, event.state)
    else:
        piece.known_by = {key: state for key, state in piece.known_by.items() if key not in event.others}


def _with(members: tuple[str, ...], member: str, included: bool) -> tuple[str, ...]:
    return (*members, member) if included else tuple([other for other in members if other != member])


def _item_moved(board: Board, event: ev.ItemMoved) -> None:
    if event.other and event.before:
        giver = board.pieces[event.other]
        giver.items = _less(giver.items, event.before)
    if event.piece and event.after:
        board.pieces[event.piece].items += (event.after,)


def _less(items: tuple[Item, ...], taken: Item) -> tuple[Item, ...]:
    """The items without those that are taken. Among items that are alike, the oldest are taken first."""
    owed, left = taken.count, list[Item]()
    for item in items:
        share = min(owed, item.count) if item.is_like(taken) else 0
        owed -= share
        if share < item.count:
            left.append(replace(item, count=item.count - share) if share else item)
    if owed:
        raise LookupError("no such item")
    return tuple(left)


def _choice_changed(board: Board, event: ev.ChoiceChanged) -> None:
    if event.choice:
        board.choices[board.pieces[event.piece].id] = event.choice
    else:
        del board.choices[event.piece]


def _stat_set(board: Board, event: ev.StatSet) -> None:
    piece = board.pieces[event.piece]
    sheet = {**piece.sheets.get(event.sheet, {})}
    if event.after is None:
        sheet.pop(event.stat, None)
    else:
        sheet[event.stat] = event.after
    piece.sheets = {**piece.sheets, event.sheet: sheet}


def _bearing_set(board: Board, event: ev.BearingSet) -> None:
    piece = board.pieces[event.piece]
    piece.bearings = {**piece.bearings, event.other or PARTY: event.bearing}


def _memo_kept(board: Board, event: ev.MemoKept) -> None:
    board.pieces[event.piece].memo = event.memo


def _map_laid(board: Board, event: ev.MapLaid) -> None:
    board.map = event.map


def _walls_built(board: Board, event: ev.WallsBuilt) -> None:
    board.map = replace(_map(board), walls=_map(board).walls + event.walls)


def _door_changed(board: Board, event: ev.DoorChanged) -> None:
    board.map = map_changes.with_door(_map(board), event.after)
    board.fog = board.fog and fog.with_door(board.fog, event, board.map)


def _lock_found(board: Board, event: ev.LockFound) -> None:
    board.map = map_changes.with_door(_map(board), event.door)


def _map_cut(board: Board, event: ev.MapCut) -> None:
    board.map = map_changes.with_cut(_map(board), event)
    if board.fog and renumbers_doors(event):
        board.fog = replace(board.fog, seen_as_wall=renumbered(board.fog.seen_as_wall, event))


def _room_named(board: Board, event: ev.RoomNamed) -> None:
    board.map = map_changes.with_room(_map(board), room_with_id(_map(board), event))


def _area_marked(board: Board, event: ev.AreaMarked) -> None:
    board.map = replace(_map(board), areas=(*_map(board).areas, event.area))


def _moved(board: Board, event: ev.Moved) -> None:
    board.pieces[event.piece].at = event.after


def _route_set(board: Board, event: ev.RouteSet) -> None:
    board.pieces[event.piece].route = event.route


def _route_shown(board: Board, event: ev.RouteShown) -> None:
    board.pieces[event.piece].known_route = event.route


def _fog_fell(board: Board, event: ev.FogFell) -> None:
    board.fog = fog.fallen([board.piece(key) for key in event.others])


def _play_began(board: Board, _: ev.PlayBegan) -> None:
    board.fog = replace(_fog(board), begun=True)


def _fog_lifted(board: Board, _: ev.FogLifted) -> None:
    board.fog, encounter = None, _encounter(board)
    if encounter.turn and not board.piece(encounter.turn).secret:
        _tell_turn(encounter, encounter.turn)


def _sight_changed(board: Board, event: ev.SightChanged) -> None:
    board.fog = fog.with_sight(_fog(board), event, _map(board).width)


def _view_changed(board: Board, event: ev.ViewChanged) -> None:
    board.fog = fog.with_view(_fog(board), event, _map(board).width)


def _sighted(board: Board, event: ev.Sighted) -> None:
    board.fog, encounter = fog.with_sighting(_fog(board), event, board.piece(event.piece)), _encounter(board)
    if event.after in IN_VIEW and encounter.turn == event.piece:
        _tell_turn(encounter, event.piece)


def _sneak_changed(board: Board, event: ev.SneakChanged) -> None:
    board.fog = fog.with_sneaker(_fog(board), event)


Fold = Callable[[Board, Any], None]

FOLDS: dict[type, Fold] = {
    ev.SessionBegan: _session_began,
    ev.EncounterStarted: _encounter_started,
    ev.EncounterEnded: _encounter_ended,
    ev.RoundBegan: _round_began,
    ev.PhaseChanged: _phase_changed,
    ev.TimePassed: _time_passed,
    ev.Seated: _seated,
    ev.TurnBegan: _turn_began,
    ev.OrderCleared: _order_cleared,
    ev.Joined: _joined,
    ev.Left: _left,
    ev.Renamed: _renamed,
    ev.Disclosed: _disclosed,
    ev.PoolChanged: _pool_changed,
    ev.MeterMoved: _meter_moved,
    ev.Tracked: _tracked,
    ev.Untracked: _untracked,
    ev.WoundsShown: _wounds_shown,
    ev.TimerSet: _timer_set,
    ev.StateChanged: _state_changed,
    ev.ConditionChanged: _condition_changed,
    ev.NoticeChanged: _notice_changed,
    ev.KnownChanged: _known_changed,
    ev.ItemMoved: _item_moved,
    ev.ChoiceChanged: _choice_changed,
    ev.StatSet: _stat_set,
    ev.BearingSet: _bearing_set,
    ev.MemoKept: _memo_kept,
    ev.MapLaid: _map_laid,
    ev.WallsBuilt: _walls_built,
    ev.MapCut: _map_cut,
    ev.DoorChanged: _door_changed,
    ev.LockFound: _lock_found,
    ev.RoomNamed: _room_named,
    ev.AreaMarked: _area_marked,
    ev.Moved: _moved,
    ev.RouteSet: _route_set,
    ev.RouteShown: _route_shown,
    ev.FogFell: _fog_fell,
    ev.PlayBegan: _play_began,
    ev.FogLifted: _fog_lifted,
    ev.SightChanged: _sight_changed,
    ev.ViewChanged: _view_changed,
    ev.Sighted: _sighted,
    ev.SneakChanged: _sneak_changed,
}
"""The fold for each type of event that changes the board. Other events only tell the story.

A fold changes the board in place, or raises `LookupError` if the board lacks what the event is about.
"""
