"""All that a recap says, gathered in one pass over the play. Templates and the JSON format are given this."""

from collections.abc import Iterator

from msgspec import Struct

from ...journal.journal import Journal
from ...journal.operations import MAIN, Operation
from ...journal.text import listed
from ..story import ENDED
from .chapters import Chapters, SessionChapters
from .gm_sections import GmSections, GmSectionsBuilder
from .outline import EncounterResult, Outline
from .party import Party, PcSummary
from .passages import Passage
from .reader import Moment, Reader
from .request import Recap
from .sentences import quoted
from .turning_points import TurningPoint, TurningPoints
from .where_things_stand import standing


class Content(Struct):
    """The manual names these fields, for templates and as JSON keys."""

    title: str
    what_if: str | None
    """The branch, unless it is main."""
    outcomes: list[EncounterResult]
    haul: str
    turning_points: list[TurningPoint]
    sessions: list[SessionChapters]
    party: list[PcSummary]
    standing: list[str]
    previously: list[str]
    """The story in a few sentences, in order and without numbers."""
    gm: GmSections | None
    full: bool
    """Whether every round was asked for."""
    opening: list[Passage]
    """All of it in a sentence or two, which hold no secret."""

    @property
    def notes(self) -> list[Passage]:
        chapters = (chapter for session in self.sessions for chapter in session.chapters)
        return [passage for chapter in chapters for passage in chapter.passages if passage.kind == "note"]

    @property
    def empty(self) -> bool:
        return not any(session.chapters for session in self.sessions)


class ContentBuilder:
    """Go through `moments` to the end, then call `finish`."""

    def __init__(self, journal: Journal, position: Operation, request: Recap) -> None:
        self.reader = Reader(journal, position, request)
        opening = self.reader.board()
        self.chapters = Chapters(opening)
        self._request, self._branch = request, position.branch
        self._outline = Outline(opening, carried_over=request.encounter is None)
        self._turning_points = TurningPoints(self.reader.board)
        self._party = Party(opening)
        self._gm_sections = GmSectionsBuilder(journal, position, request) if request.gm else None

    def moments(self) -> Iterator[Moment]:
        for place, moment in enumerate(self.reader.moments()):
            self.chapters.add(moment)
            self._outline.add(place, moment)
            self._turning_points.add(place, moment)
            self._party.add(moment)
            if self._gm_sections:
                self._gm_sections.add(moment)
            yield moment

    def finish(self) -> Content:
        closing, outcomes = self.reader.board(), self._outline.outcomes
        if self.reader.superseded and closing.encounter:
            outcomes[-1].outcome = closing.encounter.outcome = closing.encounter.outcome or ENDED
        all_sessions = self.chapters.finish()
        sessions = [session for session in all_sessions if session.chapters] or all_sessions[-1:]
        turning_points, party = self._turning_points.finish(), self._party.finish(closing)
        return Content(
            title=self._title(all_sessions[-1]),
            what_if=None if self._branch == MAIN else self._branch,
            outcomes=outcomes,
            haul=_haul(party, any(one.outcome is None for one in outcomes)),
            turning_points=[point for _, point in turning_points],
            sessions=sessions,
            party=party,
            standing=standing(closing),
            previously=self._previously(turning_points),
            gm=self._gm_sections and self._gm_sections.finish(party, closing),
            full=self._request.full,
            opening=[Passage("story", outcome.text) for outcome in outcomes[-1:]],
        )

    def _title(self, session: SessionChapters) -> str:
        if self._request.whole:
            return "The campaign so far"
        if self._request.encounter is not None:
            return self._outline.outcomes[-1].name
        return f"Session {session.number}{f': {session.title}' if session.title else ''}"

    def _previously(self, turning_points: list[tuple[int, TurningPoint]]) -> list[str]:
        spoken = {place: point.spoken for place, point in turning_points}
        highlights = sorted([*spoken.items(), *self._outline.highlights], key=lambda highlight: highlight[0])
        return [
            highlight if isinstance(highlight, str) else highlight.text
            for _, highlight in highlights
            if isinstance(highlight, str) or highlight.outcome
        ]


def _haul(party: list[PcSummary], under_way: bool) -> str:
    hauls = [f"{quoted(pc.loot)} ({pc.name})" for pc in party if pc.loot]
    return f"{'So far the party has' if under_way else 'The party comes away with'} {listed(hauls)}." if hauls else ""
