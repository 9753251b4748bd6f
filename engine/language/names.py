"""Which piece a typed name means. A near miss is refused with the candidates, never guessed at."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ...journal.errors import Refusal
from ...journal.pieces import Piece
from ...journal.text import fold_text, near_misses, suggestion
from ...projections.board import Board
from .words import Word, ambiguous

_LETTERS_AND_NUMBER = re.compile(r"(\D+?) ?(\d+)")
_MOST_WORDS = 5


@lru_cache(maxsize=256)
def matching(typed: str, names: tuple[str, ...]) -> tuple[str, ...]:
    """Among case-folded names: the exact match, else prefix matches, else those with the same initial and number."""
    typed = fold_text(typed)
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


class Names:
    def __init__(self, board: Board) -> None:
        self._board = board
        self.exact = {fold_text(piece.name): piece for piece in board.pieces.values()}
        self._spaced = " " in "".join(self.exact)

    def candidates(self, typed: str) -> list[Piece]:
        if piece := self.exact.get(fold_text(typed)):
            return [piece]
        # Removed pieces still match, so that a removed piece's name never selects a similar one.
        known = {fold_text(piece.name): piece for piece in self._board.gone.values()}
        known |= {fold_text(piece.known_as): piece for piece in self._board.pieces.values() if piece.known_as}
        known |= self.exact
        found = {known[name].id: known[name] for name in matching(typed, tuple(known))}
        return list(found.values())

    def is_here(self, typed: str) -> bool:
        return any(piece.id in self._board.pieces for piece in self.candidates(typed))

    def find(self, typed: str) -> Piece:
        if piece := self.exact.get(fold_text(typed)):
            return piece
        found = self.candidates(typed)
        for piece in self._board.pieces.values():
            if piece.former_names and piece not in found and fold_text(typed) in map(fold_text, piece.former_names):
                raise Refusal(f"“{typed}” is now called {piece.name}.", "Use the new name.", word=typed)
        if len(found) > 1:
            raise ambiguous(typed, (piece.name for piece in found), "the name")
        if not found:
            raise self._unknown(typed)
        if found[0].id not in self._board.pieces:
            raise Refusal(f"{found[0].name} has left the board.", "`add ... again` brings them back.", word=typed)
        return found[0]

    def length(self, words: Sequence[Word], index: int) -> int:
        """How many words the name at `index` takes: several only if they spell one out in full."""
        if self._spaced:
            raws = [word.raw for word in words[index : index + _MOST_WORDS]]
            for count in range(len(raws), 1, -1):
                if fold_text(" ".join(raws[:count])) in self.exact:
                    return count
        return 1

    def read(self, words: Sequence[Word], index: int) -> tuple[Piece, int]:
        """The piece named at `index`, and the index after its name."""
        end = index + self.length(words, index)
        return self.find(" ".join([word.text for word in words[index:end]])), end

    def _unknown(self, typed: str) -> Refusal:
        names = [piece.name for piece in self.exact.values()]
        hint = suggestion(typed, names)
        if not near_misses(typed, names):
            hint += " `add` puts a piece on the board, and with `again` an earlier one."
        return Refusal(f"Nobody here is called “{typed}”.", hint.strip(), word=typed)
