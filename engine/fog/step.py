"""One line under fog. Its rule's events are kept as they are, and the fog's are put between them.

    rule   Acted ─ DoorChanged ──────────────────────────────────── Moved
    fog                        ╲ DoorSeenChanging ─ ViewChanged ─ Sighted ╱

An event about an NPC reaches players only if the NPC is in view at that point, so the order carries the meaning.
"""

from collections.abc import Collection, Sequence

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.events import Event
from ...journal.maps import Door
from ...journal.pieces import Piece, PieceId, is_out_of_action
from ...projections.board import Board
from ...projections.fog import knowledge_of
from ...projections.grid.masks import strips_in, unpacked
from ...projections.grid.strips import squares_of
from ...projections.players_map import SOLID, public_door
from .cues import Spotting, actors_of, begins_play, in_groups, is_by_a_pc, noticers
from .lookout import Lookout
from .plan import beside
from .senses import is_watching, posts_of

_CAN_CHANGE_SENSES = (ev.Joined, ev.Left, ev.Renamed, ev.ConditionChanged, ev.StateChanged)


def under_fog(board: Board, command: Command, events: Sequence[Event], hearing: int, sneaks: bool) -> list[Event]:
    """One who was glimpsed stays in view until a line that players get, or its going would tell of a hidden line."""
    sightings = board.fog.sightings if board.fog else {}
    glimpsed = {key for key, sighting in sightings.items() if sighting.how == "glimpsed"}
    step = _Step(board, command, events, hearing, sneaks, glimpsed)
    if step.spotters - glimpsed or (glimpsed and step.lookout.shows_something):
        step = _Step(board, command, events, hearing, sneaks, step.spotters)
    return step.lookout.events


class _Step:
    def __init__(
        self,
        board: Board,
        command: Command,
        events: Sequence[Event],
        hearing: int,
        sneaks: bool,
        glimpsed: Collection[PieceId],
    ) -> None:
        self.lookout = Lookout(board.copy(), hearing, glimpsed)
        self.spotters: set[PieceId] = set()
        self._before, self._board, self._command = board, self.lookout.board, command
        self._by_a_pc = is_by_a_pc(board, command) and not command.secret
        self._plan_changed = self._door_moved = False
        self._open(events, sneaks)
        spotting = Spotting(command, events, hearing)
        for place, event in enumerate(events):
            if self._board.fog is None:
                self.lookout.emit(event)
                continue
            if self._board.fog.begun and (spotter := spotting.spotter(place, self._board)):
                self.spotters.add(spotter.id)
                self.lookout.glimpse(spotter)
            self._take(event)
        if self._board.fog:
            self._close()

    def _open(self, events: Sequence[Event], sneaks: bool) -> None:
        lookout, pieces = self.lookout, self._board.pieces
        for actor in actors_of(self._board, self._command) if sneaks else ():
            if actor.kind == "npc":
                lookout.set_sneaking(actor, not noticers(actor, events))
        if not lookout.fog.begun and begins_play(self._board, self._command, events):
            lookout.emit(ev.PlayBegan(visibility="gm"))
            lookout.look()
            lookout.settle_all()
        elif any(sighting.how == "glimpsed" for sighting in lookout.fog.sightings.values()):
            lookout.settle_all()
        for key in self._command.targets if self._by_a_pc else ():
            if pieces[key].kind == "npc" and key not in in_groups(self._command):
                lookout.name(pieces[key], told=False)

    def _close(self) -> None:
        """A wall is looked at only now, since a line that puts a secret door in one first cuts a gap."""
        lookout = self.lookout
        tokens = {key for key in lookout.glimpsed if self._board.piece(key).kind == "token"}
        lookout.glimpsed -= tokens
        if lookout.posts and (self._plan_changed or self._door_moved):
            lookout.look(afresh=self._plan_changed)
            lookout.settle_all()
        elif tokens:
            lookout.settle_all()

    def _take(self, event: Event) -> None:
        match event:
            case ev.Moved():
                self._move(event)
            case ev.DoorChanged(_, Door() as before, after) if before.is_same(after) and not after.secret:
                self.lookout.emit(event)
                (self._find_door if before.secret else self._swing_door)(before, after)
            case ev.Uncovered():
                self.lookout.emit(event)
                self._uncover(event)
            case _:
                self._introduce(event)
                laid = self._board.map
                self.lookout.emit(event)
                self._plan_changed |= self._board.map is not laid
                self._follow_piece(event)

    def _move(self, move: ev.Moved) -> None:
        lookout, piece = self.lookout, self._board.pieces[move.piece]
        if move.visibility == "gm":  # a first leg, which a later event tells as part of the whole move
            lookout.events.append(move)
        elif piece.secret or not lookout.fog.begun:
            lookout.emit(move)
        elif piece.kind != "pc":
            lookout.follow_other(move)
        elif is_watching(piece, self._board):
            lookout.follow_pc(move)
            lookout.settle_all()
        else:
            lookout.emit(move)

    def _swing_door(self, before: Door, after: Door) -> None:
        """One far from all that is seen is left to the end of the line, so a turn of many guards costs one look."""
        lookout = self.lookout
        if not lookout.is_near_sight(after):
            self._door_moved |= before.closed != after.closed and not after.window
            return
        was, now, was_known = public_door(before), public_door(after), lookout.fog.doors
        lookout.look(again=beside(after))
        self._door_moved = False
        if was != now and was in was_known and now in lookout.fog.doors:
            lookout.emit(ev.DoorSeenChanging(was, now, told=False))
        lookout.settle_all()

    def _find_door(self, before: Door, after: Door) -> None:
        """Players are told of a secret door that comes to light, wherever it is."""
        lookout, fog = self.lookout, self.lookout.fog
        floor = unpacked(fog.known) & ~unpacked(fog.ground.get(SOLID, b""))
        lookout.emit(ev.DoorSeenChanging(public_door(before), public_door(after), told=False))
        lookout.uncover(beside(after).intersection(squares_of(strips_in(floor, lookout.map.width))), [after])
        lookout.look()
        lookout.settle_all()

    def _uncover(self, event: ev.Uncovered) -> None:
        lookout = self.lookout
        if event.piece:
            self._show(self._board.pieces[event.piece])
        elif event.room:
            room = next(room for room in lookout.map.rooms if room.name == event.room)
            lookout.emit(ev.RoomUncovered(room.name))
            lookout.uncover(set(squares_of(room.squares)))
        else:
            lookout.emit(ev.FogLifted())

    def _show(self, piece: Piece) -> None:
        """What `reveal` does for a piece."""
        self.lookout.set_sneaking(piece, False)
        self.lookout.settle(piece)
        if piece.kind == "token":
            self.lookout.glimpse(piece)
        else:
            self.lookout.name(piece)

    def _introduce(self, event: Event) -> None:
        """Before an event, make known those without whom players could not be told it."""
        if event.visibility != "public":
            return
        lookout, pieces = self.lookout, self._board.pieces
        piece = pieces.get(getattr(event, "piece", None) or "")
        if piece is None or piece.secret:
            return
        if isinstance(event, ev.Acted) and piece.kind == "pc":
            for other in (pieces[key] for key in event.others if not pieces[key].secret):
                if other.kind == "token":
                    lookout.glimpse(other)
                elif other.id not in in_groups(self._command):
                    lookout.name(other, told=False)
        elif isinstance(event, ev.NoticeChanged) and event.noticed and piece.kind == "npc":
            self._show(piece)
        elif piece.kind == "token" and self._by_a_pc:
            if piece.at is None or knowledge_of(piece, lookout.fog) == "remembered":
                lookout.glimpse(piece)
        elif self._command.verb == "reveal" and piece.kind == "npc":
            # A disguise that players never met needs no dropping.
            is_met = piece.id in lookout.fog.sightings or piece.id not in self._before.pieces
            if is_met or not isinstance(event, ev.Renamed):
                lookout.name(piece, told=False)

    def _follow_piece(self, event: Event) -> None:
        if not isinstance(event, _CAN_CHANGE_SENSES):
            return
        lookout, piece = self.lookout, self._board.piece(event.piece)
        if piece.kind == "pc":
            if lookout.fog.begun and posts_of(self._board) != lookout.posts:
                lookout.look()
                lookout.settle_all()
        elif isinstance(event, ev.Left):
            if knowledge_of(piece, lookout.fog) not in (None, "lost", "remembered"):
                lookout.know(piece, None, told=False)
        elif isinstance(event, ev.Renamed) and self._command.verb == "reveal" and not piece.secret:
            self._show(piece)
        else:
            if is_out_of_action(piece, self._board.labels):
                lookout.set_sneaking(piece, False)
            lookout.settle(piece)
