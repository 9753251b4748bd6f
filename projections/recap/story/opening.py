"""A session in a sentence or two: how it ended, and what became of the prize."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from msgspec import Struct

from ....journal.text import fold_text
from ..english import has_determiner
from ..passages import plain, typed
from .endings import PartyDeed, as_headline, party_deed
from .episodes import Ending, Episode, FightBegan, Note, Transfer, Weight
from .naming import StoryNames
from .wording import amount_of

_E = TypeVar("_E", bound=Episode)
_SMALL_WORDS = {"the", "a", "an", "of", "and", "with", "s", "to", "in"}
_WORTH_A_HEADLINE = 3
"""The lowest score at which an item counts as the session's prize."""
_A_LONG_STORY = 10
"""How many episodes make a chapter long."""
_SOLD = re.compile(r"^(paid|sold|delivered|handed|fenced)\b", re.IGNORECASE)


class ChapterStory(Struct):
    """One chapter's chosen episodes, from what players know."""

    name: str
    episodes: list[Episode]
    naming: StoryNames
    is_open: bool

    @property
    def outcome(self) -> str:
        return next((episode.outcome for episode in self.episodes if isinstance(episode, Ending)), "")


class _Prize(NamedTuple):
    """The item that a session turned on, with the chapter in which the party got it."""

    name: str
    story: ChapterStory
    fate: str = ""
    """What became of the item, as the end of a sentence: ", and handed it to Mother Sable"."""
    handed_over_in: ChapterStory | None = None

    @property
    def text(self) -> str:
        return self.story.naming.afresh().item(self.name, particular=True)


class _Headline(NamedTuple):
    text: str
    tells_fate: bool = False
    """Whether it says what became of the prize."""


def headlines(title: str, stories: list[ChapterStory], *, is_latest: bool) -> list[str]:
    """The sentences that open a session's recap.

    They say how the main encounter and the last one ended. In the latest session, they also say if one is not over.
    """
    prize, ended = _prize(title, stories), [story for story in stories if story.outcome]
    main = prize.story if prize else max(ended, key=lambda story: len(story.episodes), default=None)
    told: list[_Headline] = []
    for story in stories:
        won = prize if prize and story is prize.story else None
        if story.is_open and is_latest and story is stories[-1]:
            subject = "They have" if told else "The party has"
            holding = f"{subject} {won.text}, but " if won and not won.fate else ""
            told.append(_Headline(f"{holding}“{typed(story.name)}” is still under way."))
        elif story.outcome and (story is main or (story is ended[-1] and not _is_only_the_sale(story, prize, told))):
            told.append(_headline(story, won, is_later=bool(told)))
        elif won:
            verb = "got hold of" if story.is_open else "came away with"
            told.append(_Headline(f"The party {verb} {won.text}{won.fate}.", tells_fate=True))
    return [headline.text for headline in told]


def needs_its_ending(story: ChapterStory, stories: list[ChapterStory], opening: str) -> bool:
    """Whether a chapter should close with its outcome.

    The last chapter need not if the opening has the same words. It still does if the outcome is only a word or two
    of a longer opening, or if the chapter is long and would otherwise stop short, unless it closes with a note.
    """
    outcome, opening = story.outcome.casefold(), plain(opening).casefold()
    if not outcome or outcome not in opening or story is not stories[-1]:
        return True
    says_more = party_deed(story.outcome) is not None and len(opening.split()) > len(outcome.split()) + 2
    is_wanted = (says_more and len(outcome.split()) <= 2) or len(story.episodes) >= _A_LONG_STORY
    return is_wanted and not any(isinstance(one, Note) for one in story.episodes[-2:])


def _headline(story: ChapterStory, prize: _Prize | None, *, is_later: bool) -> _Headline:
    """How one encounter ended, with any fight and the prize. It `is_later` if another headline comes before it."""
    deed = party_deed(story.outcome) and party_deed(story.outcome.rstrip(".!"))
    if not deed:
        gained = f" The party came away with {prize.text}{prize.fate}." if prize and prize.fate else ""
        return _Headline(as_headline(story.outcome, story.name) + gained, tells_fate=bool(gained))
    did, tells_fate = _with_prize(deed, prize) if prize else (str(deed), False)
    fights = _all([story], FightBegan)
    if fallen := tuple(name for fight in fights for name in fight.casualties):
        subject = f"After a fight that left {story.naming.afresh().names(fallen)} down, the party"
    elif fights and "fight" not in deed.outcome and not deed.suffered:
        subject = "After a fight, the party"
    else:
        subject = "Later, the party" if is_later else "The party"
    return _Headline(f"{subject} {did}.", tells_fate)


def _with_prize(deed: PartyDeed, prize: _Prize) -> tuple[str, bool]:
    """What the party did, with the prize worked in where it fits, and whether that tells the prize's fate."""
    outcome = deed.outcome
    # The GM may have ended with a short name for it: "escaped with the crown", for "The iron crown".
    short_name = re.search(rf"\bthe {re.escape(prize.name.split()[-1])}$", outcome, re.IGNORECASE)
    if short_name and " " in prize.name and not deed.suffered:
        deed = deed._replace(outcome=outcome[: short_name.start()] + prize.text)
    if _key_words(prize.name) & _key_words(outcome):
        return (f"{deed}{prize.fate}", True) if short_name else (str(deed), False)
    if deed.suffered or " with " in outcome:
        return str(deed), False
    return f"{deed}{', and came away' if ' ' in outcome else ''} with {prize.text}{prize.fate}", True


def _is_only_the_sale(story: ChapterStory, prize: _Prize | None, told: list[_Headline]) -> bool:
    """Whether this chapter only hands over the prize, with no fight, and an earlier headline has said so."""
    if prize is None or prize.handed_over_in is not story:
        return False
    is_told = not prize.fate or any(headline.tells_fate for headline in told)
    return is_told and not _all([story], FightBegan) and _SOLD.search(story.outcome) is not None


def _fate(handing: Transfer, naming: StoryNames) -> str:
    price = f" for {amount_of(handing.price)}" if handing.price and len(handing.things) == 1 else ""
    return f", and handed it to {naming.names(handing.who)}{price}" if handing.who else ""


def _prize(title: str, stories: list[ChapterStory]) -> _Prize | None:
    """The item that the session turned on, if there is one.

    An item scores for being named in the title, the outcomes or the notes, for being featured, and for being handed
    over.
    """
    headings = _key_words(" ".join([title, *(story.outcome for story in stories)]))
    noted = Counter(word for note in _all(stories, Note) for word in _key_words(note.text))
    prizes: dict[str, _Prize] = {}
    scores = Counter[str]()
    for story in stories:
        for move in _all([story], Transfer):
            gained, given = any(name in story.naming.pcs for name in move.who), move.giver in story.naming.pcs
            for name, count in move.things.items():
                if gained and not (given or move.kit) and count == 1:
                    own = _key_words(name)
                    prizes[name] = _Prize(name, story)
                    scores[name] = 3 * len(own & headings) + min(max((noted[word] for word in own), default=0), 2)
                    scores[name] += has_determiner(name) + bool(move.source) + 2 * (move.weight == Weight.FEATURED)
                elif given and not gained and name in prizes:
                    prizes[name] = prizes[name]._replace(fate=_fate(move, story.naming), handed_over_in=story)
                    scores[name] = scores[name] + 2 if move.who else 0
    best = max(reversed(prizes), key=scores.__getitem__, default=None)
    return prizes[best] if best and scores[best] >= _WORTH_A_HEADLINE else None


def _all(stories: Iterable[ChapterStory], kind: type[_E]) -> list[_E]:
    return [episode for story in stories for episode in story.episodes if isinstance(episode, kind)]


def _key_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold_text(text))) - _SMALL_WORDS
