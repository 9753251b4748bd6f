"""Parsing a line into a command and its slots. Every word is understood, or the line is refused."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...journal.commands import UNWRITTEN, Change, Command, roll_slot
from ...journal.errors import Refusal
from ...journal.pieces import Value, is_known_item
from ...journal.text import fold_text, listed, near_misses
from ...projections.board import Board
from .fields import Field, PieceRef, Squares, Title, by_name, unknown_key, whole_number
from .grammar import KIND_NAMES, Grammar, key_form, one_of_kinds
from .groups import ALL, Named, begins_group, read_named
from .lexicon import G, Lexicon
from .names import Names
from .opening import Opening, named_twice, read_opening
from .places import with_places_read
from .slots import Argument, Name, Slot, Verbatim, typed_roll
from .words import PREFIXES, Word, hint_for, keyword, quoted, raw_text, split, text_after, text_of

ROLL_KEY = re.compile(r"(dice|roll|d|r)([2-9]|[1-9]\d)?")
_NOTICED_BY = "noticed_by"
_LINKS = ("past", "from", "and")


def parse(line: str, board: Board, lexicon: Lexicon[G], command_id: int) -> tuple[Command, G]:
    words, names = split(line), Names(board)
    opening = read_opening(words, board, names, lexicon)
    verb, length = opening.verb, opening.length
    reader = ArgumentReader(opening, names, lexicon.flags, command_id)
    return reader.read(words[length:], text_after(line, length) if verb.rest else ""), verb


class ArgumentReader:
    """Reads the words after a verb into `command` and `slots`. A method that can take several returns the next index.

    Short lines and unfinished lines are read by subclasses, which override the methods under "Hooks".
    """

    def __init__(self, opening: Opening[G], names: Names, flags: frozenset[str], command_id: int = UNWRITTEN) -> None:
        actor, prefixes = opening.actor, opening.prefixes
        self._verb: Grammar = opening.verb
        self._names, self._flags = names, flags
        self.command = Command(
            command_id,
            self._verb.name,
            actor=actor and actor.id,
            secret="secret" in prefixes,
            force="force" in prefixes,
        )
        if opening.actors:
            self.command.actors = {piece.id: {} for piece in opening.actors}
            self.command.groups = tuple(replace(group, acts=True) for group in opening.groups)
        self.slots: list[Slot] = []
        self.places_left = list(self._verb.places)
        """The positional arguments that no word has filled yet."""
        self._rest: list[str] = []
        self._with_last: Sequence[Word] = ()
        """If the verb has a `last` field, such as an amount: the words up to and including the one that fills it."""

    def read(self, words: Sequence[Word], text: str = "") -> Command:
        """`text` is the same words as they were typed, for a verb that takes the rest of the line."""
        verb, values = self._verb, self.command.values
        if verb.rest and not verb.keys:
            rest = text
        else:
            self._read_words(list(self._prepared(words)))
            rest = " ".join(self._rest)
        if verb.rest and rest:
            values[verb.rest.name] = rest
        self._check_complete()
        return self.command

    # Hooks

    def _prepared(self, words: Sequence[Word]) -> Sequence[Word]:
        return with_places_read(words, self._verb, self._names)

    def _read_words(self, words: list[Word]) -> None:
        last = self._take_last(self._verb.last, words) if self._verb.last else None
        index = 0
        while index < len(words):
            if last and index + 1 >= len(self._with_last):
                self.slots.append(last)
                last = None
            index = self._read_at(words, index)
        if last:
            self.slots.append(last)

    def _read_at(self, words: list[Word], index: int) -> int:
        verb, word = self._verb, words[index]
        if word.raw == "#" and not (verb.rest and verb.rolls):  # dice can end in a comment
            raise Refusal("A comment cannot follow a line.", "Give it a line of its own.", word=word.raw)
        if word.unclosed:
            hint = r'Add the closing quote. One that is part of the text is typed as in "10\" dagger".'
            raise Refusal("A quote is opened and never closed.", hint, word=word.raw)
        if verb.rest and not self._is_key_of_verb(word):
            self._rest.append(word.raw)
            self.slots.append(Verbatim(word.raw, word.raw, field=verb.rest))
        elif word.key and keyword(word.key) == _NOTICED_BY and keyword(word.text) == ALL:
            return self._read_noticers(words, index)
        elif word.key:
            self._read_keyed(word)
        elif self.places_left and self._takes(self.places_left[0], word):
            return self._read_placed(self.places_left.pop(0), words, index)
        elif index + 1 < len(words) and isinstance(verb.fields.get(word.folded), PieceRef):  # as in `from Vex`
            self.slots.append(Verbatim(word.raw, word.raw))
            return self._read_placed(verb.fields[word.folded], words, index + 1)
        else:
            return self._read_bare(words, index)
        return index + 1

    def _takes(self, place: Field[object], word: Word) -> bool:
        """Whether a bare word fills the next positional argument."""
        return True

    def _read_bare(self, words: list[Word], index: int) -> int:
        return index + 1 if self._took_flag(words[index]) else self._read_target(words, index)

    def _in_full(self, field: Field[object] | None, word: Word) -> str | None:
        """Return the value that a word is short for, or None to take it as typed. An open key has no `field`."""
        return None

    # Values

    def _argument(self, field: Field[object] | None, word: Word) -> Argument:
        if (text := self._in_full(field, word)) is None:
            return Argument(word.text, word.raw, word.key, field)
        return Argument(text, "", field.name if field and word.key else word.key, field, op=word.op)

    def _check_complete(self) -> None:
        verb, command = self._verb, self.command
        for field in verb.required:
            has_own = command.actors and all(field.name in own for own in command.actors.values())
            if field.name not in command.values and not has_own:
                what = " or ".join(field.choices) or f"its {field.name}"
                raise Refusal(f"{verb.name} needs {what}.", verb.usage_hint)
        if verb.targets and len(command.targets) < verb.targets.least:
            raise Refusal(f"{verb.name} needs the name of {one_of_kinds(verb.targets.kinds)}.", verb.usage_hint)

    def _is_key_of_verb(self, word: Word) -> bool:
        key = keyword(word.key.rpartition(".")[2] if self.command.actors else word.key)
        return key in self._verb.fields or bool(ROLL_KEY.fullmatch(key))

    def _take_last(self, field: Field[object], words: list[Word]) -> Slot | None:
        """Read the last bare word into its field, and take it out of the words."""
        verb = self._verb
        bare = [index for index, word in enumerate(words) if not word.key]
        if not bare or words[bare[-1]].unclosed or any(word.raw == "#" for word in words):
            return None  # a later check says what is wrong
        word = words[bare[-1]]
        if word.folded in PREFIXES:
            raise unknown_key(word.text, verb.name, ())
        is_name = self._names.is_here(word.text) or begins_group(self._names, words, bare[-1])
        if len(bare) == 1 and verb.targets and verb.targets.least and is_name:
            raise self._last_is_missing(field)
        slot = self._argument(field, word)
        self.command.values[field.name] = field.read(slot.text)
        self._with_last = words[: bare[-1] + 1]
        del words[bare[-1]]
        return slot

    def _check_before_last(self, field: Field[object], index: int) -> None:
        """Give the right refusal for a slip at the end of the line.

        The last word is read first, so such a slip would otherwise be reported as a wrong name.
        """
        names, words = self._names, self._with_last
        *before, last = words[index:]
        # `hurt Jailer 2` is two points for the only jailer, but `mark Sister Ila` lacks its condition.
        stands_alone = last.text.isdecimal() and len(names.candidates(" ".join(word.text for word in before))) == 1
        if index + names.length(words, index) == len(words) and not stands_alone:
            raise self._last_is_missing(field)
        try:
            names.read(words[:-1], index)
        except Refusal as refusal:
            if self.command.targets and not names.candidates(before[0].text):
                guess = refusal.hint if near_misses(before[0].text, names.exact) else ""
                refusal.hint = f"{guess} The {field.name} is one word, or in quotes. {self._verb.usage_hint}".strip()
            raise

    def _last_is_missing(self, field: Field[object]) -> Refusal:
        return Refusal(f"{self._verb.name} needs its {field.name}, after the name.", self._verb.usage_hint)

    def _read_placed(self, field: Field[object], words: Sequence[Word], index: int) -> int:
        values = self.command.values
        if isinstance(field, PieceRef):
            piece, end = self._names.read(words, index)
            values[field.name], slot = piece.id, Name(piece.name, raw_text(words, index, end), "", field, (piece,))
        elif isinstance(field, Title):
            title, end = field.read_from(words, index, self._verb.name)
            values[field.name], slot = title, Argument(title, raw_text(words, index, end), "", field)
        else:
            slot, end = self._argument(field, words[index]), index + 1
            if words[index].folded in PREFIXES:
                raise unknown_key(words[index].text, self._verb.name, ())
            values[field.name] = field.read(slot.text)
        self.slots.append(slot)
        return end

    def _read_keyed(self, word: Word) -> None:
        verb = self._verb
        scope, _, name = word.key.rpartition(".")
        key = keyword(name)
        field = None if scope else verb.fields.get(key)
        roll = ROLL_KEY.fullmatch(key) if verb.rolls and not field else None
        if verb.open_keys and not field and not roll:
            slot = self._argument(None, word)
            self._change(Change(keyword(word.key), slot.text, word.op), word)
        elif word.op != "=":
            raise Refusal(f"{word.op} works only with `set`.", f"Write {word.key}={word.text}.", word=word.raw)
        elif field:
            slot, value = self._keyed_value(field, word)
            _put(self.command.values, field, value, word)
        elif roll:
            slot = self._read_roll(scope, roll, word)
        elif scope and (field := by_name(verb.named_keys).get(key)):
            slot = Argument(word.text, word.raw, field.name, field, owner=scope)
            self._scoped(scope, field, field.read(word.text), word)
        elif scope and self.command.actors and (field := verb.fields.get(key)):
            slot = Argument(word.text, word.raw, field.name, field, owner=scope)
            value = self._names.find(word.text).id if isinstance(field, PieceRef) else field.read(word.text)
            self._own(scope, field, value, word)
        elif key in by_name(verb.named_keys):
            raise _whose(word)
        else:
            known = list(by_name(verb.named_keys) if scope else verb.fields)
            if verb.rolls:
                known += ["dice", "roll"]
            raise unknown_key(name, verb.name, known)
        self.slots.append(slot)

    def _read_noticers(self, words: Sequence[Word], index: int) -> int:
        """Read `noticed_by=all Guard`, which needs no quotes around its two words."""
        value = [*split(words[index].text), *words[index + 1 :]]
        length = read_named(self._names, value, 0).end
        text, raw = text_of(value, 0, length), raw_text(words, index, index + length)
        self._read_keyed(words[index]._replace(text=text, raw=raw))
        return index + length

    def _keyed_value(self, field: Field[object], word: Word) -> tuple[Slot, Value]:
        if isinstance(field, PieceRef):
            piece = self._names.find(word.text)
            return Name(piece.name, word.raw, field.name, field, (piece,)), piece.id
        slot = self._argument(field, word)
        return slot, field.read(slot.text)

    def _read_roll(self, scope: str, key: re.Match[str], word: Word) -> Slot:
        kind, occurrence = key.groups("1")
        if not scope and len(self.command.actors) > 1:
            first = quoted(self._names.board.pieces[self.command.actor or ""].name)
            raise Refusal(f"Whose is “{word.raw}”?", f"Put a name first: {first}.{word.raw}.", word=word.raw)
        if not scope:
            who, owner = plain_roller(self.command, self._verb), ""
        elif keyword(scope) in self._verb.side_rolls:
            who, owner = keyword(scope), scope
        else:
            roller = self._names.find(scope)
            who, owner = roller.id, roller.name
        where = roll_slot(who, int(occurrence))
        if where in self.command.dice:
            raise Refusal("One roll is given twice.", "Give either `dice=` or `roll=`, once.", word=word.raw)
        given = self.command.dice[where] = word.text if kind in ("dice", "d") else whole_number(word.text, "roll")
        return typed_roll(given, int(occurrence), owner, word.raw)

    # Bare words

    def _took_flag(self, word: Word) -> bool:
        verb = self._verb
        if verb.targets and word.folded in (*_LINKS, verb.targets.link or None) and not self._is_name(word):
            self.slots.append(Verbatim(word.raw, word.raw))
            return True
        for field in verb.keys:
            if (value := field.bare(word)) is not None and not (isinstance(field, Squares) and self._is_target(word)):
                _put(self.command.values, field, value, word)
                self.slots.append(Argument(word.text, word.raw, "", field))
                return True
        scope, _, name = word.text.rpartition(".")
        own_keys = verb.keys if self.command.actors else ()
        if scope and (verb.named_keys or own_keys) and not self._is_name(word):
            for field in (*verb.named_keys, *own_keys):
                if (value := field.bare(Word(name, name, keyword(name)))) is not None:
                    (self._scoped if field in verb.named_keys else self._own)(scope, field, value, word)
                    self.slots.append(Argument(name, word.raw, "", field, owner=scope))
                    return True
            if ROLL_KEY.fullmatch(keyword(name)) and verb.rolls:
                raise Refusal(f"{name} needs a value.", f"Write {word.raw}=N.", word=word.raw)
            if field := by_name(verb.named_keys).get(keyword(name)):
                raise Refusal(f"{field.name} needs a value.", f"Write {scope}.{key_form(field)}.", word=word.raw)
            raise unknown_key(name, verb.name, by_name((*verb.named_keys, *own_keys)))
        return False

    def _read_target(self, words: Sequence[Word], index: int) -> int:
        verb, command, word = self._verb, self.command, words[index]
        names = self._names
        is_list = word.folded and "," in word.raw and not self._is_name(word, words, index)
        is_thing = verb.elsewhere and self._is_a_thing(words, index)
        if verb.targets and (is_list or (begins_group(names, words, index) and not is_thing)):
            return self._add_targets(read_named(names, words, index), words, index)
        named = names.length(words, index) > 1 or names.is_here(word.text)
        if verb.elsewhere and (is_thing or not named) and word.folded not in PREFIXES:
            _put(command.values, verb.elsewhere, verb.elsewhere.read(word.text), word)
            self.slots.append(Argument(word.text, word.raw, "", verb.elsewhere))
            return index + 1
        is_name = not command.targets or self._is_name(word, words, index) or (named and word.folded not in self._flags)
        if verb.open_keys and not (verb.targets and is_name):
            self._change(Change(keyword(word.text)), word)
            self.slots.append(Argument(word.text, word.raw))
            return index + 1
        if verb.last and self._with_last and verb.targets and word.folded not in PREFIXES:
            self._check_before_last(verb.last, index)
        if word.folded in PREFIXES or not verb.targets or (not named and self._looks_like_flag(word)):
            raise self._stray(word)
        piece, end = names.read(words, index)
        return self._add_targets(Named([piece], [], end), words, index)

    def _add_targets(self, named: Named, words: Sequence[Word], index: int) -> int:
        """Add the named pieces as targets.

        A group leaves out the actors, so `g1 recruit all Guard` means the others.
        """
        verb, command, word = self._verb, self.command, words[index]
        acting = {command.actor, *command.actors} & {key for group in named.groups for key in group.members}
        for piece in named.pieces:
            if piece.id in command.targets:
                raise named_twice(piece, word)
            if piece.id not in acting:
                if verb.targets and len(command.targets) == verb.targets.most:
                    raise Refusal(f"{verb.name} takes only one name.", verb.usage_hint, word=word.raw)
                command.targets += (piece.id,)
        for group in named.groups:
            if not (others := tuple(key for key in group.members if key not in acting)):
                raise Refusal("There is nobody else in that group.", "Name the pieces.", word=word.raw)
            command.groups += (replace(group, members=others),)
        self.slots += named.slots(words, index)
        return named.end

    def _is_a_thing(self, words: Sequence[Word], index: int) -> bool:
        """Whether the word is the full name of a secret item or pool, which wins over a group or a later word of a
        name.
        """
        board, typed = self._names.board, words[index].text
        if self._names.length(words, index) > 1 or self._names.begun(typed):
            return False
        return fold_text(typed) in map(fold_text, _things_to_reveal(board))

    def _is_name(self, word: Word, words: Sequence[Word] = (), index: int = 0) -> bool:
        """Whether the word is certainly a piece's name, and so not a mistyped flag."""
        if fold_text(word.text) in self._names.exact or self._names.length(words, index) > 1:
            return True
        return word.text[-1:].isdecimal() and bool(self._names.candidates(word.text))

    def _is_target(self, word: Word) -> bool:
        """Whether the word is a piece's full name in quotes, which is never a square even if it has a comma."""
        return bool(self._verb.targets) and not word.folded and fold_text(word.text) in self._names.exact

    def _flag_words(self) -> list[str]:
        return [name for field in self._verb.keys for name in (*field.names, *field.choices)]

    def _looks_like_flag(self, word: Word) -> bool:
        return word.text[:1].isdecimal() or bool(near_misses(word.text, self._flag_words()))

    def _stray(self, word: Word) -> Refusal:
        """Return the refusal for a bare word that the verb does not take, with the likeliest hint."""
        verb = self._verb
        if word.folded in PREFIXES:
            return unknown_key(word.text, verb.name, ())
        if word.folded in by_name(verb.named_keys) and word.folded not in verb.fields:
            return _whose(word)
        hint = verb.usage_hint
        if word.folded in verb.fields:
            hint = f"It needs a value: {key_form(verb.fields[word.folded])}."
        elif keys := [f"{field.name}={word.folded}" for field in verb.keys if word.folded in field.choices]:
            hint = f"It needs its key: {listed(keys, 'or')}."
        elif word.text.isdecimal() and verb.rolls:
            hint = f"For a roll, write roll={word.text}. Leave no spaces around `=`."
        elif self._looks_like_flag(word) and not word.text[:1].isdecimal():
            hint = hint_for(word, self._flag_words())
        elif verb.places:
            hint += " Put quotes around words that belong together."
        return Refusal(f"{verb.name} does not take “{word.raw}”.", hint, word=word.raw)

    def _scoped(self, scope: str, field: Field[object], value: Value, word: Word) -> None:
        """Store a key that is given for one piece, as in `G1.blinded`."""
        piece = self._names.find(scope)
        if piece.kind != "pc" and field not in self._verb.scoped:
            cause = f"{piece.name} is {KIND_NAMES[piece.kind]}, and {field.name} is for a PC."
            raise Refusal(cause, "Put the PC's name before the dot.", word=word.raw)
        _put(self.command.scoped.setdefault(piece.id, {}), field, value, word)

    def _own(self, scope: str, field: Field[object], value: Value, word: Word) -> None:
        """Store a key of the verb for one of several actors, as in `party sneak Vex.to=3,4`."""
        piece = self._names.find(scope)
        if piece.id not in self.command.actors:
            cause = f"{piece.name} does not act on this line."
            raise Refusal(cause, f"{field.name} goes after the name of one who does.", word=word.raw)
        _put(self.command.actors[piece.id], field, value, word)

    def _change(self, change: Change, word: Word) -> None:
        if any(earlier.key == change.key for earlier in self.command.changes):
            raise _twice(change.key, word)
        self.command.changes += (change,)


def plain_roller(command: Command, verb: Grammar) -> str:
    """Return whose roll `roll=` gives when no name stands before it. If several pieces act, it is nobody's."""
    if command.actors:
        return next(iter(command.actors)) if len(command.actors) == 1 else ""
    return verb.own_roll or command.actor or ""


def _things_to_reveal(board: Board) -> Iterator[str]:
    pieces = board.pieces.values()
    for gauges in (board.meters, *(piece.pools for piece in pieces)):
        yield from (name for name, gauge in gauges.items() if gauge.visibility == "secret")
    yield from (item.name for piece in pieces for item in piece.items if not is_known_item(item, piece))


def _put(values: dict[str, Value], field: Field[object], value: Value, word: Word) -> None:
    if field.name in values:
        if not field.repeats:
            raise _twice(field.name, word)
        value = f"{values[field.name]} {value}"
    values[field.name] = value


def _whose(word: Word) -> Refusal:
    return Refusal(f"Whose is “{word.raw}”?", f"Put a name first: NAME.{word.raw}.", word=word.raw)


def _twice(key: str, word: Word) -> Refusal:
    return Refusal(f"{key} is given twice.", "Give it once.", word=word.raw)
