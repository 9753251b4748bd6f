"""The story of a recap, gathered chapter by chapter and session by session."""

from ....journal import events as ev
from ..chapters import Chapter, SessionChapters
from ..passages import Passage
from ..reader import Moment, Reader
from .chronicle import Chronicle
from .episodes import Ending
from .gm_passages import GmPassages
from .opening import Tale, headlines, needs_its_ending
from .prose import Placed
from .selection import chosen
from .wording import worded

_PLAY = (ev.Acted, ev.Rolled)


class Teller:
    """It fills in each chapter's `story`, and each session's date, attendance and opening, from what players know."""

    def __init__(self, reader: Reader, session: SessionChapters, chapter: Chapter, *, gm: bool) -> None:
        self._reader, self._gm = reader, gm
        self.tales: list[Tale] = []
        """Those of the latest session that had any."""
        self._session, self._title = session, ""
        self._told: list[tuple[Chapter, Tale, list[Placed]]] = []
        self._present: dict[str, None] = {}
        self._dated_by_play = False
        self._begin(chapter, None)

    def add(self, moment: Moment, session: SessionChapters, chapter: Chapter) -> None:
        if chapter is not self._chapter:
            self._end_chapter()
            if session is not self._session:
                self._end_session(is_latest=False)
                self._session = session
            self._begin(chapter, self._chronicle if chapter.continued else None)
        step = moment.public
        if step.beats:
            self._order = self._chronicle.add(step, moment.featured_in_public).order
            self._follow(moment)
        if self._secrets:
            self._secrets.add(moment, self._order)

    def finish(self) -> None:
        self._end_chapter()
        self._end_session(is_latest=True)

    def _begin(self, chapter: Chapter, before: Chronicle | None) -> None:
        self._chapter, self._order = chapter, 0
        self._chronicle = Chronicle(self._reader.view(gm=False), resumed=chapter.continued)
        if before:
            self._chronicle.cast.things |= before.cast.things
        self._secrets = GmPassages(self._reader.view(gm=True)) if self._gm else None
        self._name = ""

    def _follow(self, moment: Moment) -> None:
        step, cast, session = moment.public, self._chronicle.cast, self._session
        self._title = step.session.title if step.session else ""
        if step.encounter and self._chapter.name:
            self._name = step.encounter
        if not self._dated_by_play and any(isinstance(one, _PLAY) and cast.is_pc(one.piece) for one in step.events):
            session.date, self._dated_by_play = moment.date, True  # its set-up may have been typed days before
        session.date = session.date or moment.date

    def _end_chapter(self) -> None:
        chronicle = self._chronicle
        is_open = bool(self._name) and not chronicle.has_ended
        tale = Tale(self._name, chosen(chronicle.finish()), chronicle.naming(), is_open)
        renamed = chronicle.cast.renamed
        self._present = {renamed.get(name, name): None for name in (*self._present, *chronicle.present)}
        secrets = self._secrets.finish() if self._secrets else []
        self._told.append((self._chapter, tale, secrets))

    def _end_session(self, *, is_latest: bool) -> None:
        session, tales = self._session, [tale for _, tale, _ in self._told if tale.episodes or tale.is_open]
        if self._reader.superseded and is_latest and tales:
            tales[-1].is_open = False
        opening = " ".join(headlines(self._title, tales, is_latest=is_latest))
        session.opening = [Passage.of(opening)] if opening else []
        session.present = list(self._present | dict.fromkeys(self._chronicle.cast.present))
        for chapter, tale, secrets in self._told:
            episodes = tale.episodes
            if not needs_its_ending(tale, tales, opening):
                episodes = [episode for episode in episodes if not isinstance(episode, Ending)]
            placed = sorted([*worded(episodes, tale.naming), *secrets], key=lambda one: one.order)
            chapter.story = [passage for _, passage in placed]
        self.tales = tales if any(tale.episodes for tale in tales) else self.tales
        self._told, self._present, self._dated_by_play = [], {}, False
