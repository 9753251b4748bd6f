"""Changing a part of an old line, as in `amend 41 roll=3`, and keeping the rest."""

from ....journal.commands import Command
from ....journal.errors import Refusal
from ....projections.board import Board
from ...language.fields import Title
from ...language.names import Names
from ...language.opening import count_prefixes, read_opening
from ...language.parser import ROLL_KEY, plain_roller
from ...language.words import Word, keyword, split
from ...play.referee import lexicon_of, verb_of

_Subject = tuple[str, str]
"""What a word gives a value to: a piece or a side roll ("" for the line as a whole), and the key."""


class Patch:
    """The text that was typed in place of an entry. It is a patch if it has only keys, flags, `secret` and `force`."""

    def __init__(self, typed: str, command: Command, board: Board) -> None:
        self._command, self._board, self._names = command, board, Names(board)
        self._lexicon, self._verb = lexicon_of(board), verb_of(command, board)
        words = split(typed)
        self._prefixes, self._words = words[: count_prefixes(words)], words[count_prefixes(words) :]
        self.is_patch = bool(words) and not self._opens_a_line() and all(map(self._subject, self._words))

    @property
    def only_forces(self) -> bool:
        return [word.folded for word in self._prefixes] == ["force"] and not self._words

    @property
    def frees_a_roll(self) -> bool:
        """Whether the patch takes out a typed roll, so that Footfall rolls it instead."""
        return self.is_patch and any(_roll_key(word) and not word.text for word in self._words)

    def applied_to(self, line: str) -> str:
        """Return the old line with the patch's words in it. A key with no value takes that key out."""
        old = split(line)
        held = {word.folded for word in old[: count_prefixes(old)]}
        prefixes = [word.raw for word in self._prefixes if word.folded not in held]
        if not self._words:
            return " ".join([*prefixes, line])
        if self._verb and self._verb.rest and not self._verb.keys:
            raise Refusal(f"`{self._verb.name}` has no keys to change.", "Give the whole line.")
        opening = read_opening(old, self._board, self._names, self._lexicon)
        fixed, replaced = opening.length + len(opening.verb.places), set(map(self._subject, self._words))
        kept = [
            word for at, word in enumerate(old) if (at < fixed and not word.key) or self._subject(word) not in replaced
        ]
        new = [word for word in self._words if word.text]
        # A key ends a title. Moved to the end of the line, it would let the flags after it join the title.
        has_title = any(isinstance(place, Title) for place in opening.verb.places)
        place = next((at for at, word in enumerate(old) if word.key), len(old)) if has_title else len(old)
        return " ".join([*prefixes, *(word.raw for word in (*kept[:place], *new, *kept[place:]))])

    def _opens_a_line(self) -> bool:
        """Whether the first word is a verb or a name. If a flag is spelled the same, the verb or the name wins."""
        return any(
            not word.key and (word.folded in self._lexicon.verbs[None] or self._names.candidates(word.text))
            for word in self._words[:1]
        )

    def _subject(self, word: Word) -> _Subject | None:
        verb = self._verb
        if not word.key:
            flags = (field for field in (verb.keys if verb else ()) if field.bare(word) is not None)
            return next((("", field.name) for field in flags), None)
        scope, _, key = word.key.rpartition(".")
        found = self._names.candidates(scope) if scope else []
        is_side_roll = verb and keyword(scope) in verb.side_rolls
        who = found[0].id if len(found) == 1 and not is_side_roll else keyword(scope)
        if field := verb and not scope and verb.fields.get(keyword(key)):
            return "", field.name
        if (roll := _roll_key(word)) and (verb is None or verb.rolls):
            return who or (plain_roller(self._command, verb) if verb else self._command.actor or ""), roll
        return who, keyword(key)


def _roll_key(word: Word) -> str:
    """Return "roll", "roll2" and so on for a word that gives a roll, whether as `dice=` or as `roll=`."""
    match = ROLL_KEY.fullmatch(keyword(word.key.rpartition(".")[2]))
    return f"roll{match[2] or ''}" if match else ""
