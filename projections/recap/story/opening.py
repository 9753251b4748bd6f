"""A session in a sentence or two: how it ended, and what became of the prize."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from msgspec import Struct

from ....journal.text import fold_text
from ..passages import plain, typed
from .english import has_determiner
from .episodes import Ending, Episode, FightBegan, Note, Transfer, Weight
from .naming import StoryNames
from .outcomes import as_headline, party_did
from .wording import amount_of

_E = TypeVar("_E", bound=Episode)
_SMALL_WORDS = {"the", "a", "an", "of", "and", "with", "s", "to", "in"}
_WORTH_A_HEADLINE = 3
_A_LONG_TALE = 10
"""In episodes."""
_SOLD = re.compile(r"^(paid|sold|delivered|handed|fenced)\b", re.IGNORECASE)


class Tale(Struct):
    """One chapter, as players know it."""

    name: str
    episodes: list[Episode]
    naming: StoryNames
    is_open: bool

    @property
    def outcome(self) -> str:
        return next((episode.outcome for episode in self.episodes if isinstance(episode, Ending)), "")


class _Prize(NamedTuple):
    name: str
    tale: Tale
    fate: str = ""
    """As in ", and handed it to Mother Sable"."""
    handed_over_in: Tale | None = None

    @property
    def text(self) -> str:
        return self.tale.naming.afresh().item(self.name, particular=True)


def headlines(title: str, tales: list[Tale], *, is_latest: bool) -> list[str]:
    """How the main encounter and the last one ended and, in the latest session, that one is not over."""
    prize, ended = _prize(title, tales), [tale for tale in tales if tale.outcome]
    main = prize.tale if prize else max(ended, key=lambda tale: len(tale.episodes), default=None)
    sentences: list[str] = []
    for tale in tales:
        won = prize if prize and tale is prize.tale else None
        if tale.is_open and is_latest and tale is tales[-1]:
            subject = "They have" if sentences else "The party has"
            holding = f"{subject} {won.text}, but " if won and not won.fate else ""
            sentences.append(f"{holding}“{typed(tale.name)}” is still under way.")
        elif tale.outcome and (tale is main or (tale is ended[-1] and not _is_the_sale(tale, prize, sentences))):
            headline = _headline(tale, won)
            sentences.append(re.sub("^The party ", "Later, the party ", headline) if sentences else headline)
        elif won:
            sentences.append(f"The party {'got hold of' if tale.is_open else 'came away with'} {won.text}{won.fate}.")
    return sentences


def needs_its_ending(tale: Tale, tales: list[Tale], opening: str) -> bool:
    """Not if the opening has said just that, unless it is a word or two, or a long tale would stop short."""
    outcome, opening = tale.outcome.casefold(), plain(opening).casefold()
    if not outcome or outcome not in opening or tale is not tales[-1]:
        return True
    says_more = bool(party_did(tale.outcome)) and len(opening.split()) > len(outcome.split()) + 2
    is_wanted = (says_more and len(outcome.split()) <= 2) or len(tale.episodes) >= _A_LONG_TALE
    return is_wanted and not any(isinstance(one, Note) for one in tale.episodes[-2:])


def _headline(tale: Tale, prize: _Prize | None) -> str:
    outcome = tale.outcome
    if not party_did(outcome):
        gained = f" The party came away with {prize.text}{prize.fate}." if prize and prize.fate else ""
        return as_headline(outcome, tale.name) + gained
    did, rest = party_did(outcome.rstrip(".!")), ""
    if prize:
        short = re.search(rf"\bthe {re.escape(prize.name.split()[-1])}$", plain(did), re.IGNORECASE)
        if short and " " in prize.name and not did.startswith("was"):
            did = typed(plain(did)[: short.start()] + prize.text)
        if _key_words(prize.name) & _key_words(outcome):
            rest = prize.fate if short else ""
        elif not did.startswith("was") and " with " not in outcome:
            rest = f"{', and came away' if ' ' in outcome else ''} with {prize.text}{prize.fate}"
    fights = _all([tale], FightBegan)
    if fallen := tuple(name for fight in fights for name in fight.casualties):
        return f"After a fight that left {tale.naming.afresh().names(fallen)} down, the party {did}{rest}."
    fought = fights and "fight" not in outcome and not did.startswith("was")
    return f"{'After a fight, the' if fought else 'The'} party {did}{rest}."


def _is_the_sale(tale: Tale, prize: _Prize | None, said: list[str]) -> bool:
    """Whether the opening has told of this scene already, and nothing worse came of it."""
    is_told = prize is not None and prize.handed_over_in is tale and prize.fate in " ".join(said)
    return is_told and not _all([tale], FightBegan) and _SOLD.search(tale.outcome) is not None


def _fate(handing: Transfer, naming: StoryNames) -> str:
    price = f" for {amount_of(handing.price)}" if handing.price and len(handing.things) == 1 else ""
    return f", and handed it to {naming.names(handing.who)}{price}" if handing.who else ""


def _prize(title: str, tales: list[Tale]) -> _Prize | None:
    """The item that the evening turned on: one that its title, outcomes and notes speak of, or that changed hands."""
    headings = _key_words(" ".join([title, *(tale.outcome for tale in tales)]))
    noted = Counter(word for note in _all(tales, Note) for word in _key_words(note.text))
    prizes: dict[str, _Prize] = {}
    scores = Counter[str]()
    for tale in tales:
        for move in _all([tale], Transfer):
            gained, given = any(name in tale.naming.pcs for name in move.who), move.giver in tale.naming.pcs
            for name, count in move.things.items():
                if gained and not (given or move.kit) and count == 1:
                    own = _key_words(name)
                    prizes[name] = _Prize(name, tale)
                    scores[name] = 3 * len(own & headings) + min(max((noted[word] for word in own), default=0), 2)
                    scores[name] += has_determiner(name) + bool(move.source) + 2 * (move.weight == Weight.FEATURED)
                elif given and not gained and name in prizes:
                    prizes[name] = prizes[name]._replace(fate=_fate(move, tale.naming), handed_over_in=tale)
                    scores[name] = scores[name] + 2 if move.who else 0
    best = max(reversed(prizes), key=scores.__getitem__, default=None)
    return prizes[best] if best and scores[best] >= _WORTH_A_HEADLINE else None


def _all(tales: Iterable[Tale], kind: type[_E]) -> list[_E]:
    return [episode for tale in tales for episode in tale.episodes if isinstance(episode, kind)]


def _key_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", fold_text(text))) - _SMALL_WORDS
