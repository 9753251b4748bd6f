"""The text of `--previously`: a minute's reading aloud, which reminds players of the last session."""

import re

from msgspec.structs import replace

from ..passages import Passage
from .episodes import Calm, Ending, Episode, Fall, Note, Payment, Rise, Transfer, Weight, Wounds
from .opening import ChapterStory
from .wording import worded

_A_MINUTE = 150
"""How many words can be read aloud in a minute."""
_LONGEST_NOTE = 45
"""The most words of a note that are read."""
_MOST_CANDIDATES = 30
_SENTENCE_END = re.compile(r"(?<=[.!?…]) +|(?<=[.!?…][\"”]) +")


def reminder(stories: list[ChapterStory], opening: list[Passage], standing: list[str]) -> list[Passage]:
    """As many of the last session's episodes as fit into a minute, beside its opening and where things stand."""
    room = _A_MINUTE - sum(len(text.split()) for text in (*(one.text for one in opening), *standing))
    kept: dict[int, Episode] = {}
    told: list[Passage] = []
    for episode in _by_priority(stories)[:_MOST_CANDIDATES]:
        shorter = replace(episode, text=_beginning(episode.text)) if isinstance(episode, Note) else episode
        trial = _told(stories, kept | {id(episode): shorter})
        if not kept or sum(len(passage.text.split()) for passage in trial) <= room:
            kept[id(episode)], told = shorter, trial
    return told


def _told(stories: list[ChapterStory], kept: dict[int, Episode]) -> list[Passage]:
    parts = (worded([kept[id(one)] for one in story.episodes if id(one) in kept], story.naming) for story in stories)
    return [passage for part in parts for _, passage in part]


def _by_priority(stories: list[ChapterStory]) -> list[Episode]:
    """The episodes, with the most important first.

    Featured ones lead. The last note comes next, since it tends to say where play stopped, and then the first, which
    tends to say what is at stake.
    """
    episodes = [episode for story in stories for episode in story.episodes]
    notes = [episode for episode in episodes if isinstance(episode, Note)]
    featured = [episode for episode in reversed(episodes) if episode.weight == Weight.FEATURED]
    key = [one for one in reversed(episodes) if one.weight == Weight.KEY and not _is_told_elsewhere(one)]
    key.sort(key=lambda episode: isinstance(episode, Fall))
    return list({id(one): one for one in (*featured, *notes[-1:], *notes[:1], *key, *notes[::-1])}.values())


def _is_told_elsewhere(episode: Episode) -> bool:
    """Whether another part of the reminder covers the episode.

    Notes are chosen separately, the opening has the ending, and "where things stand" has who is hurt and who has what.
    """
    match episode:
        case Fall():
            return episode.of_the_party
        case Transfer():
            return not (episode.giver or episode.source)
        case Payment():
            return not episode.payer
        case _:
            return isinstance(episode, Note | Ending | Calm | Wounds | Rise)


def _beginning(note: str) -> str:
    """A long note's first sentences or, if even the first is too long, its first words."""
    if len(note.split()) <= _LONGEST_NOTE:
        return note
    ends = (end.start() for end in _SENTENCE_END.finditer(note))
    fitting = [end for end in ends if len(note[:end].split()) <= _LONGEST_NOTE]
    return note[: fitting[-1]] if fitting else f"{' '.join(note.split()[:_LONGEST_NOTE])}…"
