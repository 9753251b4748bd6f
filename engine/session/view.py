"""The part of the journal that the GM has in view: the present, or an earlier line. Nothing here writes."""

from collections.abc import Sequence
from contextlib import suppress

from ...journal import events as ev
from ...journal.errors import FootfallError
from ...projections.history.timeline import Step
from ..campaign import Campaign
from .vocabulary import Shorthand

STEPS_KEPT = 40
"""How many steps of the story are read at a time, so that a long campaign costs no more than a short one."""

_CHANGE_NOTHING = (ev.Acted, ev.Resolved, ev.Rolled, ev.Compared, ev.MemoKept)


class View:
    """The story and the board in view. `status` describes that board, and `shorthand` reads short lines against it."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._version: int = 0
        self._steps, self._back = list[Step](), 0
        self._must_return = False
        self.head_hash = ""
        """The journal's head hash when it was last read."""
        self.refresh()

    @property
    def story(self) -> list[Step]:
        """The latest steps, up to the one in view."""
        return self._steps[: len(self._steps) - self._back]

    @property
    def timeline(self) -> list[Step]:
        """The latest steps, including those after the one in view."""
        return self._steps[:]

    @property
    def looking_back(self) -> int:
        """How many lines before the present the view is."""
        return self._back

    @property
    def entry(self) -> int:
        """The number of the entry in view."""
        return self.status.entry or 0

    @property
    def changed_pieces(self) -> set[str]:
        """The names of the pieces that the line in view changed."""
        changes = (event for event in self._events if not isinstance(event, _CHANGE_NOTHING))
        return {name for event in changes if (name := getattr(event, "piece", None))}

    @property
    def meter_moved(self) -> bool:
        """Whether the line in view moved a meter."""
        return any(isinstance(event, ev.MeterMoved) for event in self._events)

    @property
    def answers(self) -> dict[str, str]:
        """The pending choice's answers by number. An answer keeps its number when another is not on offer."""
        pending = self.status.pending
        if not pending or self._back:
            return {}
        declared = self.shorthand.lexicon.verbs[self.status.pieces[pending.piece].kind].values()
        every = dict.fromkeys([*(verb.name for verb in declared if verb.answers), *pending.answers])
        return {str(number): answer for number, answer in enumerate(every, 1) if answer in pending.answers}

    def whole(self, typed: str) -> str:
        """Return the whole line that a short line, or the number of an answer, stands for."""
        return self.shorthand.whole(self.answers.get(typed.strip(), typed))

    def refresh(self) -> bool:
        """Catch up with the journal, whoever wrote to it. Returns whether anything had changed."""
        version = self._campaign.version
        if version == self._version and not self._must_return:
            return False
        head_hash = self._campaign.head_hash  # read first, so that it is never newer than what is shown
        viewed = self.entry if self._back and not self._must_return else None
        self._steps = self._latest_steps(self._back + STEPS_KEPT)
        entries = [step.entry for step in reversed(self._steps)]
        self._look(entries.index(viewed) if viewed in entries else 0)
        self._version, self._must_return = version, False
        self.head_hash = head_hash
        return True

    def follow_own_write(self) -> None:
        """Return to the present after a write: now if the journal can be read, or else at the next refresh."""
        self._must_return = True
        with suppress(FootfallError):
            self.refresh()

    def step_back(self, lines: int) -> None:
        """Move back through the timeline, or forwards if `lines` is negative."""
        back = max(self._back + lines, 0)
        if back + STEPS_KEPT // 2 > len(self._steps):
            self._steps = list(self._campaign.log(last=back + 2 * STEPS_KEPT))
        self._look(min(back, max(len(self._steps) - 1, 0)))

    @property
    def _events(self) -> list[ev.Event]:
        return [event for step in self.story[-1:] for event in step.events]

    def _latest_steps(self, count: int) -> list[Step]:
        """Return the latest steps. Usually one line has been added, and those before it need not be told again.

        A line that discloses a secret is the exception, since it changes how an earlier line is marked.
        """
        last_two = list(self._campaign.log(last=2))
        discloses = any(type(event) is ev.Disclosed for step in last_two[-1:] for event in step.events)
        if self._steps and last_two[:-1] == self._steps[-1:] and not discloses:
            return [*self._steps, last_two[-1]][-count:]
        return list(self._campaign.log(last=count))

    def _look(self, back: int) -> None:
        at = self._steps[-1 - back].entry if back else None
        status, board = self._campaign.status(at=at), self._campaign.board(at=at)
        self._back, self.status = back, status
        chooser, turn = status.pending and status.pending.piece, status.encounter and status.encounter.turn
        self.shorthand = Shorthand(board, chooser or turn or _last_actor(self.story))


def _last_actor(story: Sequence[Step]) -> str | None:
    """Name the last piece that acted. This is read from the story, so it stays right after an undo or a switch."""
    for step in reversed(story):
        if any(isinstance(event, ev.EncounterStarted) for event in step.events):
            break
        # A line such as `guards` begins with an event that has no piece. The GM did not name those who act in it.
        deed = next((event for event in step.events if isinstance(event, ev.Acted | ev.Resolved)), None)
        if isinstance(deed, ev.Acted) and deed.piece:
            return deed.piece
    return None
