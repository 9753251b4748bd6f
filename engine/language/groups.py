"""Several pieces at once: `party`, `npcs`, `all Guard`, and lists such as `Vex, Orn`."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from ...journal.commands import Command, Group
from ...journal.errors import Refusal
from ...journal.pieces import Kind, Piece, PieceId
from ...journal.text import fold_text, suggestion
from ...projections.board import Board
from .names import GROUP_WORDS, MOST_WORDS, Names, matching
from .slots import Name, Slot, Verbatim, group_slot
from .words import Word, ambiguous, in_quotes, raw_text, split

ALL = "all"
GROUPS: dict[str, Kind] = {"party": "pc", "npcs": "npc"}
"""The groups that need no name, each with the kind of its members."""

_NUMBERED = re.compile(r"(.*?[^\d ]) ?\d+|(.+) [A-Z]{1,2}")
"""Matches a name that `add ... x3` gives: a stem and a number or, for secret pieces, a stem and letters."""


class Named(NamedTuple):
    """The pieces that a name, a group or a list of those stands for."""

    pieces: list[Piece]
    groups: list[Group]
    end: int
    """The index of the word after the names."""

    def slots(self, words: Sequence[Word], index: int) -> list[Slot]:
        """Make the slots for these names, which begin at `index`. A list that holds a group stays as it was typed."""
        typed = raw_text(words, index, self.end)
        if not self.groups:
            return [Name(piece.name, typed if len(self.pieces) == 1 else "", pieces=(piece,)) for piece in self.pieces]
        if len(self.groups) == 1 and len(self.groups[0].members) == len(self.pieces):
            return [group_slot(self.groups[0], typed, self.pieces)]
        return [Verbatim(typed, typed, pieces=self.pieces)]


def read_named(names: Names, words: Sequence[Word], index: int) -> Named:
    word = words[index]
    if names.length(words, index) == 1 and word.folded and "," in word.raw and not names.is_exact(word.text):
        return read_list(names, word.text)._replace(end=index + 1)
    if found := _group_at(names, words, index):
        group, end = found
        pieces = members(group, names.board)
        return Named(pieces, [replace(group, members=_ids(pieces))], end)
    piece, end = names.read(words, index)
    return Named([piece], [], end)


def read_list(names: Names, text: str) -> Named:
    """Read names and groups that have commas between them."""
    parts = [read_named(names, split(in_quotes(part.strip())), 0) for part in text.split(",") if part.strip()]
    return Named([piece for part in parts for piece in part.pieces], [g for part in parts for g in part.groups], 0)


def begins_group(names: Names, words: Sequence[Word], index: int) -> bool:
    """Whether a group begins at `index`. If the word also names one piece, even cut short, the piece wins."""
    word = words[index]
    first, _, rest = fold_text(word.text).rstrip(",").partition(" ")
    if word.key or not (first == ALL or (first in GROUP_WORDS and not rest)) or names.length(words, index) > 1:
        return False
    if names.is_exact(word.text.rstrip(",")):
        return False
    if rest and not any(matching(singular, (*stems_on(names.board), *GROUP_WORDS)) for singular in _singulars(rest)):
        return False  # a quoted name such as "All Seeing Eye"
    called = names.begun(word.text.rstrip(","))
    if len(called) != 1 or called[0].id not in names.board.pieces:
        return True
    # With Allan on the board, `all g1` is two names. `all Guard` is still a group if there are several guards.
    return first == ALL and any(len(names.begun(after.text)) > 1 for after in words[index + 1 :][:1] if not after.key)


def members(group: Group, board: Board) -> list[Piece]:
    """Return the members of a group, or refuse it if it has none."""
    if group.of == "party":
        found, lack = board.present("pc"), ("No PC is present.", "`add pc NAME` adds one, and `NAME back` returns one.")
    elif group.of == "npcs":
        found, lack = board.present("npc"), ("There is no NPC on the board.", "`add npc NAME` adds one.")
    else:
        found = [piece for piece in board.pieces.values() if fold_text(group.stem) in _stems(piece)]
        lack = (f"No {group.stem} is left on the board.", "`add ... again` brings one back.")
    if not found:
        raise Refusal(*lack, word=group.stem or group.of)
    return found


def regrouped(command: Command, board: Board) -> Command:
    """Give each of a command's groups the members that it has on this board, after an amend or a merge."""
    if not command.groups:
        return command
    actors, targets, groups = list(command.actors), list(command.targets), list[Group]()
    for old in command.groups:
        named = actors if old.acts else targets
        taken = {*named, *actors, command.actor if not actors else None}.difference(old.members)
        group = replace(old, stem=_present_stem(old, board))
        now = tuple(key for key in _ids(members(group, board)) if key not in taken)
        if set(now) != set(old.members):
            # A group's new members go last, so that `Watch.roll2=` stays with the second actor.
            now = (*(key for key in old.members if key in now), *(key for key in now if key not in old.members))
            place = named.index(old.members[0]) if old.members else len(named)
            named[place : place + len(old.members)] = now
            group = replace(group, members=now)
        groups.append(group)
    acting = {key: command.actors.get(key, {}) for key in actors}
    first = next(iter(acting), command.actor)
    return replace(command, actor=first, actors=acting, targets=tuple(targets), groups=tuple(groups))


def _group_at(names: Names, words: Sequence[Word], index: int) -> tuple[Group, int] | None:
    if not begins_group(names, words, index):
        return None
    first, _, rest = words[index].text.partition(" ")
    if of := GROUP_WORDS.get(fold_text(first)):
        return Group(of), index + 1
    stems = stems_on(names.board)
    if rest:
        return _all(rest, stems), index + 1
    following = [word.raw if word.key else word.text for word in words[index + 1 : index + 1 + MOST_WORDS]]
    if not following or words[index + 1].key:
        raise Refusal("All of whom?", "Write `party`, `npcs`, or a name without its number: `all Guard`.", word=first)
    runs = {count: " ".join(following[:count]).rstrip(",") for count in range(len(following), 0, -1)}
    count = next((count for count, run in runs.items() if not stems.keys().isdisjoint(_singulars(run))), 1)
    return _all(runs[count], stems), index + 1 + count


def _all(typed: str, stems: dict[str, str]) -> Group:
    for singular in _singulars(typed):
        if singular in stems:
            return Group(ALL, stem=stems[singular])
    if of := GROUP_WORDS.get(fold_text(typed)):
        return Group(of)
    found = [stems[stem] for stem in matching(typed, tuple(stems))]
    if len(found) > 1:
        raise ambiguous(typed, found, "the name")
    if not found:
        hint = suggestion(typed, stems.values()) or "`all` goes with numbered pieces, as `add npc Guard x3` makes."
        raise Refusal(f"No group here is called “{typed}”.", hint, word=typed)
    return Group(ALL, stem=found[0])


def _singulars(typed: str) -> tuple[str, str]:
    return fold_text(typed), fold_text(typed).removesuffix("s")


@lru_cache(maxsize=1024)
def _stem(name: str) -> str:
    """Return a name without its number, or "" if it has no number."""
    numbered = _NUMBERED.fullmatch(name)
    return numbered[1] or numbered[2] if numbered else ""


def _stems(piece: Piece) -> set[str]:
    """Return the stems under which `all` finds a piece: its name and its disguise, each with and without its number."""
    return {fold_text(text) for name in (piece.name, piece.known_as) for text in (name, _stem(name)) if text}


def stems_on(board: Board) -> dict[str, str]:
    """Return the stems on the board, keyed by their folded forms.

    Removed pieces count, so that their name never selects a similar group.
    """
    pieces = (*board.gone.values(), *board.pieces.values())
    return {fold_text(stem): stem for piece in pieces for stem in map(_stem, (piece.name, piece.known_as)) if stem}


def _present_stem(group: Group, board: Board) -> str:
    """Return the group's stem, or its members' new stem if an amend has renamed them all."""
    pieces = [board.pieces[key] for key in group.members if key in board.pieces]
    if group.of != ALL or any(fold_text(group.stem) in _stems(piece) for piece in pieces):
        return group.stem
    stems = {_stem(piece.name) or piece.name for piece in pieces}
    return stems.pop() if len(stems) == 1 else group.stem


def _ids(pieces: Iterable[Piece]) -> tuple[PieceId, ...]:
    return tuple(piece.id for piece in pieces)
