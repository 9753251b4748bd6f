"""Turns, rounds, and the order in which pieces take them."""

from ....journal import events as ev
from ....journal.errors import Refusal
from ....journal.pieces import AWAY, TABLE_SHEET, Piece, Seat, is_out_of_action
from ....projections.board.turn_order import still_to_come, takes_turns, up_next
from ...contract import DiceField, OneOf, Scene, verb
from ...dice import parse_dice
from ...language.words import quoted
from ..encounters import wait_for_choices
from ..shared_fields import INITIATIVE
from . import timers


class _Clear(OneOf[str]):
    def refusal(self, text: str, hint: str) -> Refusal:
        hint = f"For a total, write roll={text}." if text.isdecimal() else "The names go first, as in `party init`."
        return Refusal(f"init does not take “{text}”.", f"{hint} `init clear` ends the order.", word=text)


CLEAR = _Clear("clear", "", ("clear",), "Ends the order or, after a name, takes that piece out of it.")


@verb(by=("pc", "npc"), needs_actor=False, places=(CLEAR,), gives_way=True, when="any time")
def init(scene: Scene) -> None:
    """Puts a piece in the turn order, by its `initiative` dice unless typed. Highest first; ties stay as entered."""
    if scene[CLEAR]:
        _leave_order(scene)
        return
    if not scene.command.actor:
        raise Refusal("init needs a name before it.", "Try `party init` or `Vex init roll=17`. `init clear` ends it.")
    if outcome := scene.encounter.outcome:
        if outcome in scene.system.fight_outcomes:
            scene.emit(ev.EncounterEnded(None, "a fight begins"))
        else:
            scene.refuse(f"The encounter is over ({outcome}).", '`start "Name" rules=SYSTEM` begins the next.')
    piece = scene.actor
    dice = scene.system.initiative(scene, piece, _initiative_dice(scene, piece))
    total = scene.roll(piece, "initiative", parse_dice(dice)).total()
    scene.emit(ev.Seated(piece.id, Seat(total, _last_arrival(scene) + 1), told=False))


@verb(name="next", rolls=False, gives_way=True)
def next_(scene: Scene) -> None:
    """Ends the turn as `done` does, and begins the next. After the last it also ends the round."""
    if not scene.encounter.order:
        raise Refusal("Nobody is in the turn order.", "`party init` and `npcs init` put them in it.")
    if up_next(scene.board) is None:
        raise Refusal("All who are in the turn order are down or away.", "`init clear` ends it.")
    if piece := scene.board.pieces.get(scene.encounter.turn or ""):
        _end_turn(scene, piece)
    pass_turn_on(scene)


@verb(by=("pc", "npc"), rolls=False, even_when_down=True)
def done(scene: Scene) -> None:
    """Ends a turn."""
    scene.act(scene.actor, "is done")
    _end_turn(scene, scene.actor)


@verb(name="round", rolls=False)
def round_(scene: Scene) -> None:
    """Ends the round, and every turn in it."""
    _end_round(scene)


def pass_turn_on(scene: Scene) -> None:
    """Give the turn to the next piece that takes one, and begin a new round if none is left in this one."""
    timers.end_with_turn(scene)
    was_under_way = scene.encounter.turn is not None
    if scene.encounter.order and not _next_this_round(scene):
        wait_for_choices(scene)
        _end_round(scene, turns_go_on=True)
    if scene.encounter.order and (piece := _next_this_round(scene)):
        timers.end_up_to(scene, piece)
        scene.emit(ev.TurnBegan(piece.id))
    elif was_under_way:
        scene.emit(ev.TurnBegan(None, told=False))


def clear_order(scene: Scene, *, told: bool) -> None:
    if scene.encounter.order or scene.encounter.turn:
        timers.end_with_turn(scene)
        scene.emit(ev.OrderCleared(told=told))


def _next_this_round(scene: Scene) -> Piece | None:
    return next((piece for piece in still_to_come(scene.board) if takes_turns(piece, scene.board)), None)


def _end_turn(scene: Scene, piece: Piece) -> None:
    is_absent = AWAY in piece.conditions or is_out_of_action(piece, scene.board.labels)
    if piece.id == scene.command.actor or not is_absent:
        scene.system.on_done(scene, piece)
    timers.end_with_turn(scene, piece)


def _end_round(scene: Scene, *, turns_go_on: bool = False) -> None:
    """While turns go on, players are not told of the gap between two rounds, in which nobody has the turn."""
    timers.end_with_round(scene)
    if scene.encounter.turn:
        scene.emit(ev.TurnBegan(None, visibility="gm" if turns_go_on else "public", told=False))
    scene.system.on_round(scene)
    scene.emit(ev.RoundBegan(scene.encounter.round + 1))
    timers.end_as_round_begins(scene)


def _leave_order(scene: Scene) -> None:
    if not scene.encounter.order:
        raise Refusal("Nobody is in the turn order.", "`party init` and `npcs init` put them in it.")
    if not scene.command.actor:
        clear_order(scene, told=True)
    elif scene.actor.id in scene.encounter.order:
        scene.emit(ev.Seated(scene.actor.id, None))
    else:
        raise Refusal(f"{scene.actor.name} is not in the turn order.", f"`{quoted(scene.actor.name)} init` joins it.")


def _initiative_dice(scene: Scene, piece: Piece) -> str:
    if stat := scene.system.sheet(piece.kind).fields.get(INITIATIVE.name):
        return str(scene.stat(piece, stat)) if isinstance(stat, DiceField) else INITIATIVE.default
    return INITIATIVE.of(piece.sheets.get(TABLE_SHEET, {}))


def _last_arrival(scene: Scene) -> int:
    """The highest arrival number in use. A seat that was given up counts while the turn or a timer refers to it."""
    waited_for = (timer.seat for piece in scene.board.pieces.values() for timer in piece.timers.values())
    seats = (*scene.encounter.order.values(), scene.encounter.place, *waited_for)
    return max((seat.arrival for seat in seats if seat), default=0)
