"""The GM's session with its latest reply, and the choice of real dice, which is saved between runs of `serve`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from ....engine import FileError, FootfallError, Physical, Refusal, word_span
from ....engine.session import Offer, Reply, TableSession, way_past
from ....journal.files import replacing, reporting
from ..addresses import state_file
from .requests import Given, Steer, Typed, Uploaded


class LastLine(NamedTuple):
    """What came of the latest line."""

    line: str = ""
    reply: Reply | None = None
    error: FootfallError | None = None
    way_past: Offer | None = None
    folder: str = ""
    """The folder of uploaded files. It is removed from messages, since it means nothing to the GM."""

    def fault_in(self, given: Given) -> tuple[str, str] | None:
        """For a refused line that was played exactly as typed: the text before the word at fault, and that word."""
        if not (isinstance(given, Typed) and isinstance(self.error, Refusal) and self.error.line == given.text):
            return None
        span = word_span(self.error)
        return span and (given.text[: span[0]], given.text[slice(*span)])


class GmSession:
    def __init__(self, session: TableSession) -> None:
        self.session, self.last = session, LastLine()

    def play(self, given: Given, seen: str, uploads: Path) -> LastLine:
        """Play a line from the page.

        Only typed text can answer a roll, so a click is refused while one is asked for.
        """
        session, line, dice = self.session, "", self.session.physical
        try:
            line = given.line(session)
            if session.asked and not isinstance(given, Typed):
                raise Refusal("A roll is being asked for.", "Give it first, or abandon its line.")
            folder = uploads if isinstance(given, Uploaded) else None
            self.last = LastLine(line, session.enter(line, seen=seen, folder=folder))
            if session.physical != dice:
                save_dice(session.campaign.path, session.physical)
        except FootfallError as error:
            self.last = LastLine(line, None, error, way_past(session, line, error), f"{uploads}{os.sep}")
        return self.last

    def steer(self, steer: Steer) -> None:
        session = self.session
        actions: dict[str, Callable[[], Reply | None]] = {
            "look": lambda: session.look_at(steer.entry),
            "back": lambda: session.step_back(1),
            "forward": lambda: session.step_back(-1),
            "present": lambda: session.step_back(-session.view.looking_back),
            "abandon": session.abandon_waiting if session.waiting else session.abandon_roll,
            "dismiss": session.dismiss_notices,
            "close": lambda: None,
        }
        self._settle("", actions[steer.what])

    def poll(self) -> bool:
        """Retry a waiting line or catch up with other writers. Returns whether there is anything new to draw."""
        if not (waiting := self.session.waiting):
            return self.session.poll()
        self._settle(waiting.typed, self.session.retry)
        return not self.session.waiting

    def close(self) -> list[str]:
        """Close the journal, and return the notices that the GM has not yet seen."""
        session = self.session
        unplayed = [session.abandon_waiting().text] if session.waiting else []
        session.campaign.close()
        return [*unplayed, *session.notices]

    def _settle(self, line: str, action: Callable[[], Reply | None]) -> None:
        """Run an action, and keep its reply or its error as the latest."""
        try:
            self.last = LastLine(line, action())
        except FootfallError as error:
            self.last = LastLine(line, error=error)


def save_dice(journal: Path, dice: Physical) -> None:
    with replacing(state_file(journal, "dice")) as draft:
        draft.write_bytes(msgspec.json.encode(dice))


def saved_dice(journal: Path) -> Physical:
    path = state_file(journal, "dice")
    try:
        with reporting(path, "read"):
            return msgspec.json.Decoder[Physical](Physical).decode(path.read_bytes()) if path.exists() else "none"
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise FileError(f"{path} held your choice of real dice, and is damaged.", "Choose with --dice.") from None
