"""The verbs that add, rename and remove pieces, and that mark a PC as away."""

from contextlib import suppress
from typing import cast

from msgspec.structs import replace

from ...journal import events as ev
from ...journal.commands import Change, Command
from ...journal.errors import Refusal
from ...journal.pieces import ALLY, AWAY, HP, Kind, Piece
from ...journal.text import fold_text
from ...projections.board import Board
from ..contract import Flag, OneOf, PieceRef, Scene, Targets, Text, space, verb
from ..contract.resolving import LineContext, Past
from ..language.grammar import ANY_KIND, KIND_NAMES
from ..language.names import Names, matching
from ..language.words import ambiguous, quoted
from .assignments import assign, pool_visibility, stat_of, stat_value
from .carry_over import equipped, kept_sheets
from .disguises import loot_on_return
from .piece_names import KNOWN_AS, check_name, disguise, first_name_typed, group_names, relabel
from .shared_fields import Times
from .track import track_one

MOST_PIECES = 500


KIND = OneOf("kind", "", ANY_KIND, "What kind of piece.", required=True)
NAME = Text("name", "What it is called.", required=True)
TIMES = Times("x", 0, 1, 200, "How many, typed as `x3`. They are numbered, or lettered if secret.")
LIKE = Text("like", "A piece of this or an earlier encounter whose stats and qualities it copies.")
AGAIN = Flag("again", "Brings the same person back from earlier, with their stats, pools, loot and secrets.")
PIECE = PieceRef("name", ANY_KIND, "The piece.", required=True)
NEW = Text("new", "Its new name.", required=True)
_OF_DISGUISE = Flag("of_disguise", "The piece was named by its disguise.")


def _source_named(command: Command) -> str:
    """The name that an `add` line looks back for, with `like=` or `again`. It is empty if the line has neither."""
    return NAME.of(command.values) if AGAIN.of(command.values) else LIKE.of(command.values)


def _resolve_source(command: Command, context: LineContext) -> None:
    """Store the id of the piece that `like=` or `again` means, since an amend can give its name to another piece."""
    typed, old = _source_named(command), context.in_place_of
    if not (typed and context.past):
        return
    if old and old.source and old.verb == command.verb and _source_named(old) == typed:
        command.source = old.source
        return
    with suppress(Refusal):  # the rule gives the same refusal when it runs
        command.source = _earlier(command, context.board, context.past).id


def _unresolve_source(command: Command, context: LineContext) -> None:
    if piece := context.piece(command.source):
        command.values[NAME.name if AGAIN.of(command.values) else LIKE.name] = piece.name


@verb(
    places=(KIND, NAME),
    keys=(TIMES, LIKE, AGAIN, KNOWN_AS),
    open_keys="stat=value",
    rolls=False,
    when="any time",
    resolve=_resolve_source,
    unresolve=_unresolve_source,
    looks_back=lambda command: bool(_source_named(command)),
)
def add(scene: Scene) -> None:
    """Puts a PC, an NPC or a token on the board. Every stat has a default. `hp=11` tracks hit points, and an `ally`
    is on the party's side."""
    kind = cast(Kind, scene[KIND])
    if kind != "pc" and scene.encounter.outcome:
        scene.refuse("The encounter has ended, and only PCs stay between encounters.", "`start` the next one first.")
    if isinstance(scene.system.sheet(kind).fields.get(scene[NAME]), Flag):
        raise Refusal(
            f"“{scene[NAME]}” is a quality, and the name is missing.", "Give the name first.", word=scene[NAME]
        )
    if len(scene.board.pieces) + (scene[TIMES] or 1) > MOST_PIECES:
        raise Refusal(f"The board holds at most {MOST_PIECES} pieces.", "`remove` some first.")
    arrivals = [_returning(scene, kind)] if scene[AGAIN] else _newcomers(scene, kind)
    for piece in arrivals:
        _join(scene, piece)


@verb(by=("pc",), rolls=False, when="any time")
def away(scene: Scene) -> None:
    """An absent player's PC keeps their sheet and counts for nothing."""
    if AWAY in scene.actor.conditions:
        raise Refusal(f"{scene.actor.name} is already away.", "`NAME back` brings them back.")
    if scene.actor.id in scene.board.choices:
        scene.refuse(f"{scene.actor.name} has a choice to make first.")
    scene.offer(scene.actor, None)
    scene.set_condition(scene.actor, AWAY, True)
    scene.system.on_leave(scene, scene.actor)


@verb(by=("pc",), rolls=False, when="any time")
def back(scene: Scene) -> None:
    """An absent PC is in play again."""
    if AWAY not in scene.actor.conditions:
        raise Refusal(f"{scene.actor.name} is not away.", "`NAME away` marks a player absent.")
    scene.set_condition(scene.actor, AWAY, False)
    space.step_aside(scene, scene.actor)


def _resolve_which_name(command: Command, context: LineContext) -> None:
    """Store whether the line named a disguised piece by its disguise, which is then the name that changes."""
    piece = context.board.pieces[PIECE.of(command.values)]
    names = fold_text(piece.name), fold_text(piece.known_as)
    if piece.known_as and names[0] not in matching(first_name_typed(context.line.text, context.board), names):
        command.values[_OF_DISGUISE.name] = True


def _unresolve_which_name(command: Command, context: LineContext) -> None:
    if _OF_DISGUISE.of(command.values) and (piece := context.piece(PIECE.of(command.values))):
        command.values[PIECE.name] = piece.known_as or piece.id


@verb(places=(PIECE, NEW), rolls=False, when="any time", resolve=_resolve_which_name, unresolve=_unresolve_which_name)
def rename(scene: Scene) -> None:
    """A piece keeps its history under a new name. After `secret rename`, players still see the old one. Naming the
    piece by its disguise changes the disguise."""
    piece, name = scene.board.pieces[scene[PIECE]], _tidy(scene[NEW])
    if name == (piece.known_as if scene[_OF_DISGUISE] else piece.name):
        raise Refusal(f"{name} is already called that.", "Give the new name second.", word=name)
    if not scene[_OF_DISGUISE]:
        relabel(scene, piece, name, piece.known_as or (piece.name if scene.secret and not piece.secret else name))
    elif scene.secret and not piece.secret:
        hint = f"Leave out `secret` for that, or write `rename {quoted(piece.name)} {quoted(name)}` for the true name."
        raise Refusal(f"That would change {piece.name}'s disguise, which players see.", hint)
    else:
        disguise(scene, piece, name)


@verb(targets=Targets(ANY_KIND, least=1), rolls=False, when="any time")
def remove(scene: Scene) -> None:
    """Takes pieces off the board."""
    for piece in scene.targets:
        scene.offer(piece, None)
        scene.lose_track(piece)
        scene.emit(ev.Left(piece.id))
        scene.system.on_leave(scene, piece)


def _tidy(name: str) -> str:
    return " ".join(name.split())


def _newcomers(scene: Scene, kind: Kind) -> list[Piece]:
    name, alias, count = _tidy(scene[NAME]), _tidy(scene[KNOWN_AS]), scene[TIMES]
    alias = "" if alias == name else alias
    names = group_names(scene, name, count, secret=scene.secret or bool(alias)) if count else [name]
    aliases = group_names(scene, alias, count, secret=scene.secret) if count and alias else [alias] * len(names)
    sheets = kept_sheets(_source(scene)) if scene[LIKE] else {}
    return [
        Piece(scene.command.piece_id(index), name, kind, sheets=sheets, secret=scene.secret, known_as=alias)
        for index, (name, alias) in enumerate(zip(names, aliases, strict=True))
    ]


def _returning(scene: Scene, kind: Kind) -> Piece:
    if scene[TIMES] or scene[LIKE]:
        raise Refusal("`again` brings back one person, as they were.", "For copies, use `like=NAME`.", word="again")
    old = _source(scene)
    if old.id in scene.board.pieces:
        raise Refusal(f"{old.name} is already on the board.", "Leave this line out.", word=scene[NAME])
    if "token" in (kind, old.kind) and kind != old.kind:
        raise Refusal(f"{old.name} was {KIND_NAMES[old.kind]}.", f"Write `add {old.kind}`.", word=kind)
    alias = _tidy(scene[KNOWN_AS]) or old.known_as
    scene.secret |= old.secret
    if old.secret and not scene.command.secret:
        scene.remark(f"{old.name} is still a secret from players.")
    pools = dict(old.pools)
    if kind != old.kind:
        visibility = pool_visibility(replace(old, kind=kind), secret=False)
        pools |= {
            name: replace(pool, visibility=visibility) for name, pool in pools.items() if pool.visibility != "secret"
        }
    # A new disguise drops ally status, which would give it away.
    stays_an_ally = kind == "npc" and ALLY in {*old.conditions} - {*old.secret_conditions} and alias == old.known_as
    now = replace(
        old,
        kind=kind,
        pools=pools,
        sheets=kept_sheets(old),
        conditions=(ALLY,) if stays_an_ally else (),
        secret_conditions=(),
        timers={},
        secret=scene.secret,
        known_as="" if alias == old.name else alias,
    )
    return replace(now, items=loot_on_return(old, now))


def _source(scene: Scene) -> Piece:
    command, board = scene.command, scene.board
    if command.source is None:
        return _earlier(command, board, scene.past)
    piece = board.pieces.get(command.source) or board.gone.get(command.source) or scene.past.last_seen(command.source)
    if piece is None:
        cause = f"The piece that “{_source_named(command)}” meant was never added."
        raise Refusal(cause, "Name another piece, or give the stats.", word=_source_named(command))
    return piece


def _earlier(command: Command, board: Board, past: Past) -> Piece:
    """The piece that `like=` or `again` names. An exact name, here or in the past, wins over a shortened one."""
    typed, any_of_a_kind = _source_named(command), not AGAIN.of(command.values)
    here = Names(board).begun(typed)
    found = _called_exactly(typed, here)
    if not found:
        earlier = past.named(typed)
        found = _called_exactly(typed, earlier) or here or earlier
    if not found:
        raise Refusal(f"Nobody has been called “{typed}”.", "`footfall find TEXT` searches the campaign.", word=typed)
    first, *others = found
    if others and not (any_of_a_kind and all(kept_sheets(other) == kept_sheets(first) for other in others)):
        raise ambiguous(typed, (piece.name for piece in found), "the name")
    return first


def _called_exactly(typed: str, pieces: list[Piece]) -> list[Piece]:
    return [piece for piece in pieces if fold_text(piece.name) == fold_text(typed)]


def _join(scene: Scene, piece: Piece) -> None:
    for name in filter(None, (piece.name, piece.known_as)):
        check_name(scene, name)
    options = scene.board.encounter.options if scene.board.encounter else {}
    # The piece is equipped twice: first to learn which keys are pools and not stats, and then to size its pools by its
    # stats.
    piece = equipped(piece, scene.system, options)
    later: list[Change] = []
    for change in scene.command.changes:
        if found := stat_of(scene, piece, change.key):
            system, field = found
            stats = {**piece.sheets.get(system.name, {}), field.name: stat_value(scene, piece, system, field, change)}
            piece.sheets = {**piece.sheets, system.name: stats}
        else:
            later.append(change)
    scene.emit(ev.Joined(piece.id, equipped(piece, scene.system, options)))
    piece = scene.board.pieces[piece.id]
    scene.system.on_join(scene, piece)
    if HP not in piece.pools and (hp := _full_hp(scene, later)):
        track_one(scene, piece, hp)
        later = [change for change in later if change.key != HP]
    for key, before in assign(scene, piece, later, None, ""):
        scene.system.on_set(scene, piece, key, before)


def _full_hp(scene: Scene, changes: list[Change]) -> Change | None:
    """A newcomer's hit points, as `track` takes them.

    `hp=11` gives 11 of 11, and so does a copy of a piece at 4 of 11.
    """
    if given := next((change for change in changes if change.key == HP), None):
        return given if not given.text or "/" in given.text else replace(given, text=f"{given.text}/{given.text}")
    hp = _source(scene).pools.get(HP) if scene[LIKE] else None
    return hp and Change(HP, str(max(hp.value, 0)) if hp.max is None else f"{hp.max}/{hp.max}")
