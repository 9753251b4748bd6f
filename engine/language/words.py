"""Splitting a line into words, and quoting words to make a line."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple, cast
from unicodedata import normalize

from ...journal.errors import Refusal
from ...journal.text import NO_WIDTH, fold_text, listed, suggestion, with_plain_minus

LONGEST_LINE = 10_000
QUOTES = '"“”„‟'
PREFIXES = ("secret", "force")
RARE_LINE_ENDS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"
"""The characters besides CR and LF at which `str.splitlines` splits. The first is Word's soft line break."""

_QUOTE = re.compile(f"[{QUOTES}]")
_ESCAPED_QUOTE = re.compile(rf"\\([{QUOTES}])")
_IN_QUOTES = re.compile(rf"(?>[{QUOTES}](?:\\[{QUOTES}]|[^{QUOTES}])*[{QUOTES}])")
"""Matches quoted text. A backslash escapes the quote mark after it, unless no later mark could close the quotes."""
_QUOTED_OR_STRAY = re.compile(f"{_IN_QUOTES.pattern}|[{QUOTES}]")
_NEEDS_QUOTES = re.compile(rf"[\s={QUOTES}]|,$|^#?$")

_RAW_WORD = re.compile(rf"(?:[^\s{QUOTES}]+|{_IN_QUOTES.pattern}|[{QUOTES}][^{QUOTES}]*)+")
_KEYED = re.compile(rf"((?:{_IN_QUOTES.pattern}\\*\.)?[^={QUOTES}]+?)([-+−–]?=)(.*)")
_QUOTED_ROLL = re.compile(f"[{QUOTES}](.+\\.(?:dice|roll))(=)([^{QUOTES}]*)[{QUOTES}]")
_NOT_ONE_LINE = re.compile(f"[\n\r{RARE_LINE_ENDS}\0\ud800-\udfff]")
_STRAY_INVISIBLE = f"(?<![^\0-\x7f{QUOTES}])[{NO_WIDTH}]+(?![^\0-\x7f{QUOTES}])"
_UNIT = re.compile("(?:min|minute|hour|day)s?")
_FACES = re.compile(r"(?!past$|from$)[a-z,]+|[-+−–\d,]+")
_STRAY_SPACE = re.compile(r", | [-+−–]?= |(?i:\d (?:min|hour|day|round)|until=)")
_TIME_IN_TWO_WORDS = re.compile(rf"for=\d+ (?:rounds?|{_UNIT.pattern})|until=\w+ \w+\.(?:start|end)")

Operator = Literal["=", "+=", "-="]


class Word(NamedTuple):
    raw: str
    """The word as it was typed."""
    text: str
    """The word without its quotes. For `key=value`, this is the value alone."""
    folded: str
    """The form in which a bare word is compared with verbs and flags. Empty if the word was quoted or has a key."""
    key: str = ""
    op: Operator = "="
    unclosed: bool = False


def clean(line: str) -> str:
    """Return a line as it is stored, or refuse it if it is too long or is not one line of text."""
    if len(line) > LONGEST_LINE:
        raise Refusal(f"The line has {len(line):,} characters.", f"The limit is {LONGEST_LINE:,}: split it up.")
    line = line.strip().removeprefix("\ufeff")
    if _NOT_ONE_LINE.search(line):
        raise Refusal(
            "The line holds a line break, or bytes that are not text.", "Give one line, or use `run` for a script."
        )
    return normalize("NFC", line)


def split(line: str) -> list[Word]:
    line = without_invisibles(line)
    has_quotes = not line.isascii() or '"' in line
    words = list(map(read_word, _RAW_WORD.findall(line) if has_quotes else line.split()))
    return _without_stray_spaces(words) if _STRAY_SPACE.search(line) else words


def raw_words(line: str) -> list[str]:
    """Split a line at the spaces that are outside quotes."""
    return _RAW_WORD.findall(line)


def text_of(words: Sequence[Word], start: int, end: int) -> str:
    return words[start].text if end == start + 1 else " ".join([word.text for word in words[start:end]])


def raw_text(words: Sequence[Word], start: int, end: int) -> str:
    """Return a run of words as they were typed, with their quotes."""
    return words[start].raw if end == start + 1 else " ".join([word.raw for word in words[start:end]])


def text_after(line: str, count: int) -> str:
    """Return the rest of the line, as typed, after its first `count` words."""
    ends = (match.end() for match in _RAW_WORD.finditer(line) if without_invisibles(match[0]))
    return line[next(islice(ends, count - 1, None)) :].strip()


def without_invisibles(text: str) -> str:
    """Remove the zero-width characters that pasted text brings.

    One that stands beside a character outside ASCII is kept, because it may shape a letter.
    """
    return text if text.isascii() else re.sub(_STRAY_INVISIBLE, "", text)


@lru_cache(maxsize=4096)
def keyword(text: str) -> str:
    """Return the form in which verbs, keys and flags are compared."""
    return with_plain_minus(fold_text(text)).replace("-", "_")


def unquoted(text: str) -> str:
    """Remove the quote marks that group a word, but keep those that a backslash escapes."""
    return _QUOTED_OR_STRAY.sub(lambda part: _ESCAPED_QUOTE.sub(r"\1", part[0][1:-1]), text)


def quoted(text: str) -> str:
    """Put a name or a value in quotes if it could not be typed as one word without them."""
    return in_quotes(text) if _NEEDS_QUOTES.search(text) else text


def in_quotes(text: str) -> str:
    """Quote any text as one word, which is then never taken for a verb or a flag.

    Backslashes at the end of the text go after the closing quote, which they would otherwise escape.
    """
    inside = text.rstrip("\\")
    return '"' + _QUOTE.sub(r"\\\g<0>", inside) + '"' + text[len(inside) :]


def keyed_word(key: str, text: str, owner: str = "") -> Word:
    """Make the word `key=text` or, with an owner, `owner.key=text`."""
    if owner:
        return Word(f"{quoted(owner)}.{key}={quoted(text)}", text, "", f"{owner}.{key}")
    return Word(f"{key}={quoted(text)}", text, "", key)


def ambiguous(typed: str, meanings: Iterable[str], what: str = "it") -> Refusal:
    return Refusal(f"“{typed}” could be {listed(meanings, 'or')}.", f"Type more of {what}.", word=typed)


def word_span(refusal: Refusal) -> tuple[int, int] | None:
    """Find where a refusal's word stands in its line: the last match, and a whole word if there is one."""
    if not refusal.word:
        return None
    word = re.escape(refusal.word)
    for pattern in (rf"(?<!\w){word}(?!\w)", word):
        if found := list(re.finditer(pattern, refusal.line, re.IGNORECASE)):
            return found[-1].span()
    return None


def entry_number(text: str) -> int | None:
    """Read "12" or "#12" as the number of an entry. Return None for any other text, such as a name."""
    match = re.fullmatch(r"#?(\d{1,15})", text)
    return int(match[1]) if match else None


def hint_for(word: Word, known: Collection[str]) -> str:
    """Return the hint for a word that is none of the `known` verbs or flags."""
    if not word.key and keyword(word.text) in known and not word.folded:
        return "Leave out the quotes."
    return suggestion(word.key or word.text, known)


def prefix_hint(prefix: str) -> str:
    return f"`{prefix}` goes at the start of the line."


def _without_stray_spaces(words: list[Word]) -> list[Word]:
    """Join the words that people type with a space in them: `tokens = 3`, `dice=4, 6`, `10 minutes`, `until=Guard
    1.end`.
    """
    joined: list[Word] = []
    wants_value = in_comment = False
    for word in words:
        last = joined[-1] if joined else None
        is_operator = with_plain_minus(word.raw) in ("=", "+=", "-=")
        goes_on_a_list = last and last.key and last.raw.endswith(",") and _FACES.fullmatch(word.raw)
        in_comment = in_comment or word.raw.startswith("#")
        is_unit = last and last.raw.isdecimal() and _UNIT.fullmatch(word.folded) and not in_comment
        if last and (wants_value or is_operator or goes_on_a_list):
            word = read_word(joined.pop().raw + word.raw)
        elif last and _TIME_IN_TWO_WORDS.fullmatch(f"{last.raw} {word.raw}".lower()):
            word = read_word(f"{joined.pop().raw} {word.raw}")
        elif last and is_unit:  # `raw` keeps the space, which a title needs
            word = read_word(joined.pop().raw + word.raw)._replace(raw=f"{last.raw} {word.raw}")
        joined.append(word)
        wants_value = is_operator
    return joined


def is_unclosed(typed: str) -> bool:
    return bool(_QUOTE.search(_IN_QUOTES.sub("", typed)))


@lru_cache(maxsize=4096)
def read_word(raw: str) -> Word:
    """Take one typed word apart into its key, its operator and its text."""
    bare = unquoted(raw)
    unclosed = bare != raw and is_unclosed(raw)
    # A shell user quotes a whole word, as in "Guard 1.roll=3".
    if keyed := _KEYED.fullmatch(raw) or _QUOTED_ROLL.fullmatch(raw):
        key, op, value = keyed.groups()
        return Word(raw, unquoted(value), "", unquoted(key), cast(Operator, with_plain_minus(op)), unclosed)
    return Word(raw, bare, keyword(raw) if bare == raw else "", unclosed=unclosed)
