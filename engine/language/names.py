"""Finding the piece that a typed name means. A near miss is refused with the candidates, and never guessed at."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Literal

from ...journal.errors import Refusal
from ...journal.pieces import Piece
from ...journal.text import fold_text, near_misses, suggestion, unaccented
from ...projections.board import Board
from .words import Word, ambiguous, text_of

MOST_WORDS = 5
"""The most words in a name that is typed without quotes."""
GROUP_WORDS: dict[str, Literal["party", "npcs"]] = {"party": "party", "pcs": "party", "npcs": "npcs"}

_LETTERS_AND_NUMBER = re.compile(r"(\D+?) ?(\d+)")
_WORD_BREAKS = r"\s,.;:!?()\[\]/&'\-–—"
_SMALL_WORDS = frozenset(("the", "an", "of", "and", "all", "to", "at", "in", "on", "by", "for", "from", "past", "with"))
"""Words that people type between names, and which therefore never match a word inside a name."""

_Matcher = Callable[[str, tuple[str, ...]], tuple[str, ...]]
_name, _disguise = attrgetter("name"), attrgetter("known_as")


@lru_cache(maxsize=256)
def matching(typed: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the case-folded names that the text begins or, failing that, has as a word. Accents are ignored last."""
    typed = fold_text(typed)
    if found := _begun(typed, names) or _with_word(typed, names):
        return found
    typed, plain = unaccented(typed), tuple(map(unaccented, names))
    found = _begun(typed, plain) or _with_word(typed, plain)
    return tuple(name for name, bare in zip(names, plain, strict=True) if bare in found)


@lru_cache(maxsize=256)
def _begun(typed: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the exact match, or else the names that begin with the text, or else those that fit it as `g2` does."""
    if not typed:
        return ()
    if typed in names:
        return (typed,)
    # "G1" is not a prefix of "G10": a number must match in full.
    ends_in_digit = typed[-1].isdecimal()
    begun = tuple(n for n in names if n.startswith(typed) and not (ends_in_digit and n[len(typed)].isdecimal()))
    if begun or not (short := _LETTERS_AND_NUMBER.fullmatch(typed)):
        return begun
    letters, number = short.groups()
    numbered = filter(None, map(_LETTERS_AND_NUMBER.fullmatch, names))
    return tuple(name[0] for name in numbered if name[2] == number and name[1].startswith(letters))


def _with_word(typed: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the names that hold the text as whole words. A number or a lone letter is too often a slip to count."""
    holders = [name for name in names if typed in name]
    is_letter = len(typed) == 1 and typed.islower()
    if not holders or is_letter or typed in _SMALL_WORDS or not any(map(str.isalpha, typed)):
        return ()
    whole = re.compile(f"(?<![^{_WORD_BREAKS}]){re.escape(typed)}(?![^{_WORD_BREAKS}])")
    return tuple(filter(whole.search, holders))


@lru_cache(maxsize=16)
def _forms_of(names: tuple[str, ...]) -> tuple[list[str], dict[str, set[str]]]:
    """Return the names case-folded, and the other spellings of those that have several words.

    A spelling is the name without its accents, or "guard 2" for "town guard 2". Spellings are keyed by their first
    word. The result is cached, because few lines change any name.
    """
    folded, spellings = list(map(fold_text, names)), dict[str, set[str]]()
    for words in (unaccented(name).split(" ") for name in folded if " " in name):
        for run in (words, words[-2:]) if words[-1].isdecimal() else (words,):
            spellings.setdefault(run[0], set()).add(" ".join(run))
    return folded, spellings


class Names:
    """The names of the pieces on one board."""

    def __init__(self, board: Board) -> None:
        self.board = board
        folded, self._spellings = _forms_of(tuple(map(_name, board.pieces.values())))
        self.exact = dict(zip(folded, board.pieces.values(), strict=True))
        self._everyone: dict[str, Piece] | None = None

    def candidates(self, typed: str) -> list[Piece]:
        """Return every piece that the text could mean, including pieces that have left the board."""
        return self._matched(typed, matching)

    def begun(self, typed: str) -> list[Piece]:
        """Return the candidates whose names begin with the text.

        A match by a later word or without accents is weaker.
        """
        return self._matched(typed, _begun)

    def is_exact(self, typed: str) -> bool:
        return fold_text(typed) in self.exact or fold_text(typed) in self._known

    def is_here(self, typed: str) -> bool:
        return fold_text(typed) in self.exact or any(piece.id in self.board.pieces for piece in self.candidates(typed))

    def find(self, typed: str) -> Piece:
        """Return the one piece on the board that the text means, or refuse it."""
        if piece := self.exact.get(fold_text(typed)):
            return piece
        found = self.candidates(typed)
        for piece in self.board.pieces.values():
            if piece.former_names and piece not in found and fold_text(typed) in map(fold_text, piece.former_names):
                raise Refusal(f"“{typed}” is now called {piece.name}.", "Use the new name.", word=typed)
        if fold_text(typed) in GROUP_WORDS and len(self.begun(typed)) != 1:
            raise Refusal(f"“{typed}” is a group, and only one name can go there.", "Name one piece.", word=typed)
        if len(found) > 1:
            raise ambiguous(typed, (piece.name for piece in found), "the name")
        if not found:
            raise self._unknown(typed)
        if found[0].id not in self.board.pieces:
            raise Refusal(f"{found[0].name} has left the board.", "`add ... again` brings them back.", word=typed)
        return found[0]

    def length(self, words: Sequence[Word], index: int) -> int:
        """Count the words of the name at `index`.

        It takes several only if they spell it, or its numbered end, in full.
        """
        could_go_on = self._spellings and index + 1 < len(words)
        if could_go_on and (spellings := self._spellings.get(unaccented(fold_text(words[index].raw)))):
            raws = [word.raw for word in words[index : index + MOST_WORDS]]
            for count in range(len(raws), 1, -1):
                if unaccented(fold_text(" ".join(raws[:count]))) in spellings:
                    return count
        return 1

    def read(self, words: Sequence[Word], index: int) -> tuple[Piece, int]:
        """Return the piece named at `index`, and the index after its name."""
        end = index + self.length(words, index)
        return self.find(text_of(words, index, end)), end

    def _matched(self, typed: str, matcher: _Matcher) -> list[Piece]:
        if piece := self.exact.get(folded := fold_text(typed)):
            return [piece]
        known = self._known
        found = matcher(folded, tuple(known))
        return [known[found[0]]] if len(found) == 1 else list({known[name].id: known[name] for name in found}.values())

    @property
    def _known(self) -> dict[str, Piece]:
        """All pieces by name or disguise.

        Removed pieces are included, so that their names never select a similar piece.
        """
        if self._everyone is None:
            gone, disguised = self.board.gone.values(), filter(_disguise, self.board.pieces.values())
            others = {fold_text(piece.name): piece for piece in gone}
            others |= {fold_text(piece.known_as): piece for piece in disguised}
            self._everyone = others | self.exact if others else self.exact
        return self._everyone

    def _unknown(self, typed: str) -> Refusal:
        names = [piece.name for piece in self.exact.values()]
        words = {word: name for name in names for word in name.split() if not word.isdecimal()}
        if near_misses(typed, names):
            hint = suggestion(typed, names)
        elif near := near_misses(typed, words):
            hint = f"Did you mean {words[near[0]]}?"
        else:
            hint = f"{suggestion(typed, names)} `add` puts a piece on the board, and with `again` an earlier one."
        return Refusal(f"Nobody here is called “{typed}”.", hint.strip(), word=typed)
