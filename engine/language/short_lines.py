"""Reading a short line: `sn w1 3` is `Vex sneak past Watchman 1 roll=3`.

The ordinary parser reads the line, and the classes here give it the further meanings that a word can have at the table.
A word is filled out only if it has one meaning. The command is then spelled in full, so that the stored line can be
read without knowing whose turn it was. A line that is still being typed is read by the same parser, as far as it goes.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Generic, Protocol, TypeVar

from ...journal.errors import Refusal
from ...journal.pieces import Piece
from ...journal.text import counted, fold_text, listed
from ...projections.board import Board
from .fields import Field, Flag, Mode, OneOf, Squares
from .grammar import Grammar
from .groups import ALL, GROUPS, begins_group
from .lexicon import G, Lexicon
from .names import Names
from .opening import Opening, count_prefixes, read_opening
from .parser import ROLL_KEY, ArgumentReader
from .places import AT, OFF, Places, goal_of, place_named, rooms_matching, with_places_read
from .slots import Argument, Slot, Verbatim, bare_if_possible, name_slot, written
from .spelling import spell
from .words import Word, ambiguous, clean, in_quotes, keyed_word, keyword, quoted, read_word, split, text_after, text_of

T = TypeVar("T")

_MOST_ACTORS = 12
"""The most leading words that are tried as actors. Each try costs a parse at every keystroke."""
_TOTAL = re.compile(r"[-−–]?\d+")
_NUMBERS = re.compile(r"\d+(,\d+)+")


class Vocabulary(Protocol):
    """What a verb's words can be on this board, beyond what its grammar declares."""

    @property
    def takes_any_key(self) -> bool:
        """Whether any word can be a key, so that no key is short for another."""
        ...

    def fields(self) -> list[Field[object]]:
        """Return all of the verb's keys, including the stats and pools that it takes."""
        ...

    def value_in_full(self, field: Field[object], typed: str) -> str | None:
        """Return the only value of the field that the text is short for, if there is one."""
        ...

    def key_for_ending(self, word: Word) -> Field[object] | None:
        """Return the key that this word gives a value to when it ends the line, as `3r` gives `for=3r`."""
        ...


class ShortLineReader(ABC, Generic[G]):
    """Reads lines against one board. `actor` names the piece that acts on a line which begins with a verb."""

    def __init__(self, board: Board, lexicon: Lexicon[G], actor: str | None) -> None:
        self.board, self.names, self.lexicon = board, Names(board), lexicon
        self.actor = self.names.exact.get(fold_text(actor)) if actor else None

    @abstractmethod
    def vocabulary(self, opening: Opening[G], words: Sequence[Word]) -> Vocabulary:
        """Return the vocabulary for a line, given the words after its verb."""

    def whole(self, line: str) -> str:
        """Return the line with nothing left out. Refuse it if it cannot be read, or can be read in two ways."""
        try:
            text = clean(line)
            return self._first_reading(lambda words: self._whole(words, text), split(text))
        except Refusal as refusal:
            refusal.line = line
            raise

    def opened(self, line: str) -> tuple[list[Word], Opening[G]]:
        """Return the words of a line, with the implied actor's name put in, and the line's opening."""
        return self._first_reading(self._opened, split(line))

    def about(self, key: str, line: str) -> str:
        """Make a line that needs a name, and has none, about the piece with this id. Other lines are unchanged."""
        piece, words = self.board.pieces.get(key), split(line)
        if piece is None or piece == self.actor:
            return line
        for actor in (piece, self.actor):
            with suppress(Refusal):
                opened, _ = self._first_reading(lambda each, actor=actor: self._opened_by(actor, each), words)
                if len(opened) > len(words):
                    slots: list[Slot] = [Verbatim(word.raw) for word in words]
                    slots.insert(count_prefixes(words), name_slot(piece))
                    return written(slots)
        return line

    def _whole(self, typed: list[Word], line: str) -> str:
        words, opening = self._opened(typed)
        after = words[opening.length :]
        if opening.verb.rest:  # free text is never filled out
            text = text_after(line, len(typed) - len(after))
            reader = ArgumentReader(opening, self.names, self.lexicon.flags)
            command, slots = reader.read(after, text), [Verbatim(text)] if text else []
        else:
            reader = _ShortArgumentReader(opening, self.names, self.lexicon.flags, self.vocabulary(opening, after))
            command, slots = reader.read(after), reader.slots
        slots = [*opening.slots, *_with_link(slots, opening.verb)]
        return spell(command, self.board, self.lexicon, bare_if_possible, slots)

    # Who acts, and the verb

    def _first_reading(self, read: Callable[[list[Word]], T], words: list[Word]) -> T:
        """Other readings are tried only if the plain one is refused, so they never change what a line means."""
        try:
            return read(words)
        except Refusal:
            for other in self._other_readings(words):
                with suppress(Refusal):
                    return read(other)
            raise

    def _other_readings(self, words: list[Word]) -> Iterator[list[Word]]:
        index = count_prefixes(words)
        prefixes, rest = words[:index], words[index:]
        # `pa hi` is `party hide`.
        if rest[1:] and (group := _group_begun(rest[0], self.names)):
            yield [*prefixes, read_word(group), *rest[1:]]
        # `v o hi` is `Vex Orn hide`, although `o` also begins a verb.
        candidates = (self.names.candidates(word.raw) for word in rest[:-1][:_MOST_ACTORS])
        actors = [_name_word(found[0]) for found in takewhile(lambda found: len(found) == 1, candidates)]
        for count in range(len(actors), 1, -1):
            yield [*prefixes, *actors[:count], *rest[count:]]
        # `g1 hu 7` is `hurt g1 7`.
        for place in range(1, len(rest)):
            if not self._could_name(rest[place - 1]):
                return
            if [verb.last is not None for verb in self.lexicon.matching(rest[place], None)] == [True]:
                yield [*prefixes, rest[place], *rest[:place], *rest[place + 1 :]]

    def _could_name(self, word: Word) -> bool:
        """Whether the word can be a piece or a group, or a part of the name of one."""
        names = self.names
        return not word.key and bool(word.text.isdecimal() or names.candidates(word.text) or _group_begun(word, names))

    def _opened(self, words: list[Word]) -> tuple[list[Word], Opening[G]]:
        return self._opened_by(self.actor, words)

    def _opened_by(self, actor: Piece | None, words: list[Word]) -> tuple[list[Word], Opening[G]]:
        index, words = count_prefixes(words), [*words]
        if not (actor and index < len(words) and self._begins_with_verb_of(actor, words, index)):
            opening = read_opening(words, self.board, self.names, self.lexicon)
            if not (actor and _lacks_only_its_actor(actor, opening, words[opening.length :])):
                return words, opening
            words[index] = read_word(opening.verb.name)
        words.insert(index, _name_word(actor))
        return words, read_opening(words, self.board, self.names, self.lexicon)

    def _begins_with_verb_of(self, actor: Piece, words: Sequence[Word], index: int) -> bool:
        """Whether the word at `index` is a verb that this piece can use, and that needs a name before it."""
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
        _check_one_meaning(first, [*own, *(verb.name for verb in lexicon.matching(first, None) if not verb.gives_way)])
        return True


class _ShortArgumentReader(ArgumentReader):
    """Reads the words after the verb, where keys and values can be cut short and a number alone is a roll."""

    def __init__(self, opening: Opening[G], names: Names, flags: frozenset[str], vocabulary: Vocabulary) -> None:
        super().__init__(opening, names, flags)
        self._vocabulary, self._board = vocabulary, names.board
        self._goal = goal_of(opening.verb) if names.board.map else None
        self._rollers = opening.actors if len(opening.actors) > 1 and not opening.verb.own_roll else ()
        self._totals: list[Word] = []
        """The totals that are called for several actors, in the actors' order."""
        self._follows_part_of_a_name = False

    def _prepared(self, words: Sequence[Word]) -> Sequence[Word]:
        words = [self._with_key_in_full(word) if word.key else word for word in words]
        bare = [index for index, word in enumerate(words) if not word.key]
        if len(bare) > 2 and (field := self._vocabulary.key_for_ending(words[bare[-1]])):
            words[bare[-1]] = keyed_word(field.name, words[bare[-1]].text)
        return with_places_read(words, self._verb, self._names, self._length_of_other_meaning)

    def _read_words(self, words: list[Word]) -> None:
        super()._read_words(words)
        self._give_each_a_total()

    def _read_at(self, words: list[Word], index: int) -> int:
        after = super()._read_at(words, index)
        self._follows_part_of_a_name = after == index + 1 and self._lacks_its_number(words[index])
        return after

    def _takes(self, place: Field[object], word: Word) -> bool:
        """An optional choice lets a roll go by, as in `init 17`."""
        return place.required or not (place.choices and self._verb.rolls and _is_a_roll(word))

    def _in_full(self, field: Field[object] | None, word: Word) -> str | None:
        if isinstance(field, OneOf):
            return field.read(word.text)
        if isinstance(field, Places) or (field is None and keyword(word.key) == AT):
            return self._place_in_full(word.text)
        return self._vocabulary.value_in_full(field, word.text) if field else None

    def _read_bare(self, words: list[Word], index: int) -> int:
        verb, word, end = self._verb, words[index], index + self._names.length(words, index)
        if verb.targets and begins_group(self._names, words, index):
            return super()._read_bare(words, index)
        if end > index + 1:
            if goal := self._as_goal(text_of(words, index, end)):
                self._read_keyed(goal)
                return end
        elif self._follows_part_of_a_name and word.text.isdecimal():
            pass  # with only Guard 1 on the board, `guard 2` is a slip, and not Guard 1 with a roll of 2
        elif self._rollers and self._is_a_lone_roll(word) and _TOTAL.fullmatch(word.text):
            self._totals.append(word)
            return end
        elif (meant := self._meaning_of(word)) and meant.key:
            self._read_keyed(meant)
            return end
        elif meant:
            words[index] = meant
        stops = next((field for field in verb.keys if field.repeats), None)
        if isinstance(stops, Places) and (place := self._place_in_full(word.text)):
            words[index] = read_word(quoted(place))
        return super()._read_bare(words, index)

    # Keys and places

    def _with_key_in_full(self, word: Word) -> Word:
        key = keyword(word.key)
        is_a_roll = self._verb.rolls and ROLL_KEY.fullmatch(key)
        if is_a_roll or self._vocabulary.takes_any_key or not word.raw.startswith(word.key):
            return word
        fields = [field for field in self._vocabulary.fields() if not isinstance(field, Mode)]
        meant = [field.name for field in fields if field.name.startswith(key) and not isinstance(field, Flag)]
        if not meant or any(key in field.names for field in fields):
            return word
        _check_one_meaning(word, list(dict.fromkeys(meant)))
        return word._replace(key=meant[0], raw=meant[0] + word.raw.removeprefix(word.key))

    def _place_in_full(self, typed: str) -> str | None:
        """A command keeps a place in the words that were typed, so the full name must go into the command too."""
        with suppress(Refusal):  # the rule gives this refusal when the line is played
            if typed.lower() != OFF and (place := place_named(typed, self._board, self.command.actor)):
                return place.room or (self._board.piece(place.piece).name if place.piece else typed.upper())
        return None

    def _length_of_other_meaning(self, words: Sequence[Word], index: int) -> int:
        """Count the words at `index` that are not to be taken for a room, because a short line reads them first."""
        if (length := self._names.length(words, index)) > 1:
            return length if self._as_goal(text_of(words, index, index + length)) else 0
        word = words[index]
        return int(fold_text(word.text) not in self._names.exact and bool(self._flags_begun(word)))

    # Bare words

    def _meaning_of(self, word: Word) -> Word | None:
        """Return the word that a bare word is short for: a roll, a flag, a key with its value, or a group."""
        verb, names = self._verb, self._names
        if not word.folded or (verb.targets and word.folded == verb.targets.link):
            return None
        if fold_text(word.text) in names.exact:
            return self._as_goal(word.text)
        if self._is_a_lone_roll(word):
            squares = (field.name for field in verb.keys if self._board.map and isinstance(field, Squares))
            return keyed_word("roll" if _TOTAL.fullmatch(word.text) else next(squares, "dice"), word.text)
        if verb.open_keys or any(field.bare(word) is not None for field in verb.keys):
            return None
        if flags := self._flags_begun(word):
            pieces = names.candidates(word.text) if verb.targets else []
            _check_one_meaning(word, [*(flag.raw for flag in flags), *(p.name for p in pieces), *self._rooms(word)])
            return flags[0]
        if verb.elsewhere or self._rooms(word):  # it may name something that is not a piece
            return None
        group = _group_begun(word, names) if verb.targets else None
        return self._as_goal(word.text) or (read_word(group) if group else None)

    def _is_a_lone_roll(self, word: Word) -> bool:
        verb, names = self._verb, self._names
        if not (word.folded and verb.rolls and not verb.last and _is_a_roll(word)):
            return False
        can_name_a_piece = bool(verb.targets or self._goal)
        return not (fold_text(word.text) in names.exact or (can_name_a_piece and names.candidates(word.text)))

    def _flags_begun(self, word: Word) -> list[Word]:
        """Return the flags, and the keys with a value, that the word could begin. An exact match is the only one."""
        _, dot, typed = word.folded.rpartition(".")
        owner = word.raw.rpartition(".")[0] + dot
        begun = {
            (short, full)
            for field in (self._verb.named_keys if dot else self._verb.keys)
            for short, full in _bare_forms(field)
            if typed and short.startswith(typed)
        }
        meant = [full for short, full in begun if short == typed] or [full for _, full in begun]
        return [read_word(owner + full) for full in sorted(meant)]

    def _rooms(self, word: Word) -> list[str]:
        laid = self._board.map
        return [room.name for room in rooms_matching(word.text, laid)] if laid and self._goal else []

    def _as_goal(self, typed: str) -> Word | None:
        """Read a piece that cannot be the verb's target as where the move goes: `sn orn` is `sneak to=Orn`."""
        targets, pieces = self._verb.targets, self._names.candidates(typed) if self._goal else []
        if not self._goal or len(pieces) != 1 or (targets and pieces[0].kind in targets.kinds):
            return None
        return keyed_word(self._goal.name, pieces[0].name)

    def _lacks_its_number(self, word: Word) -> bool:
        pieces = [] if word.key or word.text[-1:].isdecimal() else self._names.candidates(word.text)
        return any(piece.name[-1].isdecimal() for piece in pieces)

    def _give_each_a_total(self) -> None:
        """Each actor takes one of the called totals, but one total can serve several NPCs."""
        actors, totals = self._rollers, self._totals
        if len(totals) == 1 and all(actor.kind == "npc" for actor in actors):
            totals = totals * len(actors)
        if totals and len(totals) != len(actors):
            cause = f"{len(actors)} act on this line, and it gives {counted(len(totals), 'total')}."
            hint = f"Give one for each, in this order: {listed(actor.name for actor in actors)}."
            raise Refusal(cause, hint, word=totals[-1].raw)
        for actor, total in zip(actors, totals, strict=False):
            self._read_keyed(keyed_word("roll", total.text, actor.name))


class UnfinishedLine(ArgumentReader):
    """Holds the `slots` of the words that follow a verb so far. A word that cannot be read gets a slot of no field."""

    def __init__(self, opening: Opening[G], words: Sequence[Word], names: Names, flags: frozenset[str]) -> None:
        super().__init__(opening, names, flags)
        # No word is taken for the verb's `last` field, since more names may follow.
        index, words = 0, list(self._prepared(words))
        while index < len(words):
            try:
                index = self._read_at(words, index)
            except Refusal:
                self.slots.append(Argument(words[index].text, words[index].raw, words[index].key))
                index += names.length(words, index)


def _lacks_only_its_actor(actor: Piece, opening: Opening[G], rest: Sequence[Word]) -> bool:
    """Whether a verb whose actor is optional should get one. `open D3` and `init clear` are the GM's own lines."""
    verb = opening.verb
    if opening.actor or actor.kind not in verb.by or verb.required:
        return False
    return all(verb.rolls and _is_a_roll(word) for word in rest)


def _with_link(slots: Sequence[Slot], verb: Grammar) -> Sequence[Slot]:
    """Put the verb's link, such as `past`, before the first target, unless the line has it already."""
    link = verb.targets.link if verb.targets else ""
    first = next((index for index, slot in enumerate(slots) if slot.pieces and not slot.field), None)
    if not link or first is None or any(keyword(slot.typed) == link for slot in slots):
        return slots
    return [*slots[:first], Verbatim(link), *slots[first:]]


def _is_a_roll(word: Word) -> bool:
    if word.key:
        return bool(ROLL_KEY.fullmatch(keyword(word.key)))
    return bool(_TOTAL.fullmatch(word.text) or _NUMBERS.fullmatch(word.text))


def _group_begun(word: Word, names: Names) -> str | None:
    """Return the group word that this word begins, unless it could be a piece."""
    if not word.folded or names.candidates(word.text):
        return None
    return next((group for group in (*GROUPS, ALL) if group.startswith(word.folded)), None)


def _name_word(piece: Piece) -> Word:
    return read_word(in_quotes(piece.name))


def _bare_forms(field: Field[object]) -> list[tuple[str, str]]:
    """List what can be typed for a field without its key, each with the word that it stands for."""
    if isinstance(field, OneOf):
        return [(choice, choice if isinstance(field, Mode) else f"{field.name}={choice}") for choice in field.choices]
    return [(field.name, field.name)] if not field.repeats and field.bare(read_word(field.name)) else []


def _check_one_meaning(word: Word, meanings: Sequence[str]) -> None:
    if len(meanings) > 1:
        raise ambiguous(word.key or word.raw, meanings)
