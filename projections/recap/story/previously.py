"""A minute's reading aloud: what was at stake, how it went, where play left off and who has what."""

import re

from msgspec.structs import replace

from ..passages import Passage
from .episodes import Calm, Ending, Episode, Fall, Note, Payment, Rise, Transfer, Weight, Wounds
from .opening import Tale
from .wording import worded

_A_MINUTE = 150
"""In words."""
_LONGEST_NOTE = 45
_MOST_CANDIDATES = 30
_SENTENCE_END = re.compile(r"(?<=[.!?…]) +|(?<=[.!?…][\"”]) +")


def reminder(tales: list[Tale], opening: list[Passage], standing: list[str]) -> list[Passage]:
    """As much of the last session as fits between its opening and where things stand, the most telling first."""
    room = _A_MINUTE - sum(len(text.split()) for text in (*(one.text for one in opening), *standing))
    kept: dict[int, Episode] = {}
    told: list[Passage] = []
    for episode in _by_priority(tales)[:_MOST_CANDIDATES]:
        shorter = replace(episode, text=_beginning(episode.text)) if isinstance(episode, Note) else episode
        trial = _told(tales, kept | {id(episode): shorter})
        if not kept or sum(len(passage.text.split()) for passage in trial) <= room:
            kept[id(episode)], told = shorter, trial
    return told


def _told(tales: list[Tale], kept: dict[int, Episode]) -> list[Passage]:
    parts = (worded([kept[id(one)] for one in tale.episodes if id(one) in kept], tale.naming) for tale in tales)
    return [passage for part in parts for _, passage in part]


def _by_priority(tales: list[Tale]) -> list[Episode]:
    """The first note tends to say what is at stake, and the last where play stopped."""
    episodes = [episode for tale in tales for episode in tale.episodes]
    notes = [episode for episode in episodes if isinstance(episode, Note)]
    featured = [episode for episode in reversed(episodes) if episode.weight == Weight.FEATURED]
    key = [one for one in reversed(episodes) if one.weight == Weight.KEY and not _is_told_elsewhere(one)]
    key.sort(key=lambda episode: isinstance(episode, Fall))
    return list({id(one): one for one in (*featured, *notes[-1:], *notes[:1], *key, *notes[::-1])}.values())


def _is_told_elsewhere(episode: Episode) -> bool:
    """The opening has the ending, and where things stand has who is hurt or down, and who has what."""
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
    """Its first sentences, or failing that its first words."""
    if len(note.split()) <= _LONGEST_NOTE:
        return note
    ends = (end.start() for end in _SENTENCE_END.finditer(note))
    fitting = [end for end in ends if len(note[:end].split()) <= _LONGEST_NOTE]
    return note[: fitting[-1]] if fitting else f"{' '.join(note.split()[:_LONGEST_NOTE])}…"
