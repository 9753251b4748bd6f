"""The words that can follow a verb on this board, and the reader of short lines that uses them.

The parser knows only what a verb declares. This module adds what depends on the board and on the verbs of every table,
such as a piece's pools and the clocks in play. Short lines, completion and forms all draw on it.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from ...journal.commands import Group
from ...journal.errors import Refusal
from ...journal.pieces import ALLY, AWAY, DOWN, HP, Kind, Piece, held_by
from ...journal.text import fold_text
from ...projections.board import Board
from ...projections.board.rooms import room_names
from ..contract import Verb, space
from ..language.fields import Field, Flag, OneOf, PieceRef
from ..language.grammar import ANY_KIND
from ..language.groups import ALL, GROUPS, stems_on
from ..language.names import Names, matching
from ..language.opening import Opening
from ..language.places import AT, Places
from ..language.short_lines import ShortLineReader, UnfinishedLine
from ..language.slots import group_slot
from ..language.words import Word, keyword
from ..play.referee import lexicon_of, system_of
from ..rules.registry import system_named, system_names
from ..table import assignments, encounters, loot, overrides, pieces, track
from ..table.fights import conditions, wounds
from ..table.observers import NOTICED_BY, known_by_key
from ..table.secrets import reveal
from ..table.shared_fields import TABLE

_LENGTH_OF_TIME = re.compile(r"\d+[a-z][a-z\d]*")

_USUAL_CONDITIONS = (
    *("prone", "poisoned", "frightened", "grappled", "restrained", "stunned", "blinded", "blessed", "concentrating"),
    *("charmed", "invisible", "unconscious", "dazed", "slowed", "paralysed", "bleeding", "burning", "asleep"),
    *("cursed", "deafened"),
)
"""The conditions that completion offers, the commonest first. A condition can also be any other word."""

_EVERY_PIECE = {
    AT: "Its square, or a room.",
    "known_as": "What players call it.",
    "noticed_by": "Who has noticed it.",
}


class Shorthand(ShortLineReader[Verb]):
    """Reads short lines under the rules in play. `actor` names the piece that acts on a line which names nobody."""

    def __init__(self, board: Board, actor: str | None = None) -> None:
        super().__init__(board, lexicon_of(board), actor)

    def vocabulary(self, opening: Opening[Verb], words: Sequence[Word]) -> "TableVocabulary":
        return TableVocabulary(self, opening, words)


class TableVocabulary:
    """The keys and values that one line can take, given the `words` that follow its verb so far."""

    def __init__(self, table: Shorthand, opening: Opening[Verb], words: Sequence[Word]) -> None:
        self._names, self._board, self._flags = table.names, table.board, table.lexicon.flags
        self._opening, self._words = opening, words
        self.verb, self._actor, self._system = opening.verb, opening.actor, system_of(table.board)

    @cached_property
    def line(self) -> UnfinishedLine:
        return UnfinishedLine(self._opening, self._words, self._names, self._flags)

    @cached_property
    def named(self) -> list[Piece]:
        """The pieces that are named after the verb without a key, including the members of groups."""
        return [piece for slot in self.line.slots if not slot.key for piece in slot.pieces]

    @property
    def takes_any_key(self) -> bool:
        return self.verb is track.track

    def value_in_full(self, field: Field[object], typed: str) -> str | None:
        if field is conditions.UNTIL:
            return self._turn_edge(typed)
        known = {fold_text(value): value for value in self.only_values(field)}
        found = matching(typed, tuple(known)) if known else ()
        return known[found[0]] if len(found) == 1 else None

    def key_for_ending(self, word: Word) -> Field[object] | None:
        if conditions.FOR not in self.verb.keys:
            return None
        if _LENGTH_OF_TIME.fullmatch(word.folded):
            return conditions.FOR
        return conditions.UNTIL if self._turn_edge(word.text) else None

    def fields(self) -> list[Field[object]]:
        """Return the verb's own keys, and those that it takes from the rule system and the board."""
        with suppress(Refusal):
            return [*self._open_keys(), *self.verb.keys]
        return list(self.verb.keys)

    def only_values(self, field: Field[object]) -> Sequence[str]:
        """Return all the values that a field can have on this board, or nothing if it can have others too."""
        if field is track.CLOCK:
            return list(self._board.meters)
        if field is wounds.POOL:
            return _unique(pool for piece in self.named for pool in piece.pools)
        if field is conditions.CONDITION and self.verb is conditions.unmark:
            return _unique(held for piece in self.named for held in self._held(piece))
        if field is loot.ITEM:
            return _unique(item.name for piece in self._givers() for item in piece.items)
        return ()

    def values(self, field: Field[object]) -> Sequence[str]:
        """Return the values that are worth offering for a field, the likeliest first."""
        board = self._board
        if isinstance(field, PieceRef) or field is pieces.LIKE:
            return self.names(field.kinds if isinstance(field, PieceRef) else ANY_KIND)
        if isinstance(field, Places) or field.name == AT:
            return [
                *room_names(board.map),
                *self._doors(),
                *(piece.name for piece in board.pieces.values() if piece.at),
            ]
        if field is space.DOOR:
            return self._doors()
        if field is encounters.RULES:
            return system_names()
        if field is conditions.CONDITION and self.verb is conditions.mark:
            return self._conditions()
        if field is conditions.UNTIL:
            return [f"{name}.{edge}" for name in self.names(("pc", "npc")) for edge in conditions.EDGES]
        if field is track.POOL:
            gauges = self.named[0].pools if self.named else board.meters
            return [name for name, gauge in gauges.items() if gauge.lasting]
        if field is loot.ITEM:
            return _unique(item.name for piece in self._givers() or board.pieces.values() for item in piece.items)
        if field is wounds.AMOUNT:
            return ["max"] * (self.verb is wounds.heal)
        if self.verb is reveal.reveal and field is self.verb.elsewhere:
            return room_names(board.map)
        return self.only_values(field) or field.choices

    def unkeyed_values(self, field: Field[object]) -> Sequence[str]:
        """Return the values that can be typed without their key.

        A piece's name cannot: it would be taken for a target.
        """
        return [value for value in self.values(field) if not self._names.is_exact(value)]

    def names(self, kinds: Sequence[Kind]) -> list[str]:
        return [piece.name for piece in self._board.pieces.values() if piece.kind in kinds]

    def _turn_edge(self, typed: str) -> str | None:
        """Fill out `v.e` as `Vex.end`."""
        name, _, edge = typed.rpartition(".")
        pieces = self._names.candidates(name) if edge else []
        edges = [each for each in conditions.EDGES if each.startswith(keyword(edge))]
        return f"{pieces[0].name}.{edges[0]}" if len(pieces) == len(edges) == 1 else None

    def _given(self, field: Field[object]) -> list[str]:
        """Return the values that the line gives a key, whether the key is typed in full or cut short."""
        return [slot.text for slot in self.line.slots if slot.key and field.name.startswith(keyword(slot.key))]

    def _givers(self) -> list[Piece]:
        """Return the one piece that an item comes from, or nothing if the line does not say."""
        typed = self._given(loot.GIVER)
        found = [self._actor] if self._actor else [piece for name in typed for piece in self._names.candidates(name)]
        return found if len(found) == 1 else []

    def _doors(self) -> list[str]:
        return [door.name for door in self._board.map.doors] if self._board.map else []

    def _held(self, piece: Piece) -> list[str]:
        flags = self._system.sheet(piece.kind).fields
        return [held for held in held_by(piece) if held != AWAY and (held in piece.conditions or held in flags)]

    def _conditions(self) -> list[str]:
        """List the conditions to offer: first those in use, then the rule system's, and then the usual ones."""
        in_use = (held for piece in self._board.pieces.values() for held in piece.conditions if held != AWAY)
        sheets = [self._system.sheet(piece.kind) for piece in self.named]
        theirs = (each.name for sheet in sheets for each in sheet.conditions)
        flags = (stat.name for sheet in sheets for stat in sheet.stats if isinstance(stat, Flag))
        return _unique((*in_use, *theirs, *flags, DOWN, *_USUAL_CONDITIONS))

    def _open_keys(self) -> list[Field[object]]:
        verb = self.verb
        if verb is encounters.start:
            return [option for name in self._given(encounters.RULES) for option in system_named(keyword(name)).options]
        if verb is pieces.add and (typed := self.line.command.values.get(pieces.KIND.name)):
            kind = ANY_KIND[ANY_KIND.index(typed)]
            return [*self._of_a_piece(kind), *map(_gauge, (HP, *(p.name for p in self._system.sheet(kind).pools)))]
        if verb is overrides.set_ and self.named:
            first = self.named[0]
            held = (Flag(name, "A condition.") for name in first.conditions)
            return [
                *map(_gauge, _unique(p for each in self.named for p in each.pools)),
                *self._of_a_piece(first.kind),
                *held,
            ]
        if verb is overrides.set_:
            phase = OneOf("phase", "", self._system.phases, "The phase.")
            return [*map(_gauge, self._board.meters), assignments.ROUND, phase, Field("outcome", "", "How it ended.")]
        if verb is loot.give or verb is loot.drop:
            holder = self._actor or next(iter(self.named), None)
            return [_gauge(name) for name in holder.pools] if holder else []
        return []

    def _of_a_piece(self, kind: Kind) -> list[Field[object]]:
        sheet = self._system.sheet(kind)
        fields: list[Field[object]] = [
            *([OneOf("state", "", sheet.states, "Its state.")] if sheet.states else []),
            *sheet.stats,
            *TABLE.sheet(kind).stats,
            *(() if kind == "pc" else (assignments.DISTANCE, assignments.SIGHT)),
            *(Flag(each.name, each.help) for each in sheet.conditions),
            Flag(DOWN, "It sees and hears nothing."),
            *([Flag(ALLY, "It is on the party's side.")] if kind == "npc" else []),
        ]
        npcs = self.names(("npc",)) if sheet.towards else ()
        fields += [OneOf(known_by_key(name), "", sheet.states, f"Its state towards {name}.") for name in npcs]
        others = (key for key in _EVERY_PIECE if not (key == NOTICED_BY and self._system.sheet("pc").towards))
        return fields + [Field(key, "", _EVERY_PIECE[key]) for key in others]


def groups(names: Names, kinds: Sequence[Kind]) -> list[str]:
    """List, as they are typed, the groups whose members are of these kinds."""
    present = {piece.kind for piece in names.board.pieces.values()}
    stems = {stem: found for stem in stems_on(names.board).values() if len(found := names.begun(stem)) > 1}
    numbered = (group_slot(Group(ALL, stem)).text for stem, found in stems.items() if found[0].kind in kinds)
    return [*(word for word, kind in GROUPS.items() if kind in kinds and kind in present), *numbered]


def _gauge(name: str) -> Field[object]:
    field = Field(name, 0, "`+=` and `-=` work too.")
    field.form = "N"
    return field


def _unique(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
