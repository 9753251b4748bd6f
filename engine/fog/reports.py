"""Telling players in words what `reveal` shows of an NPC whom the fog hides, since their board cannot show it."""

from ...journal import events as ev
from ...journal.commands import Command
from ...journal.events import Event
from ...journal.fog import BY_NAME
from ...projections.board.fog import knowledge_of
from ...projections.players.hearsay import in_words
from ...projections.players.view import public_event, seen_as
from .lookout import Lookout

_HOLDINGS = (ev.ConditionChanged, ev.Tracked, ev.ItemMoved)


def names_no_holder(command: Command) -> bool:
    """True if the line names no owner, as in `reveal Ring`.

    Such a line must not tell players the name of an NPC whom they have never met.
    """
    return not command.targets and command.values.keys() == {"thing"}


class Reports:
    """Collects the sentences that one `reveal` line tells players about unseen NPCs."""

    def __init__(self, lookout: Lookout) -> None:
        self._lookout = lookout
        self._named: list[str] = []
        self._nameless: list[str] = []

    def note(self, event: Event) -> None:
        """Word the event if it is about an unseen NPC's possessions. Call this just after the event is folded."""
        board = self._lookout.board
        if not (isinstance(event, _HOLDINGS) and event.piece and event.told and event.visibility == "public"):
            return
        holder = board.piece(event.piece)
        if holder.secret or public_event(event, board):
            return
        if knowledge_of(holder, board.fog) in BY_NAME:
            self._named.append(in_words(event, seen_as(holder), board.labels))
        else:
            self._nameless.append(in_words(event, None, board.labels))

    def tell(self) -> None:
        """Emit the sentences. Players hear of “Someone” only if the line would otherwise tell them nothing."""
        if sentences := self._named if self._lookout.shows_something else self._nameless:
            self._lookout.emit(ev.Reported(tuple(sentences)))
