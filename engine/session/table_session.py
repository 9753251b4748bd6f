"""One open table: what happens for each thing that the GM types or presses. This module draws nothing."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from time import monotonic

from ...journal import database
from ...journal.database import Locked, waiting_for_locks
from ...journal.errors import FootfallError, Refusal
from ...journal.events import Event
from ..campaign import Campaign
from ..play.table_dice import Physical, RollNeeded
from .commands import COMMANDS, Reply, command_in, run_command
from .completion import Candidates
from .reading import Reading, completions, read_line, read_roll
from .replies import Message
from .rolls import LET_FOOTFALL, AskedRoll
from .view import View

_BRIEF_SECONDS = 0.05
"""How long to wait for a lock: long enough for another writer's line, and too short to notice."""


def short_lock_timeout() -> AbstractContextManager[None]:
    """Return a context in which a lock that is not freed almost at once raises `Locked`."""
    return waiting_for_locks(_BRIEF_SECONDS)


def has_waited_in_full(since: float) -> bool:
    return monotonic() - since >= database.LOCK_WAIT_SECONDS


class Waiting:
    """A line that waits for another program's lock.

    It is tried again now and then, so that no keystroke has to wait.
    """

    def __init__(self, typed: str, action: Callable[[], Reply | None]) -> None:
        """The action must have changed nothing if it raises `Locked`."""
        self.typed, self._action = typed, action
        self._since = self._next_try = monotonic()

    def attempt(self) -> "Reply | Waiting | None":
        """Run the action and return its reply, or return this object if the lock is still held."""
        began = monotonic()
        if began < self._next_try:
            return self
        try:
            with short_lock_timeout():
                return self._action()
        except Locked as locked:
            if has_waited_in_full(self._since):
                raise Locked(f"“{self.typed}” was not done: {locked.cause}", locked.hint) from None
        # A reader's lock shows only at the commit, after all the work. So slow work is tried less often.
        ended = monotonic()
        self._next_try = ended + 4 * (ended - began - 4 * _BRIEF_SECONDS)
        return self


class LookingBack(Refusal):
    """A line was entered while an earlier one is in view."""


class TableSession:
    """The logic of a front end. A call that cannot be done raises a `FootfallError`, and changes nothing.

    No call waits for another program's lock. A line that meets one is kept `waiting`, for the front end to `retry`.
    """

    def __init__(self, campaign: Campaign, physical: Physical = "none") -> None:
        self.campaign = campaign
        self.physical: Physical = physical
        self.asked: AskedRoll | None = None
        """The roll that a line is waiting for."""
        self.waiting: Waiting | None = None
        """The line that another program's lock holds up."""
        self.trouble: FootfallError | None = None
        """Why the journal cannot be read, for as long as that lasts."""
        self._locked_since: float | None = None
        self.notices: tuple[str, ...] = ()
        """Warnings about the file. Each stays until `dismiss_notices`, or until the merge that it asks for is done."""
        self._new_notice = False
        self.on_done: Callable[[], None] = lambda: None
        """A callback for the moment when a line is on the disk, before the view catches up. It must not raise."""
        campaign.on_notice = self._keep_notice
        self.view = View(campaign)

    # Acting

    def enter(self, line: str, *, seen: str | None = None, folder: Path | None = None) -> Reply | None:
        """Do what the input line says: give a roll, run a command, or play. A blank line does nothing.

        `seen` is the `view.head_hash` that the GM was looking at, and nothing is written if the journal has moved
        since. A file that the line names is looked for first in `folder`.
        """
        if not self.waiting:
            return self._attempt(Waiting(line, lambda: self._act(line, seen, folder)))
        command = None if self.asked else command_in(self.view.shorthand, line)
        if line.strip() and (not command or COMMANDS[command[0]].uses_journal):
            raise Refusal(f"“{self.waiting.typed}” is still waiting.", "Enter this once it is done, or abandon it.")
        return run_command(self, *command) if command else None

    def retry(self) -> Reply | None:
        """Try the `waiting` line again. Call this now and then, until it answers or raises as `enter` would."""
        return self._attempt(self.waiting) if self.waiting else None

    def press(self, line: str) -> Reply | None:
        """Enter the line that a key or a button stands for. It is never taken for the answer to a roll."""
        return self.asked or self.enter(line)

    def help(self, line: str) -> Reply | None:
        """Show the help for the verb of an unfinished line or, if it has none, the overview."""
        with suppress(Refusal):
            return self.press(f"help {line}")
        return self.press("help")

    def abandon_roll(self) -> Message:
        self.asked = None
        return Message("Abandoned. Nothing was written.")

    def abandon_waiting(self) -> Message:
        waiting, self.waiting = self.waiting, None
        return Message(f"Abandoned “{waiting.typed}”. Nothing was written." if waiting else "No line is waiting.")

    def step_back(self, lines: int) -> None:
        """Move the view back through the timeline, or forwards if `lines` is negative.

        The view stays still while a line waits for a roll or a lock, because that line may be about the entry in view.
        """
        if lines and not (self.asked or self.waiting):
            with short_lock_timeout():
                self.view.step_back(lines)

    def look_at(self, entry: int) -> None:
        """Move the view to an entry of its `timeline`."""
        entries = [step.entry for step in reversed(self.view.timeline)]
        if entry in entries:
            self.step_back(entries.index(entry) - self.view.looking_back)

    def dismiss_notices(self) -> None:
        self.notices = ()

    def poll(self) -> bool:
        """Catch up with the journal, and return whether there is anything new to draw.

        This is cheap, and never raises.
        """
        before = str(self.trouble)
        changed = self._refresh() or self._new_notice or str(self.trouble) != before
        self._new_notice = False
        return changed

    # While a line is being typed

    def read(self, line: str) -> Reading:
        return read_roll(self.asked, line) if self.asked else read_line(self.view, line)

    def completions(self, line: str) -> Candidates:
        with short_lock_timeout():
            return Candidates(len(line), []) if self.asked else completions(self, line)

    @property
    def answers(self) -> dict[str, str]:
        """The pending choice's answers by number, while one can be given."""
        return {} if self.asked or self.waiting else self.view.answers

    def answers_at_once(self, typed: str) -> bool:
        """Whether one typed character answers the pending choice without Enter.

        It does not if it could begin a name.
        """
        return typed in self.answers and typed not in (name[0] for name in self.view.status.pieces)

    def _act(self, line: str, seen: str | None, folder: Path | None) -> Reply | None:
        try:
            with nullcontext() if seen is None else self.campaign.expecting(seen):
                if self.asked:
                    return self._give_roll(self.asked, line)
                if command := command_in(self.view.shorthand, line):
                    return run_command(self, *command)
                return self._play_typed(line, folder) if line.strip() else None
        except Refusal as refusal:
            if not refusal.place:  # show the error against the line as typed, and not its expanded form
                refusal.line = line
            raise

    def _attempt(self, line: Waiting) -> Reply | None:
        self.waiting = None
        reply = line.attempt()
        if isinstance(reply, Waiting):
            self.waiting = reply
            return None
        self.on_done()
        self._refresh()  # the line is saved, so an error here must not be shown as a refusal
        return reply

    def _refresh(self) -> bool:
        """Catch up with the journal, unless a line is waiting: a short line must keep the meaning that it had when
        entered.
        """
        if self.waiting:
            return False
        try:
            with short_lock_timeout():
                changed = self.view.refresh()
        except Locked as locked:
            self._locked_since = self._locked_since or monotonic()
            self.trouble = locked if has_waited_in_full(self._locked_since) else None
        except FootfallError as error:
            self.trouble, self._locked_since = error, None
        else:
            self.trouble = self._locked_since = None
            return changed
        return False

    def _play_typed(self, typed: str, folder: Path | None) -> Reply:
        if self.view.looking_back:
            hint = "`branch` forks a what-if here, and `amend` corrects this line."
            raise LookingBack(f"You are looking back at #{self.view.entry}.", hint)
        return self._play(typed, self.view.whole(typed), self.physical, (), folder)

    def _give_roll(self, asked: AskedRoll, answer: str) -> Reply:
        if answer.strip().lower() == LET_FOOTFALL:
            return self._play(asked.typed, asked.line, "none", asked.needed.rolls)
        return self._play(asked.typed, f"{asked.line} {asked.key_for(answer)}", self.physical, asked.needed.rolls)

    def _play(
        self, typed: str, line: str, physical: Physical, rolls: Iterable[Event], folder: Path | None = None
    ) -> Reply:
        try:
            step = self.campaign.do(line, physical=physical, rolls=rolls, folder=folder)
        except RollNeeded as needed:
            self.asked = AskedRoll(typed, line, needed)
            return self.asked
        self.asked = None
        return step

    def _keep_notice(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices, self._new_notice = (*self.notices, notice), True
