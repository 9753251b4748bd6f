"""Building a recap's story, chapter by chapter and session by session."""

from ....journal import events as ev
from ..chapters import Chapter, SessionChapters
from ..passages import Passage
from ..reader import Moment, Reader
from .chapter_reader import ChapterReader
from .episodes import Ending
from .gm_passages import GmPassages
from .opening import ChapterStory, headlines, needs_its_ending
from .prose import Placed
from .selection import chosen
from .wording import worded

_PLAY = (ev.Acted, ev.Rolled)


class StoryBuilder:
    """Fills in each chapter's `story`, and each session's `date`, `present` and `opening`.

    All of these come from what players know. For the GM, secret passages are added to the story.
    """

    def __init__(self, reader: Reader, session: SessionChapters, chapter: Chapter, *, gm: bool) -> None:
        self._reader, self._gm = reader, gm
        self.stories: list[ChapterStory] = []
        """The chapters of the latest session that had anything to tell, for `--previously`."""
        self._session, self._title = session, ""
        self._told: list[tuple[Chapter, ChapterStory, list[Placed]]] = []
        """This session's finished chapters, each with the GM's secret passages."""
        self._present: dict[str, None] = {}
        self._dated_by_play = False
        self._begin(chapter, None)

    def add(self, moment: Moment, session: SessionChapters, chapter: Chapter) -> None:
        if chapter is not self._chapter:
            self._end_chapter()
            if session is not self._session:
                self._end_session(is_latest=False)
                self._session = session
            self._begin(chapter, self._chapter_reader if chapter.continued else None)
        step = moment.public
        if step.beats:
            self._order = self._chapter_reader.add(step, moment.featured_in_public).order
            self._follow(moment)
        if self._secrets:
            self._secrets.add(moment, self._order)

    def finish(self) -> None:
        self._end_chapter()
        self._end_session(is_latest=True)

    def _begin(self, chapter: Chapter, before: ChapterReader | None) -> None:
        self._chapter, self._order = chapter, 0
        self._chapter_reader = ChapterReader(self._reader.view(gm=False), resumed=chapter.continued)
        if before:
            self._chapter_reader.cast.things |= before.cast.things
        self._secrets = GmPassages(self._reader.view(gm=True)) if self._gm else None
        self._name = ""

    def _follow(self, moment: Moment) -> None:
        """Keep the session's title and date and the chapter's name up to date."""
        step, cast, session = moment.public, self._chapter_reader.cast, self._session
        self._title = step.session.title if step.session else ""
        if step.encounter and self._chapter.name:
            self._name = step.encounter
        if not self._dated_by_play and any(isinstance(one, _PLAY) and cast.is_pc(one.piece) for one in step.events):
            session.date, self._dated_by_play = moment.date, True  # set-up may have been typed days before
        session.date = session.date or moment.date

    def _end_chapter(self) -> None:
        chapter_reader = self._chapter_reader
        is_open = bool(self._name) and not chapter_reader.has_ended
        story = ChapterStory(self._name, chosen(chapter_reader.finish()), chapter_reader.naming(), is_open)
        renamed = chapter_reader.cast.renamed
        self._present = {renamed.get(name, name): None for name in (*self._present, *chapter_reader.present)}
        secrets = self._secrets.finish() if self._secrets else []
        self._told.append((self._chapter, story, secrets))

    def _end_session(self, *, is_latest: bool) -> None:
        """Word the session's chapters. This waits for its end, since the opening decides whether the ending is told."""
        session, stories = self._session, [story for _, story, _ in self._told if story.episodes or story.is_open]
        if self._reader.superseded and is_latest and stories:
            stories[-1].is_open = False
        opening = " ".join(headlines(self._title, stories, is_latest=is_latest))
        session.opening = [Passage.of(opening)] if opening else []
        session.present = list(self._present | dict.fromkeys(self._chapter_reader.cast.present))
        for chapter, story, secrets in self._told:
            episodes = story.episodes
            if not needs_its_ending(story, stories, opening):
                episodes = [episode for episode in episodes if not isinstance(episode, Ending)]
            placed = sorted([*worded(episodes, story.naming), *secrets], key=lambda one: one.order)
            chapter.story = [passage for _, passage in placed]
        self.stories = stories if any(story.episodes for story in stories) else self.stories
        self._told, self._present, self._dated_by_play = [], {}, False
