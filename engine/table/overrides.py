"""The GM's word on any value, and pools of the GM's own."""

from ...journal import events as ev
from ...journal.commands import Change
from ...journal.errors import Refusal
from ...journal.pieces import Gauge, Piece
from ...journal.text import listed
from ..contract import PieceRef, Scene, Targets, Text, verb
from ..language.fields import whole_number
from ..language.grammar import ANY_KIND
from ..language.words import keyword
from ..rules.registry import working_systems
from .assignments import BY_THE_GM, assign, assign_table, pool_visibility, reshape

MOST_POOLS = 50
LONGEST_POOL_NAME = 40

BECAUSE = Text("because", "The GM's reason. Players never see it.")
TOWARDS = PieceRef("to", ("pc",), "The one PC that `distance` and `sight` are about.")

_OTHER_KEYS = {
    "state",
    "distance",
    "sight",
    "to",
    "at",
    "known_as",
    "noticed_by",
    "because",
    "round",
    "phase",
    "outcome",
}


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
        for change in changes:
            scene.system.on_set(scene, None, change.key, assign_table(scene, change))


@verb(targets=Targets(ANY_KIND), open_keys="pool=N[/MAX]", rolls=False, when="any time")
def track(scene: Scene) -> None:
    """A pool of the GM's own or, without a name, a meter. It carries through the campaign; `set` changes it."""
    if not scene.command.changes:
        raise Refusal(
            "track needs a pool and its value.", "For example: `track Vex hp=12`, or `hp=12/12` with a maximum."
        )
    for piece in scene.targets or [None]:
        for change in scene.command.changes:
            _track(scene, piece, change)


def _track(scene: Scene, piece: Piece | None, change: Change) -> None:
    name, gauges = change.key, piece.pools if piece else scene.board.meters
    if not name.isidentifier() or len(name) > LONGEST_POOL_NAME:
        raise Refusal(f"“{name}” cannot name a pool.", "Use one word, such as spell_slots=3.", word=name)
    if name in _OTHER_KEYS | _words_of_the_rules(piece):
        raise Refusal(
            f"The rules use the word “{name}”.", "`set` changes theirs. Call your own pool something else.", word=name
        )
    if change.text is None or change.op != "=":
        raise Refusal(f"track needs a value for {name}.", f"Write {name}=12, and change it with `set`.", word=name)
    old = gauges.get(name)
    if not old and len(gauges) >= MOST_POOLS:
        raise Refusal(f"That would make more than {MOST_POOLS} pools.", "Reuse one of them.", word=name)
    held, slash, limit = change.text.partition("/")
    value = whole_number(held, name)
    most = whole_number(limit, name) if slash else old and old.max
    if value < 0 or (most is not None and value > most):
        hint = "It runs from 0 to its maximum, which is given as in 12/12."
        raise Refusal(f"{name} cannot start at {change.text}.", hint, word=change.text)
    visibility = old.visibility if old else pool_visibility(piece, secret=scene.secret)
    gauge = Gauge(value, most, lasting=True, visibility=visibility)
    if gauge != old:
        reshape(scene, piece, name, gauge)
    if old and old.visibility == "secret" and not scene.secret:
        scene.remark(f"{name} stays secret until `reveal {name}`.")


def _words_of_the_rules(piece: Piece | None) -> set[str]:
    """Of every system, since a later `start` could bring any of them."""
    systems = working_systems()
    if piece is None:
        return {meter.name for system in systems for meter in system.meters}
    sheets = [system.sheet(piece.kind) for system in systems]
    stats = {name for sheet in sheets for name in sheet.fields}
    return stats | {part.name for sheet in sheets for part in (*sheet.pools, *sheet.conditions)}


def _spelled(change: Change) -> str:
    return change.key if change.text is None else f"{change.key}{change.op}{change.text}"
