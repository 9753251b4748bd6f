"""An encounter's outcome as a sentence. The GM types it freely, so its grammar has to be guessed with care.

An outcome that begins with a capital is told as typed. Its first word can be a name, as in "Haunted Mill cleared".
"""

import re
from typing import NamedTuple

from ..english import has_determiner, is_only_past, is_past_verb, past_sentence, with_full_stop
from ..passages import plain, typed

_DID = re.compile(
    r"(escaped|fled|retreated|surrendered|survived|succeeded|failed|prevailed|slipped|sailed"
    r"|walked|sneaked|snuck|crept|got (away|out|in|clear)|made (it|off|peace)|broke (out|in|free))\b"
    r"|(agreed|promised|vowed|offered|refused|decided|tried|managed|returned) (to|back|home)\b"
    r"|(went|came) (back|home|away)\b|(won|lost|left)\b(?! (by|for|in)\b)",
    re.IGNORECASE,
)
"""Matches an outcome that says what the party did."""
_SUFFERED = re.compile(
    r"(detected|discovered|spotted|caught|captured|arrested|defeated|routed|beaten|betrayed"
    r"|overwhelmed|ambushed|hired|paid|(forced|sentenced|ordered|sent) to \w+"
    r"|(thrown|driven|chased|found) (out|off|away|back))"
    r"($|,| (by|at|in|on|with|and|after|of|from)\b)",
    re.IGNORECASE,
)
"""Matches an outcome that says what was done to the party."""
_PARTICLE = re.compile(r"^(up|down|out|off|open|back|away|over) (?=\S)")
_NOUN = re.compile(r"an? |(victory|defeat|success|failure|disaster|stalemate|truce|chaos)$")
_PRESENT = re.compile(r" (is|are|has) ")


class PartyDeed(NamedTuple):
    """An outcome that can follow the words "the party"."""

    outcome: str
    suffered: bool
    """True if it was done to the party, and so needs "was": "was detected", as against "escaped by boat"."""

    def __str__(self) -> str:
        return f"{'was ' * self.suffered}{typed(self.outcome)}"


def party_deed(outcome: str) -> PartyDeed | None:
    """The outcome as something that the party did or suffered, if it can be read so."""
    if outcome[:1].isupper():
        return None
    verb, _, rest = outcome.partition(" ")
    rest = _PARTICLE.sub("", rest)
    has_object = is_past_verb(verb.lower()) and (has_determiner(rest) or rest[:1].isupper())
    if not (_DID.match(outcome) or has_object or is_only_past(verb.lower()) or _SUFFERED.match(outcome)):
        return None
    return PartyDeed(outcome, suffered=bool(_SUFFERED.match(outcome) and not has_object))


def as_headline(outcome: str, encounter: str) -> str:
    """The outcome as a sentence that can open a recap."""
    if deed := party_deed(outcome):
        return _sentence(f"The party {deed}")
    if _is_sentence(outcome):
        return _sentence(typed(outcome[0].upper() + outcome[1:]))
    return _sentence(f"“{typed(encounter)}” ended{_in(outcome)}")


def as_ending(outcome: str) -> str:
    """The outcome as a sentence that can close a chapter."""
    if deed := party_deed(outcome):
        return _sentence(f"In the end, the party {deed}")
    if _is_sentence(outcome) and outcome[0].isupper():
        return _sentence(typed(outcome))
    if _is_sentence(outcome):
        told = past_sentence(outcome) if _PRESENT.search(outcome) else outcome
        return _sentence(f"In the end, {typed(told)}")
    return _sentence(f"It ended{_in(outcome)}")


def _in(outcome: str) -> str:
    """What follows "ended": " in a truce" for a noun, and a colon and the outcome for anything else."""
    return f" in {typed(outcome)}" if _NOUN.match(outcome) else f": {typed(outcome)}"


def _is_sentence(outcome: str) -> bool:
    """Whether the outcome seems to have a subject and a verb of its own."""
    first, *rest = outcome.split(" ")
    has_subject = first[:1].isupper() or has_determiner(outcome) or first in ("they", "we", "everyone", "nobody")
    return bool(_PRESENT.search(outcome)) or (has_subject and any(map(is_past_verb, rest)))


def _sentence(worded: str) -> str:
    return worded if with_full_stop(plain(worded)) == plain(worded) else f"{worded}."
