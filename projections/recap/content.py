"""All that a recap says, gathered in one pass over the play. Templates and the JSON format are given this."""

from collections.abc import Iterator

from msgspec import Struct

from ...journal.journal import Journal
from ...journal.operations import MAIN, Operation
from ...journal.pieces import Session
from ..board import Board
from ..text.sentences import ENDED
from .chapters import Chapters, SessionChapters
from .encounter_results import EncounterResult, EncounterResults
from .gm_sections import GmSections, GmSectionsBuilder
from .passages import Passage
from .pc_summaries import PcSummaries, PcSummary
from .reader import Moment, Reader
from .request import Recap
from .story.builder import StoryBuilder
from .story.previously import reminder
from .turning_points import TurningPoint, TurningPoints
from .where_things_stand import at_stake, holdings, standing


class Content(Struct):
    """All that a recap says. The manual names these fields, as those of templates and as JSON keys."""

    title: str
    what_if: str | None
    """The branch's name, or None for `main`."""
    outcomes: list[EncounterResult]
    haul: str
    turning_points: list[TurningPoint]
    sessions: list[SessionChapters]
    party: list[PcSummary]
    standing: list[str]
    previously: list[str]
    """The texts of `reminder`."""
    gm: GmSections | None
    full: bool
    """Whether every round was asked for."""
    opening: list[Passage]
    """The whole recap in a sentence or two, which hold no secret."""
    reminder: list[Passage]
    """The last session in a minute's reading, which holds no secret."""
    left_off: list[str]
    """The part of `standing` that the story does not tell, without secrets."""

    @property
    def notes(self) -> list[Passage]:
        chapters = (chapter for session in self.sessions for chapter in session.chapters)
        return [
            passage
            for chapter in chapters
            for passage in (chapter.passages if self.full else chapter.story)
            if passage.kind == "note"
        ]

    @property
    def empty(self) -> bool:
        return not any(session.chapters for session in self.sessions)


class ContentBuilder:
    """Gathers a recap's content. Read `moments` to the end, then call `finish`.

    The title, the opening and the outcomes are made only from what players know, even in the GM's copy.
    """

    def __init__(self, journal: Journal, position: Operation, request: Recap) -> None:
        self.reader = reader = Reader(journal, position, request)
        opening, self._public = reader.board(), reader.view(gm=False)
        self.chapters = Chapters(opening, rounds=request.needs_rounds)
        self._request, self._branch = request, position.branch
        self._story = StoryBuilder(reader, self.chapters.session, self.chapters.current, gm=request.gm)
        self._results = EncounterResults(self._public.party(), carried_over=request.encounter is None)
        self._turning_points = TurningPoints(reader.view(gm=True).party)
        self._party = PcSummaries(opening)
        self._gm_sections = GmSectionsBuilder(journal, position, request) if request.gm else None

    def moments(self) -> Iterator[Moment]:
        in_detail = self._request.needs_summaries
        for place, moment in enumerate(self.reader.moments()):
            self.chapters.add(moment)
            self._story.add(moment, self.chapters.session, self.chapters.current)
            self._results.add(moment)
            if in_detail or self._request.gm:
                self._party.add(moment)
            if in_detail and moment.featured is not False:
                self._turning_points.add(place, moment)
            if self._gm_sections:
                self._gm_sections.add(moment)
            yield moment

    def finish(self) -> Content:
        closing, known, outcomes = self.reader.board(), self._public.board(), self._results.outcomes
        if self.reader.superseded and closing.encounter and known.encounter:
            outcome = closing.encounter.outcome or ENDED
            outcomes[-1].outcome = closing.encounter.outcome = known.encounter.outcome = outcome
        self._story.finish()
        all_sessions = self.chapters.finish()
        played = [session for session in all_sessions if session.chapters]
        party, request = self._party.finish(closing), self._request
        opening = self._opening(played)
        playing = known.encounter is not None and known.encounter.outcome is None
        left_off = [*at_stake(known), *holdings(known, briefly=request.previously)]
        last_time = (
            [*opening[-1:], *reminder(self._story.stories, opening[-1:], left_off)] if request.needs_reminder else []
        )
        return Content(
            title=self._title(known),
            what_if=None if self._branch == MAIN else self._branch,
            outcomes=outcomes,
            haul=self._party.haul(closing, under_way=any(one.outcome is None for one in outcomes)),
            turning_points=self._turning_points.finish(),
            sessions=played or all_sessions[-1:],
            party=party,
            standing=standing(closing),
            previously=[passage.text for passage in last_time],
            gm=self._gm_sections and self._gm_sections.finish(party, closing),
            full=request.full,
            opening=opening,
            reminder=last_time,
            left_off=left_off if request.previously or request.whole or not played else at_stake(known) * playing,
        )

    def _title(self, known: Board) -> str:
        if self._request.whole:
            return "The campaign so far"
        if self._request.encounter is not None:
            return self._results.outcomes[-1].name
        session = known.session or Session(1)
        return f"Session {session.number}{f': {session.title}' if session.title else ''}"

    def _opening(self, played: list[SessionChapters]) -> list[Passage]:
        """The opening of the whole recap. A long recap of several sessions has none, since each has its own."""
        return played[-1].opening if len(played) == 1 or (played and self._request.short) else []
