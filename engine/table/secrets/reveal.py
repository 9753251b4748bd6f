"""The verb `reveal`, and working out which secret a line means."""

from contextlib import suppress

from ....journal import events as ev
from ....journal.commands import Command
from ....journal.errors import Refusal
from ....journal.pieces import Piece, Value
from ....journal.text import fold_text
from ....projections.board import Board
from ....projections.players.hearsay import in_words
from ....projections.players.view import seen_as
from ...contract import Number, Scene, Targets, Text, verb
from ...contract.resolving import LineContext, Past
from ...language.fields import LARGEST_NUMBER
from ...language.grammar import ANY_KIND
from ...language.names import Names
from ...language.words import Word, keyword
from ..map.doors import reveal_door
from ..map.fog import check_news, place_revealed, uncover_piece, uncover_place
from ..piece_names import KNOWN_AS, first_name_typed
from .entries import reveal_entry
from .showing import (
    as_it_is_now,
    has_to_show,
    is_secret_pool,
    keeps_secret,
    next_known_as,
    on_the_board,
    show_named,
    show_pool,
    unmask,
)

_LISTED = "`footfall secrets` lists what is left, each with its line."


class EntryNumber(Number[int]):
    def bare(self, word: Word) -> int | None:
        number = word.text.removeprefix("#")
        return self.read(number) if number.isdecimal() else None


ENTRY = EntryNumber("entry", 0, 1, LARGEST_NUMBER, "The number of a secret entry, typed bare.")
DOOR = Text("door", "A secret door or window, such as `door=D2`.")
THING = Text("thing", "An item, a pool, a meter, a condition, a room, `map`, or somebody from an earlier encounter.")
METER = Text("meter", "A secret meter, and nothing else of that name.")
WHO = Text(
    "who",
    "Somebody's full name, here or earlier. After a thing or an entry, `of=` reveals only theirs.",
    aliases=("of",),
)
MET = Number("met", 0, 1, LARGEST_NUMBER, "Tells namesakes apart: an entry at which they had that name.")
_STAYS_DISGUISED = Text("disguised", "The places among the targets of those who are only to come into view.")


def _read_place(line: str, board: Board) -> dict[str, Value] | None:
    """Read `reveal Great Hall` and `reveal map`, where a room's name needs no quotes."""
    place = place_revealed(line, board)
    return {THING.name: place} if place else None


def _resolve_secret(command: Command, context: LineContext) -> None:
    """Store which secret the line lets out, so that playing it again, as a merge can, lets out no other."""
    board, past = context.board, context.past
    pieces = [board.pieces[key] for key in command.targets]
    # A secret piece in disguise has two secrets, and this line only brings it into view.
    if places := [str(place) for place, piece in enumerate(pieces) if piece.secret and piece.known_as]:
        command.values[_STAYS_DISGUISED.name] = " ".join(places)
    if past and WHO.of(command.values):
        with suppress(Refusal):  # the rule gives the same refusal when it runs
            command.source = _find(command, board, past).id
    elif past and len(pieces) == 1 and command.values.keys() <= {_STAYS_DISGUISED.name}:
        # A secret's full name wins over the short form of some other piece's name.
        typed = first_name_typed(context.line.text, board)
        if not _is_called(pieces[0], typed) and _names_a_secret(typed, board, past):
            command.targets, command.values = (), {THING.name: typed}


def _unresolve_who(command: Command, context: LineContext) -> None:
    if (piece := context.piece(command.source)) and context.past:
        command.values[WHO.name] = piece.name
        if MET.of(command.values):
            command.values[MET.name] = last_named_at(piece, context.past)


def last_named_at(piece: Piece, past: Past) -> int:
    """The entry at which a piece got the name that it has, which `met=` can give."""
    namings = reversed(past.namings(piece))
    return next(entry for entry, event in namings if isinstance(event, ev.Joined) or event.before != event.after)


def _names_a_secret(typed: str, board: Board, past: Past) -> bool:
    """Whether it is the full name of a hidden thing on the board, or of somebody hidden in an earlier encounter."""
    is_a_thing = is_secret_here(board, typed) or any(has_to_show(piece, typed) for piece in board.pieces.values())
    return is_a_thing or any(map(_is_hidden, _absent(typed, board, past)[:1]))


@verb(
    targets=Targets(ANY_KIND),
    keys=(ENTRY, KNOWN_AS, DOOR, THING, METER, WHO, MET),
    elsewhere=THING,
    rolls=False,
    when="any time",
    read_whole=_read_place,
    resolve=_resolve_secret,
    unresolve=_unresolve_who,
    looks_back=lambda _: True,
    check_typed=check_news,
)
def reveal(scene: Scene) -> None:
    """Shows players a secret as of now: a piece or who it really is, an entry, a door, or by its full name an
    item, a pool, a condition or somebody from an earlier encounter. A secret piece is seen in its disguise first. It
    also takes the fog from a piece, a room or the `map`."""
    _check_form(scene)
    owner = _who(scene) if scene[WHO] else None
    for place, piece in enumerate(scene.targets):
        if len(scene.targets) == 1 and not _is_hidden(piece) and has_to_show(piece, scene[THING]):
            owner = piece  # as in `reveal Vex cursed`
        elif str(place) in scene[_STAYS_DISGUISED].split() and not piece.secret:
            raise Refusal(f"Players already see {seen_as(piece)}.", _LISTED)
        else:
            _reveal_piece(scene, piece)
    if scene[DOOR]:
        reveal_door(scene, scene[DOOR])
    if scene[THING]:
        _reveal_thing(scene, scene[THING], owner)
    elif owner and not scene[ENTRY]:
        _reveal_piece(scene, owner)
    if scene[METER]:
        _reveal_meter(scene, scene[METER])
    if scene[ENTRY]:
        reveal_entry(scene, scene[ENTRY], None if scene[THING] else owner)


def _check_form(scene: Scene) -> None:
    if scene.command.secret or not (scene.targets or any(scene[key] for key in (ENTRY, DOOR, THING, METER, WHO))):
        raise Refusal("reveal shows players a secret.", "Write `reveal NAME` or `reveal N`, without `secret`.")
    if scene[KNOWN_AS] and len(scene.targets) + bool(scene[WHO] and not (scene[THING] or scene[ENTRY])) != 1:
        raise Refusal("`known_as=` goes with one piece.", 'For example: `reveal Mira known_as="A stranger"`.')
    if scene[MET] and not scene[WHO]:
        raise Refusal("`met=` goes with `who=` or `of=`.", "For example: `reveal who=Spy met=12`.")


def _reveal_piece(scene: Scene, piece: Piece) -> None:
    name = scene[KNOWN_AS] or next_known_as(piece)
    if _is_hidden(piece) and name != seen_as(piece):
        unmask(scene, piece, name)
    elif name != seen_as(piece) or piece.id not in scene.board.pieces or not uncover_piece(scene, piece):
        raise Refusal(f"Players already see {seen_as(piece)}.", _LISTED)


def _reveal_thing(scene: Scene, typed: str, owner: Piece | None) -> None:
    """A word can name several things. What the GM made secret comes first, and what is only in a pocket comes last."""
    pieces = scene.board.pieces.values()
    if owner:
        if not has_to_show(owner, typed):
            raise Refusal(f"{owner.name} has no secret called “{typed}”.", _LISTED, word=typed)
        _show_things(scene, typed, [owner])
    elif is_secret_here(scene.board, typed):
        _show_things(scene, typed, [piece for piece in pieces if keeps_secret(piece, typed)], meter_too=True)
    elif not uncover_place(scene, typed):
        absent, holders = _absent(typed, scene.board, scene.past), [p for p in pieces if has_to_show(p, typed)]
        if absent and (_is_hidden(absent[0]) or not holders):
            _reveal_piece(scene, absent[0])
        elif holders:
            _show_things(scene, typed, holders)
        else:
            raise Refusal(f"Nothing secret is called “{typed}”.", _LISTED, word=typed)


def _show_things(scene: Scene, typed: str, holders: list[Piece], *, meter_too: bool = False) -> None:
    """Reveal the things of this name that the holders have.

    If every holder is a secret piece, players are told in words that “Someone” has it.
    """
    already = len(scene.events)
    if meter_too:
        show_pool(scene, None, keyword(typed))
    for holder in holders:
        with on_the_board(scene, holder) as piece:
            show_named(scene, piece, typed)
    shown = [event for event in scene.events[already:] if event.told]
    if all(any(scene.board.piece(key).secret for key in ev.pieces_in(event)) for event in shown):
        scene.emit(ev.Disclosed(tuple(in_words(event, None, scene.board.labels) for event in shown)))


def _reveal_meter(scene: Scene, typed: str) -> None:
    if not is_secret_pool(scene.board.meters, keyword(typed)):
        raise Refusal(f"No secret meter is called “{typed}”.", _LISTED, word=typed)
    show_pool(scene, None, keyword(typed))


def _who(scene: Scene) -> Piece:
    key = scene.command.source or _find(scene.command, scene.board, scene.past).id
    if piece := as_it_is_now(scene, key):
        return piece
    raise Refusal(f"The piece that “{scene[WHO]}” meant was never added.", _LISTED, word=scene[WHO])


def _find(command: Command, board: Board, past: Past) -> Piece:
    typed, met = WHO.of(command.values), MET.of(command.values)
    if met:
        found = past.named_at(typed, met)
    else:
        here = [piece for piece in board.pieces.values() if _is_called(piece, typed)]
        found = next(iter(here or _absent(typed, board, past)), None)
        found = found or (Names(board).find(typed) if Names(board).is_here(typed) else None)
    if found is None:
        raise Refusal(f"Nobody was called “{typed}”{f' at entry {met}' if met else ''}.", _LISTED, word=typed)
    return found


def _absent(typed: str, board: Board, past: Past) -> list[Piece]:
    return [piece for piece in past.named(typed) if _is_called(piece, typed) and piece.id not in board.pieces]


def is_secret_here(board: Board, typed: str) -> bool:
    pieces = board.pieces.values()
    return is_secret_pool(board.meters, keyword(typed)) or any(keeps_secret(piece, typed) for piece in pieces)


def _is_called(piece: Piece, typed: str) -> bool:
    return fold_text(typed) in map(fold_text, (piece.name, piece.known_as))


def _is_hidden(piece: Piece) -> bool:
    return seen_as(piece) != piece.name
