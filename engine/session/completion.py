"""What can come next on a line, and a hint of one line about it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...journal.errors import Refusal
from ...journal.pieces import Kind, Piece
from ...journal.text import fold_text
from ..contract import System, Verb
from ..language.fields import Field, Flag, Mode, OneOf, PieceRef
from ..language.grammar import ANY_KIND
from ..language.names import matching
from ..language.opening import count_prefixes
from ..language.words import PREFIXES, Word, keyword, quoted, split, unquoted
from ..play.referee import system_of
from ..rules.registry import system_named, system_names
from ..table import assignments, encounters, overrides, pieces
from .shorthand import Shorthand


class Candidates(NamedTuple):
    start: int
    """Where the part of the line that they would replace begins."""
    words: list[str]


class _Spot(NamedTuple):
    """The end of a line: the verb so far, the finished words after it, and the word being typed."""

    verb: Verb | None
    before: list[Word]
    """With no verb, all the finished words."""
    partial: str


def candidates(table: Shorthand, line: str, commands: Iterable[str] = ()) -> Candidates:
    """The ways to finish the last word, the likeliest first. `commands` are further words that can begin a line."""
    verb, before, partial = _spot(table, line)
    key, equals, value = partial.rpartition("=")
    if verb is None:
        words = _begun(partial, _openings(table, before, commands))
    elif equals:
        words, partial = _begun(value, _values(table, _field(table, verb, before, key.rstrip("+-")))), value
    elif "." in partial and not verb.rest and (verb.rolls or verb.named_keys):
        partial = partial.rpartition(".")[2]
        words = _begun(partial, [*_keys(verb.named_keys), "dice=", "roll="])
    else:
        words = _begun(partial, _arguments(table, verb, before))
    return Candidates(len(line) - len(partial), words)


def hint(table: Shorthand, line: str, commands: Iterable[str] = ()) -> str:
    """The help for the key being typed, else what the word could be, else the form of the verb."""
    verb, before, partial = _spot(table, line)
    if verb and "=" in partial and (field := _field(table, verb, before, partial.partition("=")[0].rstrip("+-"))):
        return f"{field.name}={'|'.join(field.choices) or field.form}  {field.help}"
    words = candidates(table, line, commands).words if partial or not verb else []
    if len(words) > 1 or (words and not verb):
        return "  ".join(words)
    return verb.usage.split(verb.name, 1)[1].strip() or verb.help if verb else ""


def _spot(table: Shorthand, line: str) -> _Spot:
    words = split(line)
    partial = words.pop().raw if words and line.endswith(words[-1].raw) else ""
    with suppress(Refusal):
        opened, opening = table.opened(line[: len(line) - len(partial)])
        return _Spot(opening.verb, opened[opening.length :], partial)
    return _Spot(None, words, partial)


def _begun(partial: str, words: Iterable[str]) -> list[str]:
    """Those that the typed text begins or, as `g2` does, stands for."""
    typed = fold_text(unquoted(partial))
    folded = {fold_text(unquoted(word)): word for word in words}
    found = [name for name in folded if name.startswith(typed)] or matching(typed, tuple(folded))
    return [folded[name] for name in sorted(found, key=lambda name: name != typed)]


def _openings(table: Shorthand, before: Sequence[Word], commands: Iterable[str]) -> Iterator[str]:
    index, verbs = count_prefixes(before), table.lexicon.verbs
    if index < len(before):
        with suppress(Refusal):
            actor, end = table.names.read(before, index)
            yield from (verb.name for verb in verbs[actor.kind].values() if end == len(before))
        return
    yield from _names(table, ANY_KIND)
    yield from (verb.name for verb in verbs[table.actor.kind].values()) if table.actor else ()
    yield from (verb.name for verb in verbs[None].values())
    yield from PREFIXES if before else (*commands, *PREFIXES)


def _arguments(table: Shorthand, verb: Verb, before: Sequence[Word]) -> Iterator[str]:
    if verb.rest:
        return
    placed = sum(not word.key for word in before)
    if placed < len(verb.places):
        yield from _values(table, verb.places[placed])
        return
    named = _named(table, before)
    if verb.targets and len(named) != verb.targets.most:
        yield from _names(table, verb.targets.kinds, named)
    given = {keyword(word.key) or word.folded for word in before}
    yield from _keys(field for field in _fields(table, verb, before) if given.isdisjoint(field.names))
    yield from ("roll=", "dice=", *(f"{side}." for side in verb.side_rolls)) if verb.rolls else ()


def _keys(fields: Iterable[Field[object]]) -> Iterator[str]:
    for field in fields:
        if isinstance(field, Mode):
            yield from field.choices
        else:
            yield field.name if isinstance(field, Flag) else f"{field.name}="


def _values(table: Shorthand, field: Field[object] | None) -> Iterable[str]:
    if isinstance(field, PieceRef):
        return _names(table, field.kinds)
    if field is pieces.LIKE:
        return _names(table, ANY_KIND)
    return system_names() if field is encounters.RULES else field.choices if field else ()


def _names(table: Shorthand, kinds: Sequence[Kind], but: Sequence[Piece] = ()) -> list[str]:
    return [quoted(piece.name) for piece in table.board.pieces.values() if piece.kind in kinds and piece not in but]


def _named(table: Shorthand, words: Sequence[Word]) -> list[Piece]:
    pieces, index = list[Piece](), 0
    while index < len(words):
        if not words[index].key:
            with suppress(Refusal):
                pieces.append(table.names.read(words, index)[0])
        index += table.names.length(words, index)
    return pieces


def _field(table: Shorthand, verb: Verb, before: Sequence[Word], key: str) -> Field[object] | None:
    _, dot, name = key.rpartition(".")
    fields = verb.named_keys if dot else _fields(table, verb, before)
    return next((field for field in fields if keyword(name) in field.names), None)


def _fields(table: Shorthand, verb: Verb, before: Sequence[Word]) -> list[Field[object]]:
    """The verb's own keys, and those that `start`, `add` and `set` take from the system and the board."""
    system, more = system_of(table.board), list[Field[object]]()
    with suppress(Refusal):
        if verb is encounters.start:
            rules = (word.text for word in before if keyword(word.key) == encounters.RULES.name)
            more += [option for name in rules for option in system_named(keyword(name)).options]
        elif verb is pieces.add and before:
            more += _stats(system, ANY_KIND[ANY_KIND.index(pieces.KIND.read(before[0].text))])
        elif verb is overrides.set_ and (named := _named(table, before)):
            sheet = system.sheet(named[0].kind)
            more += [*map(_gauge, named[0].pools), OneOf("state", "", sheet.states, "Its state.")]
            more += [*_stats(system, named[0].kind), *(Flag(each.name, each.help) for each in sheet.conditions)]
        elif verb is overrides.set_:
            more += [
                *map(_gauge, table.board.meters),
                assignments.ROUND,
                OneOf("phase", "", system.phases, "The phase."),
            ]
    return [*more, *verb.keys]


def _stats(system: System, kind: Kind) -> list[Field[object]]:
    return [*system.sheet(kind).stats, *(() if kind == "pc" else (assignments.DISTANCE, assignments.SIGHT))]


def _gauge(name: str) -> Field[object]:
    field = Field(name, 0, "`+=` and `-=` work too.")
    field.form = "N"
    return field
