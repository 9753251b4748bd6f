"""The lexer of dice expressions. It keeps the place of each token, so that a refusal can quote what was typed."""

import re
from functools import cached_property

from ...journal.errors import Refusal
from .limits import MAX_NUMBER

END = ""

# These patterns are compiled on first use, because compiling them here would be much of the time to import.
_LABEL_OR_COMMENT = r"\[[^][]*\]|#.*"
_TOKEN = (
    rf"{_LABEL_OR_COMMENT}|^\s*[/!]r(?:oll)?\b"  # skipped: a [label], a # comment, and a chat command
    r"|([0-9]+"
    r"|(?:df|[kd][hl]|r[or]|xo?)(?=c[sf]|d[hl]|k|m[ia]|r[or]|x)"  # two names with nothing between, as in `khcs`
    r"|[a-z]+|[<>]=|!!|\[\[|\]\]|\S)"
)
# Each character becomes exactly one, so that an offset in the plain text is the same offset in the typed text.
_PLAIN = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ−–×÷", "abcdefghijklmnopqrstuvwxyz--*/")
_SYNONYMS = {"≥": ">=", "≤": "<="}


def purpose_of(text: str) -> str:
    """The purpose that is written in an expression: its `# comment`, or else its `[labels]`."""
    notes: list[str] = re.findall(_LABEL_OR_COMMENT, text)
    comment = notes.pop().lstrip("#").strip() if notes and notes[-1].startswith("#") else ""
    return comment or ", ".join(filter(None, (label[1:-1] for label in notes)))


class Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self._plain = text.translate(_PLAIN)
        found: list[str] = re.findall(_TOKEN, self._plain)
        self._tokens = [_SYNONYMS.get(token, token) for token in found if token] + [END]
        self.place = 0
        self.next = self._tokens[0]
        self.warnings: list[str] = []

    def take(self) -> str:
        token = self.next
        self.place += 1
        self.next = self._tokens[self.place]
        return token

    def skip(self, token: str) -> bool:
        """Take the next token if it is this one."""
        found = self.next == token
        if found:
            self.take()
        return found

    def number(self) -> int | None:
        """Take the next token if it is a number."""
        if not (self.next.isascii() and self.next.isdecimal()):
            return None
        number = int(self.take())
        if number > MAX_NUMBER:
            raise self.refuse(self.place - 1, "is too large", f"Numbers go up to {MAX_NUMBER:,}.")
        return number

    def follows_space(self) -> bool:
        return self._spans[self.place - 1][1] < self._spans[self.place][0]

    def refuse(self, start: int, fault: str, hint: str) -> Refusal:
        """Build a refusal that quotes the tokens taken since the token at `start`."""
        word = self._taken_since(start)
        return Refusal(f"'{word}' {fault}.", hint, word=word)

    def warn(self, start: int, reading: str, hint: str) -> None:
        """Add a warning that says how the tokens since `start` are read, in case the GM meant something else."""
        self.warnings.append(f"'{self._taken_since(start)}' {reading}. {hint}")

    def _taken_since(self, start: int) -> str:
        return self.text[self._spans[start][0] : self._spans[self.place - 1][1]]

    def unexpected(self, hint: str) -> Refusal:
        """Build a refusal that quotes the next token or, at the end of the text, the last one."""
        if self.next == END:
            word = self.text[slice(*self._spans[-1])]
            return Refusal(f"The dice '{self.text.strip()}' stop short after '{word}'.", hint, word=word)
        self.take()
        return self.refuse(self.place - 1, f"is out of place in the dice '{self.text.strip()}'", hint)

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        # Offsets are found only on demand: most expressions never need them, and they take longer than the tokens.
        return [match.span() for match in re.finditer(_TOKEN, self._plain) if match[1]]
