"""The verb `set`, with which the GM overrules any value."""

from ...journal import events as ev
from ...journal.commands import Change
from ...journal.errors import Refusal
from ...journal.text import listed
from ..contract import PieceRef, Scene, Targets, Text, verb
from ..language.grammar import ANY_KIND
from ..language.words import keyword
from .assignments import BY_THE_GM, assign, assign_table, in_safe_order

BECAUSE = Text("because", "The GM's reason. Players never see it.")
TOWARDS = PieceRef("to", ("pc",), "The one PC that `distance` and `sight` are about.")


@verb(
    name="set", targets=Targets(ANY_KIND), keys=(TOWARDS, BECAUSE), open_keys="key=value", rolls=False, when="any time"
)
def set_(scene: Scene) -> None:
    """The GM's word on any stat, pool, state or meter; `+=` and `-=` work too. What the rules attach follows."""
    changes, towards = scene.command.changes, scene.board.pieces.get(scene[TOWARDS])
    if not changes:
        raise Refusal("set needs something to change.", "For example: `set Vex tokens=3` or `set suspicion+=1`.")
    if towards and not any(change.key in ("distance", "sight") for change in changes):
        raise Refusal("`to=` goes with `distance` or `sight`.", "For example: `set G1 to=Vex distance=3`.")
    for piece in scene.targets[1:]:
        if keyword(piece.name) in scene.system.sheet(scene.targets[0].kind).fields:
            raise Refusal(
                f"“{piece.name}” is both a name and a stat.",
                "Set one piece at a time, with key=value.",
                word=piece.name,
            )
    what = " ".join([listed(piece.name for piece in scene.targets), *map(_spelled, changes)]).strip()
    scene.emit(ev.Overruled("set", what, scene[BECAUSE], told=bool(scene[BECAUSE])))
    for piece in scene.targets:
        for key, before in assign(scene, piece, changes, towards, BY_THE_GM):
            scene.system.on_set(scene, piece, key, before)
    if not scene.targets:
        for change in in_safe_order(changes, scene.board.meters):
            scene.system.on_set(scene, None, change.key, assign_table(scene, change))


def _spelled(change: Change) -> str:
    return change.key if change.text is None else f"{change.key}{change.op}{change.text}"
