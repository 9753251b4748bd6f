"""Making a short line whole: `sn w1 3` becomes `Vex sneak past Watchman 1 roll=3`.

A word is filled out only if it has one reading. The whole line is in the plain table language, so it stands alone.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from ...journal.commands import Command
from ...journal.errors import Refusal
from ...journal.pieces import Piece
from ...journal.text import fold_text
from ...projections.board import Board
from ..contract import Verb
from ..language.fields import Field, Flag, Mode, OneOf, PieceRef, Squares
from ..language.names import Names
from ..language.opening import Opening, count_prefixes, read_opening
from ..language.parser import ROLL_KEY, parse
from ..language.words import Word, ambiguous, clean, keyword, quoted, split, text_after
from ..play.referee import lexicon_of

_TOTAL = re.compile(r"[-−]?\d+")
_NUMBERS = re.compile(r"\d+(,\d+)+")


class Shorthand:
    """Reads lines against one board. `actor` names the piece that a line which begins with a verb is about."""

    def __init__(self, board: Board, actor: str | None = None) -> None:
        self.board, self.names, self.lexicon = board, Names(board), lexicon_of(board)
        self.actor = self.names.exact.get(fold_text(actor)) if actor else None

    def whole(self, line: str) -> str:
        """The line with nothing left out. It is refused if it cannot be read, or can be read in two ways."""
        try:
            words, opening = self.opened(clean(line))
            text, verb = " ".join(word.raw for word in words), opening.verb
            if verb.rest:
                typed = len(split(line)) - len(words) + opening.length
                text = " ".join([*(word.raw for word in words[: opening.length]), text_after(clean(line), typed)])
            elif not (verb.open_keys or verb.places):
                filled = self._filled(verb, words[opening.length :])
                text = " ".join([*(word.raw for word in words[: opening.length]), *filled])
            return self._spelled_out(text.strip(), opening)
        except Refusal as refusal:
            refusal.line = line
            raise

    def opened(self, line: str) -> tuple[list[Word], Opening[Verb]]:
        """The words of a line, with the implied actor among them, and how it begins."""
        words = split(line)
        index = count_prefixes(words)
        if self.actor and index < len(words) and self._begins_with_verb_of(self.actor, words, index):
            words[index:index] = split(f'"{self.actor.name}"')
        return words, read_opening(words, self.board, self.names, self.lexicon)

    def _begins_with_verb_of(self, actor: Piece, words: Sequence[Word], index: int) -> bool:
        first, lexicon = words[index], self.lexicon
        own = [verb.name for verb in lexicon.matching(first, actor.kind) if verb.needs_actor]
        if not own or first.folded in lexicon.verbs[None] or self.names.length(words, index) > 1:
            return False
        pieces = self.names.candidates(first.text)
        if any(lexicon.matching(word, piece.kind) for word in words[index + 1 : index + 2] for piece in pieces):
            return False
        if first.folded in lexicon.verbs[actor.kind]:
            return fold_text(first.text) not in self.names.exact
        if pieces:  # it may be a name with a slip after it, and the parser says what is wrong with that
            return False
        _only(first, [*own, *(verb.name for verb in lexicon.matching(first, None))])
        return True

    def _filled(self, verb: Verb, words: Sequence[Word]) -> Iterator[str]:
        index, may_go_on = 0, False
        while index < len(words):
            word, length = words[index], self.names.length(words, index)
            if length > 1:
                yield from (word.raw for word in words[index : index + length])
            elif word.key:
                yield _with_whole_key(verb, word)
            else:
                yield word.raw if may_go_on and word.text.isdecimal() else self._bare(verb, word)
            may_go_on = length == 1 and self._lacks_its_number(word)
            index += length

    def _lacks_its_number(self, word: Word) -> bool:
        """With only Guard 1 on the board, `guard 2` is a slip, and not Guard 1 with a roll of 2."""
        pieces = [] if word.key or word.text[-1:].isdecimal() else self.names.candidates(word.text)
        return any(piece.name[-1].isdecimal() for piece in pieces)

    def _bare(self, verb: Verb, word: Word) -> str:
        typed = word.folded
        if not typed or fold_text(word.text) in self.names.exact or (verb.targets and typed == verb.targets.link):
            return word.raw
        pieces = [piece.name for piece in self.names.candidates(word.text)] if verb.targets else []
        if verb.rolls and not pieces:
            goals = (field.name for field in verb.keys if self.board.map and isinstance(field, Squares))
            if _TOTAL.fullmatch(word.text):
                return f"roll={word.text}"
            if _NUMBERS.fullmatch(word.text):
                return f"{next(goals, 'dice')}={word.text}"
        if any(field.bare(word) is not None for field in verb.keys):
            return word.raw
        scope, dot, typed = typed.rpartition(".")
        begun = {
            (short, full)
            for field in (verb.named_keys if dot else verb.keys)
            for short, full in _bare_words(field)
            if typed and short.startswith(typed)
        }
        meant = sorted([full for short, full in begun if short == typed] or [full for _, full in begun])
        if not meant:
            return word.raw
        return f"{word.raw.rpartition('.')[0] if scope else ''}{dot}{_only(word, [*meant, *pieces])}"

    def _spelled_out(self, text: str, opening: Opening[Verb]) -> str:
        """With names in full, so that the log reads well. The parser must agree that it is the same command."""
        command = parse(text, self.board, self.lexicon, 0)[0]
        words, actor, verb = split(text), opening.actor, opening.verb
        for spell in (_unless_keyed, quoted):
            head = [*(word.folded for word in words[: count_prefixes(words)]), actor and spell(actor.name), verb.name]
            rest = words[opening.length :]
            tail = [text_after(text, opening.length)] if verb.rest else self._arguments(verb, command, rest, spell)
            line = " ".join(filter(None, (*head, *tail)))
            with suppress(Refusal):
                if parse(line, self.board, self.lexicon, 0)[0] == command:
                    return line
        return text

    def _arguments(
        self, verb: Verb, command: Command, words: Sequence[Word], spell: Callable[[str], str]
    ) -> Iterator[str]:
        named = {*command.targets, *command.values.values()}
        link = verb.targets.link if verb.targets and all(w.folded != verb.targets.link for w in words) else ""
        index = 0
        while index < len(words):
            word, length = words[index], self.names.length(words, index)
            typed = " ".join(word.text for word in words[index : index + length])
            found = [] if word.key else self.names.candidates(typed)
            if len(found) == 1 and found[0].id in named:
                yield from (link, spell(found[0].name))
                link = ""
            else:
                yield from (self._key_in_full(verb, word) for word in words[index : index + length])
            index += length

    def _key_in_full(self, verb: Verb, word: Word) -> str:
        scope, dot, key = word.key.rpartition(".")
        field = verb.fields.get(keyword(word.key))
        if isinstance(field, OneOf):
            return f"{field.name}={field.read(word.text)}"
        if isinstance(field, PieceRef):
            return f"{field.name}={quoted(self.names.find(word.text).name)}"
        if field or not verb.rolls or not (roll := ROLL_KEY.fullmatch(keyword(key))):
            return word.raw
        if scope and keyword(scope) not in verb.side_rolls:
            scope = quoted(self.names.find(scope).name)
        return f"{scope}{dot}{'dice' if roll[1].startswith('d') else 'roll'}{roll[2] or ''}={quoted(word.text)}"


def _with_whole_key(verb: Verb, word: Word) -> str:
    key = keyword(word.key)
    if key in verb.fields or ROLL_KEY.fullmatch(key):
        return word.raw
    begun = [field.name for field in verb.keys if field.name.startswith(key) and not isinstance(field, Flag | Mode)]
    return _only(word, begun) + word.raw.removeprefix(word.key) if begun and word.raw.startswith(word.key) else word.raw


def _bare_words(field: Field[object]) -> list[tuple[str, str]]:
    """What can be typed for a field with no key, and what that stands for."""
    if isinstance(field, OneOf):
        return [(choice, choice if isinstance(field, Mode) else f"{field.name}={choice}") for choice in field.choices]
    return [(field.name, field.name)] if field.bare(split(field.name)[0]) else []


def _only(word: Word, meanings: Sequence[str]) -> str:
    if len(meanings) > 1:
        raise ambiguous(word.key or word.raw, meanings)
    return meanings[0]


def _unless_keyed(name: str) -> str:
    return quoted(name) if "=" in name else name
