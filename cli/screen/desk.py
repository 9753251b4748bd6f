"""What the GM has before them, and what each line and key does to it. It draws nothing."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from rich.console import RenderableType
from rich.text import Text

from ...engine import Campaign, FootfallError, Refusal, RollNeeded, Step
from ...engine.play.table_dice import Physical
from ...engine.session import Shorthand
from ...journal import events as ev
from ..output import error_lines
from .rolls import LET_FOOTFALL, AskedRoll

STEPS_KEPT = 40
"""How much of the story is read at a time, so that a long campaign costs no more than a short one."""


class Desk:
    def __init__(self, campaign: Campaign, physical: Physical = "none") -> None:
        self.campaign = campaign
        self.physical: Physical = physical
        self.asked: AskedRoll | None = None
        self.notice: list[Text] = []
        """A short answer, shown above the input."""
        self.reply: Sequence[RenderableType] = ()
        """A long one, shown in place of the board."""
        self.fault: Refusal | None = None
        self.leaving = False
        self._version, self._steps, self._back = 0, list[Step](), 0
        self.refresh()

    @property
    def story(self) -> list[Step]:
        """The latest steps, up to the one in view."""
        return self._steps[: len(self._steps) - self._back]

    @property
    def looking_back(self) -> int:
        """By how many lines."""
        return self._back

    @property
    def entry(self) -> int:
        """The one in view."""
        return self.status.entry or 0

    @property
    def answers(self) -> dict[str, str]:
        """The pending choice's answers by key. An answer keeps its key when another is not on offer."""
        pending = self.status.pending
        if not pending or self.asked or self._back:
            return {}
        declared = self.shorthand.lexicon.verbs[self.status.pieces[pending.piece].kind].values()
        every = dict.fromkeys([*(verb.name for verb in declared if verb.answers), *pending.answers])
        return {str(key): answer for key, answer in enumerate(every, 1) if answer in pending.answers}

    def attempt(self, action: Callable[[], object]) -> bool:
        """Clear the last answer and do something. What goes wrong becomes the notice."""
        self.notice, self.reply, self.fault = [], (), None
        try:
            action()
        except FootfallError as error:
            self.report(error)
            return False
        return True

    def report(self, error: FootfallError) -> None:
        """The input shows the line and the word at fault, so the notice does not repeat them."""
        in_the_input = isinstance(error, Refusal) and not error.place
        self.fault = error if isinstance(error, Refusal) and in_the_input else None
        self.notice = error_lines(FootfallError(error.cause, error.hint) if in_the_input else error)

    def refresh(self) -> bool:
        """Catch up with the journal, whoever wrote to it. Returns whether anything had changed."""
        version = self.campaign.version
        if version == self._version:
            return False
        viewed = self.entry if self._back else None
        self._steps = list(self.campaign.log(last=self._back + STEPS_KEPT))
        entries = [step.entry for step in reversed(self._steps)]
        self._view(entries.index(viewed) if viewed in entries else 0)
        self._version = version
        return True

    def step_back(self, lines: int) -> None:
        """Through the timeline, or forwards if negative. Nothing is written."""
        back = max(self._back + lines, 0)
        if back + STEPS_KEPT // 2 > len(self._steps):
            self._steps = list(self.campaign.log(last=back + 2 * STEPS_KEPT))
        self._view(min(back, max(len(self._steps) - 1, 0)))

    def to_the_present(self) -> None:
        self.step_back(-self._back)

    def play(self, typed: str) -> None:
        if self._back:
            hint = "`branch` forks a what-if here, `amend` corrects this line, and Esc returns to the present."
            raise Refusal(f"You are looking back at #{self.entry}.", hint)
        answer = self.answers.get(typed.strip())
        self._play(typed, self.shorthand.whole(answer or typed), self.physical, ())

    def give_roll(self, asked: AskedRoll, answer: str) -> None:
        if answer.strip().lower() == LET_FOOTFALL:
            self._play(asked.typed, asked.line, "none", asked.needed.rolls)
        else:
            self._play(asked.typed, f"{asked.line} {asked.key_for(answer)}", self.physical, asked.needed.rolls)

    def _play(self, typed: str, line: str, physical: Physical, rolls: Iterable[ev.Event]) -> None:
        try:
            self.campaign.do(line, physical=physical, rolls=rolls)
        except RollNeeded as needed:
            self.asked = AskedRoll(typed, line, needed)
        else:
            self.asked = None
            with suppress(FootfallError):  # the line is played, so it must not look refused; the next poll reports this
                self.refresh()

    def _view(self, back: int) -> None:
        at = self._steps[-1 - back].entry if back else None
        status, board = self.campaign.status(at=at), self.campaign.board(at=at)
        self._back, self.status = back, status
        self.shorthand = Shorthand(board, status.pending.piece if status.pending else _last_actor(self.story))


def _last_actor(story: Sequence[Step]) -> str | None:
    """It is read from the story, so it stays right through an undo, a switch or a write from elsewhere."""
    for step in reversed(story):
        if any(isinstance(event, ev.EncounterStarted) for event in step.events):
            break
        # A line such as `guards` opens with nobody's deed, and those who then act in it were not named.
        deed = next((event for event in step.events if isinstance(event, ev.Acted | ev.Resolved)), None)
        if isinstance(deed, ev.Acted) and deed.piece:
            return deed.piece
    return None
