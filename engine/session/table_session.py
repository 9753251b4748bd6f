"""One open table: what each thing that the GM types or presses does. It draws nothing."""

from collections.abc import Iterable
from contextlib import suppress

from ...journal.errors import FootfallError, Refusal
from ...journal.events import Event
from ..campaign import Campaign
from ..play.table_dice import Physical, RollNeeded
from .commands import Reply, command_in, run_command
from .completion import Candidates
from .reading import Reading, completions, read_line, read_roll
from .replies import Message
from .rolls import LET_FOOTFALL, AskedRoll
from .view import View


class LookingBack(Refusal):
    """A line was entered while an earlier one is in view."""


class TableSession:
    """All that a front end needs. What cannot be done raises a `FootfallError`, and changes nothing."""

    def __init__(self, campaign: Campaign, physical: Physical = "none") -> None:
        self.campaign = campaign
        self.physical: Physical = physical
        self.asked: AskedRoll | None = None
        """The roll that a line is waiting for."""
        self.notices: tuple[str, ...] = ()
        """What the GM must know about the file. Each stays until `dismiss_notices`."""
        self._new_notice = False
        campaign.on_notice = self._keep_notice
        self.view = View(campaign)

    # Acting

    def enter(self, line: str) -> Reply | None:
        """Do what the input line says: give a roll, run a command, or play. A blank line does nothing."""
        try:
            if self.asked:
                reply = self._give_roll(self.asked, line)
            elif command := command_in(self.view.shorthand, line):
                reply = run_command(self, *command)
            else:
                reply = self._play_typed(line) if line.strip() else None
        except Refusal as refusal:
            if not refusal.place:  # the fault is to be found in the line as typed, and not as it was made whole
                refusal.line = line
            raise
        with suppress(FootfallError):  # the line is done, so it must not look refused; the next poll reports this
            self.view.refresh()
        return reply

    def press(self, line: str) -> Reply | None:
        """For a key or a button that stands for a line. It is never taken for the answer to a roll."""
        return self.asked or self.enter(line)

    def help(self, line: str) -> Reply | None:
        """For the verb of a line as far as it goes, or else the overview."""
        with suppress(Refusal):
            return self.press(f"help {line}")
        return self.press("help")

    def abandon_roll(self) -> Message:
        self.asked = None
        return Message("Abandoned. Nothing was written.")

    def dismiss_notices(self) -> None:
        self.notices = ()

    def poll(self) -> bool:
        """Catch up with the journal. Returns whether there is anything new to draw. It is cheap to call often."""
        changed = self.view.refresh() or self._new_notice
        self._new_notice = False
        return changed

    # While a line is being typed

    def read(self, line: str) -> Reading:
        return read_roll(self.asked, line) if self.asked else read_line(self.view, line)

    def completions(self, line: str) -> Candidates:
        return Candidates(len(line), []) if self.asked else completions(self, line)

    @property
    def answers(self) -> dict[str, str]:
        """The pending choice's answers by number, while one can be given."""
        return {} if self.asked else self.view.answers

    def answers_at_once(self, typed: str) -> bool:
        """Whether a first character answers the choice by itself. Never one that could be the start of a name."""
        return typed in self.answers and typed not in (name[0] for name in self.view.status.pieces)

    def _play_typed(self, typed: str) -> Reply:
        if self.view.looking_back:
            hint = "`branch` forks a what-if here, and `amend` corrects this line."
            raise LookingBack(f"You are looking back at #{self.view.entry}.", hint)
        return self._play(typed, self.view.whole(typed), self.physical, ())

    def _give_roll(self, asked: AskedRoll, answer: str) -> Reply:
        if answer.strip().lower() == LET_FOOTFALL:
            return self._play(asked.typed, asked.line, "none", asked.needed.rolls)
        return self._play(asked.typed, f"{asked.line} {asked.key_for(answer)}", self.physical, asked.needed.rolls)

    def _play(self, typed: str, line: str, physical: Physical, rolls: Iterable[Event]) -> Reply:
        try:
            step = self.campaign.do(line, physical=physical, rolls=rolls)
        except RollNeeded as needed:
            self.asked = AskedRoll(typed, line, needed)
            return self.asked
        self.asked = None
        return step

    def _keep_notice(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices, self._new_notice = (*self.notices, notice), True
