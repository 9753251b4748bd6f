"""Completion: the words that can come next on a line, and a one-line hint about them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...journal.errors import Refusal
from ...journal.pieces import Kind, Piece
from ...journal.text import fold_text
from ..language.fields import Field, Flag, Mode
from ..language.grammar import ANY_KIND
from ..language.groups import ALL, read_named
from ..language.names import matching
from ..language.opening import count_prefixes
from ..language.places import Places
from ..language.words import PREFIXES, Word, keyword, quoted, split, unquoted
from .vocabulary import Shorthand, TableVocabulary, groups


class Candidates(NamedTuple):
    start: int
    """The index in the line at which the text that a candidate replaces begins."""
    words: list[str]


def candidates(table: Shorthand, line: str, commands: Iterable[str] = ()) -> Candidates:
    """List the ways to finish the last word, the likeliest first.

    `commands` are further words that can begin a line.
    """
    finished, partial, vocabulary = _read_so_far(table, line)
    key, equals, value = partial.rpartition("=")
    if finished and finished[-1].folded == ALL and not equals and not (vocabulary and not vocabulary.verb.targets):
        stems = (group.removeprefix(f"{ALL} ") for group in groups(table.names, ANY_KIND) if " " in group)
        words = _begun(partial, stems)
    elif vocabulary is None:
        words = _begun(partial, _openings(table, finished, commands))
    elif equals:
        field = _field_for(key, vocabulary)
        words, partial = _begun(value, map(quoted, vocabulary.values(field) if field else ())), value
    elif "." in partial and not (verb := vocabulary.verb).rest and (verb.rolls or verb.named_keys):
        partial = partial.rpartition(".")[2]
        words = _begun(partial, [*_keys(verb.named_keys), "dice=", "roll="])
    else:
        words = _begun(partial, _next_words(table, vocabulary))
    return Candidates(len(line) - len(partial), words)


def hint(table: Shorthand, line: str, commands: Iterable[str] = ()) -> str:
    """Return the help for the key being typed, or else what the word could be, or else the verb's usage."""
    _, partial, vocabulary = _read_so_far(table, line)
    if vocabulary and "=" in partial and (field := _field_for(partial.partition("=")[0], vocabulary)):
        return f"{field.name}={'|'.join(field.choices) or field.form}  {field.help}"
    words = candidates(table, line, commands).words if partial or not vocabulary else []
    if vocabulary is None or len(words) > 1:
        return "  ".join(words)
    verb = vocabulary.verb
    return verb.usage.split(verb.name, 1)[1].strip() or verb.help


def _read_so_far(table: Shorthand, line: str) -> tuple[list[Word], str, TableVocabulary | None]:
    """Return the finished words, the word being typed and, once the line has a verb, its vocabulary."""
    words = split(line)
    partial = words.pop().raw if words and line.endswith(words[-1].raw) else ""
    with suppress(Refusal):
        opened, opening = table.opened(line[: len(line) - len(partial)])
        return words, partial, table.vocabulary(opening, opened[opening.length :])
    return words, partial, None


def _field_for(key: str, vocabulary: TableVocabulary) -> Field[object] | None:
    """Return the only field that a key means, in full or cut short."""
    _, dot, name = key.rstrip("+-").rpartition(".")
    fields = vocabulary.verb.named_keys if dot else vocabulary.fields()
    meant = [field for field in fields if keyword(name) in field.names]
    meant = meant or [field for field in fields if field.name.startswith(keyword(name))]
    return meant[0] if meant and all(field.name == meant[0].name for field in meant) else None


def _begun(partial: str, words: Iterable[str]) -> list[str]:
    """Return the words that the typed text begins or, as `g2` does, stands for."""
    typed = fold_text(unquoted(partial))
    folded = {fold_text(unquoted(word)): word for word in words}
    names = tuple(name for name in folded if not name.startswith(f"{ALL} "))
    found = [name for name in folded if name.startswith(typed)] or matching(typed, names)
    return [folded[name] for name in sorted(found, key=lambda name: name != typed)]


def _openings(table: Shorthand, before: Sequence[Word], commands: Iterable[str]) -> Iterator[str]:
    """Yield the words that can come next while the line has no verb yet."""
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


def _next_words(table: Shorthand, vocabulary: TableVocabulary) -> Iterator[str]:
    """Yield the words that can come next after the verb."""
    verb = vocabulary.verb
    if verb.rest:
        return
    if places := vocabulary.line.places_left:
        yield from map(quoted, vocabulary.values(places[0]))
        return
    named = vocabulary.named
    if verb.last and verb.targets and len(named) >= verb.targets.least:
        yield from map(quoted, vocabulary.values(verb.last))
    if verb.targets and len(named) != verb.targets.most:
        yield from _targets(table, verb.targets.kinds, {piece.name for piece in named}, verb.targets.most != 1)
    given = {keyword(slot.key or slot.typed) for slot in vocabulary.line.slots}
    fields = [field for field in vocabulary.fields() if given.isdisjoint(field.names)]
    for field in (*(field for field in fields if isinstance(field, Places)), verb.elsewhere):
        yield from map(quoted, vocabulary.unkeyed_values(field) if field else ())
    yield from _keys(fields)
    yield from ("roll=", "dice=", *(f"{side}." for side in verb.side_rolls)) if verb.rolls else ()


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
