"""The GM's session, and its latest reply."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ....engine import FootfallError, Refusal, word_span
from ....engine.session import Offer, Reply, TableSession, way_past
from .real_dice import keep_dice
from .requests import Given, Steer, Typed, Uploaded


class LastLine(NamedTuple):
    """What came of the latest line."""

    line: str = ""
    reply: Reply | None = None
    error: FootfallError | None = None
    way_past: Offer | None = None
    folder: str = ""
    """How the paths of uploaded files begin, which means nothing to the GM."""

    def fault_in(self, given: Given) -> tuple[str, str] | None:
        """In a line that was played as it was typed: what stands before the word at fault, and that word."""
        if not (isinstance(given, Typed) and isinstance(self.error, Refusal) and self.error.line == given.text):
            return None
        span = word_span(self.error)
        return span and (given.text[: span[0]], given.text[slice(*span)])


class GmSession:
    def __init__(self, session: TableSession) -> None:
        self.session, self.last = session, LastLine()

    def play(self, given: Given, seen: str, uploads: Path) -> LastLine:
        """A click is never taken for the answer to a roll."""
        session, line, dice = self.session, "", self.session.physical
        try:
            line = given.line(session)
            if session.asked and not isinstance(given, Typed):
                raise Refusal("A roll is being asked for.", "Give it first, or abandon its line.")
            folder = uploads if isinstance(given, Uploaded) else None
            self.last = LastLine(line, session.enter(line, seen=seen, folder=folder))
            if session.physical != dice:
                keep_dice(session.campaign.path, session.physical)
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
        """Returns whether there is anything new to draw."""
        if not (waiting := self.session.waiting):
            return self.session.poll()
        self._settle(waiting.typed, self.session.retry)
        return not self.session.waiting

    def close(self) -> list[str]:
        """Returns what the GM has not yet been told."""
        session = self.session
        unplayed = [session.abandon_waiting().text] if session.waiting else []
        session.campaign.close()
        return [*unplayed, *session.notices]

    def _settle(self, line: str, action: Callable[[], Reply | None]) -> None:
        try:
            self.last = LastLine(line, action())
        except FootfallError as error:
            self.last = LastLine(line, error=error)
