"""Helpers for users' words: comparing names, listing and counting things, and suggesting a fix for a typo."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

NO_WIDTH = (
    "\xad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
)
"""Invisible characters, for a regex class: soft hyphens, joiners, direction marks, variation selectors and tags."""

_NO_WIDTH = f"[{NO_WIDTH}]"
_APOSTROPHES = str.maketrans("’‘ʼ", "'''")
_ACCENTS = "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652]"
"""The accents of Latin, Greek and Cyrillic, and the points of Hebrew and Arabic. Other marks are part of a letter."""
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})
_MOST_LISTED = 12


@lru_cache(maxsize=4096)
def fold_text(text: str) -> str:
    """The form in which names and words are compared: no letter case, one kind of apostrophe, nothing invisible."""
    if text.isascii():
        return text.lower()
    visible = re.sub(_NO_WIDTH, "", text)
    return normalize("NFC", normalize("NFD", visible).casefold()).translate(_APOSTROPHES)


@lru_cache(maxsize=4096)
def unaccented(folded: str) -> str:
    if folded.isascii():
        return folded
    return normalize("NFC", re.sub(_ACCENTS, "", normalize("NFD", folded))).translate(_STROKED)


def with_plain_minus(text: str) -> str:
    """Turn a minus sign or an en dash back into the hyphen that a word processor made it from."""
    return text.replace("−", "-").replace("–", "-")


def listed(words: Iterable[str], joiner: str = "and") -> str:
    *most, last = list(words) or [""]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def near_misses(word: str, known: Iterable[str], cutoff: float = 0.6) -> list[str]:
    """The known words that are most like `word`. `cutoff` is the least similarity that counts, from 0 to 1."""
    from difflib import get_close_matches

    spelled = {fold_text(name): name for name in known}
    return [spelled[name] for name in get_close_matches(fold_text(word), spelled, n=3, cutoff=cutoff)]


def suggestion(word: str, known: Iterable[str]) -> str:
    """A hint for a refused word: the closest known words, or else a list of the choices. It never offers `word`."""
    names = [name for name in dict.fromkeys(known) if name != word]
    if near := near_misses(word, names):
        return f"Did you mean {listed(near, 'or')}?"
    if len(names) > _MOST_LISTED:
        return f"Choose from {', '.join(names[:_MOST_LISTED])} and {len(names) - _MOST_LISTED} more."
    return f"Choose from {listed(names, 'or')}." if names else ""
