"""From a line to a command: every word is understood, or the line is refused."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...journal.commands import Change, Command, roll_slot
from ...journal.errors import Refusal
from ...journal.pieces import Value, is_known_item
from ...journal.text import fold_text, listed, near_misses
from ...projections.board import Board
from .actors import named_twice
from .fields import Field, PieceRef, by_name, unknown_key, whole_number
from .grammar import KIND_NAMES, Grammar, key_form, one_of_kinds
from .groups import ALL, Named, begins_group, read_named
from .lexicon import G, Lexicon
from .names import Names
from .opening import read_opening
from .places import with_places_read
from .titles import Title
from .words import PREFIXES, Word, hint_for, keyword, quoted, split, text_after

ROLL_KEY = re.compile(r"(dice|roll|d|r)([2-9]|[1-9]\d)?")
_NOTICED_BY = "noticed_by"
_LINKS = ("past", "from", "and")


def parse(line: str, board: Board, lexicon: Lexicon[G], command_id: int) -> tuple[Command, G]:
    words, names = split(line), Names(board)
    opening = read_opening(words, board, names, lexicon)
    actor, verb, length = opening.actor, opening.verb, opening.length
    command = Command(command_id, verb.name, actor=actor and actor.id, secret=opening.secret, force=opening.force)
    if opening.actors:
        command.actors = {piece.id: {} for piece in opening.actors}
        command.groups = tuple(replace(group, acts=True) for group in opening.groups)
    arguments = _ArgumentReader(command, verb, names, lexicon.flags)
    if verb.rest and not verb.keys:
        if text := text_after(line, length):
            command.values[verb.rest.name] = text
    else:
        arguments.read(with_places_read(words[length:], verb, board, names))
    arguments.check_complete()
    return command, verb


class _ArgumentReader:
    """Reads the words after the verb into a command. A method that may take several returns the next index."""

    def __init__(self, command: Command, verb: Grammar, names: Names, flags: frozenset[str]) -> None:
        self._command, self._verb, self._names, self._flags = command, verb, names, flags
        self._with_last: Sequence[Word] = ()
        """For a verb that ends in an amount or the like, the words as far as that one."""

    def read(self, words: Sequence[Word]) -> None:
        verb = self._verb
        if verb.last:
            words = self._without_last(verb.last, words)
        places = list(verb.places)
        rest: list[str] = []
        index = 0
        while index < len(words):
            word, after = words[index], index + 1
            if word.raw == "#" and not (verb.rest and verb.rolls):  # dice can end in a comment
                raise Refusal("A comment cannot follow a line.", "Give it a line of its own.", word=word.raw)
            if word.unclosed:
                hint = r'Add the closing quote. One that is part of the text is typed as in "10\" dagger".'
                raise Refusal("A quote is opened and never closed.", hint, word=word.raw)
            if verb.rest and not self._is_key_of_verb(word):
                rest.append(word.raw)
            elif word.key and keyword(word.key) == _NOTICED_BY and keyword(word.text) == ALL:
                after = self._noticers(words, index)
            elif word.key:
                self._keyed(word)
            elif places:
                after = self._placed(places.pop(0), words, index)
            elif after < len(words) and isinstance(verb.fields.get(word.folded), PieceRef):  # "from Vex"
                after = self._placed(verb.fields[word.folded], words, after)
            elif not self._took_flag(word):
                after = self._target(words, index)
            index = after
        if verb.rest and rest:
            self._command.values[verb.rest.name] = " ".join(rest)

    def check_complete(self) -> None:
        verb, command = self._verb, self._command
        for field in verb.required:
            has_own = command.actors and all(field.name in own for own in command.actors.values())
            if field.name not in command.values and not has_own:
                what = " or ".join(field.choices) or f"its {field.name}"
                raise Refusal(f"{verb.name} needs {what}.", verb.usage_hint)
        if verb.targets and len(command.targets) < verb.targets.least:
            raise Refusal(f"{verb.name} needs the name of {one_of_kinds(verb.targets.kinds)}.", verb.usage_hint)

    def _is_key_of_verb(self, word: Word) -> bool:
        key = keyword(word.key.rpartition(".")[2] if self._command.actors else word.key)
        return key in self._verb.fields or bool(ROLL_KEY.fullmatch(key))

    def _without_last(self, field: Field[object], words: Sequence[Word]) -> Sequence[Word]:
        verb = self._verb
        bare = [index for index, word in enumerate(words) if not word.key]
        if not bare or words[bare[-1]].unclosed or any(word.raw == "#" for word in words):
            return words  # what is wrong is said further on
        word = words[bare[-1]]
        if word.folded in PREFIXES:
            raise unknown_key(word.text, verb.name, ())
        is_name = self._names.is_here(word.text) or begins_group(self._names, words, bare[-1])
        if len(bare) == 1 and verb.targets and verb.targets.least and is_name:
            raise self._last_is_missing(field)
        self._command.values[field.name] = field.read(word.text)
        self._with_last = words[: bare[-1] + 1]
        return [*words[: bare[-1]], *words[bare[-1] + 1 :]]

    def _check_before_last(self, field: Field[object], index: int) -> None:
        """The last word is read first, so a slip at the end of the line shows as a name that is wrong."""
        names, words = self._names, self._with_last
        *before, last = words[index:]
        # `hurt Jailer 2` is two points for the only jailer, but `mark Sister Ila` lacks its condition.
        stands_alone = last.text.isdecimal() and len(names.candidates(" ".join(word.text for word in before))) == 1
        if index + names.length(words, index) == len(words) and not stands_alone:
            raise self._last_is_missing(field)
        try:
            names.read(words[:-1], index)
        except Refusal as refusal:
            if self._command.targets and not names.candidates(before[0].text):
                guess = refusal.hint if near_misses(before[0].text, names.exact) else ""
                refusal.hint = f"{guess} The {field.name} is one word, or in quotes. {self._verb.usage_hint}".strip()
            raise

    def _last_is_missing(self, field: Field[object]) -> Refusal:
        return Refusal(f"{self._verb.name} needs its {field.name}, after the name.", self._verb.usage_hint)

    def _placed(self, field: Field[object], words: Sequence[Word], index: int) -> int:
        if isinstance(field, PieceRef):
            piece, index = self._names.read(words, index)
            self._command.values[field.name] = piece.id
            return index
        if isinstance(field, Title):
            self._command.values[field.name], index = field.read_from(words, index, self._verb.name)
            return index
        if words[index].folded in PREFIXES:
            raise unknown_key(words[index].text, self._verb.name, ())
        self._command.values[field.name] = field.read(words[index].text)
        return index + 1

    def _keyed(self, word: Word) -> None:
        verb = self._verb
        scope, _, name = word.key.rpartition(".")
        key = keyword(name)
        field = None if scope else verb.fields.get(key)
        roll = ROLL_KEY.fullmatch(key) if verb.rolls and not field else None
        if verb.open_keys and not field and not roll:
            self._change(Change(keyword(word.key), word.text, word.op), word)
        elif word.op != "=":
            raise Refusal(f"{word.op} works only with `set`.", f"Write {word.key}={word.text}.", word=word.raw)
        elif field:
            _put(self._command.values, field, self._value(field, word), word)
        elif roll:
            self._typed_roll(scope, roll, word)
        elif scope and (field := by_name(verb.named_keys).get(key)):
            self._scoped(scope, field, field.read(word.text), word)
        elif scope and self._command.actors and (field := verb.fields.get(key)):
            self._own(scope, field, self._value(field, word), word)
        elif key in by_name(verb.named_keys):
            raise _whose(word)
        else:
            known = list(by_name(verb.named_keys) if scope else verb.fields)
            if verb.rolls:
                known += ["dice", "roll"]
            raise unknown_key(name, verb.name, known)

    def _noticers(self, words: Sequence[Word], index: int) -> int:
        """`noticed_by=all Guard` needs no quotes."""
        value = [*split(words[index].text), *words[index + 1 :]]
        length = read_named(self._names, value, 0).end
        self._keyed(words[index]._replace(text=" ".join(word.text for word in value[:length])))
        return index + length

    def _value(self, field: Field[object], word: Word) -> Value:
        return self._names.find(word.text).id if isinstance(field, PieceRef) else field.read(word.text)

    def _typed_roll(self, scope: str, key: re.Match[str], word: Word) -> None:
        kind, occurrence = key.groups("1")
        if not scope and len(self._command.actors) > 1:
            first = quoted(self._names.board.pieces[self._command.actor or ""].name)
            raise Refusal(f"Whose is “{word.raw}”?", f"Put a name first: {first}.{word.raw}.", word=word.raw)
        if not scope:
            who = plain_roller(self._command, self._verb)
        elif keyword(scope) in self._verb.side_rolls:
            who = keyword(scope)
        else:
            who = self._names.find(scope).id
        slot = roll_slot(who, int(occurrence))
        if slot in self._command.dice:
            raise Refusal("One roll is given twice.", "Give either `dice=` or `roll=`, once.", word=word.raw)
        self._command.dice[slot] = word.text if kind in ("dice", "d") else whole_number(word.text, "roll")

    def _took_flag(self, word: Word) -> bool:
        verb = self._verb
        if verb.targets and word.folded in (*_LINKS, verb.targets.link or None) and not self._is_name(word):
            return True
        for field in verb.keys:
            if (value := field.bare(word)) is not None:
                _put(self._command.values, field, value, word)
                return True
        scope, _, name = word.text.rpartition(".")
        own_keys = verb.keys if self._command.actors else ()
        if scope and (verb.named_keys or own_keys) and not self._is_name(word):
            for field in (*verb.named_keys, *own_keys):
                if (value := field.bare(Word(name, name, keyword(name)))) is not None:
                    (self._scoped if field in verb.named_keys else self._own)(scope, field, value, word)
                    return True
            if ROLL_KEY.fullmatch(keyword(name)) and verb.rolls:
                raise Refusal(f"{name} needs a value.", f"Write {word.raw}=N.", word=word.raw)
            if field := by_name(verb.named_keys).get(keyword(name)):
                raise Refusal(f"{field.name} needs a value.", f"Write {scope}.{key_form(field)}.", word=word.raw)
            raise unknown_key(name, verb.name, by_name((*verb.named_keys, *own_keys)))
        return False

    def _target(self, words: Sequence[Word], index: int) -> int:
        verb, command, word = self._verb, self._command, words[index]
        names = self._names
        is_list = word.folded and "," in word.raw and not self._is_name(word, words, index)
        is_thing = verb.elsewhere and self._is_a_thing(words, index)
        if verb.targets and (is_list or (begins_group(names, words, index) and not is_thing)):
            return self._add_targets(read_named(names, words, index), word)
        named = names.length(words, index) > 1 or names.is_here(word.text)
        if verb.elsewhere and (is_thing or not named) and word.folded not in PREFIXES:
            _put(command.values, verb.elsewhere, verb.elsewhere.read(word.text), word)
            return index + 1
        is_name = not command.targets or self._is_name(word, words, index) or (named and word.folded not in self._flags)
        if verb.open_keys and not (verb.targets and is_name):
            self._change(Change(keyword(word.text)), word)
            return index + 1
        if verb.last and self._with_last and verb.targets and word.folded not in PREFIXES:
            self._check_before_last(verb.last, index)
        if word.folded in PREFIXES or not verb.targets or (not named and self._looks_like_flag(word)):
            raise self._stray(word)
        piece, end = names.read(words, index)
        return self._add_targets(Named([piece], [], end), word)

    def _add_targets(self, named: Named, word: Word) -> int:
        """A group leaves out those who act, so that `g1 recruit all Guard` means the others."""
        verb, command = self._verb, self._command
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
        return named.end

    def _is_a_thing(self, words: Sequence[Word], index: int) -> bool:
        """The full name of a secret item or pool comes before a group or a later word of a name."""
        board, typed = self._names.board, words[index].text
        if self._names.length(words, index) > 1 or self._names.begun(typed):
            return False
        return fold_text(typed) in map(fold_text, _things_to_reveal(board))

    def _is_name(self, word: Word, words: Sequence[Word] = (), index: int = 0) -> bool:
        """Whether the word is certainly a piece's name, and so not a mistyped flag."""
        if fold_text(word.text) in self._names.exact or self._names.length(words, index) > 1:
            return True
        return word.text[-1:].isdecimal() and bool(self._names.candidates(word.text))

    def _flag_words(self) -> list[str]:
        return [name for field in self._verb.keys for name in (*field.names, *field.choices)]

    def _looks_like_flag(self, word: Word) -> bool:
        return word.text[:1].isdecimal() or bool(near_misses(word.text, self._flag_words()))

    def _stray(self, word: Word) -> Refusal:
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
        piece = self._names.find(scope)
        if piece.kind != "pc" and field not in self._verb.scoped:
            cause = f"{piece.name} is {KIND_NAMES[piece.kind]}, and {field.name} is for a PC."
            raise Refusal(cause, "Put the PC's name before the dot.", word=word.raw)
        _put(self._command.scoped.setdefault(piece.id, {}), field, value, word)

    def _own(self, scope: str, field: Field[object], value: Value, word: Word) -> None:
        """A key of the verb for one of several actors, as in `party sneak Vex.to=3,4`."""
        piece = self._names.find(scope)
        if piece.id not in self._command.actors:
            cause = f"{piece.name} does not act on this line."
            raise Refusal(cause, f"{field.name} goes after the name of one who does.", word=word.raw)
        _put(self._command.actors[piece.id], field, value, word)

    def _change(self, change: Change, word: Word) -> None:
        if any(earlier.key == change.key for earlier in self._command.changes):
            raise _twice(change.key, word)
        self._command.changes += (change,)


def plain_roller(command: Command, verb: Grammar) -> str:
    """Whose roll `roll=` gives with no name before it. Nobody's, where several act."""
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
