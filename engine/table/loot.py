"""Loot and money, which carry through the campaign."""

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.commands import Change
from ...journal.errors import Refusal
from ...journal.pieces import Item, Piece
from ...journal.text import fold_text, listed, near_misses, suggestion
from ...projections.board.stacks import count_like
from ...projections.formatting import words
from ..contract import PieceRef, Scene, Text, verb
from ..contract.secrecy import as_received
from ..language.fields import LARGEST_NUMBER, unknown_key, whole_number
from ..language.grammar import ANY_KIND
from ..language.names import matching
from ..language.words import PREFIXES, ambiguous
from .disguises import handed_over
from .fights.wounds import change_pool, pool_of
from .shared_fields import Times

MOST_ITEMS = 1_000
LARGEST_STACK = 1_000_000

TAKER = PieceRef("name", ANY_KIND, "Who gets it.", required=True)
ITEM = Text("item", "What it is called.")
COUNT = Times("x", 1, 1, LARGEST_STACK, "How many, typed as `x20`.")
GIVER = PieceRef("from", ANY_KIND, "Who held it.")


@verb(places=(TAKER, ITEM), keys=(COUNT, GIVER), open_keys="pool=N", rolls=False, when="any time")
def give(scene: Scene) -> None:
    """Gives a piece an item or an amount, as in `gold=20`: a new one, or from another. A secret item stays secret.
    Players know of an NPC's or a token's items only once a PC hands them over, or `reveal` names them."""
    taker, giver = scene.board.pieces[scene[TAKER]], scene.board.pieces.get(scene[GIVER])
    if giver is taker:
        raise Refusal(f"{taker.name} cannot get it from {taker.name}.", "Name who held it with `from=`.")
    _hand_over(scene, giver, taker)


@verb(by=ANY_KIND, places=(ITEM,), keys=(COUNT,), open_keys="pool=N", rolls=False, when="any time")
def drop(scene: Scene) -> None:
    """A piece loses an item, or spends an amount, as in `gold=5`."""
    _hand_over(scene, scene.actor, None)


def _hand_over(scene: Scene, giver: Piece | None, taker: Piece | None) -> None:
    command = scene.command
    for change in command.changes:
        _check_is_amount(command.verb, change)
    if not scene[ITEM] and (not command.changes or COUNT.name in command.values):
        raise Refusal(f"{command.verb} needs its item.", "Name one, as in `Arrow x20`, or an amount, as in `gold=20`.")
    if scene[ITEM]:
        _move_items(scene, giver, taker)
    for change in command.changes:
        _move_amount(scene, giver, taker, change)


def _check_is_amount(verb: str, change: Change) -> None:
    key = change.key
    if key in PREFIXES or (change.text and near_misses(key, [GIVER.name]) and not change.text.isdecimal()):
        raise unknown_key(key, verb, [GIVER.name] if verb == give.name else [])
    if change.text is None:
        hint = "Put quotes around words that belong together. How many is typed after the item, as x20."
        raise Refusal(f"{verb} does not take “{key}”.", hint, word=key)


def _move_items(scene: Scene, giver: Piece | None, taker: Piece | None) -> None:
    if taker and len(taker.items) >= MOST_ITEMS:
        raise Refusal(f"{taker.name} already holds {MOST_ITEMS:,} items.", "`drop` some, or give many at once: x20.")
    for held in _taken(scene, giver) if giver else [None]:
        given = taker and _as_given(scene, held or Item(scene[ITEM], count=scene[COUNT]), giver, taker)
        left = count_like(held, giver.items) - held.count if giver and held else 0
        unknown = count_like(replace(held, known=False), giver.items) if giver and held and held.known else 0
        scene.emit(ev.ItemMoved(taker and taker.id, giver and giver.id, held, given, left, unknown))


def _as_given(scene: Scene, item: Item, giver: Piece | None, taker: Piece) -> Item:
    """The item takes the spelling of a stack that it joins, unless that spelling would give a hidden stack away."""
    item = handed_over(item, giver, taker)
    item = as_received(replace(item, secret=item.secret or scene.secret), giver, taker, scene.board)
    stacks = (held for held in taker.items if not held.secret and (held.known or not item.known))
    return replace(item, name=next((held.name for held in stacks if _is_called(held, item.name)), item.name))


def _taken(scene: Scene, holder: Piece) -> list[Item]:
    """The items that a holder gives up. A secret line takes secret items first, and an open line known ones."""
    name, wanted = _held_name(scene, holder), scene[COUNT]
    kinds = dict.fromkeys(replace(item, count=1) for item in reversed(holder.items) if _is_called(item, name))
    taken: list[Item] = []
    for kind in sorted(kinds, key=lambda item: (item.secret != scene.secret, not item.known)):
        if share := min(wanted, count_like(kind, holder.items)):
            taken.append(replace(kind, count=share))
            wanted -= share
    if wanted:
        held, typed = scene[COUNT] - wanted, f"x{scene[COUNT]}"
        raise Refusal(f"{holder.name} holds only {held} of “{name}”.", f"Write x{held}, or fewer.", word=typed)
    return taken


def _held_name(scene: Scene, holder: Piece) -> str:
    typed = scene[ITEM]
    names = {fold_text(item.name): item.name for item in holder.items}
    found = [names[name] for name in matching(typed, tuple(names))]
    if len(found) == 1:
        return found[0]
    if found:
        raise ambiguous(typed, found)
    pieces = scene.board.pieces.values()
    others = [piece.name for piece in pieces if any(_is_called(item, typed) for item in piece.items)]
    hint = f"It is with {listed(others)}." if others else suggestion(typed, names.values())
    raise Refusal(f"{holder.name} does not hold “{typed}”.", hint or "They hold nothing.", word=typed)


def _is_called(item: Item, name: str) -> bool:
    return fold_text(item.name) == fold_text(name)


def _move_amount(scene: Scene, giver: Piece | None, taker: Piece | None, change: Change) -> None:
    pool, text = change.key, change.text or ""
    ends = [(piece, pool_of(piece, pool), sign) for piece, sign in ((giver, -1), (taker, 1)) if piece]
    amount = whole_number(text, pool)
    if amount < 1 or change.op != "=":
        raise Refusal(f"The amount of {words(pool)} must be 1 or more.", f"Write {pool}=20.", word=text)
    for piece, gauge, sign in ends:
        room = gauge.value if sign < 0 else (LARGEST_NUMBER if gauge.max is None else gauge.max) - gauge.value
        if amount > room:
            cause = f"{piece.name} has {'only' if sign < 0 else 'room for only'} {room} {words(pool)}."
            raise Refusal(cause, "Give a smaller amount.", word=text)
    if giver and taker:
        seen = {gauge.visibility for _, gauge, _ in ends}
        visibility = "secret" if "secret" in seen else "public" if "public" in seen else "gm"
        scene.emit(ev.Paid(taker.id, giver.id, pool, amount, visibility=visibility))
    for piece, gauge, sign in ends:
        change_pool(scene, piece, pool, gauge.value + sign * amount, "")
