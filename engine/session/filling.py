"""Filling out the words after a verb, from what the verb declares."""

import re
from collections.abc import Iterator, Sequence

from ...journal.errors import Refusal
from ...journal.text import counted, fold_text, listed
from ..contract import Verb
from ..language.fields import Field, Flag, Mode, OneOf, Squares
from ..language.groups import ALL, begins_group, read_named
from ..language.names import Names, matching
from ..language.opening import Opening
from ..language.parser import ROLL_KEY
from ..language.places import Places, rooms_matching, with_places_read
from ..language.titles import Title
from ..language.words import Word, ambiguous, keyword, quoted, split
from ..table.fights import conditions
from .vocabulary import GROUPS, Vocabulary

_TOTAL = re.compile(r"[-−–]?\d+")
_NUMBERS = re.compile(r"\d+(,\d+)+")
_LONGEST_GOAL = 7
"""In words, with its `to`."""
_LENGTH = re.compile(r"\d+[a-z][a-z\d]*")


def filled(names: Names, opening: Opening[Verb], words: Sequence[Word]) -> list[str]:
    return _Filler(names, opening, words).filled()


def is_a_roll(word: Word) -> bool:
    if word.key:
        return bool(ROLL_KEY.fullmatch(keyword(word.key)))
    return bool(_TOTAL.fullmatch(word.text) or _NUMBERS.fullmatch(word.text))


def group_begun(word: Word, names: Names) -> str | None:
    """The group whose word it begins, unless it could be a piece."""
    if not word.folded or names.candidates(word.text):
        return None
    return next((group for group in (*GROUPS, ALL) if group.startswith(word.folded)), None)


def only(word: Word, meanings: Sequence[str]) -> str:
    if len(meanings) > 1:
        raise ambiguous(word.key or word.raw, meanings)
    return meanings[0]


class _Filler:
    def __init__(self, names: Names, opening: Opening[Verb], words: Sequence[Word]) -> None:
        self._names, self._board, self._verb, self._words = names, names.board, opening.verb, list(words)
        self._vocabulary = Vocabulary(names, opening.verb, words, opening.actor)
        self._actors = opening.actors if len(opening.actors) > 1 and not opening.verb.own_roll else ()
        self._totals: list[Word] = []
        """Those called for several actors, in their order."""
        goals = (field for field in self._verb.keys if isinstance(field, Places) and not field.repeats)
        self._goal = next(goals, None) if self._board.map else None

    def filled(self) -> list[str]:
        last = self._take_last()
        return [*self._arguments(), *last, *self._own_totals()]

    def _take_last(self) -> list[str]:
        """The last bare word of a verb that declares one, and the keys after it."""
        verb, words = self._verb, self._words
        bare = [index for index, word in enumerate(words) if not word.key]
        if conditions.FOR in verb.keys and len(bare) > 2 and (ending := self._ending(words[bare[-1]])):
            words[bare.pop()] = ending
        if not verb.last or not bare:
            return []
        word, *keys = words[bare[-1] :]
        del words[bare[-1] :]
        return [self._in_full(verb.last, word), *map(self._keyed, keys)]

    def _ending(self, word: Word) -> Word | None:
        """`3r` is `for=3r`, and `v.e` is `until=v.e`."""
        if _LENGTH.fullmatch(word.folded):
            return split(f"{conditions.FOR.name}={word.raw}")[0]
        return split(f"{conditions.UNTIL.name}={word.raw}")[0] if self._turn_edge(word.text) else None

    def _turn_edge(self, typed: str) -> str | None:
        name, _, edge = typed.rpartition(".")
        pieces = self._names.candidates(name) if edge else []
        edges = [each for each in conditions.EDGES if each.startswith(keyword(edge))]
        return quoted(f"{pieces[0].name}.{edges[0]}") if len(pieces) == len(edges) == 1 else None

    def _arguments(self) -> Iterator[str]:
        words, places = self._words, list(self._verb.places)
        index, may_go_on = 0, False
        while index < len(words):
            word, length = words[index], self._length(index)
            if places and not word.key and self._takes(places[0], word):
                place = places.pop(0)
                yield from (each.raw for each in words[index : index + length - 1])
                yield words[index + length - 1].raw if length > 1 else self._in_full(place, word)
                places[:0] = [place] * isinstance(place, Title)
            elif length > 1:
                run = words[index : index + length]
                yield self._as_goal(" ".join(each.text for each in run)) or " ".join(each.raw for each in run)
            elif word.key:
                yield self._keyed(word)
            elif may_go_on and word.text.isdecimal():
                yield word.raw
            elif (text := self._bare(word)) == ALL != word.folded:
                words[index] = split(ALL)[0]
                continue  # to be read again, with the name that follows
            elif text:
                yield text
            may_go_on = length == 1 and self._lacks_its_number(word)
            index += length

    def _length(self, index: int) -> int:
        """Of the name, the group or the room that begins there."""
        names, words = self._names, self._words
        if self._verb.targets and begins_group(names, words, index):
            return read_named(names, words, index).end - index
        run = words[index : index + _LONGEST_GOAL]
        first = with_places_read(run, self._verb, self._board, names)[:1] if self._goal and run[1:] else ()
        in_room = max((len(split(word.text)) for word in first if word.text != run[0].text), default=1)
        return max(names.length(words, index), in_room + (in_room > 1 and run[0].folded == "to"))

    def _takes(self, place: Field[object], word: Word) -> bool:
        """An optional choice lets a roll go by, as in `init 17`."""
        return place.required or not (place.choices and self._verb.rolls and is_a_roll(word))

    def _lacks_its_number(self, word: Word) -> bool:
        """With only Guard 1 on the board, `guard 2` is a slip, and not Guard 1 with a roll of 2."""
        pieces = [] if word.key or word.text[-1:].isdecimal() else self._names.candidates(word.text)
        return any(piece.name[-1].isdecimal() for piece in pieces)

    def _in_full(self, field: Field[object], word: Word) -> str:
        if isinstance(field, OneOf):
            return field.read(word.text)
        known = {fold_text(value): value for value in self._vocabulary.only_values(field)}
        found = matching(word.text, tuple(known))
        return quoted(known[found[0]]) if len(found) == 1 else word.raw

    def _keyed(self, word: Word) -> str:
        verb, key = self._verb, keyword(word.key)
        if (verb.rolls and ROLL_KEY.fullmatch(key)) or not word.raw.startswith(word.key):
            return word.raw
        fields = [field for field in self._vocabulary.fields() if not isinstance(field, Mode)]
        meant = [field for field in fields if key in field.names]
        if not meant and not self._vocabulary.takes_any_key:
            meant = [field for field in fields if field.name.startswith(key) and not isinstance(field, Flag)]
        if not meant:
            return word.raw
        name = word.key if key in meant[0].names else only(word, list(dict.fromkeys(each.name for each in meant)))
        if meant[0] is conditions.UNTIL and (edge := self._turn_edge(word.text)):
            return f"{name}={edge}"
        if self._vocabulary.only_values(meant[0]) and word.text:
            return f"{name}{word.op}{self._in_full(meant[0], word)}"
        return name + word.raw.removeprefix(word.key)

    def _bare(self, word: Word) -> str:
        """Empty for a word that is put by for the end of the line."""
        verb, typed = self._verb, word.folded
        if not typed or (verb.targets and typed == verb.targets.link):
            return word.raw
        if fold_text(word.text) in self._names.exact:
            return self._as_goal(word.text) or word.raw
        pieces = self._names.candidates(word.text) if verb.targets or self._goal else []
        if verb.rolls and not verb.last and not pieces and is_a_roll(word):
            return self._roll(word)
        if any(field.bare(word) is not None for field in verb.keys) or verb.open_keys:
            return word.raw
        if meant := self._flags(word):
            return only(word, [*meant, *(piece.name for piece in pieces if verb.targets), *self._rooms(word)])
        if verb.elsewhere or self._rooms(word):  # it may name something that is not on the board
            return word.raw
        return self._as_goal(word.text) or (verb.targets and group_begun(word, self._names)) or word.raw

    def _roll(self, word: Word) -> str:
        if _NUMBERS.fullmatch(word.text):
            squares = (field.name for field in self._verb.keys if self._board.map and isinstance(field, Squares))
            return f"{next(squares, 'dice')}={word.text}"
        if self._actors:
            self._totals.append(word)
            return ""
        return f"roll={word.text}"

    def _own_totals(self) -> Iterator[str]:
        """One for each actor, or one for all if they are NPCs."""
        actors, totals = self._actors, self._totals
        if len(totals) == 1 and all(actor.kind == "npc" for actor in actors):
            totals = totals * len(actors)
        if totals and len(totals) != len(actors):
            cause = f"{len(actors)} act on this line, and it gives {counted(len(totals), 'total')}."
            hint = f"Give one for each, in this order: {listed(actor.name for actor in actors)}."
            raise Refusal(cause, hint, word=totals[-1].raw)
        return (f"{quoted(actor.name)}.roll={total.text}" for actor, total in zip(actors, totals, strict=False))

    def _flags(self, word: Word) -> list[str]:
        """The flags and values that it could begin, each as it is written in full."""
        verb = self._verb
        scope, dot, typed = word.folded.rpartition(".")
        begun = {
            (short, full)
            for field in (verb.named_keys if dot else verb.keys)
            for short, full in _bare_words(field)
            if typed and short.startswith(typed)
        }
        meant = sorted([full for short, full in begun if short == typed] or [full for _, full in begun])
        return [f"{word.raw.rpartition('.')[0] if scope else ''}{dot}{full}" for full in meant]

    def _rooms(self, word: Word) -> list[str]:
        laid = self._board.map
        return [room.name for room in rooms_matching(word.text, laid)] if laid and self._goal else []

    def _as_goal(self, typed: str) -> str:
        """`sn orn` goes to Orn, since nobody sneaks past a PC. Empty unless it names a piece that is no target."""
        targets, pieces = self._verb.targets, self._names.candidates(typed) if self._goal else []
        if not self._goal or len(pieces) != 1 or (targets and pieces[0].kind in targets.kinds):
            return ""
        return f"{self._goal.name}={quoted(pieces[0].name)}"


def _bare_words(field: Field[object]) -> list[tuple[str, str]]:
    """What can be typed for a field with no key, and what that stands for."""
    if isinstance(field, OneOf):
        return [(choice, choice if isinstance(field, Mode) else f"{field.name}={choice}") for choice in field.choices]
    return [(field.name, field.name)] if not field.repeats and field.bare(split(field.name)[0]) else []
