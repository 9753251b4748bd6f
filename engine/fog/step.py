"""One line under fog. Its rule's events are kept as they are, and the fog's are put between them.

    rule   Acted ─ DoorChanged ─┐                                                      ┌─ Rolled
    fog                         └─ SightChanged ─ ViewChanged ─ DoorSeenChanging ─ Sighted

An event about an NPC reaches players only if the NPC is in view at that point, so the order carries the meaning.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.events import Event
from ...journal.fog import BY_NAME
from ...journal.maps import Door, Square
from ...journal.pieces import Piece, PieceId, is_out_of_action
from ...projections.board import Board
from ...projections.board.fog import knowledge_of
from ...projections.board.grid.masks import mask_of_strips, unpacked
from ...projections.board.grid.visible_walls import beside
from ...projections.history.namings import is_visit
from ...projections.players.map import SOLID, public_door
from ..geometry import terrain_of
from .cues import actors_of, attacker_in, begins_play, in_groups, is_by_a_pc, noticers, slips_away
from .lookout import Lookout
from .reports import Reports, names_no_holder
from .senses import SeenSquares, posts_of
from .sightings import Sightings, path_of

_CAN_CHANGE_SENSES = (ev.Joined, ev.Left, ev.Renamed, ev.ConditionChanged, ev.StateChanged)


def under_fog(board: Board, command: Command, events: Sequence[Event], hearing: int, sneaks: bool) -> list[Event]:
    """An NPC who attacks from out of sight is glimpsed, and stays in view until the next line that players get.

    If it went on a hidden line, its going would tell players of that line. Whether players get a line, and who attacks
    in it, is known only at its end, so a line that changes who is glimpsed is gone through a second time.
    """
    sightings = board.fog.sightings if board.fog else {}
    glimpsed = {key for key, sighting in sightings.items() if sighting.how == "glimpsed"}
    step = _Step(board, command, events, hearing, glimpsed)
    step.run(sneaks)
    if step.attackers - glimpsed or (glimpsed and step.lookout.shows_something):
        step = _Step(board, command, events, hearing, step.attackers)
        step.run(sneaks)
    return step.lookout.events


class _Step:
    def __init__(
        self, board: Board, command: Command, events: Sequence[Event], hearing: int, glimpsed: Collection[PieceId]
    ) -> None:
        self._before, self._board, self._command, self._events = board, board.copy(), command, events
        self.lookout = Lookout(self._board)
        self.attackers: set[PieceId] = set()
        self._sightings = Sightings(self.lookout, hearing, glimpsed)
        self._reports = Reports(self.lookout) if command.verb == "reveal" else None
        self._by_a_pc = is_by_a_pc(board, command) and not command.secret
        self._plan_changed = False
        self._sight_until: defaultdict[PieceId, dict[int, SeenSquares]] = defaultdict(dict)
        """For each NPC that is about to move, and each door that it opens on its way: what the party saw until then."""

    def run(self, sneaks: bool) -> None:
        self._open(sneaks)
        for place, event in enumerate(self._events):
            if self._board.fog is None:
                self.lookout.emit(event)
                continue
            if self._board.fog.begun and (attacker := attacker_in(event, self._board)):
                self.attackers.add(attacker.id)
                self._sightings.glimpse(attacker)
            self._take(place, event)
        if self._board.fog:
            self._close()

    def _open(self, sneaks: bool) -> None:
        lookout, sightings, command = self.lookout, self._sightings, self._command
        for actor in actors_of(self._board, command) if sneaks else ():
            if actor.kind == "npc":
                sightings.set_sneaking(actor, not noticers(actor, self._events))
        if not lookout.fog.begun and begins_play(self._board, command, self._events):
            lookout.emit(ev.PlayBegan(visibility="gm"))
            lookout.look()
            sightings.settle_all()
        elif any(sighting.how == "glimpsed" for sighting in lookout.fog.sightings.values()):
            sightings.settle_all()
        goals = (place.piece for place in command.places.values() if place.piece)
        for key in (*command.targets, *goals) if self._by_a_pc else ():
            if (target := self._board.pieces[key]).kind == "npc" and key not in in_groups(command):
                sightings.name(target, told=False)

    def _close(self) -> None:
        """Finish the line. Changed walls are looked at only now, since putting in a secret door first cuts a gap."""
        tokens = {key for key in self._sightings.glimpsed if self._board.piece(key).kind == "token"}
        self._sightings.glimpsed -= tokens
        if self._plan_changed:
            self.lookout.look(afresh=True)
        if self._plan_changed or tokens:
            self._sightings.settle_all()
        if self._reports:
            self._reports.tell()

    def _take(self, place: int, event: Event) -> None:
        match event:
            case ev.Moved():
                self._move(event)
            case ev.DoorChanged(Door() as before, after) if before.is_same(after) and not after.secret:
                self.lookout.emit(event)
                if before.secret:
                    self._find_door(before, after)
                elif before.closed != after.closed:
                    self._swing_door(before, after, self._opener(place, after.id))
                elif self._by_a_pc:
                    self.lookout.uncover(0, after)
            case ev.Uncovered():
                self.lookout.emit(event)
                self._uncover(event)
            case _:
                self._introduce(event)
                laid = self._board.map
                self.lookout.emit(event)
                self._plan_changed |= self._board.map is not laid
                self._follow_piece(event)
                if self._reports:
                    self._reports.note(event)

    # Moves and doors

    def _move(self, move: ev.Moved) -> None:
        lookout, piece = self.lookout, self._board.pieces[move.piece]
        if move.visibility == "gm":  # this is the first leg of a move, and a later event tells players the whole of it
            lookout.events.append(move)
        elif piece.secret:
            lookout.emit(move)
        elif piece.kind == "pc":
            # The map comes first, so that the move can be told with the name of the room that it ends in.
            piece.at = move.after
            way = move.way if piece.id in lookout.posts else ()
            seen = lookout.look(passing=way)
            lookout.emit(move)
            self._sightings.pass_by(way, seen)
        else:
            self._sightings.follow(move, self._sights_along(move))

    def _sights_along(self, move: ev.Moved) -> list[SeenSquares]:
        """What the party saw at each square of a move.

        The events open every door on the way before the move, but the party sees past each door only once the mover
        reaches it.
        """
        sights, until = list[SeenSquares](), self._sight_until.pop(move.piece, {})
        for a, b in pairwise(path_of(move)):
            for door in self._doors_between(a, b) if until else ():
                until.pop(door, None)
            sights.append(next(iter(until.values()), self.lookout.sight))
        return [*sights, self.lookout.sight]

    def _doors_between(self, a: Square | None, b: Square | None) -> tuple[int, ...]:
        return terrain_of(self.lookout.map).doors_crossed(a, b) if a and b else ()

    def _opener(self, place: int, door: int) -> Piece | None:
        """The piece whose move opens this door, or None if it opens for another reason."""
        move = next((event for event in self._events[place:] if not isinstance(event, ev.DoorChanged)), None)
        if isinstance(move, ev.Moved) and any(door in self._doors_between(*step) for step in pairwise(path_of(move))):
            return self._board.pieces[move.piece]
        return None

    def _swing_door(self, before: Door, after: Door, opener: Piece | None) -> None:
        lookout = self.lookout
        sight, known = lookout.sight, {door.bounds: door for door in lookout.fog.doors}.get(before.bounds)
        if opener and opener.kind == "npc" and not opener.secret:
            self._sight_until[opener.id][after.id] = sight
        if not after.window:
            lookout.look(again=lookout.facing(after))
        is_handled = opener is not None and opener.id in lookout.posts
        lookout.uncover(beside(after, lookout.map) & (sight.mask | lookout.sight.mask), after if is_handled else None)
        now = next((door for door in lookout.fog.doors if door.bounds == after.bounds), None)
        was = public_door(before) if is_handled else known
        if was and now and (was.closed, now.closed) == (before.closed, after.closed):
            lookout.emit(ev.DoorSeenChanging(was, now, told=False))
        if lookout.sight != sight:
            self._sightings.settle_all(besides=self._sight_until)

    def _find_door(self, before: Door, after: Door) -> None:
        """Players are told of a secret door that comes to light, wherever it is."""
        lookout, fog = self.lookout, self.lookout.fog
        floor = unpacked(fog.known) & ~unpacked(fog.ground.get(SOLID, b""))
        lookout.emit(ev.DoorSeenChanging(public_door(before), public_door(after), told=False))
        lookout.uncover(beside(after, lookout.map) & floor, after)
        lookout.look(again=lookout.facing(after))
        self._sightings.settle_all()

    # Pieces, and what the GM uncovers

    def _uncover(self, event: ev.Uncovered) -> None:
        lookout = self.lookout
        if event.piece:
            self._show(self._board.pieces[event.piece])
        elif event.room:
            room = next(room for room in lookout.map.rooms if room.name == event.room)
            lookout.emit(ev.RoomUncovered(room.name))
            lookout.uncover(mask_of_strips(room.squares, lookout.map.width))
        else:
            lookout.emit(ev.FogLifted())

    def _show(self, piece: Piece) -> None:
        """Show players a token, or give them the name of an NPC, as `reveal` does."""
        self._sightings.set_sneaking(piece, False)
        self._sightings.settle(piece)
        if piece.kind == "token":
            self._sightings.glimpse(piece)
        else:
            self._sightings.name(piece)

    def _introduce(self, event: Event) -> None:
        """Just before an event, tell players of any piece that they must know of for it to make sense.

        If the event takes away a piece that they only hear or know by name, they lose that piece first.
        """
        sightings, pieces, fog = self._sightings, self._board.pieces, self.lookout.fog
        piece = pieces.get(getattr(event, "piece", None) or "")
        if event.visibility != "public" or piece is None or piece.secret:
            return
        if isinstance(event, ev.Acted) and piece.kind == "pc":
            for other in (pieces[key] for key in event.others if not pieces[key].secret):
                if other.kind == "token":
                    sightings.glimpse(other)
                elif other.id not in in_groups(self._command):
                    sightings.name(other, told=False)
        elif isinstance(event, ev.NoticeChanged) and event.noticed and piece.kind == "npc":
            self._show(piece)
        elif piece.kind == "token" and self._by_a_pc:
            if piece.at is None or knowledge_of(piece, fog) == "remembered":
                sightings.glimpse(piece)
        elif self._command.verb == "reveal" and piece.kind == "npc":
            # Players who never met the NPC are not told that its disguise is dropped.
            is_met = piece.id in fog.sightings or piece.id not in self._before.pieces
            if is_met or not (isinstance(event, ev.Renamed) or names_no_holder(self._command)):
                sightings.name(piece, told=False)
        elif knowledge_of(piece, fog) in BY_NAME and slips_away(event):
            sightings.know(piece, "lost" if knowledge_of(piece, fog) == "heard" else None)

    def _follow_piece(self, event: Event) -> None:
        if not isinstance(event, _CAN_CHANGE_SENSES):
            return
        lookout, sightings, piece = self.lookout, self._sightings, self._board.piece(event.piece)
        if piece.kind == "pc":
            if piece.id in lookout.fog.sightings:  # the piece was an NPC, and has come back as one of the party
                sightings.know(piece, None, told=False)
            if lookout.fog.begun and posts_of(self._board) != lookout.posts:
                lookout.look()
                sightings.settle_all()
        elif isinstance(event, ev.Left):
            if is_visit(event) and knowledge_of(piece, lookout.fog) == "named":
                sightings.know(piece, "lost", told=False)
            if knowledge_of(piece, lookout.fog) not in (None, "lost", "remembered"):
                sightings.know(piece, None, told=False)
        elif isinstance(event, ev.Renamed) and self._command.verb == "reveal" and not piece.secret:
            self._show(piece)
        else:
            if is_out_of_action(piece, self._board.labels):
                sightings.set_sneaking(piece, False)
            sightings.settle(piece)
