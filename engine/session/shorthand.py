"""Making a short line whole: `sn w1 3` becomes `Vex sneak past Watchman 1 roll=3`.

A word is filled out only if it has one reading. The whole line is in the plain table language, so it stands alone.
This module settles who acts and the verb, `filling` the words after it, and `spelling` writes the names in full.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import TypeVar

from ...journal.errors import Refusal
from ...journal.pieces import Piece
from ...journal.text import fold_text
from ...projections.board import Board
from ..contract import Verb
from ..language.names import Names
from ..language.opening import Opening, count_prefixes, read_opening
from ..language.words import Word, clean, in_quotes, split, text_after
from ..play.referee import lexicon_of
from .filling import filled, group_begun, is_a_roll, only
from .spelling import spelled_out

T = TypeVar("T")

_MOST_ACTORS = 12
"""That are tried as another reading, each of which costs a parse at every key."""


def named(piece: Piece) -> str:
    """In quotes, so that a piece called Party or Secret is that piece."""
    return in_quotes(piece.name)


class Shorthand:
    """Reads lines against one board. `actor` names the piece that a line which begins with a verb is about."""

    def __init__(self, board: Board, actor: str | None = None) -> None:
        self.board, self.names, self.lexicon = board, Names(board), lexicon_of(board)
        self.actor = self.names.exact.get(fold_text(actor)) if actor else None

    def whole(self, line: str) -> str:
        """The line with nothing left out. It is refused if it cannot be read, or can be read in two ways."""
        try:
            return self._first_reading(self._whole, clean(line))
        except Refusal as refusal:
            refusal.line = line
            raise

    def opened(self, line: str) -> tuple[list[Word], Opening[Verb]]:
        """The words of a line, with the implied actor among them, and how it begins."""
        return self._first_reading(self._opened, line)

    def about(self, key: str, line: str) -> str:
        """A line that needs a name and has none, with that piece's in place of the actor's. Any other is as it was."""
        piece = self.board.pieces.get(key)
        if piece is None or piece == self.actor:
            return line
        for reader in (Shorthand(self.board, piece.name), self):
            with suppress(Refusal):
                if len(reader.opened(line)[0]) > len(words := split(line)):
                    raws, place = [word.raw for word in words], count_prefixes(words)
                    return " ".join([*raws[:place], named(piece), *raws[place:]])
        return line

    def _first_reading(self, read: Callable[[str], T], line: str) -> T:
        """Another reading is tried only if the plain one is refused, so it never changes what a line means."""
        try:
            return read(line)
        except Refusal:
            for other in self._other_readings(line):
                with suppress(Refusal):
                    return read(other)
            raise

    def _other_readings(self, line: str) -> Iterator[str]:
        """`pa hi` as `party hi`, `v o hi` as `Vex Orn hi` though `o` begins a verb, and `g1 hu 7` as `hurt g1 7`."""
        words = split(line)
        raws, index = [word.raw for word in words], count_prefixes(words)
        if words[index + 1 :] and (group := group_begun(words[index], self.names)):
            yield " ".join([*raws[:index], group, *raws[index + 1 :]])
        actors = list(
            takewhile(lambda found: len(found) == 1, map(self.names.candidates, raws[index:-1][:_MOST_ACTORS]))
        )
        for count in range(len(actors), 1, -1):
            names = (named(piece) for (piece,) in actors[:count])
            yield " ".join([*raws[:index], *names, *raws[index + count :]])
        for place in range(index + 1, len(words)):
            if not self._could_name(words[place - 1]):
                return
            if [verb.last is not None for verb in self.lexicon.matching(words[place], None)] == [True]:
                yield " ".join([*raws[:index], raws[place], *raws[index:place], *raws[place + 1 :]])

    def _could_name(self, word: Word) -> bool:
        """Whether it can be a piece or a group, or a part of one's name."""
        names = self.names
        return not word.key and bool(word.text.isdecimal() or names.candidates(word.text) or group_begun(word, names))

    def _whole(self, line: str) -> str:
        words, opening = self._opened(line)
        head = [word.raw for word in words[: opening.length]]
        if opening.verb.rest:
            tail = [text_after(line, len(split(line)) - len(words) + opening.length)]
        else:
            tail = filled(self.names, opening, words[opening.length :])
        return spelled_out(" ".join([*head, *tail]).strip(), opening, self.names, self.lexicon)

    def _opened(self, line: str) -> tuple[list[Word], Opening[Verb]]:
        words = split(line)
        index = count_prefixes(words)
        if not (self.actor and index < len(words) and self._begins_with_verb_of(self.actor, words, index)):
            opening = read_opening(words, self.board, self.names, self.lexicon)
            if not (self.actor and self._lacks_only_its_actor(self.actor, opening, words[opening.length :])):
                return words, opening
            words[index : index + 1] = split(opening.verb.name)
        words[index:index] = split(named(self.actor))
        return words, read_opening(words, self.board, self.names, self.lexicon)

    def _begins_with_verb_of(self, actor: Piece, words: Sequence[Word], index: int) -> bool:
        """One that needs a name before it."""
        first, lexicon, following = words[index], self.lexicon, words[index + 1 : index + 2]
        own = [verb.name for verb in lexicon.matching(first, actor.kind) if verb.needs_actor]
        if not own or self.names.length(words, index) > 1:
            return False
        if anyones := lexicon.verbs[None].get(first.folded):  # `unlock Q2` is the PC's, and `unlock D1` the GM's
            return anyones.gives_way and all(self.names.is_here(word.text) for word in following)
        pieces = self.names.candidates(first.text)
        if any(lexicon.matching(word, piece.kind) for word in following for piece in pieces):
            return False
        if first.folded in lexicon.verbs[actor.kind]:
            return fold_text(first.text) not in self.names.exact
        if self.names.begun(first.text):  # it may be a name with a slip after it, and the parser says what is wrong
            return False
        only(first, [*own, *(verb.name for verb in lexicon.matching(first, None) if not verb.gives_way)])
        return True

    def _lacks_only_its_actor(self, actor: Piece, opening: Opening[Verb], rest: Sequence[Word]) -> bool:
        """Where the name is optional, the line is the GM's own if it says what it is about: `open D3`, `init clear`."""
        verb = opening.verb
        if opening.actor or actor.kind not in verb.by or verb.required:
            return False
        return all(verb.rolls and is_a_roll(word) for word in rest)
