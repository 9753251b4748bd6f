"""Writing a line's names in full, so that the log reads well."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from ...journal.commands import Command
from ...journal.errors import Refusal
from ..contract import Verb
from ..language.fields import Field, OneOf, PieceRef
from ..language.groups import read_named, spelled
from ..language.names import Names
from ..language.opening import Lexicon, Opening, count_prefixes
from ..language.parser import ROLL_KEY, parse
from ..language.places import AT, OFF, Places, place_named, with_places_read
from ..language.words import QUOTES, Word, keyword, quoted, split, text_after


def spelled_out(text: str, opening: Opening[Verb], names: Names, lexicon: Lexicon[Verb]) -> str:
    """The parser must agree that it is the same command. Where it does not, the names are put in quotes."""
    board, verb = names.board, opening.verb
    words = split(text)
    rest = words[opening.length :]
    if not verb.rest:
        rest = _with_places_in_full(rest, opening, names)
        text = " ".join(word.raw for word in (*words[: opening.length], *rest))
    command, prefixes = parse(text, board, lexicon, 0)[0], count_prefixes(words)
    for spell in (_bare_if_possible, quoted):
        speller = _Speller(verb, command, names, spell)
        if opening.actors:
            who = speller.names(words[prefixes : opening.length - 1])
        else:
            who = [spell(opening.actor.name)] if opening.actor else []
        tail = [text_after(text, opening.length)] if verb.rest else speller.arguments(rest)
        line = " ".join(filter(None, (*(word.folded for word in words[:prefixes]), *who, verb.name, *tail)))
        with suppress(Refusal):
            if parse(line, board, lexicon, 0)[0] == command:
                return line
    return text


def _with_places_in_full(words: Sequence[Word], opening: Opening[Verb], names: Names) -> list[Word]:
    """A command keeps a place as it was typed, so this comes before the command is read."""
    verb, board = opening.verb, names.board
    places, read = list(verb.places), list(with_places_read(words, verb, board, names))
    stops, index = next((field for field in verb.keys if field.repeats), None), 0
    while index < len(read):
        word = read[index]
        field = verb.fields.get(keyword(word.key)) if word.key else places.pop(0) if places else stops
        if isinstance(field, Places) or (verb.open_keys and keyword(word.key) == AT):
            with suppress(Refusal):
                place = place_named(word.text, board, opening.actor and opening.actor.id)
                if place and word.text.lower() != OFF:
                    name = place.room or (board.piece(place.piece).name if place.piece else word.text.upper())
                    read[index] = split(f"{word.key}={quoted(name)}" if word.key else quoted(name))[0]
        index += names.length(read, index) if isinstance(field, PieceRef) else 1
    return read


class _Speller:
    def __init__(self, verb: Verb, command: Command, names: Names, spell: Callable[[str], str]) -> None:
        self._verb, self._names, self._spell = verb, names, spell
        self._named = {*command.actors, *command.targets, *command.values.values()}
        self._groups = {spelled(group) for group in command.groups}

    def names(self, words: Sequence[Word]) -> Iterator[str]:
        index = 0
        while index < len(words):
            text, index = self._name_at(words, index) or (words[index].raw, index + 1)
            yield text

    def arguments(self, words: Sequence[Word]) -> Iterator[str]:
        verb, places = self._verb, list(self._verb.places)
        link = verb.targets.link if verb.targets and all(w.folded != verb.targets.link for w in words) else ""
        last = max((index for index, word in enumerate(words) if verb.last and not word.key), default=len(words))
        index = 0
        while index < len(words):
            word = words[index]
            place = places.pop(0) if places and not word.key else None
            can_be_a_name = not word.key and index < last and (place is None or isinstance(place, PieceRef))
            if can_be_a_name and (found := self._name_at(words[:last], index)):
                yield from ("" if place else link, found[0])
                link, index = link if place else "", found[1]
            else:
                yield self._key_in_full(word) if word.key else word.raw
                index += 1

    def _name_at(self, words: Sequence[Word], index: int) -> tuple[str, int] | None:
        """The piece or the group there, if the command has it, and the index after it."""
        with suppress(Refusal):
            pieces, groups, end = read_named(self._names, words, index)
            if not groups and pieces and all(piece.id in self._named for piece in pieces):
                return " ".join(self._spell(piece.name) for piece in pieces), end
            if len(groups) == 1 and len(groups[0].members) == len(pieces) and spelled(groups[0]) in self._groups:
                return spelled(groups[0]), end
        return None

    def _key_in_full(self, word: Word) -> str:
        verb = self._verb
        scope, dot, key = word.key.rpartition(".")
        field: Field[object] | None = verb.fields.get(keyword(word.key))
        if isinstance(field, OneOf):
            return f"{field.name}={field.read(word.text)}"
        if isinstance(field, PieceRef):
            return f"{field.name}={quoted(self._names.find(word.text).name)}"
        if field or not verb.rolls or not (roll := ROLL_KEY.fullmatch(keyword(key))):
            return word.raw
        if scope and keyword(scope) not in verb.side_rolls:
            scope = quoted(self._names.find(scope).name)
        return f"{scope}{dot}{'dice' if roll[1].startswith('d') else 'roll'}{roll[2] or ''}={quoted(word.text)}"


def _bare_if_possible(name: str) -> str:
    return name if set(name).isdisjoint(f"={QUOTES}") else quoted(name)
