"""The lines that a pointer can make: the verbs offered for a piece, a group or a door, and the move for a drag.

The verbs' declarations give the candidates, and each candidate is tried against the rules.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ...journal.commands import UNWRITTEN, Command, Place
from ...journal.errors import FootfallError, Refusal
from ...journal.maps import Square
from ...journal.pieces import Kind, Piece, Value, is_out_of_action
from ...projections.board.fog import is_unseen
from ...projections.formatting import square, words
from ..contract import Verb, space
from ..contract.scene import AgainstTheRules
from ..language.fields import Mode, PieceRef
from ..language.groups import GROUPS
from ..language.slots import Argument, Verbatim, name_slot, written
from ..language.spelling import spell
from ..language.words import in_quotes
from ..table import TABLE_VERBS
from ..table.fights import turns
from ..table.map import doors, layout
from ..table.secrets import reveal
from .commands import Context
from .forms import Form, form_of, line_of

_MOST_TARGETS_TRIED = 12
_TABLE_RULES = {verb.rule for verb in TABLE_VERBS}


class Offer(Struct, frozen=True):
    """A verb that a click can use."""

    label: str
    help: str
    opening: str
    is_whole: bool = True
    """Whether the opening can be played as it stands. If not, its form must be filled in."""
    of_the_rules: bool = False
    """Whether the verb belongs to the rule system, and is not a verb of every table."""
    refusal: str = ""
    """Why the rules would refuse the verb now. A verb of every table that would be refused is not offered at all."""


def table_offers(session: Context) -> list[Offer]:
    """Offer the lines of play that need no name, such as `guards` and `next`."""
    encounter = session.view.status.encounter
    if encounter is None or encounter.outcome:
        return []
    verbs = session.view.shorthand.lexicon.usable_by(None)
    plain = (verb for verb in verbs if verb.when == "in play" and not verb.required and not verb.by)
    return [Offer(verb.name, verb.help, verb.name) for verb in plain if encounter.order or verb is not turns.next_]


def piece_offers(session: Context, key: str) -> list[Offer]:
    """Offer the verbs for a piece or a group. `key` is a piece's id, `party` or `npcs`."""
    board, lexicon = session.view.shorthand.board, session.view.shorthand.lexicon
    piece = board.pieces.get(key)
    if piece is None and key not in GROUPS:
        return []
    kind, who = (piece.kind, name_slot(piece)) if piece else (GROUPS[key], Verbatim(key))
    is_hidden = piece and (piece.secret or piece.known_as or is_unseen(piece, board.fog))
    about = (verb for verb in lexicon.usable_by(None) if _takes(verb, kind, several=not piece))
    openings = [written([who, Verbatim(verb.name)]) for verb in lexicon.usable_by(kind)]
    openings += [written([Verbatim(verb.name), who]) for verb in about if is_hidden or verb is not reveal.reveal]
    offers = (_offer(session, opening, piece) for opening in openings)
    return [offer for offer in offers if offer and (offer.of_the_rules or not offer.refusal)]


def door_offers(session: Context, number: int) -> list[Offer]:
    """Offer what can be done to a door: first by the GM, and then by each PC who stands at it."""
    board = session.view.shorthand.board
    if not (door := board.map and board.map.find_door(number)):
        return []
    name, verbs = door.name, (doors.open_, doors.close, doors.unlock, doors.lock)
    offers = [Offer(verb.name, verb.help, written([Verbatim(verb.name), Argument(name)])) for verb in verbs]
    offers += [
        Offer(f"{pc.name}: {verb.name}", verb.help, written([name_slot(pc), Verbatim(verb.name), Argument(name)]))
        for pc in board.present("pc")
        for verb in verbs[:3]
        if pc.at
    ]
    if door.secret:
        line = written([Verbatim(reveal.reveal.name), Argument(name, key=reveal.DOOR.name)])
        offers.append(Offer(reveal.reveal.name, reveal.reveal.help, line))
    return [offer for offer in offers if not refusal_of(session, offer.opening)]


def refusal_of(session: Context, line: str) -> str:
    """Return why a line would be refused, or "" if it can be played."""
    try:
        session.campaign.foresee(line)
    except Refusal as refusal:
        return refusal.cause
    return ""


def way_past(session: Context, typed: str, error: FootfallError) -> Offer | None:
    """Offer the line that gets past a refusal. `secret` is tried first, since `force` could show players something."""
    if not isinstance(error, AgainstTheRules) or error.place:
        return None
    for prefix, label in (("secret", "Keep it secret"), ("force", "Force it")):
        with suppress(FootfallError):
            session.campaign.foresee(line := f"{prefix} {session.view.whole(typed)}")
            return Offer(label, "", line)
    return None


def _takes(verb: Verb, kind: Kind, *, several: bool) -> bool:
    """Whether a piece of that kind can be the first word after the verb."""
    if verb.places:
        return not several and isinstance(first := verb.places[0], PieceRef) and kind in first.kinds
    return verb.targets is not None and kind in verb.targets.kinds and not (several and verb.targets.most == 1)


def _offer(session: Context, opening: str, piece: Piece | None) -> Offer | None:
    try:
        form = form_of(session.view.shorthand, opening)
    except Refusal:  # a group that has no members, or cannot use the verb
        return None
    verb, refusal = form.verb, ""
    for line in _samples(form, piece):
        if not (found := refusal_of(session, line)):
            refusal = ""
            break
        refusal = refusal or found
    if verb.answers and refusal:
        return None
    needs_more = verb.open_keys or any(control.required or control.is_on_map for control in form.controls)
    return Offer(words(verb.name), verb.help, opening, not needs_more, verb.rule not in _TABLE_RULES, refusal)


def _samples(form: Form, piece: Piece | None) -> Iterator[str]:
    """Yield sample lines that the form could make.

    The verb is offered if any sample is allowed. There are none if only the GM could say what to try, and it is then
    offered too.
    """
    here = square(piece.at) if piece and piece.at else ""
    fixed, varied = list[tuple[str, str]](), list[tuple[str, str]]()
    for control in form.controls:
        if control.is_on_map and (control.required or control.key == f"{space.GOAL.name}="):
            fixed.append((control.key, here or "0,0" * control.required))
        elif control.required and control.input not in ("one", "several"):
            return
        elif control.required and not varied:
            varied = [(control.key, option) for option in control.options] or [(control.key, "")]
        elif control.required:
            fixed += [(control.key, option) for option in control.options[:1]]
    if not form.verb.open_keys:
        for choice in islice(varied or [("", "")], _MOST_TARGETS_TRIED):
            yield line_of(form.opening, [choice, *fixed])


class _Move(NamedTuple):
    command: Command
    keeps_stance: bool


def dropped(session: Context, key: str, at: Square, *, placing: bool = False) -> str:
    """Return the line for dropping a piece on a square: its first move that the rules allow, or else its first move.

    If some moves keep the piece's stance, only those count. So a drop that is too far for a searching guard is refused,
    and does not end its search.

    The line is `place` if the piece has no way to move, if play has not begun, or when `placing`.
    """
    board, lexicon = session.view.shorthand.board, session.view.shorthand.lexicon
    piece = board.pieces.get(key)
    if piece is None:
        raise Refusal("That piece is no longer on the board.", "Pick another.")
    is_setting_up = placing or piece.at is None or (board.fog and not board.fog.begun)
    moves = [] if is_setting_up else [*_moves(session, piece, at)]
    put = Command(UNWRITTEN, layout.place.name, values={layout.PIECE.name: piece.id, layout.SQUARE.name: square(at)})
    commands = [move.command for move in moves if move.keeps_stance] or [move.command for move in moves]
    lines = [spell(command, board, lexicon, in_quotes) for command in commands or [put]]
    return next((line for line in lines if not refusal_of(session, line)), lines[0]) if lines[1:] else lines[0]


def _moves(session: Context, piece: Piece, at: Square) -> Iterator[_Move]:
    """Yield a move for each verb that takes `to=`, first plain and then in each of its manners, as in `patrol fast`.

    A move's stance is the one that its verb declares, or else its manner.
    """
    table = session.view.shorthand
    people = (other for other in table.board.pieces.values() if other.kind != "token" and other.id != piece.id)
    met = next((other for other in people if other.at == at and not is_out_of_action(other, table.board.labels)), None)
    goal: dict[str, Value] = {space.GOAL.name: met.name if met else square(at)}
    places = {met.name: Place(piece=met.id)} if met else {}
    for verb in table.lexicon.usable_by(piece.kind):
        if space.GOAL in verb.keys and verb.answers == (piece.id in table.board.choices):
            manner = next((field for field in verb.keys if isinstance(field, Mode)), None)
            usual = manner.default if manner else None
            others = [choice for choice in manner.choices if choice != usual] if manner else []
            for how in ("", *others):
                values = {manner.name: how} | goal if manner and how else goal
                command = Command(UNWRITTEN, verb.name, actor=piece.id, values=values, places=places)
                yield _Move(command, keeps_stance=(verb.stance or how or usual) == piece.state)
