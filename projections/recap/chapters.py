"""The body of a recap: sessions, their encounters, and the paragraphs and notes of each."""

from datetime import date

from msgspec import Struct

from ...journal import events as ev
from ...journal.pieces import Session
from ..board import Board
from ..history.timeline import Beat
from .narration import NarrationContext, narrate
from .passages import Passage
from .reader import Moment
from .sentences import Sentence, as_one_sentence, merge_into, merged, paragraphs

_PLAY = (ev.Acted, ev.Rolled, ev.TimePassed)
_CUTS = {ev.SessionBegan, ev.EncounterStarted, ev.RoundBegan, ev.Noted, ev.Disclosed}
"""The events that end a paragraph."""
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


class Chapter(Struct):
    """An encounter, or as much of it as one session held. Play outside any encounter has no name."""

    number: int
    """The chapter's place in this recap."""
    name: str = ""
    continued: bool = False
    """Whether the encounter began in an earlier session."""
    passages: list[Passage] = []
    """The full account, round by round."""
    story: list[Passage] = []
    """The short account, of only what is worth telling."""
    secret: bool = False
    """Whether the encounter's name is kept from players."""


class SessionChapters(Struct):
    """One session of a recap."""

    number: int
    title: str
    chapters: list[Chapter] = []
    secret: bool = False
    """Whether the session's title is kept from players."""
    date: str = ""
    """The day of play, such as 2027-03-14. It is empty until players have been told something."""
    present: list[str] = []
    """The PCs who were there."""
    opening: list[Passage] = []
    """The session in a sentence or two, which hold no secret."""

    @property
    def day(self) -> str:
        """The date in English words, whatever the locale."""
        if not self.date:
            return ""
        day = date.fromisoformat(self.date)
        return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


class Chapters:
    """Cuts the play into sessions and chapters. If `rounds` is true, it also writes each chapter's `passages`."""

    def __init__(self, opening: Board, *, rounds: bool) -> None:
        self._wants_rounds = rounds
        self._eventful: set[int] = set()
        """The numbers of the chapters in which anything happened. The others are dropped."""
        session, encounter = opening.session or Session(1), opening.encounter
        self.current = Chapter(0)
        self._sessions = [SessionChapters(session.number, session.title, [self.current], session.secret)]
        self._sentences: list[Sentence] = []
        """The sentences that have not yet been made into paragraphs."""
        self._open_encounter = encounter.name if encounter and not encounter.outcome else ""
        self._label = ""
        """The label for the next paragraph, such as "Round 2"."""
        self._round = encounter.round if encounter else 1
        self._idle_rounds: tuple[int, list[Beat], NarrationContext] | None = None
        """For a run of rounds in which nobody acted: the first round's number, and the beats that ended each."""
        self._played = False
        """Whether anything has been played in this round."""

    @property
    def session(self) -> SessionChapters:
        return self._sessions[-1]

    def add(self, moment: Moment) -> None:
        step, context = moment.step, moment.context
        beats: list[Beat] = []
        for beat in step.beats:
            if type(beat.event) not in _CUTS:
                if self._wants_rounds:
                    beats.append(beat)
                continue
            match beat.event:
                case ev.SessionBegan(session):
                    self._begin_session(session)
                case ev.EncounterStarted(name):
                    self._begin_chapter(name, False, 1)
                case ev.RoundBegan(number):
                    self._end_round(beats, context, number)
                    beats = []
                case _:  # a note, or a secret that has come out
                    self._flush()
                    self.current.passages.append(Passage("note", beat.text, secret=beat.secret))
        if moment.closing and self.current.number not in self._eventful:
            return
        if self.current.number not in self._eventful and any(map(_is_eventful, step.beats)):
            self._eventful.add(self.current.number)
        self._tell(beats, moment)
        self._retitle(moment)

    def finish(self) -> list[SessionChapters]:
        self._flush()
        for session in self._sessions:
            session.chapters = [one for one in session.chapters if one.number in self._eventful]
        return self._sessions

    def _begin_session(self, session: Session) -> None:
        self._flush()
        if session.number != self._sessions[-1].number:
            self._sessions.append(SessionChapters(session.number, session.title))
            self._begin_chapter(self._open_encounter, bool(self._open_encounter), self._round)

    def _begin_chapter(self, name: str, continued: bool, round_: int) -> None:
        self._flush()
        self.current = Chapter(self.current.number + 1, name, continued)
        self._sessions[-1].chapters.append(self.current)
        self._open_encounter, self._round, self._label, self._played = name, round_, "", False

    def _retitle(self, moment: Moment) -> None:
        """Keep titles and labels up to date: a secret name may have been revealed, or the encounter ended."""
        step = moment.step
        if step.session:
            self._sessions[-1].title, self._sessions[-1].secret = step.session.title, step.session.secret
        for beat in step.beats:
            if type(beat.event) is ev.EncounterEnded:
                self._flush()
                self._open_encounter = "" if beat.event.outcome else self.current.name
                self._label = "Afterwards" if beat.event.outcome and self.current.name else ""
                self._played = True
        if self._open_encounter and step.encounter:
            self._open_encounter = self.current.name = step.encounter
            self.current.secret = moment.public.encounter != step.encounter

    def _tell(self, beats: list[Beat], moment: Moment) -> None:
        if not beats:
            return
        is_whole = len(beats) == len(moment.step.beats)
        sentences = moment.sentences if is_whole else narrate(beats, moment.context)
        if not sentences:
            return
        under_way = self._round > 1 or any(isinstance(beat.event, _PLAY) for beat in beats)
        if self._idle_rounds:
            self._flush()
        if under_way and self._open_encounter and not self._played:
            self._flush()
            self._label, self._played = f"Round {self._round}", True
        for sentence in sentences:
            merge_into(self._sentences, sentence)

    def _end_round(self, beats: list[Beat], context: NarrationContext, next_round: int) -> None:
        if self._played:
            if told := merged(narrate(beats, context, causes=False)):
                self._sentences.append(as_one_sentence("As the round ends", told))
            self._flush()
        elif self._idle_rounds:
            self._idle_rounds[1].extend(beats)
        else:
            self._flush()
            self._idle_rounds = (self._round, beats, context)
        self._round, self._played = next_round, False

    def _flush(self) -> None:
        """Make paragraphs of the sentences so far, or of a run of idle rounds."""
        texts = paragraphs(self._sentences)
        if self._idle_rounds:
            first, beats, context = self._idle_rounds
            last = self._round - 1
            texts = paragraphs(merged(narrate(_net(beats), context, causes=False)))
            if texts:
                self._label = f"Round {first}" if first == last else f"Rounds {first} to {last}"
        for text in texts:
            self.current.passages.append(Passage("story", text, self._label))
            self._label = ""
        self._sentences, self._idle_rounds = [], None


def _is_eventful(beat: Beat) -> bool:
    return bool(beat.text) and not isinstance(beat.event, ev.SessionBegan | ev.Featured | ev.Remarked)


def _net(beats: list[Beat]) -> list[Beat]:
    """The beats, with only the last move of each meter."""
    last = {beat.event.meter: beat for beat in beats if isinstance(beat.event, ev.MeterMoved)}
    return [beat for beat in beats if not isinstance(beat.event, ev.MeterMoved) or last[beat.event.meter] is beat]
