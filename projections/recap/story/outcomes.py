"""An encounter's outcome as a sentence. The GM types it freely, so its grammar has to be guessed with care.

An outcome that begins with a capital is told as typed. Its first word can be a name, as in "Haunted Mill cleared".
"""

import re

from ..passages import plain, typed
from ..sentences import with_full_stop
from .english import has_determiner, is_only_past, is_past_verb, past_sentence

_DID = re.compile(
    r"(escaped|fled|retreated|surrendered|survived|succeeded|failed|prevailed|slipped|sailed"
    r"|walked|sneaked|snuck|crept|got (away|out|in|clear)|made (it|off|peace)|broke (out|in|free))\b"
    r"|(agreed|promised|vowed|offered|refused|decided|tried|managed|returned) (to|back|home)\b"
    r"|(went|came) (back|home|away)\b|(won|lost|left)\b(?! (by|for|in)\b)",
    re.IGNORECASE,
)
_SUFFERED = re.compile(
    r"(detected|discovered|spotted|caught|captured|arrested|defeated|routed|beaten|betrayed"
    r"|overwhelmed|ambushed|hired|paid|(forced|sentenced|ordered|sent) to \w+"
    r"|(thrown|driven|chased|found) (out|off|away|back))"
    r"($|,| (by|at|in|on|with|and|after|of|from)\b)",
    re.IGNORECASE,
)
_PARTICLE = re.compile(r"^(up|down|out|off|open|back|away|over) (?=\S)")
_NOUN = re.compile(r"an? |(victory|defeat|success|failure|disaster|stalemate|truce|chaos)$")
_PRESENT = re.compile(r" (is|are|has) ")


def party_did(outcome: str) -> str:
    """What follows "the party", if the outcome can: "escaped by boat", or "was detected". Otherwise it is empty."""
    if outcome[:1].isupper():
        return ""
    verb, _, rest = outcome.partition(" ")
    rest = _PARTICLE.sub("", rest)
    has_object = is_past_verb(verb.lower()) and (has_determiner(rest) or rest[:1].isupper())
    if not (_DID.match(outcome) or has_object or is_only_past(verb.lower()) or _SUFFERED.match(outcome)):
        return ""
    return f"{'was ' * bool(_SUFFERED.match(outcome) and not has_object)}{typed(outcome)}"


def as_headline(outcome: str, encounter: str) -> str:
    if did := party_did(outcome):
        return _sentence(f"The party {did}")
    if _is_sentence(outcome):
        return _sentence(typed(outcome[0].upper() + outcome[1:]))
    return _sentence(f"“{typed(encounter)}” ended{_in(outcome)}")


def as_ending(outcome: str) -> str:
    if did := party_did(outcome):
        return _sentence(f"In the end, the party {did}")
    if _is_sentence(outcome) and outcome[0].isupper():
        return _sentence(typed(outcome))
    if _is_sentence(outcome):
        told = past_sentence(outcome) if _PRESENT.search(outcome) else outcome
        return _sentence(f"In the end, {typed(told)}")
    return _sentence(f"It ended{_in(outcome)}")


def _in(outcome: str) -> str:
    return f" in {typed(outcome)}" if _NOUN.match(outcome) else f": {typed(outcome)}"


def _is_sentence(outcome: str) -> bool:
    first, *rest = outcome.split(" ")
    has_subject = first[:1].isupper() or has_determiner(outcome) or first in ("they", "we", "everyone", "nobody")
    return bool(_PRESENT.search(outcome)) or (has_subject and any(map(is_past_verb, rest)))


def _sentence(worded: str) -> str:
    return worded if with_full_stop(plain(worded)) == plain(worded) else f"{worded}."
