"""Deciding one line: read it, check that it can be played, and run its rule."""

from functools import cache
from random import Random

from msgspec.structs import replace

from ...journal.commands import Command, roller_in
from ...journal.errors import Refusal
from ...journal.events import Event
from ...journal.maps import Square
from ...journal.pieces import ALLY, AWAY, DOWN, Kind, Piece, PieceId
from ...journal.text import listed
from ...projections.board import NO_RULES, Board
from ..contract import Flag, PieceRef, Scene, System, Verb, space
from ..contract.resolving import KeepPicture, LineContext, Past
from ..language.grammar import KIND_NAMES, one_of_kinds
from ..language.lexicon import Lexicon
from ..language.parser import parse
from ..language.places import pin_places
from ..language.scripts import Line
from ..language.words import quoted
from ..rules.registry import system_named
from ..table import TABLE_VERBS
from ..table.encounters import wait_for_choices
from ..table.fights.consequences import follow_line
from .table_dice import TableDice

_TABLE_RULES = {verb.rule for verb in TABLE_VERBS}
_READ_WHOLE = [(verb, verb.read_whole) for verb in TABLE_VERBS if verb.read_whole]
_TABLE_FLAGS = ("sight", "ally", "down")


class NoChoice(Refusal):
    """The line answers a choice, but no choice is waiting."""


def system_of(board: Board) -> System:
    """The rule system in play. If it is not installed, this is `none`, so that the table's own verbs still work."""
    try:
        return system_named(board.labels.rules)
    except Refusal:
        return system_named(NO_RULES)


def lexicon_of(board: Board) -> Lexicon[Verb]:
    return _lexicon(system_of(board).name)


@cache
def _lexicon(rules: str) -> Lexicon[Verb]:
    system = system_named(rules)
    sheets = system.sheets.values()
    flags = [name for sheet in sheets for name, stat in sheet.fields.items() if isinstance(stat, Flag)]
    conditions = [condition.name for sheet in sheets for condition in sheet.conditions]
    return Lexicon(rules, (*system.verbs, *TABLE_VERBS), (*flags, *conditions, *_TABLE_FLAGS))


def verb_of(command: Command, board: Board) -> Verb | None:
    """The command's verb, or None if the rules in play have no such verb for its actor."""
    actor = board.pieces.get(command.actor or "")
    return lexicon_of(board).verbs[actor and actor.kind].get(command.verb)


def resolve(
    line: Line,
    board: Board,
    command_id: int,
    in_place_of: Command | None = None,
    past: Past | None = None,
    keep_picture: KeepPicture | None = None,
) -> Command:
    """Turn a line into a command that holds all that its words mean now. `LineContext` explains the options."""
    lexicon = lexicon_of(board)
    for verb, read_whole in _READ_WHOLE:
        if values := read_whole(line.text, board):
            return Command(command_id, verb.name, values=values)
    try:
        command, verb = parse(line.text, board, lexicon, command_id)
    except Refusal:
        _check_installed(board)  # if the encounter's rules are missing, that is the more useful cause to give
        raise
    if verb.rule not in _TABLE_RULES:
        command.rules = lexicon.rules
    if verb.resolve:
        verb.resolve(command, LineContext(line, board, in_place_of, past, keep_picture))
    if board.map:
        space.pin_door(command, board.map)
        pin_places(command, verb, board)
    return command


def looks_back(command: Command, board: Board) -> bool:
    """Whether the command can depend on more than the present board."""
    verb = verb_of(command, board)
    return verb is not None and verb.looks_back(command)


def check_typed(board: Board, command: Command, events: list[Event]) -> None:
    """Let the verb refuse a line that the GM has just typed, given the events that it would have."""
    if verb := verb_of(command, board):
        verb.check_typed(board, events)


def play(scene: Scene) -> None:
    """Run a scene's command. This changes the scene's board, so give it a copy that can be discarded on a refusal."""
    command, board = scene.command, scene.board
    if command.rules and command.rules != board.labels.rules:
        raise Refusal(f"That line is for rules={command.rules}.", f"This encounter has rules={board.labels.rules}.")
    if command.actors:
        _play_in_turn(scene)
    else:
        _play_part(scene, is_first=True)


def _play_in_turn(scene: Scene) -> None:
    """Play a line that has several actors, one after another.

    Each plays as on a line of its own, except that a choice which one actor leaves does not hold up the next.
    """
    command, board = scene.command, scene.board
    actors = _able_of(scene, [_on_board(board, key) for key in command.actors])
    was_over = board.encounter and board.encounter.outcome
    ways: dict[PieceId, tuple[Square, ...]] = {}
    for place, actor in enumerate(actors):
        if board.encounter and board.encounter.outcome and not was_over:
            # The rest are skipped, since refusing the line would throw away the roll that ended the encounter.
            scene.remark(f"The encounter ended before {listed(other.name for other in actors[place:])} could act.")
            break
        scene.command = replace(command, actor=actor.id, values=command.values | command.actors[actor.id])
        scene.secret, scene.ways = command.secret, {}
        _play_part(scene, is_first=place == 0)
        ways |= {key: ways.get(key, ()) + way for key, way in scene.ways.items()}
    scene.command, scene.secret, scene.ways = command, command.secret, ways


def _able_of(scene: Scene, actors: list[Piece]) -> list[Piece]:
    """Leave out the actors who are down, so that they do not keep the rest of a group from acting."""
    verb, fallen = verb_of(scene.command, scene.board), [actor for actor in actors if DOWN in actor.conditions]
    if not fallen or len(fallen) == len(actors) or scene.command.force or not verb or not _takes_effort(verb):
        return actors
    scene.remark(f"{listed(actor.name for actor in fallen)} cannot act while down.")
    return [actor for actor in actors if DOWN not in actor.conditions]


def _takes_effort(verb: Verb) -> bool:
    return verb.when == "in play" and not verb.answers and not verb.even_when_down


def _play_part(scene: Scene, *, is_first: bool) -> None:
    """Check and run one actor's part of the line. With one actor or none, that is the whole line."""
    command, board, begins_at = scene.command, scene.board, len(scene.events)
    actor = _on_board(board, command.actor) if command.actor else None
    verb = verb_of(command, board)
    if verb is None:
        raise Refusal(f"{actor.name if actor else 'The table'} has no verb “{command.verb}”.", "See `footfall rules`.")
    if actor and actor.secret:
        scene.secret = True
    if command.actors:
        scene.own_roll = verb.own_roll
    _check_pieces(scene, verb)
    if verb.when != "any time":
        _check_moment(scene, verb, actor, is_first=is_first)
    if command.scoped and is_first:
        _keep_cover(scene)
    if verb.when == "in play":
        scene.system.on_play(scene)
        verb.rule(scene)
        scene.system.on_play(scene)
    else:
        verb.rule(scene)
    follow_line(scene, begins_at)
    if actor and actor.secret:
        what = "their part of this line" if len(command.actors) > 1 else "this line"
        scene.remark(
            f"{actor.name} is secret, so {what} is too. `reveal {quoted(actor.name)}` shows players the piece."
        )


def decide(board: Board, command: Command, dice: TableDice, past: Past) -> list[Event]:
    """Decide one command, and return its events. The board is left as it was."""
    scene = Scene(board.copy(), system_of(board), command, dice, past)
    play(scene)
    for slot, given in dice.unused.items():
        scene.remark(f"{_typed_roll(board, slot, given)} was not needed, and was not used.")
    for piece in [board.pieces[key] for key in command.scoped if key not in scene.consulted]:
        scene.remark(f"{piece.name} has no part in a check on this line, so its keys and flags were not used.")
    return scene.events


def looking_at(board: Board, past: Past) -> Scene:
    """A scene for asking the rules about a board, with no line to play."""
    command = Command(0, "")
    return Scene(board, system_of(board), command, TableDice(command, Random()), past)


def _keep_cover(scene: Scene) -> None:
    """Store values such as `Vex.cover=total` as stats, since they hold until the piece moves."""
    for key, values in scene.command.scoped.items():
        piece = scene.board.pieces[key]
        for stat in scene.system.sheet(piece.kind).until_moved:
            if stat.name in values:
                scene.consulted.add(key)
                scene.set_stat(piece, stat, values[stat.name])


def _typed_roll(board: Board, slot: str, given: str | int) -> str:
    typed = f"roll={given}" if isinstance(given, int) else f"dice={given}"
    who = roller_in(slot)
    if piece := board.pieces.get(who) or board.gone.get(who):
        return f"{typed} for {piece.name}"
    return f"{typed} for {who}" if who.isidentifier() else typed  # a side roll's name, and never a piece's id


def _check_installed(board: Board) -> None:
    system_named(board.labels.rules)


def _on_board(board: Board, key: str) -> Piece:
    if key not in board.pieces:
        raise Refusal("A piece that the line names is not on the board.", "It was never added, or has been removed.")
    return board.pieces[key]


def _check_pieces(scene: Scene, verb: Verb) -> None:
    command = scene.command
    wanted: list[tuple[str, tuple[Kind, ...]]] = [(key, verb.targets.kinds) for key in command.targets if verb.targets]
    if command.values:
        references = (field for field in (*verb.places, *verb.keys) if isinstance(field, PieceRef))
        wanted += [(scene[field], field.kinds) for field in references if scene[field]]
    for key, kinds in wanted:
        piece = _on_board(scene.board, key)
        if piece.kind not in kinds:
            cause = f"{piece.name} is {KIND_NAMES[piece.kind]}, and {verb.name} takes {one_of_kinds(kinds)}."
            raise Refusal(cause, verb.usage_hint, word=piece.name)
    for key in command.scoped:
        _on_board(scene.board, key)


def _check_moment(scene: Scene, verb: Verb, actor: Piece | None, *, is_first: bool) -> None:
    if verb.answers and actor and actor.id not in scene.board.choices:
        raise NoChoice(f"{actor.name} has no choice to make.", f"`{verb.name}` answers one when it comes up.")
    if is_first and (outcome := scene.encounter.outcome):
        scene.refuse(f"The encounter is over ({outcome}).", '`start "Name" rules=SYSTEM` begins the next.')
    if verb.when != "in play":
        return
    if scene.system.name != scene.board.labels.rules:
        _check_installed(scene.board)
    if verb.answers:
        return
    if is_first:
        wait_for_choices(scene)
    for piece in (actor, *scene.targets) if is_first else (actor,):
        if piece and AWAY in piece.conditions:
            scene.refuse(f"{piece.name} is away.", f"`{quoted(piece.name)} back` brings them in.")
    if actor and actor.conditions and _takes_effort(verb):
        _check_able(scene, verb, actor)


def _check_able(scene: Scene, verb: Verb, actor: Piece) -> None:
    """Refuse an action by a piece that is down. Also refuse an ally any verb of the rules but a move."""
    name = quoted(actor.name)
    if DOWN in actor.conditions:
        scene.refuse(f"{actor.name} is down.", f"`heal` or `unmark {name} down` gets them up, and `place` moves them.")
    if ALLY in actor.conditions and scene.command.rules and (space.GOAL not in verb.keys or scene.command.targets):
        scene.refuse(f"{actor.name} is on the party's side, and watches nobody.", f"`set {name} ally=no` ends that.")
