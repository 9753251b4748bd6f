"""Spelling a command as a line. This is the parser's inverse, and each spelling is checked by parsing it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, takewhile

from msgspec.structs import replace

from ...journal.commands import Change, Command, roller_in
from ...journal.errors import Refusal
from ...journal.pieces import PieceId, Value
from ...projections.board import Board
from .fields import Field, PieceRef, Squares, Title, by_name
from .grammar import Grammar
from .lexicon import G, Lexicon
from .parser import parse, plain_roller
from .slots import Argument, Name, Quoting, Slot, Verbatim, bare_if_possible, group_slot, name_slot, typed_roll, written
from .words import PREFIXES, Word, in_quotes, quoted, split

_PLAINEST_FIRST: tuple[Quoting, ...] = (bare_if_possible, quoted, in_quotes)


def spell(
    command: Command, board: Board, lexicon: Lexicon[G], quote: Quoting = quoted, typed: Sequence[Slot] = ()
) -> str:
    """Return a line that the parser reads as this command, on this board.

    Names are written as `quote` writes them, or with more quotes if the line would otherwise mean something else.
    With the slots that were `typed`, the line keeps their order. Otherwise it follows the verb's usage.

    Every piece that the command names must be on the board. Values that the verb does not declare are left out.
    """
    line = ""
    for line in spellings(command, board, lexicon, quote, typed):
        with suppress(Refusal):
            read, verb = parse(line, board, lexicon, command.id)
            if says_the_same(read, command, verb):
                break
    return line


def spellings(
    command: Command, board: Board, lexicon: Lexicon[G], quote: Quoting = quoted, typed: Sequence[Slot] = ()
) -> Iterator[str]:
    """Yield the lines that `spell` chooses among, the plainest first, for a caller that has its own test of them."""
    slots = typed or _SlotMaker(command, board, lexicon).all()
    yield from (written(slots, quoting) for quoting in _PLAINEST_FIRST[_PLAINEST_FIRST.index(quote) :])
    # The rest are for when a piece's name gives the usual words another meaning, as a piece called Party does.
    if typed:
        yield " ".join(slot.typed or slot.written(in_quotes) for slot in typed)
    for each in (command, replace(command, groups=())):
        yield written(_SlotMaker(each, board, lexicon, explicit=True).all())


def can_spell(command: Command, verb: Grammar, board: Board) -> bool:
    """Whether every piece that the command names is on the board."""
    references = (field.of(command.values) for field in verb.all_fields if isinstance(field, PieceRef))
    named = (command.actor, *command.actors, *command.targets, *command.scoped, *references)
    return all(key in board.pieces for key in named if key)


def says_the_same(one: Command, other: Command, verb: Grammar) -> bool:
    """Whether two commands agree in all that a line's words give. A group counts as its members, in any order."""
    has_groups = bool(one.groups or other.groups)

    def stated(command: Command) -> object:
        values = [command.values.get(field.name) for field in verb.all_fields]
        actors = command.actors or {command.actor: {}}
        who = actors, set(command.targets) if has_groups else (*actors, *command.targets)
        return command.verb, command.secret, command.force, who, values, command.scoped, command.changes, command.dice

    return stated(one) == stated(other)


class _SlotMaker:
    """Makes the slots of a command. With `explicit`, each value has its key or its quotes, and none is a bare word."""

    def __init__(self, command: Command, board: Board, lexicon: Lexicon[G], *, explicit: bool = False) -> None:
        self._command, self._pieces, self._explicit = command, board.pieces, explicit
        self._verb: Grammar = lexicon.verbs[board.pieces[command.actor].kind if command.actor else None][command.verb]

    def all(self) -> list[Slot]:
        command, verb = self._command, self._verb
        prefixes = map(Verbatim, compress(PREFIXES, (command.secret, command.force)))
        actors = self._named(list(command.actors or filter(None, [command.actor])), acts=True)
        return [*prefixes, *actors, Verbatim(verb.name), *self._arguments(), *self._own_values(), *self._rolls()]

    def _named(self, keys: Sequence[PieceId], *, acts: bool) -> Iterator[Slot]:
        """Name the actors or the targets. A group is named once, in the place of its first member."""
        groups = {key: group for group in self._command.groups if group.acts == acts for key in group.members}
        for each in dict.fromkeys(groups.get(key, key) for key in keys):
            yield name_slot(self._pieces[each]) if isinstance(each, str) else group_slot(each)

    def _arguments(self) -> Iterator[Slot]:
        command, verb, values = self._command, self._verb, self._command.values
        placed = list(takewhile(lambda field: field.name in values, verb.places))
        yield from (self._unkeyed(field, values[field.name]) for field in placed)
        if command.targets and verb.targets and verb.targets.link and not self._explicit:
            yield Verbatim(verb.targets.link)
        yield from self._named(command.targets, acts=False)
        if verb.rest and verb.rest.name in values:
            yield Verbatim(str(values[verb.rest.name]))
        if verb.last and verb.last.name in values:
            yield self._unkeyed(verb.last, values[verb.last.name])
        keys = [verb.fields[name] for name in values if name in verb.fields and verb.fields[name] not in placed]
        if (other := verb.elsewhere) and other.name in values and not (self._explicit and other in keys):
            yield self._unkeyed(other, values[other.name])
            keys = [field for field in keys if field is not other]
        # A bare word would be taken for a positional argument that is missing, or for the end of the line.
        can_be_bare = not (self._explicit or verb.rest or verb.last) and len(placed) == len(verb.places)
        bare = {field: text for field in keys if can_be_bare and (text := self._bare(field, values[field.name]))}
        yield from (Verbatim(text, field=field) for field, text in bare.items())
        yield from (self._keyed(field, values[field.name]) for field in keys if field not in bare)
        yield from map(_open_key, command.changes)

    def _own_values(self) -> Iterator[Slot]:
        """Give the values that are for one piece, as in `Vex.to=3,4`."""
        fields = self._verb.fields | by_name(self._verb.named_keys)
        for key, values in (*self._command.actors.items(), *self._command.scoped.items()):
            yield from (self._keyed(fields[name], value, self._pieces[key].name) for name, value in values.items())

    def _rolls(self) -> Iterator[Slot]:
        command = self._command
        for where, given in command.dice.items():
            roller = roller_in(where)
            owner = self._pieces[roller].name if roller in self._pieces else roller
            is_plain = roller == plain_roller(command, self._verb)
            yield typed_roll(given, int(where.removeprefix(roller)[1:] or 1), "" if is_plain else owner)

    def _unkeyed(self, field: Field[object], value: Value) -> Slot:
        if piece := self._piece_in(field, value):
            return Name(piece, field=field)
        # Without its quotes, a title would run on into the words after it.
        text = field.text_of(value)
        return Verbatim(in_quotes(text)) if isinstance(field, Title) or self._explicit else Argument(text, field=field)

    def _keyed(self, field: Field[object], value: Value, owner: str = "") -> Slot:
        piece = self._piece_in(field, value)
        if piece and not owner:
            return Name(piece, key=field.name, field=field)
        return Argument(piece or field.text_of(value), key=field.name, field=field, owner=owner)

    def _piece_in(self, field: Field[object], value: Value) -> str:
        """Return the name of the piece that a value stands for, or "" if it stands for none."""
        if isinstance(field, PieceRef):  # it is an id, unless the caller has chosen a name, such as a disguise
            return self._pieces[str(value)].name if value in self._pieces else str(value)
        place = self._command.places.get(str(value))
        return str(value) if place and place.piece and not field.repeats else ""

    def _bare(self, field: Field[object], value: Value) -> str:
        """Return the words that give a key its value with no `=`, as `fast` and `x3` do, or "" if there are none."""
        text = field.text_of(value)
        if field.repeats:
            read = [self._read_bare(field, word) for word in split(text)]
            return text if " ".join(map(str, read)) == text else ""
        # A place is left with its key, which tells it from a target.
        ways = () if isinstance(field, Squares) else (field.name, field.name + text, text)
        return next((way for way in ways if [self._read_bare(field, word) for word in split(way)] == [value]), "")

    def _read_bare(self, field: Field[object], word: Word) -> Value | None:
        """Return the value that the parser would give this field for a bare word. An earlier key has first claim."""
        with suppress(Refusal):
            for each in self._verb.keys if not word.key else ():
                if (value := each.bare(word)) is not None:
                    return value if each is field else None
        return None


def _open_key(change: Change) -> Slot:
    if change.text is None:
        return Argument(change.key)
    owner, _, key = change.key.rpartition(".")
    return Argument(change.text, key=key, owner=owner, op=change.op)
