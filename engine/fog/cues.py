"""What a line means for the fog, apart from where the pieces stand: read from its command and its events."""

from collections.abc import Sequence

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.events import Event
from ...journal.pieces import Piece, PieceId
from ...projections.board import Board

BEGINNINGS = ("begin", "guards", "round", "next")


def begins_play(board: Board, command: Command, events: Sequence[Event]) -> bool:
    """Putting a PC on a square is still setting up. A PC's move is a verb of the rules."""
    if command.verb in BEGINNINGS:
        return True
    opens = (isinstance(event, ev.DoorChanged | ev.LockFound) for event in events)
    return is_by_a_pc(board, command) and bool(command.rules or (command.verb == "open" and any(opens)))


def is_by_a_pc(board: Board, command: Command) -> bool:
    return any(actor.kind == "pc" and not actor.secret for actor in actors_of(board, command))


def actors_of(board: Board, command: Command) -> list[Piece]:
    return [board.pieces[key] for key in command.actors or [command.actor] if key in board.pieces]


def in_groups(command: Command) -> set[PieceId]:
    """A word such as `npcs` names nobody. If it did, one line would tell players of every guard in the house."""
    return {key for group in command.groups for key in group.members}


def slips_away(event: Event) -> bool:
    """Whether its piece leaves, or takes a new disguise. Players who only have its name cannot know of either."""
    if isinstance(event, ev.Renamed):
        return event.seen_after not in (event.seen_before, event.after)
    return isinstance(event, ev.Left)


def noticers(npc: Piece, events: Sequence[Event]) -> set[PieceId]:
    """Those who have noticed an NPC once the line is over."""
    found = dict.fromkeys(npc.noticed_by, True)
    found |= {e.other: e.noticed for e in events if isinstance(e, ev.NoticeChanged) and e.piece == npc.id}
    return {key for key, noticed in found.items() if noticed}


def attacker_in(event: Event, board: Board) -> Piece | None:
    """The NPC, if the event is one that an NPC openly does to a PC. A deed with a link, such as "for", is no attack."""
    if not (isinstance(event, ev.Acted) and event.piece and not event.link and event.visibility == "public"):
        return None
    actor, victims = board.pieces[event.piece], map(board.piece, event.others)
    return actor if actor.kind == "npc" and any(pc.kind == "pc" and not pc.secret for pc in victims) else None
