"""Marking a piece with a condition, for good or for a time."""

import re

from ....journal.commands import Command
from ....journal.errors import Refusal
from ....journal.events import TimerSet
from ....journal.pieces import ALLY, AWAY, DOWN, Piece, Timer, held_by
from ....journal.text import fold_text, suggestion
from ....projections.formatting import words
from ...contract import Duration, Scene, Targets, Text, verb
from ...contract.resolving import LineContext
from ...language.grammar import ANY_KIND, KIND_NAMES
from ...language.names import Names, matching
from ...language.words import ambiguous, keyword, quoted
from .held_conditions import rules_word, set_held
from .timers import set_timer

MOST_CONDITIONS = 50
LONGEST_CONDITION = 40

_ROUNDS = re.compile(r"([1-9]\d{0,4})(?:r|rds?|rounds?)")
EDGES = ("start", "end")


class _Condition(Text):
    def read(self, text: str) -> str:
        name = " ".join(fold_text(text).split())
        if not name or len(name) > LONGEST_CONDITION or name.isdecimal():
            hint = f"It is the last bare word, of up to {LONGEST_CONDITION} characters. A length is given as for=3r."
            raise self.refusal(text, hint)
        return name


class _Length(Text):
    form = "3r|10m|2h"

    def read(self, text: str) -> str:
        length = keyword(text).replace(" ", "")
        if not _ROUNDS.fullmatch(length):
            try:
                _MINUTES.read(length)
            except Refusal:
                raise self.refusal(text, "Give rounds or game time with its unit, such as 3r, 10m or 2h.") from None
        return length


class _TurnEdge(Text):
    form = "NAME.start|NAME.end"


CONDITION = _Condition("condition", "Any word, or several in quotes.", required=True)
FOR = _Length("for", "Rounds, counted from this place in the turn order, or game time.")
UNTIL = _TurnEdge("until", "The start or the end of that piece's next turn.")
_MINUTES = Duration("for", 0, "")
_EDGE = Text("edge", "Which end of the turn `until` meant.")
_SOME = Targets(ANY_KIND, least=1)


def _resolve_until(command: Command, context: LineContext) -> None:
    """Store the id of the piece that `until=` names, since an amend can give its name to another piece."""
    if typed := UNTIL.of(command.values):
        name, _, edge = typed.rpartition(".")
        if not name or keyword(edge) not in EDGES:
            raise UNTIL.refusal(typed, "Say whose turn, and which end of it: until=Vex.start or until=Vex.end.")
        command.values |= {UNTIL.name: Names(context.board).find(name).id, _EDGE.name: keyword(edge)}


def _unresolve_until(command: Command, context: LineContext) -> None:
    if piece := context.board.pieces.get(UNTIL.of(command.values)):
        command.values[UNTIL.name] = f"{piece.name}.{_EDGE.of(command.values)}"


@verb(
    targets=_SOME,
    last=CONDITION,
    keys=(FOR, UNTIL),
    gives_way=True,
    rolls=False,
    when="any time",
    resolve=_resolve_until,
    unresolve=_unresolve_until,
)
def mark(scene: Scene) -> None:
    """Gives pieces a condition, or sets one of the rules' conditions or flags. Marking again replaces its time."""
    timer = _timer(scene)
    if other := _piece_called(scene, scene[CONDITION]):
        scene.refuse(f"“{other.name}” is a piece, and the condition is missing.", "Give the condition last.")
    for piece in scene.targets:
        condition, written = _name_for(scene, piece), len(scene.events)
        is_secret = scene.secret and condition != DOWN
        set_held(scene, piece, condition, True, secret=is_secret)
        set_timer(scene, piece, condition, timer, told=piece is scene.targets[-1])
        if condition in piece.secret_conditions and not scene.secret:
            scene.remark(f"{piece.name}'s {condition} stays secret until `reveal {quoted(condition)}`.")
        elif not timer and all(isinstance(event, TimerSet) for event in scene.events[written:]):
            scene.remark(f"{piece.name} stays {words(condition)}, until `unmark`.")


@verb(targets=_SOME, last=CONDITION, gives_way=True, rolls=False, when="any time")
def unmark(scene: Scene) -> None:
    """Ends a condition, for those of the pieces who have it."""
    condition = _held_condition(scene)
    for piece in scene.targets:
        if condition in held_by(piece):
            set_held(scene, piece, condition, False)


def _piece_called(scene: Scene, word: str) -> Piece | None:
    """The piece that a word names in full, or in a short form with its number, such as `g2`.

    The beginning of a name does not count: `blind` is a condition even if Blind Tom is on the board.
    """
    names = Names(scene.board)
    numbered = names.begun(word) if word[-1].isdecimal() else []
    return names.exact.get(word) or next(iter(numbered), None)


def _name_for(scene: Scene, piece: Piece) -> str:
    """The name to store for the typed condition: the rules' spelling if it is one of theirs, and otherwise as typed."""
    typed, sheet, name = scene[CONDITION], scene.system.sheet(piece.kind), quoted(piece.name)
    word = _as_key(typed)
    if theirs := rules_word(scene, piece, word):
        return theirs
    if word in sheet.states:
        raise Refusal(f"“{typed}” is a state under these rules.", f"Write `set {name} state={word}`.", word=typed)
    if any(pool.name == word for pool in sheet.pools):
        raise Refusal(f"“{typed}” is a pool under these rules.", f"Write `set {name} {word}=N`.", word=typed)
    if word == AWAY:
        raise Refusal("“away” is for an absent player's PC.", "Write `NAME away`, or choose another word.", word=typed)
    if word == ALLY and piece.kind != "npc":
        raise Refusal(f"{piece.name} is {KIND_NAMES[piece.kind]}.", "Only an NPC can be an ally.", word=typed)
    known = next((held for held in piece.conditions if _as_key(held) == word), None)
    if not known and len(piece.conditions) >= MOST_CONDITIONS:
        raise Refusal(f"{piece.name} already has {MOST_CONDITIONS} conditions.", "`unmark` some first.")
    return known or typed


def _held_condition(scene: Scene) -> str:
    typed = scene[CONDITION]
    held = {
        words(_as_key(condition)): condition
        for piece in scene.targets
        for condition in held_by(piece)
        if condition != AWAY and (condition in piece.conditions or rules_word(scene, piece, condition))
    }
    found = [held[key] for key in matching(words(_as_key(typed)), tuple(held))]
    if len(found) > 1:
        raise ambiguous(typed, found)
    if not found:
        first, *others = scene.targets
        cause = f"None of them is “{typed}”." if others else f"{first.name} is not “{typed}”."
        raise Refusal(cause, suggestion(typed, held.values()) or "There is no condition to end.", word=typed)
    return found[0]


def _as_key(condition: str) -> str:
    return keyword(condition).replace(" ", "_")


def _timer(scene: Scene) -> Timer | None:
    if scene[FOR] and scene[UNTIL]:
        raise Refusal("A condition has one ending.", "Give either for= or until=.")
    if scene[UNTIL]:
        whose = scene.board.pieces.get(scene[UNTIL])
        if whose is None or whose.kind == "token":
            raise Refusal("The piece that `until=` names takes no turns here.", "Name a PC or an NPC on the board.")
        return Timer(other=whose.id, seat=scene.encounter.order.get(whose.id), through_turn=scene[_EDGE] == "end")
    if rounds := _ROUNDS.fullmatch(scene[FOR]):
        now = scene.encounter
        return Timer(round=now.round + int(rounds[1]), other=now.turn, seat=now.place)
    if scene[FOR]:
        return Timer(minute=scene.board.minutes + _MINUTES.read(scene[FOR]))
    return None
