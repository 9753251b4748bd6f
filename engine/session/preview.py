"""The odds of the line being typed. Another process works them out, since even a thread would hold up typing."""

import multiprocessing
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, Self

from ...journal.errors import FootfallError
from ..campaign import Campaign
from ..interrupts import ignoring_ctrl_c
from ..odds import Summary, summarize
from .reading import Question


class WouldBeRefused(NamedTuple):
    cause: str


class Preview:
    """Asks another process for odds, and never waits for the answer.

    Only one question is out at a time, so no work is spent on a line that the GM has already typed past.
    """

    def __init__(self, journal: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(journal, theirs), daemon=True)
        with ignoring_ctrl_c():
            self._process.start()
        theirs.close()
        self._out: Question | None = None
        self._answered: tuple[Question | None, Summary | WouldBeRefused | None] = (None, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        self._process.join()
        self._pipe.close()

    def known(self, question: Question | None) -> Summary | WouldBeRefused | None:
        return self._answered[1] if question == self._answered[0] else None

    def ask(self, question: Question | None) -> None:
        """Send the question or collect its answer. Call this now and then, until the answer is `known`.

        If the process has died, play goes on without odds.
        """
        with suppress(EOFError, OSError):
            if self._out and self._pipe.poll():
                self._answered, self._out = (self._out, self._pipe.recv()), None
            if question and not self._out and question != self._answered[0]:
                self._pipe.send(question)
                self._out = question


def _serve(journal: Path, pipe: "Connection[Summary | WouldBeRefused, Question]") -> None:
    """Answer questions until the pipe closes, so that this process cannot outlive a front end that was killed."""
    with suppress(EOFError, OSError, FootfallError), Campaign.open(journal) as campaign:
        campaign.on_notice = lambda _: None  # the session's own campaign tells the GM
        while True:
            line, entry = pipe.recv()
            try:
                pipe.send(summarize(campaign.odds(line, at=entry or None, quick=True)))
            except FootfallError as error:
                pipe.send(WouldBeRefused(error.cause))
