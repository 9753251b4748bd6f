"""Finding the place on the map that a typed word means: a room, a door or a piece. Anything else must be a square."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from ...journal.commands import Command, Place
from ...journal.errors import Refusal
from ...journal.maps import Map, Room
from ...journal.pieces import Value
from ...journal.text import fold_text, suggestion, unaccented
from ...projections.board import Board
from ...projections.board.rooms import room_at, room_names
from .fields import Squares
from .grammar import Grammar
from .names import Names, matching
from .words import PREFIXES, Word, ambiguous, keyed_word, keyword, quoted, split

AT = "at"
"""The key of `add` and `set` that places a piece."""
OFF = "off"

_DOOR = re.compile(r"d(\d{1,9})", re.IGNORECASE)
_SQUARE = re.compile(r"[-−–\d\s.]*,[-−–\d\s.,]*")
_MOST_WORDS = 6


class Places(Squares):
    """A square or a named place, or with `many` a list of them."""

    form = "PLACE"

    def bare(self, word: Word) -> Value | None:
        if self.repeats and word.folded not in PREFIXES:
            return quoted(self.read(word.text)) if not _SQUARE.fullmatch(word.text) else word.text
        return super().bare(word)

    def read(self, text: str) -> str:
        return str(super().read(text))

    def each(self, value: str) -> list[str]:
        """Split the field's value into the places that it names."""
        return [word.text for word in split(value)] if self.repeats else [value]


def place_named(typed: str, board: Board, mover: str | None = None) -> Place | None:
    """Return the place that the text names, or None if it is a square.

    A room's full name comes first, then a piece's full name, then a door's number, and then short forms.
    """
    if board.map is None or _SQUARE.fullmatch(typed):
        return None
    laid, names = board.map, Names(board)
    room, piece = _room_called(laid, typed), names.exact.get(fold_text(typed))
    if room and not (piece and fold_text(room.name) != fold_text(typed)):  # `Captain` is not the room The Captain
        return _room(room)
    if piece:
        return Place(piece=piece.id)
    if (number := _DOOR.fullmatch(typed)) and (door := laid.find_door(int(number[1]))):
        return Place(door=door.bounds)
    rooms = rooms_matching(typed, laid)
    pieces = [piece for piece in names.candidates(typed) if piece.id != mover]
    if rooms and (rooms[1:] or pieces):
        raise ambiguous(typed, [each.name for each in (*rooms, *pieces)], "the name")
    if rooms:
        return _room(rooms[0])
    if pieces:
        return Place(piece=names.find(pieces[0].name if len(pieces) == 1 else typed).id)
    known = [*room_names(laid), *(piece.name for piece in board.pieces.values() if piece.at and piece.id != mover)]
    hint = f"{suggestion(typed, known)} A square is its column and row, such as 12,4."
    if number:
        hint = "`footfall status` shows the doors with their numbers."
    raise Refusal(f"“{typed}” is not a square, and names no room, door or piece.", hint.strip(), word=typed)


def rooms_matching(typed: str, laid: Map) -> list[Room]:
    """Return the rooms that the text could mean. A room's name can be cut short as a piece's can."""
    if room := _room_called(laid, typed):
        return [room]
    found = matching(_without_article(typed), tuple(_without_article(room.name) for room in laid.rooms))
    return [room for room in laid.rooms if _without_article(room.name) in found]


def pin_places(command: Command, verb: Grammar, board: Board) -> None:
    """Store in the command what each named place means now, since an amend can rename a piece or renumber the doors.

    A name that means nothing is left for the rule to refuse.
    """
    for typed in _typed_places(command, verb):
        with suppress(Refusal):
            if typed.lower() != OFF and (place := place_named(typed, board, None if command.actors else command.actor)):
                command.places[typed] = place


def with_place_names(command: Command, verb: Grammar, board: Board) -> Command:
    """Undo `pin_places`: return the command with each place named in full, as it is called on this board."""
    found = {typed: _as_called_now(place, board) for typed, place in command.places.items()}
    names = {typed: now[0] for typed, now in found.items() if now}

    def renamed(values: dict[str, Value]) -> dict[str, Value]:
        values = dict(values)
        for field in (field for field in _place_fields(verb) if field.name in values):
            each = [names.get(typed, typed) for typed in field.each(field.of(values))]
            values[field.name] = " ".join(map(quoted, each)) if field.repeats else each[0]
        return values

    changes = (replace(c, text=names.get(c.text or "", c.text)) if c.key == AT else c for c in command.changes)
    return replace(
        command,
        values=renamed(command.values),
        actors={key: renamed(own) for key, own in command.actors.items()},
        changes=tuple(changes),
        places=dict(now or (typed, command.places[typed]) for typed, now in found.items()),
    )


def _as_called_now(place: Place, board: Board) -> tuple[str, Place] | None:
    """Return a place's present name, and the place that this name means. None if it is no longer on the board."""
    laid = board.map
    if piece := board.pieces.get(place.piece or ""):
        return piece.name, place
    if door := laid and place.door and laid.door_spanning(place.door):
        return door.name, Place(door=door.bounds)
    if room := laid and place.room and room_now(place, laid):
        return room.name, _room(room)
    return None


def room_now(place: Place, laid: Map) -> Room | None:
    """Return the room that a place names. If an amend has renamed the room, it is found by one of its squares."""
    from ..geometry.edit_index import rooms_of

    return rooms_of(laid).named(place.room) or rooms_of(laid).named(room_at(laid, place.square))


def goal_of(verb: Grammar) -> Places | None:
    """Return the verb's key for where a move goes, if it has one."""
    return next((field for field in verb.keys if isinstance(field, Places) and not field.repeats), None)


def with_places_read(
    words: Sequence[Word], verb: Grammar, names: Names, reserved: Callable[[Sequence[Word], int], int] | None = None
) -> Sequence[Word]:
    """Join `to=Great Hall` into one word, and turn the room in `sneak kitchen` or `sneak to kitchen` into `to=`.

    `reserved` counts the bare words at an index that have another meaning, and must be left as they are.
    """
    laid = names.board.map
    if laid is None or not ((fields := _place_fields(verb)) or verb.open_keys):
        return words
    goal = field.name if (field := goal_of(verb)) else ""
    keys = {AT, *(field.name for field in fields)}
    has_goal = any(keyword(word.key) == goal for word in words)
    read: list[Word] = []
    index = 0
    while index < len(words):
        word = words[index]
        if goal and word.folded == goal and not has_goal and _leads_to_a_goal(words[index:], verb, laid, names):
            word, index, has_goal = keyed_word(goal, words[index + 1].text), index + 1, True
        following, more = words[index + 1 : index + _MOST_WORDS], 0
        if keyword(word.key.rpartition(".")[2]) in keys or (fields and not word.key):
            word, more = _whole_name(word, following, laid, names)
        if reserved and not word.key and (count := reserved(words, index)) > more:
            read += words[index : index + count]
            index += count
            continue
        if goal and not (has_goal or word.key) and _can_only_be_a_place(word, verb, laid, names):
            word, has_goal = keyed_word(goal, word.text), True
        read.append(word)
        index += 1 + more
    return read


def _place_fields(verb: Grammar) -> list[Places]:
    return [field for field in (*verb.places, *verb.keys) if isinstance(field, Places)]


def _typed_places(command: Command, verb: Grammar) -> Iterator[str]:
    for field in _place_fields(verb):
        for values in (command.values, *command.actors.values()):
            yield from filter(None, field.each(field.of(values)))
    yield from (change.text for change in command.changes if change.key == AT and change.text)


def _room_called(laid: Map, typed: str) -> Room | None:
    from ..geometry.edit_index import rooms_of

    rooms = rooms_of(laid) if laid.rooms else None
    bare = _without_article(typed)
    return rooms and (rooms.named(typed) or rooms.named(bare) or rooms.named(f"the {bare}"))


def _without_article(name: str) -> str:
    return fold_text(name).removeprefix("the ")


def _is_part_of_a_room(text: str, laid: Map) -> bool:
    """Whether the text is whole words of a room's name.

    Parts of words do not count, since they may be names or flags.
    """
    words = f" {unaccented(_without_article(text))} "
    return any(words in f" {unaccented(fold_text(room.name))} " for room in laid.rooms)


def _room(room: Room) -> Place:
    x, y, _ = room.squares[0]
    return Place(room=room.name, square=(x, y))


def _whole_name(word: Word, following: Sequence[Word], laid: Map, names: Names) -> tuple[Word, int]:
    """Join a word with the words after it that finish a name, and return it with the number of words added.

    A bare word is joined only into a room's full name. A key's value can also become a part of one, or a piece's name.
    """
    for count in range(len(following), 0, -1):
        if any(more.key or more.unclosed for more in following[:count]):
            continue
        text = " ".join(each.text for each in (word, *following[:count]))
        is_value = word.key and (fold_text(text) in names.exact or _is_part_of_a_room(text, laid))
        if is_value or _room_called(laid, text):
            raw = " ".join(each.raw for each in (word, *following[:count]))
            return word._replace(raw=raw, text=text, folded=""), count
    return word, 0


def _leads_to_a_goal(words: Sequence[Word], verb: Grammar, laid: Map, names: Names) -> bool:
    """Whether a bare `to` stands for `to=`. In `sneak to g1` it can be short for Tobin."""
    if not words[1:] or words[1].key:
        return False
    if not (verb.targets and names.candidates(words[0].text)):
        return True
    word, _ = _whole_name(words[1], words[2:_MOST_WORDS], laid, names)
    return bool(_SQUARE.fullmatch(word.text)) or _can_only_be_a_place(word, verb, laid, names)


def _can_only_be_a_place(word: Word, verb: Grammar, laid: Map, names: Names) -> bool:
    """Whether a bare word can mean nothing but a place. A room's full name does win over a piece's short form."""
    is_link = verb.targets and word.folded == verb.targets.link
    if is_link or word.folded in PREFIXES or any(field.bare(word) is not None for field in verb.keys):
        return False
    if verb.targets and fold_text(word.text) in names.exact:
        return False
    if _room_called(laid, word.text):
        return True
    if word.text.isdecimal() or (verb.targets and names.candidates(word.text)):
        return False
    return bool(rooms_matching(word.text, laid) or _DOOR.fullmatch(word.text))
