"""What can come next on a line, and a hint of one line about it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...journal.errors import Refusal
from ...journal.pieces import Kind, Piece
from ...journal.text import fold_text
from ..contract import Verb
from ..language.fields import Field, Flag, Mode
from ..language.grammar import ANY_KIND
from ..language.groups import ALL, read_named
from ..language.names import matching
from ..language.opening import count_prefixes
from ..language.places import Places
from ..language.words import PREFIXES, Word, keyword, quoted, split, unquoted
from .shorthand import Shorthand
from .vocabulary import Vocabulary, groups


class Candidates(NamedTuple):
    start: int
    """Where the part of the line that they would replace begins."""
    words: list[str]


class _Arguments(NamedTuple):
    """The verb of a line so far, and the finished words after it."""

    verb: Verb
    before: list[Word]
    vocabulary: Vocabulary

    def field(self, key: str) -> Field[object] | None:
        _, dot, name = key.rstrip("+-").rpartition(".")
        fields = self.verb.named_keys if dot else self.vocabulary.fields()
        meant = [field for field in fields if keyword(name) in field.names]
        meant = meant or [field for field in fields if field.name.startswith(keyword(name))]
        return meant[0] if meant and all(field.name == meant[0].name for field in meant) else None


def candidates(table: Shorthand, line: str, commands: Iterable[str] = ()) -> Candidates:
    """The ways to finish the last word, the likeliest first. `commands` are further words that can begin a line."""
    finished, partial, arguments = _spot(table, line)
    key, equals, value = partial.rpartition("=")
    if finished and finished[-1].folded == ALL and not equals and not (arguments and not arguments.verb.targets):
        stems = (group.removeprefix(f"{ALL} ") for group in groups(table.names, ANY_KIND) if " " in group)
        words = _begun(partial, stems)
    elif arguments is None:
        words = _begun(partial, _openings(table, finished, commands))
    elif equals:
        field = arguments.field(key)
        words, partial = _begun(value, map(quoted, arguments.vocabulary.values(field) if field else ())), value
    elif "." in partial and not (verb := arguments.verb).rest and (verb.rolls or verb.named_keys):
        partial = partial.rpartition(".")[2]
        words = _begun(partial, [*_keys(verb.named_keys), "dice=", "roll="])
    else:
        words = _begun(partial, _next_words(table, arguments))
    return Candidates(len(line) - len(partial), words)


def hint(table: Shorthand, line: str, commands: Iterable[str] = ()) -> str:
    """The help for the key being typed, else what the word could be, else the form of the verb."""
    _, partial, arguments = _spot(table, line)
    if arguments and "=" in partial and (field := arguments.field(partial.partition("=")[0])):
        return f"{field.name}={'|'.join(field.choices) or field.form}  {field.help}"
    words = candidates(table, line, commands).words if partial or not arguments else []
    if arguments is None or len(words) > 1:
        return "  ".join(words)
    verb = arguments.verb
    return verb.usage.split(verb.name, 1)[1].strip() or verb.help


def _spot(table: Shorthand, line: str) -> tuple[list[Word], str, _Arguments | None]:
    """The finished words, the one being typed and, once there is a verb, what follows that."""
    words = split(line)
    partial = words.pop().raw if words and line.endswith(words[-1].raw) else ""
    with suppress(Refusal):
        opened, opening = table.opened(line[: len(line) - len(partial)])
        before = opened[opening.length :]
        vocabulary = Vocabulary(table.names, opening.verb, before, opening.actor)
        return words, partial, _Arguments(opening.verb, before, vocabulary)
    return words, partial, None


def _begun(partial: str, words: Iterable[str]) -> list[str]:
    """Those that the typed text begins or, as `g2` does, stands for."""
    typed = fold_text(unquoted(partial))
    folded = {fold_text(unquoted(word)): word for word in words}
    names = tuple(name for name in folded if not name.startswith(f"{ALL} "))
    found = [name for name in folded if name.startswith(typed)] or matching(typed, names)
    return [folded[name] for name in sorted(found, key=lambda name: name != typed)]


def _openings(table: Shorthand, before: Sequence[Word], commands: Iterable[str]) -> Iterator[str]:
    index, verbs = count_prefixes(before), table.lexicon.verbs
    if index < len(before):
        with suppress(Refusal):
            actors = list[Piece]()
            while index < len(before):
                more, _, index = read_named(table.names, before, index)
                actors += more
            for actor in actors[:1]:
                yield from (verb.name for verb in verbs[actor.kind].values())
                yield from (verb.name for verb in verbs[None].values() if verb.last)
        return
    yield from (quoted(piece.name) for piece in table.board.pieces.values())
    yield from (verb.name for verb in verbs[table.actor.kind].values()) if table.actor else ()
    yield from (verb.name for verb in verbs[None].values())
    yield from groups(table.names, ("pc", "npc"))
    yield from PREFIXES if before else (*commands, *PREFIXES)


def _next_words(table: Shorthand, arguments: _Arguments) -> Iterator[str]:
    verb, before, vocabulary = arguments
    if verb.rest:
        return
    if (placed := _places_taken(table, before)) < len(verb.places):
        yield from map(quoted, vocabulary.values(verb.places[placed]))
        return
    named = vocabulary.named
    if verb.last and verb.targets and len(named) >= verb.targets.least:
        yield from map(quoted, vocabulary.values(verb.last))
    if verb.targets and len(named) != verb.targets.most:
        yield from _targets(table, verb.targets.kinds, {piece.name for piece in named}, verb.targets.most != 1)
    given = {keyword(word.key) or word.folded for word in before}
    fields = [field for field in vocabulary.fields() if given.isdisjoint(field.names)]
    for field in (*(field for field in fields if isinstance(field, Places)), verb.elsewhere):
        yield from map(quoted, vocabulary.unkeyed_values(field) if field else ())
    yield from _keys(fields)
    yield from ("roll=", "dice=", *(f"{side}." for side in verb.side_rolls)) if verb.rolls else ()


def _places_taken(table: Shorthand, words: Sequence[Word]) -> int:
    taken = index = 0
    while index < len(words):
        taken += not words[index].key
        index += table.names.length(words, index)
    return taken


def _targets(table: Shorthand, kinds: Sequence[Kind], but: set[str], several: bool) -> Iterator[str]:
    pieces = table.board.pieces.values()
    yield from (quoted(piece.name) for piece in pieces if piece.kind in kinds and piece.name not in but)
    yield from groups(table.names, kinds) if several else ()


def _keys(fields: Iterable[Field[object]]) -> Iterator[str]:
    for field in fields:
        if isinstance(field, Mode):
            yield from field.choices
        elif not field.repeats:
            yield field.name if isinstance(field, Flag) else f"{field.name}="
