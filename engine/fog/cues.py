"""What a line means for the fog, apart from where the pieces stand: read from its command and its events."""

from collections.abc import Sequence

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.events import Event
from ...journal.pieces import Piece, PieceId
from ...projections.board import Board

BEGINNINGS = ("begin", "guards", "round", "next")


def begins_play(board: Board, command: Command, events: Sequence[Event]) -> bool:
    """Whether the line ends the setting up of a map. A PC's move does, but placing a PC on a square does not."""
    if command.verb in BEGINNINGS:
        return True
    opens = (isinstance(event, ev.DoorChanged | ev.LockFound) for event in events)
    return is_by_a_pc(board, command) and bool(command.rules or (command.verb == "open" and any(opens)))


def is_by_a_pc(board: Board, command: Command) -> bool:
    return any(actor.kind == "pc" and not actor.secret for actor in actors_of(board, command))


def actors_of(board: Board, command: Command) -> list[Piece]:
    return [board.pieces[key] for key in command.actors or [command.actor] if key in board.pieces]


def in_groups(command: Command) -> set[PieceId]:
    """The pieces that the line includes through a group word, such as `npcs`.

    Players are not given their names, or one line would tell them of every guard in the house.
    """
    return {key for group in command.groups for key in group.members}


def slips_away(event: Event) -> bool:
    """Whether the event's piece leaves or takes a new disguise. Players who know only its name learn of neither."""
    if isinstance(event, ev.Renamed):
        return event.seen_after not in (event.seen_before, event.after)
    return isinstance(event, ev.Left)


def noticers(npc: Piece, events: Sequence[Event]) -> set[PieceId]:
    """The ids of the PCs who have noticed an NPC, once these events are over."""
    found = dict.fromkeys(npc.noticed_by, True)
    found |= {e.other: e.noticed for e in events if isinstance(e, ev.NoticeChanged) and e.piece == npc.id}
    return {key for key, noticed in found.items() if noticed}


def attacker_in(event: Event, board: Board) -> Piece | None:
    """The NPC who attacks a PC in this event, if one does.

    An attack is any public action that has a PC as its direct object. "Searches for Vex" has a link word, so it is
    none.
    """
    if not (isinstance(event, ev.Acted) and event.piece and not event.link and event.visibility == "public"):
        return None
    actor, victims = board.pieces[event.piece], map(board.piece, event.others)
    return actor if actor.kind == "npc" and any(pc.kind == "pc" and not pc.secret for pc in victims) else None
